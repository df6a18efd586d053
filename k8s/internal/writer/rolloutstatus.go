package writer

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
)

// maxSetBytes leaves room for the conditions within etcd's default limit of 1.5 MiB.
const maxSetBytes = 1300 << 10

// snapshotRollout returns the condition RolloutProgressing, which has no Type if there is to be none, and the status
// unless the entries are to stay as they are.
func (w *writer) snapshotRollout(s *setState) (argo.Condition, *plan.RolloutStatus) {
	set, shown := s.rules.Set, argo.FindCondition(s.conditions, argo.RolloutProgressing)
	switch {
	case !s.ledger.Current(set) || w.awaitsFirstList(set):
		return shown, nil
	case s.rollout == nil:
		if shown.Type != "" {
			w.Metrics.ForgetRollout(set.Namespace, set.Name)
		}
		s.lastProgress = time.Time{}
		return argo.Condition{}, &plan.RolloutStatus{}
	case !s.rolloutStale:
		return shown, nil
	}
	if left := listPause(s) - w.Clock.Since(s.rolloutAt); left > 0 && s.rollout.Step() == s.shownStep {
		w.statusAfter(s, left)
		return shown, nil
	}
	status := s.rollout.Status()
	if status == nil {
		return shown, nil
	}
	s.rolloutStale, s.rolloutAt, s.shownStep = false, w.Clock.Now(), status.Step
	s.lastProgress = status.LastProgress
	w.updateRolloutMetrics(set, status)
	return status.Condition(), status
}

// watchProgress warns of a rollout that has got stuck, and has the set looked at again when it would be.
func (w *writer) watchProgress(s *setState, progress argo.Condition) {
	stuck := w.isStuck(s)
	if stuck && !s.stuck {
		w.warn(s.rules.Set, "RolloutStuck", progress.Message)
	}
	if s.stuck = stuck; !stuck && !s.lastProgress.IsZero() {
		w.statusAfter(s, stuckAfter-w.Clock.Since(s.lastProgress))
	}
}

// awaitsFirstList reports whether a target is not yet known to be either up or down.
func (w *writer) awaitsFirstList(set *argo.Set) bool {
	for name, t := range w.targets {
		if len(t.lists) == 0 && t.trouble == nil && t.Admits(name, set.Namespace) == nil {
			return true
		}
	}
	return false
}

// changedEntries returns the entries that fit beside the rest of a set, or nil if it has them.
func changedEntries(set *argo.Set, status *plan.RolloutStatus, resources []argo.Resource) []argo.RolloutEntry {
	if status == nil || len(status.Counts)+len(set.Status.ApplicationStatus) == 0 {
		return nil
	}
	rest, _ := json.Marshal([]any{set.ObjectMeta, set.Spec, resources})
	entries := status.Entries(maxSetBytes - len(rest))
	same := slices.EqualFunc(entries, set.Status.ApplicationStatus, func(a, b argo.RolloutEntry) bool {
		return a.Application == b.Application && a.Step == b.Step && a.Status == b.Status && a.Message == b.Message &&
			a.LastTransitionTime.Equal(&b.LastTransitionTime) && slices.Equal(a.TargetRevisions, b.TargetRevisions)
	})
	if same {
		return nil
	}
	return entries
}

// writeLastStatuses leaves the next controller, which may be Argo CD's, what has been started and proved.
func (w *writer) writeLastStatuses(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), exitGrace)
	defer cancel()
	var writing sync.WaitGroup
	defer writing.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	for name, s := range w.byName {
		if s.rollout != nil {
			s.rolloutAt, s.rolloutStale = time.Time{}, true
			writing.Go(func() { _ = w.updateStatus(ctx, name) }) // it logs its failure
		}
	}
}

// deleteNext has the next Application of a terminating set deleted, under deletionOrder: Reverse.
// It returns the conditions that say so, or nil if the set has them, or does not wait.
func (w *writer) deleteNext(s *setState) []argo.Condition {
	set := s.rules.Set
	s.nextToDelete = desired.Key{}
	next, waits := s.rules.NextToDelete(w.owned(s))
	if !waits || s.orphaned {
		return nil
	}
	if w.targetsSynced(set) || !slices.Contains(set.Finalizers, targetsFinalizer) {
		s.nextToDelete = next.Key
	}
	decision := w.decide(s, next)
	if _, failed := s.failures[next.Key]; decision.Deletes() && !failed {
		w.enqueue(s, next.Key, false)
	}
	condition := plan.DeletionCondition(next, decision)
	if sameCondition(condition, set.Condition(condition.Type)) {
		return nil
	}
	condition.LastTransitionTime = metav1.NewTime(w.Clock.Now())
	others := slices.DeleteFunc(slices.Clone(set.Status.Conditions), func(c argo.Condition) bool {
		return c.Type == condition.Type
	})
	return append(others, condition)
}
