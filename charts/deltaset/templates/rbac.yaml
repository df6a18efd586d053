{{- /* A role and its binding. Without a namespace they are for the whole cluster. */}}
{{- define "deltaset.grant" }}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- range $object := list $kind (print $kind "Binding") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $object }}
{{ include "deltaset.metadata" $ }}
{{- if eq $object $kind }}
rules: {{- $.rules | trim | nindent 2 }}
{{- else }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ quote $.name }}}
subjects:
  - {kind: ServiceAccount, name: {{ quote $.stage.serviceAccount }}, namespace: {{ include "deltaset.namespace" $.root | quote }}}
{{- end }}
{{- end }}
{{- end }}

{{- /* What a stage needs in Argo CD's namespace. */}}
{{- define "deltaset.homeRules" }}
{{- /* doctor, which is run in the writer's pod, gets argocd-secret by name. */}}
- {apiGroups: [""], resources: [secrets], verbs: [{{ if .stage.writes }}get, {{ end }}list, watch]}
{{- if .stage.evaluates }}
- {apiGroups: [""], resources: [configmaps], verbs: [list, watch]}
- {apiGroups: [argoproj.io], resources: [appprojects], verbs: [list, watch]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get{{ if not .root.Values.dryRun }}, create, update{{ end }}]}
{{- with .root.Values.rbac.extraRules }}
{{ toYaml . }}
{{- end }}
{{- end }}
{{- if .stage.writes }}
{{- /* To warn if Argo CD's own controller still runs. */}}
- {apiGroups: [apps], resources: [deployments], verbs: [list]}
{{- end }}
{{- end }}

{{- /* What a stage needs wherever sets are served. */}}
{{- define "deltaset.setRules" }}
- {apiGroups: [""], resources: [secrets], verbs: [list, watch]}
{{- /* For a generator's caRef. */}}
- {apiGroups: [""], resources: [configmaps], verbs: [list]}
- {apiGroups: [argoproj.io], resources: [applicationsets], verbs: [list, watch]}
{{- if .stage.writes }}
- {apiGroups: [argoproj.io], resources: [applicationsets], verbs: [get]}
- {apiGroups: [argoproj.io], resources: [applications], verbs: [get, list, watch]}
{{- if not .root.Values.dryRun }}
- {apiGroups: [argoproj.io], resources: [applications], verbs: [create, patch, delete]}
- {apiGroups: [argoproj.io], resources: [applicationsets, applicationsets/status], verbs: [patch]}
- {apiGroups: [argoproj.io], resources: [applicationsets/finalizers], verbs: [update]}
- {apiGroups: [""], resources: [events], verbs: [create, patch]}
{{- end }}
{{- end }}
{{- end }}

{{- $namespace := include "deltaset.namespace" . }}
{{- $served := include "deltaset.served" . | fromJsonArray }}
{{- if regexMatch "[*?[/]" (join "" $served) }}
{{- $served = list "" }}
{{- end }}
{{- range $stage := include "deltaset.stages" . | fromYamlArray }}
{{- $for := dict "root" $ "stage" $stage }}
{{- if and $.Values.rbac.create $stage.usesCluster }}
{{- include "deltaset.grant" (merge (dict "name" $stage.name "namespace" $namespace "rules" (include "deltaset.homeRules" $for)) $for) }}
{{- if $stage.evaluates }}
{{- range $served }}
{{- include "deltaset.grant" (merge (dict "name" (print $stage.name "-sets-" $namespace) "namespace" . "rules" (include "deltaset.setRules" $for)) $for) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
