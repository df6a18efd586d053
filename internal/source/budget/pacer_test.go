package budget

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/testing/clocktest"
)

// queued adds a request to those that wait, and returns a function that tells whether it has been admitted.
func (p *pacer) queued(priority source.Priority, number uint64) (admitted func() bool) {
	request := &pacedRequest{admitted: make(chan struct{})}
	p.change(func() { p.waiting.Add(source.Turn{Priority: priority, Number: number}, request) })
	return func() bool {
		select {
		case <-request.admitted:
			return true
		default:
			return false
		}
	}
}

func TestPacedRequestsStayUnderTheSecondaryLimits(t *testing.T) {
	for name, c := range map[string]struct {
		priority      source.Priority
		took          time.Duration
		workers, want int
		slow          bool
	}{
		"a start":                 {priority: source.Initial, want: 750},
		"a check":                 {priority: source.Background, want: 500},
		"slow answers":            {priority: source.Initial, took: time.Second, want: 50},
		"slow answers to a check": {priority: source.Background, took: time.Second, want: 30},
		"three workers":           {priority: source.Initial, workers: 3, want: 250},
		"after a secondary limit": {priority: source.Initial, slow: true, want: 375},
	} {
		now := clocktest.New()
		p := &pacer{clock: now, workers: c.workers}
		if c.slow {
			p.slowDown(now.Now())
		}
		sent, admitted := 0, p.queued(c.priority, 0)
		for ; admitted() && sent < 1000; admitted = p.queued(c.priority, 0) {
			p.count(c.took)
			p.leave()
			sent++
		}
		require.Equal(t, c.want, sent, name)
		now.Step(time.Minute - time.Second)
		require.False(t, admitted(), name)
		now.Step(time.Second)
		require.True(t, admitted(), name)
	}
}

func TestTheNewestFirstReadGoesFirstAndThenTheOldestCheck(t *testing.T) {
	p := &pacer{clock: clocktest.New()}
	for range PacedLane {
		require.NoError(t, p.enter(t.Context()))
	}
	oldCheck, oldRead := p.queued(source.Background, 1), p.queued(source.Initial, 2)
	newRead, newCheck := p.queued(source.Initial, 3), p.queued(source.Background, 4)
	cancelled, cancel := context.WithCancel(source.WithTurn(t.Context(), source.Turn{Priority: source.Initial, Number: 5}))
	cancel()
	require.Error(t, p.enter(cancelled))
	for i, admitted := range []func() bool{newRead, oldRead, oldCheck, newCheck} {
		require.False(t, admitted(), i)
		p.leave()
		require.True(t, admitted(), i)
	}
}
