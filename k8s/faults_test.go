package k8s

import (
	"context"
	"fmt"
	"maps"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/report"
)

func numbered(format string, count int, change any) map[string]any {
	changes := map[string]any{}
	for i := range count {
		changes[fmt.Sprintf(format, i)] = change
	}
	return changes
}

// awaitSet keeps the writer's view of the sets fresh while it waits.
func (h *harness) awaitSet(what string, done func(*argo.Set) bool) {
	h.Helper()
	h.await(what, func() bool { h.load(); return done(h.set()) })
}

func (h *harness) awaitError(words string) {
	h.Helper()
	h.awaitSet(words, func(set *argo.Set) bool { return strings.Contains(set.Condition(argo.ErrorOccurred).Message, words) })
}

func (h *harness) awaitRecords(count int) {
	h.Helper()
	h.awaitSet(fmt.Sprint(count, " records"), func(set *argo.Set) bool {
		records, err := h.queue.Records(h.Context(), string(set.UID))
		return err == nil && len(records) == count
	})
}

// addEast makes the test's own API server a target too.
func (h *harness) addEast() { h.addEastFor(h.kube.Kubeconfig, h.namespace) }

func (h *harness) addEastFor(file, namespaces string) {
	kubeconfig, err := os.ReadFile(file)
	require.NoError(h, err)
	h.kube.Apply(h, h.namespace, fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: east, labels: {%s: east}},
		stringData: {kubeconfig: %q, namespaces: %q}}`, argo.TargetAnnotation, kubeconfig, namespaces))
	h.load()
}

func (h *harness) removeEast() {
	h.kube.Delete(h, h.namespace, inputs.KindSecret, "east")
	h.inputs.Delete(inputs.Ref{Kind: inputs.KindSecret, Namespace: h.namespace, Name: "east"})
}

func TestRemovalForAnAbsentTargetExpiresAndTripsNoBrake(t *testing.T) {
	h := newHarness(t, "")
	h.store(map[string]any{"cart@typo": "a"})
	h.awaitError(`there is no target "typo"`)
	grown := numbered("app-%d", 50, "a")
	grown["cart@typo"] = desired.Removed
	h.with(grown).awaitRecords(50)
	h.with(numbered("app-%d", 21, desired.Removed))
}

func TestRemovedTargetLeavesNoFailureAndNoFinalizer(t *testing.T) {
	h := newHarness(t, "")
	h.addEast()
	h.kube.Apply(t, h.namespace, `{apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {},
		metadata: {name: taken, labels: {deltaset.io/hub: another}}}`)
	h.store(map[string]any{"cart@east": "a", "taken@east": "a"})
	h.awaitError("something else controls")
	h.awaitSet("the finalizer", func(set *argo.Set) bool { return len(set.Finalizers) == 2 && h.app("cart") != nil })

	h.removeEast()
	h.store(map[string]any{"cart@east": desired.Removed, "taken@east": desired.Removed})
	h.awaitSet("a clean set", func(set *argo.Set) bool {
		return len(set.Finalizers) == 1 && set.Condition(argo.ErrorOccurred).Status == "False"
	})
	h.awaitRecords(0)
}

func TestHoldOutlivesTheAbsenceOfItsTarget(t *testing.T) {
	h := newHarness(t, "")
	h.addEast()
	h.store(numbered("old-%d@east", 21, "a"))
	h.awaitSet("the old names", func(*argo.Set) bool { return len(h.paths()) == 21 })
	renamed := numbered("old-%d@east", 21, desired.Removed)
	maps.Copy(renamed, numbered("new-%d@east", 30, "a"))
	h.store(renamed)
	h.awaitSet("the hold", func(set *argo.Set) bool { return plan.HoldOf(set).Count == 21 && len(h.paths()) == 51 })
	before := plan.HoldOf(h.set())

	h.removeEast()
	h.awaitError(`there is no target "east"`)
	require.Equal(t, before, plan.HoldOf(h.set()))
	h.addEast()
	h.awaitError("generated successfully")
	require.Equal(t, before, plan.HoldOf(h.set()))
	require.Len(t, h.paths(), 51)

	// No namespace has such a name, so the target is only ever listed in part.
	h.addEastFor(h.kube.Kubeconfig, h.namespace+", no%such")
	for i := range 5 {
		h.store(numbered("near-%d", i+1, "a"))
		h.awaitSet("a sweep", func(*argo.Set) bool { return h.app(fmt.Sprint("near-", i)) != nil })
		time.Sleep(200 * time.Millisecond)
		require.Equal(t, before, plan.HoldOf(h.set()))
	}

	h.removeEast()
	h.kube.Patch(t, h.namespace, argo.KindSet, "set", `{metadata: {annotations: {deltaset.io/approved: `+before.ID+`}}}`)
	h.awaitRecords(35)
}

func TestTwoSetsSwapApplicationsWithoutDeletingThem(t *testing.T) {
	t.Parallel()
	for _, policy := range []string{"sync", "create-update"} {
		t.Run(policy, func(t *testing.T) {
			one := newHarness(t, "applicationsSync: "+policy).with(map[string]any{"cart": "one"})
			two := one.another("two", "applicationsSync: "+policy)
			two.store(map[string]any{"feed": "two"})
			one.await("both", func() bool { return len(one.paths()) == 2 })
			before := one.kube.Applications(t, one.namespace)

			one.store(map[string]any{"cart": desired.Removed, "feed": "one"})
			one.awaitError("the ApplicationSet two owns")
			two.store(map[string]any{"feed": desired.Removed, "cart": "two"})
			one.await("the swap", func() bool { return maps.Equal(one.paths(), map[string]string{"cart": "two", "feed": "one"}) })
			for name, owner := range map[string]*harness{"cart": two, "feed": one} {
				require.Equal(t, before[name].GetUID(), one.app(name).GetUID())
				require.Equal(t, []metav1.OwnerReference{plan.OwnerReference(owner.set())}, one.app(name).GetOwnerReferences())
				owner.awaitError("generated successfully")
				owner.awaitRecords(1)
			}
		})
	}
}

func TestApplicationKeptForAnotherSetGoesWhenThatSetDropsIt(t *testing.T) {
	one := newHarness(t, "").with(map[string]any{"cart": "one"})
	two := one.another("two", "")
	two.store(map[string]any{"cart": desired.Keep})
	one.store(map[string]any{"cart": desired.Closed, "marker": "a"})
	one.await("the marker", func() bool { return one.app("marker") != nil })
	two.awaitRecords(1)
	require.NotNil(t, one.app("cart"))
	two.store(map[string]any{"cart": desired.Removed})
	one.converge()
}

// stuckComments never finishes an update before the test does.
type stuckComments struct {
	ended <-chan struct{}
	stuck *atomic.Int32
}

func (stuckComments) Forget(*argo.Set) {}

func (c stuckComments) Update(*argo.Set, map[report.Pull]report.State) {
	c.stuck.Add(1)
	<-c.ended
}

func TestSlowSetsDelayNoOther(t *testing.T) {
	h := newHarness(t, "")
	var stuck atomic.Int32
	h.comments = stuckComments{t.Context().Done(), &stuck}
	h.beforeSetPatch = func(ctx context.Context, set *argo.Set) {
		if strings.HasPrefix(set.Name, "slow-status") {
			stuck.Add(1)
			<-ctx.Done()
		}
	}
	h.stop()
	for _, name := range []string{"slow-status-1", "slow-status-2", "slow-comments"} {
		h.another(name, "").store(map[string]any{name: "a"})
		h.wanted[name] = "a"
	}
	h.kube.Patch(t, h.namespace, argo.KindSet, "slow-comments", `{metadata: {annotations: {deltaset.io/report: comment}}}`)
	h.load()
	h.start(0)
	h.await("three sets to be stuck", func() bool { return stuck.Load() == 3 })
	h.converge()

	clear(h.wanted)
	h.store(map[string]any{"cart": "a"})
	h.awaitSet("the status", func(set *argo.Set) bool { return set.Status.ResourcesCount == 1 })
	h.store(map[string]any{"cart": desired.Removed})
	h.await("the deletion", func() bool { return h.app("cart") == nil })
}

func TestPullRequestClosedBeforeTheCacheShowsItsApplicationGoesAtOnce(t *testing.T) {
	h := newHarness(t, "")
	h.apps.fallBehind()
	h.storeWhile(false, map[string]any{"pr-1": "a"})
	h.converge()
	h.storeWhile(false, map[string]any{"pr-1": desired.Closed})
	h.awaitRecords(0)
	h.apps.catchUp(false)
	h.converge()
}
