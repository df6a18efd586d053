# A preview for every open pull request in every repository of an organisation that has a deploy/ folder.
# Replace acme with your organisation, then:
#
#   GITHUB_TOKEN=... deltaset render examples/previews.yaml
#
# The generators name no credentials. In a cluster, deltaset's GitHub App serves them.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: previews
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - matrix:
      generators:
      - scmProvider:
          cloneProtocol: https
          github:
            organization: acme
          filters:
          - pathsExist: [deploy]
      - pullRequest:
          github:
            owner: '{{.organization}}'
            repo: '{{.repository}}'
  template:
    metadata:
      # A repository's name may have capitals and underscores, which an Application's may not.
      name: '{{slugify .repository}}-pr-{{.number}}'
      annotations:
        # Both generators give a branch. The scopes .scm and .pr say which is meant.
        example.com/default-branch: '{{.scm.branch}}'
        example.com/branch: '{{.pr.branch}}'
    spec:
      project: default
      source:
        repoURL: '{{.url}}'
        targetRevision: '{{.head_sha}}'
        path: deploy
      destination:
        name: in-cluster
        namespace: '{{slugify .repository}}-pr-{{.number}}'
      syncPolicy:
        automated: {prune: true}
        syncOptions: [CreateNamespace=true]
