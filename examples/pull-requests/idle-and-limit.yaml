# A bound on what previews cost.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop-idle-and-limit
  annotations:
    deltaset.io/pull-requests: |
      idleFor: 14d # the next update brings a preview back
      limit: 3 # the oldest first, so a newcomer evicts nobody
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - pullRequest:
      github: {owner: acme, repo: shop}
  template:
    metadata:
      name: 'shop-pr-{{.number}}'
    spec:
      project: default
      source:
        repoURL: https://github.com/acme/shop.git
        targetRevision: '{{.head_sha}}'
        path: deploy
      destination:
        name: in-cluster
        namespace: 'shop-pr-{{.number}}'
