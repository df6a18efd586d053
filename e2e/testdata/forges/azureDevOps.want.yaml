# Recorded from Argo CD 3.5.1's controller; see CONTRIBUTING.md.
absent-default-all-branches.go:
  applications:
    966fcfc1: '{"branch":"other","branchNormalized":"other","labels":"","organization":"corp","repository":"lost","repository_id":"00000007-0000-4000-8000-00000000cafe","sha":"966fcfc14f8d90771910fc950fcca99c47c091a0","short_sha":"966fcfc1","short_sha_7":"966fcfc","url":"https://corp@dev.azure.com/corp/headless/_git/lost"}
      00000007-0000-4000-8000-00000000cafe'
absent-default-all-branches.plain:
  applications:
    966fcfc1: corp | lost | {{repository_id}} | https://corp@dev.azure.com/corp/headless/_git/lost
      | other | other | 966fcfc14f8d90771910fc950fcca99c47c091a0 | 966fcfc1 | 966fcfc
      |  | {{values.where}}
absent-default.go:
  error: true
absent-default.plain:
  error: true
absent-organization.go:
  error: true
absent-organization.plain:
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
absent-repository.go: {}
absent-repository.plain: {}
all-branches.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"corp","repository":"cart","repository_id":"00000002-0000-4000-8000-00000000cafe","sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"https://corp@dev.azure.com/corp/acme/_git/cart"}
      00000002-0000-4000-8000-00000000cafe'
    c6e8250d: '{"branch":"main-old","branchNormalized":"main-old","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"c6e8250d288a4e483c696a136201e088bb6a51e1","short_sha":"c6e8250d","short_sha_7":"c6e8250","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"legacy","repository_id":"00000003-0000-4000-8000-00000000cafe","sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"https://corp@dev.azure.com/corp/acme/_git/legacy"}
      00000003-0000-4000-8000-00000000cafe'
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
all-branches.plain:
  applications:
    2d712ba3: corp | cart | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/cart
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    c6e8250d: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | main-old | main-old | c6e8250d288a4e483c696a136201e088bb6a51e1 | c6e8250d
      | c6e8250 |  | {{values.where}}
    cb73a474: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: corp | legacy | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/legacy
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
    f2af9df1: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df |  | {{values.where}}
api-with-slash.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"corp","repository":"cart","repository_id":"00000002-0000-4000-8000-00000000cafe","sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"https://corp@dev.azure.com/corp/acme/_git/cart"}
      00000002-0000-4000-8000-00000000cafe'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"legacy","repository_id":"00000003-0000-4000-8000-00000000cafe","sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"https://corp@dev.azure.com/corp/acme/_git/legacy"}
      00000003-0000-4000-8000-00000000cafe'
api-with-slash.plain:
  applications:
    2d712ba3: corp | cart | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/cart
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: corp | legacy | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/legacy
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
branch-match.go:
  applications:
    c6e8250d: '{"branch":"main-old","branchNormalized":"main-old","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"c6e8250d288a4e483c696a136201e088bb6a51e1","short_sha":"c6e8250d","short_sha_7":"c6e8250","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"legacy","repository_id":"00000003-0000-4000-8000-00000000cafe","sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"https://corp@dev.azure.com/corp/acme/_git/legacy"}
      00000003-0000-4000-8000-00000000cafe'
branch-match.plain:
  applications:
    c6e8250d: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | main-old | main-old | c6e8250d288a4e483c696a136201e088bb6a51e1 | c6e8250d
      | c6e8250 |  | {{values.where}}
    cb73a474: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: corp | legacy | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/legacy
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
directory-exists.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"corp","repository":"cart","repository_id":"00000002-0000-4000-8000-00000000cafe","sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"https://corp@dev.azure.com/corp/acme/_git/cart"}
      00000002-0000-4000-8000-00000000cafe'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"legacy","repository_id":"00000003-0000-4000-8000-00000000cafe","sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"https://corp@dev.azure.com/corp/acme/_git/legacy"}
      00000003-0000-4000-8000-00000000cafe'
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
directory-exists.plain:
  applications:
    2d712ba3: corp | cart | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/cart
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: corp | legacy | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/legacy
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
    f2af9df1: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df |  | {{values.where}}
empty-token.go:
  error: true
empty-token.plain:
  error: true
file-exists.go:
  applications:
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"legacy","repository_id":"00000003-0000-4000-8000-00000000cafe","sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"https://corp@dev.azure.com/corp/acme/_git/legacy"}
      00000003-0000-4000-8000-00000000cafe'
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
file-exists.plain:
  applications:
    cb73a474: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: corp | legacy | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/legacy
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
    f2af9df1: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df |  | {{values.where}}
filter-groups.go:
  applications:
    f2af9df1: '{"branch":"Feature/Search_2","branchNormalized":"feature-search-2","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e","short_sha":"f2af9df1","short_sha_7":"f2af9df","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
filter-groups.plain:
  applications:
    f2af9df1: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | Feature/Search_2 | feature-search-2 | f2af9df1ad61e8a558d23f6bdfd63f3f4f9c125e
      | f2af9df1 | f2af9df |  | {{values.where}}
hidden-repository-continues.go: {}
hidden-repository-continues.plain: {}
hidden-repository.go: {}
hidden-repository.plain: {}
https.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"corp","repository":"cart","repository_id":"00000002-0000-4000-8000-00000000cafe","sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"https://corp@dev.azure.com/corp/acme/_git/cart"}
      00000002-0000-4000-8000-00000000cafe'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"legacy","repository_id":"00000003-0000-4000-8000-00000000cafe","sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"https://corp@dev.azure.com/corp/acme/_git/legacy"}
      00000003-0000-4000-8000-00000000cafe'
https.plain:
  applications:
    2d712ba3: corp | cart | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/cart
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: corp | legacy | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/legacy
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
label-in-other-case.go: {}
label-in-other-case.plain: {}
label-match.go: {}
label-match.plain: {}
label.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["preview","backend"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [preview backend]'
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
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["preview","backend"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [preview backend]'
labels.plain:
  applications:
    "1": 1 | Fix the <cart> & more | ann | Fix/Cart_total | fix-cart-total | main
      | main | f049131011e4310302a4ed16ddcfa3c255aa3845 | f0491310 | f049131 | {{labels}}
      | {{values.name}}
many-branches.go:
  applications:
    0000cd86: ""
    0c94ec93: ""
    0f401865: ""
    1ded25f9: ""
    1eeef086: ""
    1f226888: ""
    2ed252ff: ""
    2f329e2c: ""
    2ffdfc81: ""
    02cac991: ""
    3d581e7d: ""
    3f238661: ""
    3f976877: ""
    03cbd3ed: ""
    4f1ca24b: ""
    52c7de0c: ""
    54a53820: ""
    503fd0ba: ""
    5a2f328d: ""
    5b01ee7c: ""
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
    31dc36b9: ""
    33e7c3fc: ""
    37bfe323: ""
    40e6b11a: ""
    44d5858f: ""
    67ccf311: ""
    79b81eb4: ""
    96d99878: ""
    103e4630: ""
    152ba6c8: ""
    343beeb3: ""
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
    6a13182e: ""
    6ae3c263: ""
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
    0c94ec93: ""
    0f401865: ""
    1ded25f9: ""
    1eeef086: ""
    1f226888: ""
    2ed252ff: ""
    2f329e2c: ""
    2ffdfc81: ""
    02cac991: ""
    3d581e7d: ""
    3f238661: ""
    3f976877: ""
    03cbd3ed: ""
    4f1ca24b: ""
    52c7de0c: ""
    54a53820: ""
    503fd0ba: ""
    "56278117": ""
    5a2f328d: ""
    5b01ee7c: ""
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
    31dc36b9: ""
    33e7c3fc: ""
    37bfe323: ""
    40e6b11a: ""
    44d5858f: ""
    67ccf311: ""
    79b81eb4: ""
    81d0da45: ""
    85e9762b: ""
    96d99878: ""
    103e4630: ""
    152ba6c8: ""
    343beeb3: ""
    0522c336: ""
    609c555c: ""
    0650f53b: ""
    694c7fa5: ""
    6a13182e: ""
    788c042a: ""
    997a32d7: ""
    4420d09a: ""
    6991c530: ""
    7126fb88: ""
    9312c8e5: ""
    61597da7: ""
    6ae3c263: ""
    735d2c38: ""
    2088eeee: ""
    89746f6a: ""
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
    42bdba48: ""
    47a3b4f5: ""
    47a124b3: ""
    52bd4321: ""
    5d0372e4: ""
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
    "1": '{"author":"ann","branch":"main","branchNormalized":"main","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":"","number":"1","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more","url":"https://corp@dev.azure.com/corp/acme/_git/shop"} '
    "2": '{"author":"bo","branch":"main","branchNormalized":"main","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":"","number":"2","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
      search","url":"https://corp@dev.azure.com/corp/acme/_git/shop"} '
    "3": '{"author":"dev","branch":"main","branchNormalized":"main","branch_slug":"a-very-long-branch-name-that-goes-well-beyond-the","head_sha":"b5ce443f62000daa566b67b91e7bce291eef02d9","head_short_sha":"b5ce443f","head_short_sha_7":"b5ce443","labels":"","number":"3","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","target_branch":"main","target_branch_slug":"main","title":"Change
      3","url":"https://corp@dev.azure.com/corp/acme/_git/shop"} '
    "11": '{"author":"dev","branch":"trunk","branchNormalized":"trunk","branch_slug":"change-11","head_sha":"a01aa5500d561b49a490048c5c070f7393abda66","head_short_sha":"a01aa550","head_short_sha_7":"a01aa55","labels":"","number":"11","organization":"corp","repository":"cart","repository_id":"00000002-0000-4000-8000-00000000cafe","sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","target_branch":"trunk","target_branch_slug":"trunk","title":"Change
      11","url":"https://corp@dev.azure.com/corp/acme/_git/cart"} '
no-commits-all-branches.go:
  applications:
    06fa0f02: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"something","repository_id":"00000006-0000-4000-8000-00000000cafe","sha":"06fa0f020a4be01ac2ca0cf43921572f95ee40bd","short_sha":"06fa0f02","short_sha_7":"06fa0f0","url":"https://corp@dev.azure.com/corp/empty/_git/something"}
      00000006-0000-4000-8000-00000000cafe'
no-commits-all-branches.plain:
  applications:
    06fa0f02: corp | something | {{repository_id}} | https://corp@dev.azure.com/corp/empty/_git/something
      | main | main | 06fa0f020a4be01ac2ca0cf43921572f95ee40bd | 06fa0f02 | 06fa0f0
      |  | {{values.where}}
no-commits.go:
  applications:
    06fa0f02: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"something","repository_id":"00000006-0000-4000-8000-00000000cafe","sha":"06fa0f020a4be01ac2ca0cf43921572f95ee40bd","short_sha":"06fa0f02","short_sha_7":"06fa0f0","url":"https://corp@dev.azure.com/corp/empty/_git/something"}
      00000006-0000-4000-8000-00000000cafe'
no-commits.plain:
  applications:
    06fa0f02: corp | something | {{repository_id}} | https://corp@dev.azure.com/corp/empty/_git/something
      | main | main | 06fa0f020a4be01ac2ca0cf43921572f95ee40bd | 06fa0f02 | 06fa0f0
      |  | {{values.where}}
owner-in-capitals.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"corp","repository":"cart","repository_id":"00000002-0000-4000-8000-00000000cafe","sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"https://corp@dev.azure.com/corp/acme/_git/cart"}
      00000002-0000-4000-8000-00000000cafe'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"legacy","repository_id":"00000003-0000-4000-8000-00000000cafe","sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"https://corp@dev.azure.com/corp/acme/_git/legacy"}
      00000003-0000-4000-8000-00000000cafe'
owner-in-capitals.plain:
  applications:
    2d712ba3: corp | cart | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/cart
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: corp | legacy | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/legacy
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
path-is-absent.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"corp","repository":"cart","repository_id":"00000002-0000-4000-8000-00000000cafe","sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"https://corp@dev.azure.com/corp/acme/_git/cart"}
      00000002-0000-4000-8000-00000000cafe'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"legacy","repository_id":"00000003-0000-4000-8000-00000000cafe","sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"https://corp@dev.azure.com/corp/acme/_git/legacy"}
      00000003-0000-4000-8000-00000000cafe'
path-is-absent.plain:
  applications:
    2d712ba3: corp | cart | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/cart
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: corp | legacy | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/legacy
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
pull-filters.go:
  applications:
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["preview","backend"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [preview backend]'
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
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["preview","backend"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more"} [preview backend]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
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
    "1": '{"author":"ann","branch":"Fix/Cart_total","branch_slug":"fix-cart-total","head_sha":"f049131011e4310302a4ed16ddcfa3c255aa3845","head_short_sha":"f0491310","head_short_sha_7":"f049131","labels":["preview","backend"],"number":"1","target_branch":"main","target_branch_slug":"main","title":"Fix
      the \u003ccart\u003e \u0026 more","values":{"name":"pr-1-fix-cart-total"}} [preview
      backend]'
    "2": '{"author":"bo","branch":"search","branch_slug":"search","head_sha":"da455dde1149fb48f8c9ddf483d1d23289408343","head_short_sha":"da455dde","head_short_sha_7":"da455dd","labels":[],"number":"2","target_branch":"release/1.0","target_branch_slug":"release-1-0","title":"Draft:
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
pull-without-commit.go:
  applications:
    "31": '{"author":"dev","branch":"change-31","branch_slug":"change-31","head_sha":"6f1747020a7b3358854d357fb287724fbaeb5dfb","head_short_sha":"6f174702","head_short_sha_7":"6f17470","labels":[],"number":"31","target_branch":"main","target_branch_slug":"main","title":"Change
      31"} []'
pull-without-commit.plain:
  applications:
    "31": 31 | Change 31 | dev | change-31 | change-31 | main | main | 6f1747020a7b3358854d357fb287724fbaeb5dfb
      | 6f174702 | 6f17470 | {{labels}} | {{values.name}}
pulls-of-disabled.go: {}
pulls-of-disabled.plain: {}
pulls-without-commits-continue.go: {}
pulls-without-commits-continue.plain: {}
pulls-without-commits.go: {}
pulls-without-commits.plain: {}
repositories.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"corp","repository":"cart","repository_id":"00000002-0000-4000-8000-00000000cafe","sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"https://corp@dev.azure.com/corp/acme/_git/cart"}
      00000002-0000-4000-8000-00000000cafe'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"legacy","repository_id":"00000003-0000-4000-8000-00000000cafe","sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"https://corp@dev.azure.com/corp/acme/_git/legacy"}
      00000003-0000-4000-8000-00000000cafe'
repositories.plain:
  applications:
    2d712ba3: corp | cart | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/cart
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: corp | legacy | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/legacy
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
repository-in-capitals.go: {}
repository-in-capitals.plain: {}
repository-match.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"corp","repository":"cart","repository_id":"00000002-0000-4000-8000-00000000cafe","sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"https://corp@dev.azure.com/corp/acme/_git/cart"}
      00000002-0000-4000-8000-00000000cafe'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
repository-match.plain:
  applications:
    2d712ba3: corp | cart | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/cart
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
repository-values.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"corp","repository":"cart","repository_id":"00000002-0000-4000-8000-00000000cafe","sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"https://corp@dev.azure.com/corp/acme/_git/cart","values":{"where":"corp/cart"}}
      00000002-0000-4000-8000-00000000cafe'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://corp@dev.azure.com/corp/acme/_git/shop","values":{"where":"corp/shop"}}
      00000001-0000-4000-8000-00000000cafe'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"legacy","repository_id":"00000003-0000-4000-8000-00000000cafe","sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"https://corp@dev.azure.com/corp/acme/_git/legacy","values":{"where":"corp/legacy"}}
      00000003-0000-4000-8000-00000000cafe'
repository-values.plain:
  applications:
    2d712ba3: corp | cart | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/cart
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | corp/cart
    cb73a474: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | corp/shop
    d5133450: corp | legacy | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/legacy
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | corp/legacy
spaces-and-disabled.go:
  applications:
    5684261f: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"Web
      Shop","repository_id":"00000073-0000-4000-8000-00000000cafe","sha":"5684261f12ffad403a5c51101707789d92009dd9","short_sha":"5684261f","short_sha_7":"5684261","url":"https://corp@dev.azure.com/corp/Retail%20Web/_git/Web%20Shop"}
      00000073-0000-4000-8000-00000000cafe'
spaces-and-disabled.plain:
  applications:
    5684261f: corp | Web Shop | {{repository_id}} | https://corp@dev.azure.com/corp/Retail%20Web/_git/Web%20Shop
      | main | main | 5684261f12ffad403a5c51101707789d92009dd9 | 5684261f | 5684261
      |  | {{values.where}}
ssh.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"corp","repository":"cart","repository_id":"00000002-0000-4000-8000-00000000cafe","sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"https://corp@dev.azure.com/corp/acme/_git/cart"}
      00000002-0000-4000-8000-00000000cafe'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"legacy","repository_id":"00000003-0000-4000-8000-00000000cafe","sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"https://corp@dev.azure.com/corp/acme/_git/legacy"}
      00000003-0000-4000-8000-00000000cafe'
ssh.plain:
  applications:
    2d712ba3: corp | cart | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/cart
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: corp | legacy | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/legacy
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
unknown-protocol.go:
  applications:
    2d712ba3: '{"branch":"trunk","branchNormalized":"trunk","labels":"","organization":"corp","repository":"cart","repository_id":"00000002-0000-4000-8000-00000000cafe","sha":"2d712ba381984d6f18931f27267d6ed1282df008","short_sha":"2d712ba3","short_sha_7":"2d712ba","url":"https://corp@dev.azure.com/corp/acme/_git/cart"}
      00000002-0000-4000-8000-00000000cafe'
    cb73a474: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"shop","repository_id":"00000001-0000-4000-8000-00000000cafe","sha":"cb73a47425e930fd91f465ffcfe06e62d542732b","short_sha":"cb73a474","short_sha_7":"cb73a47","url":"https://corp@dev.azure.com/corp/acme/_git/shop"}
      00000001-0000-4000-8000-00000000cafe'
    d5133450: '{"branch":"main","branchNormalized":"main","labels":"","organization":"corp","repository":"legacy","repository_id":"00000003-0000-4000-8000-00000000cafe","sha":"d513345079e30cc832d0323b268fdf59085aca38","short_sha":"d5133450","short_sha_7":"d513345","url":"https://corp@dev.azure.com/corp/acme/_git/legacy"}
      00000003-0000-4000-8000-00000000cafe'
unknown-protocol.plain:
  applications:
    2d712ba3: corp | cart | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/cart
      | trunk | trunk | 2d712ba381984d6f18931f27267d6ed1282df008 | 2d712ba3 | 2d712ba
      |  | {{values.where}}
    cb73a474: corp | shop | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/shop
      | main | main | cb73a47425e930fd91f465ffcfe06e62d542732b | cb73a474 | cb73a47
      |  | {{values.where}}
    d5133450: corp | legacy | {{repository_id}} | https://corp@dev.azure.com/corp/acme/_git/legacy
      | main | main | d513345079e30cc832d0323b268fdf59085aca38 | d5133450 | d513345
      |  | {{values.where}}
unnamed-default.go: {}
unnamed-default.plain: {}
wrong-token.go:
  error: true
wrong-token.plain:
  error: true
