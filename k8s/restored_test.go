package k8s

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/testing/clocktest"
)

func TestRestoredQueueSparesApplicationsThatItHasNotSeen(t *testing.T) {
	h := newHarness(t, "").with(map[string]any{"cart": "a", "feed": "a"})
	h.stop()
	h.store(map[string]any{"feed": desired.Removed})
	time.Sleep(1100 * time.Millisecond) // creation times are in whole seconds
	h.createOwned("later")

	h.start(0)
	h.await("the removal that the queue does know of", func() bool { return h.paths()["feed"] == "" })
	h.patch("cart", `{spec: {source: {path: edited}}}`)
	h.await("a later repair", func() bool { return h.paths()["cart"] == "a" })
	require.Contains(t, h.paths(), "later")

	h.store(nil) // a running worker does not want it either
	h.converge()
}

func TestRestoredQueueLetsTheWorkerSpeakForAnApplicationThatMayHaveMoved(t *testing.T) {
	h := newHarness(t, "").with(map[string]any{"feed": "a"})
	h.stop()
	h.createOwned("moved")
	h.store(map[string]any{"feed": desired.Removed})

	now := clocktest.New()
	h.clock = now
	h.start(0)
	h.await("the removal that the queue does know of", func() bool { now.Step(time.Second / 100); return h.app("feed") == nil })
	h.await("its record to expire", func() bool {
		now.Step(time.Second / 100)
		records, err := h.queue.Records(t.Context(), string(h.set().UID))
		return err == nil && len(records) == 0
	})
	require.NotNil(t, h.app("moved"))
	h.await("the end of the worker's time", func() bool { now.Step(time.Minute); return h.app("moved") == nil })
}

// createOwned makes an Application of the set that no record knows of.
func (h *harness) createOwned(name string) {
	owner, err := json.Marshal(plan.OwnerReference(h.set()))
	require.NoError(h, err)
	h.kube.Apply(h, h.namespace, `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: `+name+`, ownerReferences: [`+string(owner)+`]}
spec: {source: {path: a}}`)
}
