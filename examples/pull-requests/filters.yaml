# No preview for drafts, forks, stale work or a bot's updates.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop-filters
  annotations:
    deltaset.io/pull-requests: |
      drafts: skip
      forks: skip # a fork's manifests are a stranger's, and a preview would deploy them
      excludeLabels: [stale]
      excludeAuthors: ['dependabot[bot]']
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
