owner: project
scm: {bitbucketServer: {project: acme, api: API, bearerToken: {tokenRef: TOKEN}}}
pulls: {bitbucketServer: {project: $OWNER, repo: $REPO, api: API, bearerToken: {tokenRef: TOKEN}}}

repos:
  - {name: named/web-shop, displayName: Web Shop, branches: {main: {}}}
  - {name: named/backoffice, displayName: BackOffice, branches: {main: {}}}

cases:
  name-is-not-slug: {scm: {FORGE: {project: named}}}
  name-is-not-slug-all-branches: {scm: {FORGE: {project: named, allBranches: true}}}
  api-with-suffix: {scm: {FORGE: {api: API/rest}}}
  api-with-slash: {pulls: {FORGE: {api: API/}}}
  basic: {scm: {FORGE: {bearerToken: null, basicAuth: {username: robot, passwordRef: TOKEN}}}}
  pulls-basic: {pulls: {FORGE: {bearerToken: null, basicAuth: {username: robot, passwordRef: TOKEN}}}}
  bearer-before-basic: {scm: {FORGE: {basicAuth: {username: nobody, passwordRef: TOKEN}}}}
  anonymous: {scm: {FORGE: {bearerToken: null}}}
  wrong-token: {pulls: {FORGE: {bearerToken: {tokenRef: {key: wrong}}}}}
  untrusted: {server: {tls: true}, scm: {}}
  insecure: {server: {tls: true}, scm: {FORGE: {insecure: true}}}
  authority: {server: {tls: true}, scm: {FORGE: {caRef: AUTHORITY}}}
  pulls-insecure: {server: {tls: true}, pulls: {FORGE: {insecure: true}}}
  pulls-authority: {server: {tls: true}, pulls: {FORGE: {caRef: AUTHORITY}}}
