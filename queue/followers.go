package queue

import (
	"fmt"
	"sync"
	"time"
)

// followAgainWithin is how long a failure of Follow counts when nobody tries again, as after the loss of a Lease.
const followAgainWithin = 5 * time.Second

// followers knows whether the records can be followed. A failure counts until a later Follow has caught up.
type followers struct {
	mu      sync.Mutex
	running int
	failure error
	ended   time.Time
}

func (f *followers) begin() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.running++
}

func (f *followers) caughtUp() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.failure = nil
}

func (f *followers) end(failure error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.running--
	f.failure, f.ended = failure, time.Now()
}

func (f *followers) ready() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.failure == nil || f.running == 0 && time.Since(f.ended) > followAgainWithin {
		return nil
	}
	return fmt.Errorf("the writer cannot follow the stream %s: %w", desiredStream, f.failure)
}
