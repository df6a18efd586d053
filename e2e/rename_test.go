package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// applyShop applies a set that gives the Applications cart, search and shop.
func (s *installation) applyShop(name, annotations string) {
	s.Helper()
	manifest := setManifest(name, "{list: {elements: [{app: cart}, {app: search}, {app: shop}]}}", "{{.app}}", "main", "")
	s.kube.Apply(s, s.namespace, strings.Replace(manifest, "metadata: {", "metadata: {annotations: {"+annotations+"}, ", 1))
}

// waitShopOwnedBy waits until a set is the only owner of those Applications, and returns their UIDs.
func (s *installation) waitShopOwnedBy(set string) map[string]types.UID {
	s.Helper()
	owner, uids := s.liveSet(set).UID, map[string]types.UID{}
	proctest.Eventually(s, func(c assert.TestingT) {
		owners := map[string][]types.UID{}
		for name, app := range s.kube.Applications(s, s.namespace) {
			uids[name] = app.GetUID()
			for _, reference := range app.GetOwnerReferences() {
				owners[name] = append(owners[name], reference.UID)
			}
		}
		assert.Equal(c, map[string][]types.UID{"cart": {owner}, "search": {owner}, "shop": {owner}}, owners)
	})
	return uids
}

// prune deletes a set as Argo CD does. With that cascade, the set goes only once the collector has done its work.
func (s *installation) prune(set string) {
	s.Helper()
	s.kube.AwaitCollector(s)
	foreground := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationForeground)}
	require.NoError(s, s.kube.Resource(s, s.namespace, argo.KindSet).Delete(s.Context(), set, foreground))
	proctest.Eventually(s, func(c assert.TestingT) { assert.Nil(c, s.kube.Get(s, s.namespace, argo.KindSet, set)) })
}

func TestRenamingASet(t *testing.T) {
	t.Parallel()
	kube := kubetest.StartWithCollector(t)
	start := func(t *testing.T) (*installation, map[string]types.UID) {
		s := &installation{T: t, kube: kube, namespace: kube.Namespace(t), queue: []string{"--data-dir", t.TempDir()}}
		s.putSecret(s.namespace, argo.MainSecret, "webhook.github.secret", webhookSecret)
		s.applyShop("old", "")
		s.serve("--deletion-delay", "1h") // a move does not wait for it
		return s, s.waitShopOwnedBy("old")
	}

	t.Run("in two steps keeps its Applications", func(t *testing.T) {
		s, before := start(t)
		s.applyShop("new", argo.TakesFromAnnotation+": old")
		require.Equal(t, before, s.waitShopOwnedBy("new"))
		proctest.Eventually(t, func(c assert.TestingT) {
			old := s.liveSet("old")
			assert.Equal(c, "True", old.Condition(argo.Warning).Status)
			assert.Equal(c, "False", old.Condition(argo.ErrorOccurred).Status)
			// By these the chart's admission policy lets a protected set go.
			assert.Equal(c, "True", old.Condition(argo.ResourcesUpToDate).Status)
			assert.Zero(c, old.Status.ResourcesCount)
			assert.Empty(c, old.Status.Resources)
		})

		s.prune("old")
		s.refresh("new")
		require.Equal(t, before, s.waitShopOwnedBy("new"))
		require.Zero(t, s.counts().Deletions)
	})

	t.Run("in one step loses them", func(t *testing.T) {
		s, before := start(t)
		s.prune("old")
		s.applyShop("new", "")
		for name, uid := range s.waitShopOwnedBy("new") {
			require.NotEqual(t, before[name], uid, name)
		}
		require.GreaterOrEqual(t, s.counts().Deletions, len(before))
	})
}
