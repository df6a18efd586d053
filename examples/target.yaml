# One set that writes to two Argo CDs. A target is a Secret in Argo CD's namespace, which the operator makes:
#
#   kubectl -n argocd create secret generic target-asia --from-file=kubeconfig=asia.kubeconfig --from-literal=namespaces=argocd
#   kubectl -n argocd label secret target-asia deltaset.io/target=asia
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: gateways
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - list:
      elements:
      - {region: europe, target: ''} # the set's own cluster
      - {region: asia, target: asia}
  template:
    metadata:
      name: 'gateway-{{.region}}'
      annotations:
        deltaset.io/target: '{{.target}}'
    spec:
      project: default
      source:
        repoURL: https://github.com/acme/gateway.git
        targetRevision: main
        path: 'regions/{{.region}}'
      destination:
        name: in-cluster
        namespace: gateway
