package metrics

import (
	"crypto/rand"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/nested"
)

// Spending knows the quotas of one process, and what it has spent in the last hour. It is no series, since it goes
// by sets and causes together. It is safe for concurrent use.
type Spending struct {
	process string

	mu       sync.Mutex
	quotas   map[Account]inspect.Quota
	byMinute nested.Map[time.Time, expense, int]
}

// An Account is one of a credential's quotas. A forge with only one has no Resource.
type Account struct{ Forge, Credential, Resource string }

type expense struct {
	Account
	sets    string
	trigger desired.Trigger
}

func newSpending() *Spending {
	return &Spending{
		process: rand.Text(), quotas: map[Account]inspect.Quota{}, byMinute: nested.Map[time.Time, expense, int]{},
	}
}

// Spend counts what a request has cost.
func (s *Spending) Spend(from Account, sets string, trigger desired.Trigger, amount int, now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	minute, key := now.Truncate(time.Minute), expense{from, sets, trigger}
	if s.byMinute[minute] == nil {
		s.forgetOld(now)
	}
	s.byMinute.Put(minute, key, s.byMinute[minute][key]+amount)
}

// SetQuota takes what a forge has said, as of q.AsOf.
func (s *Spending) SetQuota(of Account, q inspect.Quota) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quotas[of] = q
}

// A credential that has not been used for this long is no longer shown.
const quotaLife = 24 * time.Hour

func (s *Spending) forgetOld(now time.Time) {
	maps.DeleteFunc(s.byMinute, func(minute time.Time, _ map[expense]int) bool { return now.Sub(minute) >= time.Hour })
	maps.DeleteFunc(s.quotas, func(_ Account, q inspect.Quota) bool { return now.Sub(q.AsOf) > quotaLife })
}

// Answer returns all that is known, in no order.
func (s *Spending) Answer(now time.Time) inspect.Answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forgetOld(now)
	quotas, totals := maps.Clone(s.quotas), map[expense]int{}
	for _, expenses := range s.byMinute {
		for key, amount := range expenses {
			totals[key] += amount
		}
	}
	for key, amount := range totals {
		q := quotas[key.Account]
		q.Spent = append(q.Spent, inspect.Spending{Sets: key.sets, Trigger: key.trigger, Amount: amount})
		quotas[key.Account] = q
	}
	for of, q := range quotas {
		q.Forge, q.Credential, q.Resource = of.Forge, of.Credential, of.Resource
		quotas[of] = q
	}
	return inspect.Answer{Process: s.process, Quotas: slices.Collect(maps.Values(quotas))}
}
