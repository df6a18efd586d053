owner: owner
scm: {bitbucket: {owner: acme, user: robot, appPasswordRef: TOKEN}}
pulls: {bitbucket: {owner: $OWNER, repo: $REPO, api: API, bearerToken: {tokenRef: TOKEN}}}

cases:
  wrong-password: {scm: {FORGE: {appPasswordRef: {key: wrong}}}}
  basic: {pulls: {FORGE: {bearerToken: null, basicAuth: {username: robot, passwordRef: TOKEN}}}}
  bearer-before-basic: {pulls: {FORGE: {basicAuth: {username: nobody, passwordRef: TOKEN}}}}
  anonymous: {pulls: {FORGE: {bearerToken: null}}}
