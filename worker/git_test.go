package worker

import (
	"fmt"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/testing/cases"
	"github.com/deltaset/deltaset/internal/testing/gittest"
	"github.com/deltaset/deltaset/queue"
)

// newGitHarness has a set with an Application for each directory under apps, in a repository that is not on GitHub.
func newGitHarness(t *testing.T, url, revision string) *harness {
	h := newHarness(t)
	h.config.Transport = &http.Transport{}
	generator := fmt.Sprintf("{git: {repoURL: %q, revision: %q, directories: [{path: 'apps/*'}]}}", url, revision)
	h.applySet(testSet{name: "apps", generators: generator, appName: "{{.path.basename}}"})
	return h
}

func (h *harness) requireApps(problem string, names ...string) {
	h.Helper()
	want := states{}
	for _, name := range names {
		want[name] = desired.Apply
	}
	problems := h.requireStates("apps", want).Problems
	if problem == "" {
		require.Empty(h, problems)
	} else {
		require.Contains(h, fmt.Sprint(problems), problem)
	}
	require.Empty(h, h.takeRemoved())
}

func (h *harness) applyRepository(name, url, password, project string) {
	h.apply(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: %s, labels: {argocd.argoproj.io/secret-type: repository}},
  stringData: {url: %q, password: %q, project: %q}}`, name, url, password, project))
}

func (h *harness) applyProject(spec string) {
	h.apply("{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default}, spec: {" + spec + "}}")
}

func TestASubmoduleIsFetchedOnlyWhenItMoves(t *testing.T) {
	server := gittest.NewServer(t)
	deploy, apps, unreached := server.NewRepo("deploy"), server.NewRepo("apps"), server.NewRepo("unreached")
	first := apps.Commit(files{"cart/a": ""})
	deploy.Pin("apps", "../apps", first)
	deploy.Pin("vendor", "../unreached", first)
	deploy.Commit(nil)
	second := apps.Commit(files{"feed/a": ""})
	h := newGitHarness(t, deploy.URL, "HEAD")
	h.start()
	h.requireApps("", "cart")
	require.Len(t, apps.TakeFetches(), 1)

	deploy.Commit(files{"README": ""})
	h.pass(checks)
	deploy.Demand("for a while")
	h.pass(checks)
	h.requireApps("authentication required", "cart")
	deploy.Demand("")
	h.pass(retries)
	h.requireApps("", "cart")
	require.Empty(t, apps.TakeRequests())

	deploy.Pin("apps", "../apps", second)
	deploy.Commit(nil)
	h.pass(checks)
	h.requireApps("", "cart", "feed")
	fetches := apps.TakeFetches()
	require.Len(t, fetches, 1)
	require.Contains(t, fetches[0], "have "+first)

	deploy.Pin("apps", "../apps", deploy.Commit(nil))
	deploy.Commit(nil)
	h.pass(checks)
	h.requireApps("check that it is pushed", "cart", "feed")
	require.Empty(t, unreached.TakeRequests())
}

func TestCredentialsOfASubmoduleStayOnTheirHost(t *testing.T) {
	home, away := gittest.NewServer(t), gittest.NewServer(t)
	deploy, near, far := home.NewRepo("deploy"), home.NewRepo("near"), away.NewRepo("far")
	deploy.Demand("home")
	near.Demand("home")
	far.Demand("away")
	deploy.Pin("apps", "../near", near.Commit(files{"cart/a": ""}))
	deploy.Commit(nil)
	h := newGitHarness(t, deploy.URL, "HEAD")
	h.applyRepository("deploy", deploy.URL, "home", "")
	h.applyRepository("of-another-project", far.URL, "away", "other")
	h.start()
	h.requireApps("", "cart")

	deploy.Pin("apps", far.URL, far.Commit(files{"cart/a": "", "feed/a": ""}))
	deploy.Commit(nil)
	h.pass(checks)
	h.requireApps("authentication required", "cart")
	requests := far.TakeRequests()
	require.NotEmpty(t, requests)
	for _, request := range requests {
		require.Empty(t, request.Password)
	}
	h.applyRepository("far", far.URL, "away", "default")
	h.rest()
	h.requireApps("", "cart", "feed")

	near.Demand("its own")
	h.applyRepository("near", near.URL, "its own", "")
	deploy.Pin("apps", "../near", near.Commit(files{"feed/a": "", "shop/a": ""}))
	deploy.Commit(nil)
	h.pass(checks)
	h.requireApps("", "cart", "feed", "shop")
}

func TestACommitThatFailsItsCheckFreezesTheRows(t *testing.T) {
	deploy, key := gittest.NewServer(t).NewRepo("deploy"), gittest.NewKey(t, 0)
	deploy.Commit(files{"apps/cart/a": ""})
	deploy.Sign(key)
	h := newGitHarness(t, deploy.URL, "HEAD")
	h.applyProject(fmt.Sprintf("signatureKeys: [{keyID: %q}]", key.ID()))
	h.apply(gittest.KeysMap(key))
	h.start()
	h.requireApps("", "cart")

	deploy.Git("mv", "apps/cart", "apps/feed")
	unsigned := deploy.Commit(nil)
	h.pass(checks)
	h.requireApps("commit "+unsigned+" is not signed", "cart")
	h.start()
	h.requireApps("commit "+unsigned+" is not signed", "cart")

	deploy.Commit(files{"apps/cart/a": ""})
	deploy.Sign(key)
	h.pass(checks)
	h.requireApps("", "cart", "feed")
}

func TestAPinnedCommitIsCheckedAgainWhenTheProjectOrTheKeysChange(t *testing.T) {
	deploy, key := gittest.NewServer(t).NewRepo("deploy"), gittest.NewKey(t, 0)
	unsigned := deploy.Commit(files{"apps/cart/a": ""})
	deploy.Commit(nil)
	h := newGitHarness(t, deploy.URL, deploy.Sign(key))
	h.start()
	policy := func(url, mode string) {
		h.applyProject(fmt.Sprintf("sourceIntegrity: {git: {policies: [{repos: [{url: %q}], gpg: {mode: %s, keys: [%q]}}]}}", url, mode, key.ID()))
	}
	for _, step := range []struct {
		change  func()
		problem string
	}{
		{func() { policy("*", "head") }, "not in the ConfigMap"},
		{func() { h.apply(gittest.KeysMap(key)) }, ""},
		{func() { policy("*", "strict") }, unsigned},
		{func() { policy("*.git", "strict") }, ""},
		{func() { h.applyRepository("deploy", deploy.URL+".git", "", "") }, unsigned},
		{func() { policy("*", "deep") }, "unknown mode"},
		{func() { policy("*", "head") }, ""},
		{func() {
			h.delete(inputs.Ref{Kind: inputs.KindConfigMap, Namespace: cases.Namespace, Name: inputs.GPGKeysMap})
		}, "not in the ConfigMap"},
		{func() { policy("*", "none") }, ""},
	} {
		step.change()
		h.rest()
		h.requireApps(step.problem, "cart")
	}
}

func TestAnEventOfFormat1StillReplays(t *testing.T) {
	h, dir := newHarness(t), t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("../queue/testdata/format-1")))
	released, err := queue.Open(t.Context(), queue.Options{DataDir: dir, HistoryAge: 200 * 365 * 24 * time.Hour})
	require.NoError(t, err)
	defer released.Close()
	h.github.Set("acme/fleet", repo{Branches: branches{"main": {"a.yaml": "version: v1"}}})
	h.applySet(testSet{name: "fleet", generators: `{git: {repoURL: 'https://github.com/acme/fleet', revision: HEAD, files: [{path: a.yaml}]}}`, appName: "a", revision: "{{.version}}"})
	h.start()
	h.github.Edit("acme/fleet", func(r *repo) { r.Branches["main"]["a.yaml"] = "version: v2" })
	require.NoError(t, released.Events(t.Context(), time.Time{}, false, func(event queue.Event) {
		_, err := h.queue.Replay(t.Context(), event)
		require.NoError(t, err)
	}))
	h.await("the replayed push", func() bool { return h.revisionOf("fleet", "a") == "v2" })
}
