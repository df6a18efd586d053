package worker

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"sync"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/guard"
	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/queue"
)

// A factStore holds the facts that any set reads. Readers of one key share one read.
type factStore struct {
	ctx context.Context //nolint:containedctx // reads are started by timers and events, and end with the worker
	*sources
	report func(queue.Outcome)
	// quietFailures is how often a read may fail before its readers are told.
	quietFailures int

	mu      sync.Mutex
	entries map[fact.Key]*entry
	// byTopic finds the facts of a repository or an account.
	byTopic map[topic]map[*entry]bool
	deleted fact.DeletedRepos
}

// An entry is one fact. Its reads run one at a time.
type entry struct {
	key     fact.Key
	state   fact.State
	readers map[*reader]time.Duration
	topics  []topic

	// last is the last known value, kept through failures. It and memory belong to the read that is running.
	last   fact.Value
	memory github.Memory

	// next gathers what is asked while a read runs, or until a failed one is tried again.
	running, next *request
	cancel        context.CancelFunc
	failures      int

	retry, check, lag *time.Timer
	// doubted holds the events that the API has not yet borne out.
	doubted []doubt
}

func newFactStore(ctx context.Context, config Config, report func(queue.Outcome)) *factStore {
	return &factStore{ctx: ctx, sources: newSources(config), report: report, entries: map[fact.Key]*entry{}, byTopic: map[topic]map[*entry]bool{}}
}

func (s *factStore) add(key fact.Key) *entry {
	e := &entry{key: key, state: fact.State{Err: fact.ErrPending}, readers: map[*reader]time.Duration{}}
	s.entries[key] = e
	for _, t := range topicsOf(key) {
		s.file(e, t)
	}
	return e
}

func (s *factStore) file(e *entry, t topic) {
	if s.byTopic[t] == nil {
		s.byTopic[t] = map[*entry]bool{}
	}
	s.byTopic[t][e], e.topics = true, union(e.topics, []topic{t})
}

func (s *factStore) drop(e *entry) {
	delete(s.entries, e.key)
	for _, t := range e.topics {
		if delete(s.byTopic[t], e); len(s.byTopic[t]) == 0 {
			delete(s.byTopic, t)
		}
	}
	for _, timer := range []**time.Timer{&e.retry, &e.check, &e.lag} {
		stopTimer(timer)
	}
	if e.running != nil {
		e.cancel()
	}
}

func stopTimer(timer **time.Timer) {
	if *timer != nil {
		(*timer).Stop()
		*timer = nil
	}
}

// after sets one of an entry's timers. do runs under the lock, and only while the timer stands.
func (s *factStore) after(timer **time.Timer, delay time.Duration, do func()) {
	stopTimer(timer)
	var own *time.Timer
	own = time.AfterFunc(delay, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if *timer == own && s.ctx.Err() == nil {
			*timer = nil
			do()
		}
	})
	*timer = own
}

func (e *entry) interval() (shortest time.Duration) {
	for _, every := range e.readers {
		if every > 0 && (shortest == 0 || every < shortest) {
			shortest = every
		}
	}
	return shortest
}

func (s *factStore) scheduleCheck(e *entry) {
	if every := e.interval(); every > 0 && canChange(e) {
		s.after(&e.check, every/2+rand.N(every/2), func() { s.ask(e, request{whole: true}) })
	}
}

func (e *entry) blocksRemovals() bool {
	return e.running != nil && (e.running.together || e.next != nil && e.next.together)
}

// ask has a fact read, now or as soon as the read that is running has ended.
func (s *factStore) ask(e *entry, asked request) {
	if value, isLocal := s.readLocal(e); isLocal {
		s.publish(e, fact.State{Value: value}, asked.events)
		return
	}
	if e.next == nil {
		e.next = &request{}
	}
	e.next.add(asked)
	switch {
	case e.running == nil:
		s.start(e)
	case asked.priority == github.Live && e.running.priority == github.Background:
		e.cancel() // it may be waiting behind many others, or for the quota
	}
	s.markBusy(e)
}

func (s *factStore) markBusy(e *entry) {
	for r := range e.readers {
		if e.blocksRemovals() {
			r.busy[e] = true
		} else if r.busy[e] {
			if delete(r.busy, e); len(r.busy) == 0 {
				r.wakeUp()
			}
		}
	}
}

func (s *factStore) start(e *entry) {
	stopTimer(&e.retry)
	asked := e.next
	if asked.whole = asked.whole || e.last == nil; asked.whole {
		asked.pulls, asked.names = nil, nil
	}
	ctx, cancel := context.WithCancel(github.WithPriority(s.ctx, asked.priority))
	e.running, e.next, e.cancel = asked, nil, cancel
	go func() {
		defer cancel()
		var value fact.Value
		err := guard.Run(func() (err error) {
			value, err = s.read(ctx, e, asked)
			return err
		})
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.entries[e.key] == e && s.ctx.Err() == nil {
			s.finish(e, value, err, ctx.Err() != nil)
		}
	}()
}

func (s *factStore) finish(e *entry, value fact.Value, err error, overtaken bool) {
	asked, waiting := e.running, e.next != nil
	switch e.running = nil; {
	case err == nil:
		s.succeeded(e, asked, value)
	case overtaken:
		e.next.add(*asked)
	default:
		s.failed(e, asked, err)
	}
	if waiting && e.running == nil {
		s.start(e)
	}
	s.markBusy(e)
}

func (s *factStore) succeeded(e *entry, asked *request, value fact.Value) {
	changed := !reflect.DeepEqual(value, e.last)
	if changed && e.last != nil && len(asked.events) == 0 && !asked.together {
		s.checkSiblings(e)
	}
	if changed {
		e.last = value
	}
	e.failures = 0
	s.publish(e, fact.State{Value: e.last}, asked.events)
	s.learnID(e)
	s.watchForLag(e, asked.events)
	if asked.whole {
		s.scheduleCheck(e)
	}
}

func (s *factStore) failed(e *entry, asked *request, err error) {
	delay := backoff(e.failures)
	if limit, limited := errors.AsType[*github.LimitError](err); limited {
		delay = time.Until(limit.Until)
	}
	if e.failures++; e.failures > s.quietFailures {
		s.publish(e, fact.State{Err: err}, nil)
	}
	if e.failures == 1 {
		for _, event := range asked.events {
			s.Log.Warn().Err(err).Str("delivery", event.Delivery).Stringer("fact", e.key).Msg("a read failed, and will be tried again")
			s.report(queue.Outcome{Delivery: event.Delivery, Result: queue.Failed, Detail: "reading " + e.key.String() + ": " + err.Error()})
		}
		if errors.Is(err, github.ErrListOutdated) {
			s.checkLists(e)
		}
	}
	if e.next == nil {
		e.next = &request{}
	}
	e.next.add(*asked)
	e.next.whole = true // a part that keeps failing must not hide the rest
	s.after(&e.retry, delay, func() { s.ask(e, request{}) })
}

// publish tells the readers of a fact's new state. An equal one stops here.
func (s *factStore) publish(e *entry, state fact.State, events []*queue.Event) {
	old := e.state
	if old.Err != nil && state.Err != nil && old.Err.Error() == state.Err.Error() || old.Err == nil && state.Err == nil && reflect.DeepEqual(old.Value, state.Value) {
		return
	}
	e.state = state
	for r := range e.readers {
		r.changed[e], r.events = true, append(r.events, events...)
		r.wakeUp()
	}
}

// refresh reads every fact of a reader again or, for nil, every fact.
func (s *factStore) refresh(only *reader) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.entries {
		if (only == nil || only.held[e]) && canChange(e) {
			s.ask(e, request{whole: true, priority: github.Initial, together: true})
		}
	}
}
