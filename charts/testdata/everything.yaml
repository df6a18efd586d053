# Every option that can be on at once. The tests add nats.url for the second shape.
image: {repository: deltaset, tag: "1.2", pullPolicy: Always}
imagePullSecrets: [{name: pull}]
applicationSetNamespaces: [team-*]
settings:
  allowed-scm-providers: [https://git.example.com/, https://other.example.com/]
  deletion-delay: 2m
  enable-policy-override: false
  max-rows: 2000000
  policy: create-update
githubApp: {existingSecret: app}
githubToken: {existingSecret: token}
webhook:
  existingSecret: hook
  forward: {url: https://argocd-server/api/webhook, caSecret: argocd-secret}
service: {annotations: {a: b}}
ingress: {enabled: true, className: public, host: deltaset.example.com, tlsSecret: tls, annotations: {a: b}}
httpRoute: {enabled: true, parentRefs: [{name: public}], hostnames: [deltaset.example.com]}
persistence: {storageClass: fast}
nats:
  replicas: 3
  credentials: {existingSecret: nats-user}
  tls: {existingSecret: nats-tls, clientCertificate: true}
worker: {shards: 4, resources: {limits: {memory: 2Gi}}}
rbac:
  extraRules: [{apiGroups: [example.com], resources: [decisions], verbs: [list, watch]}]
serviceAccount: {annotations: {a: b}}
networkPolicy:
  enabled: true
  webhookFrom: [{namespaceSelector: {matchLabels: {a: b}}}]
  metricsFrom: [{podSelector: {matchLabels: {a: b}}}]
  egress: [{ports: [{port: 443}]}]
metrics:
  serviceMonitor: {enabled: true, labels: {a: b}, metricRelabelings: [{action: labeldrop, regex: pod}]}
  alerts: {enabled: true, labels: {a: b}, disabled: [DeltasetSlow]}
  dashboard: {enabled: true}
podAnnotations: {a: b}
podLabels: {a: b}
priorityClassName: high
nodeSelector: {a: b}
tolerations: [{key: a, operator: Exists}]
affinity:
  podAffinity:
    requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {a: b}}}]
extraEnv: [{name: SSL_CERT_DIR, value: /trust}]
extraVolumes: [{name: trust, configMap: {name: trust}}]
extraVolumeMounts: [{name: trust, mountPath: /trust}]
