version: "2"

run:
  build-tags: [shared]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/deltaset/deltaset]

linters:
  default: standard
  enable: [bodyclose, containedctx, depguard, errorlint, gocyclo, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    gocyclo:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: error-return
        - name: indent-error-flow
        - name: receiver-naming
        - name: unused-parameter
        - name: var-naming
    depguard:
      rules:
        stages-stay-apart:
          files: ["!$test", "!**/cmd/**"]
          deny:
            - {pkg: github.com/deltaset/deltaset/ingest, desc: only cmd connects the stages}
            - {pkg: github.com/deltaset/deltaset/worker, desc: only cmd connects the stages}
            - {pkg: github.com/deltaset/deltaset/k8s, desc: only cmd connects the stages}
        only-queue-knows-nats:
          files: ["!$test", "!**/queue/**"]
          deny:
            - {pkg: github.com/nats-io, desc: use the package queue}
        pure:
          files: ["!$test", "**/render/**", "**/internal/plan/**", "**/internal/tmpl/**"]
          deny:
            - {pkg: net/http, desc: this package reads nothing itself}
            - {pkg: os, desc: this package reads nothing itself}
            - {pkg: k8s.io/client-go, desc: this package reads nothing itself}
            - {pkg: github.com/deltaset/deltaset/queue, desc: this package stores nothing itself}
            - {pkg: github.com/deltaset/deltaset/internal/git, desc: ask for a fact}
        no-argo-module:
          deny:
            - {pkg: github.com/argoproj, desc: internal/argo has the types}
