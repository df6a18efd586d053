package writer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/nested"
	"github.com/deltaset/deltaset/internal/plan"
)

const (
	urgentWriters = 4
	probeInterval = 5 * time.Second
)

// A target is one Argo CD. Each has its own queues of work, so one that is down delays no other.
type target struct {
	TargetSpec
	name         string
	apps         Applications
	urgent, bulk workqueue.TypedRateLimitingInterface[item]
	stop         context.CancelFunc

	// These are guarded by the writer.
	synced  bool
	trouble error
	live    map[objectName]*plan.Live
	// owned is by namespace and the name of the set, as the Applications carry it, and then by name.
	owned nested.Map[objectName, string, *plan.Live]
}

// An item is one Application of one set.
type item struct {
	set types.UID
	desired.Key
}

func (t *target) label() string { return cmp.Or(t.name, argo.LocalName) }

func (t *target) ownedBy(set *argo.Set) map[string]*plan.Live {
	return t.owned[objectName{set.Namespace, t.Ownership.SetName(set)}]
}

// targetOf returns nil for a target that does not exist, or is not open to the set.
func (w *writer) targetOf(s *setState, key desired.Key) *target {
	if t := w.targets[key.Target]; t != nil && t.Admits(key.Target, s.rules.Set.Namespace) == nil {
		return t
	}
	return nil
}

func (w *writer) targetsSynced(set *argo.Set) bool {
	for name, t := range w.targets {
		if !t.synced && t.Admits(name, set.Namespace) == nil {
			return false
		}
	}
	return true
}

func (w *writer) syncTargets(ctx context.Context) {
	specs := TargetSpecs(w.Inputs)
	for name, t := range w.targets {
		if name != "" && specs[name] != t.TargetSpec {
			t.stop()
			delete(w.targets, name)
			w.Metrics.TargetUp.DeleteLabelValues(name)
			defer w.enqueueEverySet() // not before a target that has only changed is back
		}
	}
	for name, spec := range specs {
		if w.targets[name] != nil {
			continue
		}
		config, err := spec.Config()
		var apps Applications
		if err == nil {
			apps, err = w.Connect(config, spec.allowed(), w.Log.With().Str("target", name).Logger())
		}
		if err != nil {
			apps = nil
		}
		w.setTrouble(w.startTarget(ctx, name, spec, apps), err)
	}
}

// startTarget adds a target. Without apps it stays idle.
func (w *writer) startTarget(ctx context.Context, name string, spec TargetSpec, apps Applications) *target {
	t := &target{
		TargetSpec: spec, name: name, apps: apps, urgent: newWorkqueue[item](w.Clock), bulk: newWorkqueue[item](w.Clock),
		live: map[objectName]*plan.Live{}, owned: nested.Map[objectName, string, *plan.Live]{},
	}
	ctx, t.stop = context.WithCancel(ctx)
	w.targets[name] = t
	context.AfterFunc(ctx, t.urgent.ShutDown)
	context.AfterFunc(ctx, t.bulk.ShutDown)
	if apps == nil {
		return t
	}
	if name != "" && len(spec.allowed()) > 0 {
		w.running.Go(func() { w.probe(ctx, t) })
	}
	w.running.Go(func() {
		put := func(live *plan.Live) { w.liveChanged(t, live, live) }
		err := apps.Watch(ctx, put, func(live *plan.Live) { w.liveChanged(t, live, nil) })
		w.mu.Lock()
		defer w.mu.Unlock()
		if ctx.Err() != nil {
			return
		}
		w.setTrouble(t, err)
		if err != nil {
			return
		}
		t.synced = true
		for _, s := range w.byName {
			s.ledger.ExpectUnrecorded()
			w.enqueueAll(s)
		}
		for i := range urgentWriters + max(w.Parallel, 1) {
			lane := t.bulk
			if i < urgentWriters {
				lane = t.urgent
			}
			w.running.Go(func() { work(lane, func(it item) error { return w.reconcile(ctx, t, it) }) })
		}
	})
	return t
}

func (w *writer) probe(ctx context.Context, t *target) {
	for ctx.Err() == nil {
		attempt, cancel := context.WithTimeout(ctx, probeInterval)
		_, err := t.apps.Get(attempt, t.allowed()[0], "deltaset-probe")
		w.mu.Lock()
		if ctx.Err() == nil {
			w.setTrouble(t, err)
		}
		w.mu.Unlock()
		<-attempt.Done()
		cancel()
	}
}

func (w *writer) setTrouble(t *target, err error) {
	up := 1.0
	if err != nil {
		up = 0
	}
	w.Metrics.TargetUp.WithLabelValues(t.label()).Set(up)
	changed := (err == nil) != (t.trouble == nil)
	t.trouble = err
	if changed {
		w.Log.Warn().Err(err).Str("target", t.label()).Bool("up", err == nil).Msg("a target's state changed")
		w.enqueueEverySet()
	}
}

// liveChanged takes a new version of an Application, or nil if it went.
func (w *writer) liveChanged(t *target, about, now *plan.Live) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.targets[t.name] != t {
		return
	}
	name := objectName{about.Namespace, about.Name}
	old := t.live[name]
	delete(t.live, name)
	t.owned.Delete(t.ownerName(old), name.name)
	if now != nil {
		t.live[name] = now
	}
	if owner := t.ownerName(now); owner.name != "" {
		t.owned.Put(owner, name.name, now)
	}
	updated := old != nil && now != nil
	statusOnly := updated && old.SameButStatus(now)
	sameListing := updated && old.Status == now.Status && t.ownerName(old) == t.ownerName(now)
	for _, s := range slices.Compact(append(slices.Clone(w.recordedBy[name]), w.ownerOf(t, old), w.ownerOf(t, now))) {
		if s != nil && !statusOnly {
			s.sweepDue = s.sweepDue || s.holds()
			w.enqueue(s, desired.Key{Target: t.name, Name: name.name}, false)
		}
		if s != nil && !sameListing {
			s.resourcesStale = true
			w.scheduleStatus(s)
		}
	}
}

// ownerName has no name for an Application that is nil, or that no set owns.
func (t *target) ownerName(live *plan.Live) (owner objectName) {
	if live != nil {
		owner.namespace = live.Namespace
		owner.name, _ = t.Ownership.Owner(live)
	}
	return owner
}

func (w *writer) ownerOf(t *target, live *plan.Live) *setState {
	owner := t.ownerName(live)
	if s := w.byName[owner]; s != nil || t.Ownership == "" || owner.name == "" {
		return s
	}
	for name, s := range w.byName { // a long name is shortened in a label
		if name.namespace == owner.namespace && t.Ownership.SetName(s.rules.Set) == owner.name {
			return s
		}
	}
	return nil
}
