# The values that `helm create` and Argo CD's chart have, on top of everything.yaml.
commonLabels: {cost-centre: 12345678, audited: true, answer: "no"}
commonAnnotations: {note: "a: {b} # c"}
service: {labels: {of: service}}
ingress:
  hostname: second.example.com
  hosts: [{host: "*.example.org", paths: [{path: /api/webhook, pathType: Exact}]}]
  tls: [{secretName: wild, hosts: ["*.example.org"]}]
  labels: {of: ingress}
httpRoute: {labels: {of: route}, annotations: {of: route}, rules: []}
persistence: {labels: {of: claim}, annotations: {of: claim}}
serviceAccount: {create: true, automount: false, labels: {of: account}}
metrics:
  service: {annotations: {prometheus.io/port: 8080}}
  serviceMonitor:
    namespace: default
    additionalLabels: {of: monitor}
    annotations: {of: monitor}
    scrapeTimeout: 5s
    relabelings: [{action: labeldrop, regex: node}]
  alerts: {annotations: {of: alerts}}
  dashboard: {annotations: {grafana_folder: Argo}}
deploymentLabels: {of: deployment}
deploymentAnnotations: {of: deployment}
revisionHistoryLimit: 0
podLabels: {tier: 1}
podAnnotations: {prometheus.io/scrape: true}
nodeSelector: {spot: false}
runtimeClassName: sandbox
topologySpreadConstraints: [{maxSkew: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]
hostAliases: [{ip: 127.0.0.2, hostnames: [git.example.com]}]
dnsPolicy: Default
dnsConfig: {searches: [example.com]}
terminationGracePeriodSeconds: 60
containerSecurityContext: {runAsUser: 1000, readOnlyRootFilesystem: false}
livenessProbe: {enabled: true, periodSeconds: 30}
readinessProbe: {tcpSocket: {port: admin}}
startupProbe: {failureThreshold: 20}
extraEnvFrom: [{secretRef: {name: first}}]
envFrom: [{configMapRef: {name: second}}]
volumes: [{name: scratch, emptyDir: {}}]
volumeMounts: [{name: scratch, mountPath: /tmp}]
initContainers: [{name: before, image: "{{ .Values.image.repository }}"}]
extraContainers: [{name: beside, image: "{{ .Values.image.repository }}"}]
autoscaling: {enabled: false, minReplicas: 1}
extraArgs: []
