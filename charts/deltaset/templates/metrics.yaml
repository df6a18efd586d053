{{- $name := include "deltaset.name" . }}
{{- $prefix := include "deltaset.prefix" . }}
{{- $namespace := include "deltaset.namespace" . }}
{{- $job := include "deltaset.job" . }}
apiVersion: v1
kind: Service
{{ include "deltaset.metadata" (dict "root" . "name" (print $prefix "-metrics") "component" "metrics" "of" .Values.metrics.service) }}
spec:
  clusterIP: None
  selector: {{- include "deltaset.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 8080, targetPort: admin, appProtocol: http}
{{- with .Values.metrics.serviceMonitor }}
{{- if .enabled }}
{{- $of := dict "labels" (include "deltaset.text" (list .additionalLabels .labels) | fromYaml) "annotations" .annotations }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "deltaset.metadata" (dict "root" $ "name" $name "namespace" (.namespace | default $namespace) "of" $of) }}
spec:
  namespaceSelector: {matchNames: [{{ quote $namespace }}]}
  selector:
    matchLabels:
      {{- include "deltaset.selector" $ | nindent 6 }}
      app.kubernetes.io/component: metrics
  endpoints:
    - port: metrics
      interval: {{ .interval }}
      {{- with .scrapeTimeout }}
      scrapeTimeout: {{ quote . }}
      {{- end }}
      {{- /* A set's namespace must not give way to the pod's. */}}
      honorLabels: true
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ quote $job }}}
        {{- with .relabelings }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- with .metricRelabelings }}
      metricRelabelings: {{ toJson . }}
      {{- end }}
{{- end }}
{{- end }}
{{- with .Values.metrics.alerts }}
{{- if .enabled }}
{{- $shards := ternary 1 $.Values.worker.shards (empty $.Values.nats.url) }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "deltaset.metadata" (dict "root" $ "name" $name "of" .) }}
spec:
  groups:
    - name: deltaset
      rules:
        {{- range $.Files.Get "files/alerts.yaml" | fromYamlArray }}
        {{- if not (has .alert $.Values.metrics.alerts.disabled) }}
        {{- $_ := set . "expr" (.expr | replace "$shards" (toString $shards) | replace `"$job"` (quote $job)) }}
        {{- list . | toYaml | nindent 8 }}
        {{- end }}
        {{- end }}
{{- end }}
{{- end }}
{{- with .Values.metrics.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
{{ include "deltaset.metadata" (dict "root" $ "name" (print $prefix "-dashboard") "of" .) }}
data:
  deltaset.json: | {{- $.Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- end }}
{{- end }}
