package kubetest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/deltaset/deltaset/internal/testing/kubetest"
)

func TestCluster(t *testing.T) {
	c := kubetest.Start(t)
	ns := c.Namespace(t)
	require.NotNil(t, c.Get(t, ns, "AppProject", "default"))
	c.Apply(t, ns, `
---
# an empty document
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: elsewhere, finalizers: [resources-finalizer.argocd.argoproj.io]}
---
{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop, labels: {a: b}}}`)
	c.Patch(t, ns, "Application", "shop", "{metadata: {labels: {c: d}}}")
	require.Equal(t, kubetest.Counts{Writes: 3}, c.Counts(t, ns))

	config, err := clientcmd.BuildConfigFromFlags("", c.KubeconfigFor(t, ns, "nobody"))
	require.NoError(t, err)
	err = discovery.NewDiscoveryClientForConfigOrDie(config).RESTClient().Get().AbsPath("/api/v1/secrets").Do(t.Context()).Error()
	require.True(t, apierrors.IsForbidden(err), "known to the server, but with no role: %v", err)

	c.Stop()
	c.Resume(t)
	require.Equal(t, map[string]string{"a": "b", "c": "d"}, c.Applications(t, ns)["shop"].GetLabels())

	c.Delete(t, ns, "Application", "shop")
	require.Eventually(t, func() bool { return c.Get(t, ns, "Application", "shop") == nil }, time.Minute, 10*time.Millisecond)
	require.Equal(t, kubetest.Counts{Writes: 4, Deletions: 1}, c.Counts(t, ns))
}
