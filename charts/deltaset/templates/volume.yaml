{{- with .Values.persistence }}
{{- if and .enabled (not .existingClaim) (not $.Values.nats.url) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "deltaset.name" $ }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "deltaset.labels" $ | nindent 4 }}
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
