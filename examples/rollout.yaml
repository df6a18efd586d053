# One service in three stages: a change is synced to staging, then to a canary, then to half of production at a time.
#
#   deltaset render --enable-progressive-syncs examples/rollout.yaml
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - list:
      elements:
      - {site: staging, stage: staging}
      - {site: canary, stage: canary}
      - {site: asia, stage: production}
      - {site: europe, stage: production}
  strategy:
    type: RollingSync
    deletionOrder: Reverse
    rollingSync:
      steps:
      - matchExpressions: [{key: stage, operator: In, values: [staging]}]
      - matchExpressions: [{key: stage, operator: In, values: [canary]}]
      - matchExpressions: [{key: stage, operator: In, values: [production]}]
        maxUpdate: 50%
  template:
    metadata:
      name: 'shop-{{.site}}'
      labels: {stage: '{{.stage}}'}
    spec:
      project: default
      source:
        repoURL: https://github.com/acme/shop
        targetRevision: main
        path: deploy
      destination:
        name: in-cluster
        namespace: 'shop-{{.site}}'
      syncPolicy:
        automated: {prune: true}
