package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
)

// change returns the hash that an Application's operation carries after Argo CD's reason.
func (r *rollout) change(app string) any {
	r.Helper()
	info := r.waitOperation(app)["info"].([]any)
	require.Len(r, info, 2)
	item := info[1].(map[string]any)
	require.Equal(r, "Change", item["name"])
	require.NotEmpty(r, item["value"])
	return item["value"]
}

func TestRolloutPins(t *testing.T) {
	playRollouts(t, scenarios{
		"the revision and source, and names the change": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev", source: "source: {" + deployRepo + ", path: app, helm: {valuesObject: {log: /dev/null}}}"})
			r.commit("v2")
			first := r.change("dev")
			assert.Equal(r, map[string]any{"revision": "v2", "source": r.field("dev", "spec.source")}, r.field("dev", "operation.sync"))
			r.sync("dev", "v2")
			r.commit("v3")
			assert.NotEqual(r, first, r.change("dev"))
		},
		"those of several sources": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev", source: twoSources}, "v1", "1.0")
			r.compare("dev", "OutOfSync", "v2", "1.0")
			want := map[string]any{"revisions": []any{"v2", "1.0"}, "sources": r.field("dev", "spec.sources")}
			assert.Equal(r, want, r.waitOperation("dev")["sync"])
		},
		"only the revision where Helm's values have nulls, which no patch can carry": func(r *rollout) {
			// Rendering drops them, so they come from a person.
			r.create(rollingSet{
				apps: "dev", source: "source: {" + deployRepo + ", path: app}",
				spec: "ignoreApplicationDifferences: [{jsonPointers: [/spec/source/helm]}]",
			})
			edit := `[{"op": "add", "path": "/spec/source/helm", "value": {"valuesObject": {"probe": null, "ports": [{"name": null}]}}}]`
			_, err := r.kube.Resource(r, r.namespace, argo.KindApplication).Patch(r.Context(), r.full("dev"), types.JSONPatchType, []byte(edit), metav1.PatchOptions{})
			require.NoError(r, err)
			r.patchApp("dev", "{status: {sync: {status: OutOfSync, revision: v1, comparedTo: "+
				"{destination: {name: in-cluster, namespace: "+r.full("dev")+"}, source: {"+deployRepo+", path: app, helm: {valuesObject: {ports: [{}]}}}}}}}")
			r.waitField("dev", "operation.sync", "{revision: v1}")
		},
		"and inherits nothing from the last sync": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev"})
			r.patchApp("dev", "{operation: {sync: {prune: true, revision: v1}}}")
			r.syncer.Begin(r.full("dev"))
			r.succeed("dev", "v1")
			r.commit("v2")
			r.begin("dev")
			assert.Equal(r, r.field("dev", "operation"), r.field("dev", "status.operationState.operation"))
		},
		"and lets only the first step retry on a newer revision": func(r *rollout) {
			r.deploy(rollingSet{appSpec: "syncPolicy: {retry: {limit: 2, refresh: true}}"})
			r.commit("v2")
			assertYAML(r, "{limit: 2, refresh: true}", r.waitOperation("dev")["retry"])
			r.sync("dev", "v2")
			assertYAML(r, "{limit: 2}", r.waitOperation("prod")["retry"])
		},
		"a commit in mid-rollout goes through the first step again": func(r *rollout) {
			r.deploy(rollingSet{})
			r.commit("v2")
			r.begin("dev")
			r.commit("v3")
			r.waitRevisions("prod", "v3")
			r.requireSyncing("dev")
			require.Equal(r, "v2", r.field("dev", "operation.sync.revision"))
			r.setHealth("dev", "Healthy")
			r.syncer.Finish(r.full("dev"), "Succeeded", "")
			r.waitField("dev", "operation.sync.revision", "v3")
			r.requireSyncing("dev")
			r.sync("dev", "v3")
			r.waitField("prod", "operation.sync.revision", "v3")
		},
		"and never writes over another operation": func(r *rollout) {
			const byHand = "{sync: {revision: v0}, initiatedBy: {username: admin}}"
			r.deploy(rollingSet{})
			r.patchApp("dev", "{operation: "+byHand+"}")
			r.commit("v2")
			r.waitRevisions("prod", "v2")
			r.requireSyncing("dev")
			assertYAML(r, byHand, r.field("dev", "operation"))
		},
	})
}

func TestRolloutRefreshes(t *testing.T) {
	unrelated := func(source string) func(*rollout) {
		return func(r *rollout) {
			r.deploy(rollingSet{source: source})
			r.commit("v2", "prod")
			r.requireSyncing("prod")
			r.requireRefreshing()
		}
	}
	playRollouts(t, scenarios{
		"not across branches":     unrelated("source: {" + deployRepo + `, path: app, targetRevision: "{{.stage}}"}`),
		"not across repositories": unrelated(`source: {repoURL: "https://git.example/{{.stage}}.git", path: app, targetRevision: main}`),
		"not across charts":       unrelated(`source: {repoURL: charts.example, chart: "{{.stage}}", targetRevision: "*"}`),

		"once for each revision": func(r *rollout) {
			r.deploy(rollingSet{})
			for _, revision := range []string{"v2", "v3"} {
				r.commit(revision, "prod")
				r.requireRefreshing("dev", "prod")
				r.answer("dev", "Synced", "v1")
				r.answer("prod", "OutOfSync", revision)
				r.requireRefreshing()
				r.requireSyncing()
			}
		},
		"not while something else stops the start": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev-1 dev-2 prod"})
			r.commit("v2", "dev-1", "prod")
			r.begin("dev-1")
			r.requireRefreshing()
		},
		"a later step that is behind, which never gets the older revision": func(r *rollout) {
			r.deploy(rollingSet{})
			r.compare("dev", "Synced", "v3")
			r.commit("v2", "prod")
			r.requireRefreshing("dev", "prod")
			r.answer("dev", "Synced", "v3")
			r.requireSyncing()
			r.answer("prod", "OutOfSync", "v3")
			r.waitField("prod", "operation.sync.revision", "v3")
		},
		"when only the second source differs": func(r *rollout) {
			r.deploy(rollingSet{source: twoSources}, "v1", "1.0")
			r.compare("prod", "OutOfSync", "v1", "1.1")
			r.requireProdHeldAt("v1", "1.1")
			r.requireRefreshing("dev", "prod")
			r.answer("prod", "OutOfSync", "v1", "1.1")
			r.answer("dev", "OutOfSync", "v1", "1.1")
			r.sync("dev", "v1", "1.1")
			r.requireSyncing("prod")
		},
	})
}
