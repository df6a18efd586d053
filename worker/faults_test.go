package worker

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/cases"
)

// previewStates is what startAcme gives for previews, with the state of shop's.
func previewStates(shop desired.State) states {
	return states{"blog-1": desired.Apply, "shop-1": shop, "shop-2": shop}
}

func TestLooksAgainWhileTheAPILagsItsWebhook(t *testing.T) {
	h := newHarness(t).startAcme(previews)
	oldHead, old := h.github.Head("acme/shop", 1), httptest.NewRecorder()
	h.github.Answer(old, httptest.NewRequest(http.MethodGet, "https://api.github.com/repos/acme/shop/pulls/1", nil))
	h.github.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		_, _ = w.Write(old.Body.Bytes())
		return true
	})
	h.edit("acme/shop", pushToPull(1))
	require.Equal(t, oldHead, h.revisionOf("previews", "shop-1"))
	h.github.Intercept(nil)
	h.rest()
	require.Zero(t, h.costOf(func() { h.pass(time.Second - time.Millisecond) }))
	h.pass(time.Millisecond)
	require.Equal(t, h.github.Head("acme/shop", 1), h.revisionOf("previews", "shop-1"))
	require.Zero(t, h.costOf(func() { h.pass(retries) }), "the API has caught up")
}

func TestRenamedRepositoryKeepsItsApplicationsAndItsEvents(t *testing.T) {
	t.Parallel()
	for name, newName := range map[string]string{"renamed": "acme/store", "transferred": "other/shop"} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t).startAcme(
				testSet{name: "pulls", generators: shopPulls, appName: "pr-{{.number}}", revision: "{{.head_sha}}"},
				testSet{name: "files", generators: gitFiles("HEAD", "*.yaml"), appName: "{{.app}}"})
			h.deliver(h.github.Rename("acme/shop", newName))
			h.edit(newName, pushToPull(1))
			h.edit(newName, func(r *repo) { r.Branches["main"]["mail.yaml"] = "app: mail" })
			require.Equal(t, h.github.Head(newName, 1), h.revisionOf("pulls", "pr-1"))
			h.requireStates("files", states{"cart": desired.Apply, "feed": desired.Apply, "mail": desired.Apply})
			require.Empty(t, h.takeRemoved())
		})
	}
}

func TestListedRepositoryIsFollowedThroughARenameAndHeldAfterATransfer(t *testing.T) {
	h := newHarness(t).startAcme(testSet{name: "s", generators: previews.generators, appName: "r{{.repository_id}}-{{.number}}", revision: "{{.repository}}"})
	h.deliver(h.github.Rename("acme/shop", "acme/store"))
	require.Equal(t, "store", h.revisionOf("s", "r1-1"))
	require.Empty(t, h.takeRemoved())
	h.deliver(h.github.Rename("acme/store", "other/store"))
	h.requireStates("s", states{"r1-1": desired.Unlisted, "r1-2": desired.Unlisted, "r2-1": desired.Apply})
}

func TestReusedNameDoesNotCloseTheRenamedRepositorysPullRequests(t *testing.T) {
	h := newHarness(t).startAcme(testSet{name: "s", generators: previews.generators, appName: "r{{.repository_id}}-{{.number}}", revision: "{{.repository}}"})
	deliveries := h.github.Rename("acme/shop", "acme/store")
	h.deliver(append(deliveries, h.github.Set("acme/shop", repo{Branches: branches{"main": {"README.md": ""}}})...))
	require.Equal(t, "store", h.revisionOf("s", "r1-1"))
	require.NotContains(t, h.takeRemoved(), "s/r1-1")
}

func TestRenamedDefaultBranchRemovesNothing(t *testing.T) {
	t.Parallel()
	for _, first := range []string{"repository", "delete", "create", "push"} {
		t.Run(first+" event first", func(t *testing.T) {
			h := newHarness(t).startAcme(previews,
				testSet{name: "repos", generators: acme, appName: "{{.repository}}", revision: "{{.branch}}"},
				testSet{name: "files", generators: gitFiles("HEAD", "*.yaml"), appName: "{{.app}}"})
			deliveries := h.github.Edit("acme/shop", func(r *repo) { r.DefaultBranch, r.Branches = "trunk", branches{"trunk": r.Branches["main"]} })
			for _, delivery := range deliveries {
				if delivery.Event == first {
					h.deliver([]fakegithub.Delivery{delivery})
				}
			}
			h.deliver(deliveries)
			require.Equal(t, "trunk", h.revisionOf("repos", "shop"))
			require.True(t, h.requireStates("previews", previewStates(desired.Apply)).Known)
			require.Empty(t, h.takeRemoved())
		})
	}
}

func TestFileThatMovesBetweenGeneratorsIsNeverRemoved(t *testing.T) {
	t.Parallel()
	for name, revision := range map[string]string{"one fact": "HEAD", "two facts": "main"} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t).startAcme(testSet{name: "s", generators: gitFiles("HEAD", "a/*") + ", " + gitFiles(revision, "b/*"), appName: "{{.app}}", revision: "{{.path.path}}"})
			from, to := "a", "b"
			for move := range 8 {
				deliveries := h.github.Edit("acme/shop", func(r *repo) {
					delete(r.Branches["main"], from+"/cart.yaml")
					r.Branches["main"][to+"/cart.yaml"] = "app: cart"
				})
				if move < 4 {
					h.deliver(deliveries)
				} else {
					h.pass(checks)
				}
				require.Equal(t, to, h.revisionOf("s", "cart"))
				from, to = to, from
			}
			require.Empty(t, h.takeRemoved())
		})
	}
}

func lenientPreviews() testSet {
	lenient := previews
	lenient.generators = strings.Replace(previews.generators, "{pullRequest: {", "{pullRequest: {continueOnRepoNotFoundError: true, ", 1)
	return lenient
}

func TestLostAccessIsHeldWhicheverReadSeesItFirst(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		set    testSet
		change func(*repo)
		want   desired.State
	}{
		"branch":                {previews, func(r *repo) { r.Branches["main"]["new"] = "" }, desired.Unlisted},
		"pull request":          {previews, pushToPull(1), desired.Apply},
		"optional pull request": {lenientPreviews(), pushToPull(1), desired.Unlisted},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t).startAcme(c.set)
			deliveries := h.github.Edit("acme/shop", c.change)
			h.github.Hide("acme/shop")
			h.deliver(deliveries)
			h.requireStates("previews", previewStates(c.want))
			h.pass(checks)
			h.requireStates("previews", previewStates(desired.Unlisted))
			h.start()
			h.requireStates("previews", previewStates(desired.Unlisted))
			h.github.Reveal("acme/shop")
			h.pass(checks)
			h.requireStates("previews", previewStates(desired.Apply))
		})
	}
}

func TestHoldEndsWhenAccessReturnsAndThePullRequestHasClosed(t *testing.T) {
	h := newHarness(t).startAcme(lenientPreviews())
	deliveries := h.github.Edit("acme/blog", pushToPull(1))
	h.github.Hide("acme/blog")
	h.deliver(deliveries)
	h.requireStates("previews", states{"blog-1": desired.Unlisted, "shop-1": desired.Apply, "shop-2": desired.Apply})
	h.github.Reveal("acme/blog")
	h.edit("acme/blog", func(r *repo) { delete(r.Pulls, 1) })
	h.requireStates("previews", states{"blog-1": desired.Removed, "shop-1": desired.Apply, "shop-2": desired.Apply})
}

func TestAnnouncedDeletionEndsAHold(t *testing.T) {
	h := newHarness(t).startAcme(previews)
	deliveries := h.github.Delete("acme/shop")
	h.pass(checks)
	h.requireStates("previews", previewStates(desired.Unlisted))
	h.deliver(deliveries)
	h.requireStates("previews", previewStates(desired.Removed))
}

func TestClosedPullRequestIsRemovedWhileTheOrganisationsListFails(t *testing.T) {
	h := newHarness(t).startAcme(previews)
	h.github.Fail(map[string]int{"/orgs/": http.StatusInternalServerError})
	h.pass(checks)
	h.edit("acme/shop", func(r *repo) { delete(r.Pulls, 1) })
	require.False(t, h.requireStates("previews", states{"blog-1": desired.Apply, "shop-1": desired.Closed, "shop-2": desired.Apply}).Known)

	h.stop()
	h.github.Edit("acme/shop", func(r *repo) { delete(r.Pulls, 2) })
	h.start()
	h.requireStates("previews", previewStates(desired.Closed))
	h.edit("acme/blog", func(r *repo) { delete(r.Pulls, 1) })
	require.False(t, h.requireStates("previews", states{"blog-1": desired.Closed, "shop-1": desired.Closed, "shop-2": desired.Closed}).Known)
}

func TestPreviewStaysOnTheLastCommitThatPassedItsCheck(t *testing.T) {
	h := newHarness(t).startAcme(testSet{name: "s", generators: shopPulls, appName: "pr-{{.number}}", revision: "{{.head_sha}}", policy: "waitForCheck: build"})
	require.Equal(t, 2, h.requireStates("s", states{"pr-1": desired.Keep, "pr-2": desired.Keep}).Waiting)
	passed := h.github.Head("acme/shop", 1)
	h.deliver(h.github.SetCheck("acme/shop", passed, "build", "success"))
	h.edit("acme/shop", pushToPull(1))
	h.start()
	require.Equal(t, passed, h.revisionOf("s", "pr-1"))
	h.deliver(h.github.SetStatus("acme/shop", h.github.Head("acme/shop", 1), "build", "success"))
	require.Equal(t, h.github.Head("acme/shop", 1), h.revisionOf("s", "pr-1"))
}

type panickingResources struct{}

func (panickingResources) List(context.Context, schema.GroupVersionResource) ([]*unstructured.Unstructured, error) {
	panic("a bug in a reader")
}

func TestPanicOrOversizedSetStopsNothingElse(t *testing.T) {
	h := newHarness(t)
	h.config.Resources, h.config.Render.MaxRows, h.config.Render.NewGlobbing = panickingResources{}, 20, true
	h.apply(decisionShape)
	h.startAcme(previews,
		testSet{name: "reader", generators: decisions, appName: "{{.name}}"},
		testSet{name: "links", generators: gitFiles("HEAD", "**/cart.yaml"), appName: "{{.app}}"},
		testSet{name: "large", generators: gitFiles("HEAD", "b/*.yaml"), appName: "{{.app}}"})
	h.edit("acme/shop", func(r *repo) {
		tree := r.Branches["main"]
		tree["b/feed.yaml"] = strings.Repeat("- {app: other}\n", 21)
		tree["loop/x"], tree["loop/y"] = "-> .", "-> ."
	})
	for range 2 {
		h.edit("acme/shop", pushToPull(1))
		require.Equal(t, h.github.Head("acme/shop", 1), h.revisionOf("previews", "shop-1"))
		require.Contains(t, h.requireStates("reader", states{}).Problems[0].Message, "a bug in a reader")
		require.Contains(t, h.requireStates("links", states{"cart": desired.Apply}).Problems[0].Message, "links to directories")
		require.Contains(t, h.requireStates("large", states{"feed": desired.Apply}).Problems[0].Message, "--max-rows")
		h.start()
	}
}

func TestPanicInAnEvaluationRefusesOnlyItsSet(t *testing.T) {
	h := newHarness(t)
	fleet := testSet{name: "fleet", generators: gitFiles("HEAD", "b/*.yaml"), appName: "{{.app}}"}
	var broken atomic.Bool
	h.intercept = func(_ context.Context, key fact.Key) fact.Value {
		if _, isGit := key.(fact.Git); isGit && broken.Swap(false) {
			return &fact.Snapshot{Root: &fact.Object{Entries: []fact.Entry{{Name: "b/x.yaml", Kind: fact.File}}}} // no content
		}
		return nil
	}
	h.startAcme(previews, fleet)
	broken.Store(true)
	h.pass(checks)
	h.edit("acme/shop", pushToPull(1))
	require.Equal(t, h.github.Head("acme/shop", 1), h.revisionOf("previews", "shop-1"))
	summary := h.requireStates("fleet", states{"feed": desired.Apply})
	require.True(t, summary.Refused)
	require.Contains(t, summary.Problems[0].Message, "a bug in deltaset")
	require.NotContains(t, summary.Problems[0].Message, "goroutine")
	require.Len(t, h.stacks, 1)
	require.Contains(t, h.stacks[0], "render/git.go")

	fleet.revision = "edited"
	h.applySet(fleet)
	h.rest()
	require.Equal(t, "edited", h.revisionOf("fleet", "feed"))
	require.Empty(t, h.takeRemoved())
}

func TestFailedReadIsTriedAgainAfterDoublingWaits(t *testing.T) {
	h := newHarness(t)
	h.github.Fail(map[string]int{"/pulls": http.StatusInternalServerError})
	h.startAcme(testSet{name: "s", generators: shopPulls, appName: "pr-{{.number}}"})
	for _, millis := range []time.Duration{250, 500, 1000, 2000, 4000, 8000, 16000, 30000, 30000} {
		require.Zero(t, h.costOf(func() { h.pass((millis - 1) * time.Millisecond) }))
		require.Len(t, h.costOf(func() { h.pass(time.Millisecond) }).rest, 1)
	}
}

func TestPreviewGoesWhenItsPullRequestFallsIdle(t *testing.T) {
	h := newHarness(t).startAcme(testSet{name: "s", generators: shopPulls, appName: "pr-{{.number}}", policy: "idleFor: 14d"})
	h.pass(13 * 24 * time.Hour)
	h.requireStates("s", states{"pr-1": desired.Apply, "pr-2": desired.Apply})
	h.pass(2 * 24 * time.Hour)
	h.requireStates("s", states{"pr-1": desired.Removed, "pr-2": desired.Removed})
}

func TestStoppingWaitsForTheReadsUnderWay(t *testing.T) {
	h := newHarness(t)
	var slow, ended atomic.Bool
	reading := make(chan struct{})
	h.intercept = func(ctx context.Context, _ fact.Key) fact.Value {
		if slow.Swap(false) {
			close(reading)
			<-ctx.Done()
			time.Sleep(200 * time.Millisecond)
			ended.Store(true)
		}
		return nil
	}
	h.startAcme(previews)
	slow.Store(true)
	h.post(h.github.Edit("acme/shop", pushToPull(1)))
	<-reading
	h.stop()
	require.True(t, ended.Load())
}

func TestRecordsOutlastAStartAtWhichTheirNamespaceCannotBeRead(t *testing.T) {
	h := newHarness(t).startAcme(previews, stages)
	h.stop()
	h.delete(inputs.Ref{Kind: argo.KindSet, Namespace: cases.Namespace, Name: previews.name})
	h.config.Inputs.SetListed(argo.KindSet, "team", errors.New("forbidden"))
	h.start()
	h.requireStates("previews", previewStates(desired.Apply))
	h.config.Inputs.SetListed(argo.KindSet, "team", nil)
	h.start()
	h.requireStates("previews", states{})
}
