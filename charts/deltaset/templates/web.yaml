{{- with (.Values.web).proxy }}
{{- if not .ports }}{{ fail "web.proxy needs ports, of which the first is the one that people reach" }}{{ end }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "deltaset.name" $ }}-web
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "deltaset.labels" $ | nindent 4 }}
spec:
  selector:
    {{- include "deltaset.selector" $ | nindent 4 }}
    app.kubernetes.io/component: {{ (include "deltaset.stages" $ | fromYamlArray | first).command }}
  ports:
    - {name: web, port: 80, targetPort: {{ (first .ports).containerPort }}}
{{- end }}
