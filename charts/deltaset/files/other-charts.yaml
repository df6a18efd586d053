# Values of `helm create` and of Argo CD's chart that this one refuses, and what to do in their place.
# The schema lets them through, so that the message can name the cure.

# These pass while they are empty, or have `enabled: false`.
absent:
  allowAnyNamespace: "set applicationSetNamespaces: ['*']"
  autoscaling: set nats.url, and then receiver.replicas, worker.replicas and worker.shards
  certificate: put a Certificate in extraObjects, and name its Secret in ingress.tlsSecret
  env: use extraEnv
  extraArgs: "give the flags in settings, such as `policy: create-update`"
  listenerset: put a ListenerSet in extraObjects
  vpa: put a VerticalPodAutoscaler in extraObjects
  httpRoute.rules: only /api/webhook is routed; put any other HTTPRoute in extraObjects
  image.imagePullPolicy: use image.pullPolicy
  ingress.extraHosts: use ingress.hosts
  ingress.extraPaths: only /api/webhook is routed; put any other Ingress in extraObjects
  ingress.extraRules: only /api/webhook is routed; put any other Ingress in extraObjects
  ingress.extraTls: use ingress.tls
  metrics.serviceMonitor.scheme: remove it; metrics are served over plain HTTP
  metrics.serviceMonitor.selector: use metrics.serviceMonitor.labels
  metrics.serviceMonitor.tlsConfig: remove it; metrics are served over plain HTTP
  metrics.service.labels: use commonLabels

# These never pass.
different:
  applicationSet: move its values to the top level
  containerPorts: the container's ports are fixed; set service.port
  emptyDir: the one volume is set by persistence
  httproute: spell it httpRoute
  name: use nameOverride or fullnameOverride
  pdb: use podDisruptionBudget
  ingress.path: remove it; the path is always /api/webhook
  ingress.pathType: remove it; the path is always exactly /api/webhook
  metrics.enabled: remove it; metrics are always served
  metrics.service.clusterIP: remove it; the Service is headless, with 8080 as the port metrics
  metrics.service.portName: remove it; the Service is headless, with 8080 as the port metrics
  metrics.service.servicePort: remove it; the Service is headless, with 8080 as the port metrics
  metrics.service.type: remove it; the Service is headless, with 8080 as the port metrics
  metrics.serviceMonitor.honorLabels: remove it; it is always true, so that a series keeps its set's namespace
  networkPolicy.create: use networkPolicy.enabled
  service.portName: remove it; the port is always named webhook
