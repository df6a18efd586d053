# One set for a repository's default branch and its previews. Both generators give the same two values,
# so the template need not know which one a row came from.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop-environments
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - scmProvider:
      github:
        organization: acme
      filters:
      - repositoryMatch: ^shop$
      values:
        environment: staging
        revision: '{{.sha}}'
  - pullRequest:
      github:
        owner: acme
        repo: shop
        labels: [preview]
      values:
        environment: 'preview-{{.number}}'
        revision: '{{.head_sha}}'
  template:
    metadata:
      name: 'shop-{{.values.environment}}'
    spec:
      project: default
      source:
        repoURL: https://github.com/acme/shop.git
        targetRevision: '{{.values.revision}}'
        path: deploy
      destination:
        name: in-cluster
        namespace: 'shop-{{.values.environment}}'
