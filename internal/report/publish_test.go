package report

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

func TestOneCommentThroughAPullRequestsLife(t *testing.T) {
	r := newRig(t, true)
	for i, stage := range []struct {
		state State
		text  string
	}{
		{State{Previews: []Preview{{Name: "web-1"}}}, "| `web-1` | waiting for a check | – | – | – |"},
		{healthIs("Healthy"), "| `web-1` | `0123456` | `Synced` | `Healthy` | – |"},
		{State{Errors: []string{"the template failed"}}, "\n\n    the template failed"},
		{State{Ended: desired.Closed}, "Removed: this pull request was closed"},
		{healthIs("Missing"), "Missing"},
		{State{Ended: desired.Removed}, "Removed: the set no longer"},
	} {
		r.show(web, stage.state)
		r.show(web, stage.state)
		require.Contains(t, r.only("acme/web", 1).Body, stage.text)
		require.Equal(t, i+1, r.writes())
	}
	require.Empty(t, r.sets[web.Key()])
}

func TestEachSetHasItsOwnComment(t *testing.T) {
	r := newRig(t, false)
	r.show(newSet("web-2", ""), healthIs("Healthy"))
	r.show(web, healthIs("Healthy"))
	require.Len(t, r.hub.Comments("acme/web", 1), 2)
}

func TestRestartFindsOnlyOurOwnComment(t *testing.T) {
	for name, asApp := range map[string]bool{"App": true, "token": false} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, asApp)
			for range 101 { // more than a page
				r.hub.AddComment("acme/web", 1, "someone", marker(web.Key()))
			}
			r.hub.AddComment("acme/web", 1, fakegithub.TokenUser, "> "+marker(web.Key()))
			others := r.hub.Comments("acme/web", 1)
			r.show(web, healthIs("Progressing"))
			r.start()
			r.show(web, healthIs("Progressing"))
			require.Equal(t, 1, r.writes())
			r.show(web, healthIs("Healthy"))
			comments := r.hub.Comments("acme/web", 1)
			require.Equal(t, others, comments[:len(comments)-1])
			require.Contains(t, comments[len(others)].Body, "Healthy")
		})
	}
}

func TestAnotherCredentialsCommentIsKeptIfItHasTheProof(t *testing.T) {
	r, set := newRig(t, true), newSet("web", "")
	set.UID = "known to the cluster alone"
	r.hub.AddComment("acme/web", 1, "someone", marker(web.Key())+proofOf(web, r.pull("web", 1)))
	r.show(set, healthIs("Progressing"))
	r.hub.AddComment("acme/web", 1, "someone", r.hub.Comments("acme/web", 1)[1].Body)
	bodies := func() (healthy []bool) {
		for _, comment := range r.hub.Comments("acme/web", 1) {
			healthy = append(healthy, strings.Contains(comment.Body, "Healthy"))
		}
		return healthy
	}
	r.options.AppID = 0
	r.start()
	r.show(set, healthIs("Healthy"))
	require.Equal(t, []bool{false, true, false}, bodies())

	r.hub.Fail(map[string]int{"issues/comments/": http.StatusForbidden})
	r.start()
	r.show(set, healthIs("Degraded"))
	require.Len(t, bodies(), 4, "one that may not be edited must be followed by a new one")
}

func TestAnIdleOrStalePullRequestGetsNoComment(t *testing.T) {
	r, set := newRig(t, false), newSet("web", "idleFor: 1d")
	r.show(set, State{Notes: []inspect.PullNote{{Dropped: "it is idle", Filter: "idleFor", Updated: time.Now().Add(-48 * time.Hour)}}})
	r.show(set, State{Notes: []inspect.PullNote{{Dropped: "it is a draft", Filter: "drafts", Updated: time.Now().Add(-staleAfter)}}})
	require.Zero(t, r.hub.Counts().Total())
	r.show(set, State{Notes: []inspect.PullNote{{Dropped: "it has\n\n@all", Filter: "excludeLabels", Updated: time.Now()}}})
	require.Contains(t, r.only("acme/web", 1).Body, "\n\n    it has  @all\n\nRemove that label")
}

func TestDeletedCommentComesBackUnlessEnded(t *testing.T) {
	r := newRig(t, true)
	r.show(web, healthIs("Progressing"))
	r.hub.DeleteComment("acme/web", r.only("acme/web", 1).ID)
	r.show(web, healthIs("Healthy"))
	require.Contains(t, r.only("acme/web", 1).Body, "Healthy")
	r.hub.DeleteComment("acme/web", r.only("acme/web", 1).ID)
	r.show(web, State{Ended: desired.Closed})
	require.Empty(t, r.hub.Comments("acme/web", 1))
}

func TestIdleRemovalLeavesTheCommentAlone(t *testing.T) {
	r, set := newRig(t, false), newSet("web", "idleFor: 14d")
	r.show(set, healthIs("Healthy"))
	require.Contains(t, r.only("acme/web", 1).Body, "Idle previews are removed after `14d`")
	r.show(set, State{Ended: desired.Removed})
	require.Equal(t, 1, r.writes())
	r.show(set, State{Ended: desired.Closed})
	require.Contains(t, r.only("acme/web", 1).Body, "was closed")
}

func TestChangesCoalesceAndOutliveTheirPullRequest(t *testing.T) {
	r := newRig(t, false)
	arrived, release := r.hold(http.MethodPost)
	for _, state := range []State{healthIs("Missing"), healthIs("Progressing"), healthIs("Healthy"), {Ended: desired.Closed}} {
		r.Update(web, map[Pull]State{r.pull("web", 1): state})
		r.await(arrived)
	}
	r.Update(web, nil)
	release()
	r.settle()
	require.Contains(t, r.only("acme/web", 1).Body, "was closed")
	require.Equal(t, 2, r.writes())
	require.Empty(t, r.sets[web.Key()])
}

func TestForgetDropsPendingWrites(t *testing.T) {
	r := newRig(t, false)
	arrived, release := r.hold(http.MethodGet)
	r.Update(web, map[Pull]State{r.pull("web", 1): healthIs("Healthy"), r.pull("web", 2): healthIs("Healthy")})
	r.await(arrived)
	r.Forget(web)
	release()
	r.settle()
	require.Zero(t, r.writes())
	require.Empty(t, r.sets)
}

func TestSlowRepositoryHoldsUpNoOther(t *testing.T) {
	r := newRig(t, true)
	arrived, _ := r.hold(http.MethodPost)
	r.Update(web, map[Pull]State{r.pull("web", 1): healthIs("Healthy")})
	r.await(arrived)
	r.Update(web, map[Pull]State{r.pull("web", 1): healthIs("Healthy"), r.pull("api", 1): healthIs("Healthy")})
	r.await(func() bool { return len(r.hub.Comments("acme/api", 1)) == 1 })
	require.Empty(t, r.hub.Comments("acme/web", 1))
}

func TestFailuresNameTheirCureAndHoldUpNothingElse(t *testing.T) {
	r := newRig(t, true)
	r.hub.Fail(map[string]int{"acme/web/issues/1/": http.StatusForbidden})
	unusable := r.pull("api", 1)
	unusable.Repo.AppSecret = "absent"
	pulls := map[Pull]State{r.pull("web", 1): healthIs("Healthy"), unusable: healthIs("Healthy")}
	r.Update(web, pulls)
	r.awaitLog("pull_requests: write")
	r.awaitLog("argocd/absent was not found")
	pulls[r.pull("web", 2)] = healthIs("Healthy")
	r.Update(web, pulls)
	r.await(func() bool { return len(r.hub.Comments("acme/web", 2)) == 1 })
	r.hub.Fail(nil)
	r.await(func() bool { return len(r.hub.Comments("acme/web", 1)) == 1 })
}

func TestLostAnswerMakesNoSecondComment(t *testing.T) {
	r := newRig(t, false)
	var lost atomic.Bool
	r.hub.Intercept(func(w http.ResponseWriter, req *http.Request) bool {
		if req.Method != http.MethodPost || lost.Swap(true) {
			return false
		}
		w.WriteHeader(http.StatusBadGateway)
		r.hub.Answer(w, req)
		return true
	})
	r.show(web, healthIs("Healthy"))
	require.Contains(t, r.only("acme/web", 1).Body, "Healthy")
	r.awaitLog("502")
}

func TestRenamedRepository(t *testing.T) {
	r := newRig(t, true)
	r.show(web, healthIs("Progressing"))
	r.hub.Rename("acme/web", "acme/site")
	r.hub.Intercept(func(w http.ResponseWriter, req *http.Request) bool {
		old := strings.Contains(req.URL.Path, "acme/web/")
		if old { // the stand-in would keep a write's method
			http.Redirect(w, req, strings.Replace(req.URL.RequestURI(), "acme/web/", "acme/site/", 1), http.StatusMovedPermanently)
		}
		edit := req.Method == http.MethodGet && strings.Contains(req.URL.Path, "site/issues/comments/")
		if edit {
			_, _ = w.Write([]byte(`{"id": 1}`))
		}
		return old || edit
	})
	r.Update(web, map[Pull]State{r.pull("web", 1): healthIs("Healthy"), r.pull("web", 2): healthIs("Missing")})
	r.settle()
	require.Contains(t, r.only("acme/site", 1).Body, "Healthy")
	require.Contains(t, r.only("acme/site", 2).Body, "Missing")

	r.Update(web, map[Pull]State{r.pull("site", 1): healthIs("Degraded")})
	r.settle()
	r.Update(web, map[Pull]State{r.pull("site", 1): healthIs("Degraded"), r.pull("web", 1): {Ended: desired.Removed}})
	r.settle()
	require.Contains(t, r.only("acme/site", 1).Body, "Degraded")
}
