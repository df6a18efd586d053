# Install this chart into Argo CD's namespace. docs/install.md walks through it.

# Objects are named RELEASE-deltaset, or RELEASE if that has the word in it. nameOverride replaces the word, and
# fullnameOverride the whole. Neither changes a selector. A new name means a new volume, with no event history.
nameOverride: ""
fullnameOverride: ""
# Argo CD's namespace, if the release is in another.
namespaceOverride: ""
# For every object but those of extraObjects and rawObjects. The labels go on the pods too.
commonLabels: {}
commonAnnotations: {}

# As in Argo CD's chart, these keys of an umbrella's `global` apply here. Any other is left to the umbrella.
#   Added to this chart's values: additionalLabels, deploymentLabels, deploymentAnnotations, podLabels, podAnnotations,
#     env (if it is a list), extraVolumes, extraVolumeMounts
#   Used unless the value of that name is set: imagePullSecrets, nodeSelector, tolerations, topologySpreadConstraints,
#     priorityClassName, runtimeClassName, hostAliases, revisionHistoryLimit
global: {}

image:
  # Required. No image is published: build the Dockerfile and push it to your own registry.
  repository: ""
  # The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Write nothing, under read-only RBAC, and log what would differ. Needs the embedded queue.
dryRun: false

# Further namespaces whose sets are served. If argocd-cmd-params-cm has applicationsetcontroller.namespaces, repeat
# them here, since the RBAC is made from this list. Names get Roles; a glob or /regular expression/ takes a ClusterRole.
applicationSetNamespaces: []
# Serve just these namespaces, in place of Argo CD's own and those above.
onlyNamespaces: []

admissionPolicy:
  # Refuse to delete a protected or paused set that has Applications. A dry run installs no policy.
  # It is a cluster-wide object: turn it off if you install or upgrade with rights in namespaces only.
  enabled: true

# Flags by name, such as `policy: create-update` or `allowed-scm-providers: [...]`. They win over argocd-cmd-params-cm.
settings: {}

githubApp:
  # A Secret as `deltaset app create` makes it: githubAppID, githubAppPrivateKey, webhookSecret
  # and, for GitHub Enterprise, githubAppEnterpriseBaseUrl.
  existingSecret: ""
# Without an App, a token can serve the generators that name no credentials.
githubToken:
  existingSecret: ""
  key: token

webhook:
  # A Secret with webhookSecret and, during a rotation, webhookSecretPrevious. The default is githubApp.existingSecret,
  # or else argocd-secret, whose keys are webhook.github.secret and webhook.github.secret.previous.
  existingSecret: ""
  # The other forges' secrets are always in argocd-secret. This lets receivers that run apart read it beside that Secret.
  otherForges: false
  forward:
    # Relay each verified push, for example to https://argocd-server/api/webhook.
    url: ""
    # A Secret with a certificate to trust there. Only this one key is mounted.
    caSecret: ""
    caKey: tls.crt

service:
  type: ClusterIP
  port: 80
  labels: {}
  annotations: {}
# Both of these expose /api/webhook and nothing else.
ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  # Further hosts, as [{host: NAME}].
  hosts: []
  # A list, as an Ingress has it; or true, for the Secret NAME-tls.
  tls: []
  labels: {}
  annotations: {}
httpRoute:
  enabled: false
  parentRefs: []
  hostnames: []
  labels: {}
  annotations: {}

# The read-only page listens on 127.0.0.1:7070 and has no login. `deltaset ui` reaches it by a port-forward.
web:
  # To share it, give a container that authenticates people and passes them on to that address. Its first port is
  # served by the Service NAME-web, for an Ingress of your own. Whoever passes it sees every set.
  proxy: {}
  # The host names under which people reach the proxy.
  hosts: []

# The volume of the embedded queue. History takes up to 1.5 times the setting history-size (1Gi); the rest is for records.
persistence:
  # Without a volume, a new pod has no event history. It rebuilds everything else.
  enabled: true
  existingClaim: ""
  storageClass: ""
  size: 4Gi
  labels: {}
  annotations: {}

nats:
  # An external NATS with JetStream, its servers separated by commas. With it, the stages run as separate Deployments.
  url: ""
  # Copies of each stream: 3 on a cluster.
  replicas: 1
  credentials:
    existingSecret: ""
    key: user.creds
  tls:
    # A Secret with ca.crt and, if clientCertificate is true, tls.crt and tls.key.
    existingSecret: ""
    clientCertificate: false

# Without nats.url there is one pod, and this stops it.
# replicaCount: 0

# These three apply only with nats.url. Each may have `resources` and `serviceAccount.name` of its own.
receiver:
  replicas: 2
worker:
  replicas: 2
  # Workers beyond the number of shards stand by.
  shards: 2
writer:
  # One writes, and the others stand by.
  replicas: 2
# For each stage with more than one replica. It also takes minAvailable or maxUnavailable (1), labels and annotations.
podDisruptionBudget:
  enabled: true

resources:
  requests:
    cpu: 100m
    memory: 128Mi
  limits:
    memory: 1Gi

rbac:
  create: true
  # Further rules in Argo CD's namespace: list and watch on whatever clusterDecisionResource generators read.
  extraRules: []
serviceAccount:
  create: true
  # The default is one for each Deployment, under its name. Stages that share one share their rights.
  name: ""
  # This is the ServiceAccount's own field. A pod that needs a token still asks for it.
  automount: true
  labels: {}
  annotations: {}
# With false, mount a token yourself.
automountServiceAccountToken: true

networkPolicy:
  enabled: false
  # The peers that may reach each port. An empty list admits all.
  webhookFrom: []
  metricsFrom: []
  webFrom: []
  # If there are rules, they must admit DNS, the API servers, the forges, git hosts, plugins, NATS and webhook.forward.url.
  egress: []

metrics:
  # The job label that the ServiceMonitor gives and the alerts select. The default is NAMESPACE/NAME of the installation.
  job: ""
  service:
    annotations: {}
  serviceMonitor:
    enabled: false
    namespace: ""
    labels: {}
    annotations: {}
    interval: 30s
    scrapeTimeout: ""
    relabelings: []
    metricRelabelings: []
  alerts:
    enabled: false
    labels: {}
    annotations: {}
    # Names of alerts to leave out.
    disabled: []
  dashboard:
    enabled: false
    # What Grafana's sidecar looks for on a ConfigMap.
    labels:
      grafana_dashboard: "1"
    annotations: {}

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

# Fields to change, such as periodSeconds, or `enabled: false`. The first two ask /healthz and /readyz on the port
# admin. There is no startup probe unless it has a field.
livenessProbe: {}
readinessProbe: {}
startupProbe: {}

deploymentLabels: {}
deploymentAnnotations: {}
# With nats.url. The single pod is always stopped before its successor starts.
deploymentStrategy: {}
# revisionHistoryLimit: 10

podAnnotations: {}
podLabels: {}
priorityClassName: ""
runtimeClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
# The default spreads a stage's replicas over nodes. A constraint with no labelSelector gets that of the stage.
topologySpreadConstraints: []
hostAliases: []
dnsPolicy: ""
dnsConfig: {}
# terminationGracePeriodSeconds: 30

# For HTTPS_PROXY, SSL_CERT_FILE and the like.
extraEnv: []
extraEnvFrom: []
extraVolumes: []
extraVolumeMounts: []

# Helm's tpl is applied to these three. An object is a map or a string.
initContainers: []
extraContainers: []
extraObjects: []
# Objects to install as they are written, such as ApplicationSets, whose {{ }} are their own.
rawObjects: []

# Other charts' names are taken too: replicas, volumes, volumeMounts, envFrom, containerSecurityContext,
# serviceAccount.automountServiceAccountToken, ingress.hostname, ingress.ingressClassName and
# metrics.serviceMonitor.additionalLabels.
