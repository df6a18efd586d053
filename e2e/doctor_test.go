package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func TestDoctorUnderTheControllersSettings(t *testing.T) {
	s := newInstallation(t)
	team := s.kube.Namespace(t)
	s.kube.Apply(t, team, setManifest("web", "{list: {elements: []}}", "web", "main", ""))
	s.kube.Patch(t, team, argo.KindSet, "web", "{metadata: {finalizers: [deltaset.io/targets]}, spec: {strategy: {type: RollingSync}}}")
	setParameter := func(key, value string) {
		s.kube.Apply(t, s.namespace, fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {applicationsetcontroller.%s: %q}}", key, value))
	}
	expect := func(status int, words string, env []string, flags ...string) {
		t.Helper()
		result := proctest.Command{Args: s.args("doctor", append(flags, "--dry-run")...), Env: env}.Run(t)
		require.Equal(t, status, result.Status, result.Stdout+result.Stderr)
		require.Contains(t, result.Stdout, words)
	}
	const refused = "RollingSync is not supported"
	setParameter("namespaces", team)
	expect(0, "1 found", nil)
	expect(1, "Argo CD never removes deltaset.io/targets", nil, "--portable")
	expect(1, refused, nil, "--enable-progressive-syncs")
	expect(1, refused, []string{"ARGOCD_APPLICATIONSET_CONTROLLER_ENABLE_PROGRESSIVE_SYNCS=true"})
	setParameter("enable.progressive.syncs", "true")
	expect(1, refused, nil)
	expect(0, "1 found", nil, "--enable-progressive-syncs=false")
}
