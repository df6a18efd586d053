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

	"github.com/deltaset/deltaset/internal/metrics"
)

// Priority says who waits for a request.
type Priority int

// Priorities, lowest first.
const (
	// Background is a periodic check or a replay. It waits while the quota is in reserve.
	Background Priority = iota
	// Initial is the first read of a fact. It fails while the quota is in reserve, so that the set says why it waits.
	Initial
	// Live follows a webhook.
	Live
)

type priorityKey struct{}

// WithPriority gives a priority to the requests made with the returned context. The default is Background.
func WithPriority(ctx context.Context, priority Priority) context.Context {
	return context.WithValue(ctx, priorityKey{}, priority)
}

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

// A LimitError says that GitHub must not be asked again before a time.
type LimitError struct{ Until time.Time }

func (e *LimitError) Error() string {
	return "GitHub's rate limit is reached; reading goes on at " + e.Until.UTC().Format(time.TimeOnly) + " UTC"
}

// A budget keeps one credential within GitHub's primary and secondary limits.
type budget struct {
	next        http.RoundTripper
	label       string
	metrics     *metrics.Metrics
	live, other chan struct{}
	pace        *rate.Limiter

	mu                                    sync.Mutex
	pausedUntil, reservedUntil, slowUntil time.Time
	// strikes counts secondary limits that named no time, since the last success.
	strikes int
}

func newBudget(next http.RoundTripper, label string, m *metrics.Metrics) *budget {
	return &budget{
		next: next, label: label, metrics: m, pace: rate.NewLimiter(slowRate, 1),
		live: make(chan struct{}, liveLane), other: make(chan struct{}, otherLane),
	}
}

func (b *budget) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	priority, _ := ctx.Value(priorityKey{}).(Priority)
	leave, err := b.admit(ctx, priority)
	if err != nil {
		return nil, err
	}
	defer leave()
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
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

func (b *budget) admit(ctx context.Context, priority Priority) (leave func(), err error) {
	lane := b.other
	if priority == Live {
		lane = b.live
	}
	leave = func() { <-lane }
	for {
		select {
		case lane <- struct{}{}:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		b.mu.Lock()
		until, slow := b.pausedUntil, priority != Live && time.Now().Before(b.slowUntil)
		if priority != Live && b.reservedUntil.After(until) {
			until = b.reservedUntil
		}
		b.mu.Unlock()
		if time.Now().After(until) {
			if slow && b.pace.Wait(ctx) != nil {
				leave()
				return nil, context.Canceled
			}
			return leave, nil
		}
		if leave(); priority != Background {
			return nil, &LimitError{until}
		}
		select {
		case <-time.After(time.Until(until)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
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
	now, reset := time.Now(), time.Unix(resetUnix, 0)
	// go-github would keep a limit of its own from these, and fail calls behind our back.
	resp.Header.Del("X-RateLimit-Reset")

	b.mu.Lock()
	defer b.mu.Unlock()
	if counted {
		b.metrics.GitHubQuota.WithLabelValues(b.label).Set(float64(remaining))
		if b.reservedUntil = (time.Time{}); float64(remaining) < reservedShare*float64(limit) {
			b.reservedUntil = reset
		}
	}
	exhausted := counted && remaining == 0
	limited := resp.StatusCode == http.StatusTooManyRequests ||
		resp.StatusCode == http.StatusForbidden && (named || exhausted || bytes.Contains(bytes.ToLower(body), []byte("rate limit")))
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
	return &LimitError{b.pausedUntil}
}
