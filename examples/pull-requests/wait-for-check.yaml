# A preview moves to a new commit only once that commit's image is built.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop-wait-for-check
  annotations:
    deltaset.io/pull-requests: |
      waitForCheck: build # a check run's name, or a status's context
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
        kustomize:
          images: ['ghcr.io/acme/shop:{{.head_sha}}']
      destination:
        name: in-cluster
        namespace: 'shop-pr-{{.number}}'
