package github

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source"
)

// Together, the two lanes stay well below GitHub's 100 concurrent requests.
const (
	liveLane, otherLane = 16, 24
	// reservedShare of the hourly quota is kept for live events.
	reservedShare  = 0.1
	slowPeriod     = 10 * time.Minute
	slowRate       = 5 // requests a second
	requestTimeout = 30 * time.Second
	maxAnswerBytes = 64 << 20
)

// A budget keeps one credential within GitHub's primary and secondary limits.
type budget struct {
	next        http.RoundTripper
	label       string
	metrics     *metrics.Metrics
	clock       clock.Clock
	live, other chan struct{}
	pace        *rate.Limiter

	mu                                    sync.Mutex
	pausedUntil, reservedUntil, slowUntil time.Time
	// strikes counts secondary limits that named no time, since the last success.
	strikes int
}

func newBudget(next http.RoundTripper, label string, o Options) *budget {
	return &budget{
		next: next, label: label, metrics: o.Metrics, clock: o.Clock, pace: rate.NewLimiter(slowRate, 1),
		live: make(chan struct{}, liveLane), other: make(chan struct{}, otherLane),
	}
}

func (b *budget) RoundTrip(req *http.Request) (*http.Response, error) {
	lane := b.other
	if source.PriorityOf(req.Context()) == source.Live {
		lane = b.live
	}
	if err := b.enter(req.Context(), lane); err != nil {
		return nil, err
	}
	defer func() { <-lane }()
	ctx, cancel := context.WithTimeout(req.Context(), requestTimeout)
	defer cancel()
	resp, err := b.next.RoundTrip(req.WithContext(ctx))
	if err != nil {
		b.metrics.GitHubRequests.WithLabelValues("error").Inc()
		return nil, err
	}
	b.metrics.GitHubRequests.WithLabelValues(strconv.Itoa(resp.StatusCode)).Inc()
	body, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxAnswerBytes))
	_ = resp.Body.Close()
	if err == nil {
		err = b.observe(resp, body)
	}
	if err != nil {
		return nil, err
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

// enter takes a place in a lane, once the limits allow a request.
func (b *budget) enter(ctx context.Context, lane chan struct{}) error {
	priority := source.PriorityOf(ctx)
	for ctx.Err() == nil {
		select {
		case lane <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
		b.mu.Lock()
		until, slow := b.pausedUntil, priority != source.Live && b.clock.Now().Before(b.slowUntil)
		if priority != source.Live && b.reservedUntil.After(until) {
			until = b.reservedUntil
		}
		b.mu.Unlock()
		paused := b.clock.Now().Before(until)
		if !paused && (!slow || b.pace.Wait(ctx) == nil) {
			return nil
		}
		<-lane
		switch {
		case !paused:
			return context.Canceled
		case priority != source.Background:
			return &source.LimitError{Forge: "GitHub", Until: until}
		}
		clock.Sleep(ctx, b.clock, -b.clock.Since(until))
	}
	return ctx.Err()
}

// observe learns from an answer, and returns a LimitError if the answer is one.
func (b *budget) observe(resp *http.Response, body []byte) error {
	header := func(name string) (int64, bool) {
		value, err := strconv.ParseInt(resp.Header.Get(name), 10, 64)
		return value, err == nil
	}
	remaining, counted := header("X-RateLimit-Remaining")
	limit, _ := header("X-RateLimit-Limit")
	resetUnix, _ := header("X-RateLimit-Reset")
	seconds, named := header("Retry-After")
	now, reset := b.clock.Now(), time.Unix(resetUnix, 0)
	// go-github would keep a limit of its own from these, and fail calls behind our back.
	resp.Header.Del("X-RateLimit-Reset")

	b.mu.Lock()
	defer b.mu.Unlock()
	if counted {
		b.metrics.GitHubQuota.WithLabelValues(b.label).Set(float64(remaining))
		b.reservedUntil = time.Time{}
		if float64(remaining) < reservedShare*float64(limit) {
			b.reservedUntil = reset
		}
	}
	exhausted := counted && remaining == 0
	limited := resp.StatusCode == http.StatusTooManyRequests
	if resp.StatusCode == http.StatusForbidden {
		limited = named || exhausted || bytes.Contains(bytes.ToLower(body), []byte("rate limit"))
	}
	until := now.Add(time.Minute << min(b.strikes, 4))
	switch {
	case !limited:
		b.strikes = 0
		return nil
	case named:
		until = now.Add(time.Duration(min(seconds, 3600)) * time.Second)
	case exhausted:
		until = now.Add(min(max(reset.Sub(now), time.Second), time.Hour))
	case now.After(b.pausedUntil):
		b.strikes++
	default:
		until = b.pausedUntil // it was under way when the pause began
	}
	if !exhausted {
		b.slowUntil = until.Add(slowPeriod)
	}
	if until.After(b.pausedUntil) {
		b.pausedUntil = until
	}
	return &source.LimitError{Forge: "GitHub", Until: b.pausedUntil}
}
