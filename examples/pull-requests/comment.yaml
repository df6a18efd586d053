# One comment on each pull request, kept up to date with the preview's commit, sync, health and link.
# The credential needs write access to pull requests.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop-comment
  annotations:
    deltaset.io/report: comment
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - pullRequest:
      github: {owner: acme, repo: shop}
  template:
    metadata:
      name: 'shop-pr-{{.number}}'
      annotations:
        deltaset.io/url: 'https://shop-pr-{{.number}}.preview.example.com'
    spec:
      project: default
      source:
        repoURL: https://github.com/acme/shop.git
        targetRevision: '{{.head_sha}}'
        path: deploy
      destination:
        name: in-cluster
        namespace: 'shop-pr-{{.number}}'
