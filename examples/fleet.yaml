# One Application for each apps/*/config.yaml in a monorepo. A push that changes one file renders one Application.
# examples/fleet stands in for the repository here:
#
#   deltaset render examples/fleet.yaml --repo https://github.com/acme/fleet=examples/fleet
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: fleet
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - git:
      repoURL: https://github.com/acme/fleet.git
      revision: main
      files:
      - path: apps/*/config.yaml
  template:
    metadata:
      name: 'fleet-{{.path.basename}}'
      labels:
        team: '{{.team}}'
    spec:
      project: default
      source:
        repoURL: https://charts.example.com
        chart: '{{.path.basename}}'
        targetRevision: '{{.version}}'
      destination:
        name: in-cluster
        namespace: '{{.team}}'
