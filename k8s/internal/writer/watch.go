package writer

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
)

// watch has a target's Applications reported until ctx ends.
func (w *writer) watch(ctx context.Context, t *target) {
	put := func(live *plan.Live) { w.liveChanged(t, live, live) }
	remove := func(live *plan.Live) { w.liveChanged(t, live, nil) }
	if apart, isNamespaced := t.apps.(Namespaced); isNamespaced {
		for _, namespace := range apart.Namespaces() {
			apart.WatchNamespace(ctx, namespace, put, remove, func(err error) { w.setListed(ctx, t, namespace, err) })
		}
		return
	}
	err := t.apps.Watch(ctx, put, remove)
	w.setListed(ctx, t, metav1.NamespaceAll, err)
	w.mu.Lock()
	defer w.mu.Unlock()
	if ctx.Err() == nil {
		w.setTrouble(t, err)
	}
}

// setListed notes that a namespace's Applications are known, or why they are not.
func (w *writer) setListed(ctx context.Context, t *target, namespace string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	before, reported := t.lists[namespace]
	if ctx.Err() != nil || reported && (before == nil) == (err == nil) {
		return
	}
	t.lists[namespace] = err
	if t.name == "" && err == nil {
		w.setTrouble(t, nil) // it has no probe
	}
	w.revisit(namespace)
}

// listed reports whether the target's Applications in a namespace are known.
func (t *target) listed(namespace string) bool {
	err, reported := t.lists[namespace]
	if !reported {
		err, reported = t.lists[metav1.NamespaceAll]
	}
	return reported && err == nil
}

// knows reports whether a namespace's sets, and its Applications in a target, are known. If not, nothing is written.
func (w *writer) knows(t *target, namespace string) bool {
	return t.listed(namespace) && w.Inputs.KnowsSets(namespace)
}

// revisit follows a change in what is known of a namespace, or of all.
func (w *writer) revisit(namespace string) {
	for name, s := range w.byName {
		if namespace == metav1.NamespaceAll || name.namespace == namespace {
			s.ledger.ExpectUnrecorded()
			w.enqueueAll(s)
		}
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
	} else if old != nil {
		w.rememberCollected(t, old)
	}
	if owner := t.ownerName(now); owner.name != "" {
		t.owned.Put(owner, name.name, now)
	}
	key, updated := desired.Key{Target: t.name, Name: name.name}, old != nil && now != nil
	statusOnly := updated && old.SameButStatus(now)
	sameListing := updated && old.Status == now.Status && t.ownerName(old) == t.ownerName(now)
	if !statusOnly || !sameListing {
		w.sweepForReplacements(t, name.namespace, old, now)
	}
	for _, s := range slices.Compact(append(slices.Clone(w.recordedBy[name]), w.ownerOf(t, old), w.ownerOf(t, now))) {
		if s != nil && !statusOnly {
			s.sweepDue = s.sweepDue || s.holds() || s.ledger.Departs(key)
			w.enqueue(s, key, false)
		}
		if s != nil {
			w.track(s, key)
			w.advance(s)
		}
		if s != nil && (!sameListing || s.sweepDue) {
			s.resourcesStale = s.resourcesStale || !sameListing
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
