package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// waitCause waits until RolloutProgressing gives, for an Application, a cause that has some words.
func (r *rollout) waitCause(app, words string) {
	r.Helper()
	r.waitRolloutSays(r.full(app) + ` \([^)]*\): [^;]*` + regexp.QuoteMeta(words))
}

func TestStuckRolloutSaysWhy(t *testing.T) {
	says := func(set rollingSet, stick func(*rollout), app, words string) func(*rollout) {
		return func(r *rollout) {
			r.deploy(set)
			stick(r)
			r.waitCause(app, words)
			require.Equal(r, "False", r.liveSet(r.name).Condition(argo.ErrorOccurred).Status)
		}
	}
	commit := func(r *rollout) { r.commit("v2") }
	begin := func(r *rollout) { commit(r); r.begin("dev") }
	fail := func(r *rollout) { begin(r); r.syncer.Finish(r.full("dev"), "Failed", "the quota is exceeded") }
	degrade := func(r *rollout) { r.setHealth("dev", "Degraded"); r.compare("dev", "Synced", "v2") }
	playRollouts(t, scenarios{
		"not compared":      says(rollingSet{}, func(r *rollout) { r.setImage("2") }, "dev", "not been compared"),
		"behind a revision": says(rollingSet{}, func(r *rollout) { r.commit("v2", "prod") }, "prod", "at revision v2, and an earlier step at v1"),
		"sync running":      says(rollingSet{}, begin, "dev", "sync is running: waiting for a healthy state"),
		"sync failed":       says(rollingSet{}, fail, "dev", "sync failed: the quota is exceeded"),
		"its health":        says(rollingSet{}, degrade, "dev", "health is Degraded"),
		"maxUpdate 0":       says(rollingSet{steps: step("dev", "maxUpdate: 0") + step("prod")}, commit, "dev", "maxUpdate: 0"),
		"the policy":        says(rollingSet{spec: "syncPolicy: {applicationsSync: create-only}"}, commit, "dev", "policy forbids"),

		"missing, since its name is another owner's": func(r *rollout) {
			r.deploy(rollingSet{})
			r.kube.Apply(r, r.namespace, fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {project: default, destination: {}},
				metadata: {name: %s, ownerReferences: [{apiVersion: v1, kind: Secret, name: other, uid: other, controller: true}]}}`, r.full("staging")))
			r.apps = "dev staging prod"
			r.apply()
			r.waitCause("staging", "missing")
		},
		"for three Applications, and since when": func(r *rollout) {
			r.deploy(rollingSet{apps: "dev-1 dev-2 dev-3 dev-4 dev-5"})
			r.commit("v2")
			r.begin("dev-5")
			r.syncer.Finish(r.full("dev-5"), "Failed", "no room")
			const since = ` \(Progressing since \d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ\): `
			r.waitRolloutSays(`^ApplicationSet is performing rollout of step 1\. ` + r.full("dev-5") + since + "its sync failed: no room; " +
				r.full("dev-1") + since + "[^;]+; " + r.full("dev-2") + since + "[^;]+; and 2 more$")
		},
		"in explain": func(r *rollout) {
			r.deploy(rollingSet{})
			fail(r)
			r.waitCause("dev", "the quota is exceeded")
			require.Contains(r, proctest.Output(r, r.args("explain", progressiveSyncs, r.full("prod"))...), "the quota is exceeded")
		},
	})
}

func TestARolloutThatStandsStillNeedsAPerson(t *testing.T) {
	s := newInstallation(t)
	process, r := s.serve(progressiveSyncs), s.newRollout(t)
	r.deploy(rollingSet{})
	r.commit("v2")
	r.begin("dev")
	r.syncer.Finish(r.full("dev"), "Failed", "no room")
	r.waitCause("dev", "no room")
	require.Zero(t, s.waitAnswer("status", "Progressing", "rollout", "its sync failed: no room", "step 1", "0 of 1 finished"))
	s.waitAnswer("explain "+r.full("dev"), "step 1 of 3, Progressing since", "its sync failed: no room")
	require.Contains(t, (&site{installation: s, address: process.PageURL(t)}).get("/sets/NS/"+r.name), "Step 3")

	process.Stop(t)
	entries := s.liveSet(r.name).Status.ApplicationStatus
	for i := range entries {
		entries[i].LastTransitionTime = metav1.NewTime(time.Now().Add(-2 * time.Hour))
	}
	aged, _ := json.Marshal(entries)
	s.kube.Patch(t, s.namespace, argo.KindSet, r.name, fmt.Sprintf(`{"status": {"applicationStatus": %s}}`, aged), "status")
	s.serve(progressiveSyncs)
	require.Equal(t, 1, s.waitAnswer("status", "Degraded", "rollout", "has not moved for an hour"))
	proctest.Eventually(t, func(c assert.TestingT) {
		assert.Equal(c, argo.Degraded, s.liveSet(r.name).Status.Health.Status)
		assert.Len(c, s.warnings("RolloutStuck"), 1)
	})
}

func TestRolloutWarnings(t *testing.T) {
	warns := func(set rollingSet, words string) func(*rollout) {
		return func(r *rollout) {
			r.create(set)
			r.waitCondition(r.name, argo.Warning, words)
			require.Equal(r, "False", r.liveSet(r.name).Condition(argo.ErrorOccurred).Status)
			validated := proctest.Command{Args: []string{"validate", "-"}, Stdin: r.manifest(r.rollingSync())}.Run(r)
			require.Contains(r, validated.Stdout+validated.Stderr, words)
		}
	}
	playRollouts(t, scenarios{
		"an unmatched Application": warns(rollingSet{apps: "dev other"}, "no step fits"),
		"an unknown operator":      warns(rollingSet{steps: "{matchExpressions: [{key: tier, operator: Exists}]}"}, "steps[0].matchExpressions[0].operator"),
		"a bad maxUpdate":          warns(rollingSet{steps: step("dev") + step("prod", "maxUpdate: half")}, "steps[1].maxUpdate"),
	})
}

func TestRolloutMetrics(t *testing.T) {
	s := newInstallation(t)
	process, r := s.serve(progressiveSyncs), s.newRollout(t)
	metric := func(name string, labels ...string) float64 { return process.Metric(t, "deltaset_"+name, labels...) }
	r.deploy(rollingSet{apps: "dev prod-1 prod-2", steps: step("dev") + step("prod", "maxUpdate: 1")})
	r.commit("v2", "prod-1")
	r.requireRefreshing("dev", "prod-1")
	r.answer("dev", "Synced", "v2")
	r.answer("prod-1", "OutOfSync", "v2")
	r.commit("v2", "prod-2")
	r.begin("prod-1")
	r.waitEntries("Waiting", "prod-2")
	proctest.Eventually(t, func(c assert.TestingT) {
		assert.Equal(c, 2.0, metric("rollout_step", "name="+r.name))
		for _, status := range []string{"Waiting", "Progressing", "Healthy"} {
			assert.Equal(c, 1.0, metric("rollout_applications", "status="+status), status)
		}
		entries := r.entries()
		latest := max(entries["prod-1"].LastTransitionTime.Unix(), entries["prod-2"].LastTransitionTime.Unix())
		assert.Equal(c, latest, int64(metric("rollout_last_progress_timestamp_seconds")))
		assert.Equal(c, 1.0, metric("writes_total", "outcome=sync-started"))
		assert.Equal(c, 2.0, metric("writes_total", "outcome=refreshed"))
	})

	r.deleteSet()
	proctest.Eventually(t, func(c assert.TestingT) { assert.Zero(c, metric("rollout_step")+metric("rollout_applications")) })
}

func TestAStartThatIsDeniedHoldsUpNoOtherOfItsStep(t *testing.T) {
	s := newInstallation(t)
	s.serve(progressiveSyncs)
	r := s.newRollout(t)
	r.deploy(rollingSet{apps: "dev prod-1 prod-2 prod-3"})
	r.commit("v2")
	s.kube.Apply(t, "", fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [argoproj.io], apiVersions: ["*"], operations: [UPDATE], resources: [applications], resourceNames: [%[1]s]}]
  validations: [{expression: "false", message: it is frozen}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}`, r.full("prod-1")))
	proctest.Eventually(t, func(c assert.TestingT) {
		_, err := s.kube.Resource(t, s.namespace, argo.KindApplication).Update(t.Context(), r.app("prod-1"), metav1.UpdateOptions{})
		assert.ErrorContains(c, err, "it is frozen")
	})

	r.sync("dev", "v2")
	r.requireSyncing("prod-2", "prod-3")
	r.waitCondition(r.name, argo.ErrorOccurred, "it is frozen")
	s.kube.Delete(t, "", "ValidatingAdmissionPolicyBinding", r.full("prod-1"))
	r.waitOperation("prod-1")
}
