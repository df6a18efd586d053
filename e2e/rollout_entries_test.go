package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// twoSources follows a branch and a chart.
const twoSources = "sources: [{" + deployRepo + `, path: "{{.app}}", targetRevision: main}, {repoURL: charts.example, chart: shop, targetRevision: "1.*"}]`

func TestRollingSyncEntries(t *testing.T) {
	playRollouts(t, scenarios{
		"a new Application is Waiting, and they are sorted by name": func(r *rollout) {
			r.create(rollingSet{apps: "staging prod dev", steps: step("dev", "maxUpdate: 0") + step("staging") + step("prod")})
			r.waitEntries("Waiting", r.appNames()...)
			entries := r.status().ApplicationStatus
			require.Len(r, entries, 3)
			for i, want := range []struct{ app, step string }{{"dev", "1"}, {"prod", "3"}, {"staging", "2"}} {
				assert.Equal(r, r.full(want.app), entries[i].Application)
				assert.Equal(r, want.step, entries[i].Step)
				assert.Equal(r, []string{}, entries[i].TargetRevisions)
				assert.NotZero(r, entries[i].LastTransitionTime)
			}
		},
		"an entry goes with its Application": func(r *rollout) {
			r.deploy(rollingSet{})
			r.apps = "dev"
			r.apply()
			proctest.Eventually(r, func(c assert.TestingT) { assert.Equal(c, []string{"dev"}, sortedKeys(r.entries())) })
		},
		"other revisions make it Waiting": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev", steps: step("dev", "maxUpdate: 0"), source: twoSources}, "v1", "1.0")
			r.waitRevisions("dev", "v1", "1.0")
			r.compare("dev", "OutOfSync", "v1", "1.1")
			r.waitEntries("Waiting", "dev")
			r.waitRevisions("dev", "v1", "1.1")
		},
		"another spec makes it Waiting": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev", steps: step("dev", "maxUpdate: 0")})
			r.compare("dev", "OutOfSync", "v1") // or Argo CD goes on to Healthy at once
			r.requireSyncing()
			r.waitEntries("Healthy", "dev")
			r.patchSet("{spec: {template: {spec: {source: {path: moved}}}}}")
			r.waitEntries("Waiting", "dev")
		},
		"what is Synced needs no sync, in any step": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev prod-1 prod-2"})
			r.commit("v2")
			r.waitEntries("Waiting", "prod-1", "prod-2")
			r.compare("prod-1", "Synced", "v2")
			r.setHealth("prod-2", "Degraded")
			r.compare("prod-2", "Synced", "v2")
			r.waitEntries("Healthy", "prod-1")
			r.waitEntries("Progressing", "prod-2")
			r.sync("dev", "v2")
			r.waitEntries("Healthy", "dev")
			r.requireSyncing()
		},
		"an operation that is lost before it begins is written again": func(r *rollout) {
			r.deploy(rollingSet{})
			r.commit("v2")
			r.requireSyncing("dev")
			r.patchApp("dev", "{operation: null}")
			r.refresh(r.name) // Argo CD does not watch that field
			r.requireSyncing("dev")
		},
		"an invalid spec makes a started one Progressing": func(r *rollout) {
			r.deploy(rollingSet{})
			r.commit("v2")
			r.requireSyncing("dev")
			r.patchApp("dev", "{status: {conditions: [{type: InvalidSpecError, message: not permitted}], sync: {status: Unknown}}}")
			r.setHealth("dev", "Unknown")
			r.waitEntries("Progressing", "dev")
			r.requireSyncing("dev")
		},
		"Healthy takes both Synced and Healthy": func(r *rollout) {
			r.deploy(rollingSet{})
			r.commit("v2")
			r.begin("dev")
			r.syncer.Finish(r.full("dev"), "Succeeded", "")
			for _, half := range []struct{ health, sync string }{{"Healthy", "OutOfSync"}, {"Suspended", "Synced"}} {
				r.setHealth("dev", half.health)
				r.compare("dev", half.sync, "v2")
				r.requireSyncing()
				require.Equal(r, "Progressing", r.entries()["dev"].Status, half)
			}
			r.setHealth("dev", "Healthy")
			r.waitEntries("Healthy", "dev")
			r.requireSyncing("prod")
		},
		"a failed sync is not started again before the next commit": func(r *rollout) {
			r.deploy(rollingSet{})
			r.commit("v2")
			r.begin("dev")
			r.syncer.Finish(r.full("dev"), "Failed", "one or more objects failed to apply")
			r.setHealth("dev", "Healthy")
			r.requireSyncing()
			require.Equal(r, "Progressing", r.entries()["dev"].Status)
			r.commit("v3")
			r.refresh(r.name) // Argo CD does not watch the revision
			r.requireSyncing("dev")
		},
		"drift is not repaired, and blocks nothing": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev staging prod"})
			r.commit("v2")
			r.sync("dev", "v2")
			r.begin("staging")
			r.compare("dev", "OutOfSync", "v2")
			r.succeed("staging", "v2")
			r.requireSyncing("prod")
			require.Equal(r, "Healthy", r.entries()["dev"].Status)
		},
	})
}
