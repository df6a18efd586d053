{{/* These take "root" and "stage". */}}

{{- define "deltaset.stageSelector" -}}
{{ include "deltaset.selector" .root }}
app.kubernetes.io/component: {{ .stage.command }}
{{- end }}

{{- define "deltaset.podMetadata" -}}
{{- $v := .root.Values }}
{{- $selector := include "deltaset.stageSelector" . | fromYaml }}
{{- $labels := include "deltaset.text" (list $selector ($v.global).additionalLabels $v.commonLabels ($v.global).podLabels $v.podLabels) }}
{{- range $key, $value := $selector }}
  {{- if ne (get (fromYaml $labels) $key) $value }}
    {{- fail (printf "the pods are selected by the label %s; remove it from commonLabels, podLabels, global.additionalLabels and global.podLabels" $key) }}
  {{- end }}
{{- end -}}
labels: {{- $labels | nindent 2 }}
{{- if or ($v.global).podAnnotations $v.podAnnotations }}
annotations: {{- include "deltaset.text" (list ($v.global).podAnnotations $v.podAnnotations) | nindent 2 }}
{{- end }}
{{- end }}

{{/* The fields of a pod that values give. As in Argo CD's chart, a value takes the place of the global one. */}}
{{- define "deltaset.podFields" -}}
{{- $v := .root.Values }}
{{- $fields := pick $v.AsMap "affinity" "dnsConfig" "dnsPolicy" }}
{{- range $field := list "hostAliases" "imagePullSecrets" "nodeSelector" "priorityClassName" "runtimeClassName" "tolerations" "topologySpreadConstraints" }}
  {{- $_ := set $fields $field (get $v $field | default (get ($v.global | default dict) $field)) }}
{{- end }}
{{- $_ := set $fields "nodeSelector" (include "deltaset.text" (list ($fields.nodeSelector | default dict)) | fromYaml) }}

{{- $secrets := list }}
{{- range $fields.imagePullSecrets | default list }}
  {{- $secrets = append $secrets (ternary (dict "name" .) . (kindIs "string" .)) }}
{{- end }}
{{- $_ := set $fields "imagePullSecrets" $secrets }}

{{- $usual := list }}
{{- if gt (int .stage.replicas) 1 }}
  {{- $usual = list (dict "maxSkew" 1 "topologyKey" "kubernetes.io/hostname" "whenUnsatisfiable" "ScheduleAnyway") }}
{{- end }}
{{- $spread := list }}
{{- range $fields.topologySpreadConstraints | default $usual }}
  {{- $selector := .labelSelector | default (dict "matchLabels" (include "deltaset.stageSelector" $ | fromYaml)) }}
  {{- $spread = append $spread (set (deepCopy .) "labelSelector" $selector) }}
{{- end }}
{{- $_ := set $fields "topologySpreadConstraints" $spread }}

{{- range $field, $value := $fields }}
{{- with $value }}
{{ $field }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- if not (kindIs "invalid" $v.terminationGracePeriodSeconds) }}
terminationGracePeriodSeconds: {{ toJson $v.terminationGracePeriodSeconds }}
{{- end }}
{{- with $v.initContainers }}
initContainers: {{- tpl (toYaml .) $.root | nindent 2 }}
{{- end }}
{{- end }}

{{/* The defaults are here, since --reuse-values from an earlier chart brings none. This takes the root alone. */}}
{{- define "deltaset.probes" -}}
{{- $alive := dict "path" "/healthz" "port" "admin" }}
{{- $defaults := dict
  "livenessProbe" (dict "httpGet" $alive "timeoutSeconds" 5 "failureThreshold" 6)
  "readinessProbe" (dict "httpGet" (dict "path" "/readyz" "port" "admin") "periodSeconds" 2 "timeoutSeconds" 2)
  "startupProbe" (dict "httpGet" $alive) }}
{{- range $name, $default := $defaults }}
  {{- $given := get $.Values $name | default dict }}
  {{- if dig "enabled" (or (ne $name "startupProbe") (not (empty $given))) $given }}
    {{- $probe := mergeOverwrite (deepCopy $default) (omit $given "enabled") }}
    {{- if or $given.exec $given.tcpSocket }}{{ $_ := unset $probe "httpGet" }}{{ end }}
    {{- $port := ($probe.httpGet | default $probe.tcpSocket).port | default "admin" }}
    {{- if not (has (toString $port) (list "admin" "8080")) }}
      {{- fail (printf "%s asks the port %v; leave it out, or use admin, which serves /healthz and /readyz" $name $port) }}
    {{- end }}
{{ $name }}: {{ toJson $probe }}
  {{- end }}
{{- end }}
{{- end }}
