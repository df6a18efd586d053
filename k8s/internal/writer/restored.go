package writer

import (
	"time"

	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/queue"
)

// What a writer finds in the queue at its start may be older than the cluster: the volume was restored from a
// snapshot, or Argo CD's controller ran in between. Such records must neither delete nor roll back an Application.
const (
	oldRecordAge = 10 * time.Minute
	// workerGrace is how long a starting worker has to correct old records. After that, drift is repaired without it.
	workerGrace = 2 * time.Minute
)

type recordAge struct {
	lastSequence uint64
	// restoredAt is when the summary was stored, if that was before the start.
	restoredAt time.Time
	// confirmed says that the worker has known every row since the start.
	confirmed bool
}

func (w *writer) trackAge(s *setState, u queue.Update) {
	s.lastSequence = u.Sequence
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

func (s *recordAge) predates(live *plan.Live) bool {
	return !s.restoredAt.IsZero() && live.CreationTimestamp.After(s.restoredAt)
}

func (w *writer) awaitsWorker(s *setState, sequence uint64) bool {
	return sequence <= w.oldThrough && !s.confirmed && w.Clock.Since(w.started) < workerGrace
}
