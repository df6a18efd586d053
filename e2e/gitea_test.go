package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func (s *installation) waitRevision(name, want string) {
	s.Helper()
	proctest.Eventually(s, func(c assert.TestingT) {
		if app := s.kube.Applications(s, s.namespace)[name]; assert.NotNil(c, app, name) {
			revision, _, _ := unstructured.NestedString(app.Object, "spec", "source", "targetRevision")
			assert.Equal(c, want, revision)
		}
	})
}

func TestARealGiteaDrivesApplicationsByItsWebhooks(t *testing.T) {
	s := newInstallation(t)
	g := startGitea(t)
	g.call("POST /orgs", `{"username": "acme"}`)
	for _, name := range []string{"blog", "cart", "shop"} { // two pages
		g.call("POST /orgs/acme/repos", `{"name": %q, "auto_init": true, "private": %t}`, name, name != "blog")
	}
	s.putSecret(s.namespace, argo.MainSecret, "webhook.gogs.secret", "giteas-own-secret")
	s.putSecret(s.namespace, "gitea", "token", g.token)
	access := fmt.Sprintf("owner: acme, api: %q, tokenRef: {secretName: gitea, key: token}", g.api)
	pulls := "{pullRequest: {continueOnRepoNotFoundError: true, gitea: {repo: '{{.repository}}', " + access + "}}}"
	s.applySet("previews", "{matrix: {generators: [{scmProvider: {gitea: {"+access+"}}}, "+pulls+"]}}", "{{.repository}}-{{.number}}", "{{.head_sha}}")
	s.applySet("sites", fmt.Sprintf(`{git: {repoURL: "%s/acme/blog.git", revision: HEAD, files: [{path: "sites/*"}]}}`, g.url), "{{.path.filename | trimSuffix `.json`}}", "a")
	server := s.serve("--requeue-after", "1h")
	s.waitCondition("previews", argo.ResourcesUpToDate, "")
	s.waitCondition("sites", argo.ResourcesUpToDate, "")
	g.call("POST /orgs/acme/hooks", `{"type": "gitea", "active": true, "config": {"url": %q, "content_type": "json", "secret": "giteas-own-secret"},
		"events": ["create", "delete", "push", "pull_request", "pull_request_label", "pull_request_sync", "repository", "status"]}`, server.WebhookURL(t))
	g.takeRequests()
	requireOneRead := func(about string) {
		t.Helper()
		require.Equal(t, []string{"GET /api/v1/repos/acme/shop/pulls/1"}, g.takeRequests(), about)
	}

	first := g.push("acme/shop", "main", "feature/search", "search.go")
	// Gitea handles a push a moment later, and would tell of it again if the pull request were open by then.
	proctest.Eventually(t, func(c assert.TestingT) {
		assert.Regexp(c, "push +acme/shop refs/heads/feature/search on Gitea", proctest.Output(t, append([]string{"events"}, s.queue...)...))
	})
	g.call("POST /repos/acme/shop/pulls", `{"title": "Search", "head": "feature/search", "base": "main"}`)
	s.waitRevision("shop-1", first)
	requireOneRead("opening")
	s.waitRevision("shop-1", g.push("acme/shop", "feature/search", "feature/search", "more.go"))
	requireOneRead("a push")
	s.waitFresh()
	g.takeRequests()
	g.call("PATCH /repos/acme/shop/pulls/1", `{"state": "closed"}`)
	s.waitApps()
	requireOneRead("closing")

	g.push("acme/blog", "main", "main", "sites/first.json")
	s.waitApps("first")

	s.annotate(argo.KindSet, "previews", argo.PullRequestsAnnotation, new("{paths: [app/**], waitForCheck: build}"))
	s.annotate(argo.KindSet, "previews", argo.ReportAnnotation, new("comment"))
	g.call("POST /orgs/acme/repos", `{"name": "feed", "auto_init": true, "private": true}`)
	head := g.push("acme/feed", "main", "fix", "app/fix.go")
	g.call("POST /repos/acme/feed/pulls", `{"title": "Fix", "head": "fix", "base": "main"}`)
	requireComment := func(text string) {
		t.Helper()
		proctest.Eventually(t, func(c assert.TestingT) {
			comments := string(g.call("GET /repos/acme/feed/issues/1/comments", ""))
			assert.Equal(c, 1, strings.Count(comments, "deltaset:"), comments)
			assert.Contains(c, comments, text)
		})
	}
	requireComment("waiting for a check")
	g.call("POST /repos/acme/feed/statuses/"+head, `{"context": "build", "state": "success"}`)
	s.waitRevision("feed-1", head)
	requireComment(head[:7])
	require.Contains(t, proctest.Output(t, s.args("explain", g.url+"/acme/feed/pulls/1")...), "Application feed-1")

	g.call("DELETE /repos/acme/feed", "")
	s.waitApps("first")
	require.False(t, slices.ContainsFunc([]string{g.token, "giteas-own-secret"}, func(secret string) bool { return strings.Contains(server.Log(), secret) }))
}
