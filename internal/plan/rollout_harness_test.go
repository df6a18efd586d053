package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

type object = map[string]any

// A fleet is a rolling set's Applications as JSON, and a writer that learns of everything late, but in order.
// An Application's name begins with the letter of its step: a, b or c.
type fleet struct {
	testing.TB
	set  *argo.Set
	now  time.Time
	apps map[string]object
	// latest has the same, decoded.
	latest map[string]*Live
	// stored has all that the worker has stored, and watched the versions that the writer has yet to see.
	stored  []func(*Ledger) *desired.Record
	watched []*Live
	version int

	rollout *Rollout
	member  Member
	cache   map[string]*Live
	read    int
	jobs    map[string]bool
	// onWrite, if set, is told of each write of the rollout that succeeds.
	onWrite func(*RolloutWrite)
}

func as[To any](t testing.TB, from any) (to To) {
	encoded, err := json.Marshal(from)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(encoded, &to))
	return to
}

// newFleet takes the maxUpdate of each step, with "" for none.
func newFleet(t testing.TB, maxUpdates ...string) *fleet {
	f := &fleet{TB: t, set: &argo.Set{Revision: "r"}, now: time.Unix(1e9, 0), apps: map[string]object{}, latest: map[string]*Live{}}
	f.set.Name = "set"
	steps := ""
	for i, maxUpdate := range maxUpdates {
		steps += fmt.Sprintf("{matchExpressions: [{key: step, operator: In, values: [%c]}], maxUpdate: %s},", 'a'+i, maxUpdate)
	}
	require.NoError(t, yaml.Unmarshal([]byte("{type: RollingSync, rollingSync: {steps: ["+steps+"]}}"), &f.set.Spec.Strategy))
	f.restart()
	return f
}

func onBranch(branch, path string) argo.Spec {
	source := &argo.Source{RepoURL: "https://git.example.com/shop", TargetRevision: branch, Path: path}
	return argo.Spec{Project: "default", Destination: argo.Destination{Name: argo.LocalName}, Source: source}
}

func (f *fleet) storeRecord(name string, spec argo.Spec) {
	labels, sequence := map[string]string{"step": name[:1]}, uint64(len(f.stored)+1)
	encoded, _ := json.Marshal(argo.Application{Metadata: argo.Metadata{Name: name, Labels: labels}, Spec: spec})
	f.stored = append(f.stored, func(l *Ledger) *desired.Record {
		record := &desired.Record{Key: desired.Key{Name: name}, State: desired.Apply, Application: encoded, Rollout: &desired.Rollout{Labels: labels}}
		l.PutRecord(record, sequence, f.now)
		return record
	})
}

func (f *fleet) storeSummary(edits ...func(*desired.Summary)) {
	sequence := uint64(len(f.stored) + 1)
	f.stored = append(f.stored, func(l *Ledger) *desired.Record {
		summary := desired.Summary{Revision: "r", Known: true, Rolls: true, Count: l.wanted()}
		for _, edit := range edits {
			edit(&summary)
		}
		l.PutSummary(summary, sequence, f.now)
		return nil
	})
}

// patch reports false for a conflict.
func (f *fleet) patch(name string, patch []byte) bool {
	seen := as[struct{ Metadata metav1.ObjectMeta }](f, json.RawMessage(patch)).Metadata.ResourceVersion
	if seen != "" && seen != f.latest[name].ResourceVersion {
		return false
	}
	patched, err := jsonpatch.MergePatch(as[json.RawMessage](f, f.apps[name]), patch)
	require.NoError(f, err)
	f.apps[name] = as[object](f, json.RawMessage(patched))
	f.save(name)
	return true
}

// save makes a new version of an Application.
func (f *fleet) save(name string) {
	f.version++
	maps.Copy(f.apps[name]["metadata"].(object), object{"uid": name, "resourceVersion": fmt.Sprint(f.version)})
	app := as[struct {
		Live
		Status    ReportedStatus `json:"status"`
		Operation *Operation     `json:"operation"`
	}](f, f.apps[name])
	app.SetStatus(&app.Status, app.Operation)
	f.latest[name], f.watched = &app.Live, append(f.watched, &app.Live)
}

// setStatus replaces fields of the status whole.
func (f *fleet) setStatus(name string, fields object) {
	maps.Copy(f.apps[name]["status"].(object), fields)
	f.save(name)
}

// compare writes what the application controller would.
func (f *fleet) compare(name, sync, health string, revisions ...string) {
	spec := f.apps[name]["spec"].(object)
	status := object{"status": sync, "comparedTo": object{"source": spec["source"], "sources": spec["sources"], "destination": spec["destination"]}}
	if status["revision"] = revisions[0]; spec["sources"] != nil {
		status["revision"], status["revisions"] = nil, revisions
	}
	delete(f.annotations(name), argo.RefreshApplicationAnnotation)
	f.setStatus(name, object{"sync": status, "health": object{"status": health}})
}

func (f *fleet) annotations(name string) object {
	annotations, _ := f.apps[name]["metadata"].(object)["annotations"].(object)
	return annotations
}

// run has an Application's operation reach a phase.
func (f *fleet) run(name, phase string) {
	operation := f.apps[name]["operation"].(object)
	startedAt := any(metav1.NewTime(f.now))
	if f.latest[name].progress.last.running {
		startedAt = f.apps[name]["status"].(object)["operationState"].(object)["startedAt"]
	}
	if phase != "Running" {
		delete(f.apps[name], "operation")
	}
	f.setStatus(name, object{"operationState": object{
		"operation": operation, "phase": phase, "message": "it is " + phase, "startedAt": startedAt, "syncResult": operation["sync"],
	}})
}

// restart begins with what is in the cluster and the queue.
func (f *fleet) restart() {
	f.member, f.rollout = Member{NewRules(f.set, Settings{}), NewLedger()}, nil
	f.cache, f.jobs, f.watched = map[string]*Live{}, map[string]bool{}, nil
	for _, update := range f.stored {
		update(f.member.Ledger)
	}
	f.rollout, f.read = NewRollout(f.member, f.now), len(f.stored)
	maps.Copy(f.cache, f.latest)
	for key := range f.member.Entries {
		f.track(key.Name)
	}
}

func (f *fleet) track(name string) {
	key := desired.Key{Name: name}
	f.rollout.Put(key, Observed{Record: f.member.Entries[key].Record, Live: f.cache[name]}, f.now)
	f.jobs[name] = true
}

func (f *fleet) advance() {
	for _, key := range f.rollout.Advance(f.now) {
		f.jobs[key.Name] = true
	}
}

func (f *fleet) readQueue() {
	if record := f.stored[f.read](f.member.Ledger); record != nil {
		f.track(record.Name)
	}
	f.read++
	f.advance()
}

func (f *fleet) readWatch() {
	live := f.watched[0]
	f.cache[live.Name], f.watched = live, f.watched[1:]
	f.track(live.Name)
	f.advance()
}

// job does what the writer does for one Application.
func (f *fleet) job(name string) {
	delete(f.jobs, name)
	defer f.advance()
	record, seen := f.member.Entries[desired.Key{Name: name}].Record, Seen{Live: f.cache[name]}
	change, err := f.member.Plan(record, seen, f.now)
	require.NoError(f, err)
	if seen.Live != nil {
		f.rollout.Checked(record, seen.Live, f.member.SpecIsWritten(record, seen, f.now), f.now)
	}
	switch {
	case change.Create != nil && f.apps[name] == nil:
		f.apps[name] = as[object](f, change.Create)
		f.apps[name]["status"] = object{}
		f.save(name)
	case change.Patch != nil:
		f.patch(name, change.Patch)
	case change.None():
		f.roll(record.Key)
	}
}

func (f *fleet) roll(key desired.Key) {
	write, later := f.rollout.Next(key, f.now)
	if later {
		f.jobs[key.Name] = true
	}
	if write == nil {
		return
	}
	patch, err := write.Patch()
	require.NoError(f, err)
	if patch == nil || f.patch(key.Name, patch) {
		f.rollout.Wrote(write, f.now)
		if patch != nil && f.onWrite != nil {
			f.onWrite(write)
		}
	}
}

// settle lets the writer catch up, and returns the Applications that then have an operation.
func (f *fleet) settle() (syncing []string) {
	for range 20 {
		for f.read < len(f.stored) {
			f.readQueue()
		}
		for len(f.watched) > 0 {
			f.readWatch()
		}
		for _, name := range slices.Sorted(maps.Keys(f.jobs)) {
			f.job(name)
		}
	}
	f.now = f.now.Add(time.Minute)
	return slices.DeleteFunc(f.names(), func(name string) bool { return f.apps[name]["operation"] == nil })
}

func (f *fleet) names() []string { return slices.Sorted(maps.Keys(f.apps)) }

func (f *fleet) writeStatus() {
	if status := f.rollout.Status(); status != nil {
		f.set.Status.ApplicationStatus = as[[]argo.RolloutEntry](f, status.Entries(1<<20))
	}
}
