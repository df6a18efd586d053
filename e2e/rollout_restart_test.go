package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
)

func TestRestartsStartNothingTwice(t *testing.T) {
	s := newInstallation(t)
	process, r := s.serve(progressiveSyncs), s.newRollout(t)
	r.deploy(rollingSet{apps: "dev staging-1 staging-2 staging-3 staging-4 prod", steps: step("dev") + step("staging", "maxUpdate: 3") + step("prod")})
	r.commit("v2")
	r.sync("dev", "v2")
	r.begin("staging-1")
	r.compare("dev", "OutOfSync", "v2") // drift, after which only its entry says that it is proved
	r.begin("staging-2")
	r.syncer.Finish(r.full("staging-2"), "Failed", "no room")
	r.requireSyncing("staging-1", "staging-3")

	before := s.counts()
	restart := func() {
		t.Helper()
		process = s.serve(progressiveSyncs)
		r.requireSyncing("staging-1", "staging-3")
		require.Equal(t, before, s.counts())
	}
	process.Stop(t)
	restart()
	r.waitEntries("Healthy", "dev")

	// A kill can come before the entries are written, so the Applications alone must do.
	process.Kill()
	s.loseQueue()
	s.kube.Patch(t, s.namespace, argo.KindSet, r.name, "{status: {applicationStatus: null}}", "status")
	r.compare("dev", "Synced", "v2")
	before.Writes++
	restart()

	r.succeed("staging-1", "v2")
	r.requireSyncing("staging-3", "staging-4")
}

func TestKillWhileAStepOpensStartsNothingTwice(t *testing.T) {
	s := newInstallation(t)
	process, r := s.serve(progressiveSyncs), s.newRollout(t)
	var prods []string
	for i := range 30 {
		prods = append(prods, fmt.Sprintf("prod-%02d", i))
	}
	r.deploy(rollingSet{apps: "dev " + strings.Join(prods, " "), steps: step("dev") + step("prod", "maxUpdate: 20")})
	r.commit("v2")
	r.begin("dev")
	r.syncer.Finish(r.full("dev"), "Succeeded", "")
	r.compare("dev", "Synced", "v2")
	before, next := s.counts(), r.watchApp(prods[0])
	r.setHealth("dev", "Healthy")
	next()
	process.Kill()

	s.serve(progressiveSyncs)
	r.requireSyncing(prods[:20]...)
	require.Equal(t, before.Writes+1+20, s.counts().Writes, "dev's health, and one write for each start")
}

func TestSwitchBackToArgoInMidRollout(t *testing.T) {
	s := newInstallation(t)
	process, r := s.serve(progressiveSyncs), s.newRollout(t)
	r.deploy(rollingSet{apps: "dev staging prod"})
	r.commit("v2")
	r.begin("dev")
	next := r.watchApp("staging")
	r.succeed("dev", "v2")
	require.Contains(t, next().Object, "operation")
	process.Stop(t) // at once, while the status is still due

	entries := r.status().ApplicationStatus
	for i := range entries {
		assert.NotZero(t, entries[i].LastTransitionTime, "Argo CD reads it without a check")
		entries[i] = rolloutEntry{Application: entries[i].Application, Step: entries[i].Step, Status: entries[i].Status, TargetRevisions: entries[i].TargetRevisions}
	}
	v2 := []string{"v2"}
	require.Equal(t, []rolloutEntry{
		{Application: r.full("dev"), Step: "1", Status: "Healthy", TargetRevisions: v2},
		{Application: r.full("prod"), Step: "3", Status: "Waiting", TargetRevisions: v2},
		{Application: r.full("staging"), Step: "2", Status: "Progressing", TargetRevisions: v2},
	}, entries)
}

const (
	argoOperation = `{initiatedBy: {username: applicationset-controller, automated: true}, retry: {limit: 5}, sync: {prune: true},
		info: [{name: Reason, value: ApplicationSet RollingSync triggered a sync of this Application resource}]}`
	argoTransition = "2026-01-01T12:00:00Z"
)

// leaveAsArgo writes a set as Argo CD's controller leaves it, with dev and prod OutOfSync at v2, and prod Waiting.
func (r *rollout) leaveAsArgo(devEntry, devRevision, devPatch string) {
	r.Helper()
	r.appSpec = automated
	r.apply()
	for _, app := range r.appNames() {
		r.kube.Apply(r, r.namespace, fmt.Sprintf(`
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: %[1]s-%[2]s
  labels: {set: %[1]s, stage: %[2]s}
  finalizers: [resources-finalizer.argocd.argoproj.io]
  ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, name: %[1]s, uid: %[3]q, controller: true, blockOwnerDeletion: true}]
spec:
  project: default
  destination: {name: in-cluster, namespace: %[1]s-%[2]s}
  source: {%[4]s, path: %[2]s, targetRevision: main}
  syncPolicy: {automated: {enabled: false, prune: true}}
status: {health: {status: Healthy}, sourceHydrator: {}, summary: {}}`, r.name, app, r.liveSet(r.name).UID, deployRepo))
	}
	r.commit("v2")
	r.patchApp("dev", devPatch)
	r.kube.Patch(r, r.namespace, argo.KindSet, r.name, fmt.Sprintf(`
status:
  applicationStatus:
  - {application: %[1]s-dev, step: "1", status: %[2]s, targetRevisions: [%[3]s], lastTransitionTime: %[4]q, message: moved}
  - {application: %[1]s-prod, step: "3", status: Waiting, targetRevisions: [v2], lastTransitionTime: %[4]q, message: changed}
  conditions:
  - {type: RolloutProgressing, status: "True", reason: ApplicationSetModified, lastTransitionTime: %[4]q,
     message: ApplicationSet is performing rollout of step 1}`, r.name, devEntry, devRevision, argoTransition), "status")
}

func TestSwitchFromArgoInMidRollout(t *testing.T) {
	ended := func(phase, startedAt, more string) string {
		return fmt.Sprintf("{status: {operationState: {operation: %s, phase: %s, startedAt: %q, %s}}}", argoOperation, phase, startedAt, more)
	}
	result := func(revision, path string) string {
		return fmt.Sprintf("syncResult: {revision: %s, source: {%s, path: %s, targetRevision: main}}", revision, deployRepo, path)
	}
	const earlier, later = "2026-01-01T11:59:59Z", "2026-01-01T12:00:01Z"
	// Without a syncResult, as after an error in loading the project, only the entry says what a sync was for.
	cases := map[string]struct {
		entry, revision, dev string
		starts, becomes      string
	}{
		"Pending, with its operation":         {"Pending", "v2", "{operation: " + argoOperation + "}", "", "Progressing"},
		"Pending, with a sync of that second": {"Pending", "v2", ended("Error", argoTransition, ""), "", "Progressing"},
		"Pending, with an older sync":         {"Pending", "v2", ended("Succeeded", earlier, result("v1", "dev")), "dev", "Progressing"},
		"Progressing":                         {"Progressing", "v2", ended("Error", earlier, ""), "", "Progressing"},
		"Progressing at another revision":     {"Progressing", "v1", ended("Error", earlier, ""), "dev", "Progressing"},
		"Waiting, with a failed sync of v2":   {"Waiting", "v2", ended("Failed", later, result("v2", "dev")), "", "Progressing"},
		"Healthy, and drifted":                {"Healthy", "v2", ended("Succeeded", earlier, result("v1", "dev")), "prod", "Healthy"},
		"Healthy at another revision":         {"Healthy", "v1", ended("Succeeded", earlier, result("v1", "dev")), "dev", "Progressing"},
		"Healthy, with a spec that was lost":  {"Healthy", "v2", ended("Succeeded", earlier, result("v2", "former")), "dev", "Progressing"},
	}
	s, checks := newInstallation(t), scenarios{}
	for name, c := range cases {
		left := s.newRollout(t)
		left.leaveAsArgo(c.entry, c.revision, c.dev)
		before := map[string]int64{"dev": left.app("dev").GetGeneration(), "prod": left.app("prod").GetGeneration()}
		checks[name] = func(r *rollout) {
			r.name = left.name
			if c.starts != "" {
				r.change(c.starts)
				before[c.starts]++
			}
			r.waitCondition(r.name, argo.ResourcesUpToDate, "")
			r.refresh(r.name)
			r.waitEntries(c.becomes, "dev")
			for app, generation := range before {
				require.Equal(r, generation, r.app(app).GetGeneration(), "the writes to %s", app)
			}
		}
	}
	s.serve(progressiveSyncs)
	s.play(checks)
}
