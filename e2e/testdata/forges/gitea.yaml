owner: owner
scm: {gitea: {owner: acme, api: API, tokenRef: TOKEN}}
pulls: {gitea: {owner: $OWNER, repo: $REPO, api: API, tokenRef: TOKEN}}

cases:
  without-archived: {scm: {FORGE: {excludeArchivedRepos: true}}}
  odd-path: {scm: {filters: [{pathsExist: ["deploy/a b#1.yaml"]}]}}
  api-with-suffix: {scm: {FORGE: {api: API/api/v1}}}
  api-with-slash: {pulls: {FORGE: {api: API/}}}
  token-of-environment: {scm: {FORGE: {tokenRef: null}}}
  pulls-token-of-environment: {pulls: {FORGE: {tokenRef: null}}}
  wrong-token: {scm: {FORGE: {tokenRef: {key: wrong}}}}
  untrusted: {server: {tls: true}, scm: {}}
  insecure: {server: {tls: true}, scm: {FORGE: {insecure: true}}}
  pulls-insecure: {server: {tls: true}, pulls: {FORGE: {insecure: true}}}
  label: {pulls: {FORGE: {labels: [preview]}}}
  labels: {pulls: {FORGE: {labels: [preview, backend]}}}
  label-in-other-case: {of: acme/cart, pulls: {FORGE: {labels: [preview]}}}
  none-is-a-label: {pulls: {FORGE: {labels: [None]}}}
