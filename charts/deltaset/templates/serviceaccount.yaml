{{- $account := .Values.serviceAccount }}
{{- $automounts := not (has false (list $account.automount $account.automountServiceAccountToken)) }}
{{- $names := list }}
{{- range include "deltaset.stages" . | fromYamlArray }}
  {{- $names = append $names .serviceAccount }}
{{- end }}
{{- if dig "create" true $account }}
{{- range uniq $names }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "deltaset.metadata" (dict "root" $ "name" . "of" $account) }}
{{- if not $automounts }}
automountServiceAccountToken: false
{{- end }}
{{- end }}
{{- else if or $account.annotations $account.labels (not $automounts) }}
{{- fail "serviceAccount.create is false, so its annotations, labels and automount reach nothing; set them on your own ServiceAccount" }}
{{- end }}
