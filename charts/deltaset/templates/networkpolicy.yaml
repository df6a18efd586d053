{{- with .Values.networkPolicy }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "deltaset.metadata" (dict "root" $ "name" (include "deltaset.name" $)) }}
spec:
  podSelector:
    matchLabels: {{- include "deltaset.selector" $ | nindent 6 }}
  policyTypes: [Ingress{{ if .egress }}, Egress{{ end }}]
  ingress:
    - ports: [{port: 7000}]
      {{- with .webhookFrom }}
      from: {{ toJson . }}
      {{- end }}
    - ports: [{port: 8080}]
      {{- with .metricsFrom }}
      from: {{ toJson . }}
      {{- end }}
    {{- if ($.Values.web).proxy }}
    - ports: [{port: {{ (first $.Values.web.proxy.ports).containerPort }}}]
      {{- with .webFrom }}
      from: {{ toJson . }}
      {{- end }}
    {{- end }}
  {{- with .egress }}
  egress: {{ toJson . }}
  {{- end }}
{{- end }}
{{- end }}
