{{- with (.Values.web).proxy }}
{{- if not .ports }}{{ fail "web.proxy needs ports, of which the first is the one that people reach" }}{{ end }}
apiVersion: v1
kind: Service
{{ include "deltaset.metadata" (dict "root" $ "name" (print (include "deltaset.prefix" $) "-web")) }}
spec:
  selector:
    {{- include "deltaset.selector" $ | nindent 4 }}
    app.kubernetes.io/component: {{ (include "deltaset.stages" $ | fromYamlArray | first).command }}
  ports:
    - {name: web, port: 80, targetPort: {{ (first .ports).containerPort }}}
{{- end }}
