apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: previews}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - scmProvider:
          github: {organization: acme, tokenRef: {secretName: github, key: token}}
          filters: [{repositoryMatch: ^service-, pathsExist: [deploy]}]
      - pullRequest:
          github: {owner: acme, repo: '{{.repository}}', tokenRef: {secretName: github, key: token}}
  template:
    metadata: {name: '{{.repository}}-pr-{{.number}}'}
    spec:
      project: default
      source: {repoURL: '{{.url}}', targetRevision: '{{.head_sha}}', path: deploy}
      destination: {name: in-cluster, namespace: '{{.repository}}-{{.pr.branch_slug}}'}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: fleet}
spec:
  goTemplate: true
  generators:
  - git: {repoURL: https://github.com/acme/fleet.git, revision: main, files: [{path: apps/*/config.yaml}]}
  template:
    metadata: {name: 'fleet-{{.path.basename}}'}
    spec:
      project: default
      source: {repoURL: https://charts.example.com, chart: service, targetRevision: '{{.version}}'}
      destination: {name: in-cluster, namespace: '{{.path.basename}}'}
