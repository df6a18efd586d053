package k8s

import (
	"cmp"
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
)

const (
	urgentWriters = 4
	probeInterval = 5 * time.Second
)

// A target is one Argo CD. Each has its own queues of work, so one that is down delays no other.
type target struct {
	targetSpec
	name         string
	apps         Applications
	urgent, bulk workqueue.TypedRateLimitingInterface[item]
	stop         context.CancelFunc

	// These are guarded by the writer.
	synced  bool
	trouble error
	live    map[objectName]*plan.Live
	// owned is by namespace and mark, and then by name.
	owned map[objectName]map[string]*plan.Live
}

// An item is one Application of one set, in the target whose queue it is in.
type item struct {
	set  types.UID
	name string
}

func (t *target) label() string { return cmp.Or(t.name, argo.LocalName) }

func (w *writer) syncTargets(ctx context.Context) {
	specs := targetSpecs(w.Inputs)
	for name, t := range w.targets {
		if name != "" && specs[name] != t.targetSpec {
			t.stop()
			delete(w.targets, name)
			w.Metrics.TargetUp.DeleteLabelValues(name)
			w.enqueueEverySet()
		}
	}
	for name, spec := range specs {
		if w.targets[name] != nil {
			continue
		}
		config, err := spec.config()
		var apps Applications
		if err == nil {
			apps, err = newAPIApplications(config, spec.allowed(), w.Log.With().Str("target", name).Logger())
		}
		if err != nil {
			apps = nil
		}
		w.noteTrouble(w.startTarget(ctx, name, spec, apps), err)
	}
}

// startTarget adds a target. Without apps it stays idle.
func (w *writer) startTarget(ctx context.Context, name string, spec targetSpec, apps Applications) *target {
	t := &target{
		targetSpec: spec, name: name, apps: apps, urgent: newWorkqueue[item](), bulk: newWorkqueue[item](),
		live: map[objectName]*plan.Live{}, owned: map[objectName]map[string]*plan.Live{},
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
		err := apps.Watch(ctx, func(live *plan.Live) { w.liveChanged(t, live, live) }, func(live *plan.Live) { w.liveChanged(t, live, nil) })
		w.mu.Lock()
		defer w.mu.Unlock()
		if ctx.Err() != nil {
			return
		}
		if w.noteTrouble(t, err); err != nil {
			return
		}
		t.synced = true
		w.enqueueEverySet()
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
			w.noteTrouble(t, err)
		}
		w.mu.Unlock()
		<-attempt.Done()
		cancel()
	}
}

func (w *writer) noteTrouble(t *target, err error) {
	up := 1.0
	if err != nil {
		up = 0
	}
	w.Metrics.TargetUp.WithLabelValues(t.label()).Set(up)
	changed := (err == nil) != (t.trouble == nil)
	if t.trouble = err; changed {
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
	concerned := slices.Clone(w.wanting[name])
	if t.live[name] = now; now == nil {
		delete(t.live, name)
	}
	for i, version := range []*plan.Live{old, now} {
		if version == nil {
			continue
		}
		mark, _ := t.hub.Owner(version)
		owner := objectName{name.namespace, mark}
		if mark == "" {
			continue
		}
		if i == 0 {
			if delete(t.owned[owner], name.name); len(t.owned[owner]) == 0 {
				delete(t.owned, owner)
			}
		} else if t.owned[owner] == nil {
			t.owned[owner] = map[string]*plan.Live{name.name: now}
		} else {
			t.owned[owner][name.name] = now
		}
		if s := w.ownerOf(t, owner); s != nil {
			concerned = append(concerned, s)
		}
	}
	statusOnly := old != nil && now != nil && old.SameButStatus(now)
	sameListing := old != nil && now != nil && old.Status == now.Status && len(old.OwnerReferences) == len(now.OwnerReferences)
	for _, s := range slices.Compact(concerned) {
		if !statusOnly {
			s.sweepDue = s.sweepDue || s.ledger.Hold(s.set()).Count > 0
			w.enqueue(s, desired.Key{Target: t.name, Name: name.name}, false)
		}
		if !sameListing {
			s.resourcesStale = true
			w.scheduleReview(s)
		}
	}
}

func (w *writer) ownerOf(t *target, owner objectName) *setState {
	if s := w.byName[owner]; s != nil || t.hub == "" {
		return s
	}
	for name, s := range w.byName { // a long name is shortened in a label
		if name.namespace == owner.namespace && t.hub.Mark(s.set()) == owner.name {
			return s
		}
	}
	return nil
}
