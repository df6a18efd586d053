# The parameters that exist only under .pr.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop-parameters
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - pullRequest:
      github: {owner: acme, repo: shop, labels: [preview]}
  template:
    metadata:
      name: '{{.pr.name}}' # a DNS label that no other pull request has, in any repository
      labels:
        draft: '{{.pr.draft}}'
    spec:
      project: '{{if .pr.fork}}sandbox{{else}}default{{end}}'
      source:
        repoURL: https://github.com/acme/shop.git
        targetRevision: '{{.head_sha}}'
        path: deploy
      destination:
        name: in-cluster
        namespace: '{{.pr.name}}'
      info:
      - {name: Pull request, value: '{{.pr.url}}'}
      - {name: From, value: '{{.pr.head_repository}}'}
