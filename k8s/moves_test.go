package k8s

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/testing/clocktest"
)

func (h *harness) annotate(key, value string) {
	h.kube.Patch(h, h.namespace, argo.KindSet, h.name, `{metadata: {annotations: {`+key+`: `+value+`}}}`)
	h.load()
}

func (h *harness) runs(name, health string, deployments ...string) {
	resources := "{kind: Deployment, name: " + strings.Join(deployments, "}, {kind: Deployment, name: ") + "}"
	h.patch(name, `{status: {health: {status: `+health+`}, resources: [`+resources+`]}}`)
}

// awaitHold moves the clock until the set's hold has that reason.
func (h *harness) awaitHold(now *clocktest.Clock, reason plan.Reason) plan.Hold {
	h.Helper()
	h.awaitSet(string(reason), func(set *argo.Set) bool { now.Step(time.Minute); return plan.HoldOf(set).Reason == reason })
	return plan.HoldOf(h.set())
}

func (h *harness) restartOnAClock() *clocktest.Clock {
	now := clocktest.New()
	h.clock = now
	h.start(0)
	return now
}

func TestDeletionIsHeldUntilAnotherSetHasReadItsRows(t *testing.T) {
	one := newHarness(t, "").with(map[string]any{"cart": "one", "feed": "one"})
	uid := one.app("cart").GetUID()
	two := one.another("two", "") // of which no worker has spoken
	now := one.restartOnAClock()
	one.store(map[string]any{"cart": desired.Removed, "feed": desired.Removed})
	require.Equal(t, 2, one.awaitHold(now, plan.RowsUnknown).Count)

	two.store(map[string]any{"cart": "two"})
	one.awaitHold(now, "")
	two.converge()
	require.Equal(t, uid, one.app("cart").GetUID())
}

func TestRenamedApplicationWaitsForItsReplacement(t *testing.T) {
	h := newHarness(t, "").with(map[string]any{"cart": "a"})
	h.runs("cart", "Healthy", "web", "worker")
	h.kube.HoldFinalizers(t, h.namespace) // so it can only go without its finalizer
	now := h.restartOnAClock()
	h.store(map[string]any{"cart": desired.Removed, "new-cart": "a"})
	require.Equal(t, []string{"new-cart"}, h.awaitHold(now, plan.Replaced).Applications[0].ReplacedBy)

	h.runs("new-cart", "Progressing", "worker", "web")
	h.awaitHold(now, "")
	h.converge()
}

func TestMoveThatCannotHappenIsAWarning(t *testing.T) {
	one := newHarness(t, "").with(map[string]any{"cart": "one"})
	two := one.another("two", "")
	two.annotate(argo.PausedAnnotation, `"true"`)
	two.store(map[string]any{"cart": "two"})
	one.store(map[string]any{"cart": desired.Removed})
	warns := func(set *argo.Set) bool {
		return strings.Contains(set.Condition(argo.Warning).Message, "cart, are kept for the set two")
	}
	one.awaitSet("the warning", warns)

	two.annotate(argo.PausedAnnotation, "null")
	two.converge()
	one.awaitSet("its end", func(set *argo.Set) bool { return !warns(set) })
}

func TestOldSetWritesAgainWhatIsNoLongerTakenFromIt(t *testing.T) {
	old := newHarness(t, "").with(map[string]any{"cart": "old"})
	uid := old.app("cart").GetUID()
	taker := old.another("new", "")
	taker.store(map[string]any{"cart": "new"})
	taker.awaitError("deltaset.io/takes-from: set")
	taker.annotate(argo.TakesFromAnnotation, `"other, set"`)
	taker.converge()

	taker.store(map[string]any{"cart": desired.Removed})
	old.converge()
	require.Equal(t, uid, old.app("cart").GetUID())
	old.awaitSet("no warning", func(set *argo.Set) bool { return set.Condition(argo.Warning).Type == "" })
}

func TestApplicationWithNoRecordGoesOnceTheRowsAreKnown(t *testing.T) {
	t.Parallel()
	for name, first := range map[string]desired.Summary{"rows fail": {Unknown: 1}, "a check waits": {Known: true, Waiting: 1}} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, "")
			h.createOwned("stale")
			first.Revision = h.set().Revision
			require.NoError(t, h.claim.Store(t.Context(), nil, &first))
			h.awaitSet("a sweep", func(set *argo.Set) bool {
				return set.Status.ResourcesCount == 1 && set.Condition(argo.ErrorOccurred).Type != ""
			})
			require.NotNil(t, h.app("stale"))
			h.with(map[string]any{"cart": "a"})
		})
	}
}

func TestReplacementThatCameDuringAPauseIsSeen(t *testing.T) {
	h := newHarness(t, "").with(map[string]any{"old": "a"})
	h.kube.HoldFinalizers(t, h.namespace)
	h.runs("old", "Healthy", "web")
	other := h.another("other", "")
	other.store(map[string]any{"shared": "s"})
	h.await("the other set's", func() bool { return h.app("shared") != nil })
	h.store(map[string]any{"shared": "s", "old": desired.Removed}) // it passes the brake, and waits for a write that fails
	h.awaitError("the ApplicationSet other owns")

	h.annotate(argo.PausedAnnotation, `"true"`)
	other.store(map[string]any{"new": "a"})
	h.await("the replacement", func() bool { return h.app("new") != nil })
	h.runs("new", "Healthy", "web")
	h.store(map[string]any{"shared": desired.Removed})
	other.awaitSet("its status", func(set *argo.Set) bool {
		return len(set.Status.Resources) == 2 && set.Status.Resources[0].Health.Status != ""
	})
	h.annotate(argo.PausedAnnotation, "null")
	h.await("a deletion without the finalizer", func() bool { return h.app("old") == nil })
}

func TestApprovalToKeepWorkloadsOutlivesTheAbsenceOfItsTarget(t *testing.T) {
	h := newHarness(t, "")
	h.addEast()
	h.annotate(argo.BrakeAnnotation, `"0"`)
	h.store(map[string]any{"cart@east": "a"})
	h.awaitSet("the Application", func(set *argo.Set) bool { return set.Status.ResourcesCount == 1 })
	h.kube.HoldFinalizers(t, h.namespace)
	h.store(map[string]any{"cart@east": desired.Removed})
	h.awaitSet("the hold", func(set *argo.Set) bool { return plan.HoldOf(set).Count == 1 })

	h.removeEast()
	h.annotate(argo.ApprovedAnnotation, `"`+plan.Approval(h.set(), nil, true)+`"`)
	h.awaitSet("the approval", func(set *argo.Set) bool { return len(plan.HoldOf(set).Released) == 1 })
	h.annotate(argo.BrakeAnnotation, "null")
	h.start(0)
	h.store(map[string]any{"marker": "a"})
	h.awaitSet("a sweep", func(set *argo.Set) bool {
		return len(set.Status.Resources) == 1 && set.Status.Resources[0].Name == "marker"
	})
	h.addEast()
	h.awaitSet("a deletion without the finalizer", func(set *argo.Set) bool {
		return h.app("cart") == nil && set.Condition(argo.HeldApplications).Type == ""
	})
}
