package facts

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/guard"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/queue"
)

// A request says what to read again.
type request struct {
	// whole is the entire fact. Otherwise only the items are read.
	whole    bool
	items    []string
	priority source.Priority
	events   []*fact.Event
	// together marks one of several reads that must all end before anything is removed.
	together bool
}

// afresh is a read of a whole fact that no event has asked for, and that must not wait for the quota in silence.
var afresh = request{whole: true, priority: source.Initial, together: true}

const maxEventsKept = 64

func (r *request) add(other request) {
	r.items, r.events = union(r.items, other.items), union(r.events, other.events)
	r.events = r.events[max(0, len(r.events)-maxEventsKept):]
	r.whole = r.whole || other.whole || len(r.items) > maxEventsKept
	r.together, r.priority = r.together || other.together, max(r.priority, other.priority)
}

func union[T comparable](a, b []T) []T {
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}

// ask has a fact read, now or as soon as the read that is running has ended.
func (s *Store) ask(e *entry, asked request) {
	if e.Read == nil {
		s.answer(e, asked.events)
		return
	}
	e.askNext(asked)
	switch {
	case e.running == nil:
		s.start(e)
	case asked.priority == source.Live && e.running.priority == source.Background:
		e.cancel() // it may be waiting behind many others, or for the quota
	}
	e.markBusy()
}

func (e *entry) askNext(asked request) {
	if e.next == nil {
		e.next = &request{}
	}
	e.next.add(asked)
}

func (e *entry) blocksRemovals() bool {
	return e.running != nil && (e.running.together || e.next != nil && e.next.together)
}

func (e *entry) markBusy() {
	for v := range e.views {
		v.setBusy(e, e.blocksRemovals())
	}
}

func (s *Store) start(e *entry) {
	e.retry.stop()
	asked, last := e.next, e.last
	if asked.whole || last == nil {
		asked.whole, asked.items = true, nil
	}
	ctx, cancel := context.WithCancel(source.WithPriority(s.ctx, asked.priority))
	e.running, e.next, e.cancel = asked, nil, cancel
	s.running.Go(func() {
		defer cancel()
		var value fact.Value
		err := guard.Run(s.Log, func() (err error) {
			value, err = e.Read(ctx, last, asked.items)
			return err
		})
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.entries[e.key] == e && s.ctx.Err() == nil {
			s.finish(e, value, err, ctx.Err() != nil)
		}
	})
}

func (s *Store) finish(e *entry, value fact.Value, err error, overtaken bool) {
	asked, waiting := e.running, e.next != nil
	e.running = nil
	switch {
	case err == nil:
		s.succeeded(e, asked, value)
	case overtaken:
		e.askNext(*asked)
	default:
		s.failed(e, asked, err)
	}
	if waiting && e.running == nil {
		s.start(e)
	}
	e.markBusy()
}

func (s *Store) succeeded(e *entry, asked *request, value fact.Value) {
	if !reflect.DeepEqual(value, e.last) {
		if e.last != nil && len(asked.events) == 0 && !asked.together {
			s.checkSiblings(e)
		}
		e.last = value
	}
	e.failures = 0
	e.publish(fact.State{Value: e.last}, asked.events)
	if e.TopicOf != nil {
		s.addTopic(e, e.TopicOf(e.last))
	}
	s.watchForLag(e, asked.events)
	if asked.whole {
		s.scheduleCheck(e)
	}
}

func (s *Store) checkSiblings(e *entry) {
	for other := range s.byTopic[e.Siblings] {
		if other != e && other.Siblings == e.Siblings && other.canChange() {
			s.ask(other, request{whole: true, together: true})
		}
	}
}

func (s *Store) failed(e *entry, asked *request, err error) {
	delay := Backoff(e.failures)
	if limit, limited := errors.AsType[*source.LimitError](err); limited {
		delay = limit.Until.Sub(s.Clock.Now())
	}
	e.failures++
	if e.failures > s.QuietFailures {
		e.publish(fact.State{Err: err}, nil)
	}
	if e.failures == 1 {
		s.firstFailure(e, asked.events, err)
	}
	asked.whole = true // a part that keeps failing must not hide the rest
	e.askNext(*asked)
	s.after(&e.retry, delay, func() { s.ask(e, request{}) })
}

func (s *Store) firstFailure(e *entry, events []*fact.Event, err error) {
	for _, event := range events {
		s.Log.Warn().Err(err).Str("delivery", event.Delivery).Stringer("fact", e.key).
			Msg("a read failed, and will be tried again")
		detail := "reading " + e.key.String() + ": " + err.Error()
		s.Report(queue.Outcome{Delivery: event.Delivery, Result: queue.Failed, Detail: detail})
	}
	if errors.Is(err, source.ErrListOutdated) {
		for list := range s.byTopic[e.List] {
			s.ask(list, afresh)
		}
	}
}

// Backoff is the wait after that many earlier failures.
func Backoff(failures int) time.Duration {
	return min(250*time.Millisecond<<min(failures, 8), 30*time.Second)
}

func (e *entry) interval() (shortest time.Duration) {
	for _, every := range e.views {
		if every > 0 && (shortest == 0 || every < shortest) {
			shortest = every
		}
	}
	return shortest
}

func (s *Store) scheduleCheck(e *entry) {
	if every := e.interval(); every > 0 && e.canChange() {
		s.after(&e.check, every/2+rand.N(every/2), func() { s.ask(e, request{whole: true}) })
	}
}
