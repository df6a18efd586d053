package worker

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/queue"
	"github.com/deltaset/deltaset/render"
	"github.com/deltaset/deltaset/worker/internal/facts"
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
	store := config.newStore(ctx, 2, func(queue.Outcome) {})
	defer store.Close()
	results := make([]Result, len(sets))
	var running sync.WaitGroup
	for i, set := range sets {
		running.Go(func() { results[i] = evaluateOnce(ctx, store.NewView(), config.Render, set) })
	}
	reading, done := context.WithCancel(ctx)
	go func() { running.Wait(); done() }()
	for progress != nil && clock.Sleep(reading, config.clock, 100*time.Millisecond) {
		progress(store.Progress())
	}
	running.Wait()
	return results, ctx.Err()
}

func evaluateOnce(ctx context.Context, view *facts.View, options render.Options, set *argo.Set) Result {
	evaluator := render.New(options, view, nil)
	evaluator.SetCheckpoint(ctx.Err)
	records := map[desired.Key]desired.Record{}
	for {
		changes, err := view.Evaluate(evaluator, set)
		if ctx.Err() != nil {
			return Result{}
		}
		if err != nil {
			return Result{Set: set, Summary: render.Refusal(set, err)}
		}
		for _, record := range changes.Records {
			records[record.Key] = record
		}
		if changes.Settled {
			maps.DeleteFunc(records, func(_ desired.Key, record desired.Record) bool { return !record.State.Wanted() })
			byName := func(a, b desired.Record) int { return a.Compare(b.Key) }
			result := Result{Set: set, Summary: changes.Summary, Read: view.Keys()}
			result.Records = slices.SortedFunc(maps.Values(records), byName)
			if options.Explain {
				result.Rows = evaluator.Rows()
			}
			return result
		}
		select {
		case <-view.Wake:
		case <-ctx.Done():
			return Result{}
		}
	}
}
