package worker

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
	"github.com/deltaset/deltaset/internal/testing/fakeforge"
)

func TestForgeContractAnEventReadsOnePullRequestOrRef(t *testing.T) {
	onEachForge(t, func(h *forgeHarness) {
		h.serve(h.previews(""))
		requireCost := func(about string, change fakeforge.Change, want int) {
			h.Helper()
			require.NotEmpty(h, change.Deliveries, about)
			h.announce(change)
			require.Len(h, h.forge.TakeRequests(), want, about)
		}
		open := 1
		if h.is(fact.AzureDevOps) {
			open = 2 // and its labels
		}
		edit := func(edit func(*forgeRepo)) fakeforge.Change { return h.forge.Edit("acme/shop", edit) }
		requireCost("opening", edit(func(r *forgeRepo) { r.Pulls[2] = forgePull{} }), open)
		requireCost("a commit", edit(func(r *forgeRepo) { r.Pulls[2] = forgePull{Commit: fakeforge.Commit{Rev: 1}} }), open)
		require.Equal(h, h.forge.Head("acme/shop", 2), h.revisionOf("previews", "shop-2"))
		requireCost("closing", edit(func(r *forgeRepo) { r.Pulls[1] = forgePull{State: "merged"} }), 1)
		h.requireStates("previews", states{"shop-1": desired.Closed, "shop-2": desired.Apply, "cart-1": desired.Apply})
		requireCost("the default branch", edit(func(r *forgeRepo) { r.Branches["main"] = fakeforge.Commit{Rev: 1} }), 1)
		requireCost("another branch", edit(func(r *forgeRepo) { r.Branches["topic"] = fakeforge.Commit{} }), 0)
		requireCost("another owner", h.forge.Set("other/shop", forgeRepo{Branches: forgeBranches{"main": {}}, Pulls: map[int]forgePull{3: {}}}), 0)
		h.pass(retries)
		require.Empty(h, h.forge.TakeRequests(), "no event was taken for one that the API lags behind")

		h.applySet(h.branches())
		h.rest()
		h.forge.TakeRequests()
		requireCost("a watched branch", edit(func(r *forgeRepo) { r.Branches["topic"] = fakeforge.Commit{Rev: 1} }), 1)
		h.announce(h.forge.Set("acme/blog", forgeRepo{Branches: forgeBranches{"main": {}}}))
		for _, request := range h.forge.TakeRequests() {
			require.Regexp(h, `blog|/projects/4/`, request, "a new repository reads no other, and not the list")
		}
		h.requireWanted("branches", "shop-main", "shop-topic", "cart-main", "blog-main")
	})
}

func TestForgeContractAnAPIThatLagsIsAskedAgain(t *testing.T) {
	onEachForge(t, func(h *forgeHarness) {
		h.serve(h.shopPulls(""))
		next := forgePull{Commit: fakeforge.Commit{Rev: 1}}
		push := h.forge.Edit("acme/shop", func(r *forgeRepo) { r.Pulls[1] = next })
		want := h.forge.Head("acme/shop", 1)
		h.forge.Edit("acme/shop", func(r *forgeRepo) { r.Pulls[1] = forgePull{} })
		h.announce(push)
		require.NotEqual(h, want, h.revisionOf("shop", "pr-1"), "an event says only where to look")
		h.forge.Edit("acme/shop", func(r *forgeRepo) { r.Pulls[1] = next })
		h.pass(time.Second)
		require.Equal(h, want, h.revisionOf("shop", "pr-1"))
	})
}

func TestForgeContractEveryPageIsReadAndAPartialListDeletesNothing(t *testing.T) {
	onEachForge(t, func(h *forgeHarness) {
		// Rows are given for the pull requests at the ends of the list, and at the starts of each forge's second page.
		count, edges := 110, []int{1, 41, 51, 101, 110}
		if h.is(fact.AzureDevOps) { // which gives the newest first
			count, edges = 1010, []int{1, 10, 1010}
		}
		h.forge.Edit("acme/shop", func(r *forgeRepo) {
			for i := 2; i <= count; i++ {
				r.Pulls[i], r.Branches[fmt.Sprint("b", i)] = forgePull{Title: "filler"}, fakeforge.Commit{}
			}
			for _, number := range edges {
				r.Pulls[number] = forgePull{}
			}
		})
		wantPulls := forge.Each(edges, func(number int) string { return fmt.Sprint("pr-", number) })
		pulls := testSet{name: "shop", generators: h.pulls("shop", "filters: [{titleMatch: ^Change}]"), appName: "pr-{{.number}}", revision: "a"}
		branches := h.branches()
		branches.generators = h.scm("allBranches: true", "filters: [{branchMatch: '^(b10|main)$'}]")
		isLaterPage := regexp.MustCompile(`page=[2-9]|start=[1-9]|skip=[1-9]|continuationToken`).MatchString

		// One that closes during the walk shifts the others, and hides the first of the next page.
		var once sync.Once
		h.forge.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
			if address := r.URL.RequestURI(); isLaterPage(address) && !strings.Contains(address, "branches") && !strings.Contains(address, "refs") {
				once.Do(func() { h.forge.Edit("acme/shop", func(r *forgeRepo) { r.Pulls[20] = forgePull{State: "closed"} }) })
			}
			return false
		})
		h.serve(pulls, branches)
		h.requireWanted("shop", wantPulls...)
		h.requireWanted("branches", "shop-b10", "shop-main", "cart-main")

		for _, answer := range []string{"502", "404", "200 {}", "200 <html>", "200 null"} {
			h.forge.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
				var status int
				var body string
				if _, _ = fmt.Sscan(answer, &status, &body); !isLaterPage(r.URL.RequestURI()) {
					return false
				}
				w.WriteHeader(status)
				fmt.Fprint(w, body)
				return true
			})
			h.pass(checks)
			require.Equal(h, 1, h.requireWanted("shop", wantPulls...).Unknown, answer)
			require.Equal(h, 1, h.requireWanted("branches", "shop-b10", "shop-main", "cart-main").Unknown, answer)
		}
		h.recover()
		require.True(h, h.requireWanted("shop", wantPulls...).Known)
		require.Empty(h, h.takeRemoved())
	})
}

func TestForgeContractARateLimitStopsRequestsUntilItEnds(t *testing.T) {
	onEachForge(t, func(h *forgeHarness) {
		h.others.Clock = h.clock
		h.serve(h.shopPulls(""))
		h.forge.SetLimit(2, 50*time.Second)
		names := []string{"pr-1"}
		for number := 2; number < 8; number++ {
			h.send(h.forge.Edit("acme/shop", func(r *forgeRepo) { r.Pulls[number] = forgePull{} }).Deliveries)
			h.rest()
			names = append(names, fmt.Sprint("pr-", number))
		}
		_, summary := h.recordsOf("shop")
		require.Contains(h, summary.Problems[0].Message, h.forge.Forge.String()+"'s rate limit is reached")
		for range 4 {
			h.pass(10 * time.Second)
		}
		require.LessOrEqual(h, len(h.forge.TakeRequests()), 3, "at most one runs into the limit")
		h.pass(21 * time.Second)
		require.True(h, h.requireWanted("shop", names...).Known)
		require.Empty(h, h.takeRemoved())
	})
}

func TestForgeContractTheLastOfAQuotaIsForEvents(t *testing.T) {
	t.Parallel()
	for _, kind := range []fact.Forge{fact.GitLab, fact.BitbucketCloud} { // the others do not say what is left
		t.Run(string(kind), func(t *testing.T) {
			h := newForgeHarness(t, kind)
			h.others.Clock = h.clock
			set := h.shopPulls("")
			set.generators = h.pulls("shop", "requeueAfterSeconds: 10")
			h.serve(set)
			h.forge.SetLimit(20, time.Hour)
			for rev := range 17 {
				h.setPull("acme/shop", 1, forgePull{Commit: fakeforge.Commit{Rev: rev + 1}})
			}
			h.forge.TakeRequests()
			h.clock.Step(10 * time.Second) // the check falls due, and waits
			h.send(h.forge.Edit("acme/shop", func(r *forgeRepo) { r.Pulls[2] = forgePull{} }).Deliveries)
			h.await("the event", func() bool { records, _ := h.recordsOf("shop"); return len(records) == 2 })
			require.Len(t, h.forge.TakeRequests(), 1)
		})
	}
}

func TestForgeContractLostAccessDeletesNothing(t *testing.T) {
	onEachForge(t, func(h *forgeHarness) {
		h.serve(h.previews(""), h.shopPulls(""), h.branches())
		requireWhole := func(about string) {
			h.Helper()
			h.recover()
			require.True(h, h.requireStates("previews", wanted("shop-1", "cart-1")).Known, about)
			require.True(h, h.requireStates("shop", wanted("pr-1")).Known, about)
			require.True(h, h.requireStates("branches", wanted("shop-main", "cart-main")).Known, about)
			h.requireNothingDeleted(about)
		}
		losses := map[string]func(*forgeRepo, bool){"hidden": func(r *forgeRepo, lost bool) { r.Hidden = lost }}
		if h.is(fact.GitLab) {
			losses["only a guest"] = func(r *forgeRepo, lost bool) { r.Guest = lost }
		} else if h.is(fact.AzureDevOps) {
			losses["disabled"] = func(r *forgeRepo, lost bool) { r.Disabled = lost }
		}
		for about, lose := range losses {
			closing := h.forge.Edit("acme/shop", func(r *forgeRepo) { r.Pulls[1] = forgePull{State: "closed"} })
			h.forge.Edit("acme/shop", func(r *forgeRepo) { r.Pulls[1] = forgePull{}; lose(r, true) })
			h.announce(closing) // which can no longer be confirmed
			h.pass(checks)
			h.start()
			h.pass(checks)
			if about != "only a guest" {
				h.requireStates("previews", states{"shop-1": desired.Unlisted, "cart-1": desired.Apply})
			}
			require.Equal(h, 1, h.requireStates("shop", wanted("pr-1")).Unknown, about)
			h.start()
			h.forge.Edit("acme/shop", func(r *forgeRepo) { lose(r, false) })
			h.pass(retries) // the repository answers again before its list is next read
			requireWhole(about)
		}

		h.setToken("revoked-token")
		h.rest()
		summary := h.requireStates("shop", wanted("pr-1"))
		require.Contains(h, summary.Problems[0].Message, h.forge.Forge.String()+" answered 401")
		require.NotContains(h, summary.Problems[0].Message, "revoked-token")
		h.setToken(fakeforge.Token)
		requireWhole("a revoked token")

		for _, body := range []string{"", "null", "{}", "[{}]", `{"value": [{}], "values": [{}], "isLastPage": true}`, "<html>"} {
			for _, status := range []int{http.StatusOK, http.StatusNonAuthoritativeInfo, http.StatusNotModified, http.StatusForbidden} {
				h.answerWith("/", status, body)
				h.pass(checks)
			}
		}
		requireWhole("odd answers")
	})
}

func TestForgeContractOnlyAnAnnouncedDeletionReleasesAHold(t *testing.T) {
	onEachForge(t, func(h *forgeHarness) {
		h.serve(h.previews(""))
		deletion := h.forge.Delete("acme/cart")
		h.recover()
		h.requireStates("previews", states{"shop-1": desired.Apply, "cart-1": desired.Unlisted})

		// The same id at GitHub, and on the other forges, is another repository.
		h.github.Set("acme/other", repo{})
		h.github.Set("acme/cart", repo{})
		h.deliver(h.github.Delete("acme/cart"))
		for _, kind := range slices.DeleteFunc(slices.Clone(fakeforge.Forges), func(kind fact.Forge) bool { return h.is(kind) }) {
			other := fakeforge.New(h, kind, fakeforge.Options{})
			other.Set("acme/shop", forgeRepo{})
			other.Set("acme/cart", forgeRepo{})
			h.setWebhookKeys(fakeforge.WebhookKeys(kind, forgeSecret))
			h.rest()
			h.forge.TakeRequests()
			h.send(other.Delete("acme/cart").Deliveries)
			h.rest()
			require.Empty(h, h.forge.TakeRequests(), kind)
		}
		h.requireNothingDeleted("other forges' deletions")

		h.announce(deletion)
		want := desired.Removed
		if h.is(fact.BitbucketServer) { // which announces none
			want = desired.Unlisted
		}
		h.requireStates("previews", states{"shop-1": desired.Apply, "cart-1": want})
	})
}

func TestForgeContractADeletionCountsOnlyOnceTheRepositoryIsGone(t *testing.T) {
	onEachForge(t, func(h *forgeHarness) {
		h.serve(h.previews(""))
		other := fakeforge.New(h, h.forge.Forge, fakeforge.Options{}) // whose first repository has the id of acme/shop
		other.Set("elsewhere/blog", forgeRepo{})
		h.announce(other.Delete("elsewhere/blog"))
		h.requireStates("previews", wanted("shop-1", "cart-1"))
		require.Empty(h, h.takeRemoved())
	})
}

func TestForgeContractAForgedWebhookChangesNothing(t *testing.T) {
	onEachForge(t, func(h *forgeHarness) {
		h.serve(h.shopPulls(""))
		closing := h.forge.Edit("acme/shop", func(r *forgeRepo) { r.Pulls[1] = forgePull{State: "closed"} }).Deliveries[0]
		h.forge.Edit("acme/shop", func(r *forgeRepo) { r.Pulls[1] = forgePull{} })
		for _, kind := range fakeforge.Forges {
			if !h.is(kind) {
				h.setWebhookKeys(fakeforge.WebhookKeys(kind, "another-forges"))
			}
		}
		unproved := closing.Request(webhookURL, forgeSecret)
		unproved.Header = closing.Header.Clone()
		forged := []*http.Request{unproved, closing.Request(webhookURL, "guess"), closing.Request(webhookURL, ""), closing.Request(webhookURL, "another-forges")}
		if !h.is(fact.Gitea) { // which Argo CD checks with GitHub's
			forged = append(forged, closing.Request(webhookURL, h.config.Inputs.WebhookSecrets()[0]))
		}
		for i, request := range forged {
			require.Equal(h, http.StatusUnauthorized, h.receive(request).Code, i)
		}
		h.rest()
		require.Empty(h, h.forge.TakeRequests())

		h.announce(fakeforge.Change{Deliveries: []fakeforge.Delivery{closing}})
		h.requireStates("shop", wanted("pr-1")) // a proved one is still only a hint

		none := fakeforge.WebhookKeys(h.forge.Forge, "")
		none["webhook.github.secret"] = ""
		h.setWebhookKeys(none)
		for _, secret := range []string{"", forgeSecret} {
			answer := h.receive(closing.Request(webhookURL, secret))
			require.GreaterOrEqual(h, answer.Code, http.StatusUnauthorized)
			if secret != "" {
				require.Contains(h, answer.Body.String(), "no webhook secret for "+h.forge.Forge.String())
			}
		}
	})
}

func TestForgeContractThePolicyAndTheScopesWork(t *testing.T) {
	onEachForge(t, func(h *forgeHarness) {
		cart := fakeforge.Commit{Files: []string{"cart/a.go"}}
		h.forge.Edit("acme/shop", func(r *forgeRepo) {
			r.Pulls = map[int]forgePull{
				1: {Commit: cart, Passed: []string{"build"}}, 2: {Commit: cart, Draft: true}, 3: {Commit: cart, Fork: true}, 4: {Commit: cart, Author: "bot"},
				5: {Commit: fakeforge.Commit{Files: []string{"feed/a.go"}}, Labels: []string{"stale"}},
				6: {Commit: fakeforge.Commit{Files: []string{"feed/b.go"}}, Renamed: map[string]string{"feed/b.go": "cart/b.go"}, Passed: []string{"lint"}},
			}
		})
		named := func(name, policy string) testSet {
			set := h.shopPulls(policy)
			set.name = name
			return set
		}
		scoped := h.previews("")
		scoped.revision = "{{.scm.branch}} {{.pr.branch}} {{.pr.draft}} {{.pr.fork}} {{ne .pr.head_repository `` }} {{.pr.url | base}}"
		h.serve(named("kinds", "{drafts: skip, forks: skip, excludeAuthors: [bot], limit: 2}"), named("paths", "paths: [cart/**]"),
			named("checked", "waitForCheck: build"), named("labels", "excludeLabels: [stale]"), named("idle", "idleFor: 1d"), scoped)
		h.requireWanted("kinds", "pr-1", "pr-5")
		h.requireWanted("paths", "pr-1", "pr-2", "pr-3", "pr-4", "pr-6")
		require.Equal(h, "main change-3 false true true 3", h.revisionOf("previews", "shop-3"))
		require.Equal(h, "main change-2 true false true 2", h.revisionOf("previews", "shop-2"))

		passed := h.forge.Head("acme/shop", 1)
		require.Equal(h, 5, h.requireWanted("checked", "pr-1", "pr-2", "pr-3", "pr-4", "pr-5", "pr-6").Waiting)
		h.setPull("acme/shop", 1, forgePull{Commit: fakeforge.Commit{Rev: 1}})
		require.Equal(h, passed, h.revisionOf("checked", "pr-1"))
		h.setPull("acme/shop", 1, forgePull{Commit: fakeforge.Commit{Rev: 1}, Passed: []string{"build"}})
		require.Equal(h, h.forge.Head("acme/shop", 1), h.revisionOf("checked", "pr-1"))

		requireRefused := func(set, key string) {
			h.Helper()
			summary := h.requireWanted(set)
			require.True(h, summary.Refused)
			require.Contains(h, summary.Problems[0].Message, key+" cannot be served on "+h.forge.Forge.String())
		}
		if h.is(fact.BitbucketServer, fact.BitbucketCloud) {
			requireRefused("labels", "excludeLabels")
		} else {
			h.requireWanted("labels", "pr-1", "pr-2", "pr-3", "pr-4", "pr-6")
		}
		if h.is(fact.AzureDevOps) {
			requireRefused("idle", "idleFor")
			return
		}
		h.requireWanted("idle", "pr-1", "pr-2", "pr-3", "pr-4", "pr-5", "pr-6")
		h.pass(25 * time.Hour)
		h.setPull("acme/shop", 2, forgePull{})
		h.requireWanted("idle", "pr-2")
	})
}

func TestGitLabKeepsMergeRequestsInTheStatesThatAreAskedFor(t *testing.T) {
	h := newForgeHarness(t, fact.GitLab)
	h.forge.Set("acme/team/deep", forgeRepo{Branches: forgeBranches{"main": {}}, Pulls: map[int]forgePull{1: {}}})
	inState := func(name, state string) testSet {
		generator := h.fill("{pullRequest: {gitlab: {project: Acme/Team/Deep, api: API, tokenRef: REF, pullRequestState: '" + state + "'}}}")
		return testSet{name: name, generators: generator, appName: "mr-{{.number}}", revision: "a"}
	}
	byID := testSet{name: "by-id", appName: "{{.repository}}", revision: "{{.organization}}"}
	byID.generators = h.fill(fmt.Sprintf("{scmProvider: {gitlab: {group: '%d', includeSubgroups: true, topic: live, api: API, tokenRef: REF}}}", fakeforge.GroupID("acme")))
	h.serve(inState("any", ""), inState("opened", "opened"), inState("merged", "merged"), byID)
	h.setPull("acme/team/deep", 1, forgePull{State: "merged"})
	h.requireStates("any", wanted("mr-1"))
	h.requireStates("opened", states{"mr-1": desired.Closed})
	h.requireStates("merged", wanted("mr-1"))
	h.forge.TakeRequests()
	h.pass(retries)
	require.Empty(t, h.forge.TakeRequests(), "a merged one that is listed is no lag")

	h.announce(h.forge.Set("acme/team/new", forgeRepo{Branches: forgeBranches{"main": {}}, Topics: []string{"live"}}))
	require.Equal(t, "acme/team", h.revisionOf("by-id", "new"))
	h.change("acme/team/new", func(r *forgeRepo) { r.Topics = nil })
	h.requireStates("by-id", states{"new": desired.Removed}) // and is not held as lost access
}
