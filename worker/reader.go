package worker

import (
	"maps"
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/guard"
	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/queue"
	"github.com/deltaset/deltaset/render"
)

// A reader is one set's view of the facts. It implements render.Facts.
type reader struct {
	store *factStore
	wake  chan struct{}

	// These are guarded by the store.
	held    map[*entry]bool
	changed map[*entry]bool
	events  []*queue.Event
	// busy holds the facts whose reads must end before a row that is gone counts as gone.
	busy map[*entry]bool

	// evaluating holds the events of the evaluation under way, which the reads that it starts inherit.
	evaluating []*queue.Event
	// inherited holds the facts of an earlier evaluator that the present one has not asked for.
	inherited map[*entry]bool
}

func newReader(store *factStore) *reader {
	return &reader{store: store, wake: make(chan struct{}, 1), held: map[*entry]bool{}, changed: map[*entry]bool{}, busy: map[*entry]bool{}}
}

func (r *reader) wakeUp() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// news is what happened to a reader's facts since its last evaluation.
type news struct {
	events    []*queue.Event
	unsettled bool
}

// evaluate hands the evaluator every fact that changed, all as of one moment, and flushes it.
func (r *reader) evaluate(evaluator *render.Evaluator, set *argo.Set) (changes render.Changes, n news, err error) {
	r.store.mu.Lock()
	states := make(map[fact.Key]fact.State, len(r.changed))
	for e := range r.changed {
		states[e.key] = e.state
	}
	n = news{events: r.events, unsettled: len(r.busy) > 0}
	r.changed, r.events = map[*entry]bool{}, nil
	r.store.mu.Unlock()

	r.evaluating = n.events
	err = guard.Run(func() error {
		evaluator.Use(set)
		for key, state := range states {
			evaluator.Update(key, state)
		}
		changes, err = evaluator.Flush(n.unsettled)
		return err
	})
	for e := range r.inherited {
		r.Release(e.key)
	}
	r.inherited = nil
	return changes, n, err
}

// Watch implements render.Facts.
func (r *reader) Watch(key fact.Key, every time.Duration) fact.State {
	s := r.store
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.entries[key]
	isNew := e == nil
	if isNew {
		e = s.add(key)
	}
	sooner := every > 0 && (e.interval() == 0 || every < e.interval())
	e.readers[r], r.held[e] = every, true
	delete(r.inherited, e)
	switch {
	case isNew:
		first := request{whole: true, priority: github.Initial}
		// A read that follows from an event, such as pathsExist after a push, is as urgent as that event.
		if last := len(r.evaluating) - 1; last >= 0 {
			first.events = r.evaluating[last:]
			if slices.ContainsFunc(r.evaluating, isLive) {
				first.priority = github.Live
			}
		}
		s.ask(e, first)
	case sooner:
		s.scheduleCheck(e)
	}
	if e.blocksRemovals() {
		r.busy[e] = true
	}
	return e.state
}

// Release implements render.Facts.
func (r *reader) Release(key fact.Key) {
	r.store.mu.Lock()
	defer r.store.mu.Unlock()
	r.releaseLocked(r.store.entries[key])
}

func (r *reader) releaseLocked(e *entry) {
	if r.busy[e] {
		r.wakeUp()
	}
	delete(r.held, e)
	delete(r.changed, e)
	delete(r.busy, e)
	if delete(e.readers, r); len(e.readers) == 0 {
		r.store.drop(e)
	}
}

func (r *reader) releaseAll() {
	r.store.mu.Lock()
	defer r.store.mu.Unlock()
	for e := range r.held {
		r.releaseLocked(e)
	}
}

// startOver prepares for a new evaluator. The facts that it does not ask for are released after its first flush.
func (r *reader) startOver() {
	r.store.mu.Lock()
	defer r.store.mu.Unlock()
	r.inherited = maps.Clone(r.held)
}
