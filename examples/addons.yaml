# Each add-on on each production cluster. It needs no network, since the clusters are in this file too:
#
#   deltaset render examples/addons.yaml
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: addons
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - matrix:
      generators:
      - list:
          elements:
          - {chart: ingress, version: 4.11.0}
          - {chart: metrics, version: 3.12.1}
      - clusters:
          selector:
            matchLabels: {stage: production}
  template:
    metadata:
      name: '{{.chart}}-{{.name}}'
    spec:
      project: default
      source:
        repoURL: https://charts.example.com
        chart: '{{.chart}}'
        targetRevision: '{{.version}}'
      destination:
        server: '{{.server}}'
        namespace: '{{.chart}}'
---
apiVersion: v1
kind: Secret
metadata:
  name: cluster-paris
  labels: {argocd.argoproj.io/secret-type: cluster, stage: production}
stringData: {name: paris, server: 'https://paris.example.com'}
---
apiVersion: v1
kind: Secret
metadata:
  name: cluster-lab
  labels: {argocd.argoproj.io/secret-type: cluster, stage: test}
stringData: {name: lab, server: 'https://lab.example.com'}
