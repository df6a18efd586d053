package worker

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

// deployables is previews of the repositories that have a certain path, read as an App.
var deployables = testSet{
	name: "s", appName: previews.appName, revision: previews.revision,
	generators: strings.ReplaceAll(matrix(`{scmProvider: {github: {organization: acme, TOKEN}, filters: [{pathsExist: [deploy]}]}}`, pullsOfOuter),
		"TOKEN", "appSecretName: github-app"),
}

// stages reads nothing. It lets a worker come to rest before another set starts.
var stages = testSet{name: "stages", generators: twoStages, appName: "{{.stage}}"}

func service() repo {
	return repo{Branches: branches{"main": {"deploy/a.yaml": "", "README": ""}}, Pulls: map[int]pull{1: {}}}
}

// addServices adds svc0 and so on, and returns the states of their previews.
func (h *harness) addServices(count int) states {
	want := states{}
	for i := range count {
		h.github.Set(fmt.Sprint("acme/svc", i), service())
		want[fmt.Sprintf("svc%d-1", i)] = desired.Apply
	}
	return want
}

// repoCalls counts the REST requests about single repositories.
func (h *harness) repoCalls() (count int) {
	for _, request := range h.github.Requests() {
		if strings.Contains(request.Path, "/repos/") {
			count++
		}
	}
	return count
}

// awaitRevision waits for an Application of deployables, while other reads are held.
func (h *harness) awaitRevision(name, want string) {
	h.await(name+" at "+want, func() bool {
		records, _ := h.recordsOf(deployables.name)
		return strings.Contains(string(records[name].Application), want)
	})
}

// holdRequests keeps requests to matching paths waiting, until they are cancelled or released.
func (h *harness) holdRequests(pattern string) (release func()) {
	held, release := context.WithCancel(h.Context())
	h.github.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if regexp.MustCompile(pattern).MatchString(r.URL.Path) {
			select {
			case <-held.Done():
			case <-r.Context().Done():
			}
		}
		return false
	})
	return release
}

func TestStartsAndChecksReadInBulk(t *testing.T) {
	h := newHarness(t)
	const repos = 100
	want := h.addServices(repos)
	h.applySet(deployables)
	for name, do := range []func(){h.start, h.start, func() { h.pass(checks) }} {
		h.github.ResetRequests()
		do()
		require.True(t, h.requireStates("s", want).Known, name)
		require.Less(t, h.repoCalls(), repos/4, name)
		require.Positive(t, h.github.Counts().Queries, name)
	}
	require.Empty(t, h.takeRemoved())
}

func TestABulkAnswerThatIsWrongRemovesAndRevertsNothing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ pattern, replacement, appName string }{
		"no pull requests":          {pattern: `"nodes":\[\{"author.*?\}\],"totalCount":1`, replacement: `"nodes":[],"totalCount":0`},
		"no branch":                 {pattern: `"defaultBranchRef":.*?\}\},(.*?)"isEmpty":false`, replacement: `$1"isEmpty":true`},
		"no path":                   {pattern: `^(.*?"(repo\d)".*?)\{"type":"tree"\}(.*)\}\s*$`, replacement: `${1}null$3,"errors":[{"type":"NOT_FOUND","path":["$2","path0"]}]}`},
		"an older commit":           {pattern: `"headRefOid":"\w+"`, replacement: `"headRefOid":"older"`},
		"an older commit in a name": {pattern: `"headRefOid":"\w+"`, replacement: `"headRefOid":"older"`, appName: "{{.repository}}-{{.head_short_sha}}"},
		"an older branch":           {pattern: `"oid":"\w+"`, replacement: `"oid":"OLD"`},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t)
			h.addServices(8)
			older := h.github.BranchHead("acme/svc1", "main")
			h.github.Edit("acme/svc1", func(r *repo) { r.Branches["main"]["new"] = "" })
			set := deployables
			set.appName, set.revision = cmp.Or(c.appName, set.appName), "{{.sha}}-{{.head_sha}}"
			h.applySet(set)
			h.start()
			h.github.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
				if !strings.HasSuffix(r.URL.Path, "/graphql") {
					return false
				}
				answer := httptest.NewRecorder()
				h.github.Answer(answer, r)
				_, _ = w.Write(regexp.MustCompile(c.pattern).ReplaceAll(answer.Body.Bytes(), []byte(strings.Replace(c.replacement, "OLD", older, 1))))
				return true
			})
			h.github.ResetRequests()
			require.Empty(t, h.costOf(func() { h.pass(checks); h.start() }).stored)
			require.Positive(t, h.repoCalls(), "REST has been asked")
			_, summary := h.recordsOf("s")
			require.True(t, summary.Known)
		})
	}
}

func TestWhatWentDuringAnOutageIsRemovedOnceRESTAgrees(t *testing.T) {
	h := newHarness(t)
	want := h.addServices(8)
	h.applySet(deployables)
	h.start()
	h.stop()
	h.github.Edit("acme/svc1", func(r *repo) { delete(r.Pulls, 1) })
	h.github.Edit("acme/svc2", func(r *repo) { delete(r.Branches["main"], "deploy/a.yaml") })
	want["svc1-1"], want["svc2-1"] = desired.Closed, desired.Removed
	require.Subset(t, h.costOf(h.start).rest, []string{"/repos/acme/svc1/pulls", "/repos/acme/svc2/contents/deploy"})
	require.True(t, h.requireStates("s", want).Known)
}

func TestLabelsComeInRESTsOrderWhereASetCanSeeIt(t *testing.T) {
	h := newHarness(t)
	h.addServices(8)
	h.github.Edit("acme/svc3", func(r *repo) { r.Pulls[1] = pull{Labels: []string{"b", "c", "a"}} })
	set := deployables
	set.revision = `{{join "" .pr.labels}}`
	h.applySet(set)
	h.start()
	require.Equal(t, "bca", h.revisionOf("s", "svc3-1"))
	require.Empty(t, h.costOf(func() { h.start(); h.pass(checks) }).stored)
}

func TestAnEventIsServedWhereverAStartIs(t *testing.T) {
	t.Parallel()
	for name, held := range map[string]string{"in the list": "/orgs/acme/repos", "in a query": "/graphql"} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t)
			want := h.addServices(30)
			h.applySet(stages)
			h.start()
			release := h.holdRequests(held)
			h.applySet(deployables)
			h.await("the start to be held", func() bool { return strings.Contains(fmt.Sprint(h.github.Requests()), held) })
			for range 2 {
				h.post(h.github.Edit("acme/svc7", pushToPull(1)))
				h.awaitRevision("svc7-1", h.github.Head("acme/svc7", 1))
			}
			_, summary := h.recordsOf("s")
			require.False(t, summary.Known)
			release()
			h.rest()
			require.True(t, h.requireStates("s", want).Known)
			require.Equal(t, h.github.Head("acme/svc7", 1), h.revisionOf("s", "svc7-1"))
			require.Empty(t, h.takeRemoved())
		})
	}
}

func TestAnEventFromJustBeforeAStartIsServedFirst(t *testing.T) {
	h := newHarness(t)
	h.addServices(3)
	h.applySet(stages)
	h.start()
	h.holdRequests("/orgs/acme/repos")
	h.deliver(h.github.Edit("acme/svc1", pushToPull(1)))
	h.applySet(deployables)
	h.awaitRevision("svc1-1", h.github.Head("acme/svc1", 1))
}

func TestEventsOvertakeAReadOfTheWholeAccount(t *testing.T) {
	h := newHarness(t)
	want := h.addServices(8)
	h.applySet(deployables)
	h.start()
	release := h.holdRequests("/orgs/acme/repos|/graphql|/pulls$")
	h.post(h.github.Unsuspend())
	h.post(h.github.Edit("acme/svc1", pushToPull(1)))
	h.awaitRevision("svc1-1", h.github.Head("acme/svc1", 1))
	h.post(h.github.Edit("acme/svc2", func(r *repo) { delete(r.Pulls, 1) }))
	h.await("the closed pull request", func() bool {
		records, _ := h.recordsOf("s")
		return records["svc2-1"].State == desired.Closed
	})
	release()
	h.rest()
	want["svc2-1"] = desired.Closed
	require.True(t, h.requireStates("s", want).Known)
}

func TestAStartThatIsShortOfQuotaKeepsTheReserveForEvents(t *testing.T) {
	h := newHarness(t)
	h.addServices(100)
	h.github.SetLimits(fakegithub.Limits{Calls: 150, NoGraphQL: true})
	h.applySet(deployables)
	h.start()
	records, summary := h.recordsOf("s")
	require.Contains(t, summary.Problems[0].Message, "rate limit")
	unreached := 0
	for records[fmt.Sprintf("svc%d-1", unreached)].State != "" {
		unreached++
	}
	name := fmt.Sprint("svc", unreached)
	h.edit("acme/"+name, pushToPull(1))
	require.Equal(t, h.github.Head("acme/"+name, 1), h.revisionOf("s", name+"-1"))
	require.Zero(t, h.github.Counts().Refused)
}

func TestARepositoryThatComesOrGoesCostsItsOwnReads(t *testing.T) {
	h := newHarness(t)
	want := h.addServices(8)
	h.applySet(deployables)
	h.start()
	requireOnly := func(pattern string, deliveries []fakegithub.Delivery) {
		t.Helper()
		for _, path := range h.costOf(func() { h.deliver(deliveries) }).rest {
			require.Regexp(t, pattern, path)
		}
		h.requireStates("s", want)
	}
	h.github.Set("acme/new", service())
	want["new-1"] = desired.Apply
	requireOnly("^/repos/acme/new", h.github.AddToInstallation("acme/new"))
	want["svc1-1"] = desired.Removed
	requireOnly("^/repos/acme/svc1", h.github.Delete("acme/svc1"))
	want["svc2-1"] = desired.Unlisted
	requireOnly("^/repos/acme/svc2|^/orgs/acme/repos", h.github.RemoveFromInstallation("acme/svc2"))

	h.deliver(h.github.SelectRepositories("acme/new", "acme/svc0", "acme/svc3", "acme/svc4", "acme/svc5", "acme/svc6"))
	want["svc7-1"] = desired.Unlisted
	h.requireStates("s", want)

	h.holdRequests("/orgs/acme/repos")
	h.github.Edit("acme/svc7", pushToPull(1))
	h.post(h.github.AddToInstallation("acme/svc7"))
	h.awaitRevision("svc7-1", h.github.Head("acme/svc7", 1))
}

// countLiveReads counts the reads that are not paced, from now on.
func (h *harness) countLiveReads() *atomic.Int64 {
	var live atomic.Int64
	h.intercept = func(ctx context.Context, _ fact.Key) fact.Value {
		if source.TurnOf(ctx).Priority == source.Live {
			live.Add(1)
		}
		return nil
	}
	return &live
}

func TestAnEventHastensOnlyWhatItWaitsFor(t *testing.T) {
	t.Parallel()
	const many = 40
	held := func(h *harness, path string) {
		h.await(path, func() bool { return strings.Contains(fmt.Sprint(h.github.Requests()), path) })
	}
	// Each returns once reads wait, with the requests that it holds.
	for name, begin := range map[string]func(*harness) (release func()){
		"the files of other pull requests": func(h *harness) func() {
			h.github.Edit("acme/svc1", func(r *repo) {
				for number := 2; number <= many; number++ {
					r.Pulls[number] = pull{}
				}
			})
			h.applySet(deployables)
			h.rest()
			release, set := h.holdRequests(`/files`), deployables
			set.policy = "paths: [src]"
			h.applySet(set)
			held(h, "/files")
			return release
		},
		"the confirmations of other repositories": func(h *harness) func() {
			h.applySet(deployables)
			h.rest()
			release, set := h.holdRequests(`svc([^1]|1\d+)/`), deployables
			set.policy = "excludeAuthors: [dev]"
			h.github.ResetRequests()
			h.applySet(set)
			held(h, "/repos/")
			return release
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t)
			live := h.countLiveReads()
			h.addServices(many)
			h.applySet(stages)
			h.start()
			release := begin(h)
			h.post(h.github.Edit("acme/svc1", pushToPull(1)))
			h.await("the event", func() bool { return live.Load() > 0 })
			release()
			h.rest()
			require.Less(t, live.Load(), int64(10), "the pull request, its files, and its repository's three confirmations")
		})
	}
}

func TestTheBacklogOfAnOutageIsLeftToTheStart(t *testing.T) {
	h := newHarness(t)
	live, want := h.countLiveReads(), h.addServices(8)
	h.applySet(stages)
	h.start()
	release := h.holdRequests("/graphql")
	h.applySet(deployables)
	h.await("a query", func() bool { return strings.Contains(fmt.Sprint(h.github.Requests()), "graphql") })
	push := fact.Event{Kind: "push", Host: "github.com", Repo: "acme/svc1", Ref: "refs/heads/main", Received: h.clock.Now().Add(-time.Hour)}
	h.await("the branch to be asked for", func() bool { return h.worker.facts.Route(&push) > 0 })
	release()
	h.rest()
	h.requireStates("s", want)
	require.Zero(t, live.Load())
}

func TestOrdinaryRepositoriesStopNoDeletion(t *testing.T) {
	t.Parallel()
	for _, limits := range []fakegithub.Limits{{}, {NoGraphQL: true}} {
		t.Run(fmt.Sprint("REST only: ", limits.NoGraphQL), func(t *testing.T) {
			h := newHarness(t)
			h.github.SetLimits(limits)
			for name, spec := range map[string]repo{
				"mirror": {PullsOff: true}, "svc-ghsa-2c4f-6h8j-9mpq": {Unreadable: true},
				"huge": {Pulls: map[int]pull{1: {FilesFail: true}}}, "retired": {Pulls: map[int]pull{1: {Files: files{"src/a": ""}}}},
			} {
				spec.Branches = service().Branches
				h.github.Set("acme/"+name, spec)
			}
			set := deployables
			set.policy = "paths: [src]"
			h.applySet(set)
			h.start()
			h.edit("acme/retired", func(r *repo) { delete(r.Branches["main"], "deploy/a.yaml") })
			require.True(t, h.requireStates("s", states{"huge-1": desired.Apply, "retired-1": desired.Removed}).Known)

			h.github.Edit("acme/huge", func(r *repo) { r.Unreadable = true })
			h.start()
			require.False(t, h.requireStates("s", states{"huge-1": desired.Apply, "retired-1": desired.Removed}).Known, "this one has an Application")
		})
	}
}

func TestAnUnreadableRepositoryFreezesTheRowsThatItCouldOverride(t *testing.T) {
	h := newHarness(t)
	h.github.Set("acme/cart", service())
	h.applySet(testSet{name: "s", generators: merge("repository", `{list: {elements: [{repository: cart, branch: none}]}}`, acme), appName: "{{.repository}}", revision: "{{.branch}}"})
	h.start()
	h.github.Edit("acme/cart", func(r *repo) { r.Unreadable = true })
	h.start()
	require.Equal(t, "main", h.revisionOf("s", "cart"))
}

func TestALastingRefusalIsAskedAboutLessAndLess(t *testing.T) {
	h := newHarness(t)
	h.github.Fail(map[string]int{"/pulls": http.StatusForbidden})
	h.startAcme(testSet{name: "s", generators: shopPulls, appName: "pr-{{.number}}"})
	for range 14 {
		h.pass(checks)
	}
	require.Zero(t, h.costOf(func() { h.pass(checks - time.Second) }))
	require.Len(t, h.costOf(func() { h.pass(time.Second) }).rest, 1)
	h.github.Fail(nil)
	h.edit("acme/shop", pushToPull(1))
	h.requireStates("s", states{"pr-1": desired.Apply, "pr-2": desired.Apply})
}

func TestWebhooksReachASetWhoseHostIsOnlyInTheAppsSecret(t *testing.T) {
	h := newHarness(t)
	const host = "ghe.example.com"
	h.apply("{apiVersion: v1, kind: Secret, metadata: {name: github-app}, stringData: {githubAppEnterpriseBaseUrl: 'https://" + host + "/api/v3'}}")
	for _, name := range []string{"kept", "deleted", "hidden"} {
		h.github.Set(host+"/acme/"+name, service())
	}
	h.applySet(deployables)
	h.start()
	h.edit(host+"/acme/kept", pushToPull(1))
	require.Equal(t, h.github.Head(host+"/acme/kept", 1), h.revisionOf("s", "kept-1"))
	h.deliver(h.github.Delete(host + "/acme/deleted"))
	h.deliver(h.github.RemoveFromInstallation(host + "/acme/hidden"))
	h.requireStates("s", states{"kept-1": desired.Apply, "deleted-1": desired.Removed, "hidden-1": desired.Unlisted})
}

func TestAFineGrainedTokenWaitsForAStatusAndSaysSo(t *testing.T) {
	h := newHarness(t)
	h.apply("{apiVersion: v1, kind: Secret, metadata: {name: github-token}, stringData: {token: " + fakegithub.FineGrainedToken + "}}")
	h.github.Set("acme/shop", repo{Private: true, Branches: service().Branches, Pulls: map[int]pull{1: {}}})
	h.applySet(testSet{name: "s", generators: shopPulls, appName: "pr-{{.number}}", policy: "waitForCheck: build"})
	h.start()
	summary := h.requireStates("s", states{"pr-1": desired.Keep})
	require.Contains(t, strings.Join(summary.Warnings, ""), `only a commit status named "build" counts`)
	h.deliver(h.github.SetStatus("acme/shop", h.github.Head("acme/shop", 1), "build", "success"))
	h.requireStates("s", states{"pr-1": desired.Apply})
}
