// Package budget keeps one credential within a forge's rate limits, and lets the most urgent requests go first.
package budget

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

const (
	// LiveLane is how many requests of events run at once. With PacedLane, it stays well below GitHub's 100.
	LiveLane = 16
	// RequestTimeout is how long one request may take.
	RequestTimeout = 30 * time.Second
	// A near host must not answer a start faster than it is evaluated, or every repository is begun and none finished.
	pacedPerSecond, pacedBurst = 100, 50
	maxAnswerBytes             = 64 << 20
	// A first read waits this long for a quota without failing, since Bitbucket Server's fills again each second.
	briefWait = time.Second
)

// A Resource has a quota of its own. Most forges have one, with no name.
type Resource string

// A Quota is what a forge last said of a Resource.
type Quota struct {
	Remaining, Limit int64
	Reset            time.Time
}

// reserves are the shares of a quota that reads leave to more urgent ones.
var reserves = map[source.Priority]float64{source.Initial: 0.1, source.Background: 0.2}

// Rules are how one forge bills requests, and how it tells of its limits.
type Rules interface {
	// Cost returns the quota that a request draws on, and as how many requests it counts when they are spaced.
	Cost(*http.Request) (billed Resource, weight int)
	// Count is told the status of each answer, or "error".
	Count(status string)
	// Observe tells the Budget what an answer says, and returns a LimitError if the answer is one.
	Observe(ctx context.Context, billed Resource, resp *http.Response, body []byte) error
}

// Config describes a Budget.
type Config struct {
	// Forge is the name that errors give.
	Forge string
	Rules Rules
	// Spending, if set, is told of the quotas and of what is spent, under the name Credential.
	Spending   *metrics.Spending
	Credential string
	Next       http.RoundTripper
	Clock      clock.Clock
	// Workers is how many processes may use the credential, and so share its limits.
	Workers int
}

// A Budget is the way of one credential's requests. It is safe for concurrent use.
type Budget struct {
	config  Config
	live    chan struct{}
	pacer   *pacer
	spacing *rate.Limiter

	mu     sync.Mutex
	quotas map[Resource]Quota
	// pausedUntil follows a limit that is no quota, and strikes counts those that named no time, since the last success.
	pausedUntil time.Time
	strikes     int
}

// New returns a Budget that knows of no limit yet.
func New(c Config) *Budget {
	return &Budget{
		config: c, quotas: map[Resource]Quota{}, live: make(chan struct{}, LiveLane),
		pacer: &pacer{clock: c.Clock, workers: c.Workers}, spacing: rate.NewLimiter(pacedPerSecond, pacedBurst),
	}
}

// RoundTrip sends a request in its turn, and returns an answer whose body is in memory.
func (b *Budget) RoundTrip(req *http.Request) (*http.Response, error) {
	rules := b.config.Rules
	billed, weight := rules.Cost(req)
	leave, err := b.enter(req.Context(), billed, weight)
	if err != nil {
		return nil, err
	}
	began := b.config.Clock.Now()
	defer func() {
		b.pacer.count(min(b.config.Clock.Since(began), RequestTimeout))
		leave()
	}()
	ctx, cancel := context.WithTimeout(req.Context(), RequestTimeout)
	defer cancel()
	resp, err := b.config.Next.RoundTrip(req.WithContext(ctx))
	if err != nil {
		if req.Context().Err() == nil { // a read that gave way to an event has not failed
			rules.Count("error")
		}
		return nil, err
	}
	rules.Count(strconv.Itoa(resp.StatusCode))
	body, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxAnswerBytes))
	_ = resp.Body.Close()
	if err == nil {
		err = rules.Observe(ctx, billed, resp, body)
	}
	if err != nil {
		return nil, err
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

// enter takes a place in a lane, once the limits allow a request.
func (b *Budget) enter(ctx context.Context, billed Resource, weight int) (leave func(), err error) {
	priority := source.TurnOf(ctx).Priority
	for ctx.Err() == nil {
		until := b.closedUntil(billed, priority)
		switch {
		case until.IsZero():
			if leave, err = b.enterLane(ctx, billed, weight); err != nil {
				return nil, err
			}
			if b.closedUntil(billed, priority).IsZero() { // the wait may have been long
				return leave, nil
			}
			leave()
		case priority == source.Background, priority == source.Initial && -b.config.Clock.Since(until) <= briefWait:
			clock.Sleep(ctx, b.config.Clock, -b.config.Clock.Since(until))
		default:
			return nil, &source.LimitError{Forge: b.config.Forge, Until: until}
		}
	}
	return nil, ctx.Err()
}

func (b *Budget) enterLane(ctx context.Context, billed Resource, weight int) (func(), error) {
	priority := source.TurnOf(ctx).Priority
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
		_ = b.spacing.WaitN(ctx, weight) // the request fails if ctx has ended
	}
	return b.pacer.leave, nil
}
