# Every key of that release's schema. It must install for good, so never change a line.
global: {domain: argocd.example.com}
image: {repository: deltaset, tag: "1.2", pullPolicy: Always}
imagePullSecrets: [{name: pull}]
dryRun: false
applicationSetNamespaces: [team-*]
onlyNamespaces: [only-*]
settings:
  allowed-scm-providers: [https://git.example.com/]
  brake-count: 10
  brake-percent: 30
  concurrent-application-updates: 4
  debug: false
  enable-leader-election: true
  enable-new-git-file-globbing: true
  enable-policy-override: false
  enable-progressive-syncs: false
  enable-scm-providers: true
  github-api-url: https://git.example.com/api/v3
  history-age: 72h
  history-size: 512Mi
  lease-duration: 20s
  logformat: json
  loglevel: info
  max-resources-status-count: 100
  max-rows: 2000000
  metrics-applicationset-labels: [team]
  policy: create-update
  preserved-annotations: [a]
  preserved-labels: [b]
  redelivery-interval: 10m
  requeue-after: 10m
  scm-no-proxy: git.example.com
  scm-proxy-url: http://proxy.example.com
  scm-root-ca-path: /app/config/tls/git.example.com
  token-ref-strict-mode: true
githubApp: {existingSecret: app}
githubToken: {existingSecret: token, key: pat}
webhook:
  existingSecret: hook
  forward: {url: https://argocd-server/api/webhook, caSecret: argocd-secret, caKey: ca.crt}
service: {type: ClusterIP, port: 8000, annotations: {a: b}}
ingress: {enabled: true, className: public, host: deltaset.example.com, tlsSecret: tls, annotations: {a: b}}
httpRoute: {enabled: true, parentRefs: [{name: public}], hostnames: [deltaset.example.com]}
persistence: {enabled: true, existingClaim: "", storageClass: fast, size: 8Gi}
nats:
  url: ""
  replicas: 3
  credentials: {existingSecret: nats-user, key: creds}
  tls: {existingSecret: nats-tls, clientCertificate: true}
receiver: {replicas: 3, resources: {limits: {memory: 256Mi}}}
worker: {replicas: 4, shards: 4, resources: {limits: {memory: 2Gi}}}
writer: {replicas: 1, resources: {limits: {memory: 512Mi}}}
podDisruptionBudget: {enabled: true}
resources: {requests: {cpu: 200m}}
rbac:
  create: true
  extraRules: [{apiGroups: [example.com], resources: [decisions], verbs: [list, watch]}]
serviceAccount: {annotations: {a: b}}
networkPolicy:
  enabled: true
  webhookFrom: [{namespaceSelector: {matchLabels: {a: b}}}]
  metricsFrom: [{podSelector: {matchLabels: {a: b}}}]
  egress: [{ports: [{port: 443}]}]
metrics:
  job: deltaset
  serviceMonitor: {enabled: true, labels: {a: b}, interval: 1m, metricRelabelings: [{action: labeldrop, regex: pod}]}
  alerts: {enabled: true, labels: {a: b}, disabled: [DeltasetSlow]}
  dashboard: {enabled: true, labels: {a: b}}
podSecurityContext: {runAsUser: null, runAsGroup: null, fsGroup: null}
securityContext: {runAsNonRoot: true}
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
