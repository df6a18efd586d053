package github

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source"
)

const (
	// With the pacer's lane, this stays well below GitHub's 100 concurrent requests.
	liveLane = 16
	// A near host must not answer a start faster than it is evaluated, or every repository is begun and none finished.
	// A query counts as several requests here.
	pacedPerSecond, pacedBurst, queryWeight = 100, 50, 10
	requestTimeout                          = 30 * time.Second
	maxAnswerBytes                          = 64 << 20
)

// A resource has an hourly quota of its own. The names are GitHub's.
type resource string

const (
	restCalls     resource = "core"
	graphQLPoints resource = "graphql"
)

func resourceOf(req *http.Request) resource {
	if req.Method == http.MethodPost && strings.HasSuffix(req.URL.Path, "/graphql") {
		return graphQLPoints
	}
	return restCalls
}

// reserves are the shares of a quota that reads leave to more urgent ones.
var reserves = map[source.Priority]float64{source.Initial: 0.1, source.Background: 0.2}

type quota struct {
	remaining, limit int64
	reset            time.Time
}

// A budget keeps one credential within GitHub's primary and secondary limits.
type budget struct {
	next    http.RoundTripper
	label   string
	metrics *metrics.Metrics
	clock   clock.Clock
	live    chan struct{}
	pacer   *pacer
	spacing *rate.Limiter

	mu     sync.Mutex
	quotas map[resource]quota
	// pausedUntil follows a secondary limit, and strikes counts those that named no time, since the last success.
	pausedUntil time.Time
	strikes     int
}

func newBudget(next http.RoundTripper, label string, o Options) *budget {
	return &budget{
		next: next, label: label, metrics: o.Metrics, clock: o.Clock, quotas: map[resource]quota{},
		live: make(chan struct{}, liveLane), pacer: &pacer{clock: o.Clock, workers: o.Workers},
		spacing: rate.NewLimiter(pacedPerSecond, pacedBurst),
	}
}

func (b *budget) RoundTrip(req *http.Request) (*http.Response, error) {
	billed := resourceOf(req)
	leave, err := b.enter(req.Context(), billed)
	if err != nil {
		return nil, err
	}
	began := b.clock.Now()
	defer func() {
		b.pacer.count(min(b.clock.Since(began), requestTimeout))
		leave()
	}()
	ctx, cancel := context.WithTimeout(req.Context(), requestTimeout)
	defer cancel()
	resp, err := b.next.RoundTrip(req.WithContext(ctx))
	if err != nil {
		if req.Context().Err() == nil { // a read that gave way to an event has not failed
			b.metrics.GitHubRequests.WithLabelValues("error").Inc()
		}
		return nil, err
	}
	b.metrics.GitHubRequests.WithLabelValues(strconv.Itoa(resp.StatusCode)).Inc()
	body, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxAnswerBytes))
	_ = resp.Body.Close()
	if err == nil {
		err = b.observe(billed, resp, body)
	}
	if err != nil {
		return nil, err
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

// enter takes a place in a lane, once the limits allow a request.
func (b *budget) enter(ctx context.Context, billed resource) (leave func(), err error) {
	priority := source.TurnOf(ctx).Priority
	for ctx.Err() == nil {
		until := b.closedUntil(billed, priority)
		switch {
		case until.IsZero():
			if leave, err = b.enterLane(ctx, billed, priority); err != nil {
				return nil, err
			}
			if b.closedUntil(billed, priority).IsZero() { // the wait may have been long
				return leave, nil
			}
			leave()
		case priority == source.Background:
			clock.Sleep(ctx, b.clock, -b.clock.Since(until))
		default:
			return nil, &source.LimitError{Forge: "GitHub", Until: until}
		}
	}
	return nil, ctx.Err()
}

func (b *budget) enterLane(ctx context.Context, billed resource, priority source.Priority) (func(), error) {
	if priority == source.Live {
		select {
		case b.live <- struct{}{}:
			return func() { <-b.live }, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	if err := b.pacer.enter(ctx); err != nil {
		return nil, err
	}
	if b.closedUntil(billed, priority).IsZero() { // or the reads that wait would be slow to say why
		weight := 1
		if billed == graphQLPoints {
			weight = queryWeight
		}
		_ = b.spacing.WaitN(ctx, weight) // the request fails if ctx has ended
	}
	return b.pacer.leave, nil
}

// closedUntil returns when a request may go, or zero for now.
func (b *budget) closedUntil(billed resource, priority source.Priority) time.Time {
	until := b.reservedUntil(billed, priority)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.pausedUntil.After(until) && b.pausedUntil.After(b.clock.Now()) {
		return b.pausedUntil
	}
	return until
}

// reservedUntil returns when a quota is filled again, or zero if it has room for a read of that priority.
func (b *budget) reservedUntil(billed resource, priority source.Priority) time.Time {
	b.mu.Lock()
	defer b.mu.Unlock()
	q := b.quotas[billed]
	if q.reset.After(b.clock.Now()) && (q.remaining == 0 || float64(q.remaining) < reserves[priority]*float64(q.limit)) {
		return q.reset
	}
	return time.Time{}
}

// observe learns from an answer, and returns a LimitError if the answer is one.
func (b *budget) observe(billed resource, resp *http.Response, body []byte) error {
	if billed == restCalls && resp.StatusCode != http.StatusNotModified && !isLimit(resp, body) {
		b.spent(restCalls, 1)
	}
	if remaining, counted := numberIn(resp.Header, "X-RateLimit-Remaining"); counted {
		limit, _ := numberIn(resp.Header, "X-RateLimit-Limit")
		reset, _ := numberIn(resp.Header, "X-RateLimit-Reset")
		left := min(max(time.Unix(reset, 0).Sub(b.clock.Now()), time.Second), time.Hour)
		b.setQuota(billed, quota{remaining, limit, b.clock.Now().Add(left)})
	}
	// go-github would keep a limit of its own from this, and fail calls behind our back.
	resp.Header.Del("X-RateLimit-Reset")
	if isLimit(resp, body) {
		return b.limited(billed, resp.Header)
	}
	if billed == restCalls { // a query's limit can come with any status
		b.mu.Lock()
		defer b.mu.Unlock()
		b.strikes = 0
	}
	return nil
}

func (b *budget) spent(billed resource, amount int) {
	b.metrics.RateLimitSpent.WithLabelValues(b.label, string(billed)).Add(float64(max(amount, 0)))
}

func (b *budget) setQuota(billed resource, q quota) {
	b.metrics.RateLimit.WithLabelValues(b.label, string(billed)).Set(float64(q.limit))
	b.metrics.RateLimitRemaining.WithLabelValues(b.label, string(billed)).Set(float64(q.remaining))
	if billed == restCalls {
		b.metrics.GitHubQuota.WithLabelValues(b.label).Set(float64(q.remaining))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.quotas[billed] = q
}

// limited takes an answer that ran into a limit. A spent quota closes its own resource, and a secondary limit all.
func (b *budget) limited(billed resource, header http.Header) error {
	b.mu.Lock()
	now := b.clock.Now()
	wait, named := retryAfter(header)
	// An answer that names no time during a pause was under way when the pause began.
	if !named && !isSpent(header) && now.After(b.pausedUntil) {
		wait = time.Minute << min(b.strikes, 4)
		b.strikes++
	}
	if wait > 0 && now.Add(wait).After(b.pausedUntil) {
		b.pausedUntil = now.Add(wait)
		b.pacer.slowDown(b.pausedUntil)
	}
	b.mu.Unlock()
	return &source.LimitError{Forge: "GitHub", Until: b.closedUntil(billed, source.Live)}
}

func isLimit(resp *http.Response, body []byte) bool {
	if resp.StatusCode != http.StatusForbidden {
		return resp.StatusCode == http.StatusTooManyRequests
	}
	_, named := retryAfter(resp.Header)
	return named || isSpent(resp.Header) || bytes.Contains(bytes.ToLower(body), []byte("rate limit"))
}

func isSpent(header http.Header) bool { return header.Get("X-RateLimit-Remaining") == "0" }

func retryAfter(header http.Header) (wait time.Duration, named bool) {
	seconds, named := numberIn(header, "Retry-After")
	if !named {
		return 0, false
	}
	return time.Duration(min(max(seconds, 1), 3600)) * time.Second, true
}

func numberIn(header http.Header, name string) (int64, bool) {
	value, err := strconv.ParseInt(header.Get(name), 10, 64)
	return value, err == nil
}
