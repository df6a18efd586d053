package facts

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/guard"
	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/queue"
)

// ask has a fact read, now or as soon as the read that is running has ended.
func (s *Store) ask(e *entry, asked request) {
	if e.Read == nil {
		s.answer(e, &asked)
		return
	}
	s.turns++
	asked.number, asked.priority = s.turns, e.limit(asked.priority, asked.whole)
	e.askNext(asked)
	switch {
	case e.running == nil:
		s.start(e)
	case asked.priority <= e.running.priority || e.running.overtaken > maxOvertaken:
	case e.Paced || e.running.priority == source.Background:
		e.cancel() // it may be waiting behind many others, or for the quota
	}
	e.markBusy()
}

func (e *entry) askNext(asked request) {
	next := &e.next
	if asked.priority == source.Live {
		next = &e.nextLive
	}
	if *next == nil {
		*next = &request{number: asked.number}
	}
	(*next).add(asked)
}

// After giving way to this many events, a read goes with the next one, or it might never end.
const maxOvertaken = 3

// takeNext returns the request to run. An event's few items are read before a whole fact that waits.
func (e *entry) takeNext() *request {
	live, other := e.nextLive, e.next
	e.nextLive, e.next = nil, nil
	switch {
	case live == nil || other == nil:
		return cmp.Or(live, other)
	case live.whole || e.state.Err != nil || e.failures > 0 || other.overtaken > maxOvertaken:
		live.add(*other)
	default:
		e.next = other
	}
	return live
}

// isAsked reports whether any request fits, of the one that is running and those that wait for it.
func (e *entry) isAsked(fits func(*request) bool) bool {
	return e.running != nil && (fits(e.running) || e.nextLive != nil && fits(e.nextLive) || e.next != nil && fits(e.next))
}

func (e *entry) blocksRemovals() bool { return e.isAsked(func(r *request) bool { return r.together }) }

func (e *entry) markBusy() {
	for v := range e.views {
		v.setBusy(e, e.blocksRemovals())
	}
}

func (e *entry) isList() bool { return e.ReadEntry != nil }

// limit keeps a read of a whole list of repositories from being Live. It can take hundreds of requests.
func (e *entry) limit(priority source.Priority, whole bool) source.Priority {
	if e.isList() && (whole || e.state.Err != nil) {
		return min(priority, source.Initial)
	}
	return priority
}

// A reading is what came of a request.
type reading struct {
	value  fact.Value
	inBulk bool
	err    error
}

func (s *Store) start(e *entry) {
	e.retry.stop()
	asked, last := e.takeNext(), e.last
	if asked.whole || last == nil {
		asked.whole, asked.items = true, nil
	}
	asked.priority = e.limit(asked.priority, asked.whole)
	ctx, cancel := context.WithCancel(source.WithTurn(s.ctx, source.Turn{Priority: asked.priority, Number: asked.number}))
	e.running, e.cancel = asked, cancel
	spender := e.spender(asked.why())
	s.running.Go(func() {
		defer cancel()
		ctx, began := source.WithSpender(ctx, spender), s.Clock.Now()
		var got reading
		got.err = guard.Run(s.Log, func() error {
			got = e.read(ctx, asked, last)
			return got.err
		})
		s.reportRead(e, asked.events, began)
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.entries[e.key] == e && s.ctx.Err() == nil {
			s.finish(e, got, ctx.Err() != nil)
		}
	})
}

func (e *entry) spender(trigger desired.Trigger) source.Spender {
	spender := source.Spender{Trigger: trigger}
	for v := range e.views {
		spender.Sets = append(spender.Sets, v.set)
	}
	return spender
}

func (s *Store) reportRead(e *entry, events []*fact.Event, began time.Time) {
	for _, event := range events {
		s.ReportStep(history.Step{
			Delivery: event.Delivery, Verb: history.Read, What: e.key.String(), Began: began, Took: s.Clock.Since(began),
		})
	}
}

// read trusts a bulk read to give a first value, or to find no change. It may lag, so it never changes what is known.
func (e *entry) read(ctx context.Context, asked *request, last fact.Value) reading {
	if e.ReadInBulk != nil && asked.whole && asked.priority != source.Live && !asked.confirms {
		if value := e.ReadInBulk(ctx, last); value != nil && (last == nil || reflect.DeepEqual(value, last)) {
			return reading{value: value, inBulk: true}
		}
	}
	value, err := e.Read(ctx, last, asked.items)
	return reading{value: value, err: err}
}

func (s *Store) finish(e *entry, got reading, overtaken bool) {
	asked, waiting := e.running, e.next != nil || e.nextLive != nil
	e.running, e.cancel = nil, nil
	switch {
	case got.err == nil:
		s.succeeded(e, asked, got)
	case overtaken:
		asked.overtaken++
		e.askNext(*asked)
	case e.isList() && !asked.whole && errors.Is(got.err, source.ErrListOutdated):
		asked.whole = true
		s.ask(e, *asked)
	default:
		s.failed(e, asked, got.err)
	}
	if waiting && e.running == nil {
		s.start(e)
	}
	e.markBusy()
}

func (s *Store) succeeded(e *entry, asked *request, got reading) {
	if asked.whole {
		e.inBulk = got.inBulk && (e.inBulk || e.last == nil)
	}
	if !reflect.DeepEqual(got.value, e.last) {
		if e.last != nil && len(asked.events) == 0 && !asked.together {
			s.checkSiblings(e, asked.trigger)
		}
		e.last = got.value
	}
	e.failures, e.ahead = 0, nil
	e.publish(fact.State{Value: e.last, Unconfirmed: e.inBulk}, asked)
	if e.TopicOf != nil {
		s.addTopic(e, e.TopicOf(e.last))
	}
	s.watchForLag(e, asked.events)
	if asked.whole {
		s.scheduleCheck(e)
	}
}

func (s *Store) checkSiblings(e *entry, trigger desired.Trigger) {
	for other := range s.byTopic[e.Siblings] {
		if other != e && other.Siblings == e.Siblings && other.canChange() {
			s.ask(other, request{whole: true, together: true, trigger: trigger})
		}
	}
}

func (s *Store) failed(e *entry, asked *request, err error) {
	delay := Backoff(e.failures)
	if limit, limited := errors.AsType[*source.LimitError](err); limited {
		delay = limit.Until.Sub(s.Clock.Now())
	} else if errors.Is(err, source.ErrLasting) { // each try is billed, and an event or a changed Secret brings one sooner
		delay = max(delay, doubling(e.failures, min(cmp.Or(e.interval(), longestRetry), longestRetry)))
	}
	e.failures++
	if e.failures > s.QuietFailures {
		cause := request{priority: asked.priority, trigger: asked.trigger}
		e.publish(fact.State{Value: e.ahead.value(), Err: err, Unconfirmed: e.inBulk}, &cause)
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
		detail := s.Inputs.Redactor().Text("reading " + e.key.String() + ": " + err.Error())
		s.Report(queue.Outcome{Delivery: event.Delivery, Result: queue.Failed, Detail: detail})
	}
	// The event of a deletion has the list corrected by itself, with one request.
	if errors.Is(err, source.ErrListOutdated) && !slices.ContainsFunc(events, (*fact.Event).DeletesRepo) {
		for list := range s.byTopic[e.List] {
			s.ask(list, afresh(desired.ByRefresh))
		}
	}
}

const longestRetry = 30 * time.Minute

// Backoff is the wait after that many earlier failures.
func Backoff(failures int) time.Duration { return doubling(failures, 30*time.Second) }

func doubling(failures int, longest time.Duration) time.Duration {
	return min(250*time.Millisecond<<min(failures, 16), longest)
}

func (e *entry) interval() (shortest time.Duration) {
	for _, every := range e.views {
		if every > 0 && (shortest == 0 || every < shortest) {
			shortest = every
		}
	}
	return shortest
}

// scheduleCheck has a fact read again after between half and all of its interval.
func (s *Store) scheduleCheck(e *entry) {
	every := e.interval()
	if every <= 0 || !e.canChange() {
		return
	}
	early := rand.N(every / 2)
	if e.ReadInBulk != nil {
		early = s.Clock.Since(s.began) % (every / 2) // checks that fall due together share their requests
	}
	s.after(&e.check, every-early, func() { s.ask(e, request{whole: true, trigger: desired.ByCheck}) })
}
