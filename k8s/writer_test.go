package k8s

import (
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/report"
)

const argosOwn = `{operation: {initiatedBy: {username: admin}}, status: {health: {status: Healthy}}}`

func TestWriterReachesTheRightStateUnderFaults(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ before, after func(*harness) }{
		"a stop after each write": {func(h *harness) { h.start(1) }, func(*harness) {}},
		"a stale cache":           {func(h *harness) { h.apps.fallBehind() }, func(h *harness) { h.apps.catchUp(false) }},
		"changes never seen":      {func(h *harness) { h.apps.fallBehind() }, func(h *harness) { h.apps.catchUp(true) }},
	} {
		for seed := range uint64(2) {
			t.Run(fmt.Sprint(name, ", seed ", seed), func(t *testing.T) {
				h, random := newHarness(t, ""), rand.New(rand.NewPCG(seed, 0))
				// steady has the Applications that have been wanted, and that nobody else has deleted, since the last round.
				steady := map[string]types.UID{}
				for round := range 4 {
					c.before(h)
					for step := range 8 {
						h.changeAtRandom(random, steady, step)
					}
					// Once this one is there, the writer has been at work under the fault.
					marker := fmt.Sprint("marker-", round)
					h.store(map[string]any{marker: "a"})
					h.await(marker, func() bool { h.revive(); return h.app(marker) != nil })
					c.after(h)
					h.converge()
					for name, app := range h.kube.Applications(t, h.namespace) {
						if uid, stayed := steady[name]; stayed {
							require.Equal(t, uid, app.GetUID(), name)
							require.Equal(t, "admin", field(app, "operation", "initiatedBy", "username"))
							require.Equal(t, "Healthy", field(app, "status", "health", "status"))
						}
						h.patch(name, argosOwn)
						steady[name] = app.GetUID()
					}
				}
			})
		}
	}
}

func (h *harness) changeAtRandom(random *rand.Rand, steady map[string]types.UID, step int) {
	name, choice := fmt.Sprint("app-", random.IntN(5)), random.IntN(8)
	switch _, isSteady := steady[name]; {
	case choice == 0 && isSteady:
		h.patch(name, fmt.Sprintf(`{spec: {source: {path: by-hand-%d}}}`, step))
	case choice == 1 && isSteady:
		h.kube.Delete(h, h.namespace, argo.KindApplication, name)
		delete(steady, name)
	case choice == 2 || choice == 3:
		h.store(map[string]any{name: []desired.State{desired.Closed, desired.Removed}[choice-2]})
		delete(steady, name)
	default:
		h.store(map[string]any{name: []string{"a", "b"}[choice%2]})
	}
}

func (h *harness) with(changes map[string]any) *harness {
	h.store(changes)
	h.converge()
	return h
}

func (h *harness) deleteSet(policy metav1.DeletionPropagation) {
	require.NoError(h, h.kube.Resource(h, h.namespace, argo.KindSet).Delete(h.Context(), "set", metav1.DeleteOptions{PropagationPolicy: &policy}))
}

func TestOrphaningIsNotUndone(t *testing.T) {
	h := newHarness(t, "").with(map[string]any{"cart": "a", "feed": "a"})
	h.deleteSet(metav1.DeletePropagationOrphan)
	// The writer has yet to hear of that when the garbage collector takes the references away.
	h.patch("cart", `{metadata: {ownerReferences: null}}`)
	h.store(map[string]any{"feed": desired.Closed})
	h.await("several tries", func() bool { return h.apps.gets("cart") > 1 && h.apps.gets("feed") > 1 })
	h.load()
	h.stop()
	require.Empty(t, h.app("cart").GetOwnerReferences())
	require.Equal(t, map[string]string{"cart": "a", "feed": "a"}, h.paths())
}

func TestDeletedSetThatMayNotDeleteLetsGoOfItsApplications(t *testing.T) {
	h := newHarness(t, "applicationsSync: create-update").with(map[string]any{"cart": "a"})
	h.kube.Patch(t, h.namespace, argo.KindSet, "set", `{metadata: {finalizers: [`+argo.ResourcesFinalizer+`]}}`)
	h.deleteSet(metav1.DeletePropagationBackground)
	h.await("the set to go", func() bool {
		h.load() // as a watch would: a late write of the status gives the set a new version
		return h.kube.Get(t, h.namespace, argo.KindSet, "set") == nil
	})
	require.Empty(t, h.app("cart").GetOwnerReferences())
	require.Equal(t, h.wanted, h.paths())
}

func TestFinalizerIsStrippedOnlyForAnUnknownCluster(t *testing.T) {
	h := newHarness(t, "").with(map[string]any{"known": "a"})
	h.server = "https://gone.example.com"
	h.with(map[string]any{"unknown": "a"})
	h.kube.HoldFinalizers(t, h.namespace)
	h.with(map[string]any{"known": desired.Removed, "unknown": desired.Removed})
	require.Nil(t, h.app("unknown"))
	require.Equal(t, []string{argo.ResourcesFinalizer}, h.app("known").GetFinalizers())
}

func TestUnknownFieldOfALiveSpecStays(t *testing.T) {
	h := newHarness(t, "").with(map[string]any{"cart": "a"})
	h.patch("cart", `{spec: {later: one, source: {later: two}}}`)
	app := h.with(map[string]any{"cart": "b"}).app("cart")
	require.Equal(t, "one", field(app, "spec", "later"))
	require.Equal(t, "two", field(app, "spec", "source", "later"))
}

func TestMassRenameWhileTheWriterWasAwayIsHeld(t *testing.T) {
	old, renamed := map[string]any{}, map[string]any{}
	for i := range 21 {
		old[fmt.Sprint("old-", i)], renamed[fmt.Sprint("old-", i)], renamed[fmt.Sprint("new-", i)] = "a", desired.Removed, "a"
	}
	h := newHarness(t, "").with(old)
	h.stop()
	h.store(renamed)
	h.start(0)
	h.await("the hold", func() bool { h.load(); return plan.HoldOf(h.set()).Count == 21 && len(h.paths()) == 42 })
	h.kube.Patch(t, h.namespace, argo.KindSet, "set", fmt.Sprintf(`{metadata: {annotations: {%s: %s}}}`, argo.ApprovedAnnotation, plan.HoldOf(h.set()).ID))
	h.load()
	h.converge()
}

// panickingComments panics once for each update, until its count has run out.
type panickingComments struct{ left atomic.Int32 }

func (p *panickingComments) Forget(*argo.Set) {}

func (p *panickingComments) Update(*argo.Set, map[report.Pull]report.State) {
	if p.left.Add(-1) >= 0 {
		panic("a bug in a status update")
	}
}

func TestPanicInAStatusUpdateStopsNoWrite(t *testing.T) {
	h := newHarness(t, "")
	h.kube.Patch(t, h.namespace, argo.KindSet, "set", `{metadata: {annotations: {`+argo.ReportAnnotation+`: comment}}}`)
	h.load()
	comments := &panickingComments{}
	comments.left.Store(3)
	h.comments = comments
	h.start(0)
	h.store(map[string]any{"a": "one"})
	h.await("an update that ends well", func() bool { return comments.left.Load() < 0 })
	h.store(map[string]any{"a": desired.Removed, "b": "two"})
	h.converge()
}
