package writer

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/queue"
)

func (w *writer) sweepSoon(s *setState) {
	s.sweepDue = true
	w.scheduleStatus(s)
}

// sweepWaiting follows the end of a set's first reads, or of some of its rows, for which deletions may have waited.
func (w *writer) sweepWaiting(namespace string) {
	for s := range w.departing[namespace] {
		if s.ledger.AwaitsOthers() {
			w.sweepSoon(s)
		}
	}
}

// sweepForReplacements follows a change of an Application, for the sets with one that it may replace.
func (w *writer) sweepForReplacements(t *target, namespace string, old, now *plan.Live) {
	for s := range w.departing[namespace] {
		was, is := s.ledger.MayBeReplacedBy(t.name, old), s.ledger.MayBeReplacedBy(t.name, now)
		if was || is {
			s.sweepOutdated = s.sweepOutdated || is && (!was || old.Status.Resources != now.Status.Resources)
			w.sweepSoon(s)
		}
	}
}

// sweepIfDue also sees to it that the set is looked at again when a wait ends.
func (w *writer) sweepIfDue(s *setState) {
	now, next := w.Clock.Now(), s.ledger.NextSweep()
	s.sweepDue = s.sweepDue || !next.IsZero() && !next.After(now)
	w.sweep(s)
	if next = s.ledger.NextSweep(); next.After(now) {
		w.statusAfter(s, next.Sub(now))
	}
}

// sweep has the plan decide on all of a set's deletions together, and enqueues those that are due.
func (w *writer) sweep(s *setState) {
	m, set := s.member(), s.rules.Set
	if !s.sweepDue || !m.CanSweep() || plan.Paused(&set.ObjectMeta) || set.DeletionTimestamp != nil {
		return
	}
	before, wasSwept := m.Hold(), m.Swept()
	if before.Count > 0 && !wasSwept && !w.targetsSynced(set) {
		return // the hold in the status may be about a target that has not been listed yet
	}
	s.sweepDue, s.sweepOutdated = false, false
	owned := w.owned(s)
	for key, uid := range before.Remembered() {
		t := w.targetOf(s, key)
		if t == nil || !t.listed(set.Namespace) && t.ownedBy(set)[key.Name] == nil { // out of sight is not gone
			unseen := &plan.Live{ObjectMeta: metav1.ObjectMeta{UID: uid}}
			owned = append(owned, plan.Owned{Key: key, Live: unseen, OutOfSight: true})
		}
	}
	m.Sweep(w.namespaceOf(s), owned, w.Clock.Now())
	w.rememberHolds(s, before, wasSwept)
	w.departing.Delete(set.Namespace, s)
	if m.Departing() {
		w.departing.Put(set.Namespace, s, true)
	}
	holdChanged := m.Hold().ID != before.ID
	for _, app := range owned {
		_, failed := s.failures[app.Key]
		switch decision, entry := w.decide(s, app), m.Entries[app.Key]; {
		case decision.Reason == plan.WritesPending:
			s.sweepDue = true
		case decision.Deletes() && !failed:
			w.enqueue(s, app.Key, false)
		case decision.Action == plan.Held && holdChanged && entry.Record != nil:
			w.Queue.Report(queue.Outcome{
				Delivery: entry.Cause.Delivery, Set: set.Key(), Application: app.String(), Result: queue.Held,
			})
		}
	}
}
