package github

import (
	"bytes"
	"context"
	"net/http"
	"strings"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/budget"
)

// The resources that have an hourly quota each. The names are GitHub's.
const (
	restCalls     budget.Resource = "core"
	graphQLPoints budget.Resource = "graphql"
)

// A query counts as this many requests when they are spaced.
const queryWeight = 10

// limits are one credential's budget, under GitHub's primary and secondary limits.
type limits struct {
	*budget.Budget
	label   string
	metrics *metrics.Metrics
	clock   clock.Clock
}

func newLimits(next http.RoundTripper, label string, o Options) *limits {
	l := &limits{label: label, metrics: o.Metrics, clock: o.Clock}
	l.Budget = budget.New(budget.Config{
		Forge: "GitHub", Rules: l, Next: next, Clock: o.Clock, Workers: o.Workers,
		Spending: o.Metrics.Spending, Credential: label,
	})
	return l
}

func (*limits) Cost(req *http.Request) (budget.Resource, int) {
	if req.Method == http.MethodPost && strings.HasSuffix(req.URL.Path, "/graphql") {
		return graphQLPoints, queryWeight
	}
	return restCalls, 1
}

func (l *limits) Count(status string) { l.metrics.GitHubRequests.WithLabelValues(status).Inc() }

func (l *limits) Observe(ctx context.Context, billed budget.Resource, resp *http.Response, body []byte) error {
	if billed == restCalls && resp.StatusCode != http.StatusNotModified && !isLimit(resp, body) {
		l.spent(ctx, restCalls, 1)
	}
	if quota, counted := l.QuotaIn(resp.Header, "X-RateLimit-"); counted {
		l.setQuota(billed, quota)
	}
	// go-github would keep a limit of its own from this, and fail calls behind our back.
	resp.Header.Del("X-RateLimit-Reset")
	if isLimit(resp, body) {
		return l.limited(billed, resp.Header)
	}
	if billed == restCalls { // a query's limit can come with any status
		l.Succeeded()
	}
	return nil
}

func (l *limits) spent(ctx context.Context, billed budget.Resource, amount int) {
	l.Spend(ctx, billed, amount)
	l.metrics.RateLimitSpent.WithLabelValues(l.label, string(billed)).Add(float64(max(amount, 0)))
}

func (l *limits) setQuota(billed budget.Resource, q budget.Quota) {
	l.metrics.RateLimit.WithLabelValues(l.label, string(billed)).Set(float64(q.Limit))
	l.metrics.RateLimitRemaining.WithLabelValues(l.label, string(billed)).Set(float64(q.Remaining))
	if billed == restCalls {
		l.metrics.GitHubQuota.WithLabelValues(l.label).Set(float64(q.Remaining))
	}
	l.Told(billed, q)
}

func (l *limits) limited(billed budget.Resource, header http.Header) error {
	return l.Limited(billed, header, isSpent(header))
}

func isLimit(resp *http.Response, body []byte) bool {
	if resp.StatusCode != http.StatusForbidden {
		return resp.StatusCode == http.StatusTooManyRequests
	}
	_, named := budget.RetryAfter(resp.Header)
	return named || isSpent(resp.Header) || bytes.Contains(bytes.ToLower(body), []byte("rate limit"))
}

func isSpent(header http.Header) bool { return header.Get("X-RateLimit-Remaining") == "0" }
