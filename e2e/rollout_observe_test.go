package e2e

import (
	"encoding/json"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

const rolloutProgressing = "RolloutProgressing"

// A rolloutEntry is Argo CD's type, written out again so that a slip in deltaset's own cannot hide.
type rolloutEntry struct {
	Application, Step, Status, Message string
	LastTransitionTime                 metav1.Time
	TargetRevisions                    []string
}

type rolloutStatus struct {
	ApplicationStatus []rolloutEntry
	Health            argo.Health
}

func (r *rollout) status() (status rolloutStatus) {
	r.Helper()
	encoded, err := json.Marshal(r.kube.Get(r, r.namespace, argo.KindSet, r.name).Object["status"])
	require.NoError(r, err)
	require.NoError(r, json.Unmarshal(encoded, &status))
	return status
}

func (r *rollout) entries() map[string]rolloutEntry {
	r.Helper()
	byApp := map[string]rolloutEntry{}
	for _, entry := range r.status().ApplicationStatus {
		byApp[strings.Replace(entry.Application, r.full(""), "", 1)] = entry
	}
	return byApp
}

func (r *rollout) waitEntries(status string, apps ...string) {
	r.Helper()
	proctest.Eventually(r, func(c assert.TestingT) {
		entries := r.entries()
		for _, app := range apps {
			assert.Equal(c, status, entries[app].Status, "%s in %+v", app, entries)
		}
	})
}

// waitRevisions is a barrier: the controller has seen the comparison that gave them.
func (r *rollout) waitRevisions(app string, revisions ...string) {
	r.Helper()
	proctest.Eventually(r, func(c assert.TestingT) { assert.Equal(c, revisions, r.entries()[app].TargetRevisions, app) })
}

func (r *rollout) app(app string) *unstructured.Unstructured {
	r.Helper()
	return r.kube.Get(r, r.namespace, argo.KindApplication, r.full(app))
}

// watchApp returns a function that waits for the next write to an Application.
func (r *rollout) watchApp(app string) (next func() *unstructured.Unstructured) {
	r.Helper()
	changes, err := r.kube.Resource(r, r.namespace, argo.KindApplication).Watch(r.Context(), metav1.ListOptions{
		FieldSelector: "metadata.name=" + r.full(app), ResourceVersion: r.app(app).GetResourceVersion(),
		TimeoutSeconds: new(int64(proctest.Patience.Seconds())),
	})
	require.NoError(r, err)
	return func() *unstructured.Unstructured {
		r.Helper()
		event := <-changes.ResultChan()
		require.Equal(r, watch.Modified, event.Type, app)
		return event.Object.(*unstructured.Unstructured)
	}
}

// field returns a part of an Application, such as "spec.source", or nil.
func (r *rollout) field(app, path string) any {
	r.Helper()
	live := r.app(app)
	require.NotNil(r, live, app)
	value, _, err := unstructured.NestedFieldNoCopy(live.Object, strings.Split(path, ".")...)
	require.NoError(r, err)
	return value
}

// assertYAML compares a part of an object with YAML, in which numbers have another type.
func assertYAML(t assert.TestingT, want string, got any) {
	wanted, err := yaml.YAMLToJSON([]byte(want))
	assert.NoError(t, err)
	encoded, err := json.Marshal(got)
	assert.NoError(t, err)
	assert.JSONEq(t, string(wanted), string(encoded))
}

func (r *rollout) waitField(app, path, want string) {
	r.Helper()
	proctest.Eventually(r, func(c assert.TestingT) { assertYAML(c, want, r.field(app, path)) })
}

func (r *rollout) waitOperation(app string) map[string]any {
	r.Helper()
	var operation map[string]any
	proctest.Eventually(r, func(c assert.TestingT) {
		operation, _ = r.field(app, "operation").(map[string]any)
		assert.NotNil(c, operation, "the operation of %s", app)
	})
	return operation
}

// appsWith lists the set's Applications for which something is true, those being deleted too.
func (r *rollout) appsWith(has func(*unstructured.Unstructured) bool) (apps []string) {
	r.Helper()
	list, err := r.kube.Resource(r, r.namespace, argo.KindApplication).List(r.Context(), metav1.ListOptions{LabelSelector: "set=" + r.name})
	require.NoError(r, err)
	for _, live := range list.Items {
		if has(&live) {
			apps = append(apps, strings.TrimPrefix(live.GetName(), r.full("")))
		}
	}
	return apps
}

// requireOnly waits until something is true of some Applications, and then requires that it is of no other.
// The refresh is the barrier. It comes second, so that it cannot make up for a change that the controller slept through.
func (r *rollout) requireOnly(what string, has func(*unstructured.Unstructured) bool, apps []string) {
	r.Helper()
	proctest.Eventually(r, func(c assert.TestingT) { assert.Subset(c, r.appsWith(has), apps, what) })
	r.refresh(r.name)
	require.ElementsMatch(r, apps, r.appsWith(has), what)
}

func (r *rollout) requireSyncing(apps ...string) {
	r.Helper()
	r.requireOnly("those with an operation", func(app *unstructured.Unstructured) bool { return app.Object["operation"] != nil }, apps)
}

// waitRolloutSays waits until RolloutProgressing is true and its message matches a regular expression.
func (r *rollout) waitRolloutSays(pattern string) {
	r.Helper()
	proctest.Eventually(r, func(c assert.TestingT) {
		condition := r.liveSet(r.name).Condition(rolloutProgressing)
		assert.Equal(c, "True", condition.Status)
		assert.Regexp(c, pattern, condition.Message)
	})
}

func (r *rollout) waitComplete() {
	r.Helper()
	proctest.Eventually(r, func(c assert.TestingT) {
		condition := r.liveSet(r.name).Condition(rolloutProgressing)
		assert.Equal(c, "False", condition.Status, condition.Message)
		assert.Equal(c, "ApplicationSetRolloutComplete", condition.Reason)
	})
}
