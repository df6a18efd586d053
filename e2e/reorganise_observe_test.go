package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command/diff"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// unlessBraked marks the deletion of a replaced Application, of which diff cannot know whether the brake will hold it.
const unlessBraked = "unless braked"

// A deletion is an Application as it was when its deletion began.
type deletion struct {
	app *unstructured.Unstructured
	at  time.Time
}

func (r *reorganisation) watchDeletions() {
	events, err := r.kube.Resource(r, r.namespace, argo.KindApplication).Watch(r.Context(), metav1.ListOptions{ResourceVersion: "0"})
	require.NoError(r, err)
	go func() {
		seen := map[types.UID]bool{}
		for event := range events.ResultChan() {
			app, isApp := event.Object.(*unstructured.Unstructured)
			if isApp && !seen[app.GetUID()] && (event.Type == watch.Deleted || app.GetDeletionTimestamp() != nil) {
				seen[app.GetUID()] = true
				r.deletions.Store(app.GetUID(), deletion{app, time.Now()})
			}
		}
	}()
}

// refreshAll returns once each set has ended its writes, and has its status up to date.
func (r *reorganisation) refreshAll() {
	names := slices.DeleteFunc(sortedKeys(r.layout), func(name string) bool { return r.layout[name].paused })
	for _, name := range names {
		r.annotate(argo.KindSet, name, argo.RefreshAnnotation, new("true"))
	}
	proctest.Eventually(r, func(c assert.TestingT) {
		for name, set := range r.listSets() {
			assert.NotContains(c, set.Annotations, argo.RefreshAnnotation, name)
		}
	})
}

func (r *reorganisation) listSets() map[string]*argo.Set {
	list, err := r.kube.Resource(r, r.namespace, argo.KindSet).List(r.Context(), metav1.ListOptions{})
	require.NoError(r, err)
	sets := map[string]*argo.Set{}
	for _, item := range list.Items {
		encoded, _ := item.MarshalJSON()
		sets[item.GetName()], err = argo.DecodeSet(encoded)
		require.NoError(r, err)
	}
	return sets
}

// holds returns why each of a set's deletions is held. What a paused set held stays in its status, and does not count.
func (r *reorganisation) holds(set *argo.Set) map[string]string {
	var hold plan.Hold
	if data := set.Condition(argo.HeldApplications).Message; data != "" && !r.layout[set.Name].paused {
		require.NoError(r, json.Unmarshal([]byte(data), &hold))
	}
	reasons := map[string]string{}
	for _, app := range hold.Applications {
		reasons[app.Name] = string(app.Reason)
	}
	return reasons
}

// An effect is what has become of an Application. That of one which is untouched is the zero value.
type effect struct {
	Deleted, KeptWorkloads, Created bool
	// Owner and Fields are those of a write.
	Owner, Held string
	Fields      map[string][2]any
}

// await waits until exactly the changes have happened since the last rest, and the writer has seen them.
func (r *reorganisation) await(changes []diff.Change) (apps map[string]*unstructured.Unstructured, gone map[string]deletion) {
	r.Helper()
	proctest.Eventually(r, func(c assert.TestingT) {
		apps, gone = r.kube.Applications(r, r.namespace), map[string]deletion{}
		happened, predicted, owned := map[string]effect{}, map[string]effect{}, map[string]int{}
		for _, value := range r.deletions.Range {
			went := value.(deletion)
			name := went.app.GetName()
			require.NotContains(r, gone, name, "deleted twice")
			assert.False(c, apps[name] != nil && apps[name].GetUID() == went.app.GetUID(), "the list is older than the watch")
			gone[name], happened[name] = went, effect{Deleted: true, KeptWorkloads: hasFinalizer(r.apps[name]) && !hasFinalizer(went.app)}
		}
		for name, app := range apps {
			owned[ownerOf(app)]++
			if old, e := r.apps[name], happened[name]; old == nil || old.GetResourceVersion() != app.GetResourceVersion() {
				e.Created, e.Owner, e.Fields = old == nil || old.GetUID() != app.GetUID(), ownerOf(app), changedFields(old, app)
				happened[name] = e
			}
		}
		r.liveSets = r.listSets()
		for _, set := range r.liveSets {
			assert.Equal(c, owned[set.Name], set.Status.ResourcesCount, "the status of %s", set.Name)
			for name, reason := range r.holds(set) {
				e := happened[name]
				e.Held = reason
				happened[name] = e
			}
		}
		for _, change := range changes {
			if e, shows := r.effectOf(change, happened[change.Name].Held == "Brake"); shows {
				predicted[change.Name] = e
			}
		}
		assert.Equal(c, predicted, happened, "diff said %+v", changes)
	})
	return apps, gone
}

// effectOf reports false for a change that is to have no effect yet.
func (r *reorganisation) effectOf(c diff.Change, braked bool) (effect, bool) {
	switch {
	case c.Waits == unlessBraked && braked:
		return effect{Held: "Brake"}, true
	case c.Paused() || c.Waits != "" && c.Waits != unlessBraked:
		return effect{}, false
	case c.Held != "":
		return effect{Held: string(c.Held)}, true
	case c.Action == diff.Delete || c.Action == diff.Replace:
		return effect{Deleted: true, KeptWorkloads: c.KeepsWorkloads && hasFinalizer(r.apps[c.Name])}, true
	}
	e := effect{Deleted: c.Action == diff.Recreate, Owner: c.Set, Fields: map[string][2]any{}}
	e.Created = c.Action == diff.Create || c.Action == diff.Recreate
	for _, field := range c.Fields {
		e.Fields[field.Path] = [2]any{field.Before, field.After}
	}
	return e, true
}

// settle awaits the changes, and takes what is then there as the state of rest. It returns what has gone.
func (r *reorganisation) settle(changes []diff.Change) map[string]deletion {
	r.Helper()
	apps, gone := r.await(changes)
	for _, c := range changes {
		require.Equal(r, c.Action == diff.Move || c.Action == diff.Recreate, c.From != "", "%+v", c)
		if c.Action != diff.Create {
			require.Equal(r, ownerOf(r.apps[c.Name]), cmp.Or(c.From, c.Set), "the former owner of %s", c.Name)
		}
		r.saw(c.Action + " " + string(cmp.Or(c.Held, c.Waits)))
		r.saw(string(c.Held))
	}
	for name, went := range gone {
		if hasFinalizer(went.app) && len(resourcesOf(went.app)) > 0 {
			require.True(r, r.failedOnDelete, "--fail-on-delete passed, and the workloads of %s went", name)
		} else if hasFinalizer(r.apps[name]) && !hasFinalizer(went.app) {
			r.saw("kept workloads")
		}
		r.deletions.Delete(went.app.GetUID())
	}
	r.apps = apps
	return gone
}

func changedFields(old, app *unstructured.Unstructured) map[string][2]any {
	before, after, changed := fieldsOf(old), fieldsOf(app), map[string][2]any{}
	for _, path := range slices.AppendSeq(sortedKeys(before), maps.Keys(after)) {
		if before[path] != after[path] {
			changed[path] = [2]any{before[path], after[path]}
		}
	}
	return changed
}

// fieldsOf returns, by path, each value that a set decides.
func fieldsOf(app *unstructured.Unstructured) map[string]any {
	fields := map[string]any{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				walk(path+"."+key, inner)
			}
		case []any:
			for i, inner := range value {
				walk(fmt.Sprintf("%s[%d]", path, i), inner)
			}
		default:
			fields[path] = value
		}
	}
	if app != nil {
		walk("spec", app.Object["spec"])
		for _, key := range []string{"labels", "annotations", "finalizers"} {
			walk("metadata."+key, app.Object["metadata"].(map[string]any)[key])
		}
	}
	return fields
}

func resourcesOf(app *unstructured.Unstructured) (names []string) {
	if app != nil {
		resources, _, _ := unstructured.NestedSlice(app.Object, "status", "resources")
		for _, resource := range resources {
			names = append(names, resource.(map[string]any)["name"].(string))
		}
	}
	return names
}

func ownerOf(app *unstructured.Unstructured) string { return app.GetOwnerReferences()[0].Name }

func hasFinalizer(app *unstructured.Unstructured) bool {
	return app != nil && slices.Contains(app.GetFinalizers(), argo.ResourcesFinalizer)
}

func isPaused(app *unstructured.Unstructured) bool {
	return app.GetAnnotations()[argo.PausedAnnotation] == "true"
}

func isProtected(app *unstructured.Unstructured) bool {
	return app.GetAnnotations()[argo.ProtectedAnnotation] == "true"
}
