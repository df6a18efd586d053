package main

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

// acme is the organisation that the examples speak of.
func acme(t *testing.T) *fakegithub.Server {
	github := standIn(t)
	deployable := map[string]fakegithub.Files{"main": {"deploy/kustomization.yaml": "resources: []"}}
	github.Set("acme/shop", fakegithub.Repo{Private: true, Branches: deployable, Pulls: map[int]fakegithub.Pull{
		1: {Branch: "feature/search", Labels: []string{"preview"}},
		2: {Labels: []string{"stale"}},
		3: {Draft: true},
		4: {Fork: true},
		5: {Author: "dependabot[bot]"},
	}})
	github.SetUpdatedAt("acme/shop", 2, time.Now().AddDate(0, 0, -15))
	github.SetCheck("acme/shop", github.Head("acme/shop", 1), "build", "success")
	github.Set("acme/Web_UI", fakegithub.Repo{Branches: deployable, Pulls: map[int]fakegithub.Pull{9: {}}})
	github.Set("acme/platform", fakegithub.Repo{Branches: map[string]fakegithub.Files{"main": {"README.md": "hello"}}, Pulls: map[int]fakegithub.Pull{
		1: {Files: fakegithub.Files{"services/mail/main.go": "package main"}},
		2: {Files: fakegithub.Files{"libraries/log/log.go": "package log"}},
		3: {Files: fakegithub.Files{"README.md": "goodbye"}},
	}})
	github.Set("acme/fleet", fakegithub.Repo{Branches: map[string]fakegithub.Files{"main": {"apps/cart/config.yaml": "{team: checkout, version: 1.0.0}"}}})
	return github
}

func TestExamples(t *testing.T) {
	acme(t)
	want := map[string]string{
		"addons.yaml":                       "ingress-paris metrics-paris",
		"fleet.yaml":                        "fleet-cart",
		"main-and-previews.yaml":            "shop-preview-1 shop-staging",
		"previews.yaml":                     "shop-pr-1 shop-pr-2 shop-pr-3 shop-pr-4 shop-pr-5 web-ui-pr-9",
		"rollout.yaml":                      "shop-asia shop-canary shop-europe shop-staging",
		"target.yaml":                       "gateway-asia gateway-europe",
		"pull-requests/comment.yaml":        "shop-pr-1 shop-pr-2 shop-pr-3 shop-pr-4 shop-pr-5",
		"pull-requests/filters.yaml":        "shop-pr-1",
		"pull-requests/idle-and-limit.yaml": "shop-pr-1 shop-pr-3 shop-pr-4",
		"pull-requests/parameters.yaml":     "pr-1-feature-search-19437442",
		"pull-requests/paths.yaml":          "billing-pr-2 mail-pr-1 mail-pr-2",
		"pull-requests/wait-for-check.yaml": "shop-pr-1",
	}
	got := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS("../../examples"), ".", func(name string, _ fs.DirEntry, err error) error {
		if example := path.Join("../../examples", name); path.Ext(name) == ".yaml" && !strings.HasPrefix(name, "fleet/") {
			require.Equal(t, "sets: 1, errors: 0, warnings: 0\n", run(t, 0, "validate", example).stdout, name)
			got[name] = strings.Join(rendered(t, example), " ")
		}
		return err
	}))
	require.Equal(t, want, got)
	run(t, 0, "validate", "../../examples") // as the README does
}
