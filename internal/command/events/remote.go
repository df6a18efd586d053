package events

import (
	"context"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/command/running"
	"github.com/deltaset/deltaset/internal/inspect"
)

// fetch lists events through the API.
func (l *eventList) fetch(ctx context.Context, way running.Way, chosen inspect.EventQuery, follow bool) error {
	connection, err := way.Open(ctx)
	if err != nil {
		return err
	}
	defer connection.Close()
	for {
		events, err := connection.Events(ctx, chosen)
		if follow && err == nil && clock.Sleep(ctx, nil, outcomeWait) && len(events) > 0 {
			settled := chosen
			settled.Last = events[len(events)-1].Sequence
			events, err = connection.Events(ctx, settled) // now with what came of them
			chosen.First = settled.Last + 1
		}
		if follow && ctx.Err() != nil {
			return nil
		}
		if err == nil {
			err = l.printEvents(events, !follow)
		}
		if err != nil || !follow {
			return err
		}
	}
}
