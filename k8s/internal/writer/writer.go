// Package writer carries out what plan decides, and keeps the status of the sets.
//
// One lock guards what it knows. Under that lock it looks things up and copies them. Comparing, listing and commenting
// on Applications, and every call to the outside, happen without it, so that a slow set delays no other.
package writer

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/nested"
	"github.com/deltaset/deltaset/queue"
)

type writer struct {
	Config
	started  time.Time
	statuses workqueue.TypedRateLimitingInterface[objectName]
	running  sync.WaitGroup

	mu sync.Mutex
	// caughtUp is false while stored records are being read. Acting on part of them could undo a later one.
	caughtUp bool
	// restoredThrough is the last sequence that was stored before the start, and oldThrough the last that was old then.
	// earlierThrough is the last that an earlier writer may have seen.
	restoredThrough, oldThrough, earlierThrough uint64

	sets   map[types.UID]*setState
	byName map[objectName]*setState
	// recordedBy finds the sets that have a record of an Application, whoever owns it.
	recordedBy map[objectName][]*setState
	// departing holds, by namespace, the sets with deletions that wait or are held.
	departing nested.Map[string, *setState, bool]
	targets   map[string]*target
	// deletedSets has when each went, for as long as the garbage collector may still take its Applications.
	deletedSets map[objectName]time.Time
	// jobs counts those under way, since an item can be in both of a target's lanes.
	jobs map[item]int
}

type objectName struct{ namespace, name string }

// Run makes the Applications agree with the records in the queue until ctx ends or the queue fails.
func Run(ctx context.Context, config Config) error { return newWriter(config).run(ctx) }

func newWriter(config Config) *writer {
	return &writer{
		Config: config, started: config.Clock.Now(), statuses: newWorkqueue[objectName](config.Clock),
		sets: map[types.UID]*setState{}, byName: map[objectName]*setState{}, recordedBy: map[objectName][]*setState{},
		targets: map[string]*target{}, jobs: map[item]int{}, departing: nested.Map[string, *setState, bool]{},
		deletedSets: map[objectName]time.Time{},
	}
}

func (w *writer) run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	w.mu.Lock()
	w.startTarget(ctx, "", TargetSpec{}, w.Applications)
	w.syncTargets(ctx)
	w.mu.Unlock()
	for range statusWriters {
		w.running.Go(func() { work(w.statuses, func(set objectName) error { return w.updateStatus(ctx, set) }) })
	}
	w.running.Go(func() { w.dropAbsentSets(ctx) })
	w.running.Go(func() { w.endWorkerGrace(ctx, w.started) })
	unsubscribe := w.Inputs.Subscribe(func(change inputs.Change) {
		w.mu.Lock()
		defer w.mu.Unlock()
		switch change.Kind {
		case argo.KindSet:
			w.setChanged(objectName{change.Namespace, change.Name}, change.Set)
		case inputs.KindSecret:
			w.syncTargets(ctx)
		case inputs.KindNamespace:
			w.restartWorkerGrace(ctx, change.Name)
			w.revisit(change.Name)
		}
	})
	responder := queue.Responder{Stage: inspect.Writer, Answer: w.answer, Redact: w.Inputs.RedactJSON}
	w.running.Go(func() { w.Queue.Respond(ctx, responder) })
	defer func() {
		unsubscribe()
		cancel()
		w.statuses.ShutDown()
		w.running.Wait()
		w.writeLastStatuses(ctx)
		for name := range w.byName {
			w.Metrics.ForgetSet(name.namespace, name.name)
		}
	}()
	return w.Queue.Follow(ctx, w.update, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.caughtUp = true
		w.enqueueEverySet()
	})
}

func (w *writer) update(u queue.Update) {
	w.mu.Lock()
	defer w.mu.Unlock()
	s := w.stateOf(types.UID(u.Set))
	wasLive := s.rules != nil && s.ledger.Current(s.rules.Set) && s.restoredAt.IsZero()
	w.trackAge(s, u)
	if u.Record != nil {
		w.putRecord(s, u)
		return
	}
	wasReading, before := s.rules != nil && s.member().Reading(), s.ledger.Summary
	s.ledger.PutSummary(*u.Summary, u.Sequence, u.Stored)
	s.sweepDue = s.sweepDue || u.Summary.Known && !before.Known || u.Summary.Waiting == 0 && before.Waiting > 0
	if wasReading && !s.member().Reading() || s.rules != nil && len(s.removals) > 0 {
		w.sweepWaiting(s.rules.Set.Namespace)
	}
	if wasLive && !w.useRollout(s) {
		for _, record := range s.removals {
			w.enqueue(s, record.Key, record.Cause.Live())
		}
		w.advance(s)
		w.scheduleStatus(s)
	} else {
		w.enqueueAll(s)
	}
	s.removals = nil
}

func (w *writer) putRecord(s *setState, u queue.Update) {
	record := u.Record
	s.ledger.PutRecord(record, u.Sequence, u.Stored)
	if s.rules != nil && record.State != desired.Apply {
		w.enqueueOthers(s, record.Key)
	}
	s.sweepDue = s.sweepDue || s.holds()
	if record.State.Wanted() {
		w.enqueue(s, record.Key, record.Cause.Live())
		return
	}
	w.track(s, record.Key)
	s.removals = append(s.removals, record)
	if pull := pullOf(record.Origin.Pull); pull.Number != 0 {
		s.ended[pull] = record.State
	}
}

func (w *writer) enqueueEverySet() {
	for _, s := range w.byName {
		w.enqueueAll(s)
	}
}

func (w *writer) enqueueAll(s *setState) {
	if s.rules == nil {
		return
	}
	maps.DeleteFunc(s.failures, func(key desired.Key, _ failure) bool { return w.targetOf(s, key) == nil })
	maps.DeleteFunc(s.notices, func(key desired.Key, _ string) bool { return w.targetOf(s, key) == nil })
	w.useRollout(s)
	w.trackAll(s)
	s.batch = nil // its first may be of a target that is gone
	for key := range s.ledger.Entries {
		w.enqueue(s, key, false)
		w.enqueueOthers(s, key)
	}
	for _, app := range w.owned(s) {
		w.enqueue(s, app.Key, false)
		w.enqueueOthers(s, app.Key)
	}
	s.sweepDue, s.sweepOutdated, s.resourcesStale = true, true, true
	w.advance(s)
	w.scheduleStatus(s)
}

// fewWrites is how many writes of one set may wait in the lane for live events. More than that is a bulk change.
const fewWrites = 16

func (w *writer) enqueue(s *setState, key desired.Key, live bool) {
	if s.rules == nil || !w.caughtUp || w.sets[s.uid] != s {
		return // enqueueAll follows, unless the set has gone
	}
	w.track(s, key)
	app := objectName{s.rules.Set.Namespace, key.Name}
	entry, recorded := s.ledger.Entries[key]
	if recorded && !slices.Contains(w.recordedBy[app], s) {
		w.recordedBy[app] = append(w.recordedBy[app], s)
	}
	if recorded && entry.State == desired.Apply {
		s.unwritten.Put(key.Target, key.Name, true)
	} else {
		s.unwritten.Delete(key.Target, key.Name)
	}
	switch t := w.targetOf(s, key); {
	case t == nil:
		w.scheduleStatus(s)
		w.targets[""].bulk.Add(item{s.uid, key}) // a removal must still expire
	case live && t.urgent.Len() < fewWrites:
		t.lastUrgent = w.Clock.Now()
		t.urgent.Add(item{s.uid, key})
	default:
		t.bulk.Add(item{s.uid, key})
	}
}
