# Recorded from Argo CD 3.5.1's controller; see CONTRIBUTING.md.
absent-default-all-branches.go: {}
absent-default-all-branches.plain: {}
absent-default.go: {}
absent-default.plain: {}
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
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"ssh://git@bitbucket.example.com:7999/acme/cart.git"}
      2'
    c6e8250d: '{"branch":"main-old","branchNormalized":"main-old","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"c6e8250d288a4e483c696a136201e088bb6a51e1","short_sha":"c6e8250d","short_sha_7":"c6e8250","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"ssh://git@bitbucket.example.com:7999/acme/legacy.git"}
      3'
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
all-branches.plain:
  applications:
    2d712ba3: ACME | cart | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    c6e8250d: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main-old | main-old | c6e8250d288a4e483c696a136201e088bb6a51e1 | c6e8250d
      | c6e8250 |  | {{values.where}}
    cb73a474: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: ACME | legacy | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
    f2af9df1: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df |  | {{values.where}}
anonymous.go:
  error: true
anonymous.plain:
  error: true
api-with-slash.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":[],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} []'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":[],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} []'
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
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"ssh://git@bitbucket.example.com:7999/acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"ssh://git@bitbucket.example.com:7999/acme/legacy.git"}
      3'
api-with-suffix.plain:
  applications:
    2d712ba3: ACME | cart | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: ACME | legacy | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
authority.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"ssh://git@bitbucket.example.com:7999/acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"ssh://git@bitbucket.example.com:7999/acme/legacy.git"}
      3'
authority.plain:
  applications:
    2d712ba3: ACME | cart | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: ACME | legacy | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
basic.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"ssh://git@bitbucket.example.com:7999/acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"ssh://git@bitbucket.example.com:7999/acme/legacy.git"}
      3'
basic.plain:
  applications:
    2d712ba3: ACME | cart | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: ACME | legacy | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
bearer-before-basic.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"ssh://git@bitbucket.example.com:7999/acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"ssh://git@bitbucket.example.com:7999/acme/legacy.git"}
      3'
bearer-before-basic.plain:
  applications:
    2d712ba3: ACME | cart | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: ACME | legacy | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
branch-match.go:
  applications:
    c6e8250d: '{"branch":"main-old","branchNormalized":"main-old","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"c6e8250d288a4e483c696a136201e088bb6a51e1","short_sha":"c6e8250d","short_sha_7":"c6e8250","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"ssh://git@bitbucket.example.com:7999/acme/legacy.git"}
      3'
branch-match.plain:
  applications:
    c6e8250d: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main-old | main-old | c6e8250d288a4e483c696a136201e088bb6a51e1 | c6e8250d
      | c6e8250 |  | {{values.where}}
    cb73a474: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: ACME | legacy | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
directory-exists.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"ssh://git@bitbucket.example.com:7999/acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"ssh://git@bitbucket.example.com:7999/acme/legacy.git"}
      3'
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
directory-exists.plain:
  applications:
    2d712ba3: ACME | cart | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: ACME | legacy | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
    f2af9df1: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df |  | {{values.where}}
file-exists.go:
  applications:
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"ssh://git@bitbucket.example.com:7999/acme/legacy.git"}
      3'
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
file-exists.plain:
  applications:
    cb73a474: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: ACME | legacy | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
    f2af9df1: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df |  | {{values.where}}
filter-groups.go:
  applications:
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
filter-groups.plain:
  applications:
    f2af9df1: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df |  | {{values.where}}
hidden-repository-continues.go:
  error: true
hidden-repository-continues.plain:
  error: true
https.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"https://bitbucket.example.com/scm/acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://bitbucket.example.com/scm/acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"https://bitbucket.example.com/scm/acme/legacy.git"}
      3'
https.plain:
  applications:
    2d712ba3: ACME | cart | {{repository_id}} | https://bitbucket.example.com/scm/acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: ACME | shop | {{repository_id}} | https://bitbucket.example.com/scm/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: ACME | legacy | {{repository_id}} | https://bitbucket.example.com/scm/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
insecure.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"ssh://git@bitbucket.example.com:7999/acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"ssh://git@bitbucket.example.com:7999/acme/legacy.git"}
      3'
insecure.plain:
  applications:
    2d712ba3: ACME | cart | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: ACME | legacy | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
label-match.go: {}
label-match.plain: {}
many-branches.go:
  applications:
    0000cd86: ""
    02cac991: ""
    0c94ec93: ""
    0f401865: ""
    1ded25f9: ""
    1eeef086: ""
    1f226888: ""
    2ed252ff: ""
    2f329e2c: ""
    2ffdfc81: ""
    3d581e7d: ""
    3f238661: ""
    3f976877: ""
    03cbd3ed: ""
    4f1ca24b: ""
    5a2f328d: ""
    5b01ee7c: ""
    6a13182e: ""
    6ae3c263: ""
    7bbc0cf5: ""
    7bd8dd67: ""
    7bf4cb51: ""
    7c595349: ""
    7d35592a: ""
    81d0da45: ""
    85e9762b: ""
    89746f6a: ""
    "87050148": ""
    8abdd677: ""
    8b44effc: ""
    8f822991: ""
    9d955b1d: ""
    9f1002b7: ""
    9ff62061: ""
    26ed0d72: ""
    31dc36b9: ""
    33e7c3fc: ""
    37bfe323: ""
    40e6b11a: ""
    44d5858f: ""
    52c7de0c: ""
    54a53820: ""
    67ccf311: ""
    79b81eb4: ""
    96d99878: ""
    103e4630: ""
    152ba6c8: ""
    343beeb3: ""
    503fd0ba: ""
    0522c336: ""
    609c555c: ""
    0650f53b: ""
    694c7fa5: ""
    735d2c38: ""
    788c042a: ""
    997a32d7: ""
    2088eeee: ""
    4420d09a: ""
    6991c530: ""
    7126fb88: ""
    9312c8e5: ""
    61597da7: ""
    "56278117": ""
    a5f2b07e: ""
    a9de12f6: ""
    a237b2d8: ""
    a719bbb9: ""
    a41267af: ""
    af56366b: ""
    b30afe57: ""
    b34df68b: ""
    b155cdfc: ""
    b41279f3: ""
    bb0db96b: ""
    bb8833b1: ""
    bc7eb816: ""
    c9ff409a: ""
    c70c3911: ""
    c298a254: ""
    c53798a0: ""
    ca1d1f77: ""
    ca775e57: ""
    cd28d2c6: ""
    d0e52b9b: ""
    d74cc403: ""
    d7d5b54b: ""
    d94b3461: ""
    d543cee4: ""
    d2166df2: ""
    d2644ff9: ""
    d4924588: ""
    de81d63c: ""
    deb2f2cd: ""
    defd9d1f: ""
    e6bb4e1f: ""
    e7fd5363: ""
    e333fd0a: ""
    e448e129: ""
    f7f8fb21: ""
    f41aa3c9: ""
    f58da8c4: ""
    f9247a90: ""
    f18053e9: ""
    fb9c3c4e: ""
    fc81d922: ""
many-branches.plain:
  applications:
    0000cd86: ""
    1ded25f9: ""
    1eeef086: ""
    1f226888: ""
    2ed252ff: ""
    2f329e2c: ""
    2ffdfc81: ""
    02cac991: ""
    31dc36b9: ""
    33e7c3fc: ""
    37bfe323: ""
    343beeb3: ""
    3d581e7d: ""
    3f238661: ""
    3f976877: ""
    03cbd3ed: ""
    4f1ca24b: ""
    5a2f328d: ""
    5b01ee7c: ""
    6a13182e: ""
    6ae3c263: ""
    7bbc0cf5: ""
    7bd8dd67: ""
    7bf4cb51: ""
    7c595349: ""
    7d35592a: ""
    81d0da45: ""
    85e9762b: ""
    8abdd677: ""
    8b44effc: ""
    8f822991: ""
    9d955b1d: ""
    9f1002b7: ""
    9ff62061: ""
    26ed0d72: ""
    40e6b11a: ""
    44d5858f: ""
    52c7de0c: ""
    54a53820: ""
    67ccf311: ""
    79b81eb4: ""
    96d99878: ""
    103e4630: ""
    152ba6c8: ""
    503fd0ba: ""
    0522c336: ""
    0650f53b: ""
    0c94ec93: ""
    0f401865: ""
    609c555c: ""
    694c7fa5: ""
    735d2c38: ""
    788c042a: ""
    997a32d7: ""
    2088eeee: ""
    4420d09a: ""
    6991c530: ""
    7126fb88: ""
    9312c8e5: ""
    61597da7: ""
    89746f6a: ""
    "56278117": ""
    "87050148": ""
    a5f2b07e: ""
    a9de12f6: ""
    a237b2d8: ""
    a719bbb9: ""
    a41267af: ""
    af56366b: ""
    b30afe57: ""
    b34df68b: ""
    b155cdfc: ""
    b41279f3: ""
    bb0db96b: ""
    bb8833b1: ""
    bc7eb816: ""
    c9ff409a: ""
    c70c3911: ""
    c298a254: ""
    c53798a0: ""
    ca1d1f77: ""
    ca775e57: ""
    cd28d2c6: ""
    d0e52b9b: ""
    d74cc403: ""
    d7d5b54b: ""
    d94b3461: ""
    d543cee4: ""
    d2166df2: ""
    d2644ff9: ""
    d4924588: ""
    de81d63c: ""
    deb2f2cd: ""
    defd9d1f: ""
    e6bb4e1f: ""
    e7fd5363: ""
    e333fd0a: ""
    e448e129: ""
    f7f8fb21: ""
    f41aa3c9: ""
    f58da8c4: ""
    f9247a90: ""
    f18053e9: ""
    fb9c3c4e: ""
    fc81d922: ""
many-pull-requests.go:
  applications:
    "100": ""
    "101": ""
    "102": ""
    "103": ""
    "104": ""
    "105": ""
    "106": ""
    "107": ""
    "108": ""
    "109": ""
    "110": ""
    "111": ""
    "112": ""
    "113": ""
    "114": ""
    "115": ""
    "116": ""
    "117": ""
    "118": ""
    "119": ""
    "120": ""
    "121": ""
    "122": ""
    "123": ""
    "124": ""
    "125": ""
    "126": ""
    "127": ""
    "128": ""
    "129": ""
    "130": ""
    "131": ""
    "132": ""
    "133": ""
    "134": ""
    "135": ""
    "136": ""
    "137": ""
    "138": ""
    "139": ""
    "140": ""
    "141": ""
    "142": ""
    "143": ""
    "144": ""
    "145": ""
    "146": ""
    "147": ""
    "148": ""
    "149": ""
    "150": ""
    "151": ""
    "152": ""
    "153": ""
    "154": ""
    "155": ""
    "156": ""
    "157": ""
    "158": ""
    "159": ""
    "160": ""
    "161": ""
    "162": ""
    "163": ""
    "164": ""
    "165": ""
    "166": ""
    "167": ""
    "168": ""
    "169": ""
    "170": ""
    "171": ""
    "172": ""
    "173": ""
    "174": ""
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
    "100": ""
    "101": ""
    "102": ""
    "103": ""
    "104": ""
    "105": ""
    "106": ""
    "107": ""
    "108": ""
    "109": ""
    "110": ""
    "111": ""
    "112": ""
    "113": ""
    "114": ""
    "115": ""
    "116": ""
    "117": ""
    "118": ""
    "119": ""
    "120": ""
    "121": ""
    "122": ""
    "123": ""
    "124": ""
    "125": ""
    "126": ""
    "127": ""
    "128": ""
    "129": ""
    "130": ""
    "131": ""
    "132": ""
    "133": ""
    "134": ""
    "135": ""
    "136": ""
    "137": ""
    "138": ""
    "139": ""
    "140": ""
    "141": ""
    "142": ""
    "143": ""
    "144": ""
    "145": ""
    "146": ""
    "147": ""
    "148": ""
    "149": ""
    "150": ""
    "151": ""
    "152": ""
    "153": ""
    "154": ""
    "155": ""
    "156": ""
    "157": ""
    "158": ""
    "159": ""
    "160": ""
    "161": ""
    "162": ""
    "163": ""
    "164": ""
    "165": ""
    "166": ""
    "167": ""
    "168": ""
    "169": ""
    "170": ""
    "171": ""
    "172": ""
    "173": ""
    "174": ""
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
    0b167eb7: ""
    1ad9b875: ""
    1b5f6730: ""
    1b745f4d: ""
    1ce659fc: ""
    1d50eac3: ""
    1fa84d75: ""
    39e62784: ""
    3a17aa70: ""
    3a492ca4: ""
    3c0b7660: ""
    3e60cc56: ""
    5d0372e4: ""
    05ca4037: ""
    7fed61fe: ""
    8b6475ce: ""
    8c800d43: ""
    8d0c6c8d: ""
    9a85412d: ""
    9b874f6b: ""
    9ddc7896: ""
    9e7a3af6: ""
    15cc76d8: ""
    42bdba48: ""
    47a3b4f5: ""
    47a124b3: ""
    4bc05547: ""
    4ebb3ddb: ""
    52bd4321: ""
    64be9895: ""
    73e8f2e3: ""
    93a87fb4: ""
    95e4093d: ""
    222f450c: ""
    225b696c: ""
    239b5309: ""
    294a0058: ""
    337a84ff: ""
    440ee375: ""
    464a5f67: ""
    627d0c46: ""
    658d5a97: ""
    747f23cc: ""
    774caaf1: ""
    0797eec3: ""
    967ac6ea: ""
    0968f256: ""
    973daf87: ""
    2566c97b: ""
    4353b7ff: ""
    5163d40d: ""
    5965ebcf: ""
    035026cd: ""
    65445c15: ""
    66456b3f: ""
    66cece28: ""
    74540b78: ""
    96273f9d: ""
    394796a9: ""
    7588479d: ""
    8238807a: ""
    "65059002": ""
    "65620185": ""
    6c19f071: ""
    "91858440": ""
    "96173942": ""
    "98317541": ""
    a0bee96d: ""
    a3b864d0: ""
    a89b14da: ""
    a212de63: ""
    b1e6ed45: ""
    b6861cf4: ""
    bacca2ec: ""
    bb7c2f2e: ""
    bc529d77: ""
    bf650e66: ""
    bfe66a1c: ""
    c4e12dbe: ""
    c740fe56: ""
    cc4af853: ""
    cd5084c5: ""
    d4c2c7ca: ""
    d6fec181: ""
    d27c0b56: ""
    db3ed9d8: ""
    dd6f4a1e: ""
    df68e2d6: ""
    e6c5dc62: ""
    e6f94a0d: ""
    e81dbe52: ""
    ea19124e: ""
    eaefa4c6: ""
    ec158c89: ""
    ecc0ced5: ""
    edf3afbd: ""
    f0d2b9a0: ""
    f9c8c1a5: ""
    f9edeea7: ""
    f9f383cc: ""
    f192b3bc: ""
    f418dd4e: ""
    f717edb5: ""
    f850960e: ""
    fbeb707f: ""
many-repositories.plain:
  applications:
    0b167eb7: ""
    1ad9b875: ""
    1b5f6730: ""
    1b745f4d: ""
    1ce659fc: ""
    1d50eac3: ""
    1fa84d75: ""
    3a17aa70: ""
    3a492ca4: ""
    3c0b7660: ""
    3e60cc56: ""
    4bc05547: ""
    4ebb3ddb: ""
    05ca4037: ""
    6c19f071: ""
    7fed61fe: ""
    8b6475ce: ""
    8c800d43: ""
    8d0c6c8d: ""
    9a85412d: ""
    9b874f6b: ""
    9ddc7896: ""
    9e7a3af6: ""
    15cc76d8: ""
    39e62784: ""
    42bdba48: ""
    47a3b4f5: ""
    47a124b3: ""
    52bd4321: ""
    64be9895: ""
    66cece28: ""
    73e8f2e3: ""
    93a87fb4: ""
    95e4093d: ""
    222f450c: ""
    225b696c: ""
    239b5309: ""
    294a0058: ""
    337a84ff: ""
    440ee375: ""
    464a5f67: ""
    627d0c46: ""
    658d5a97: ""
    747f23cc: ""
    774caaf1: ""
    0797eec3: ""
    967ac6ea: ""
    0968f256: ""
    973daf87: ""
    2566c97b: ""
    4353b7ff: ""
    5163d40d: ""
    5965ebcf: ""
    5d0372e4: ""
    035026cd: ""
    65445c15: ""
    66456b3f: ""
    74540b78: ""
    96273f9d: ""
    394796a9: ""
    7588479d: ""
    8238807a: ""
    "65059002": ""
    "65620185": ""
    "91858440": ""
    "96173942": ""
    "98317541": ""
    a0bee96d: ""
    a3b864d0: ""
    a89b14da: ""
    a212de63: ""
    b1e6ed45: ""
    b6861cf4: ""
    bacca2ec: ""
    bb7c2f2e: ""
    bc529d77: ""
    bf650e66: ""
    bfe66a1c: ""
    c4e12dbe: ""
    c740fe56: ""
    cc4af853: ""
    cd5084c5: ""
    d4c2c7ca: ""
    d6fec181: ""
    d27c0b56: ""
    db3ed9d8: ""
    dd6f4a1e: ""
    df68e2d6: ""
    e6c5dc62: ""
    e6f94a0d: ""
    e81dbe52: ""
    ea19124e: ""
    eaefa4c6: ""
    ec158c89: ""
    ecc0ced5: ""
    edf3afbd: ""
    f0d2b9a0: ""
    f9c8c1a5: ""
    f9edeea7: ""
    f9f383cc: ""
    f192b3bc: ""
    f418dd4e: ""
    f717edb5: ""
    f850960e: ""
    fbeb707f: ""
matrix.go:
  applications:
    "1": '{"author":"ann","branch":"main","branchNormalized":"main","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":"","number":"1","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"} '
    "2": '{"author":"bo","branch":"main","branchNormalized":"main","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":"","number":"2","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"} '
    "3": '{"author":"dev","branch":"main","branchNormalized":"main","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":"","number":"3","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","target_branch":"main","target_branch_slug":"main","title":"Change
      3","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"} '
    "11": '{"author":"dev","branch":"trunk","branchNormalized":"trunk","branch_slug":"change-11","head_sha":"a01aa5500d561b49a490048c5c070f7393abda66","head_short_sha":"a01aa550","head_short_sha_7":"a01aa55","labels":"","number":"11","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","target_branch":"trunk","target_branch_slug":"trunk","title":"Change
      11","url":"ssh://git@bitbucket.example.com:7999/acme/cart.git"} '
name-is-not-slug-all-branches.go:
  applications:
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"","organization":"NAMED","repository":"BackOffice","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"ssh://git@bitbucket.example.com:7999/named/backoffice.git"}
      116'
name-is-not-slug-all-branches.plain:
  applications:
    174bf237: NAMED | BackOffice | {{repository_id}} | ssh://git@bitbucket.example.com:7999/named/backoffice.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      |  | {{values.where}}
name-is-not-slug.go:
  applications:
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"","organization":"NAMED","repository":"BackOffice","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"ssh://git@bitbucket.example.com:7999/named/backoffice.git"}
      116'
name-is-not-slug.plain:
  applications:
    174bf237: NAMED | BackOffice | {{repository_id}} | ssh://git@bitbucket.example.com:7999/named/backoffice.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      |  | {{values.where}}
no-commits-all-branches.go:
  applications:
    06fa0f02: '{"branch":"main","branchNormalized":"main","labels":"","organization":"EMPTY","repository":"something","repository_id":6,"sha":"06fa0f020a4be01ac2ca0cf43921572f95ee40bd","short_sha":"06fa0f02","short_sha_7":"06fa0f0","url":"ssh://git@bitbucket.example.com:7999/empty/something.git"}
      6'
no-commits-all-branches.plain:
  applications:
    06fa0f02: EMPTY | something | {{repository_id}} | ssh://git@bitbucket.example.com:7999/empty/something.git
      | main | main | 06fa0f020a4be01ac2ca0cf43921572f95ee40bd | 06fa0f02 | 06fa0f0
      |  | {{values.where}}
no-commits.go:
  applications:
    06fa0f02: '{"branch":"main","branchNormalized":"main","labels":"","organization":"EMPTY","repository":"something","repository_id":6,"sha":"06fa0f020a4be01ac2ca0cf43921572f95ee40bd","short_sha":"06fa0f02","short_sha_7":"06fa0f0","url":"ssh://git@bitbucket.example.com:7999/empty/something.git"}
      6'
no-commits.plain:
  applications:
    06fa0f02: EMPTY | something | {{repository_id}} | ssh://git@bitbucket.example.com:7999/empty/something.git
      | main | main | 06fa0f020a4be01ac2ca0cf43921572f95ee40bd | 06fa0f02 | 06fa0f0
      |  | {{values.where}}
owner-in-capitals.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"ssh://git@bitbucket.example.com:7999/acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"ssh://git@bitbucket.example.com:7999/acme/legacy.git"}
      3'
owner-in-capitals.plain:
  applications:
    2d712ba3: ACME | cart | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: ACME | legacy | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
path-is-absent.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"ssh://git@bitbucket.example.com:7999/acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"ssh://git@bitbucket.example.com:7999/acme/legacy.git"}
      3'
path-is-absent.plain:
  applications:
    2d712ba3: ACME | cart | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: ACME | legacy | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
pull-filters.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":[],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} []'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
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
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":[],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} []'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":[],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} []'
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
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":[],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more","values":{"name":"pr-1-fix-cart-total"}} []'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search","values":{"name":"pr-2-search"}} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":[],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3","values":{"name":"pr-3-a-very-long-branch-name-that-goes-well-beyond-the"}}
      []'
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
pulls-authority.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":[],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} []'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":[],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} []'
pulls-authority.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
    "2": '2 | Draft: search | bo | search | search | release/1.0 | release-1-0 | da455dde1149fb48f8c9ddf483d1d23289408343
      | da455dde | da455dd | {{labels}} | {{values.name}}'
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | {{values.name}}
pulls-basic.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":[],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} []'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":[],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} []'
pulls-basic.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
    "2": '2 | Draft: search | bo | search | search | release/1.0 | release-1-0 | da455dde1149fb48f8c9ddf483d1d23289408343
      | da455dde | da455dd | {{labels}} | {{values.name}}'
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | {{values.name}}
pulls-insecure.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":[],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} []'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":[],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} []'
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
pulls-without-commits-continue.go: {}
pulls-without-commits-continue.plain: {}
pulls-without-commits.go: {}
pulls-without-commits.plain: {}
repositories.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"ssh://git@bitbucket.example.com:7999/acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"ssh://git@bitbucket.example.com:7999/acme/legacy.git"}
      3'
repositories.plain:
  applications:
    2d712ba3: ACME | cart | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: ACME | legacy | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
repository-in-capitals.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":[],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} []'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":[],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} []'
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
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"ssh://git@bitbucket.example.com:7999/acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
repository-match.plain:
  applications:
    2d712ba3: ACME | cart | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
repository-values.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"ssh://git@bitbucket.example.com:7999/acme/cart.git","values":{"where":"ACME/cart"}}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git","values":{"where":"ACME/shop"}}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"ssh://git@bitbucket.example.com:7999/acme/legacy.git","values":{"where":"ACME/legacy"}}
      3'
repository-values.plain:
  applications:
    2d712ba3: ACME | cart | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | ACME/cart
    cb73a474: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | ACME/shop
    d5133450: ACME | legacy | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | ACME/legacy
ssh.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"ACME","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"ssh://git@bitbucket.example.com:7999/acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"ssh://git@bitbucket.example.com:7999/acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"ACME","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"ssh://git@bitbucket.example.com:7999/acme/legacy.git"}
      3'
ssh.plain:
  applications:
    2d712ba3: ACME | cart | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: ACME | shop | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: ACME | legacy | {{repository_id}} | ssh://git@bitbucket.example.com:7999/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
title-match.go:
  applications:
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":[],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} []'
title-match.plain:
  applications:
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | {{values.name}}
unknown-protocol.go:
  error: true
unknown-protocol.plain:
  error: true
untrusted.go:
  error: true
untrusted.plain:
  error: true
wrong-token.go:
  error: true
wrong-token.plain:
  error: true
