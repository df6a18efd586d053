package k8s

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
)

func TestRestoredQueueSparesApplicationsThatItHasNotSeen(t *testing.T) {
	h := newHarness(t, "").with(map[string]any{"cart": "a", "feed": "a"})
	h.stop()
	h.store(map[string]any{"feed": desired.Removed})
	time.Sleep(1100 * time.Millisecond) // creation times are in whole seconds
	owner, err := json.Marshal(plan.OwnerReference(h.set()))
	require.NoError(t, err)
	h.kube.Apply(t, h.namespace, `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: later, ownerReferences: [`+string(owner)+`]}
spec: {source: {path: a}}`)

	h.start(0)
	h.await("the removal that the queue does know of", func() bool { return h.paths()["feed"] == "" })
	h.patch("cart", `{spec: {source: {path: edited}}}`)
	h.await("a later repair", func() bool { return h.paths()["cart"] == "a" })
	require.Contains(t, h.paths(), "later")

	h.store(nil) // a running worker does not want it either
	h.converge()
}
