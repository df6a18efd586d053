version: "2"

run:
  build-tags: [shared, timetzdata] # the second shares compiled packages with the image; see .ci/run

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
  enable: [bodyclose, containedctx, depguard, errorlint, forbidigo, gocyclo, lll, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {linters: [lll, forbidigo], path: _test\.go} # a table of cases reads best with one case a line
      - {linters: [forbidigo], path-except: ^(render|worker|k8s/internal|internal/(plan|report|source/(github|forge|budget)))/}
      - {linters: [forbidigo], path: /fakegithub/}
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
    lll:
      line-length: 120
    forbidigo:
      forbid:
        - pattern: ^time\.(Now|Since|Until|After|AfterFunc|Tick|Sleep|NewTimer|NewTicker)$
          msg: take the time from a clock.Clock, or as an argument
    depguard:
      # The table in CONTRIBUTING.md. Of an allow and a deny that both fit, the longer wins.
      rules:
        pure:
          files: ["!$test", "**/render/**", "**/internal/{argo,fact,desired,tmpl,yamltext,plan,nested,provider,history,inspect}/**"]
          list-mode: lax
          allow:
            - github.com/deltaset/deltaset/internal/argo
            - github.com/deltaset/deltaset/internal/fact
            - github.com/deltaset/deltaset/internal/desired
            - github.com/deltaset/deltaset/internal/tmpl
            - github.com/deltaset/deltaset/internal/yamltext
            - github.com/deltaset/deltaset/internal/nested
            - github.com/deltaset/deltaset/internal/provider
            - github.com/deltaset/deltaset/internal/history
            - github.com/deltaset/deltaset/internal/inspect
          deny:
            - {pkg: github.com/deltaset/deltaset, desc: a pure package imports only pure ones}
            - {pkg: net/http, desc: a pure package reads nothing itself}
            - {pkg: os, desc: a pure package reads nothing itself}
        stages-stay-apart:
          files: ["!$test", "!**/internal/{server,command}/**"]
          deny:
            - {pkg: github.com/deltaset/deltaset/ingest$, desc: only internal/server and internal/command import a stage}
            - {pkg: github.com/deltaset/deltaset/worker$, desc: only internal/server and internal/command import a stage}
            - {pkg: github.com/deltaset/deltaset/k8s$, desc: only internal/server and internal/command import a stage}
        only-cmd-and-commands-import-the-server:
          files: ["!$test", "!**/cmd/**", "!**/internal/{server,command}/**"]
          deny:
            - {pkg: github.com/deltaset/deltaset/internal/server, desc: it depends on the stages}
            - {pkg: github.com/deltaset/deltaset/internal/command, desc: it depends on the stages}
        only-queue-knows-nats:
          files: ["!$test", "!**/queue/**"]
          deny:
            - {pkg: github.com/nats-io, desc: use the package queue}
        only-k8s-knows-kubernetes:
          files: ["!$test", "!**/k8s/**", "!**/cmd/**", "!**/internal/{server,command,testing}/**"]
          list-mode: lax
          allow: [k8s.io/client-go/util/workqueue]
          deny:
            - {pkg: k8s.io/client-go, desc: use the package k8s}
        only-sources-know-their-hosts:
          files: ["!$test", "!**/internal/source/**"]
          deny:
            - {pkg: github.com/google/go-github, desc: add the call to internal/source/github}
            - {pkg: github.com/bradleyfalzon/ghinstallation, desc: add the call to internal/source/github}
            - {pkg: github.com/go-git, desc: add the call to internal/source/git}
        sources-touch-only-their-hosts:
          files: ["!$test", "**/internal/source/**"]
          deny:
            - {pkg: github.com/deltaset/deltaset/queue, desc: a source stores nothing}
            - {pkg: github.com/deltaset/deltaset/render, desc: a source renders nothing}
            - {pkg: github.com/deltaset/deltaset/internal/plan, desc: a source decides nothing}
        no-source-by-name:
          files: ["!$test", "**/{worker,k8s,queue}/**", "**/internal/{report,files}/**"]
          list-mode: lax
          allow: [github.com/deltaset/deltaset/internal/source/all]
          deny:
            - {pkg: github.com/deltaset/deltaset/internal/source/, desc: use the interface in internal/source}
        the-page-touches-only-the-queue:
          files: ["!$test", "**/internal/web/**"]
          deny:
            - {pkg: github.com/deltaset/deltaset/internal/source, desc: ask a stage through the queue}
            - {pkg: github.com/deltaset/deltaset/internal/inputs, desc: ask a stage through the queue}
        one-line-of-registration:
          files: ["!$test", "!**/internal/source/all/**"]
          deny:
            - {pkg: github.com/deltaset/deltaset/internal/source/plugin, desc: only internal/source/all names it}
            - {pkg: github.com/deltaset/deltaset/internal/source/decision, desc: only internal/source/all names it}
            - {pkg: github.com/deltaset/deltaset/internal/source/gitlab, desc: only internal/source/all names it}
            - {pkg: github.com/deltaset/deltaset/internal/source/gitea, desc: only internal/source/all names it}
            - {pkg: github.com/deltaset/deltaset/internal/source/bitbucketserver, desc: only internal/source/all names it}
            - {pkg: github.com/deltaset/deltaset/internal/source/bitbucketcloud, desc: only internal/source/all names it}
            - {pkg: github.com/deltaset/deltaset/internal/source/azuredevops, desc: only internal/source/all names it}
        helpers-are-for-tests:
          files: ["!$test", "!**/internal/testing/**"]
          deny:
            - {pkg: github.com/deltaset/deltaset/internal/testing, desc: it is for tests only}
        no-argo-module:
          deny:
            - {pkg: github.com/argoproj, desc: internal/argo has the types}
