owner: group
scm: {gitlab: {group: acme, api: API, tokenRef: TOKEN}}
pulls: {gitlab: {project: $OWNER/$REPO, api: API, tokenRef: TOKEN}}

repos:
  - {name: acme/team/deep, topics: [deploy], branches: {main: {}}, pulls: {21: {}, 22: {noCommit: true}}}
  - {name: partner/library, sharedWith: acme, tags: [old-style], branches: {main: {}}}

cases:
  group-by-id: {scm: {FORGE: {group: "GROUP_ID"}}}
  subgroup: {scm: {FORGE: {group: acme/team}}}
  with-subgroups: {scm: {FORGE: {includeSubgroups: true}}}
  with-shared: {scm: {FORGE: {includeSharedProjects: true}}}
  without-shared: {scm: {FORGE: {includeSharedProjects: false}}}
  only-archived: {scm: {FORGE: {includeArchivedRepos: true}}}
  topic: {scm: {FORGE: {topic: deploy}}}
  topics: {scm: {FORGE: {topic: "deploy,web"}}}
  tag-list: {scm: {filters: [{labelMatch: old-style}]}}
  odd-path: {scm: {filters: [{pathsExist: ["deploy/a b#1.yaml"]}]}}
  old-trees: {server: {oldTrees: true}, scm: {filters: [{pathsExist: [nowhere]}]}}
  huge-group: {server: {hugeLists: true}, scm: {FORGE: {group: many}}, rows: 105}
  api-with-suffix: {scm: {FORGE: {api: API/api/v4}}}
  api-with-slash: {pulls: {FORGE: {api: API/}}}
  token-of-environment: {scm: {FORGE: {tokenRef: null}}}
  wrong-token: {scm: {FORGE: {tokenRef: {key: wrong}}}}
  untrusted: {server: {tls: true}, scm: {}}
  insecure: {server: {tls: true}, scm: {FORGE: {insecure: true}}}
  authority: {server: {tls: true}, scm: {FORGE: {caRef: AUTHORITY}}}
  pulls-insecure: {server: {tls: true}, pulls: {FORGE: {insecure: true}}}
  pulls-authority: {server: {tls: true}, pulls: {FORGE: {caRef: AUTHORITY}}}
  pulls-token-of-environment: {pulls: {FORGE: {tokenRef: null}}}
  project-by-id: {pulls: {FORGE: {project: "1"}}}
  nested-project: {of: acme/team/deep, pulls: {}}
  opened: {pulls: {FORGE: {pullRequestState: opened}}}
  closed: {pulls: {FORGE: {pullRequestState: closed}}}
  merged: {pulls: {FORGE: {pullRequestState: merged}}}
  unknown-state: {pulls: {FORGE: {pullRequestState: open}}}
  label: {pulls: {FORGE: {labels: [preview]}}}
  labels: {pulls: {FORGE: {labels: [preview, backend]}}}
  labels-with-comma: {pulls: {FORGE: {labels: ["preview,backend"]}}}
  label-in-other-case: {of: acme/cart, pulls: {FORGE: {labels: [preview]}}}
  no-label: {pulls: {FORGE: {labels: [NONE]}}}
  any-label: {pulls: {FORGE: {labels: [any]}}}
  matrix-by-id: {scm: {FORGE: {includeSubgroups: true}}, pulls: {FORGE: {project: "{{.repository_id}}", pullRequestState: opened}}}
