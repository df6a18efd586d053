package k8s

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
)

func TestATargetSignsInWithOIDC(t *testing.T) {
	h := newHarness(t, "").with(map[string]any{"shop": "a"})
	h.stop()
	provider := h.kube.OIDC(t)
	first := provider.Kubeconfig(t, "first")
	for _, secret := range []struct {
		user       string
		kubeconfig []byte
	}{{"first", first}, {"first", first}, {"second", provider.Kubeconfig(t, "second")}} {
		h.kube.Apply(t, h.namespace, fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: east, labels: {%s: east}},
  stringData: {kubeconfig: %q, namespaces: %s}}`, argo.TargetAnnotation, secret.kubeconfig, h.namespace))
		h.load()
		live, _, err := h.cluster.LiveApplications(t.Context(), h.inputs, "east", h.namespace)
		require.NoError(t, err)
		require.Contains(t, live, "shop")
		require.Equal(t, secret.user, provider.LastUser())
	}
}
