package main

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/gittest"
)

// directoriesOf is a set with an Application for each directory under apps.
func directoriesOf(t *testing.T, repo *gittest.Repo) string {
	generator := fmt.Sprintf("git: {repoURL: %q, revision: HEAD, directories: [{path: 'apps/*'}]}", repo.URL)
	return edited(t, plainSet, plainGenerator, generator, "{{.name}}", "{{.path.basename}}")
}

func TestCommandsReadSubmodules(t *testing.T) {
	server := gittest.NewServer(t)
	deploy, apps := server.NewRepo("deploy"), server.NewRepo("apps")
	deploy.Pin("apps", "../apps", apps.Commit(gittest.Files{"cart/config.yaml": "{}"}))
	deploy.Commit(nil)
	apps.Commit(gittest.Files{"feed/config.yaml": "{}"})
	text := directoriesOf(t, deploy)
	set, checkout := file(t, text), "--repo="+deploy.URL+"="+deploy.Dir
	require.Equal(t, []string{"app-cart"}, rendered(t, set))
	require.Contains(t, run(t, 0, "explain", "apps/cart", set).stdout, "app-cart")
	require.Equal(t, []string{"app-cart"}, rendered(t, set, checkout))
	require.Equal(t, []string{"app-cart", "app-feed"}, rendered(t, set, "--repo="+apps.URL+"="+apps.Dir))
	deploy.Git("clone", apps.Dir, "apps")
	require.Equal(t, []string{"app-cart", "app-feed"}, rendered(t, set, checkout))

	byFiles := file(t, edited(t, text, "directories: [{path: 'apps/*'}]", "files: [{path: 'apps/*/config.yaml'}]"))
	require.Contains(t, run(t, 0, "render", byFiles).stderr, "sees no file of the submodule apps")
	require.Equal(t, []string{"app-cart"}, rendered(t, byFiles, "--enable-new-git-file-globbing"))

	require.Empty(t, rendered(t, set, file(t,
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {applicationsetcontroller.enable.git.submodule: 'false'}}")))
	t.Setenv("ARGOCD_GIT_MODULES_ENABLED", "False")
	require.Empty(t, rendered(t, set))
	require.Equal(t, []string{"app-cart"}, rendered(t, set, "--enable-git-submodules"))
}

func TestCommandsVerifySignatures(t *testing.T) {
	deploy, key := gittest.NewServer(t).NewRepo("deploy"), gittest.NewKey(t, 0)
	unsigned := deploy.Commit(gittest.Files{"apps/cart/a": ""})
	text := directoriesOf(t, deploy) + "---\n" + gittest.KeysMap(key) + fmt.Sprintf(`
---
{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default}, spec: {signatureKeys: [{keyID: %q}]}}`, key.ID())
	set, fault := file(t, text), "commit "+unsigned+" is not signed"
	run(t, 0, "validate", set)
	require.Contains(t, run(t, 2, "render", set).stderr, fault)
	compared := run(t, 2, "diff", set, "--against", file(t, plainSet))
	require.Contains(t, compared.stdout+compared.stderr, fault)
	explained := runWithInput(t, "", "explain", "apps/cart", set)
	require.Contains(t, explained.stdout+explained.stderr, fault)
	require.Contains(t, run(t, 0, "render", set, "--repo", deploy.URL+"="+deploy.Dir).stderr, "are not verified")
	require.Equal(t, []string{"app-cart"}, rendered(t, file(t, edited(t, text, "project: default", `project: '{{"default"}}'`))))

	t.Setenv("ARGOCD_GPG_ENABLED", "no")
	require.Equal(t, []string{"app-cart"}, rendered(t, set))
	t.Setenv("ARGOCD_GPG_ENABLED", "0")
	require.Contains(t, run(t, 2, "render", set).stderr, "ARGOCD_GPG_ENABLED")

	deploy.Sign(key)
	t.Setenv("ARGOCD_GPG_ENABLED", "true")
	require.Equal(t, []string{"app-cart"}, rendered(t, set))
}
