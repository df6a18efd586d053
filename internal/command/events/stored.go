package events

import (
	"context"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/queue"
)

func stored(ctx context.Context, q *queue.Queue, chosen inspect.EventQuery) (events []queue.Event, err error) {
	err = q.Events(ctx, chosen.Since, false, func(event queue.Event) {
		if chosen.Matches(fact.Event(event)) {
			events = append(events, event)
		}
	})
	return events, err
}
