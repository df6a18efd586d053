package writer

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/nested"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/report"
)

// setState is what the writer knows of one set. Its records may arrive before the set itself.
type setState struct {
	uid types.UID
	// rules is nil until the set has been seen.
	rules  *plan.Rules
	ledger *plan.Ledger

	// unwritten holds, by target, the desired Applications that are not known to be as their records say.
	unwritten nested.Map[string, string, bool]
	failures  map[desired.Key]failure
	// notices are those of the jobs.
	notices map[desired.Key]string
	// sweepDue says that something may have to be deleted or held.
	sweepDue bool
	// sweepOutdated says that what the last sweep found may no longer hold, so that nothing is deleted on its word.
	sweepOutdated bool
	// orphaned remembers --cascade=orphan, whose finalizer the garbage collector soon takes away.
	orphaned bool
	// differences is what a dry run would write, and since when.
	differences map[desired.Key]*difference
	ended       map[report.Pull]desired.State
	// removals wait for the summary that follows them.
	removals []*desired.Record
	commentState
	statusState
	rolloutState
	recordAge
}

type failure struct {
	reason string
	err    error
}

func (w *writer) stateOf(uid types.UID) *setState {
	if w.sets[uid] == nil {
		w.sets[uid] = &setState{
			uid: uid, ledger: plan.NewLedger(), unwritten: nested.Map[string, string, bool]{},
			failures: map[desired.Key]failure{}, differences: map[desired.Key]*difference{},
			ended: map[report.Pull]desired.State{}, notices: map[desired.Key]string{},
		}
	}
	return w.sets[uid]
}

func (s *setState) holds() bool { return s.rules != nil && s.member().Hold().Count > 0 }

func (s *setState) rememberOrphaning(set *metav1.ObjectMeta) {
	s.orphaned = s.orphaned || slices.Contains(set.Finalizers, metav1.FinalizerOrphanDependents)
}

func (w *writer) setChanged(name objectName, set *argo.Set) {
	if old := w.byName[name]; old != nil && (set == nil || set.UID != old.uid) {
		w.forget(name, old)
	}
	if set == nil {
		return
	}
	s, old := w.stateOf(set.UID), &argo.Set{}
	if s.rules != nil {
		old = s.rules.Set
	}
	s.rules, w.byName[name] = plan.NewRules(set, w.Settings), s
	s.rememberOrphaning(&set.ObjectMeta)
	if w.useRollout(s) || !sameForWriting(&old.ObjectMeta, &set.ObjectMeta) || old.Revision != set.Revision {
		w.enqueueAll(s)
	}
	s.sweepDue = s.sweepDue || old.Annotations[argo.ApprovedAnnotation] != set.Annotations[argo.ApprovedAnnotation]
	w.scheduleStatus(s)
}

// sameForWriting reports whether a write that was right for one version of a set is right for another.
func sameForWriting(a, b *metav1.ObjectMeta) bool {
	return a.UID == b.UID && a.Generation == b.Generation && a.DeletionTimestamp.Equal(b.DeletionTimestamp) &&
		maps.Equal(ownAnnotations(a), ownAnnotations(b))
}

// ownAnnotations returns those of deltaset that bear on writing, misspelt ones included.
func ownAnnotations(meta *metav1.ObjectMeta) map[string]string {
	own := maps.Clone(meta.Annotations)
	maps.DeleteFunc(own, func(key, _ string) bool {
		return !strings.HasPrefix(key, argo.AnnotationPrefix) || key == argo.ApprovedAnnotation
	})
	return own
}

func (w *writer) forget(name objectName, s *setState) {
	delete(w.sets, s.uid)
	delete(w.byName, name)
	maps.DeleteFunc(w.deletedSets, func(_ objectName, at time.Time) bool { return w.Clock.Since(at) > 24*time.Hour })
	w.deletedSets[name] = w.Clock.Now()
	for key := range s.ledger.Entries {
		w.unrecord(s, key.Name)
		w.enqueueOthers(s, key)
	}
	w.departing.Delete(name.namespace, s)
	w.sweepWaiting(name.namespace)
	w.Metrics.ForgetSet(name.namespace, name.name)
	w.Queue.Announce(s.rules.Set.Key())
	if w.Comments != nil {
		w.Comments.Forget(s.rules.Set)
	}
}

func (w *writer) unrecord(s *setState, name string) {
	app := objectName{s.rules.Set.Namespace, name}
	w.recordedBy[app] = slices.DeleteFunc(w.recordedBy[app], func(other *setState) bool { return other == s })
	if len(w.recordedBy[app]) == 0 {
		delete(w.recordedBy, app)
	}
}

// absentSetInterval is how often the writer looks for records that arrived after their set had gone.
const absentSetInterval = time.Minute

// dropAbsentSets follows the queue, since until the worker has purged a set, it may just not have been seen yet.
func (w *writer) dropAbsentSets(ctx context.Context) {
	for clock.Sleep(ctx, w.Clock, absentSetInterval) {
		w.mu.Lock()
		absent := map[*setState]uint64{}
		for _, s := range w.sets {
			if s.rules == nil {
				absent[s] = s.lastSequence
			}
		}
		w.mu.Unlock()
		if len(absent) == 0 {
			continue
		}
		stored, err := w.Queue.Sets(ctx)
		w.mu.Lock()
		for s, sequence := range absent {
			if err == nil && s.rules == nil && s.lastSequence == sequence && !slices.Contains(stored, string(s.uid)) {
				delete(w.sets, s.uid)
			}
		}
		w.mu.Unlock()
	}
}
