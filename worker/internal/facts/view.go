package facts

import (
	"cmp"
	"maps"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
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

	// Revising is the cause of all that no event causes, while a new revision of the set has its first reads.
	Revising desired.Trigger

	// These are guarded by the store.
	set  string
	held map[*entry]bool
	// What live events have changed is evaluated apart, so that it waits for nothing else and lends nothing its urgency.
	live, other changes
	// busy holds the facts whose reads must end before a row that is gone counts as gone.
	busy map[*entry]bool

	// evaluating is the cause of the evaluation under way, which the first reads that it starts inherit.
	evaluating request
	liveReads  int
	// inherited holds the facts of an earlier evaluator that the present one has not asked for.
	inherited map[*entry]bool
}

// changes are the facts that wait to be evaluated, and the events that changed them.
type changes struct {
	facts  map[*entry]bool
	events []*fact.Event
	// trigger is that of the first change that had no event.
	trigger desired.Trigger
}

// NewView returns a View that holds no fact yet.
func (s *Store) NewView() *View {
	return &View{
		store: s, Wake: make(chan struct{}, 1), held: map[*entry]bool{}, busy: map[*entry]bool{},
		live: changes{facts: map[*entry]bool{}}, other: changes{facts: map[*entry]bool{}},
	}
}

func (v *View) changed(e *entry, cause *request) {
	to := &v.other
	if cause.priority == source.Live {
		to = &v.live
	}
	to.facts[e], to.events = true, append(to.events, cause.events...)
	to.trigger = cmp.Or(to.trigger, cause.trigger)
	v.WakeUp()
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
	// Trigger is the cause of the records that none of the events has led to.
	Trigger desired.Trigger
	// Settled says that no row waits for a read, be it a first one or one of several that an event began.
	Settled bool
	// MidEvent says that some of the reads that an event began have yet to be evaluated.
	MidEvent bool
}

// takeChanges returns the states of what live events have changed, or else of the rest. The two take turns.
func (v *View) takeChanges(set *argo.Set) (states map[fact.Key]fact.State, events []*fact.Event, busy bool) {
	v.store.mu.Lock()
	defer v.store.mu.Unlock()
	taken, left, priority := &v.other, &v.live, source.Initial
	if len(v.live.facts) > 0 && (v.evaluating.priority != source.Live || len(v.other.facts) == 0) {
		taken, left, priority = &v.live, &v.other, source.Live
	}
	states, events = make(map[fact.Key]fact.State, len(taken.facts)), taken.events
	for e := range taken.facts {
		states[e.key] = e.state
	}
	// Removals wait for other reads, and so may come of an evaluation that has no change of its own.
	trigger := cmp.Or(v.Revising, taken.trigger, v.evaluating.trigger)
	if len(events) > 0 {
		trigger = cmp.Or(v.Revising, taken.trigger, desired.ByDelivery)
	}
	*taken, v.set, v.liveReads = changes{facts: map[*entry]bool{}}, set.Key(), 0
	v.evaluating = request{priority: priority, events: events[max(0, len(events)-1):], trigger: trigger}
	if len(left.facts) > 0 {
		v.WakeUp()
	}
	return states, events, len(v.busy)+len(left.facts) > 0
}

// Evaluate hands the evaluator facts that changed, all as of one moment, and flushes it.
func (v *View) Evaluate(evaluator *render.Evaluator, set *argo.Set) (Evaluation, error) {
	states, events, busy := v.takeChanges(set)
	result := Evaluation{Events: events, Trigger: v.evaluating.trigger, MidEvent: busy}
	err := guard.Run(v.store.Log, func() (err error) {
		evaluator.Use(set)
		for key, state := range states {
			evaluator.Update(key, state)
		}
		result.Changes, err = evaluator.Flush(busy)
		return err
	})
	if err != nil {
		return result, err // the next evaluator may want the inherited facts
	}
	for e := range v.inherited {
		v.Release(e.key)
	}
	v.inherited, result.Settled = nil, !busy && !evaluator.Pending()
	return result, nil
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
		s.askForSet(e, v.followUp())
	case sooner:
		s.scheduleCheck(e)
	}
	v.setBusy(e, e.blocksRemovals())
	return e.state
}

func (v *View) initialRead() request {
	return request{whole: true, priority: source.Initial, events: v.evaluating.events, trigger: v.evaluating.trigger}
}

// followUp returns a read that the evaluation under way needs. One that follows from an event, such as pathsExist
// after a push, is as urgent as that event.
func (v *View) followUp() request {
	asked := v.initialRead()
	if v.evaluating.priority == source.Live && v.liveReads < maxLiveReads {
		asked.priority = source.Live
		v.liveReads++
	}
	return asked
}

// Confirm has a fact whose state is Unconfirmed read again on its own.
func (v *View) Confirm(key fact.Key) {
	s := v.store
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.entries[key]
	confirming := e.isAsked(func(r *request) bool { return r.confirms })
	// After a failure the retry comes by itself, and of any other state the evaluator is about to hear.
	if e.state.Unconfirmed && e.state.Err == nil && !confirming {
		asked := v.initialRead()
		asked.confirms = true
		s.askForSet(e, asked)
	}
}

// Release implements render.Facts.
func (v *View) Release(key fact.Key) {
	v.store.mu.Lock()
	defer v.store.mu.Unlock()
	e := v.store.entries[key]
	v.setBusy(e, false)
	delete(v.held, e)
	delete(v.live.facts, e)
	delete(v.other.facts, e)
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

// NameOf returns a repository's owner/name, or "" if it is read by its id and has no pull request that tells.
func (v *View) NameOf(repo fact.Repo) string {
	if !repo.IsID() {
		return repo.FullName()
	}
	v.store.mu.Lock()
	defer v.store.mu.Unlock()
	if e := v.store.entries[fact.Pulls{Repo: repo}]; e != nil {
		if pulls, _ := e.last.(fact.PullList); len(pulls.Open) > 0 {
			return pulls.Open[0].Repository
		}
	}
	return ""
}

// ReleaseAll lets go of every fact.
func (v *View) ReleaseAll() {
	for _, key := range v.Keys() {
		v.Release(key)
	}
}

// Refresh reads every fact of the view again.
func (v *View) Refresh() {
	v.store.refresh(desired.ByRefresh, func(e *entry) bool { return v.held[e] })
}

// StartOver prepares for a new evaluator. The facts that it does not ask for are released after its first flush.
func (v *View) StartOver() {
	v.store.mu.Lock()
	defer v.store.mu.Unlock()
	v.inherited = maps.Clone(v.held)
}
