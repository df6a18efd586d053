package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// The tests whose names start with TestRollingSync hold for Argo CD's controller too.

func TestRollingSyncSteps(t *testing.T) {
	const everything = "{matchExpressions: []},"
	where := func(expressions string) string { return "{matchExpressions: [" + expressions + "]}," }
	// The one Application has the label stage=dev, and no tier.
	fits := func(steps, want string) func(*rollout) {
		return func(r *rollout) {
			r.create(rollingSet{apps: "dev", steps: steps})
			proctest.Eventually(r, func(c assert.TestingT) { assert.Equal(c, want, r.entries()["dev"].Step) })
		}
	}
	playRollouts(t, scenarios{
		"the first that fits":                   fits(step("prod")+step("dev")+step("dev"), "2"),
		"an empty list fits everything":         fits(step("prod")+everything, "2"),
		"every expression must fit":             fits(where("{key: stage, operator: In, values: [dev]}, {key: stage, operator: NotIn, values: [dev]}")+everything, "2"),
		"In needs the label":                    fits(where(`{key: tier, operator: In, values: [""]}`)+everything, "2"),
		"NotIn passes without the label":        fits(where(`{key: tier, operator: NotIn, values: [""]}`)+everything, "1"),
		"NotIn passes with another value":       fits(where("{key: stage, operator: NotIn, values: [prod]}")+everything, "1"),
		"another operator passes without it":    fits(where("{key: tier, operator: Exists}")+everything, "1"),
		"another operator fails with the label": fits(where("{key: stage, operator: Exists, values: [dev]}")+everything, "2"),

		"what no step fits is never synced, and blocks nothing": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev other prod"})
			r.commit("v2")
			r.sync("dev", "v2")
			r.sync("prod", "v2")
			r.waitComplete()
			r.requireSyncing()
			require.Equal(r, "-1", r.entries()["other"].Step)
			require.Equal(r, "Waiting", r.entries()["other"].Status)
		},
		"a step waits for the whole of every earlier one": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev-1 dev-2 staging prod"})
			r.commit("v2")
			r.compare("staging", "Synced", "v2")
			r.requireSyncing("dev-1", "dev-2")
			r.sync("dev-1", "v2")
			r.waitEntries("Healthy", "dev-1", "staging")
			r.requireSyncing("dev-2")
			r.sync("dev-2", "v2")
			r.requireSyncing("prod")
		},
		"a step waits for an Application that does not exist": func(r *rollout) {
			r.deploy(rollingSet{project: `{{if eq .stage "staging"}}` + r.name + "{{else}}default{{end}}"})
			r.apps = "dev staging prod"
			r.apply()
			r.waitCondition(r.name, argo.ErrorOccurred, "project")
			r.commit("v2", "dev", "prod")
			r.sync("dev", "v2")
			r.waitEntries("Healthy", "dev")
			r.requireSyncing()

			r.kube.Apply(r, r.namespace, "{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: "+r.name+"}, spec: {}}")
			r.refresh(r.name) // Argo CD does not watch projects
			r.waitCreated("staging")
			r.commit("v2", "staging")
			r.requireSyncing("staging")
			r.sync("staging", "v2")
			r.requireSyncing("prod")
		},
		"specs are written at once": func(r *rollout) {
			r.deploy(rollingSet{})
			r.commit("v2")
			r.begin("dev")
			r.patchSet("{spec: {template: {spec: {source: {path: moved}}}}}")
			r.waitField("prod", "spec.source.path", "moved")
			r.requireSyncing("dev")
		},
	})
}

func TestRollingSyncMaxUpdate(t *testing.T) {
	starts := func(maxUpdate, apps string, want ...string) func(*rollout) {
		return func(r *rollout) {
			r.deploy(rollingSet{apps: apps, steps: step("dev", "maxUpdate: "+maxUpdate)})
			r.commit("v2")
			r.waitEntries("Waiting", r.appNames()[len(want):]...)
			r.requireSyncing(want...)
		}
	}
	const three = "dev-1 dev-2 dev-3"
	playRollouts(t, scenarios{
		"unset is all":                    starts("null", three, "dev-1", "dev-2", "dev-3"),
		"a number":                        starts("2", three, "dev-1", "dev-2"),
		"0 is none":                       starts("0", three),
		"0% is none":                      starts(`"0%"`, three),
		"a percentage rounds down":        starts(`"99%"`, three, "dev-1", "dev-2"),
		"a percentage is at least 1":      starts(`"1%"`, three, "dev-1"),
		"the unmatched count as step 1's": starts(`"50%"`, three+" other", "dev-1", "dev-2"),
		"any other string is 1":           starts(`"2"`, three, "dev-1"),
		"room is given in the order of names": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev prod-1 prod-2 prod-3", steps: step("dev") + step("prod", "maxUpdate: 1")})
			r.commit("v2", "dev", "prod-3", "prod-1", "prod-2")
			r.sync("dev", "v2")
			r.requireSyncing("prod-1")
			r.sync("prod-1", "v2")
			r.requireSyncing("prod-2")
		},
		"one that is synced takes room until it is healthy": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev-1 dev-2", steps: step("dev", "maxUpdate: 1")})
			r.commit("v2")
			r.begin("dev-1")
			r.syncer.Finish(r.full("dev-1"), "Succeeded", "")
			r.compare("dev-1", "Synced", "v2")
			r.requireSyncing()
			r.setHealth("dev-1", "Healthy")
			r.requireSyncing("dev-2")
		},
		"an unmatched one that is Progressing takes room in step 1": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev other", steps: step("dev", "maxUpdate: 1")})
			r.commit("v2", "other")
			r.setHealth("other", "Progressing")
			r.compare("other", "Synced", "v2")
			r.waitEntries("Progressing", "other")
			r.commit("v2", "dev")
			r.waitEntries("Waiting", "dev")
			r.requireSyncing()
			r.setHealth("other", "Healthy")
			r.requireSyncing("dev")
		},
	})
}

func TestRollingSyncOperation(t *testing.T) {
	writes := func(syncPolicy, retry, sync string) func(*rollout) {
		return func(r *rollout) {
			r.deploy(rollingSet{apps: "dev", appSpec: syncPolicy})
			r.commit("v2")
			operation := r.waitOperation("dev")
			// TestRolloutPins has what deltaset adds.
			operation["info"] = operation["info"].([]any)[:1]
			delete(operation["sync"].(map[string]any), "revision")
			delete(operation["sync"].(map[string]any), "source")
			assertYAML(r, fmt.Sprintf(`{
				initiatedBy: {username: applicationset-controller, automated: true},
				info: [{name: Reason, value: ApplicationSet RollingSync triggered a sync of this Application resource}],
				retry: %s, sync: %s}`, retry, sync), operation)
		}
	}
	playRollouts(t, scenarios{
		"by default":                   writes("", "{limit: 5}", "{}"),
		"with the template's retry":    writes("syncPolicy: {retry: {limit: 2, backoff: {factor: 3}}}", "{limit: 2, backoff: {factor: 3}}", "{}"),
		"with the template's options":  writes("syncPolicy: {syncOptions: [CreateNamespace=true]}", "{limit: 5}", "{syncOptions: [CreateNamespace=true]}"),
		"prunes if automated sync did": writes(automated, "{limit: 5}", "{prune: true}"),
		"not if that did not":          writes("syncPolicy: {automated: {selfHeal: true}}", "{limit: 5}", "{}"),
		"nor if that was off":          writes("syncPolicy: {automated: {prune: true, enabled: false}}", "{limit: 5}", "{}"),

		"a policy that forbids updates forbids it": func(r *rollout) {
			r.deploy(rollingSet{spec: "syncPolicy: {applicationsSync: create-delete}"})
			r.commit("v2")
			r.waitRevisions("prod", "v2")
			r.requireSyncing()
			r.patchSet("{spec: {syncPolicy: null}}")
			r.requireSyncing("dev")
		},
		"automated sync is turned off, and the rest stays": func(r *rollout) {
			r.create(rollingSet{apps: "dev other", appSpec: "syncPolicy: {automated: {prune: true, selfHeal: true}, syncOptions: [A=b]}"})
			for _, app := range r.appNames() {
				assertYAML(r, "{automated: {enabled: false, prune: true, selfHeal: true}, syncOptions: [A=b]}", r.field(app, "spec.syncPolicy"))
			}
		},
		"a template without automated sync gains none": func(r *rollout) {
			r.create(rollingSet{apps: "dev", appSpec: "syncPolicy: {syncOptions: [A=b]}"})
			assertYAML(r, "{syncOptions: [A=b]}", r.field("dev", "spec.syncPolicy"))
		},
	})
}

func (r *rollout) waitSetHealth(health string) {
	r.Helper()
	proctest.Eventually(r, func(c assert.TestingT) { assert.Equal(c, health, r.status().Health.Status) })
}

// waitNotRolling is for a set that was deployed with automated sync.
func (r *rollout) waitNotRolling() {
	r.Helper()
	r.waitField("prod", "spec.syncPolicy.automated", "{prune: true}")
	proctest.Eventually(r, func(c assert.TestingT) { assert.Empty(c, r.entries()) })
}

func TestRollingSyncCondition(t *testing.T) {
	playRollouts(t, scenarios{
		"names the first unfinished step": func(r *rollout) {
			r.deploy(rollingSet{})
			r.commit("v2")
			r.waitRolloutSays(`^ApplicationSet is performing rollout of step 1\b`)
			require.Equal(r, "ApplicationSetModified", r.liveSet(r.name).Condition(rolloutProgressing).Reason)
			r.waitSetHealth("Progressing")
			r.sync("dev", "v2")
			r.waitRolloutSays(`^ApplicationSet is performing rollout of step 3\b`)
			r.sync("prod", "v2")
			r.waitComplete()
			r.waitSetHealth("Healthy")
		},
		"gives way to an error in the set's health": func(r *rollout) {
			r.deploy(rollingSet{})
			r.commit("v2")
			r.waitSetHealth("Progressing")
			r.apps = "dev prod prod"
			r.apply()
			r.waitSetHealth("Degraded")
			r.waitRolloutSays("step 1")
		},
		"goes with the strategy": func(r *rollout) {
			r.deploy(rollingSet{appSpec: automated})
			r.waitComplete()
			r.waitField("prod", "spec.syncPolicy.automated.enabled", "false")
			r.patchSet("{spec: {strategy: null}}")
			r.waitNotRolling()
			proctest.Eventually(r, func(c assert.TestingT) { assert.Zero(c, r.liveSet(r.name).Condition(rolloutProgressing)) })
		},
		"without steps nothing rolls": func(r *rollout) {
			r.deploy(rollingSet{appSpec: automated})
			r.waitField("prod", "spec.syncPolicy.automated.enabled", "false")
			r.patchSet("{spec: {strategy: {rollingSync: {steps: []}}}}")
			r.waitNotRolling()
			r.waitComplete()
		},
	})
}

func TestRollingSyncWithoutTheFlag(t *testing.T) {
	s := newInstallation(t)
	process := s.startController(progressiveSyncs)
	r, doomed := s.newRollout(t), s.newRollout(t)
	r.deploy(rollingSet{appSpec: automated})
	r.waitField("prod", "spec.syncPolicy.automated.enabled", "false")
	doomed.createReversed(rollingSet{})
	process.Kill()

	s.startController()
	r.waitNotRolling()
	r.commit("v2")
	r.requireSyncing()

	r.strategy = reverse
	r.apply()
	r.refresh(r.name)
	require.Empty(t, r.liveSet(r.name).Finalizers)

	s.kube.HoldFinalizers(t, s.namespace)
	doomed.deleteSet()
	doomed.requireDeletedInTurn("prod", "dev")
	doomed.waitSetGone()
}
