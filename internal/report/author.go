package report

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/source"
)

const (
	// GitHub also allows only 80 writes a minute, which writes that are a second apart never reach.
	writesPerHour = 500
	// authorLife outlasts the wait for a turn and the hour in which that turn counts.
	authorLife = 24 * time.Hour
)

// An author is one credential, kept within GitHub's limits.
type author struct {
	// lastUsed is guarded by the Reporter.
	lastUsed time.Time

	mu   sync.Mutex
	last time.Time
	// turns holds the times of the latest writes. A token bucket would allow its burst on top of the hourly rate.
	turns []time.Time
}

func (r *Reporter) authorOf(client source.Commenter) *author {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.authors[client] == nil {
		maps.DeleteFunc(r.authors, func(_ source.Commenter, a *author) bool { return r.clock.Since(a.lastUsed) > authorLife })
		r.authors[client] = &author{}
	}
	r.authors[client].lastUsed = r.clock.Now()
	return r.authors[client]
}

// paced calls write at the next turn, without waiting for earlier calls to return.
// A turn that creates nothing is given back, or a failing repository would use up the hour of the others.
func (a *author) paced(ctx context.Context, c clock.Clock, gap time.Duration, write func() (bool, error)) error {
	turn := a.reserve(c.Now(), gap)
	if !clock.Sleep(ctx, c, -c.Since(turn)) {
		return ctx.Err()
	}
	wrote, err := write()
	if !wrote {
		a.release(turn)
	}
	return err
}

func (a *author) reserve(now time.Time, gap time.Duration) time.Time {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.turns = slices.DeleteFunc(a.turns, func(turn time.Time) bool { return now.Sub(turn) > time.Hour })
	earliest := []time.Time{now, a.last.Add(gap)}
	if n := len(a.turns); n >= writesPerHour {
		earliest = append(earliest, a.turns[n-writesPerHour].Add(time.Hour))
	}
	a.last = slices.MaxFunc(earliest, time.Time.Compare)
	a.turns = append(a.turns, a.last)
	return a.last
}

func (a *author) release(turn time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.turns = slices.DeleteFunc(a.turns, turn.Equal)
}
