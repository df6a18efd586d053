package k8s

import (
	"errors"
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

var errAwaitingWorker = errors.New("waiting for the worker to confirm an old record")

type inheritance struct {
	started time.Time
	// oldThrough is the last sequence that was old at the start.
	oldThrough uint64
}

type setInheritance struct {
	// inheritedAt is when the summary was stored, if that was before the start.
	inheritedAt time.Time
	// confirmed says that the worker has known every row since the start.
	confirmed bool
}

func (w *writer) noteAge(s *setState, u queue.Update) {
	if !w.caughtUp && w.started.Sub(u.Stored) > oldRecordAge {
		w.oldThrough = u.Sequence
	}
	switch {
	case u.Summary == nil:
	case !w.caughtUp && u.Stored.Before(w.started):
		s.inheritedAt = u.Stored
	default:
		s.inheritedAt, s.confirmed = time.Time{}, s.confirmed || u.Summary.Known
	}
}

// predates reports whether the summary is from before an Application was created, and so cannot speak for it.
func (s *setInheritance) predates(live *plan.Live) bool {
	return !s.inheritedAt.IsZero() && live.CreationTimestamp.After(s.inheritedAt)
}

func (j *job) awaitsWorker() bool {
	j.w.mu.Lock()
	defer j.w.mu.Unlock()
	return j.entry.Sequence <= j.w.oldThrough && !j.s.confirmed && time.Since(j.w.started) < workerGrace
}
