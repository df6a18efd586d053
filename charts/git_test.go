package charts

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/gittest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func TestSignedCommitsAndSubmodulesUnderTheChartsRights(t *testing.T) {
	t.Parallel()
	server, key := gittest.NewServer(t), gittest.NewKey(t, 0)
	deploy, apps := server.NewRepo("deploy"), server.NewRepo("apps")
	deploy.Pin("apps", "../apps", apps.Commit(gittest.Files{"cart/a": ""}))
	deploy.Commit(nil)
	deploy.Sign(key)
	in := newInstallation(t)
	allow := func(id string) {
		in.cluster.Patch(t, in.namespace, "AppProject", "default", fmt.Sprintf(`{"spec": {"signatureKeys": [{"keyID": %q}]}}`, id))
	}
	await := func(status string, applications int) {
		proctest.Eventually(t, func(c assert.TestingT) {
			assert.Contains(c, fmt.Sprint(in.cluster.Get(t, in.namespace, "ApplicationSet", "apps").Object["status"]), status)
			assert.Len(c, in.cluster.Applications(t, in.namespace), applications)
		})
	}
	allow(key.ID())
	in.cluster.Apply(t, in.namespace, fmt.Sprintf(`
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: apps}
spec:
  generators: [{git: {repoURL: %q, revision: HEAD, directories: [{path: "apps/*"}], requeueAfterSeconds: 0}}]
  template:
    metadata: {name: "{{path.basename}}"}
    spec:
      project: default
      source: {repoURL: "https://example.com/shop", path: .}
      destination: {server: "https://kubernetes.default.svc", namespace: shop}`, deploy.URL))
	in.start(t, withApp)
	await("not in the ConfigMap argocd-gpg-keys-cm", 0)
	in.cluster.Apply(t, in.namespace, gittest.KeysMap(key))
	await("status:True type:ResourcesUpToDate", 1)
	require.Contains(t, in.exec(t, "explain", "cart"), "apps/cart")
	allow("0123456789ABCDEF")
	await("which the project does not list", 1)
	in.stop(t)
}
