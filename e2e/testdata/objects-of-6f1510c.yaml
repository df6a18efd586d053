- apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  metadata:
    creationTimestamp: "2027-01-01T04:06:33Z"
    generation: 2
    name: regions
    namespace: test-zvhqgn5592
    uid: 904919b5-bfdd-43e5-bcf7-ca509ce7d2c5
  spec:
    generators:
    - list:
        elements:
        - name: north
    goTemplate: true
    template:
      metadata:
        name: '{{.name}}'
      spec:
        destination:
          name: in-cluster
          namespace: apps
        project: default
        source:
          path: app
          repoURL: https://git.example/deploy.git
          targetRevision: main
  status:
    conditions:
    - lastTransitionTime: "2027-01-01T04:06:34Z"
      message: '3 deletions are held: 3 by the brake (more than 2, and more than 50%
        of the set). To release them, run `deltaset approve regions`, which sets the
        annotation deltaset.io/approved: list-e1860e6ffb99aa0a. Applications: east,
        south, west'
      reason: Brake
      status: "True"
      type: DeletionsHeld
    - lastTransitionTime: "2027-01-01T04:06:33Z"
      message: All applications have been generated successfully
      reason: ApplicationSetUpToDate
      status: "False"
      type: ErrorOccurred
    - lastTransitionTime: "2027-01-01T04:06:33Z"
      message: Successfully generated parameters for all Applications
      reason: ParametersGenerated
      status: "True"
      type: ParametersGenerated
    - lastTransitionTime: "2027-01-01T04:06:33Z"
      message: All applications have been generated successfully
      reason: ApplicationSetUpToDate
      status: "True"
      type: ResourcesUpToDate
    health:
      message: All applications have been generated successfully
      status: Healthy
    resources:
    - group: argoproj.io
      health: {}
      kind: Application
      name: east
      namespace: test-zvhqgn5592
      version: v1alpha1
    - group: argoproj.io
      health: {}
      kind: Application
      name: north
      namespace: test-zvhqgn5592
      version: v1alpha1
    - group: argoproj.io
      health: {}
      kind: Application
      name: south
      namespace: test-zvhqgn5592
      version: v1alpha1
    - group: argoproj.io
      health: {}
      kind: Application
      name: west
      namespace: test-zvhqgn5592
      version: v1alpha1
    resourcesCount: 4
- apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  metadata:
    creationTimestamp: "2027-01-01T04:06:33Z"
    generation: 1
    name: services
    namespace: test-zvhqgn5592
    uid: cf021a2a-c4c0-4349-a107-268fb484f677
  spec:
    generators:
    - scmProvider:
        cloneProtocol: https
        github:
          api: http://127.0.0.1:43301/api/v3
          organization: acme
          tokenRef:
            key: token
            secretName: github
    goTemplate: true
    template:
      metadata:
        name: '{{.repository}}'
      spec:
        destination:
          name: in-cluster
          namespace: apps
        project: default
        source:
          path: app
          repoURL: https://git.example/deploy.git
          targetRevision: main
  status:
    conditions:
    - lastTransitionTime: "2027-01-01T04:06:33Z"
      message: '1 deletions are held: 1 because their repository left its organisation''s
        list, which is how lost access looks. To release them, run `deltaset approve
        services`, which sets the annotation deltaset.io/approved: list-2c4391255d67f51d.
        Applications: blog'
      reason: RepositoryUnlisted
      status: "True"
      type: DeletionsHeld
    - lastTransitionTime: "2027-01-01T04:06:33Z"
      message: All applications have been generated successfully
      reason: ApplicationSetUpToDate
      status: "False"
      type: ErrorOccurred
    - lastTransitionTime: "2027-01-01T04:06:33Z"
      message: Successfully generated parameters for all Applications
      reason: ParametersGenerated
      status: "True"
      type: ParametersGenerated
    - lastTransitionTime: "2027-01-01T04:06:33Z"
      message: All applications have been generated successfully
      reason: ApplicationSetUpToDate
      status: "True"
      type: ResourcesUpToDate
    health:
      message: All applications have been generated successfully
      status: Healthy
    resources:
    - group: argoproj.io
      health: {}
      kind: Application
      name: blog
      namespace: test-zvhqgn5592
      version: v1alpha1
    - group: argoproj.io
      health: {}
      kind: Application
      name: cart
      namespace: test-zvhqgn5592
      version: v1alpha1
    - group: argoproj.io
      health: {}
      kind: Application
      name: shop
      namespace: test-zvhqgn5592
      version: v1alpha1
    resourcesCount: 3
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2027-01-01T04:06:33Z"
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    generation: 1
    name: blog
    namespace: test-zvhqgn5592
    ownerReferences:
    - apiVersion: argoproj.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ApplicationSet
      name: services
      uid: cf021a2a-c4c0-4349-a107-268fb484f677
    uid: e4157f7d-5034-43f1-87a0-8b5374020b63
  spec:
    destination:
      name: in-cluster
      namespace: apps
    project: default
    source:
      path: app
      repoURL: https://git.example/deploy.git
      targetRevision: main
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2027-01-01T04:06:33Z"
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    generation: 1
    name: cart
    namespace: test-zvhqgn5592
    ownerReferences:
    - apiVersion: argoproj.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ApplicationSet
      name: services
      uid: cf021a2a-c4c0-4349-a107-268fb484f677
    uid: d04d83b0-f05d-41b5-b98e-9f49dd09bd4e
  spec:
    destination:
      name: in-cluster
      namespace: apps
    project: default
    source:
      path: app
      repoURL: https://git.example/deploy.git
      targetRevision: main
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2027-01-01T04:06:33Z"
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    generation: 1
    name: east
    namespace: test-zvhqgn5592
    ownerReferences:
    - apiVersion: argoproj.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ApplicationSet
      name: regions
      uid: 904919b5-bfdd-43e5-bcf7-ca509ce7d2c5
    uid: bfb552dc-5b45-4dec-81f4-cb657fcc18f8
  spec:
    destination:
      name: in-cluster
      namespace: apps
    project: default
    source:
      path: app
      repoURL: https://git.example/deploy.git
      targetRevision: main
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2027-01-01T04:06:33Z"
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    generation: 1
    name: north
    namespace: test-zvhqgn5592
    ownerReferences:
    - apiVersion: argoproj.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ApplicationSet
      name: regions
      uid: 904919b5-bfdd-43e5-bcf7-ca509ce7d2c5
    uid: 9a845cc3-c0f9-4042-b6d8-168832041742
  spec:
    destination:
      name: in-cluster
      namespace: apps
    project: default
    source:
      path: app
      repoURL: https://git.example/deploy.git
      targetRevision: main
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2027-01-01T04:06:33Z"
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    generation: 1
    name: shop
    namespace: test-zvhqgn5592
    ownerReferences:
    - apiVersion: argoproj.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ApplicationSet
      name: services
      uid: cf021a2a-c4c0-4349-a107-268fb484f677
    uid: e15306c4-ee71-44bb-a393-11a25f67a517
  spec:
    destination:
      name: in-cluster
      namespace: apps
    project: default
    source:
      path: app
      repoURL: https://git.example/deploy.git
      targetRevision: main
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2027-01-01T04:06:33Z"
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    generation: 1
    name: south
    namespace: test-zvhqgn5592
    ownerReferences:
    - apiVersion: argoproj.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ApplicationSet
      name: regions
      uid: 904919b5-bfdd-43e5-bcf7-ca509ce7d2c5
    uid: 4dcb904a-038a-4b0f-b445-fb617d25d712
  spec:
    destination:
      name: in-cluster
      namespace: apps
    project: default
    source:
      path: app
      repoURL: https://git.example/deploy.git
      targetRevision: main
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2027-01-01T04:06:33Z"
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    generation: 1
    name: west
    namespace: test-zvhqgn5592
    ownerReferences:
    - apiVersion: argoproj.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ApplicationSet
      name: regions
      uid: 904919b5-bfdd-43e5-bcf7-ca509ce7d2c5
    uid: 3c113a99-4c94-41d9-8926-df4bd5813757
  spec:
    destination:
      name: in-cluster
      namespace: apps
    project: default
    source:
      path: app
      repoURL: https://git.example/deploy.git
      targetRevision: main
