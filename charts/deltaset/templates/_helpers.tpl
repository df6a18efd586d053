{{/* The name of the installation, short enough to take a suffix. */}}
{{- define "deltaset.name" -}}
{{ ternary .Release.Name (print .Release.Name "-deltaset") (contains "deltaset" .Release.Name) | trunc 54 | trimSuffix "-" }}
{{- end }}

{{- define "deltaset.job" -}}
{{ .Values.metrics.job | default (print .Release.Namespace "/" (include "deltaset.name" .)) }}
{{- end }}

{{- define "deltaset.selector" -}}
app.kubernetes.io/name: deltaset
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "deltaset.labels" -}}
{{ include "deltaset.selector" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ print .Chart.Name "-" .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* The Secret that is mounted for the webhook secret, or nothing if that is read from argocd-secret. */}}
{{- define "deltaset.webhookSecret" -}}
{{- $name := .Values.webhook.existingSecret | default .Values.githubApp.existingSecret }}
{{- if ne $name "argocd-secret" }}{{ $name }}{{ end }}
{{- end }}

{{/* The names and patterns of the namespaces whose sets are served, as a JSON list. */}}
{{- define "deltaset.served" -}}
{{ .Values.onlyNamespaces | default (prepend .Values.applicationSetNamespaces .Release.Namespace) | uniq | toJson }}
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

{{/* The workloads, as a YAML list. "evaluates" is for those that read sets and GitHub. */}}
{{- define "deltaset.stages" -}}
{{- $name := include "deltaset.name" . }}
{{- if not .Values.nats.url }}
- {command: serve, name: {{ $name }}, replicas: 1, receives: true, evaluates: true, writes: true, usesCluster: true}
{{- else if .Values.dryRun }}
{{- fail "dryRun needs the embedded queue: leave nats.url empty" }}
{{- else }}
- {command: receiver, name: {{ $name }}-receiver, replicas: {{ .Values.receiver.replicas }}, receives: true, usesCluster: {{ or .Values.webhook.otherForges (empty (include "deltaset.webhookSecret" .)) }}}
- {command: worker, name: {{ $name }}-worker, replicas: {{ .Values.worker.replicas }}, evaluates: true, usesCluster: true}
- {command: writer, name: {{ $name }}-writer, replicas: {{ .Values.writer.replicas }}, evaluates: true, writes: true, usesCluster: true}
{{- end }}
{{- end }}
