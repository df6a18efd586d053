package fakegithub_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v53/github"
	"github.com/stretchr/testify/require"

	fake "github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

func start(t testing.TB, options ...fake.Option) *fake.Server {
	t.Helper()
	s, err := fake.New(options...)
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func shop() fake.Repo {
	return fake.Repo{
		Private:  true,
		Branches: map[string]fake.Files{"main": {"deploy/app.yaml": "one"}, "env/qa": {}},
		Pulls:    map[int]fake.Pull{1: {}, 2: {Renamed: map[string]string{"app.yaml": "deploy/app.yaml"}}},
	}
}

func clients(t *testing.T, s *fake.Server) (app, installation *github.Client) {
	t.Helper()
	signer, err := ghinstallation.NewAppsTransport(s.Transport().Clone(), fake.AppID, s.AppKey())
	require.NoError(t, err)
	return github.NewClient(&http.Client{Transport: signer}),
		github.NewClient(&http.Client{Transport: ghinstallation.NewFromAppsTransport(signer, fake.InstallationID)})
}

func event[E any](t *testing.T, sent []fake.Delivery) *E {
	t.Helper()
	require.Len(t, sent, 1)
	parsed, err := github.ParseWebHook(sent[0].Event, sent[0].Body)
	require.NoError(t, err)
	require.IsType(t, new(E), parsed)
	return parsed.(*E)
}

func TestREST(t *testing.T) {
	s, ctx := start(t, fake.WithHost("github.com")), t.Context()
	s.Set("acme/shop", shop())
	_, gh := clients(t, s)

	pulls, response, err := gh.PullRequests.List(ctx, "ACME", "shop", &github.PullRequestListOptions{ListOptions: github.ListOptions{PerPage: 1}})
	require.NoError(t, err)
	require.Equal(t, 2, response.NextPage)
	head := pulls[0].GetHead().GetSHA()
	require.Equal(t, s.Head("acme/shop", 2), head)

	files, _, err := gh.PullRequests.ListFiles(ctx, "acme", "shop", 2, nil)
	require.NoError(t, err)
	require.Equal(t, "deploy/app.yaml", files[0].GetPreviousFilename())
	_, dir, _, err := gh.Repositories.GetContents(ctx, "acme", "shop", "deploy", nil)
	require.NoError(t, err)
	require.Equal(t, "deploy/app.yaml", dir[0].GetPath())
	branch, _, err := gh.Repositories.GetBranch(ctx, "acme", "shop", "env/qa", false)
	require.NoError(t, err)
	require.Equal(t, s.BranchHead("acme/shop", "env/qa"), branch.GetCommit().GetSHA())

	require.Equal(t, head, event[github.CheckRunEvent](t, s.SetCheck("acme/shop", head, "build", "success")).CheckRun.GetHeadSHA())
	runs, _, err := gh.Checks.ListCheckRunsForRef(ctx, "acme", "shop", head, nil)
	require.NoError(t, err)
	require.Equal(t, "success", runs.CheckRuns[0].GetConclusion())
	require.Equal(t, "acme/shop", event[github.StatusEvent](t, s.SetStatus("acme/shop", head, "ci", "error")).Repo.GetFullName())
	status, _, err := gh.Repositories.GetCombinedStatus(ctx, "acme", "shop", head, nil)
	require.NoError(t, err)
	require.Equal(t, "failure", status.GetState())

	comment, _, err := gh.Issues.CreateComment(ctx, "acme", "shop", 1, &github.IssueComment{Body: new("first")})
	require.NoError(t, err)
	_, _, err = gh.Issues.EditComment(ctx, "acme", "shop", comment.GetID(), &github.IssueComment{Body: new("second")})
	require.NoError(t, err)
	require.Equal(t, []fake.Comment{{ID: comment.GetID(), Number: 1, Author: "deltaset[bot]", ViaApp: true, Body: "second"}}, s.Comments("acme/shop", 1))

	require.Equal(t, "shop", event[github.RepositoryEvent](t, s.Rename("acme/shop", "acme/store")).Changes.Repo.Name.GetFrom())
	repo, _, err := gh.Repositories.Get(ctx, "acme", "shop")
	require.NoError(t, err)
	require.Equal(t, "https://github.com/acme/store", repo.GetHTMLURL())
}

func TestStatuses(t *testing.T) {
	s := start(t, fake.WithHost("github.com"))
	s.Set("acme/shop", shop())
	_, gh := clients(t, s)
	var etag string
	get := func() int {
		request, err := gh.NewRequest(http.MethodGet, "repos/acme/shop", nil)
		require.NoError(t, err)
		request.Header.Set("If-None-Match", etag)
		response, err := gh.Do(t.Context(), request, nil)
		require.NotNil(t, response, err)
		etag = response.Header.Get("ETag")
		return response.StatusCode
	}
	require.Equal(t, []int{200, 304}, []int{get(), get()})
	require.Equal(t, fake.Counts{Billed: 2, NotModified: 1}, s.Counts(), "the token is billed too")
	s.Hide("acme/shop")
	require.Equal(t, 404, get())
	require.Equal(t, "suspend", event[github.InstallationEvent](t, s.Suspend()).GetAction())
	require.Equal(t, 403, get())
	s.RevokeTokens()
	require.Equal(t, 401, get())
	s.Fail(map[string]int{"/shop$": 502})
	require.Equal(t, 502, get())
	s.Intercept(func(http.ResponseWriter, *http.Request) bool { return true })
	require.Equal(t, 200, get())
}

func TestEverydayRepositories(t *testing.T) {
	odd := shop()
	odd.Fork, odd.Pulls[2] = true, fake.Pull{FilesFail: true}
	s, _ := withRepos(t, map[string]fake.Repo{"quiet": {PullsOff: true}, "shop": odd, "shop-ghsa-1": {Unreadable: true}})
	list := get(t, s, fake.Token, "/orgs/acme/repos")
	require.Equal(t, `[false,true,true]`, list.at(t, "*.has_pull_requests"))
	require.Equal(t, `[false,true,false]`, list.at(t, "*.fork"))
	for path, want := range map[string]int{
		"quiet": 200, "quiet/pulls": 404, "shop-ghsa-1": 404, "shop-ghsa-1/pulls": 404, "shop/pulls/1/files": 200, "shop/pulls/2/files": 422,
		"shop/commits/main/status": 200, "shop/commits/main/check-runs": 403,
	} {
		require.Equal(t, want, get(t, s, fake.FineGrainedToken, "/repos/acme/"+path).status, path)
	}
	require.Contains(t, get(t, s, fake.FineGrainedToken, shopPath+"/commits/main/check-runs").body, "Resource not accessible by personal access token")

	push := event[github.PushEvent](t, s.Edit("acme/shop", func(r *fake.Repo) { r.Branches["main"]["new"] = "" }))
	pushedAt := get(t, s, fake.Token, shopPath).at(t, "pushed_at")
	require.Greater(t, pushedAt, list.at(t, "1.pushed_at"))
	require.Equal(t, push.Repo.PushedAt.UTC().Format(`"`+time.RFC3339+`"`), pushedAt)
}

func TestInstallationRepositories(t *testing.T) {
	s, _ := withRepos(t, map[string]fake.Repo{"blog": {}, "shop": {}})
	check := func(sent []fake.Delivery, want, listed string) {
		t.Helper()
		e := event[github.InstallationRepositoriesEvent](t, sent)
		got := e.GetAction() + " " + e.GetRepositorySelection() + " " + e.Installation.Account.GetLogin()
		for _, r := range e.RepositoriesAdded {
			got += " +" + r.GetFullName()
		}
		for _, r := range e.RepositoriesRemoved {
			got += " -" + r.GetFullName()
		}
		require.Equal(t, want, got)
		require.Equal(t, listed, get(t, s, fake.Token, "/orgs/acme/repos").at(t, "*.name"))
	}
	check(s.AddToInstallation("acme/blog"), "added all acme +acme/blog", `["blog","shop"]`)
	check(s.SelectRepositories("acme/shop"), "removed selected acme", `["shop"]`)
	check(s.AddToInstallation("acme/blog"), "added selected acme +acme/blog", `["blog","shop"]`)
	check(s.RemoveFromInstallation("acme/shop"), "removed selected acme -acme/shop", `["blog"]`)
}

func TestGit(t *testing.T) {
	s, dir := start(t), t.TempDir()
	s.Set("acme/shop", shop())
	run := func(args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir, "-c", "http.proxy="}, args...)...)
		cmd.Env = []string{"GIT_TERMINAL_PROMPT=0", "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.CombinedOutput()
		return strings.TrimSpace(string(out)), err
	}
	git := func(args ...string) string {
		out, err := run(args...)
		require.NoError(t, err, out)
		return out
	}
	_, err := run("ls-remote", s.URL()+"/acme/shop")
	require.Error(t, err, "the repository is private")
	require.NotContains(t, git("clone", "--filter=blob:none", strings.Replace(s.URL(), "//", "//x:"+fake.Token+"@", 1)+"/acme/shop.git", "."), "filtering not recognized")
	first := git("rev-parse", "HEAD")

	push := event[github.PushEvent](t, s.Edit("acme/shop", func(r *fake.Repo) { r.Branches["main"]["deploy/app.yaml"] = "two" }))
	require.Equal(t, first, push.GetBefore())
	git("fetch")
	require.Equal(t, "two", git("show", push.GetAfter()+":deploy/app.yaml"))

	require.True(t, event[github.PushEvent](t, s.Rewind("acme/shop", "main", first)).GetForced())
	git("fetch")
	require.Equal(t, first, git("rev-parse", "origin/main"))
}

func TestRedelivery(t *testing.T) {
	s, ctx := start(t), t.Context()
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := github.ValidatePayload(r, []byte("secret")); err != nil {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer hook.Close()
	s.SetHook(hook.URL, "secret")
	sent := s.Set("acme/shop", shop())
	s.Miss(sent[0])
	s.Miss(sent[1])

	app, _ := clients(t, s)
	_, response, err := app.Apps.ListHookDeliveries(ctx, &github.ListCursorOptions{PerPage: 1})
	require.NoError(t, err)
	rows, _, err := app.Apps.ListHookDeliveries(ctx, &github.ListCursorOptions{Cursor: response.Cursor})
	require.NoError(t, err)
	require.Equal(t, sent[0].ID, rows[0].GetGUID())
	_, _, err = app.Apps.RedeliverHookDelivery(ctx, rows[0].GetID())
	require.ErrorAs(t, err, new(*github.AcceptedError))
	last := s.Attempts()[2]
	require.Equal(t, fake.Attempt{Delivery: sent[0], Status: 200, At: last.At, Redelivery: true}, last)

	s.RotateKey()
	_, _, err = app.Apps.Get(ctx, "")
	require.ErrorContains(t, err, "401")
}

func TestManifest(t *testing.T) {
	s := start(t)
	client := &http.Client{Transport: s.Transport()}
	response, err := client.PostForm(s.URL()+"/organizations/acme/settings/apps/new?state=s1",
		url.Values{"manifest": {`{"name": "My App", "url": "https://example.com", "redirect_url": "https://example.com/done"}`}})
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	back := response.Request.URL.Query()
	require.Equal(t, "s1", back.Get("state"))
	require.Equal(t, "acme", s.Manifest().Organization)

	app, _, err := github.NewClient(client).Apps.CompleteAppManifest(t.Context(), back.Get("code"))
	require.NoError(t, err)
	require.Equal(t, string(s.AppKey()), app.GetPEM())
	_, _, err = github.NewClient(client).Apps.CompleteAppManifest(t.Context(), back.Get("code"))
	require.ErrorContains(t, err, "404")
}

func BenchmarkSetUpDemo(b *testing.B) {
	repo := fake.Repo{Branches: shop().Branches, Pulls: map[int]fake.Pull{1: {}, 2: {}, 3: {}, 4: {}, 5: {}}}
	for b.Loop() {
		s := start(b)
		for i := range 200 {
			s.Set(fmt.Sprint("acme/repo-", i), repo)
		}
	}
}
