package budget

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source"
)

// closedUntil returns when a request may go, or zero for now.
func (b *Budget) closedUntil(billed Resource, priority source.Priority) time.Time {
	until := b.ReservedUntil(billed, priority)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.pausedUntil.After(until) && b.pausedUntil.After(b.config.Clock.Now()) {
		return b.pausedUntil
	}
	return until
}

// ReservedUntil returns when a quota is filled again, or zero if it has room for a read of that priority.
func (b *Budget) ReservedUntil(billed Resource, priority source.Priority) time.Time {
	b.mu.Lock()
	defer b.mu.Unlock()
	q := b.quotas[billed]
	isLow := q.Remaining == 0 || float64(q.Remaining) < reserves[priority]*float64(q.Limit)
	if isLow && q.Reset.After(b.config.Clock.Now()) {
		return q.Reset
	}
	return time.Time{}
}

// SetQuota replaces what is known of a quota.
func (b *Budget) SetQuota(billed Resource, q Quota) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.quotas[billed] = q
}

// Told is SetQuota for what the forge itself has said.
func (b *Budget) Told(billed Resource, q Quota) {
	b.SetQuota(billed, q)
	if c := b.config; c.Spending != nil {
		shown := inspect.Quota{Limit: q.Limit, Remaining: q.Remaining, Reset: q.Reset, AsOf: c.Clock.Now()}
		c.Spending.SetQuota(b.account(billed), shown)
	}
}

// Spend counts what a request has cost, for whoever it was made.
func (b *Budget) Spend(ctx context.Context, billed Resource, amount int) {
	if c, spender := b.config, source.SpenderOf(ctx); c.Spending != nil && amount > 0 {
		c.Spending.Spend(b.account(billed), spender.Names(), spender.Trigger, amount, c.Clock.Now())
	}
}

func (b *Budget) account(billed Resource) metrics.Account {
	return metrics.Account{Forge: b.config.Forge, Credential: b.config.Credential, Resource: string(billed)}
}

// QuotaIn reads the headers Remaining, Limit and Reset after a prefix. The reset is taken to be within the hour.
func (b *Budget) QuotaIn(header http.Header, prefix string) (q Quota, found bool) {
	q.Remaining, found = numberIn(header, prefix+"Remaining")
	q.Limit, _ = numberIn(header, prefix+"Limit")
	reset, _ := numberIn(header, prefix+"Reset")
	now := b.config.Clock.Now()
	q.Reset = now.Add(min(max(time.Unix(reset, 0).Sub(now), time.Second), time.Hour))
	return q, found
}

// Succeeded takes an answer that ran into no limit.
func (b *Budget) Succeeded() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.strikes = 0
}

// Limited takes an answer that ran into a limit. A quota that is spent closes its own resource, and another limit all.
func (b *Budget) Limited(billed Resource, header http.Header, isSpent bool) error {
	b.mu.Lock()
	now := b.config.Clock.Now()
	wait, named := RetryAfter(header)
	// An answer that names no time during a pause was under way when the pause began.
	if !named && !isSpent && now.After(b.pausedUntil) {
		wait = time.Minute << min(b.strikes, 4)
		b.strikes++
	}
	if wait > 0 && now.Add(wait).After(b.pausedUntil) {
		b.pausedUntil = now.Add(wait)
		b.pacer.slowDown(b.pausedUntil)
	}
	b.mu.Unlock()
	return &source.LimitError{Forge: b.config.Forge, Until: b.closedUntil(billed, source.Live)}
}

// RetryAfter returns the wait that an answer names, between a second and an hour.
func RetryAfter(header http.Header) (wait time.Duration, named bool) {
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
