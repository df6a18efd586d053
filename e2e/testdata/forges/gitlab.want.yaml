# Recorded from Argo CD 3.5.1's controller; see CONTRIBUTING.md.
absent-default-all-branches.go:
  applications:
    966fcfc1: '{"branch":"other","branchNormalized":"other","labels":"","organization":"headless","repository":"lost","repository_id":7,"sha":"966fcfc14f8d90771910fc950fcca99c47c091a0","short_sha":"966fcfc1","short_sha_7":"966fcfc","url":"git@gitlab.example.com:headless/lost.git"}
      7'
absent-default-all-branches.plain:
  applications:
    966fcfc1: headless | lost | {{repository_id}} | git@gitlab.example.com:headless/lost.git
      | other | other | 966fcfc14f8d90771910fc950fcca99c47c091a0 | 966fcfc1 | 966fcfc
      |  | {{values.where}}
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
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"git@gitlab.example.com:partner/library.git"}
      116'
    c6e8250d: '{"branch":"main-old","branchNormalized":"main-old","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"c6e8250d288a4e483c696a136201e088bb6a51e1","short_sha":"c6e8250d","short_sha_7":"c6e8250","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"git@gitlab.example.com:acme/shop.git"}
      1'
all-branches.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    174bf237: partner | library | {{repository_id}} | git@gitlab.example.com:partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | {{values.where}}
    c6e8250d: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main-old | main-old | c6e8250d288a4e483c696a136201e088bb6a51e1 | c6e8250d
      | c6e8250 | web,deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
    f2af9df1: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df | web,deploy | {{values.where}}
any-label.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
    "4": '{"author":"dev","branch":"change-4","branch_slug":"change-4","head_sha":"9fbcc3b2259ae68fc56e0043d065a29a31ac767b","head_short_sha":"9fbcc3b2","head_short_sha_7":"9fbcc3b","labels":["preview"],"number":"4","target_branch":"main","target_branch_slug":"main","title":"Change
      4"} [preview]'
any-label.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | {{values.name}}
    "4": 4 | Change 4 | dev | change-4 | change-4 | main | main | 9fbcc3b2259ae68fc56e0043d065a29a31ac767b
      | 9fbcc3b2 | 9fbcc3b | {{labels}} | {{values.name}}
api-with-slash.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
    "4": '{"author":"dev","branch":"change-4","branch_slug":"change-4","head_sha":"9fbcc3b2259ae68fc56e0043d065a29a31ac767b","head_short_sha":"9fbcc3b2","head_short_sha_7":"9fbcc3b","labels":["preview"],"number":"4","target_branch":"main","target_branch_slug":"main","title":"Change
      4"} [preview]'
    "5": '{"author":"dev","branch":"change-5","branch_slug":"change-5","head_sha":"ac648bc32504756ec5d47c6f68effe56700eaec8","head_short_sha":"ac648bc3","head_short_sha_7":"ac648bc","labels":[],"number":"5","target_branch":"main","target_branch_slug":"main","title":"Change
      5"} []'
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
    "4": 4 | Change 4 | dev | change-4 | change-4 | main | main | 9fbcc3b2259ae68fc56e0043d065a29a31ac767b
      | 9fbcc3b2 | 9fbcc3b | {{labels}} | {{values.name}}
    "5": 5 | Change 5 | dev | change-5 | change-5 | main | main | ac648bc32504756ec5d47c6f68effe56700eaec8
      | ac648bc3 | ac648bc | {{labels}} | {{values.name}}
api-with-suffix.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"git@gitlab.example.com:partner/library.git"}
      116'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
api-with-suffix.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    174bf237: partner | library | {{repository_id}} | git@gitlab.example.com:partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
authority.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"git@gitlab.example.com:partner/library.git"}
      116'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
authority.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    174bf237: partner | library | {{repository_id}} | git@gitlab.example.com:partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
branch-match.go:
  applications:
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"git@gitlab.example.com:partner/library.git"}
      116'
    c6e8250d: '{"branch":"main-old","branchNormalized":"main-old","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"c6e8250d288a4e483c696a136201e088bb6a51e1","short_sha":"c6e8250d","short_sha_7":"c6e8250","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
branch-match.plain:
  applications:
    174bf237: partner | library | {{repository_id}} | git@gitlab.example.com:partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | {{values.where}}
    c6e8250d: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main-old | main-old | c6e8250d288a4e483c696a136201e088bb6a51e1 | c6e8250d
      | c6e8250 | web,deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
closed.go:
  applications:
    "4": '{"author":"dev","branch":"change-4","branch_slug":"change-4","head_sha":"9fbcc3b2259ae68fc56e0043d065a29a31ac767b","head_short_sha":"9fbcc3b2","head_short_sha_7":"9fbcc3b","labels":["preview"],"number":"4","target_branch":"main","target_branch_slug":"main","title":"Change
      4"} [preview]'
closed.plain:
  applications:
    "4": 4 | Change 4 | dev | change-4 | change-4 | main | main | 9fbcc3b2259ae68fc56e0043d065a29a31ac767b
      | 9fbcc3b2 | 9fbcc3b | {{labels}} | {{values.name}}
directory-exists.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"git@gitlab.example.com:acme/shop.git"}
      1'
directory-exists.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
    f2af9df1: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df | web,deploy | {{values.where}}
file-exists.go:
  applications:
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"git@gitlab.example.com:acme/shop.git"}
      1'
file-exists.plain:
  applications:
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
    f2af9df1: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df | web,deploy | {{values.where}}
filter-groups.go:
  applications:
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"git@gitlab.example.com:acme/shop.git"}
      1'
filter-groups.plain:
  applications:
    f2af9df1: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df | web,deploy | {{values.where}}
group-by-id.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"git@gitlab.example.com:partner/library.git"}
      116'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
group-by-id.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    174bf237: partner | library | {{repository_id}} | git@gitlab.example.com:partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
hidden-repository-continues.go: {}
hidden-repository-continues.plain: {}
https.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"https://gitlab.example.com/acme/cart.git"}
      2'
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"https://gitlab.example.com/partner/library.git"}
      116'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://gitlab.example.com/acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"https://gitlab.example.com/acme/legacy.git"}
      3'
https.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | https://gitlab.example.com/acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    174bf237: partner | library | {{repository_id}} | https://gitlab.example.com/partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | https://gitlab.example.com/acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | https://gitlab.example.com/acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
huge-group.go:
  applications:
    1ad9b875: ""
    1b5f6730: ""
    1b745f4d: ""
    1ce659fc: ""
    1d50eac3: ""
    3a17aa70: ""
    3a492ca4: ""
    3c0b7660: ""
    3e60cc56: ""
    4bc05547: ""
    4ebb3ddb: ""
    5d0372e4: ""
    05ca4037: ""
    6c19f071: ""
    7fed61fe: ""
    8b6475ce: ""
    8c800d43: ""
    8d0c6c8d: ""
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
    9a85412d: ""
    9b874f6b: ""
    9ddc7896: ""
    9e7a3af6: ""
    222f450c: ""
    225b696c: ""
    239b5309: ""
    294a0058: ""
    337a84ff: ""
    440ee375: ""
    464a5f67: ""
    627d0c46: ""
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
    f850960e: ""
    fbeb707f: ""
huge-group.plain:
  applications:
    1ad9b875: ""
    1b5f6730: ""
    1b745f4d: ""
    1ce659fc: ""
    1d50eac3: ""
    3a17aa70: ""
    3a492ca4: ""
    3c0b7660: ""
    3e60cc56: ""
    4bc05547: ""
    4ebb3ddb: ""
    52bd4321: ""
    5d0372e4: ""
    05ca4037: ""
    6c19f071: ""
    7fed61fe: ""
    8b6475ce: ""
    8c800d43: ""
    8d0c6c8d: ""
    93a87fb4: ""
    95e4093d: ""
    9a85412d: ""
    9b874f6b: ""
    9ddc7896: ""
    9e7a3af6: ""
    15cc76d8: ""
    39e62784: ""
    42bdba48: ""
    47a3b4f5: ""
    47a124b3: ""
    64be9895: ""
    66cece28: ""
    73e8f2e3: ""
    222f450c: ""
    225b696c: ""
    239b5309: ""
    294a0058: ""
    337a84ff: ""
    440ee375: ""
    464a5f67: ""
    627d0c46: ""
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
    f850960e: ""
    fbeb707f: ""
insecure.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"git@gitlab.example.com:partner/library.git"}
      116'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
insecure.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    174bf237: partner | library | {{repository_id}} | git@gitlab.example.com:partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
label-in-other-case.go: {}
label-in-other-case.plain: {}
label-match.go:
  applications:
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
label-match.plain:
  applications:
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
label.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
    "4": '{"author":"dev","branch":"change-4","branch_slug":"change-4","head_sha":"9fbcc3b2259ae68fc56e0043d065a29a31ac767b","head_short_sha":"9fbcc3b2","head_short_sha_7":"9fbcc3b","labels":["preview"],"number":"4","target_branch":"main","target_branch_slug":"main","title":"Change
      4"} [preview]'
label.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | {{values.name}}
    "4": 4 | Change 4 | dev | change-4 | change-4 | main | main | 9fbcc3b2259ae68fc56e0043d065a29a31ac767b
      | 9fbcc3b2 | 9fbcc3b | {{labels}} | {{values.name}}
labels-with-comma.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
labels-with-comma.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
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
    0000cd86: ""
    1eeef086: ""
    02cac991: ""
    3d581e7d: ""
    3f238661: ""
    3f976877: ""
    03cbd3ed: ""
    0c94ec93: ""
    0f401865: ""
    1ded25f9: ""
    1f226888: ""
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
    8abdd677: ""
    8b44effc: ""
    8f822991: ""
    9d955b1d: ""
    9f1002b7: ""
    9ff62061: ""
    26ed0d72: ""
    2ed252ff: ""
    2f329e2c: ""
    2ffdfc81: ""
    31dc36b9: ""
    33e7c3fc: ""
    37bfe323: ""
    40e6b11a: ""
    44d5858f: ""
    52c7de0c: ""
    54a53820: ""
    67ccf311: ""
    79b81eb4: ""
    81d0da45: ""
    85e9762b: ""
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
many-branches.plain:
  applications:
    0000cd86: ""
    02cac991: ""
    03cbd3ed: ""
    0522c336: ""
    0650f53b: ""
    0c94ec93: ""
    0f401865: ""
    1ded25f9: ""
    1eeef086: ""
    1f226888: ""
    2ed252ff: ""
    2f329e2c: ""
    2ffdfc81: ""
    31dc36b9: ""
    33e7c3fc: ""
    37bfe323: ""
    3d581e7d: ""
    3f238661: ""
    3f976877: ""
    5a2f328d: ""
    5b01ee7c: ""
    7bbc0cf5: ""
    7bd8dd67: ""
    7bf4cb51: ""
    7c595349: ""
    7d35592a: ""
    9d955b1d: ""
    9f1002b7: ""
    9ff62061: ""
    26ed0d72: ""
    40e6b11a: ""
    44d5858f: ""
    4f1ca24b: ""
    52c7de0c: ""
    54a53820: ""
    67ccf311: ""
    79b81eb4: ""
    81d0da45: ""
    85e9762b: ""
    8abdd677: ""
    8b44effc: ""
    8f822991: ""
    96d99878: ""
    103e4630: ""
    152ba6c8: ""
    343beeb3: ""
    503fd0ba: ""
    609c555c: ""
    694c7fa5: ""
    6a13182e: ""
    6ae3c263: ""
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
    5d0372e4: ""
    05ca4037: ""
    0b167eb7: ""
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
    4ebb3ddb: ""
    627d0c46: ""
    658d5a97: ""
    747f23cc: ""
    0797eec3: ""
    967ac6ea: ""
    0968f256: ""
    973daf87: ""
    2566c97b: ""
    4353b7ff: ""
    4bc05547: ""
    774caaf1: ""
    5163d40d: ""
    5965ebcf: ""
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
    52bd4321: ""
    5d0372e4: ""
    05ca4037: ""
    6c19f071: ""
    8b6475ce: ""
    8c800d43: ""
    8d0c6c8d: ""
    15cc76d8: ""
    39e62784: ""
    42bdba48: ""
    47a3b4f5: ""
    47a124b3: ""
    64be9895: ""
    66cece28: ""
    73e8f2e3: ""
    7fed61fe: ""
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
    74540b78: ""
    96273f9d: ""
    "91858440": ""
    "96173942": ""
    "98317541": ""
    9a85412d: ""
    9b874f6b: ""
    9ddc7896: ""
    9e7a3af6: ""
    394796a9: ""
    7588479d: ""
    8238807a: ""
    "65059002": ""
    "65620185": ""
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
matrix-by-id.go:
  applications:
    "1": '{"author":"ann","branch":"main","branchNormalized":"main","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":"web,deploy","number":"1","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more","url":"git@gitlab.example.com:acme/shop.git"}
      web,deploy'
    "2": '{"author":"bo","branch":"main","branchNormalized":"main","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":"web,deploy","number":"2","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search","url":"git@gitlab.example.com:acme/shop.git"} web,deploy'
    "3": '{"author":"dev","branch":"main","branchNormalized":"main","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":"web,deploy","number":"3","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","target_branch":"main","target_branch_slug":"main","title":"Change
      3","url":"git@gitlab.example.com:acme/shop.git"} web,deploy'
    "11": '{"author":"dev","branch":"trunk","branchNormalized":"trunk","branch_slug":"change-11","head_sha":"a01aa5500d561b49a490048c5c070f7393abda66","head_short_sha":"a01aa550","head_short_sha_7":"a01aa55","labels":"deploy","number":"11","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","target_branch":"trunk","target_branch_slug":"trunk","title":"Change
      11","url":"git@gitlab.example.com:acme/cart.git"} deploy'
    "21": '{"author":"dev","branch":"main","branchNormalized":"main","branch_slug":"change-21","head_sha":"3e612f20a69a4ed7d535e59c3bf600d9c47be589","head_short_sha":"3e612f20","head_short_sha_7":"3e612f2","labels":"deploy","number":"21","organization":"acme/team","repository":"deep","repository_id":115,"sha":"ed628e605e2e1c81f4d7abf6732b2eb0723c7124","short_sha":"ed628e60","short_sha_7":"ed628e6","target_branch":"main","target_branch_slug":"main","title":"Change
      21","url":"git@gitlab.example.com:acme/team/deep.git"} deploy'
    "22": '{"author":"dev","branch":"main","branchNormalized":"main","branch_slug":"change-22","head_sha":"","head_short_sha":"","head_short_sha_7":"","labels":"deploy","number":"22","organization":"acme/team","repository":"deep","repository_id":115,"sha":"ed628e605e2e1c81f4d7abf6732b2eb0723c7124","short_sha":"ed628e60","short_sha_7":"ed628e6","target_branch":"main","target_branch_slug":"main","title":"Change
      22","url":"git@gitlab.example.com:acme/team/deep.git"} deploy'
matrix.go:
  error: true
merged.go:
  applications:
    "5": '{"author":"dev","branch":"change-5","branch_slug":"change-5","head_sha":"ac648bc32504756ec5d47c6f68effe56700eaec8","head_short_sha":"ac648bc3","head_short_sha_7":"ac648bc","labels":[],"number":"5","target_branch":"main","target_branch_slug":"main","title":"Change
      5"} []'
merged.plain:
  applications:
    "5": 5 | Change 5 | dev | change-5 | change-5 | main | main | ac648bc32504756ec5d47c6f68effe56700eaec8
      | ac648bc3 | ac648bc | {{labels}} | {{values.name}}
nested-project.go:
  applications:
    "21": '{"author":"dev","branch":"change-21","branch_slug":"change-21","head_sha":"3e612f20a69a4ed7d535e59c3bf600d9c47be589","head_short_sha":"3e612f20","head_short_sha_7":"3e612f2","labels":[],"number":"21","target_branch":"main","target_branch_slug":"main","title":"Change
      21"} []'
    "22": '{"author":"dev","branch":"change-22","branch_slug":"change-22","head_sha":"","head_short_sha":"","head_short_sha_7":"","labels":[],"number":"22","target_branch":"main","target_branch_slug":"main","title":"Change
      22"} []'
nested-project.plain:
  applications:
    "21": 21 | Change 21 | dev | change-21 | change-21 | main | main | 3e612f20a69a4ed7d535e59c3bf600d9c47be589
      | 3e612f20 | 3e612f2 | {{labels}} | {{values.name}}
    "22": 22 | Change 22 | dev | change-22 | change-22 | main | main |  |  |  | {{labels}}
      | {{values.name}}
no-commits-all-branches.go:
  applications:
    06fa0f02: '{"branch":"main","branchNormalized":"main","labels":"","organization":"empty","repository":"something","repository_id":6,"sha":"06fa0f020a4be01ac2ca0cf43921572f95ee40bd","short_sha":"06fa0f02","short_sha_7":"06fa0f0","url":"git@gitlab.example.com:empty/something.git"}
      6'
no-commits-all-branches.plain:
  applications:
    06fa0f02: empty | something | {{repository_id}} | git@gitlab.example.com:empty/something.git
      | main | main | 06fa0f020a4be01ac2ca0cf43921572f95ee40bd | 06fa0f02 | 06fa0f0
      |  | {{values.where}}
no-commits.go:
  applications:
    06fa0f02: '{"branch":"main","branchNormalized":"main","labels":"","organization":"empty","repository":"something","repository_id":6,"sha":"06fa0f020a4be01ac2ca0cf43921572f95ee40bd","short_sha":"06fa0f02","short_sha_7":"06fa0f0","url":"git@gitlab.example.com:empty/something.git"}
      6'
no-commits.plain:
  applications:
    06fa0f02: empty | something | {{repository_id}} | git@gitlab.example.com:empty/something.git
      | main | main | 06fa0f020a4be01ac2ca0cf43921572f95ee40bd | 06fa0f02 | 06fa0f0
      |  | {{values.where}}
no-label.go:
  applications:
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "5": '{"author":"dev","branch":"change-5","branch_slug":"change-5","head_sha":"ac648bc32504756ec5d47c6f68effe56700eaec8","head_short_sha":"ac648bc3","head_short_sha_7":"ac648bc","labels":[],"number":"5","target_branch":"main","target_branch_slug":"main","title":"Change
      5"} []'
no-label.plain:
  applications:
    "2": '2 | Draft: search | bo | search | search | release/1.0 | release-1-0 | da455dde1149fb48f8c9ddf483d1d23289408343
      | da455dde | da455dd | {{labels}} | {{values.name}}'
    "5": 5 | Change 5 | dev | change-5 | change-5 | main | main | ac648bc32504756ec5d47c6f68effe56700eaec8
      | ac648bc3 | ac648bc | {{labels}} | {{values.name}}
odd-path.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
odd-path.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
old-trees.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"git@gitlab.example.com:partner/library.git"}
      116'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
old-trees.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    174bf237: partner | library | {{repository_id}} | git@gitlab.example.com:partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
only-archived.go:
  applications:
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
only-archived.plain:
  applications:
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
opened.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
opened.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
    "2": '2 | Draft: search | bo | search | search | release/1.0 | release-1-0 | da455dde1149fb48f8c9ddf483d1d23289408343
      | da455dde | da455dd | {{labels}} | {{values.name}}'
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | {{values.name}}
owner-in-capitals.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"git@gitlab.example.com:partner/library.git"}
      116'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
owner-in-capitals.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    174bf237: partner | library | {{repository_id}} | git@gitlab.example.com:partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
path-is-absent.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
path-is-absent.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
project-by-id.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
    "4": '{"author":"dev","branch":"change-4","branch_slug":"change-4","head_sha":"9fbcc3b2259ae68fc56e0043d065a29a31ac767b","head_short_sha":"9fbcc3b2","head_short_sha_7":"9fbcc3b","labels":["preview"],"number":"4","target_branch":"main","target_branch_slug":"main","title":"Change
      4"} [preview]'
    "5": '{"author":"dev","branch":"change-5","branch_slug":"change-5","head_sha":"ac648bc32504756ec5d47c6f68effe56700eaec8","head_short_sha":"ac648bc3","head_short_sha_7":"ac648bc","labels":[],"number":"5","target_branch":"main","target_branch_slug":"main","title":"Change
      5"} []'
project-by-id.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
    "2": '2 | Draft: search | bo | search | search | release/1.0 | release-1-0 | da455dde1149fb48f8c9ddf483d1d23289408343
      | da455dde | da455dd | {{labels}} | {{values.name}}'
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | {{values.name}}
    "4": 4 | Change 4 | dev | change-4 | change-4 | main | main | 9fbcc3b2259ae68fc56e0043d065a29a31ac767b
      | 9fbcc3b2 | 9fbcc3b | {{labels}} | {{values.name}}
    "5": 5 | Change 5 | dev | change-5 | change-5 | main | main | ac648bc32504756ec5d47c6f68effe56700eaec8
      | ac648bc3 | ac648bc | {{labels}} | {{values.name}}
pull-filters.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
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
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
    "4": '{"author":"dev","branch":"change-4","branch_slug":"change-4","head_sha":"9fbcc3b2259ae68fc56e0043d065a29a31ac767b","head_short_sha":"9fbcc3b2","head_short_sha_7":"9fbcc3b","labels":["preview"],"number":"4","target_branch":"main","target_branch_slug":"main","title":"Change
      4"} [preview]'
    "5": '{"author":"dev","branch":"change-5","branch_slug":"change-5","head_sha":"ac648bc32504756ec5d47c6f68effe56700eaec8","head_short_sha":"ac648bc3","head_short_sha_7":"ac648bc","labels":[],"number":"5","target_branch":"main","target_branch_slug":"main","title":"Change
      5"} []'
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
    "4": 4 | Change 4 | dev | change-4 | change-4 | main | main | 9fbcc3b2259ae68fc56e0043d065a29a31ac767b
      | 9fbcc3b2 | 9fbcc3b | {{labels}} | {{values.name}}
    "5": 5 | Change 5 | dev | change-5 | change-5 | main | main | ac648bc32504756ec5d47c6f68effe56700eaec8
      | ac648bc3 | ac648bc | {{labels}} | {{values.name}}
pull-values.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more","values":{"name":"pr-1-fix-cart-total"}} [backend
      preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search","values":{"name":"pr-2-search"}} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3","values":{"name":"pr-3-a-very-long-branch-name-that-goes-well-beyond-the"}}
      [preview]'
    "4": '{"author":"dev","branch":"change-4","branch_slug":"change-4","head_sha":"9fbcc3b2259ae68fc56e0043d065a29a31ac767b","head_short_sha":"9fbcc3b2","head_short_sha_7":"9fbcc3b","labels":["preview"],"number":"4","target_branch":"main","target_branch_slug":"main","title":"Change
      4","values":{"name":"pr-4-change-4"}} [preview]'
    "5": '{"author":"dev","branch":"change-5","branch_slug":"change-5","head_sha":"ac648bc32504756ec5d47c6f68effe56700eaec8","head_short_sha":"ac648bc3","head_short_sha_7":"ac648bc","labels":[],"number":"5","target_branch":"main","target_branch_slug":"main","title":"Change
      5","values":{"name":"pr-5-change-5"}} []'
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
    "4": 4 | Change 4 | dev | change-4 | change-4 | main | main | 9fbcc3b2259ae68fc56e0043d065a29a31ac767b
      | 9fbcc3b2 | 9fbcc3b | {{labels}} | pr-4-change-4
    "5": 5 | Change 5 | dev | change-5 | change-5 | main | main | ac648bc32504756ec5d47c6f68effe56700eaec8
      | ac648bc3 | ac648bc | {{labels}} | pr-5-change-5
pulls-authority.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
    "4": '{"author":"dev","branch":"change-4","branch_slug":"change-4","head_sha":"9fbcc3b2259ae68fc56e0043d065a29a31ac767b","head_short_sha":"9fbcc3b2","head_short_sha_7":"9fbcc3b","labels":["preview"],"number":"4","target_branch":"main","target_branch_slug":"main","title":"Change
      4"} [preview]'
    "5": '{"author":"dev","branch":"change-5","branch_slug":"change-5","head_sha":"ac648bc32504756ec5d47c6f68effe56700eaec8","head_short_sha":"ac648bc3","head_short_sha_7":"ac648bc","labels":[],"number":"5","target_branch":"main","target_branch_slug":"main","title":"Change
      5"} []'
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
    "4": 4 | Change 4 | dev | change-4 | change-4 | main | main | 9fbcc3b2259ae68fc56e0043d065a29a31ac767b
      | 9fbcc3b2 | 9fbcc3b | {{labels}} | {{values.name}}
    "5": 5 | Change 5 | dev | change-5 | change-5 | main | main | ac648bc32504756ec5d47c6f68effe56700eaec8
      | ac648bc3 | ac648bc | {{labels}} | {{values.name}}
pulls-insecure.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
    "4": '{"author":"dev","branch":"change-4","branch_slug":"change-4","head_sha":"9fbcc3b2259ae68fc56e0043d065a29a31ac767b","head_short_sha":"9fbcc3b2","head_short_sha_7":"9fbcc3b","labels":["preview"],"number":"4","target_branch":"main","target_branch_slug":"main","title":"Change
      4"} [preview]'
    "5": '{"author":"dev","branch":"change-5","branch_slug":"change-5","head_sha":"ac648bc32504756ec5d47c6f68effe56700eaec8","head_short_sha":"ac648bc3","head_short_sha_7":"ac648bc","labels":[],"number":"5","target_branch":"main","target_branch_slug":"main","title":"Change
      5"} []'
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
    "4": 4 | Change 4 | dev | change-4 | change-4 | main | main | 9fbcc3b2259ae68fc56e0043d065a29a31ac767b
      | 9fbcc3b2 | 9fbcc3b | {{labels}} | {{values.name}}
    "5": 5 | Change 5 | dev | change-5 | change-5 | main | main | ac648bc32504756ec5d47c6f68effe56700eaec8
      | ac648bc3 | ac648bc | {{labels}} | {{values.name}}
pulls-token-of-environment.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
    "4": '{"author":"dev","branch":"change-4","branch_slug":"change-4","head_sha":"9fbcc3b2259ae68fc56e0043d065a29a31ac767b","head_short_sha":"9fbcc3b2","head_short_sha_7":"9fbcc3b","labels":["preview"],"number":"4","target_branch":"main","target_branch_slug":"main","title":"Change
      4"} [preview]'
    "5": '{"author":"dev","branch":"change-5","branch_slug":"change-5","head_sha":"ac648bc32504756ec5d47c6f68effe56700eaec8","head_short_sha":"ac648bc3","head_short_sha_7":"ac648bc","labels":[],"number":"5","target_branch":"main","target_branch_slug":"main","title":"Change
      5"} []'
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
    "4": 4 | Change 4 | dev | change-4 | change-4 | main | main | 9fbcc3b2259ae68fc56e0043d065a29a31ac767b
      | 9fbcc3b2 | 9fbcc3b | {{labels}} | {{values.name}}
    "5": 5 | Change 5 | dev | change-5 | change-5 | main | main | ac648bc32504756ec5d47c6f68effe56700eaec8
      | ac648bc3 | ac648bc | {{labels}} | {{values.name}}
pulls-without-commits-continue.go: {}
pulls-without-commits-continue.plain: {}
pulls-without-commits.go: {}
pulls-without-commits.plain: {}
repositories.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"git@gitlab.example.com:partner/library.git"}
      116'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
repositories.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    174bf237: partner | library | {{repository_id}} | git@gitlab.example.com:partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
repository-in-capitals.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["backend","preview"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [backend preview]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search"} []'
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
    "4": '{"author":"dev","branch":"change-4","branch_slug":"change-4","head_sha":"9fbcc3b2259ae68fc56e0043d065a29a31ac767b","head_short_sha":"9fbcc3b2","head_short_sha_7":"9fbcc3b","labels":["preview"],"number":"4","target_branch":"main","target_branch_slug":"main","title":"Change
      4"} [preview]'
    "5": '{"author":"dev","branch":"change-5","branch_slug":"change-5","head_sha":"ac648bc32504756ec5d47c6f68effe56700eaec8","head_short_sha":"ac648bc3","head_short_sha_7":"ac648bc","labels":[],"number":"5","target_branch":"main","target_branch_slug":"main","title":"Change
      5"} []'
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
    "4": 4 | Change 4 | dev | change-4 | change-4 | main | main | 9fbcc3b2259ae68fc56e0043d065a29a31ac767b
      | 9fbcc3b2 | 9fbcc3b | {{labels}} | {{values.name}}
    "5": 5 | Change 5 | dev | change-5 | change-5 | main | main | ac648bc32504756ec5d47c6f68effe56700eaec8
      | ac648bc3 | ac648bc | {{labels}} | {{values.name}}
repository-match.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
repository-match.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
repository-values.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git","values":{"where":"acme/cart"}}
      2'
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"git@gitlab.example.com:partner/library.git","values":{"where":"partner/library"}}
      116'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git","values":{"where":"acme/shop"}}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git","values":{"where":"acme/legacy"}}
      3'
repository-values.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | acme/cart
    174bf237: partner | library | {{repository_id}} | git@gitlab.example.com:partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | partner/library
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | acme/shop
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | acme/legacy
ssh.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"git@gitlab.example.com:partner/library.git"}
      116'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
ssh.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    174bf237: partner | library | {{repository_id}} | git@gitlab.example.com:partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
subgroup.go:
  applications:
    ed628e60: '{"branch":"main","branchNormalized":"main","labels":"deploy","organization":"acme/team","repository":"deep","repository_id":115,"sha":"ed628e605e2e1c81f4d7abf6732b2eb0723c7124","short_sha":"ed628e60","short_sha_7":"ed628e6","url":"git@gitlab.example.com:acme/team/deep.git"}
      115'
subgroup.plain:
  applications:
    ed628e60: acme/team | deep | {{repository_id}} | git@gitlab.example.com:acme/team/deep.git
      | main | main | ed628e605e2e1c81f4d7abf6732b2eb0723c7124 | ed628e60 | ed628e6
      | deploy | {{values.where}}
tag-list.go:
  applications:
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"git@gitlab.example.com:partner/library.git"}
      116'
tag-list.plain:
  applications:
    174bf237: partner | library | {{repository_id}} | git@gitlab.example.com:partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | {{values.where}}
title-match.go:
  applications:
    "3": '{"author":"dev","branch":"a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":["preview"],"number":"3","target_branch":"main","target_branch_slug":"main","title":"Change
      3"} [preview]'
    "4": '{"author":"dev","branch":"change-4","branch_slug":"change-4","head_sha":"9fbcc3b2259ae68fc56e0043d065a29a31ac767b","head_short_sha":"9fbcc3b2","head_short_sha_7":"9fbcc3b","labels":["preview"],"number":"4","target_branch":"main","target_branch_slug":"main","title":"Change
      4"} [preview]'
    "5": '{"author":"dev","branch":"change-5","branch_slug":"change-5","head_sha":"ac648bc32504756ec5d47c6f68effe56700eaec8","head_short_sha":"ac648bc3","head_short_sha_7":"ac648bc","labels":[],"number":"5","target_branch":"main","target_branch_slug":"main","title":"Change
      5"} []'
title-match.plain:
  applications:
    "3": 3 | Change 3 | dev | a-very-long-branch-name-that-goes-well-beyond-the-fifty-letters-of-a-slug
      | a-very-long-branch-name-that-goes-well-beyond-the | main | main | b5ce443f62000daa566b67b91e7bce291eef02d9
      | b5ce443f | b5ce443 | {{labels}} | {{values.name}}
    "4": 4 | Change 4 | dev | change-4 | change-4 | main | main | 9fbcc3b2259ae68fc56e0043d065a29a31ac767b
      | 9fbcc3b2 | 9fbcc3b | {{labels}} | {{values.name}}
    "5": 5 | Change 5 | dev | change-5 | change-5 | main | main | ac648bc32504756ec5d47c6f68effe56700eaec8
      | ac648bc3 | ac648bc | {{labels}} | {{values.name}}
token-of-environment.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"git@gitlab.example.com:partner/library.git"}
      116'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
token-of-environment.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    174bf237: partner | library | {{repository_id}} | git@gitlab.example.com:partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
topic.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
topic.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
topics.go:
  applications:
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
topics.plain:
  applications:
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
unknown-protocol.go:
  error: true
unknown-protocol.plain:
  error: true
unknown-state.go:
  error: true
unknown-state.plain:
  error: true
untrusted.go:
  error: true
untrusted.plain:
  error: true
with-shared.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"git@gitlab.example.com:partner/library.git"}
      116'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
with-shared.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    174bf237: partner | library | {{repository_id}} | git@gitlab.example.com:partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
with-subgroups.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    174bf237: '{"branch":"main","branchNormalized":"main","labels":"old-style","organization":"partner","repository":"library","repository_id":116,"sha":"174bf2375e6d9a8566f1e45ba3058678d130f706","short_sha":"174bf237","short_sha_7":"174bf23","url":"git@gitlab.example.com:partner/library.git"}
      116'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
    ed628e60: '{"branch":"main","branchNormalized":"main","labels":"deploy","organization":"acme/team","repository":"deep","repository_id":115,"sha":"ed628e605e2e1c81f4d7abf6732b2eb0723c7124","short_sha":"ed628e60","short_sha_7":"ed628e6","url":"git@gitlab.example.com:acme/team/deep.git"}
      115'
with-subgroups.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    174bf237: partner | library | {{repository_id}} | git@gitlab.example.com:partner/library.git
      | main | main | 174bf2375e6d9a8566f1e45ba3058678d130f706 | 174bf237 | 174bf23
      | old-style | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
    ed628e60: acme/team | deep | {{repository_id}} | git@gitlab.example.com:acme/team/deep.git
      | main | main | ed628e605e2e1c81f4d7abf6732b2eb0723c7124 | ed628e60 | ed628e6
      | deploy | {{values.where}}
without-shared.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"deploy","organization":"acme","repository":"cart","repository_id":2,"sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"git@gitlab.example.com:acme/cart.git"}
      2'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"web,deploy","organization":"acme","repository":"shop","repository_id":1,"sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"git@gitlab.example.com:acme/shop.git"}
      1'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"acme","repository":"legacy","repository_id":3,"sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"git@gitlab.example.com:acme/legacy.git"}
      3'
without-shared.plain:
  applications:
    2d712ba3: acme | cart | {{repository_id}} | git@gitlab.example.com:acme/cart.git
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      | deploy | {{values.where}}
    cb73a474: acme | shop | {{repository_id}} | git@gitlab.example.com:acme/shop.git
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      | web,deploy | {{values.where}}
    d5133450: acme | legacy | {{repository_id}} | git@gitlab.example.com:acme/legacy.git
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
wrong-token.go:
  error: true
wrong-token.plain:
  error: true
