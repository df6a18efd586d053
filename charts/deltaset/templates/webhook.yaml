{{- $name := include "deltaset.name" . }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "deltaset.labels" . | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "deltaset.selector" . | nindent 4 }}
    app.kubernetes.io/component: {{ (include "deltaset.stages" . | fromYamlArray | first).command }}
  ports:
    - {name: webhook, port: {{ .Values.service.port }}, targetPort: webhook, appProtocol: http}
{{- with .Values.ingress }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $name }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "deltaset.labels" $ | nindent 4 }}
  {{- with .annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - {hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecret }}}
  {{- end }}
  rules:
    - host: {{ required "ingress.host is required: the name under which GitHub reaches deltaset" .host | quote }}
      http:
        paths:
          - path: /api/webhook
            pathType: Exact
            backend:
              service: {name: {{ $name }}, port: {name: webhook}}
{{- end }}
{{- end }}
{{- with .Values.httpRoute }}
{{- if .enabled }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: {{ $name }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "deltaset.labels" $ | nindent 4 }}
spec:
  parentRefs: {{ .parentRefs | default nil | required "httpRoute.parentRefs is required: the Gateway that GitHub reaches" | toJson }}
  {{- with .hostnames }}
  hostnames: {{ toJson . }}
  {{- end }}
  rules:
    - matches:
        - path: {type: Exact, value: /api/webhook}
      backendRefs:
        - {name: {{ $name }}, port: {{ $.Values.service.port }}}
{{- end }}
{{- end }}
