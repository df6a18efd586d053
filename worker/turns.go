package worker

import (
	"context"
	"runtime"
	"time"
)

// turnLength is how long an evaluation runs before it lets others go first. An event's takes a small part of it.
const turnLength = 20 * time.Millisecond

// cores has an entry for each long evaluation whose turn it is.
type cores chan struct{}

// busyCores belongs to the process, whatever its number of workers. It leaves one core to everything else: Go's
// scheduler would make each stage of an event wait for every goroutine that computes.
var busyCores = make(cores, max(runtime.GOMAXPROCS(0)-1, 1))

// takeTurns returns the checkpoint of an evaluation that lasts until ctx ends. Its first turn begins at once, and
// it queues for each further one. A turn ends by the time alone, so a slow function keeps no other set waiting.
func (c cores) takeTurns(ctx context.Context) func() error {
	turn, end := context.WithTimeout(ctx, turnLength)
	return func() error {
		if turn.Err() == nil {
			return nil
		}
		end()
		select {
		case c <- struct{}{}:
			turn, end = context.WithTimeout(ctx, turnLength)
			context.AfterFunc(turn, func() { <-c })
		case <-ctx.Done():
		}
		return ctx.Err()
	}
}
