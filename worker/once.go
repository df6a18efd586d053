package worker

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/queue"
	"github.com/deltaset/deltaset/render"
)

// A Result is one set as evaluated from nothing.
type Result struct {
	Set *argo.Set
	// Records are sorted by target and name.
	Records []desired.Record
	Summary desired.Summary
	// Rows is filled in under render.Options.Explain.
	Rows []render.Row
	// Read holds the facts that the set depends on.
	Read []fact.Key
}

// Evaluate evaluates sets once, with no queue. A read is tried three times. progress, if set, is told now and
// then how many facts have been read of those asked for so far.
func Evaluate(ctx context.Context, config Config, sets []*argo.Set, progress func(read, asked int)) ([]Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	store := newFactStore(ctx, config, func(queue.Outcome) {})
	store.quietFailures = 2
	results := make([]Result, len(sets))
	var group errgroup.Group
	for i, set := range sets {
		group.Go(func() (err error) {
			results[i], err = evaluateOnce(ctx, store, set)
			return err
		})
	}
	done := make(chan error)
	go func() { done <- group.Wait() }()
	for {
		select {
		case err := <-done:
			return results, err
		case <-time.After(100 * time.Millisecond):
			if progress != nil {
				progress(store.progress())
			}
		}
	}
}

func evaluateOnce(ctx context.Context, store *factStore, set *argo.Set) (Result, error) {
	r := newReader(store)
	evaluator := render.New(store.Render, r, nil)
	records := map[desired.Key]desired.Record{}
	for {
		changes, news, err := r.evaluate(evaluator, set)
		if err != nil {
			return Result{Set: set, Summary: render.Refusal(set, err)}, nil
		}
		for _, record := range changes.Records {
			records[record.Key] = record
		}
		if !evaluator.Pending() && !news.unsettled {
			result := Result{Set: set, Summary: changes.Summary, Read: r.keys()}
			for _, record := range records {
				if record.State.Wanted() {
					result.Records = append(result.Records, record)
				}
			}
			slices.SortFunc(result.Records, func(a, b desired.Record) int { return strings.Compare(a.String(), b.String()) })
			if store.Render.Explain {
				result.Rows = evaluator.Rows()
			}
			return result, nil
		}
		select {
		case <-r.wake:
		case <-ctx.Done():
			return Result{}, ctx.Err()
		}
	}
}

func (s *factStore) progress() (read, asked int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.entries {
		if e.running == nil {
			read++
		}
	}
	return read, len(s.entries)
}

func (r *reader) keys() (keys []fact.Key) {
	r.store.mu.Lock()
	defer r.store.mu.Unlock()
	for e := range r.held {
		keys = append(keys, e.key)
	}
	return keys
}
