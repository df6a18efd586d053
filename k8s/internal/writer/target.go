package writer

import (
	"cmp"
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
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
	trouble error
	// lastUrgent is when a live event last needed a write.
	lastUrgent time.Time
	// lists has, by namespace, nil for Applications that are known, or else why they are not.
	lists map[string]error
	live  map[objectName]*plan.Live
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
	return w.targetOpenTo(s.rules.Set.Namespace, key.Target)
}

func (w *writer) targetOpenTo(namespace, name string) *target {
	if t := w.targets[name]; t != nil && t.Admits(name, namespace) == nil {
		return t
	}
	return nil
}

func (w *writer) targetsSynced(set *argo.Set) bool {
	for name, t := range w.targets {
		if !t.listed(set.Namespace) && t.Admits(name, set.Namespace) == nil {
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
			apps, err = w.Connect(config, spec.Namespaces(), w.Log.With().Str("target", name).Logger())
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
		lists: map[string]error{},
	}
	ctx, t.stop = context.WithCancel(ctx)
	w.targets[name] = t
	context.AfterFunc(ctx, t.urgent.ShutDown)
	context.AfterFunc(ctx, t.bulk.ShutDown)
	if apps == nil {
		return t
	}
	if name != "" && len(spec.Namespaces()) > 0 {
		w.running.Go(func() { w.probe(ctx, t) })
	}
	for range urgentWriters {
		w.running.Go(func() { work(t.urgent, func(it item) error { return w.reconcile(ctx, t, it) }) })
	}
	for i := range max(w.Parallel, 1) {
		w.running.Go(func() { w.writeBulk(ctx, t, i == 0) })
	}
	w.running.Go(func() { w.watch(ctx, t) })
	return t
}

func (w *writer) probe(ctx context.Context, t *target) {
	for ctx.Err() == nil {
		attempt, cancel := context.WithTimeout(ctx, probeInterval)
		var err error
		for _, namespace := range t.Namespaces() { // one that is forbidden says nothing of the others
			if _, err = t.apps.Get(attempt, namespace, "deltaset-probe"); !apierrors.IsForbidden(err) {
				break
			}
		}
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
	w.Metrics.TargetUp.WithLabelValues(t.label()).Set(oneIf(err == nil))
	changed := (err == nil) != (t.trouble == nil)
	t.trouble = err
	if changed {
		w.Log.Warn().Err(err).Str("target", t.label()).Bool("up", err == nil).Msg("a target's state changed")
		w.enqueueEverySet()
	}
}
