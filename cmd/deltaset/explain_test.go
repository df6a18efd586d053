package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
)

// explained returns what `deltaset explain` prints, on one line.
func explained(t *testing.T, args ...string) string {
	t.Helper()
	return strings.Join(strings.Fields(run(t, 0, append([]string{"explain"}, args...)...).stdout), " ")
}

func TestExplainNamesTheCause(t *testing.T) {
	github := acme(t)
	github.Set("acme/old", fakegithub.Repo{Archived: true, Branches: map[string]fakegithub.Files{"main": {"a": "b"}}})
	github.Set("acme/empty", fakegithub.Repo{})
	github.Set("acme/flaky", fakegithub.Repo{Branches: map[string]fakegithub.Files{"main": {"a": "b"}}})
	github.Fail(map[string]int{"flaky/pulls": http.StatusInternalServerError})
	github.Edit("acme/fleet", func(r *fakegithub.Repo) { r.Branches["main"]["apps/bad/config.yaml"] = "a: [" })
	set := func(generator, name string, edits ...string) string {
		return edited(t, plainSet, append([]string{plainGenerator, generator, "{{.name}}", name}, edits...)...)
	}
	pulls := func(more string, edits ...string) string {
		return set("pullRequest: {github: {owner: acme, repo: shop"+more+"}", "{{.number}}", edits...)
	}
	policy := func(text string) string {
		return pulls("}", "annotations: {}", fmt.Sprintf("annotations: {%s: %q}", argo.PullRequestsAnnotation, text))
	}
	repos := func(more string) string {
		return set(matrix("scmProvider: {github: {organization: acme"+more+"}", "pullRequest: {github: {owner: acme, repo: '{{.repository}}'}}"), "{{slugify .repository}}-{{.number}}")
	}
	filter := func(text string) string { return repos("}, filters: [{" + text + "}]") }
	files := func(more string) string {
		return set("git: {repoURL: '"+fleetURL+"', revision: main, files: [{path: apps/*/config.yaml}"+more+"]}", "{{.path.basename}}")
	}
	for _, c := range []struct{ subject, set, want string }{
		{"app-1", pulls("}"), "Application app-1 set argocd/shop row pullRequest.* from pull request acme/shop#1 commit " + github.Head("acme/shop", 1) + " parameters .*branch: feature/search"},
		{"https://github.com/acme/shop/pull/1", pulls("}"), "^Application app-1 .* commit \\w+$"},
		{"acme/Web_UI", filter("pathsExist: [deploy]"), "^Application app-web-ui-9 .* commit \\w+$"},
		{"acme/shop#2", pulls(", labels: [preview]}"), `dropped by .*github.labels: it lacks the label "preview"`},
		{"acme/shop#2", pulls("}, filters: [{branchMatch: ^feature}]"), `dropped by .*filters\[0\].branchMatch: .* "change-2"`},
		{"acme/shop#2", pulls("}, filters: [{targetBranchMatch: dev}, {titleMatch: fix}]"), `dropped by .*\[0\].targetBranchMatch: .*\[1\].titleMatch`},
		{"acme/shop#2", pulls("}", "  template:", "    selector: {matchLabels: {number: '1'}}\n  template:"), `dropped by .*selector: number In`},
		{"acme/shop#3", policy("drafts: skip"), "dropped by .*drafts: it is a draft"},
		{"acme/shop#4", policy("forks: skip"), "dropped by .*forks: it comes from a fork"},
		{"acme/shop#2", policy("excludeLabels: [stale]"), `dropped by .*excludeLabels: it has the label "stale"`},
		{"acme/shop#5", policy("excludeAuthors: ['dependabot[bot]']"), "dropped by .*excludeAuthors: it is by dependabot"},
		{"acme/shop#1", policy("paths: [docs/**]"), "dropped by .*paths: it changes no file"},
		{"acme/shop#2", policy("idleFor: 14d"), "dropped by .*idleFor: it was last updated"},
		{"acme/shop#3", policy("limit: 2"), "dropped by .*limit: 2 older"},
		{"acme/shop#3", policy("waitForCheck: build"), `frozen .*waitForCheck: "build" has not succeeded`},
		{"acme/shop#1", policy("draft: skip"), `because .*unknown key "draft"`},
		{"acme/shop#99", pulls("}"), "because .*no such pull request open"},
		{"acme/other#1", pulls("}"), "because no set .* reads that repository"},
		{"acme/shop#1", filter("repositoryMatch: ^web"), "dropped by .*repositoryMatch"},
		{"acme/shop", filter("labelMatch: live"), "dropped by .*labelMatch"},
		{"acme/shop", filter("branchMatch: dev"), "dropped by .*branchMatch"},
		{"acme/platform#1", filter("pathsExist: [deploy]"), "dropped by .*pathsExist: branch main has no deploy"},
		{"acme/shop", filter("repositoryMatch: shop, pathsDoNotExist: [deploy]"), "dropped by .*pathsDoNotExist"},
		{"acme/old", repos(", excludeArchivedRepos: true}, filters: [{repositoryMatch: old}]"), "dropped by .*is archived"},
		{"acme/empty", filter("repositoryMatch: empty"), "dropped by .*has no branch main"},
		{"acme/secret", filter("repositoryMatch: secret"), "because .*acme/secret is not among .* that its credential can see"},
		{"acme/flaky#1", filter("repositoryMatch: flaky"), "frozen .*500"},
		{"./apps/cart/config.yaml", files(""), "^Application app-cart .* commit " + github.BranchHead("acme/fleet", "main")},
		{"apps/bad/config.yaml", files(""), "frozen .*want a YAML or JSON map"},
		{"apps/bad/config.yaml", files(", {path: apps/bad/*, exclude: true}"), `dropped by .*excluded by the pattern "apps/bad/\*"`},
		{"apps/cart/values.yaml", files(", {path: apps/bad/*, exclude: true}"), "because .*matches no pattern"},
		{"acme/shop#1", pulls("}", "{{.number}}", `{{fail "no"}}`), "frozen spec.template.metadata.name"},
		{"acme/shop#1", pulls("}", "{{.number}}", "same"), "frozen app-same: 5 rows give this name"},
		{"app-a", edited(t, plainSet, "{name: in-cluster}", "{}"), "frozen .*the destination has no name"},
		{"app-a", edited(t, plainSet, "{}", "{deltaset.io/paused: 'true'}"), "frozen the set has the annotation deltaset.io/paused"},
	} {
		t.Run(c.want, func(t *testing.T) { require.Regexp(t, c.want, explained(t, c.subject, file(t, c.set))) })
	}
}

func TestAQuestionAboutOneRepositoryReadsOnlyThatOne(t *testing.T) {
	github := acme(t)
	got := run(t, 0, "explain", "acme/shop#1", "../../examples/previews.yaml")
	require.Contains(t, got.stdout, "Application shop-pr-1")
	require.Contains(t, got.stderr, "only acme/shop was read")
	for _, request := range github.Requests() {
		require.Contains(t, request.Path, "/repos/acme/shop")
	}

	github.ResetRequests()
	require.NotContains(t, run(t, 0, "explain", "shop-pr-1", "../../examples/previews.yaml").stderr, "was read")
	require.NotEmpty(t, github.Queries(), "a question about anything else reads in bulk")

	filesOfEach := edited(t, plainSet, plainGenerator, matrix("scmProvider: {github: {organization: acme}, cloneProtocol: https, filters: [{repositoryMatch: fleet}]}",
		"git: {repoURL: '{{.url}}', revision: main, directories: [{path: apps/*}]}"), "{{.name}}", "{{.path.basename}}")
	require.Contains(t, explained(t, "apps/cart", file(t, filesOfEach)), "Application app-cart", "it only looks like a repository")
}

func TestExplainWhatTheWriterLeavesAlone(t *testing.T) {
	cluster := kubetest.Shared(t)
	const (
		ours   = "ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, name: shop, uid: x, controller: true}]"
		paused = ours + ", annotations: {deltaset.io/paused: 'true'}"
	)
	policy := edited(t, plainSet, "  template:", "  syncPolicy: {applicationsSync: create-only}\n  template:")
	for _, c := range []struct{ name, metadata, set, status, want string }{
		{"app-a", ours, plainSet, "", "^Application app-a set \\S+ row list.0. > [^:]* parameters name: a$"},
		{"app-a", paused, plainSet, "", "frozen the live Application has the annotation deltaset.io/paused"},
		{"app-a", ours, policy, "", "frozen .* forbids updates"},
		{"app-a", edited(t, ours, "shop", "other"), plainSet, "", "frozen the ApplicationSet other owns"},
		{"app-a", "", edited(t, plainSet, "default", "absent"), "", `frozen .*project "absent" does not exist`},
		{"app-a", "", edited(t, plainSet, "}}'\n", "}}'\n      annotations: {deltaset.io/target: asia}\n"), "", `frozen there is no target "asia"`},
		{"app-c", ours, plainSet, "", "due to be deleted"},
		{"app-c", paused, plainSet, "", "no row gives it, but the live Application has the annotation"},
		{"app-c", ours, policy, "", "no row gives it, but .* forbids deletions"},
		{"app-c", ours, edited(t, plainSet, "name: b", "name: B!"), "", "stays while rows are unknown: .*is no valid name"},
		{"app-c", ours, plainSet, "1 deletions are held: 1 by the brake. To release them: list-00. Applications: app-c", "waits for `deltaset approve`: .* by the brake"},
		{"app-c", "", plainSet, "", "because no set gives an Application of that name"},
	} {
		t.Run(c.want, func(t *testing.T) {
			namespace := cluster.Namespace(t)
			cluster.Apply(t, namespace, fmt.Sprintf("%s---\n{apiVersion: %s, kind: Application, spec: {}, metadata: {name: %s, %s}}", c.set, argo.APIVersion, c.name, c.metadata))
			cluster.Patch(t, namespace, argo.KindSet, "shop", fmt.Sprintf("status: {conditions: [{type: DeletionsHeld, status: 'True', reason: Brake, message: %q}]}", c.status), "status")
			require.Regexp(t, c.want, explained(t, c.name, "--kubeconfig", cluster.Kubeconfig, "-n", namespace))
		})
	}
}

func TestExplainAsDocumented(t *testing.T) {
	acme(t)
	const example = "examples/pull-requests/filters.yaml"
	require.Contains(t, read(t, "../../docs/looking-inside.md"), "$ deltaset explain acme/shop#3 "+example+"\n"+run(t, 0, "explain", "acme/shop#3", "../../"+example).stdout+"```")
}
