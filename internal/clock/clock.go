// Package clock is the time by which deltaset decides, so that tests can set it.
package clock

import (
	"context"
	"time"

	"k8s.io/utils/clock"
)

// Clock is client-go's clock, so that work queues can share it.
type Clock = clock.WithTickerAndDelayedExecution

// OrReal returns c or, for nil, the machine's clock.
func OrReal(c Clock) Clock {
	if c == nil {
		return clock.RealClock{}
	}
	return c
}

// Sleep waits on c, which may be nil, and reports whether ctx has outlasted the wait.
func Sleep(ctx context.Context, c Clock, duration time.Duration) bool {
	select {
	case <-OrReal(c).After(duration):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
