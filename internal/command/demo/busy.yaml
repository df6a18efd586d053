apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: previews
  annotations: {deltaset.io/pull-requests: 'drafts: skip'}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - scmProvider:
          github: {organization: acme, tokenRef: {secretName: github, key: token}}
          filters: [{pathsExist: [deploy]}]
      - pullRequest:
          github: {owner: acme, repo: '{{.repository}}', tokenRef: {secretName: github, key: token}}
  template:
    metadata: {name: '{{.repository}}-pr-{{.number}}'}
    spec:
      project: default
      source: {repoURL: '{{.url}}', targetRevision: '{{.head_sha}}', path: deploy}
      destination: {name: in-cluster, namespace: '{{.repository}}-pr-{{.number}}'}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: add-ons
  annotations: {deltaset.io/protected: 'true'}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - list:
          elements: [{cluster: staging}, {cluster: frankfurt}, {cluster: oslo}, {cluster: singapore}, {cluster: virginia}]
      - git: {repoURL: https://github.com/acme/fleet.git, revision: main, files: [{path: add-ons/*/config.yaml}]}
  template:
    metadata: {name: '{{.cluster}}-{{.path.basename}}'}
    spec:
      project: default
      source: {repoURL: https://charts.example.com, chart: '{{.path.basename}}', targetRevision: '{{.version}}'}
      destination: {name: '{{.cluster}}', namespace: '{{.path.basename}}'}
