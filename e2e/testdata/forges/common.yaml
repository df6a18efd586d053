# What every forge's stand-in has, and the cases that all are put to. A forge's own file adds to both.
# A case's scm and pulls are merge patches of that file's generators, in which FORGE is the provider's key.
repos:
  - name: acme/shop
    topics: [web, deploy]
    branches:
      main: {files: [deploy/app.yaml, README.md]}
      Feature/Search_2: {files: [deploy/app.yaml, .skip]}
      main-old: {files: [README.md]}
    pulls:
      1: {title: "Fix the <cart> & more", branch: Fix/Cart_total, author: ann, labels: [preview, backend]}
      2: {title: "Draft: search", branch: search, base: release/1.0, author: bo, draft: true, fork: true}
      3: {branch: a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug, labels: [preview]}
      4: {state: closed, labels: [preview]}
      5: {state: merged}
  - name: acme/cart
    default: trunk
    topics: [deploy]
    branches: {trunk: {files: ["deploy/a b#1.yaml"]}}
    pulls: {11: {base: trunk, labels: [Preview]}}
  - name: acme/legacy
    archived: true
    branches: {main: {files: [deploy/app.yaml]}}
  - name: acme/secret
    hidden: true
    branches: {main: {}}
  - name: empty/nothing
    noDefault: true
  - name: empty/something
    branches: {main: {}}
  - name: headless/lost
    default: gone
    branches: {other: {}}
  - {name: many/repo-%d, times: 105, branches: {main: {}}}
  - {name: big/branches, manyBranches: 105}
  - {name: big/pulls, branches: {main: {}}, manyPulls: 105}

cases:
  repositories: {scm: {}}
  all-branches: {scm: {FORGE: {allBranches: true}}}
  https: {scm: {cloneProtocol: https}}
  ssh: {scm: {cloneProtocol: ssh}}
  unknown-protocol: {scm: {cloneProtocol: git}}
  repository-values: {scm: {values: {where: "{{.organization}}/{{.repository}}"}}}
  repository-match: {scm: {filters: [{repositoryMatch: ^c}, {repositoryMatch: op$}]}}
  label-match: {scm: {filters: [{labelMatch: ^we}]}}
  branch-match: {scm: {FORGE: {allBranches: true}, filters: [{branchMatch: ^main}]}}
  file-exists: {scm: {FORGE: {allBranches: true}, filters: [{pathsExist: [deploy/app.yaml]}]}}
  directory-exists: {scm: {FORGE: {allBranches: true}, filters: [{pathsExist: [deploy/]}]}}
  path-is-absent: {scm: {FORGE: {allBranches: true}, filters: [{pathsExist: [deploy], pathsDoNotExist: [.skip]}]}}
  filter-groups: {scm: {FORGE: {allBranches: true}, filters: [{repositoryMatch: shop}, {branchMatch: Search}, {repositoryMatch: cart, pathsExist: [deploy]}]}}
  no-commits: {scm: {FORGE: {OWNER: empty}}}
  no-commits-all-branches: {scm: {FORGE: {OWNER: empty, allBranches: true}}}
  absent-default: {scm: {FORGE: {OWNER: headless}}}
  absent-default-all-branches: {scm: {FORGE: {OWNER: headless, allBranches: true}}}
  absent-owner: {scm: {FORGE: {OWNER: nobody}}}
  owner-in-capitals: {scm: {FORGE: {OWNER: ACME}}}
  many-repositories: {scm: {FORGE: {OWNER: many}}, rows: 105}
  many-branches: {scm: {FORGE: {OWNER: big, allBranches: true}, filters: [{repositoryMatch: branches}]}, rows: 105}

  pull-requests: {pulls: {}}
  pull-values: {pulls: {values: {name: "pr-{{.number}}-{{.branch_slug}}"}}}
  pull-filters: {pulls: {filters: [{branchMatch: ^Fix/}, {targetBranchMatch: ^release/, titleMatch: search}]}}
  title-match: {pulls: {filters: [{titleMatch: ^Change}]}}
  absent-repository: {of: acme/absent, pulls: {}}
  absent-repository-continues: {of: acme/absent, pulls: {continueOnRepoNotFoundError: true}}
  hidden-repository-continues: {of: acme/secret, pulls: {continueOnRepoNotFoundError: true}}
  absent-pull-owner: {of: nobody/shop, pulls: {}}
  absent-pull-owner-continues: {of: nobody/shop, pulls: {continueOnRepoNotFoundError: true}}
  pulls-without-commits: {of: empty/nothing, pulls: {}}
  pulls-without-commits-continue: {of: empty/nothing, pulls: {continueOnRepoNotFoundError: true}}
  repository-in-capitals: {of: acme/SHOP, pulls: {}}
  many-pull-requests: {of: big/pulls, pulls: {}, rows: 105}
  matrix: {scm: {}, of: "acme/{{.repository}}", pulls: {}}
