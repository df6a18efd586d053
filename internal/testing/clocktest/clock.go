// Package clocktest has a clock that stands still until a test moves it.
package clocktest

import (
	"time"

	"k8s.io/utils/clock"
	clocktesting "k8s.io/utils/clock/testing"
)

// Clock is for one goroutine to move, and for any to read.
type Clock struct {
	*clocktesting.FakeClock
	due []func()
}

// New returns a Clock at the present time.
func New() *Clock { return &Clock{FakeClock: clocktesting.NewFakeClock(time.Now())} }

// AfterFunc leaves do to Step. The embedded clock would call it under a lock that keeps it from reading the time.
func (c *Clock) AfterFunc(delay time.Duration, do func()) clock.Timer {
	return c.FakeClock.AfterFunc(delay, func() { c.due = append(c.due, do) })
}

// Step moves the clock, and returns once the functions that fell due have run.
func (c *Clock) Step(duration time.Duration) {
	c.FakeClock.Step(duration)
	for ; len(c.due) > 0; c.due = c.due[1:] {
		c.due[0]()
	}
}
