package queue

import (
	"context"

	"github.com/deltaset/deltaset/internal/history"
)

// unsent is what waits to be stored or announced, off the path of an event.
type unsent struct {
	outcomes []Outcome
	steps    []history.Step
	entries  []waitingEntry
	changed  map[string]bool
}

func newUnsent() unsent { return unsent{changed: map[string]bool{}} }

// flush announces last, so that a page finds what has been stored.
func (q *Queue) flush(ctx context.Context) {
	q.mu.Lock()
	waiting := q.unsent
	q.unsent = newUnsent()
	q.mu.Unlock()
	ctx = context.WithoutCancel(ctx)
	q.storeOutcomes(ctx, waiting.outcomes, waiting.steps)
	q.storeHistory(ctx, waiting.entries)
	q.sendAnnouncements(waiting.changed)
}
