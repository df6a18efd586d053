.DEFAULT_GOAL := help
.PHONY: help build demo test lint bench

TESTFLAGS ?=

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-6s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/deltaset
	go build -o bin/deltaset ./cmd/deltaset

demo: build ## Run the whole pipeline against a GitHub stand-in; needs only Go and git
	@bin/deltaset demo

# The cache cannot see the sources of the binary that the end-to-end tests build, so it stays off.
test: ## Run the tests, on a real API server that they fetch themselves (TESTFLAGS=-race adds the race detector)
	go test -count 1 -timeout 25m $(TESTFLAGS) ./...

# The linter's cache holds absolute paths. Shared with another checkout, it makes the rules that go by path miss.
lint: ## Run go vet and golangci-lint, which must be on the PATH
	go vet -tags shared,timetzdata ./...
	GOLANGCI_LINT_CACHE="$(CURDIR)/bin/lint-cache" golangci-lint run

bench: ## Measure the figures of docs/performance.md
	go test -p 1 -run '^$$' -bench . -benchmem -timeout 60m ./...
