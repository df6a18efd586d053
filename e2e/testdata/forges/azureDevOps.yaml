owner: teamProject
scm: {azureDevOps: {organization: corp, teamProject: acme, api: API, accessTokenRef: TOKEN}}
pulls: {azuredevops: {organization: corp, project: $OWNER, repo: $REPO, api: API, tokenRef: TOKEN}}

repos:
  - {name: Retail Web/Web Shop, branches: {main: {files: ["a b#1.yaml"]}}, pulls: {31: {}, 32: {noCommit: true}}}
  - {name: Retail Web/off, disabled: true, branches: {main: {}}, pulls: {33: {}}}
  - {name: unnamed/default, noDefault: true, branches: {main: {}}}

cases:
  spaces-and-disabled: {scm: {FORGE: {teamProject: Retail Web}, filters: [{pathsExist: ["a b#1.yaml"]}]}}
  unnamed-default: {scm: {FORGE: {teamProject: unnamed, allBranches: true}}}
  pull-without-commit: {of: Retail Web/Web Shop, pulls: {}}
  pulls-of-disabled: {of: Retail Web/off, pulls: {}}
  hidden-repository: {of: acme/secret, pulls: {}}
  api-with-slash: {scm: {FORGE: {api: API/}}}
  empty-token: {scm: {FORGE: {accessTokenRef: {key: empty}}}}
  wrong-token: {pulls: {FORGE: {tokenRef: {key: wrong}}}}
  absent-organization: {pulls: {FORGE: {organization: other}, continueOnRepoNotFoundError: true}}
  label: {pulls: {FORGE: {labels: [preview]}}}
  labels: {pulls: {FORGE: {labels: [preview, backend]}}}
  label-in-other-case: {of: acme/cart, pulls: {FORGE: {labels: [preview]}}}
