package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

const credentialCure = "set GITHUB_TOKEN, or pass --github-app-id and --github-app-key-file"

// repositorySet has an Application for each repository of acme, of which shop is private.
func repositorySet(t *testing.T, access string) string {
	return edited(t, plainSet, plainGenerator, "scmProvider: {github: {organization: acme"+access+"}, cloneProtocol: https}",
		"{{.name}}", "{{slugify .repository}}", "https://git.example.com/shop", "'{{.url}}'")
}

func previewSet(t *testing.T, repo, more string) string {
	return edited(t, plainSet, plainGenerator, "pullRequest: {github: {owner: acme, repo: "+repo+"}"+more+"}", "{{.name}}", "{{.number}}",
		"https://git.example.com/shop", "https://github.com/acme/"+repo+", targetRevision: '{{.head_sha}}'")
}

// install puts the set shop into a new namespace with the Applications that it gives now, and returns the flags for it.
func install(t *testing.T, set string) []string {
	cluster := kubetest.Shared(t)
	namespace := cluster.Namespace(t)
	cluster.Apply(t, namespace, set)
	cluster.Apply(t, namespace, edited(t, run(t, 0, "render", file(t, set)).stdout, "  namespace: argocd\n", fmt.Sprintf(
		"  ownerReferences: [{apiVersion: %s, kind: ApplicationSet, name: shop, uid: %s, controller: true, blockOwnerDeletion: true}]\n",
		argo.APIVersion, cluster.Get(t, namespace, argo.KindSet, "shop").GetUID())))
	return []string{"--kubeconfig", cluster.Kubeconfig, "-n", namespace}
}

// refused requires that diff gives no answer, and returns why.
func refused(t *testing.T, args ...string) string {
	t.Helper()
	got := run(t, 2, append([]string{"diff"}, args...)...)
	require.Empty(t, got.stdout)
	return got.stderr
}

func TestDiffWithNoCredential(t *testing.T) {
	github := acme(t)
	app := []string{"--github-app-id=42", "--github-app-key-file", file(t, string(github.AppKey()))}
	for _, text := range []string{repositorySet(t, ""), previewSet(t, "shop", ", continueOnRepoNotFoundError: true")} {
		t.Setenv("GITHUB_TOKEN", fakegithub.Token)
		live, set := install(t, text), file(t, text)
		t.Setenv("GITHUB_TOKEN", "")
		require.Contains(t, refused(t, live...), credentialCure)
		require.Contains(t, refused(t, set, "--against", set), credentialCure)
		require.Regexp(t, "warning: .*"+credentialCure, run(t, 0, "render", set).stderr)
		require.Regexp(t, "warning: .*"+credentialCure, run(t, 0, "explain", "acme/shop", set).stderr)
		require.Empty(t, run(t, 0, slices.Concat([]string{"diff"}, live, app)...).stderr)

		t.Setenv("GITHUB_TOKEN", fakegithub.Token)
		require.Contains(t, changed(t, 1, append(live, "--github-anonymous")...)[0], "delete")
	}

	t.Setenv("GITHUB_TOKEN", "")
	public := file(t, previewSet(t, "platform", ", continueOnRepoNotFoundError: true"))
	require.Empty(t, run(t, 0, "diff", public, "--against", public).stderr)
	require.NotContains(t, run(t, 0, "explain", "acme/platform", file(t, repositorySet(t, ""))).stderr, "warning")
	require.Contains(t, run(t, 2, append([]string{"render", public, "--github-anonymous"}, app...)...).stderr, "not both")
	for _, access := range []string{", appSecretName: app", ", tokenRef: {secretName: github, key: token}"} {
		set := file(t, repositorySet(t, access))
		require.Contains(t, refused(t, set, "--against", public, "--github-anonymous"), credentialCure)
		require.Contains(t, rendered(t, append([]string{set}, app...)...), "app-shop")
	}
}

func TestATeamsSetIsReadAsTheControllerReadsIt(t *testing.T) {
	acme(t)
	cluster := kubetest.Shared(t)
	own, team := cluster.Namespace(t), cluster.Namespace(t)
	cluster.Apply(t, team, repositorySet(t, ""))
	require.Equal(t, []string{"create app-fleet", "create app-platform", "create app-web-ui"},
		changed(t, 1, "--kubeconfig", cluster.Kubeconfig, "-n", own, "--applicationset-namespaces", team))
}

func TestDiffWithATokenThatSeesLess(t *testing.T) {
	github := acme(t)
	repos, previews := repositorySet(t, ""), previewSet(t, "shop", ", continueOnRepoNotFoundError: true")
	liveRepos, livePreviews := install(t, repos), install(t, previews)
	saved := file(t, run(t, 0, "render", file(t, repos)).stdout)
	require.Contains(t, run(t, 0, append([]string{"diff"}, liveRepos...)...).stderr, "with GITHUB_TOKEN, so this is its view")
	narrower := file(t, edited(t, repos, "cloneProtocol: https", "cloneProtocol: https, filters: [{repositoryMatch: '^[^s]'}]"))
	require.Equal(t, []string{"delete app-shop"}, changed(t, 1, append([]string{narrower}, liveRepos...)...))

	require.Equal(t, []string{"create app-shop"}, changed(t, 1, append([]string{file(t, repos), "--against", narrower}, liveRepos...)...), "the cluster's Applications are on neither side")

	github.Hide("acme/shop")
	for _, args := range [][]string{liveRepos, livePreviews, {file(t, repos), "--against", saved}} {
		require.Contains(t, refused(t, args...), "GITHUB_TOKEN cannot see acme/shop, from which the Application app-")
	}
}

func TestDiffWithTheTokenOfAWorkflow(t *testing.T) {
	github := acme(t)
	t.Setenv("GITHUB_TOKEN", "ghs_workflow")
	set := file(t, repositorySet(t, ""))
	reaches := func(count int) {
		github.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			r.Header.Set("Authorization", "Bearer "+fakegithub.Token)
			if r.URL.Path != "/installation/repositories" {
				return false
			}
			fmt.Fprintf(w, `{"total_count": %d, "repository_selection": "selected"}`, count)
			return true
		})
	}
	reaches(1)
	require.Contains(t, refused(t, set, "--against", set), "was issued for one repository")
	named := file(t, previewSet(t, "shop", ""))
	require.Empty(t, run(t, 0, "diff", named, "--against", named).stderr)
	reaches(4)
	require.Contains(t, run(t, 0, "diff", set, "--against", set).stderr, "with GITHUB_TOKEN, so this is its view")
}

func TestDiffWithANamespaceThatCannotBeListed(t *testing.T) {
	cluster := kubetest.Shared(t)
	own, team := cluster.Namespace(t), cluster.Namespace(t)
	grant := func(namespace, resources string) {
		cluster.Apply(t, namespace, fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader}
rules: [{apiGroups: ['*'], resources: [%s], verbs: [list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: reader, namespace: %s}]`, resources, own))
	}
	secretless := cluster.Namespace(t)
	grant(own, "'*'")
	grant(secretless, "applicationsets, applications")
	cluster.Apply(t, own, plainSet)
	cluster.Apply(t, team, plainSet)
	cluster.Apply(t, secretless, repositorySet(t, ", tokenRef: {secretName: github, key: token}"))
	reader := []string{"--kubeconfig", cluster.KubeconfigFor(t, own, "reader"), "--applicationset-namespaces"}
	command := func(status int, args ...string) string {
		t.Helper()
		return run(t, status, slices.Concat(args[1:], reader, args[:1])...).stderr
	}
	words := "the ApplicationSets of the namespace " + team + " cannot be listed"
	require.Contains(t, command(2, team, "diff"), "error: "+words)
	require.Contains(t, command(0, team, "explain", "app-a"), "warning: "+words)
	require.Contains(t, command(1, team, "diff", file(t, plainSet)), "warning: "+words, "it has no bearing on this set")

	standIn(t)
	require.Contains(t, command(2, secretless, "diff"), "the Secret "+secretless+"/github cannot be read")

	elsewhere := file(t, edited(t, plainSet, "annotations: {}", "namespace: "+team))
	require.Contains(t, refused(t, elsewhere, "--kubeconfig", cluster.Kubeconfig, "-n", own), "--applicationset-namespaces")
}

func TestDiffNeedsWhatAGeneratorRefersTo(t *testing.T) {
	const config = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: placement}, data: {apiVersion: example.com/v1, kind: placements, matchKey: name}}\n"
	const undecided = "---\n{apiVersion: example.com/v1, kind: Placement, metadata: {name: shop}}\n"
	decided := edited(t, plainSet, plainGenerator, "clusterDecisionResource: {configMapRef: placement, name: shop}")
	for want, text := range map[string]string{
		"the ConfigMap plugin is not among the files":    edited(t, plainSet, plainGenerator, "plugin: {configMapRef: {name: plugin}}"),
		"the ConfigMap placement is not among the files": decided,
		"no decision resource matches":                   decided + config,
		"the Placement shop has no status":               decided + config + undecided,
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel() // a failed read is tried again after a pause
			require.Contains(t, refused(t, file(t, text), knownClusters(t, "oslo"), "--against", file(t, plainSet)), want)
		})
	}
	require.Contains(t, run(t, 0, "render", file(t, decided+config+undecided), knownClusters(t)).stderr, "has no status")
}

func TestDiffWithACheckoutThatNothingReads(t *testing.T) {
	acme(t)
	checkout := fleetURL + "=" + fleetDir
	require.Contains(t, refused(t, fleet, "--against", fleet, "--repo", fleetURL+"t="+fleetDir), "no git generator names "+fleetURL+"t")
	require.Contains(t, refused(t, fleet, "--repo", checkout, "--against", fleetURL+"t="+fleetDir), "no git generator names "+fleetURL+"t")
	plain := file(t, plainSet)
	require.Empty(t, run(t, 1, "diff", fleet, "--against", plain, "--repo", checkout).stderr, "one side reads it")
	require.Empty(t, run(t, 1, "diff", plain, "--against", fleet, "--repo", checkout).stderr, "one side reads it")
}

func TestSettingsAmongTheFiles(t *testing.T) {
	settings := func(data string) string {
		return file(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {"+data+"}}")
	}
	noDeletions := settings("applicationsetcontroller.policy: create-update")
	onlyA := file(t, edited(t, plainSet, ", {name: b}", ""))
	require.Empty(t, changed(t, 0, onlyA, noDeletions, "--against", file(t, plainSet)))
	require.Empty(t, changed(t, 0, onlyA, "--against", file(t, plainSet), "--against", noDeletions))
	require.Equal(t, []string{"delete app-b"}, changed(t, 1, onlyA, noDeletions, "--against", file(t, plainSet), "--policy=sync"))
	require.Empty(t, changed(t, 0, append([]string{onlyA, noDeletions}, install(t, plainSet)...)...))

	elsewhere := file(t, edited(t, read(t, noDeletions), "metadata: {", "metadata: {namespace: gitops, "))
	require.Contains(t, refused(t, onlyA, elsewhere, "--against", onlyA), "give --namespace gitops")

	checkout := []string{"--repo", fleetURL + "=" + folder(t, map[string]string{"apps/a.yaml": "name: a", "apps/old/b.yaml": "name: b"})}
	set := file(t, edited(t, plainSet, plainGenerator, "git: {repoURL: '"+fleetURL+"', revision: main, files: [{path: apps/*.yaml}]}"))
	newGlobs := settings("applicationsetcontroller.enable.new.git.file.globbing: 'true'")
	require.Equal(t, []string{"app-a"}, rendered(t, append(checkout, set, newGlobs)...))
	require.Equal(t, []string{"delete app-b"}, changed(t, 1, append(checkout, set, newGlobs, "--against", set, "--against", settings(""))...))
	require.Equal(t, []string{"create app-b"}, changed(t, 1, append(checkout, set, settings(""), "--against", set, "--against", newGlobs)...))
}

func TestAPreviewWhoseNewestCommitWaits(t *testing.T) {
	github := acme(t)
	text := edited(t, previewSet(t, "shop", ""), "annotations: {}", "annotations: {deltaset.io/pull-requests: 'waitForCheck: build'}")
	short := edited(t, text, "head_sha", "head_short_sha")
	live, liveShort, shown := install(t, text), install(t, short), github.Head("acme/shop", 1)
	github.Edit("acme/shop", func(r *fakegithub.Repo) { r.Pulls[1] = fakegithub.Pull{Branch: "feature/search", Rev: 1} })
	newest := github.Head("acme/shop", 1)
	next := func(set string) string { return file(t, edited(t, set, "path: deploy", "path: next")) }

	got := explained(t, append([]string{"app-1"}, live...)...)
	require.Contains(t, got, "commit "+shown+" waiting "+newest)
	require.Contains(t, got, "head_sha: "+shown)
	require.Contains(t, explained(t, append([]string{"app-3"}, live...)...), "commit none")
	for _, args := range [][]string{{file(t, text)}, liveShort} {
		require.Regexp(t, "commit not known.* waiting "+newest, explained(t, append([]string{"app-1"}, args...)...))
	}

	require.Empty(t, changed(t, 0, live...))
	changes := changesOf(t, 1, append([]string{next(text)}, live...)...)
	require.Len(t, changes, 1)
	require.Len(t, changes[0].Fields, 1, "the commit stays")

	const words = "acme/shop#1"
	require.Contains(t, run(t, 0, append([]string{"diff"}, liveShort...)...).stderr, words)
	require.Contains(t, refused(t, append([]string{next(short)}, liveShort...)...), words)
	require.Contains(t, run(t, 0, "diff", file(t, text), "--against", file(t, text)).stderr, words)
	require.Contains(t, refused(t, next(text), "--against", file(t, text)), words)
	require.Contains(t, refused(t, t.TempDir(), "--against", file(t, text), "--fail-on-delete"), words)
}

func TestExplainFindsAPreviewsCommitInTheQueue(t *testing.T) {
	const shop = "127.0.0.1/acme/shop"
	github := standIn(t)
	github.Set(shop, fakegithub.Repo{Branches: map[string]fakegithub.Files{"main": {"a": "b"}}, Pulls: map[int]fakegithub.Pull{1: {}, 2: {}}})
	shown := github.Head(shop, 1)
	github.SetCheck(shop, shown, "build", "success")
	sets, out, data := folder(t, map[string]string{"shop.yaml": edited(t, previewSet(t, "shop", ""),
		"annotations: {}", "annotations: {deltaset.io/pull-requests: 'waitForCheck: build'}", "owner: acme", "api: '"+github.API()+"', owner: acme",
	)}), t.TempDir(), t.TempDir()
	controller := serveFiles(t, sets, out, data)
	proctest.Eventually(t, func(c assert.TestingT) { assert.FileExists(c, filepath.Join(out, "app-1.yaml")) })
	controller.Stop(t)
	github.Edit(shop, func(r *fakegithub.Repo) { r.Pulls[1] = fakegithub.Pull{Rev: 1} })

	got := explained(t, "app-1", sets, "--data-dir", data)
	require.Contains(t, got, "commit "+shown+" waiting "+github.Head(shop, 1))
	require.Contains(t, got, "head_sha: "+shown)
	require.Regexp(t, "commit not known.* waiting "+github.Head(shop, 2), explained(t, "app-2", sets, "--data-dir", data))
}

func TestExplainTakesNamesAsDiffPrintsThem(t *testing.T) {
	acme(t)
	inTarget := edited(t, plainSet, "}}'\n", "}}'\n      annotations: {deltaset.io/target: asia}\n", "annotations: {}", "namespace: team")
	sets := []string{file(t, plainSet), file(t, inTarget), "-n", "argocd"}
	for subject, want := range map[string][]string{
		"app-a": {"argocd", "team"}, "argocd/app-a": {"argocd"}, "asia:app-a": {"team"}, "team/asia:app-a": {"team"}, "team/app-a": {"team"},
		"other/app-a": nil, "europe:app-a": nil, "argocd/asia:app-a": nil,
	} {
		got := explained(t, append([]string{subject}, sets...)...)
		require.Equal(t, len(want), strings.Count(got, "parameters name: a"), subject)
		for _, namespace := range want {
			require.Contains(t, got, "set "+namespace+"/shop", subject)
		}
	}

	likeItsOwner := []string{file(t, repositorySet(t, "")), "-n", "acme"}
	require.Contains(t, explained(t, append([]string{"acme/app-shop"}, likeItsOwner...)...), "repository: shop")
	require.Contains(t, explained(t, append([]string{"acme/shop"}, likeItsOwner...)...), "Application app-shop")

	live := install(t, plainSet)
	require.Contains(t, explained(t, append([]string{live[3] + "/app-b", file(t, edited(t, plainSet, ", {name: b}", ""))}, live...)...), "no row gives it")
}
