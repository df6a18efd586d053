{{- $name := include "deltaset.name" . }}
apiVersion: v1
kind: Service
{{ include "deltaset.metadata" (dict "root" . "name" $name "of" .Values.service) }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "deltaset.selector" . | nindent 4 }}
    app.kubernetes.io/component: {{ (include "deltaset.stages" . | fromYamlArray | first).command }}
  ports:
    - {name: webhook, port: {{ .Values.service.port }}, targetPort: webhook, appProtocol: http}
{{- with .Values.ingress }}
{{- if .enabled }}
{{- $hosts := include "deltaset.ingressHosts" $ | fromJsonArray }}
{{- range .hosts }}
  {{- range .paths }}
    {{- if or (ne .path "/api/webhook") (ne (.pathType | default "Exact") "Exact") }}
      {{- fail "ingress.hosts has a path that is not /api/webhook with pathType Exact, which is all that is routed; remove paths" }}
    {{- end }}
  {{- end }}
{{- end }}
{{- if and .className .ingressClassName }}
  {{- fail "ingress.className and ingress.ingressClassName are the same value; remove one" }}
{{- end }}
{{- /* tls is a list for `helm create`, and a switch in Argo CD's chart. */}}
{{- $tls := ternary .tls list (kindIs "slice" .tls) }}
{{- if or .tlsSecret (and .tls (not $tls)) }}
  {{- $tls = prepend $tls (dict "hosts" $hosts "secretName" (.tlsSecret | default (print $name "-tls"))) }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "deltaset.metadata" (dict "root" $ "name" $name "of" .) }}
spec:
  {{- with .className | default .ingressClassName }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if $tls }}
  tls: {{ toJson $tls }}
  {{- end }}
  rules:
    {{- range $hosts }}
    - host: {{ quote . }}
      http:
        paths:
          - path: /api/webhook
            pathType: Exact
            backend:
              service: {name: {{ quote $name }}, port: {name: webhook}}
    {{- end }}
{{- end }}
{{- end }}
{{- with .Values.httpRoute }}
{{- if .enabled }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
{{ include "deltaset.metadata" (dict "root" $ "name" $name "of" .) }}
spec:
  parentRefs: {{ .parentRefs | default nil | required "httpRoute.parentRefs is required: the Gateway that GitHub reaches" | toJson }}
  {{- with .hostnames }}
  hostnames: {{ toJson . }}
  {{- end }}
  rules:
    - matches:
        - path: {type: Exact, value: /api/webhook}
      backendRefs:
        - {name: {{ quote $name }}, port: {{ $.Values.service.port }}}
{{- end }}
{{- end }}
