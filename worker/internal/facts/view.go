package facts

import (
	"maps"
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/guard"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/render"
)

// A View is the facts that one set reads. It implements render.Facts, for one goroutine at a time.
type View struct {
	store *Store
	// Wake receives when there is something new to evaluate.
	Wake chan struct{}

	// These are guarded by the store.
	held, changed map[*entry]bool
	events        []*fact.Event
	// busy holds the facts whose reads must end before a row that is gone counts as gone.
	busy map[*entry]bool

	// evaluating holds the events of the evaluation under way, which the reads that it starts inherit.
	evaluating []*fact.Event
	// inherited holds the facts of an earlier evaluator that the present one has not asked for.
	inherited map[*entry]bool
}

// NewView returns a View that holds no fact yet.
func (s *Store) NewView() *View {
	return &View{
		store: s, Wake: make(chan struct{}, 1),
		held: map[*entry]bool{}, changed: map[*entry]bool{}, busy: map[*entry]bool{},
	}
}

// WakeUp sends on Wake, and never waits.
func (v *View) WakeUp() {
	select {
	case v.Wake <- struct{}{}:
	default:
	}
}

func (v *View) setBusy(e *entry, busy bool) {
	if busy {
		v.busy[e] = true
		return
	}
	if v.busy[e] && len(v.busy) == 1 {
		v.WakeUp()
	}
	delete(v.busy, e)
}

// An Evaluation is the records that changed, and what led to them.
type Evaluation struct {
	render.Changes
	Events []*fact.Event
	// Settled says that no row waits for a read, be it a first one or one of several that an event began.
	Settled bool
}

// Evaluate hands the evaluator every fact that changed, all as of one moment, and flushes it.
func (v *View) Evaluate(evaluator *render.Evaluator, set *argo.Set) (Evaluation, error) {
	v.store.mu.Lock()
	states := make(map[fact.Key]fact.State, len(v.changed))
	for e := range v.changed {
		states[e.key] = e.state
	}
	result, busy := Evaluation{Events: v.events}, len(v.busy) > 0
	v.changed, v.events, v.evaluating = map[*entry]bool{}, nil, v.events
	v.store.mu.Unlock()

	err := guard.Run(v.store.Log, func() (err error) {
		evaluator.Use(set)
		for key, state := range states {
			evaluator.Update(key, state)
		}
		result.Changes, err = evaluator.Flush(busy)
		return err
	})
	for e := range v.inherited {
		v.Release(e.key)
	}
	v.inherited, result.Settled = nil, !busy && !evaluator.Pending()
	return result, err
}

// Watch implements render.Facts.
func (v *View) Watch(key fact.Key, every time.Duration) fact.State {
	s := v.store
	s.mu.Lock()
	defer s.mu.Unlock()
	e, known := s.entries[key]
	if !known {
		e = s.add(key)
	}
	sooner := every > 0 && (e.interval() == 0 || every < e.interval())
	e.views[v], v.held[e] = every, true
	delete(v.inherited, e)
	switch {
	case !known:
		// A read that follows from an event, such as pathsExist after a push, is as urgent as that event.
		first := request{whole: true, priority: source.Initial, events: v.evaluating[max(0, len(v.evaluating)-1):]}
		if slices.ContainsFunc(v.evaluating, isLive) {
			first.priority = source.Live
		}
		s.ask(e, first)
	case sooner:
		s.scheduleCheck(e)
	}
	v.setBusy(e, e.blocksRemovals())
	return e.state
}

// Release implements render.Facts.
func (v *View) Release(key fact.Key) {
	v.store.mu.Lock()
	defer v.store.mu.Unlock()
	e := v.store.entries[key]
	v.setBusy(e, false)
	delete(v.held, e)
	delete(v.changed, e)
	delete(e.views, v)
	if len(e.views) == 0 {
		v.store.drop(e)
	}
}

// Keys returns the facts that the view holds.
func (v *View) Keys() (keys []fact.Key) {
	v.store.mu.Lock()
	defer v.store.mu.Unlock()
	for e := range v.held {
		keys = append(keys, e.key)
	}
	return keys
}

// ReleaseAll lets go of every fact.
func (v *View) ReleaseAll() {
	for _, key := range v.Keys() {
		v.Release(key)
	}
}

// Refresh reads every fact of the view again.
func (v *View) Refresh() { v.store.refresh(func(e *entry) bool { return v.held[e] }) }

// StartOver prepares for a new evaluator. The facts that it does not ask for are released after its first flush.
func (v *View) StartOver() {
	v.store.mu.Lock()
	defer v.store.mu.Unlock()
	v.inherited = maps.Clone(v.held)
}
