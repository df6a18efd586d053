package forge

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/budget"
)

// limits are one credential's budget, under what the forges other than GitHub say of theirs.
type limits struct {
	*budget.Budget
	forge, label string
	metrics      *metrics.Metrics
	clock        clock.Clock

	// hourly is the Kind's HourlyQuota. workers share it, and sent has when this one's requests of the last hour ended.
	hourly, workers int
	mu              sync.Mutex
	sent            []time.Time
}

// While less than a fifth of an hourly quota is left, checks wait this long before they look again.
const nearLimitPause = 10 * time.Minute

func (*limits) Cost(*http.Request) (budget.Resource, int) { return "", 1 }

func (l *limits) Count(status string) { l.metrics.ForgeRequests.WithLabelValues(l.forge, status).Inc() }

func (l *limits) Observe(ctx context.Context, billed budget.Resource, resp *http.Response, _ []byte) error {
	l.Spend(ctx, billed, 1)
	for _, prefix := range []string{"RateLimit-", "X-RateLimit-"} {
		if quota, counted := l.QuotaIn(resp.Header, prefix); counted {
			l.Told(billed, quota)
			l.metrics.ForgeQuota.WithLabelValues(l.forge, l.label).Set(float64(quota.Remaining))
		}
	}
	if l.isNearHourlyLimit(resp.Header) {
		l.SetQuota(billed, budget.Quota{Remaining: 19, Limit: 100, Reset: l.clock.Now().Add(nearLimitPause)})
	}
	if resp.StatusCode == http.StatusTooManyRequests {
		return l.Limited(billed, resp.Header, false)
	}
	l.Succeeded()
	// Azure DevOps answers, and asks the next request to wait. Bitbucket Server sends a zero with every answer.
	if _, named := budget.RetryAfter(resp.Header); named && resp.Header.Get("Retry-After") != "0" {
		_ = l.Limited(billed, resp.Header, false)
	}
	return nil
}

// isNearHourlyLimit counts a request, since Bitbucket Cloud warns only some kinds of credential.
func (l *limits) isNearHourlyLimit(header http.Header) bool {
	if l.hourly == 0 {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.clock.Now()
	for len(l.sent) > 0 && now.Sub(l.sent[0]) >= time.Hour {
		l.sent = l.sent[1:]
	}
	l.sent = append(l.sent, now)
	named, _ := strconv.Atoi(header.Get("X-RateLimit-Limit")) // without one, the least is assumed
	return header.Get("X-RateLimit-NearLimit") == "true" || 5*len(l.sent)*max(l.workers, 1) >= 4*cmp.Or(named, l.hourly)
}
