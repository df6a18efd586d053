package api

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inspect"
)

// Quotas returns what the processes know together. Of what a forge has said, the latest word counts.
func (s Service) Quotas(ctx context.Context, page Page) (quotas inspect.Quotas, err error) {
	offset, err := page.offset()
	if err != nil {
		return quotas, err
	}
	got, err := s.askAll(ctx, inspect.Question{Topic: inspect.AboutQuota})
	if err != nil {
		return quotas, err
	}
	byProcess, byName := map[string][]inspect.Quota{}, map[string]inspect.Quota{}
	for _, answer := range append(got.workers, *cmp.Or(got.writer, &inspect.Answer{})) {
		byProcess[answer.Process] = answer.Quotas
	}
	for _, quota := range slices.Concat(slices.Collect(maps.Values(byProcess))...) {
		other := byName[quota.Name()]
		spent := slices.Concat(other.Spent, quota.Spent)
		if other.AsOf.After(quota.AsOf) {
			quota = other
		}
		quota.Spent = sum(spent)
		byName[quota.Name()] = quota
	}
	quotas = inspect.Quotas{Quotas: []inspect.Quota{}, Missing: got.missing(), Next: page.next(offset, len(byName))}
	for _, name := range inspect.Page(slices.Sorted(maps.Keys(byName)), offset, page.Limit) {
		quotas.Quotas = append(quotas.Quotas, byName[name])
	}
	return quotas, nil
}

// sum returns one entry for each set and cause, largest first.
func sum(spent []inspect.Spending) (sums []inspect.Spending) {
	type key struct {
		sets    string
		trigger desired.Trigger
	}
	totals := map[key]int{}
	for _, s := range spent {
		totals[key{s.Sets, s.Trigger}] += s.Amount
	}
	for of, amount := range totals {
		sums = append(sums, inspect.Spending{Sets: of.sets, Trigger: of.trigger, Amount: amount})
	}
	slices.SortFunc(sums, func(a, b inspect.Spending) int {
		return cmp.Or(b.Amount-a.Amount, cmp.Compare(a.Sets, b.Sets), cmp.Compare(a.Trigger, b.Trigger))
	})
	return sums
}
