package writer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/history"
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

func (w *writer) countOwned(s *setState) (count int) {
	for _, t := range w.targets {
		count += len(t.ownedBy(s.rules.Set))
	}
	return count
}

func (w *writer) describe(s *setState, key desired.Key, live *plan.Live) plan.Owned {
	app := plan.Owned{Key: key, Live: live}
	if !s.ledger.Wants(key) {
		app.SweepOutdated = s.sweepOutdated
		app.WritesPending, app.NewerThanRecords = len(s.unwritten[key.Target]) > 0, w.predates(s, key, live)
	}
	return app
}

// decide asks the plan about an Application that a set owns. One that the set still gives stays.
func (w *writer) decide(s *setState, app plan.Owned) plan.Decision {
	switch {
	case s.rules.Set.DeletionTimestamp != nil:
		situation := plan.Situation{Owned: app, SetDeleted: true, Orphaned: s.orphaned, Collectable: app.Target == ""}
		situation.Next = app.Key == s.nextToDelete
		return s.rules.Decide(situation)
	case s.ledger.Wants(app.Key):
		return plan.Decision{Action: plan.Stay}
	}
	return s.member().Decide(w.namespaceOf(s), app)
}

// decide goes by the ledger as it is now, which may be later than the job's entry, and starts what must follow.
func (j *job) decide(set *metav1.ObjectMeta) plan.Decision {
	w, s := j.w, j.s
	w.mu.Lock()
	defer w.mu.Unlock()
	s.rememberOrphaning(set)
	decision := w.decide(s, w.describe(s, j.key, j.live))
	if j.decision = decision; s.ledger.IsApproved(j.key) {
		j.why = history.Cause{Trigger: desired.ByApproval, Pull: j.why.Pull}
	}
	switch decision.Action {
	case plan.Wait, plan.Held:
		w.sweepSoon(s)
	case plan.Move:
		givers := plan.Givers(w.namespaceOf(s), j.key)
		for _, giver := range givers {
			w.enqueue(w.sets[giver.Set.UID], j.key, false)
		}
		if !slices.ContainsFunc(givers, func(giver plan.Member) bool { return giver.Writes(j.key) }) {
			j.notice = "kept for the set " + givers[0].Set.Name + ", which gives them but is paused or cannot write them"
		}
	}
	return decision
}

func (j *job) remove(ctx context.Context) error {
	set, decision := j.rules.Set, j.decide(&j.rules.Set.ObjectMeta)
	if decision.Deletes() && j.w.DryRun {
		j.differs("delete", nil)
		return nil
	}
	if j.w.DryRun || !decision.Deletes() && decision.Action != plan.Disown {
		j.differs("", nil)
		return nil
	}
	meta, err := j.confirmSets(ctx, set)
	if err = cmp.Or(err, j.confirmLease(ctx)); err != nil {
		return err
	}
	switch j.decide(meta).Action { // the two reads took time
	case plan.Disown:
		entry := history.Entry{Action: history.Updated, Detail: j.decision.Words()}
		return j.patch(ctx, j.t.Ownership.Disown(set, j.live), entry)
	case plan.DeleteAlone:
		return j.delete(ctx, plan.KeepWorkloads(j.live), "so that its workloads stay")
	case plan.Delete:
		if j.key.Target != "" {
			return j.delete(ctx, nil, "") // the clusters are another Argo CD's
		}
		return j.delete(ctx, plan.BeforeDelete(j.live, j.w.Inputs.Registry()), "since its cluster is unknown")
	}
	return nil
}

// delete first applies a patch that takes finalizers off, if there is one.
func (j *job) delete(ctx context.Context, patch []byte, why string) error {
	if patch != nil {
		patched, err := j.t.apps.Patch(ctx, j.live, patch)
		if err != nil {
			return outdatedIfGone(err)
		}
		j.live = patched
		j.w.Sets.Event(j.rules.Set, "Updated", fmt.Sprintf("Removed the finalizer of Application %q, %s", j.key, why))
	}
	err := outdatedIfGone(j.t.apps.Delete(ctx, j.live))
	j.deleted = err == nil
	entry := history.Entry{Action: history.Deleted, Detail: j.decision.Reason.Words()}
	if j.decision.Action == plan.DeleteAlone {
		entry.Detail += "; its workloads stay"
	}
	return j.wrote(queue.Deleted, entry, nil, err)
}

// endsWithoutTarget reports whether a record for a target that does not exist is a removal with nothing left to do.
// The target may come back, so one that is held stays, as does one that would be.
func (j *job) endsWithoutTarget() bool {
	j.w.mu.Lock()
	defer j.w.mu.Unlock()
	isThere := func(held plan.HeldApplication) bool { return held.Target == j.key.Target }
	isPlain := j.entry.Record != nil && (j.entry.State == desired.Closed || j.entry.State == desired.Removed)
	return isPlain && !slices.ContainsFunc(j.s.member().Hold().Applications, isThere)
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
	w.track(s, j.key)
	w.enqueueOthers(s, j.key)
	if j.key.Target != "" {
		w.scheduleStatus(s) // the set's finalizer may have done its work
	}
	if !s.ledger.Records(j.key.Name) {
		w.unrecord(s, j.key.Name)
	}
}
