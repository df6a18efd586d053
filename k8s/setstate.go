package k8s

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/report"
)

// setState is what the writer knows of one set. Its records may arrive before the set itself.
type setState struct {
	uid types.UID
	// rules is nil until the set has been seen.
	rules  *plan.Rules
	ledger plan.Ledger

	// unwritten holds, by target, the desired Applications that are not known to be as their records say.
	unwritten map[string]map[string]bool
	failures  map[desired.Key]failure
	// sweepDue says that something may have to be deleted or held.
	sweepDue bool
	// orphaned remembers --cascade=orphan, whose finalizer the garbage collector soon takes away.
	orphaned bool
	// differences is what a dry run would write, and since when.
	differences map[desired.Key]*difference
	ended       map[report.Pull]desired.State
	// removals wait for the summary that follows them.
	removals []*desired.Record
	statusState
	setInheritance
}

type failure struct {
	reason string
	err    error
}

func (w *writer) stateOf(uid types.UID) *setState {
	if w.sets[uid] == nil {
		w.sets[uid] = &setState{
			uid: uid, unwritten: map[string]map[string]bool{}, failures: map[desired.Key]failure{},
			differences: map[desired.Key]*difference{}, ended: map[report.Pull]desired.State{},
		}
	}
	return w.sets[uid]
}

// set returns an empty set until the real one has been seen.
func (s *setState) set() *argo.Set {
	if s.rules == nil {
		return &argo.Set{}
	}
	return s.rules.Set
}

func (w *writer) setChanged(name objectName, set *argo.Set) {
	if old := w.byName[name]; old != nil && (set == nil || set.UID != old.uid) {
		w.forget(name, old)
	}
	if set == nil {
		return
	}
	s := w.stateOf(set.UID)
	old := s.set()
	s.rules, w.byName[name] = plan.NewRules(set, w.Settings), s
	s.orphaned = s.orphaned || slices.Contains(set.Finalizers, metav1.FinalizerOrphanDependents)
	if !sameForWriting(&old.ObjectMeta, &set.ObjectMeta) || old.Revision != set.Revision {
		w.enqueueAll(s)
	}
	s.sweepDue = s.sweepDue || old.Annotations[argo.ApprovedAnnotation] != set.Annotations[argo.ApprovedAnnotation]
	w.scheduleReview(s)
}

// sameForWriting reports whether a write that was right for one version of a set is right for another.
func sameForWriting(a, b *metav1.ObjectMeta) bool {
	return a.UID == b.UID && a.Generation == b.Generation && a.DeletionTimestamp.Equal(b.DeletionTimestamp) && plan.Paused(a) == plan.Paused(b) &&
		a.Annotations[argo.PullRequestsAnnotation] == b.Annotations[argo.PullRequestsAnnotation]
}

func (w *writer) forget(name objectName, s *setState) {
	for key := range s.ledger.Entries {
		w.unwant(s, key.Name)
	}
	delete(w.sets, s.uid)
	delete(w.byName, name)
	w.Metrics.ForgetSet(name.namespace, name.name)
	if w.Comments != nil {
		w.Comments.Forget(s.set())
	}
}

func (w *writer) unwant(s *setState, name string) {
	app := objectName{s.set().Namespace, name}
	if w.wanting[app] = slices.DeleteFunc(w.wanting[app], func(other *setState) bool { return other == s }); len(w.wanting[app]) == 0 {
		delete(w.wanting, app)
	}
}

func (s *setState) markUnwritten(key desired.Key, unwritten bool) {
	names := s.unwritten[key.Target]
	switch {
	case unwritten && names == nil:
		s.unwritten[key.Target] = map[string]bool{key.Name: true}
	case unwritten:
		names[key.Name] = true
	default:
		if delete(names, key.Name); len(names) == 0 {
			delete(s.unwritten, key.Target)
		}
	}
}

func (w *writer) owned(s *setState) (owned []plan.Owned) {
	for name, t := range w.targets {
		for _, live := range t.owned[objectName{s.set().Namespace, t.hub.Mark(s.set())}] {
			owned = append(owned, plan.Owned{Key: desired.Key{Target: name, Name: live.Name}, Live: live})
		}
	}
	return owned
}
