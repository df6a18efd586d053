// Package worker routes each event to the facts that it may have changed, and stores the records that changed in turn.
package worker

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"strconv"
	"sync"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/guard"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/queue"
	"github.com/deltaset/deltaset/worker/internal/facts"
)

// Shard is a worker's share of the sets. The zero Shard is all of them.
type Shard struct {
	Index, Count int
	// Confirm, if set, checks that the worker still holds the shard's Lease.
	Confirm func(context.Context) error
}

// Name names the shard's consumer and Lease.
func (s Shard) Name() string {
	return fmt.Sprintf("deltaset-worker-%d-of-%d", s.Index, max(s.Count, 1))
}

func (s Shard) holds(uid string) bool {
	hash := fnv.New32a()
	hash.Write([]byte(uid))
	return int(hash.Sum32()>>8)%max(s.Count, 1) == s.Index
}

// maxClaims bounds the sets that load their records at once, each through a consumer of its own.
const maxClaims = 8

type worker struct {
	Config
	shard  Shard
	queue  *queue.Queue
	facts  *facts.Store
	claims chan struct{}

	running sync.WaitGroup
	mu      sync.Mutex
	// runners is by namespace and name.
	runners map[inputs.Ref]*runner
}

// Run serves the sets of a shard until ctx ends or the queue fails. The inputs must be complete.
func Run(ctx context.Context, config Config, q *queue.Queue, shard Shard) error {
	return newWorker(config, q, shard).run(ctx)
}

func newWorker(config Config, q *queue.Queue, shard Shard) *worker {
	config.clock = clock.OrReal(config.clock)
	claims := make(chan struct{}, maxClaims)
	return &worker{Config: config, shard: shard, queue: q, claims: claims, runners: map[inputs.Ref]*runner{}}
}

func (w *worker) run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	w.facts = w.newStore(ctx, 0, w.queue.Report)
	w.facts.ReportStep = w.queue.ReportStep
	lag := w.Metrics.QueueLag.WithLabelValues(strconv.Itoa(w.shard.Index))
	unsubscribe := func() {}
	defer func() {
		unsubscribe()
		cancel()
		w.running.Wait()
		w.facts.Close()
		w.Metrics.QueueLag.DeleteLabelValues(strconv.Itoa(w.shard.Index))
	}()
	err := w.queue.Deletions(ctx, func(event queue.Event) { w.facts.RepoDeleted((*fact.Event)(&event)) })
	if err = errors.Join(err, w.forgetAbsentSets(ctx)); err != nil {
		return err
	}
	return w.queue.Consume(ctx, queue.Consumer{
		Name: w.shard.Name(),
		// Reading begins only now, so no change can fall between a read and the first event.
		Started: func() {
			unsubscribe = w.Inputs.Subscribe(func(change inputs.Change) {
				if change.Kind == argo.KindSet {
					w.setChanged(ctx, change)
				} else {
					w.facts.InputChanged(change)
				}
			})
			responder := queue.Responder{
				Stage: inspect.Workers, Index: w.shard.Index, Count: w.shard.Count, Answer: w.answer, Redact: w.Inputs.RedactJSON,
			}
			w.running.Go(func() { w.queue.Respond(ctx, responder) })
		},
		Handle: func(event queue.Event, backlog uint64) {
			lag.Set(float64(backlog))
			if err := guard.Run(w.Log, func() error { w.route((*fact.Event)(&event)); return nil }); err != nil {
				w.Log.Error().Err(err).Str("delivery", event.Delivery).Msg("passing over an event")
			}
		},
		Missed: func() {
			w.Log.Warn().Msg("events were lost; checking every fact")
			w.facts.Refresh()
		},
	})
}

func (w *worker) route(event *fact.Event) {
	outcome, reads := queue.Outcome{Delivery: event.Delivery, Result: queue.Read}, w.facts.Route(event)
	if reads == 0 {
		outcome.Result = queue.Unused
	}
	w.queue.Report(outcome)
	w.Log.Debug().Str("delivery", event.Delivery).Int("reads", reads).Msg("routed an event")
}

func (w *worker) forgetAbsentSets(ctx context.Context) error {
	if len(w.Inputs.Unreadable()) > 0 {
		return nil // a set in a namespace that cannot be read is not absent
	}
	stored, err := w.queue.Sets(ctx)
	present := map[string]bool{}
	for _, set := range w.Inputs.Sets() {
		present[string(set.UID)] = true
	}
	for _, uid := range stored {
		if err == nil && !present[uid] && w.shard.holds(uid) {
			err = w.queue.Forget(ctx, uid)
		}
	}
	return err
}

func (w *worker) setChanged(ctx context.Context, change inputs.Change) {
	w.mu.Lock()
	defer w.mu.Unlock()
	r, set := w.runners[change.Ref], change.Set
	if r != nil && (set == nil || string(set.UID) != r.uid) {
		r.stop(errSetGone)
		delete(w.runners, change.Ref)
		r = nil
	}
	switch {
	case r != nil:
		r.use(set)
	case set != nil && w.shard.holds(string(set.UID)):
		r = &runner{w: w, uid: string(set.UID), view: w.facts.NewView(), log: w.Log.With().Str("set", set.Key()).Logger()}
		r.set.Store(set)
		ctx, r.stop = context.WithCancelCause(ctx)
		r.stopped, r.snapshots = ctx.Done(), make(chan chan *snapshot)
		w.runners[change.Ref] = r
		w.running.Go(func() { r.run(ctx) })
	}
}
