package e2e

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func TestTwoClusters(t *testing.T) {
	s := newInstallation(t)
	east := kubetest.Start(t)
	east.Apply(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: "+s.namespace+"}}")
	kubeconfig, err := os.ReadFile(east.Kubeconfig)
	require.NoError(t, err)
	openEastTo := func(namespaces string) {
		s.kube.Apply(t, s.namespace, fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: east, labels: {%s: east}},
			stringData: {kubeconfig: %q, namespaces: %q}}`, argo.TargetAnnotation, kubeconfig, namespaces))
	}
	place := func(target string, names ...string) {
		s.deliver(s.pushFiles(fmt.Sprintf("{version: v0, target: %q}", target), names...))
	}
	waitEast := func(names ...string) { t.Helper(); waitAppsIn(t, east, s.namespace, names...) }

	openEastTo("another-team")
	process := s.serve()
	place("", "base", "mover")
	place("east", "far", "doomed")
	s.kube.Apply(t, s.namespace, setManifest("fleet", s.fileGenerator(), fleetName, "{{.version}}", `annotations: {deltaset.io/target: "{{.target}}"}`))
	s.waitCondition("fleet", argo.ErrorOccurred, "not open to the namespace")
	s.waitApps("base", "mover")
	require.Zero(t, east.Counts(t, s.namespace))

	openEastTo("another-team, " + s.namespace)
	waitEast("far", "doomed")
	s.waitCondition("fleet", argo.ResourcesUpToDate, "")

	listsEast := func() {
		t.Helper()
		proctest.Eventually(t, func(c assert.TestingT) {
			assert.Contains(c, s.liveSet("fleet").Status.Resources, argo.Resource{
				Group: argo.Group, Version: "v1alpha1", Kind: argo.KindApplication, Namespace: s.namespace, Name: "far",
				Health: argo.Health{Message: "in the target east"},
			})
		})
	}
	listsEast()

	place("eats", "mover")
	s.waitCondition("fleet", argo.DeletionsHeld, "does not exist yet")
	refused := proctest.Run(t, s.args("approve", "fleet", "--yes")...)
	require.Equal(t, 2, refused.Status)
	require.Contains(t, refused.Stderr, "mover is the only copy")

	place("east", "mover")
	waitEast("far", "doomed", "mover")
	s.waitCondition("fleet", argo.DeletionsHeld, "moved to another target. To release")
	s.waitApps("base", "mover")
	s.approve("fleet")
	s.waitApps("base")

	east.Stop()
	place("east", "late")
	s.deliver(s.pushFiles("", "doomed"))
	place("", "near")
	s.waitApps("base", "near")
	s.waitCondition("fleet", argo.ErrorOccurred, "east")

	// A writer that starts while the target is down has never listed it.
	process.Stop(t)
	process = s.serve()
	s.deliver(s.pushFiles("", "near"))
	place("", "nearer")
	s.waitApps("base", "nearer")
	require.Zero(t, process.Metric(t, "deltaset_target_up", "target=east"))
	proctest.Eventually(t, func(c assert.TestingT) {
		assert.True(c, slices.ContainsFunc(s.liveSet("fleet").Status.Resources, func(r argo.Resource) bool { return r.Name == "nearer" }))
	})
	listsEast()

	east.Resume(t)
	waitEast("far", "mover", "late")
	s.waitCondition("fleet", argo.ResourcesUpToDate, "")
	require.Equal(t, kubetest.Counts{Writes: 5, Deletions: 1}, east.Counts(t, s.namespace))

	s.kube.Delete(t, s.namespace, argo.KindSet, "fleet")
	proctest.Eventually(t, func(c assert.TestingT) { assert.Nil(c, s.kube.Get(t, s.namespace, argo.KindSet, "fleet")) })
	require.Empty(t, east.Applications(t, s.namespace))
}
