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
	s.kube.Apply(t, team, setManifest("web", "{list: {elements: [{id: a}, {id: b}]}}", "web-{{.id}}", "main", ""))
	s.kube.Patch(t, team, argo.KindSet, "web", "{metadata: {finalizers: [deltaset.io/targets]}}")
	setParameter := func(key, value string) {
		s.kube.Apply(t, s.namespace, fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {applicationsetcontroller.%s: %q}}", key, value))
	}
	expect := func(status int, words string, env []string, flags ...string) {
		t.Helper()
		result := proctest.Command{Args: s.args("doctor", append(flags, "--dry-run")...), Env: env}.Run(t)
		require.Equal(t, status, result.Status, result.Stdout+result.Stderr)
		require.Contains(t, result.Stdout, words)
	}
	const refused = "the generators give over 1 rows"
	expect(0, "0 found", nil)
	setParameter("namespaces", team)
	expect(0, "1 found", nil)
	expect(1, "Argo CD never removes deltaset.io/targets", nil, "--portable")
	expect(1, refused, nil, "--max-rows=1")
	expect(1, refused, []string{"DELTASET_MAX_ROWS=1"})
	expect(0, "0 found", []string{"ARGOCD_APPLICATIONSET_CONTROLLER_NAMESPACES=" + s.namespace})
	expect(0, "0 found", nil, "--applicationset-namespaces", s.namespace)
}
