# Recorded from Argo CD 3.5.1's controller; see CONTRIBUTING.md.
absent-default-all-branches.go:
  applications:
    966fcfc1: '{"branch":"other","branchNormalized":"other","labels":"","organization":"headless","repository":"lost","repository_id":7,"sha":"966fcfc14f8d90771910fc950fcca99c47c091a0","short_sha":"966fcfc1","short_sha_7":"966fcfc","url":"git@gitea.example.com:headless/lost.git"}
      7'
absent-default-all-branches.plain:
  applications:
    966fcfc1: headless | lost | {{repository_id}} | git@gitea.example.com:headless/lost.git
      | other | other | 966fcfc14f8d90771910fc950fcca99c47c091a0 | 966fcfc1 | 966fcfc
      |  | {{values.where}}
absent-default.go:
  error: true
absent-default.plain:
  error: true
absent-owner.go:
  error: true
absent-owner.plain:
  error: true
absent-pull-owner-continues.go: {}
absent-pull-owner-continues.plain: {}
absent-pull-owner.go:
  error: true
absent-pull-owner.plain:
  error: true
absent-repository-continues.go: {}
absent-repository-continues.plain: {}
absent-repository.go:
  error: true
absent-repository.plain:
  error: true
all-branches.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitea.example.com:acme/cart.git"}
      2'
    c6e8250d: '{"branch":"main-old","branchNormalized":"main-old","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"c6e8250d288a4e483c696a136201e088bb6a51e1","short_sha":"c6e8250d","short_sha_7":"c6e8250","url":"git@gitea.example.com:acme/shop.git"}
      1'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitea.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitea.example.com:acme/legacy.git"}
      3'
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"git@gitea.example.com:acme/shop.git"}
      1'
all-branches.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitea.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    c6e8250d: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main-old | main-old | c6e8250d288a4e483c696a136201e088bb6a51e1 | c6e8250d
      | c6e8250 | deploy,web | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | deploy,web | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitea.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
    f2af9df1: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df | deploy,web | {{values.where}}
api-with-slash.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":null,"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
api-with-slash.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
    "2": '2 | Draft: search | bo | search | search | release/1.0 | release-1-0 | da455dde1149fb48f8c9ddf483d1d23289408343
      | da455dde | da455dd | {{labels}} | {{values.name}}'
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | {{values.name}}
api-with-suffix.go:
  error: true
api-with-suffix.plain:
  error: true
branch-match.go:
  applications:
    c6e8250d: '{"branch":"main-old","branchNormalized":"main-old","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"c6e8250d288a4e483c696a136201e088bb6a51e1","short_sha":"c6e8250d","short_sha_7":"c6e8250","url":"git@gitea.example.com:acme/shop.git"}
      1'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitea.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitea.example.com:acme/legacy.git"}
      3'
branch-match.plain:
  applications:
    c6e8250d: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main-old | main-old | c6e8250d288a4e483c696a136201e088bb6a51e1 | c6e8250d
      | c6e8250 | deploy,web | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | deploy,web | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitea.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
directory-exists.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitea.example.com:acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitea.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitea.example.com:acme/legacy.git"}
      3'
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"git@gitea.example.com:acme/shop.git"}
      1'
directory-exists.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitea.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | deploy,web | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitea.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
    f2af9df1: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df | deploy,web | {{values.where}}
file-exists.go:
  applications:
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitea.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitea.example.com:acme/legacy.git"}
      3'
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"git@gitea.example.com:acme/shop.git"}
      1'
file-exists.plain:
  applications:
    cb73a474: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | deploy,web | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitea.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
    f2af9df1: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df | deploy,web | {{values.where}}
filter-groups.go:
  applications:
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"git@gitea.example.com:acme/shop.git"}
      1'
filter-groups.plain:
  applications:
    f2af9df1: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df | deploy,web | {{values.where}}
hidden-repository-continues.go: {}
hidden-repository-continues.plain: {}
https.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"https://gitea.example.com/acme/cart"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://gitea.example.com/acme/shop"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"https://gitea.example.com/acme/legacy"}
      3'
https.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | https://gitea.example.com/acme/cart
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | https://gitea.example.com/acme/shop
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | deploy,web | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | https://gitea.example.com/acme/legacy
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
insecure.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitea.example.com:acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitea.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitea.example.com:acme/legacy.git"}
      3'
insecure.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitea.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | deploy,web | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitea.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
label-in-other-case.go: {}
label-in-other-case.plain: {}
label-match.go:
  applications:
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitea.example.com:acme/shop.git"}
      1'
label-match.plain:
  applications:
    cb73a474: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | deploy,web | {{values.where}}
label.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
label.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | {{values.name}}
labels.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
labels.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
many-branches.go:
  applications:
    1eeef086: ""
    2ffdfc81: ""
    4f1ca24b: ""
    7bbc0cf5: ""
    7bf4cb51: ""
    33e7c3fc: ""
    52c7de0c: ""
    5a2f328d: ""
    7c595349: ""
    67ccf311: ""
    96d99878: ""
    9f1002b7: ""
    609c555c: ""
    0650f53b: ""
    6991c530: ""
    89746f6a: ""
    b34df68b: ""
    bb8833b1: ""
    c70c3911: ""
    ca1d1f77: ""
    cd28d2c6: ""
    d74cc403: ""
    d94b3461: ""
    e6bb4e1f: ""
    e7fd5363: ""
    e333fd0a: ""
    f7f8fb21: ""
    f58da8c4: ""
    f9247a90: ""
    f18053e9: ""
many-branches.plain:
  applications:
    1eeef086: ""
    2ffdfc81: ""
    4f1ca24b: ""
    7bbc0cf5: ""
    7bf4cb51: ""
    7c595349: ""
    9f1002b7: ""
    33e7c3fc: ""
    52c7de0c: ""
    5a2f328d: ""
    67ccf311: ""
    96d99878: ""
    609c555c: ""
    0650f53b: ""
    6991c530: ""
    89746f6a: ""
    b34df68b: ""
    bb8833b1: ""
    c70c3911: ""
    ca1d1f77: ""
    cd28d2c6: ""
    d74cc403: ""
    d94b3461: ""
    e6bb4e1f: ""
    e7fd5363: ""
    e333fd0a: ""
    f7f8fb21: ""
    f58da8c4: ""
    f9247a90: ""
    f18053e9: ""
many-pull-requests.go:
  applications:
    "175": ""
    "176": ""
    "177": ""
    "178": ""
    "179": ""
    "180": ""
    "181": ""
    "182": ""
    "183": ""
    "184": ""
    "185": ""
    "186": ""
    "187": ""
    "188": ""
    "189": ""
    "190": ""
    "191": ""
    "192": ""
    "193": ""
    "194": ""
    "195": ""
    "196": ""
    "197": ""
    "198": ""
    "199": ""
    "200": ""
    "201": ""
    "202": ""
    "203": ""
    "204": ""
many-pull-requests.plain:
  applications:
    "175": ""
    "176": ""
    "177": ""
    "178": ""
    "179": ""
    "180": ""
    "181": ""
    "182": ""
    "183": ""
    "184": ""
    "185": ""
    "186": ""
    "187": ""
    "188": ""
    "189": ""
    "190": ""
    "191": ""
    "192": ""
    "193": ""
    "194": ""
    "195": ""
    "196": ""
    "197": ""
    "198": ""
    "199": ""
    "200": ""
    "201": ""
    "202": ""
    "203": ""
    "204": ""
many-repositories.go:
  applications:
    15cc76d8: ""
    1fa84d75: ""
    39e62784: ""
    66cece28: ""
    93a87fb4: ""
    9a85412d: ""
    73e8f2e3: ""
    239b5309: ""
    627d0c46: ""
    658d5a97: ""
    747f23cc: ""
    0797eec3: ""
    4353b7ff: ""
    5163d40d: ""
    035026cd: ""
    0b167eb7: ""
    967ac6ea: ""
    394796a9: ""
    a212de63: ""
    c4e12dbe: ""
    d6fec181: ""
    d27c0b56: ""
    e6c5dc62: ""
    e6f94a0d: ""
    ec158c89: ""
    ecc0ced5: ""
    f0d2b9a0: ""
    f9f383cc: ""
    f717edb5: ""
    f850960e: ""
many-repositories.plain:
  applications:
    0b167eb7: ""
    15cc76d8: ""
    1fa84d75: ""
    66cece28: ""
    73e8f2e3: ""
    93a87fb4: ""
    9a85412d: ""
    39e62784: ""
    239b5309: ""
    627d0c46: ""
    658d5a97: ""
    747f23cc: ""
    0797eec3: ""
    967ac6ea: ""
    4353b7ff: ""
    5163d40d: ""
    035026cd: ""
    394796a9: ""
    a212de63: ""
    c4e12dbe: ""
    d6fec181: ""
    d27c0b56: ""
    e6c5dc62: ""
    e6f94a0d: ""
    ec158c89: ""
    ecc0ced5: ""
    f0d2b9a0: ""
    f9f383cc: ""
    f717edb5: ""
    f850960e: ""
matrix.go:
  applications:
    "1": '{"author":"ann","branch":"main","branchNormalized":"main","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":"deploy,web","number":"1","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more","url":"git@gitea.example.com:acme/shop.git"}
      deploy,web'
    "2": '{"author":"bo","branch":"main","branchNormalized":"main","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":"deploy,web","number":"2","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search","url":"git@gitea.example.com:acme/shop.git"} deploy,web'
    "3": '{"author":"dev","branch":"main","branchNormalized":"main","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":"deploy,web","number":"3","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","target_branch":"main","target_branch_slug":"main","title":"Change
      3","url":"git@gitea.example.com:acme/shop.git"} deploy,web'
    "11": '{"author":"dev","branch":"trunk","branchNormalized":"trunk","branch_slug":"change-11","head_sha":"a01aa5500d561b49a490048c5c070f7393abda66","head_short_sha":"a01aa550","head_short_sha_7":"a01aa55","labels":"deploy","number":"11","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","target_branch":"trunk","target_branch_slug":"trunk","title":"Change
      11","url":"git@gitea.example.com:acme/cart.git"} deploy'
no-commits-all-branches.go:
  applications:
    06fa0f02: '{"branch":"main","branchNormalized":"main","labels":"","organization":"empty","repository":"something","repository_id":6,"sha":"06fa0f020a4be01ac2ca0cf43921572f95ee40bd","short_sha":"06fa0f02","short_sha_7":"06fa0f0","url":"git@gitea.example.com:empty/something.git"}
      6'
no-commits-all-branches.plain:
  applications:
    06fa0f02: empty | something | {{repository_id}} | git@gitea.example.com:empty/something.git
      | main | main | 06fa0f020a4be01ac2ca0cf43921572f95ee40bd | 06fa0f02 | 06fa0f0
      |  | {{values.where}}
no-commits.go:
  error: true
no-commits.plain:
  error: true
none-is-a-label.go: {}
none-is-a-label.plain: {}
odd-path.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitea.example.com:acme/cart.git"}
      2'
odd-path.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitea.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
owner-in-capitals.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitea.example.com:acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"deploy,web","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitea.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitea.example.com:acme/legacy.git"}
      3'
owner-in-capitals.plain:
  applications:
    2d712ba3: ACME | cart | {{repository_id}} | git@gitea.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    cb73a474: ACME | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | deploy,web | {{values.where}}
    d5133450: ACME | legacy | {{repository_id}} | git@gitea.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
path-is-absent.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitea.example.com:acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitea.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitea.example.com:acme/legacy.git"}
      3'
path-is-absent.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitea.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | deploy,web | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitea.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
pull-filters.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":null,"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
pull-filters.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
    "2": '2 | Draft: search | bo | search | search | release/1.0 | release-1-0 | da455dde1149fb48f8c9ddf483d1d23289408343
      | da455dde | da455dd | {{labels}} | {{values.name}}'
pull-requests.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":null,"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
pull-requests.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
    "2": '2 | Draft: search | bo | search | search | release/1.0 | release-1-0 | da455dde1149fb48f8c9ddf483d1d23289408343
      | da455dde | da455dd | {{labels}} | {{values.name}}'
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | {{values.name}}
pull-values.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more","values":{"name":"pr-1-fix-cart-total"}} [backend
      preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":null,"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search","values":{"name":"pr-2-search"}} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3","values":{"name":"pr-3-a-very-long-branch-name-that-goes-well-beyond-the"}}
      [preview]'
pull-values.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | pr-1-fix-cart-total
    "2": '2 | Draft: search | bo | search | search | release/1.0 | release-1-0 | da455dde1149fb48f8c9ddf483d1d23289408343
      | da455dde | da455dd | {{labels}} | pr-2-search'
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | pr-3-a-very-long-branch-name-that-goes-well-beyond-the
pulls-insecure.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":null,"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
pulls-insecure.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
    "2": '2 | Draft: search | bo | search | search | release/1.0 | release-1-0 | da455dde1149fb48f8c9ddf483d1d23289408343
      | da455dde | da455dd | {{labels}} | {{values.name}}'
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | {{values.name}}
pulls-token-of-environment.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":null,"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
pulls-token-of-environment.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
    "2": '2 | Draft: search | bo | search | search | release/1.0 | release-1-0 | da455dde1149fb48f8c9ddf483d1d23289408343
      | da455dde | da455dd | {{labels}} | {{values.name}}'
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | {{values.name}}
pulls-without-commits-continue.go: {}
pulls-without-commits-continue.plain: {}
pulls-without-commits.go:
  error: true
pulls-without-commits.plain:
  error: true
repositories.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitea.example.com:acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitea.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitea.example.com:acme/legacy.git"}
      3'
repositories.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitea.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | deploy,web | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitea.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
repository-in-capitals.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":null,"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
repository-in-capitals.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
    "2": '2 | Draft: search | bo | search | search | release/1.0 | release-1-0 | da455dde1149fb48f8c9ddf483d1d23289408343
      | da455dde | da455dd | {{labels}} | {{values.name}}'
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | {{values.name}}
repository-match.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitea.example.com:acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitea.example.com:acme/shop.git"}
      1'
repository-match.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitea.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | deploy,web | {{values.where}}
repository-values.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitea.example.com:acme/cart.git","values":{"where":"acme/cart"}}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitea.example.com:acme/shop.git","values":{"where":"acme/shop"}}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitea.example.com:acme/legacy.git","values":{"where":"acme/legacy"}}
      3'
repository-values.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitea.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | acme/cart
    cb73a474: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | deploy,web | acme/shop
    d5133450: acme | legacy | {{repository_id}} | git@gitea.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | acme/legacy
ssh.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitea.example.com:acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitea.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitea.example.com:acme/legacy.git"}
      3'
ssh.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitea.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | deploy,web | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitea.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
title-match.go:
  applications:
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
title-match.plain:
  applications:
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | {{values.name}}
token-of-environment.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitea.example.com:acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitea.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitea.example.com:acme/legacy.git"}
      3'
token-of-environment.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitea.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | deploy,web | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitea.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
unknown-protocol.go:
  error: true
unknown-protocol.plain:
  error: true
untrusted.go:
  error: true
untrusted.plain:
  error: true
without-archived.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitea.example.com:acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"deploy,web","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitea.example.com:acme/shop.git"}
      1'
without-archived.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitea.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitea.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | deploy,web | {{values.where}}
wrong-token.go:
  error: true
wrong-token.plain:
  error: true
