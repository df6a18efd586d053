package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
)

func (r *rollout) requireRefreshing(apps ...string) {
	r.Helper()
	r.requireOnly("those asked to refresh", func(app *unstructured.Unstructured) bool {
		return app.GetAnnotations()[kubetest.RefreshAnnotation] != ""
	}, apps)
}

func (r *rollout) answer(app, status string, revisions ...string) {
	r.Helper()
	r.syncer.AnswerRefresh(r.full(app), status, revisions...)
}

// requireProdHeldAt requires that nothing syncs, once the controller has seen prod at some revisions.
func (r *rollout) requireProdHeldAt(revisions ...string) {
	r.Helper()
	r.waitRevisions("prod", revisions...)
	r.requireSyncing()
}

func (r *rollout) setImage(tag string) {
	r.Helper()
	r.patchSet("{spec: {template: {spec: {source: {kustomize: {images: [shop:" + tag + "]}}}}}}")
	for _, app := range r.appNames() {
		r.waitField(app, "spec.source.kustomize.images", "[shop:"+tag+"]")
	}
}

// Argo CD's controller gets each of these wrong.
func TestRolloutDistrustsStaleStatus(t *testing.T) {
	playRollouts(t, scenarios{
		"a later step is refreshed first": func(r *rollout) {
			r.deploy(rollingSet{})
			r.commit("v2", "prod")
			r.requireProdHeldAt("v2")
			r.requireRefreshing("dev", "prod")
			r.answer("prod", "OutOfSync", "v2")
			r.answer("dev", "OutOfSync", "v2")
			r.requireSyncing("dev")
			r.sync("dev", "v2")
			r.requireSyncing("prod")
		},
		"the cluster of a middle step is slow to compare": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev staging prod"})
			r.commit("v2", "dev", "prod")
			r.sync("dev", "v2")
			r.waitEntries("Healthy", "dev")
			r.requireSyncing()
			r.requireRefreshing("staging", "prod")
			r.answer("prod", "OutOfSync", "v2")
			r.answer("staging", "OutOfSync", "v2")
			r.requireSyncing("staging")
			r.sync("staging", "v2")
			r.requireSyncing("prod")
		},
		"part of the first step is reconciled again, on a cached revision": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev-1 dev-2 prod"})
			r.commit("v2", "dev-1", "prod")
			r.begin("dev-1")
			r.compare("dev-2", "Synced", "v1")
			r.succeed("dev-1", "v2")
			r.waitEntries("Healthy", "dev-1")
			r.requireSyncing()
			r.requireRefreshing("dev-2", "prod")
			r.answer("prod", "OutOfSync", "v2")
			r.answer("dev-2", "Synced", "v2") // the commit changes nothing in it
			r.requireSyncing("prod")
		},
		"the first step is Healthy from before the template changed": func(r *rollout) {
			r.deploy(rollingSet{source: "source: {" + deployRepo + `, path: app, targetRevision: "{{.stage}}"}`}) // so revisions order nothing
			r.setImage("2")
			r.commit("v2", "prod")
			r.requireProdHeldAt("v2")
			r.commit("v1", "dev")
			r.requireSyncing("dev")
			r.sync("dev", "v1")
			r.requireSyncing("prod")
		},
		"a changed spec is not Healthy before it is compared": func(r *rollout) {
			r.deploy(rollingSet{})
			r.setImage("2")
			r.requireSyncing()
			r.commit("v1")
			r.requireSyncing("dev")
			r.sync("dev", "v1")
			r.requireSyncing("prod")
		},
	})
}

func TestRolloutWaitsForProof(t *testing.T) {
	// unproved leaves dev in some state at v2, in which prod must wait, and then mends that.
	unproved := func(spoil, mend func(*rollout)) func(*rollout) {
		return func(r *rollout) {
			r.deploy(rollingSet{})
			r.compare("dev", "Synced", "v2")
			spoil(r)
			r.commit("v2", "prod")
			r.waitRevisions("prod", "v2")
			r.refresh(r.name)
			require.Nil(r, r.field("prod", "operation"))
			mend(r)
			r.requireSyncing("prod")
		}
	}
	patchDev := func(patch string) func(*rollout) { return func(r *rollout) { r.patchApp("dev", patch) } }
	health := func(health string) func(*rollout) { return func(r *rollout) { r.setHealth("dev", health) } }
	compare := func(r *rollout) { r.compare("dev", "Synced", "v2") }
	playRollouts(t, scenarios{
		"of the destination":        unproved(patchDev("{status: {sync: {comparedTo: {destination: {namespace: former}}}}}"), compare),
		"of ignoreDifferences":      unproved(patchDev("{status: {sync: {comparedTo: {ignoreDifferences: [{kind: Secret}]}}}}"), compare),
		"while the sync is Unknown": unproved(patchDev("{status: {sync: {status: Unknown}}}"), compare),
		"while it is Degraded":      unproved(health("Degraded"), health("Healthy")),

		"while the operation runs, and after its PostSync test fails": func(r *rollout) {
			r.deploy(rollingSet{})
			r.commit("v2")
			r.begin("dev")
			r.compare("dev", "Synced", "v2")
			r.setHealth("dev", "Healthy")
			r.requireSyncing("dev")
			r.syncer.Finish(r.full("dev"), "Failed", "the smoke test failed")
			r.requireSyncing()

			r.patchApp("dev", "{operation: {sync: {}, initiatedBy: {username: admin}}, status: {operationState: null}}")
			r.sync("dev", "v2")
			r.requireSyncing("prod")
		},
		"until every row is known": func(r *rollout) {
			r.deploy(rollingSet{})
			r.patchSet("{spec: {generators: [{list: {elements: [{app: dev, stage: dev}, {app: prod, stage: prod}]}}, " + r.pullGenerator("absent", tokenRef) + "]}}")
			r.waitCondition(r.name, argo.ErrorOccurred, "acme/absent")
			r.commit("v2")
			r.sync("dev", "v2")
			r.waitEntries("Healthy", "dev")
			r.requireSyncing()
			r.apply()
			r.requireSyncing("prod")
		},
		"and starts nothing that is not compared": func(r *rollout) {
			r.create(rollingSet{})
			r.waitEntries("Waiting", "dev")
			r.requireSyncing()
			r.commit("v1", "dev")
			r.sync("dev", "v1")
			r.waitEntries("Healthy", "dev")
			r.requireSyncing()
			r.commit("v1", "prod")
			r.requireSyncing("prod")
		},
	})
}
