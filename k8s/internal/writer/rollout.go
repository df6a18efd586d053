package writer

import (
	"context"
	"fmt"
	"time"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
)

// exitGrace is how long a stopping writer waits for a start under way, and then for the status that records it.
const exitGrace = 5 * time.Second

type rolloutState struct {
	// rollout is nil unless the set's strategy is RollingSync, and is heeded.
	rollout *plan.Rollout
	// rolloutStale says that it may have changed since rolloutAt, when the status last took shownStep and its entries.
	rolloutStale bool
	rolloutAt    time.Time
	shownStep    int
	// lastProgress is zero unless a step is unfinished. stuck says that people have been told.
	lastProgress time.Time
	stuck        bool
	// batch has writes that fell due together. The first goes alone: among the others it would take twice as long.
	batch []desired.Key
	// nextToDelete is the Application whose turn it is under deletionOrder: Reverse.
	nextToDelete desired.Key
}

// useRollout begins or ends a set's rollout as the worker's summary says, and reports whether it has begun one.
func (w *writer) useRollout(s *setState) (begun bool) {
	if s.rules == nil || !w.caughtUp {
		return false
	}
	current := s.ledger.Current(s.rules.Set)
	switch {
	case current && !s.ledger.Summary.Rolls:
		s.rollout = nil
	case s.rollout != nil:
		s.rollout.Use(s.member(), w.Clock.Now())
	case current:
		s.rollout, begun = plan.NewRollout(s.member(), w.Clock.Now()), true
	}
	s.rolloutStale = true
	return begun
}

// track tells a set's rollout what is now known of an Application.
func (w *writer) track(s *setState, key desired.Key) {
	if s.rollout == nil {
		return
	}
	set, t := s.rules.Set, w.targetOf(s, key)
	observed := plan.Observed{Record: s.ledger.Entries[key].Record}
	if t != nil {
		observed.Live, observed.TargetDown = t.ownedBy(set)[key.Name], t.trouble != nil || !t.listed(set.Namespace)
	}
	s.rollout.Put(key, observed, w.Clock.Now())
	s.rolloutStale = true
	w.scheduleStatus(s)
}

// trackAll covers the Applications that neither a record nor a target names any more.
func (w *writer) trackAll(s *setState) {
	if s.rollout != nil {
		for key := range s.rollout.Keys() {
			w.track(s, key)
		}
	}
}

// mayRoll is false while the records may be older than the cluster, and so lack an earlier step's Applications.
func (w *writer) mayRoll(s *setState) bool {
	return s.rollout != nil && !w.DryRun && w.sets[s.uid] == s && !w.awaitsWorker(s, s.lastSequence)
}

// advance enqueues the syncs and refreshes that have fallen due. Everything that changed must have been tracked.
func (w *writer) advance(s *setState) {
	if !w.mayRoll(s) {
		return
	}
	due := s.rollout.Advance(w.Clock.Now())
	if len(s.batch) == 0 && len(due) > 0 {
		w.enqueue(s, due[0], false)
	}
	if len(s.batch) > 0 || len(due) > 1 {
		s.batch = append(s.batch, due...)
	}
}

// releaseBatch enqueues the rest of a batch once its first has been tried, with whatever outcome.
func (w *writer) releaseBatch(tried item) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if s := w.sets[tried.set]; s != nil && len(s.batch) > 0 && s.batch[0] == tried.Key {
		for _, key := range s.batch[1:] {
			w.enqueue(s, key, false)
		}
		s.batch = nil
	}
}

// checkSpec tells the rollout whether the job's Application has its record's spec. upToDate spares a second look.
func (j *job) checkSpec(seen plan.Seen, upToDate bool) {
	if !j.rolls || j.live == nil {
		return
	}
	w, s := j.w, j.s
	written := upToDate && j.rules.Paused(seen) == "" || j.rules.SpecIsWritten(j.entry.Record, seen, w.Clock.Now())
	w.mu.Lock()
	defer w.mu.Unlock()
	if s.rollout != nil && s.rules.Set.Revision == j.rules.Set.Revision {
		s.rollout.Checked(j.entry.Record, j.live, written, w.Clock.Now())
		s.rolloutStale = true
		w.scheduleStatus(s)
		w.advance(s)
	}
}

// withRollout runs do under the lock, if the set may roll, and enqueues what follows from it.
func (j *job) withRollout(do func(*plan.Rollout, time.Time)) {
	j.w.mu.Lock()
	defer j.w.mu.Unlock()
	if j.w.mayRoll(j.s) {
		do(j.s.rollout, j.w.Clock.Now())
		j.w.advance(j.s)
	}
}

// roll starts the sync of the job's Application, or has it refreshed, if either is due.
func (j *job) roll(ctx context.Context) error {
	if !j.rolls {
		return nil
	}
	var write *plan.RolloutWrite
	var later bool
	next := func(r *plan.Rollout, now time.Time) { write, later = r.Next(j.key, now) }
	if j.withRollout(next); write != nil && !write.Refresh && j.w.Confirm != nil {
		if err := j.confirmLease(ctx); err != nil {
			return err
		}
		write = nil
		j.withRollout(next) // that read took time
	}
	if later {
		return errTooEarly
	} else if write == nil {
		return nil
	}
	if err := j.send(ctx, write); outdated(outdatedIfGone(err)) {
		return errTooEarly // the watch is about to bring the newer version
	} else if err != nil {
		return fmt.Errorf("the rollout cannot sync or refresh it: %w", err)
	}
	j.withRollout(func(r *plan.Rollout, now time.Time) { r.Wrote(write, now) })
	return nil
}

func (j *job) send(ctx context.Context, write *plan.RolloutWrite) error {
	patch, err := write.Patch()
	if err != nil || patch == nil {
		return err
	}
	// The last status must say whether the sync was started, or Argo CD's controller could start it again.
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(exitGrace, cancel) })() //nolint:forbidigo // a call's timeout
	if _, err := j.t.apps.Patch(lingering, write.Live, patch); err != nil {
		return err
	}
	if write.Refresh {
		j.report("refreshed", "", j.w.Log.Info()).Msg("refreshed, since its revision differs from another step's")
		return nil
	}
	j.report("sync-started", "", j.w.Log.Info()).Int("step", write.Step).Msg("started a sync")
	message := fmt.Sprintf("Started the sync of Application %q in step %d", j.key, write.Step)
	j.w.Sets.Event(j.rules.Set, "SyncStarted", message)
	return nil
}
