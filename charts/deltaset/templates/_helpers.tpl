{{- define "deltaset.job" -}}
{{ .Values.metrics.job | default (print (include "deltaset.namespace" .) "/" (include "deltaset.name" .)) }}
{{- end }}

{{/* The Secret that is mounted for the webhook secret, or nothing if that is read from argocd-secret. */}}
{{- define "deltaset.webhookSecret" -}}
{{- $name := .Values.webhook.existingSecret | default .Values.githubApp.existingSecret }}
{{- if ne $name "argocd-secret" }}{{ $name }}{{ end }}
{{- end }}

{{/* The names and patterns of the namespaces whose sets are served, as a JSON list. */}}
{{- define "deltaset.served" -}}
{{ .Values.onlyNamespaces | default (prepend .Values.applicationSetNamespaces (include "deltaset.namespace" .)) | uniq | toJson }}
{{- end }}

{{/* Not empty if the admission policy is installed. Without a cluster, helm knows a version but no kinds. */}}
{{- define "deltaset.hasAdmissionPolicy" -}}
{{- $apis := .Capabilities.APIVersions }}
{{- $available := semverCompare ">=1.30-0" .Capabilities.KubeVersion.Version }}
{{- if $apis.Has "apps/v1/Deployment" }}
{{- $available = $apis.Has "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy" }}
{{- end }}
{{- /* --reuse-values brings no default for a value that the earlier chart lacked. */}}
{{- if and $available (.Values.admissionPolicy).enabled (not .Values.dryRun) }}yes{{ end }}
{{- end }}

{{/* The hosts of the Ingress, as a JSON list. */}}
{{- define "deltaset.ingressHosts" -}}
{{- $hosts := list .Values.ingress.host .Values.ingress.hostname }}
{{- range .Values.ingress.hosts }}{{ $hosts = append $hosts .host }}{{ end }}
{{- $hosts | compact | uniq | default nil | required "ingress.host is required: the name under which GitHub reaches deltaset" | toJson }}
{{- end }}

{{/* The workloads, as a YAML list. "evaluates" is for those that read sets and GitHub. */}}
{{- define "deltaset.stages" -}}
{{- $v := .Values.AsMap }}
{{- $stages := list (dict "command" "serve" "receives" true "evaluates" true "writes" true "usesCluster" true) }}
{{- if $v.nats.url }}
  {{- if $v.dryRun }}{{ fail "dryRun needs the embedded queue: leave nats.url empty" }}{{ end }}
  {{- $stages = list
    (dict "command" "receiver" "receives" true "usesCluster" (or $v.webhook.otherForges (empty (include "deltaset.webhookSecret" .))))
    (dict "command" "worker" "evaluates" true "usesCluster" true)
    (dict "command" "writer" "evaluates" true "writes" true "usesCluster" true) }}
{{- end }}
{{- range $stage := $stages }}
  {{- $name := ternary (include "deltaset.name" $) (print (include "deltaset.prefix" $) "-" .command) (eq .command "serve") }}
  {{- $account := dig .command "serviceAccount" "name" "" $v | default $v.serviceAccount.name }}
  {{- if not (or $account (dig "create" true $v.serviceAccount)) }}
    {{- fail "serviceAccount.create is false, so name your own in serviceAccount.name" }}
  {{- end }}
  {{- $_ := set $stage "name" $name }}
  {{- $_ := set $stage "serviceAccount" ($account | default $name) }}
  {{- $_ := set $stage "replicas" (dig .command "replicas" (dig "replicas" (dig "replicaCount" 1 $v) $v) $v) }}
{{- end }}
{{- toYaml $stages }}
{{- end }}
