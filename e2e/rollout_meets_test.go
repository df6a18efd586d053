package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func (r *rollout) pause(app string, value *string) {
	r.Helper()
	r.annotate(argo.KindApplication, r.full(app), argo.PausedAnnotation, value)
}

func TestRolloutMeetsPauses(t *testing.T) {
	playRollouts(t, scenarios{
		"a paused Application is not started, and blocks later steps": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev-1 dev-2 prod"})
			r.pause("dev-1", new("true"))
			r.commit("v2")
			r.sync("dev-2", "v2")
			r.waitCause("dev-1", "paused")
			r.requireSyncing()
			r.pause("dev-1", nil)
			r.requireSyncing("dev-1")
		},
		"nor is it refreshed": func(r *rollout) {
			r.deploy(rollingSet{})
			r.pause("dev", new("true"))
			r.commit("v2", "prod")
			r.requireProdHeldAt("v2")
			require.NotContains(r, r.app("dev").GetAnnotations(), kubetest.RefreshAnnotation)
		},
		"its running sync finishes, and proves it": func(r *rollout) {
			r.deploy(rollingSet{})
			r.commit("v2")
			r.begin("dev")
			r.pause("dev", new("true"))
			r.requireSyncing("dev")
			r.succeed("dev", "v2")
			r.requireSyncing("prod")
		},
		"a paused set starts nothing": func(r *rollout) {
			r.deploy(rollingSet{})
			r.commit("v2")
			r.begin("dev")
			r.annotate(argo.KindSet, r.name, argo.PausedAnnotation, new("true"))
			r.waitCondition(r.name, argo.Paused, "")
			r.succeed("dev", "v2")
			r.waitCause("prod", "the set is paused") // a paused set answers no refresh
			require.Nil(r, r.field("prod", "operation"))
			r.annotate(argo.KindSet, r.name, argo.PausedAnnotation, nil)
			r.requireSyncing("prod")
		},
	})
}

func TestRolloutMeetsReorganisations(t *testing.T) {
	playRollouts(t, scenarios{
		"an Application that is kept for an invalid row blocks later steps": func(r *rollout) {
			r.deploy(rollingSet{})
			r.patchSet(`{spec: {template: {spec: {project: '{{if eq .app "dev"}}absent{{else}}default{{end}}'}}}}`)
			r.waitCondition(r.name, argo.ErrorOccurred, "absent")
			r.compare("dev", "Synced", "v2")
			r.commit("v2", "prod")
			r.requireProdHeldAt("v2")
			r.waitCause("dev", "row is invalid")
			r.apply()
			r.requireSyncing("prod")
		},
		"a held Application whose row is gone is in no step": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev-1 dev-2 prod", annotations: argo.ProtectedAnnotation + `: "true"`})
			r.apps = "dev-1 prod"
			r.apply()
			r.waitCondition(r.name, argo.DeletionsHeld, r.full("dev-2"))
			r.commit("v2", "dev-2", "dev-1", "prod")
			r.sync("dev-1", "v2")
			r.requireSyncing("prod")
			require.Equal(r, "-1", r.entries()["dev-2"].Step)
		},
		"the patch of a move sets automated sync": func(r *rollout) {
			r.deploy(rollingSet{apps: "prod", appSpec: automated})
			r.waitField("prod", "spec.syncPolicy.automated.enabled", "false")
			r.annotations = argo.TakesFromAnnotation + ": " + r.name
			plain := strings.Replace(r.manifest("null"), "name: "+r.name, "name: plain-"+r.name, 1)
			predicted := proctest.Command{Args: r.args("diff", progressiveSyncs, "-"), Stdin: plain}.Run(r)
			require.Contains(r, predicted.Stdout, "Automated sync is turned on", predicted.Stderr)

			requireMove := func(to, want string, move func()) {
				next := r.watchApp("prod")
				move()
				moved := next()
				require.Equal(r, to, ownerOf(moved))
				assertYAML(r, want, moved.Object["spec"].(map[string]any)["syncPolicy"])
			}
			requireMove("plain-"+r.name, "{automated: {prune: true}}", func() { r.kube.Apply(r, r.namespace, plain) })
			requireMove(r.name, "{automated: {prune: true, enabled: false}}", func() {
				r.annotate(argo.KindSet, "plain-"+r.name, argo.TakesFromAnnotation, nil)
				r.annotate(argo.KindSet, r.name, argo.TakesFromAnnotation, new("plain-"+r.name))
			})
		},
	})
}

func TestRolloutSpansTargets(t *testing.T) {
	s := newInstallation(t)
	east := kubetest.Start(t)
	east.Apply(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: "+s.namespace+"}}")
	kubeconfig, err := os.ReadFile(east.Kubeconfig)
	require.NoError(t, err)
	s.kube.Apply(t, s.namespace, fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: east, labels: {%s: east}},
		stringData: {kubeconfig: %q, namespaces: %q}}`, argo.TargetAnnotation, kubeconfig, s.namespace))
	s.serve(progressiveSyncs)

	r, far := s.newRollout(t), s.newRollout(t)
	far.name, far.kube, far.syncer = r.name, east, east.Syncer(t, s.namespace)
	r.rollingSet = rollingSet{apps: "dev-east staging prod prod-east",
		appMeta: fmt.Sprintf(`annotations: {%s: '{{if hasSuffix "east" .app}}east{{end}}'}`, argo.TargetAnnotation)}
	r.apply()
	r.waitCreated("staging", "prod")
	far.waitCreated("dev-east", "prod-east")
	r.commit("v1", "staging", "prod")
	far.commit("v1", "dev-east", "prod-east")
	r.waitEntries("Progressing", "east:dev-east")
	r.requireSyncing()
	far.syncer.Begin(r.full("dev-east"))
	far.succeed("dev-east", "v1")
	r.begin("staging")

	east.Stop()
	r.waitCause("dev-east", "target is down")
	r.succeed("staging", "v1")
	r.waitEntries("Healthy", "staging")
	require.Nil(t, r.field("prod", "operation"))

	east.Resume(t)
	r.waitOperation("prod")
	far.waitOperation("prod-east")
	assert.Nil(t, far.field("dev-east", "operation"))
}
