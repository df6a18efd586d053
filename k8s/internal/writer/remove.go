package writer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/queue"
)

func (w *writer) owned(s *setState) (owned []plan.Owned) {
	for _, t := range w.targets {
		for _, live := range t.ownedBy(s.rules.Set) {
			owned = append(owned, w.describe(s, desired.Key{Target: t.name, Name: live.Name}, live))
		}
	}
	return owned
}

func (w *writer) describe(s *setState, key desired.Key, live *plan.Live) plan.Owned {
	app := plan.Owned{Key: key, Live: live}
	if !s.ledger.Wants(key) {
		app.GivenByAnother = len(w.givers(live.Namespace, key)) > 0
		app.WritesPending, app.NewerThanRecords = len(s.unwritten[key.Target]) > 0, w.predates(s, key, live)
	}
	return app
}

// givers returns the sets that give an Application.
func (w *writer) givers(namespace string, key desired.Key) []*setState {
	return slices.DeleteFunc(slices.Clone(w.recordedBy[objectName{namespace, key.Name}]), func(s *setState) bool {
		return !s.ledger.Wants(key) || s.rules.Set.DeletionTimestamp != nil
	})
}

// decide asks the plan about an Application that a set owns. One that the set still gives stays.
func (s *setState) decide(app plan.Owned) plan.Decision {
	switch {
	case s.rules.Set.DeletionTimestamp != nil:
		situation := plan.Situation{Owned: app, SetDeleted: true, Orphaned: s.orphaned, Collectable: app.Target == ""}
		return s.rules.Decide(situation)
	case s.ledger.Wants(app.Key):
		return plan.Decision{Action: plan.Stay}
	}
	return s.ledger.Decide(s.rules, app)
}

// decide goes by the ledger as it is now, which may be later than the job's entry, and starts what must follow.
func (j *job) decide(set *metav1.ObjectMeta) plan.Action {
	w, s := j.w, j.s
	w.mu.Lock()
	defer w.mu.Unlock()
	s.rememberOrphaning(set)
	action := s.decide(w.describe(s, j.key, j.live)).Action
	switch action {
	case plan.Wait, plan.Held:
		s.sweepDue = true
		w.scheduleStatus(s)
	case plan.Move:
		for _, giver := range w.givers(j.live.Namespace, j.key) {
			w.enqueue(giver, j.key, false)
		}
	}
	return action
}

// enqueueOwner follows the end of a record, for which another set may have kept the Application.
func (w *writer) enqueueOwner(s *setState, key desired.Key) {
	if t := w.targets[key.Target]; t != nil {
		if owner := w.ownerOf(t, t.live[objectName{s.rules.Set.Namespace, key.Name}]); owner != nil && owner != s {
			w.enqueue(owner, key, false)
		}
	}
}

// formerSet returns the set from which the job's Application moves, if it does.
func (j *job) formerSet() *argo.Set {
	j.w.mu.Lock()
	defer j.w.mu.Unlock()
	owner := j.w.ownerOf(j.t, j.live)
	if owner == nil || owner == j.s || owner.decide(j.w.describe(owner, j.key, j.live)).Action != plan.Move {
		return nil
	}
	return owner.rules.Set
}

func (j *job) remove(ctx context.Context) error {
	set, action := j.rules.Set, j.decide(&j.rules.Set.ObjectMeta)
	if action == plan.Delete && j.w.DryRun {
		j.differs("delete", nil)
		return nil
	}
	if j.w.DryRun || action != plan.Delete && action != plan.Disown {
		j.differs("", nil)
		return nil
	}
	meta, err := j.confirmSets(ctx, set)
	if err = cmp.Or(err, j.confirmLease(ctx)); err != nil {
		return err
	}
	switch j.decide(meta) { // the two reads took time
	case plan.Disown:
		return j.patch(ctx, j.t.Ownership.Disown(set, j.live))
	case plan.Delete:
		return j.delete(ctx)
	}
	return nil
}

func (j *job) delete(ctx context.Context) error {
	if patch := plan.BeforeDelete(j.live, j.w.Inputs.Registry()); patch != nil && j.key.Target == "" {
		patched, err := j.t.apps.Patch(ctx, j.live, patch)
		if err != nil {
			return outdatedIfGone(err)
		}
		j.live = patched
		message := fmt.Sprintf("Removed the finalizer of Application %q, since its cluster is unknown", j.key)
		j.w.Sets.Event(j.rules.Set, "Updated", message)
	}
	err := outdatedIfGone(j.t.apps.Delete(ctx, j.live))
	j.deleted = err == nil
	return j.wrote(queue.Deleted, err)
}

// endsWithoutTarget reports whether a record for a target that does not exist is a removal with nothing left to do.
// The target may come back, so one that is held stays, as does one that would be.
func (j *job) endsWithoutTarget() bool {
	j.w.mu.Lock()
	defer j.w.mu.Unlock()
	isThere := func(held plan.HeldApplication) bool { return held.Target == j.key.Target }
	isPlain := j.entry.Record != nil && (j.entry.State == desired.Closed || j.entry.State == desired.Removed)
	return isPlain && !slices.ContainsFunc(j.s.ledger.Hold(j.s.rules).Applications, isThere)
}

func (j *job) expire(ctx context.Context) {
	w, s := j.w, j.s
	// If this fails, the record is found and expired at the next start.
	if err := w.Queue.Expire(ctx, j.entry.Sequence); err != nil {
		w.Log.Debug().Err(err).Stringer("application", j.key).Msg("a removal's record stays for now")
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	s.ledger.Forget(j.key, j.entry.Sequence)
	w.enqueueOwner(s, j.key)
	if j.key.Target != "" {
		w.scheduleStatus(s) // the set's finalizer may have done its work
	}
	if !s.ledger.Records(j.key.Name) {
		w.unrecord(s, j.key.Name)
	}
}

// sweep has the plan decide on all of a set's deletions together, and enqueues those that are due.
func (w *writer) sweep(s *setState) {
	set, before := s.rules.Set, s.ledger.Hold(s.rules)
	if !s.sweepDue || !s.ledger.Complete(set) || plan.Paused(&set.ObjectMeta) || set.DeletionTimestamp != nil {
		return
	}
	if before.Count > 0 && !s.ledger.Swept() && !w.targetsSynced(set) {
		return // the hold in the status may be about a target that has not been listed yet
	}
	s.sweepDue = false
	owned := w.owned(s)
	for _, held := range before.Applications {
		t := w.targetOf(s, held.Key)
		if t == nil || !t.listed(set.Namespace) && t.ownedBy(set)[held.Name] == nil { // out of sight is not gone
			owned = append(owned, plan.Owned{Key: held.Key, Live: &plan.Live{ObjectMeta: metav1.ObjectMeta{UID: held.UID}}})
		}
	}
	s.ledger.Sweep(s.rules, owned, w.Clock.Now())
	holdChanged := s.ledger.Hold(s.rules).ID != before.ID
	for _, app := range owned {
		_, failed := s.failures[app.Key]
		switch decision, entry := s.decide(app), s.ledger.Entries[app.Key]; {
		case decision.Reason == plan.WritesPending:
			s.sweepDue = true
		case decision.Reason == plan.RowGone && !failed:
			w.enqueue(s, app.Key, false)
		case decision.Action == plan.Held && holdChanged && entry.Record != nil:
			w.Queue.Report(queue.Outcome{
				Delivery: entry.Cause.Delivery, Set: set.Key(), Application: app.String(), Result: queue.Held,
			})
		}
	}
}
