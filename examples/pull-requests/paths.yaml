# In a monorepo, a pull request gets a preview of just the services that it changes.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: services
  annotations:
    deltaset.io/pull-requests: |
      paths:
      - 'services/{{.service}}/**' # filled in from the outer row of the matrix
      - 'libraries/**'
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - matrix:
      generators:
      - list:
          elements: [{service: billing}, {service: mail}]
      - pullRequest:
          github: {owner: acme, repo: platform}
  template:
    metadata:
      name: '{{.service}}-pr-{{.number}}'
    spec:
      project: default
      source:
        repoURL: https://github.com/acme/platform.git
        targetRevision: '{{.head_sha}}'
        path: 'services/{{.service}}/deploy'
      destination:
        name: in-cluster
        namespace: 'platform-pr-{{.number}}'
