{{- with .Values.persistence }}
{{- if and .enabled (not .existingClaim) (not $.Values.nats.url) }}
apiVersion: v1
kind: PersistentVolumeClaim
{{ include "deltaset.metadata" (dict "root" $ "name" (include "deltaset.name" $) "of" .) }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with .storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .size }}
{{- end }}
{{- end }}
