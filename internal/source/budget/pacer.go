package budget

import (
	"context"
	"sync"
	"time"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/source"
)

// A load is what GitHub's secondary limits count in a minute: at most 900 requests, and 90 s of its processors, 60 s of
// them for GraphQL. The time that an answer takes stands for the latter. No other forge is stricter by the minute.
type load struct {
	requests int
	took     time.Duration
}

// allowances are the loads at which reads stop. Live ones never do, and have what the others leave.
var allowances = map[source.Priority]load{
	source.Initial:    {750, 50 * time.Second},
	source.Background: {500, 30 * time.Second},
}

const (
	// PacedLane is how many requests that no event waits for run at once.
	PacedLane = 8
	// After a secondary limit, something else must be using the credential, so the allowances are halved for a while.
	slowPeriod = 10 * time.Minute
)

// A pacer lets requests go in the order of their turns, as the secondary limits allow.
type pacer struct {
	clock clock.Clock
	// workers share the allowances.
	workers int

	mu      sync.Mutex
	waiting WaitingList[*pacedRequest]
	running int
	// recent are the requests that ended in the last minute, and took is their sum.
	recent    []pastRequest
	took      time.Duration
	slowUntil time.Time
	timerSet  bool
}

type pacedRequest struct {
	admitted  chan struct{}
	abandoned bool
}

type pastRequest struct {
	ended time.Time
	took  time.Duration
}

// enter waits for a request's turn. Unless it fails, leave must follow.
func (p *pacer) enter(ctx context.Context) error {
	request := &pacedRequest{admitted: make(chan struct{})}
	p.change(func() { p.waiting.Add(source.TurnOf(ctx), request) })
	select {
	case <-request.admitted:
		return nil
	case <-ctx.Done():
	}
	p.change(func() {
		select {
		case <-request.admitted:
			p.running--
		default:
			request.abandoned = true
		}
	})
	return ctx.Err()
}

func (p *pacer) leave() { p.change(func() { p.running-- }) }

// count takes note of a request that has ended, live or not.
func (p *pacer) count(took time.Duration) {
	p.change(func() { p.recent, p.took = append(p.recent, pastRequest{p.clock.Now(), took}), p.took+took })
}

func (p *pacer) slowDown(from time.Time) { p.change(func() { p.slowUntil = from.Add(slowPeriod) }) }

// change runs do under the lock, and then admits the requests that may go.
func (p *pacer) change(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
	now := p.clock.Now()
	for len(p.recent) > 0 && now.Sub(p.recent[0].ended) >= time.Minute {
		p.recent, p.took = p.recent[1:], p.took-p.recent[0].took
	}
	for len(p.waiting) > 0 && p.running < PacedLane {
		turn, request := p.waiting.First()
		if !request.abandoned {
			if !p.allows(turn.Priority, now) {
				p.lookAgainLater(now)
				return
			}
			p.running++
			close(request.admitted)
		}
		p.waiting.DropFirst()
	}
}

func (p *pacer) allows(priority source.Priority, now time.Time) bool {
	shares, allowed := max(p.workers, 1), allowances[priority]
	if now.Before(p.slowUntil) {
		shares *= 2
	}
	return (len(p.recent)+p.running)*shares < allowed.requests && p.took*time.Duration(shares) < allowed.took
}

func (p *pacer) lookAgainLater(now time.Time) {
	if len(p.recent) > 0 && !p.timerSet {
		p.timerSet = true
		p.clock.AfterFunc(p.recent[0].ended.Add(time.Minute).Sub(now), func() { p.change(func() { p.timerSet = false }) })
	}
}
