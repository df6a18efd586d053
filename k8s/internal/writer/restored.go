package writer

import (
	"context"
	"time"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/queue"
)

// What a writer finds in the queue at its start may be older than the cluster: the volume was restored from a
// snapshot, or Argo CD's controller ran in between. Such records must neither delete nor roll back an Application.
const (
	oldRecordAge = 10 * time.Minute
	// sameStart is how much sooner than the writer a worker may start and store records, which are then still new.
	sameStart = 10 * time.Second
	// workerGrace is how long a starting worker has to correct old records. After that, drift is repaired without it.
	workerGrace = 2 * time.Minute
)

type recordAge struct {
	lastSequence uint64
	// restoredAt is when the summary was stored, if that was before the start.
	restoredAt time.Time
	// confirmed says that the worker has known every row since the start.
	confirmed bool
	// regainedAt is when the set's namespace could be read again.
	regainedAt time.Time
}

func (w *writer) trackAge(s *setState, u queue.Update) {
	s.lastSequence = u.Sequence
	if !w.caughtUp {
		w.restoredThrough = u.Sequence
	}
	if !w.caughtUp && w.started.Sub(u.Stored) > sameStart {
		w.earlierThrough = u.Sequence
	}
	if !w.caughtUp && w.started.Sub(u.Stored) > oldRecordAge {
		w.oldThrough = u.Sequence
	}
	switch {
	case u.Summary == nil:
	case !w.caughtUp && u.Stored.Before(w.started):
		s.restoredAt = u.Stored
	default:
		s.restoredAt, s.confirmed = time.Time{}, s.confirmed || u.Summary.Known
	}
}

// predates reports whether the records may be from before the set had an Application. One that moved to it shows no
// sign of when it did, so without a record it waits for the worker.
func (w *writer) predates(s *setState, key desired.Key, live *plan.Live) bool {
	mayHaveMoved := s.ledger.Entries[key].Record == nil && w.awaitsWorker(s, 0)
	return !s.restoredAt.IsZero() && (mayHaveMoved || live.CreationTimestamp.After(s.restoredAt))
}

// restartWorkerGrace follows a namespace that has become readable. No worker may have seen its sets since the
// start, so the records from before that may have grown old.
func (w *writer) restartWorkerGrace(ctx context.Context, namespace string) {
	if !w.Inputs.KnowsSets(namespace) {
		return
	}
	now := w.Clock.Now()
	for name, s := range w.byName {
		if name.namespace == namespace {
			s.regainedAt = now
		}
	}
	w.running.Go(func() { w.endWorkerGrace(ctx, now) })
}

func (w *writer) endWorkerGrace(ctx context.Context, began time.Time) {
	if !clock.Sleep(ctx, w.Clock, workerGrace-w.Clock.Since(began)) {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, s := range w.byName {
		if !s.confirmed {
			w.enqueueAll(s)
		}
	}
}

func (w *writer) awaitsWorker(s *setState, sequence uint64) bool {
	afterStart := sequence <= w.oldThrough && w.Clock.Since(w.started) < workerGrace
	afterRegain := sequence <= w.restoredThrough && w.Clock.Since(s.regainedAt) < workerGrace
	return !s.confirmed && (afterStart || afterRegain)
}
