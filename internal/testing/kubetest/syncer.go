package kubetest

import (
	"encoding/json"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"
)

// RefreshAnnotation asks Argo CD to compare an Application without its cache.
const RefreshAnnotation = "argocd.argoproj.io/refresh"

type fields = map[string]any

// A Syncer writes what Argo CD's application controller would, one write for each call, and nothing unasked.
type Syncer struct {
	t    testing.TB
	apps dynamic.ResourceInterface
}

// Syncer returns one for a namespace's Applications.
func (c *Cluster) Syncer(t testing.TB, namespace string) Syncer {
	return Syncer{t, c.Client.Resource(applications).Namespace(namespace)}
}

// Compare finds the live spec Synced, OutOfSync or Unknown, at one revision for each source.
// The first comparison also gives a health.
func (s Syncer) Compare(name, status string, revisions ...string) {
	s.t.Helper()
	s.update(name, func(app fields) { compare(app, status, revisions) })
}

// AnswerRefresh is Compare for an Application that has RefreshAnnotation, which it takes away.
func (s Syncer) AnswerRefresh(name, status string, revisions ...string) {
	s.t.Helper()
	s.update(name, func(app fields) {
		annotations := child(app, "metadata", "annotations")
		require.Equal(s.t, "normal", annotations[RefreshAnnotation], "the refresh of %s", name)
		delete(annotations, RefreshAnnotation)
		compare(app, status, revisions)
	})
}

func compare(app fields, verdict string, revisions []string) {
	spec, status := child(app, "spec"), child(app, "status")
	comparedTo := pick(spec, "source", "sources", "destination", "ignoreDifferences")
	sync := fields{"status": verdict, "comparedTo": comparedTo, "revision": revisions[0]}
	if spec["sources"] != nil {
		comparedTo["source"] = noSource()
		sync = fields{"status": verdict, "comparedTo": comparedTo, "revisions": revisions}
	}
	status["sync"], status["reconciledAt"] = sync, stamp()
	if health := child(status, "health"); health["status"] == nil {
		health["status"] = "Missing"
		if verdict == "Synced" {
			health["status"] = "Healthy"
		}
	}
}

// Begin runs the Application's operation. What that does not pin comes from the spec and the last comparison.
func (s Syncer) Begin(name string) {
	s.t.Helper()
	app := s.get(name).Object
	require.Contains(s.t, app, "operation", name)
	operation := child(app, "operation")
	result := fields{"revision": "", "source": noSource()}
	for _, from := range []fields{child(app, "spec"), child(app, "status", "sync"), child(operation, "sync")} {
		maps.Copy(result, pick(from, "source", "sources", "revision", "revisions"))
	}
	s.patch(name, fields{"status": fields{"operationState": fields{
		"operation": operation, "syncResult": result, "phase": "Running", "message": "waiting for a healthy state",
		"startedAt": stamp(), "finishedAt": nil,
	}}})
}

// Finish ends the operation as Succeeded, Failed or Error. As in Argo CD, the next comparison is another write.
func (s Syncer) Finish(name, phase, message string) {
	s.t.Helper()
	state := fields{"phase": phase, "message": message, "finishedAt": stamp()}
	s.patch(name, fields{"operation": nil, "status": fields{"operationState": state}})
}

// SetHealth gives the Application a health, such as Progressing.
func (s Syncer) SetHealth(name, health string) {
	s.t.Helper()
	s.patch(name, fields{"status": fields{"health": fields{"status": health}, "reconciledAt": stamp()}})
}

func (s Syncer) get(name string) *unstructured.Unstructured {
	s.t.Helper()
	app, err := s.apps.Get(background, name, metav1.GetOptions{})
	require.NoError(s.t, err)
	return app
}

func (s Syncer) update(name string, change func(app fields)) {
	s.t.Helper()
	require.NoError(s.t, retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		app := s.get(name)
		change(app.Object)
		_, err := s.apps.Update(background, app, metav1.UpdateOptions{FieldManager: patchOptions.FieldManager})
		return err
	}))
}

// patch merges, as Argo CD does, so fields of an earlier operation stay in operationState.
func (s Syncer) patch(name string, patch fields) {
	s.t.Helper()
	encoded, err := json.Marshal(patch)
	require.NoError(s.t, err)
	_, err = s.apps.Patch(background, name, types.MergePatchType, encoded, patchOptions)
	require.NoError(s.t, err)
}

// stamp runs a second ahead. Times are whole seconds, and each write is to be later than what caused it.
func stamp() string { return time.Now().Add(time.Second).UTC().Format(time.RFC3339) }

// noSource is what Argo CD writes as the source of an Application that has several.
func noSource() fields { return fields{"repoURL": ""} }

// child returns the object at a path, which it makes if need be.
func child(object fields, path ...string) fields {
	for _, key := range path {
		if object[key] == nil {
			object[key] = fields{}
		}
		object = object[key].(fields)
	}
	return object
}

func pick(object fields, keys ...string) fields {
	picked := fields{}
	for _, key := range keys {
		if value, found := object[key]; found {
			picked[key] = value
		}
	}
	return picked
}
