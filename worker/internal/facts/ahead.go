package facts

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/guard"
	"github.com/deltaset/deltaset/internal/nested"
	"github.com/deltaset/deltaset/internal/source"
)

// For this long, an event has its repository read ahead of the others that a start has not reached.
// The backlog of a long outage is older, and is left to the start, which is paced and reads in bulk.
const urgentFor = 30 * time.Second

// maxLiveReads bounds the reads that one event, or one evaluation of events, makes live without having changed their
// facts. Those are not paced, and one repository can have any number of facts.
const maxLiveReads = 16

// recentEvents holds the latest event of each repository and pull request, for facts that no set has asked for yet.
type recentEvents struct {
	// older is the byTopic of the period before, which is how events are forgotten.
	byTopic, older nested.Map[source.Topic, eventSubject, *fact.Event]
	since          time.Time
	liveReads      map[*fact.Event]int
}

type eventSubject struct {
	repo string
	pull int
}

func (s *Store) remember(topic source.Topic, event *fact.Event) {
	if topic.Repo == "" && topic.List == "" || !s.isNewerThan(event, urgentFor) {
		return
	}
	if s.recent.byTopic == nil || s.Clock.Since(s.recent.since) > urgentFor {
		s.recent = recentEvents{
			byTopic: nested.Map[source.Topic, eventSubject, *fact.Event]{}, older: s.recent.byTopic,
			since: s.Clock.Now(), liveReads: map[*fact.Event]int{},
		}
	}
	s.recent.byTopic.Put(topic, eventSubject{event.Repo, event.Pull}, event)
}

func (s *Store) recentEventsOf(e *entry) (events []*fact.Event) {
	for _, topic := range e.Topics {
		events = slices.AppendSeq(events, maps.Values(s.recent.byTopic[topic]))
		events = slices.AppendSeq(events, maps.Values(s.recent.older[topic]))
	}
	return events
}

// mayHasten reports whether an event may have a fact read at once, and counts that read.
func (s *Store) mayHasten(e *entry, event *fact.Event) bool {
	urgent := e.Paced && event.Repo != "" && s.isNewerThan(event, urgentFor) && (e.Serves == nil || e.Serves(event))
	if !urgent || s.recent.liveReads[event] >= maxLiveReads {
		return false
	}
	s.recent.liveReads[event]++
	return true
}

// askForSet starts a read that an evaluation needs, at once if a recent event of the fact's repository may wait for it.
func (s *Store) askForSet(e *entry, asked request) {
	for _, event := range s.recentEventsOf(e) {
		if e.isList() {
			s.hasten(e, event)
		} else if asked.priority != source.Live && s.mayHasten(e, event) {
			asked.priority, asked.events = source.Live, []*fact.Event{event}
		}
	}
	s.ask(e, asked)
}

// hasten reads a fact of an event's repository now, if rows wait for it, and it only for its turn or for the quota.
// The event may not change that fact, but cannot be served without it.
func (s *Store) hasten(e *entry, event *fact.Event) bool {
	_, limited := errors.AsType[*source.LimitError](e.state.Err)
	waits := limited || errors.Is(e.state.Err, fact.ErrPending) || e.isAsked(func(r *request) bool { return r.confirms })
	if !waits || e.isAsked(func(r *request) bool { return r.priority == source.Live }) || !s.mayHasten(e, event) {
		return false
	}
	if e.isList() {
		return s.readAhead(e, event)
	}
	s.ask(e, request{whole: true, priority: source.Live, events: []*fact.Event{event}, together: event.Pull == 0})
	return true
}

// entriesAhead are read one by one, beside the read of a whole list that can take minutes.
type entriesAhead struct {
	asked   map[string]bool
	running int
	list    fact.RepoList
}

func (a *entriesAhead) value() fact.Value {
	if a == nil {
		return nil
	}
	return a.list
}

func (s *Store) readAhead(e *entry, event *fact.Event) bool {
	if e.ahead == nil {
		e.ahead = &entriesAhead{asked: map[string]bool{}}
	}
	ahead, name := e.ahead, strings.ToLower(event.Repo)
	if ahead.asked[name] {
		return false
	}
	ahead.asked[name] = true
	ahead.running++
	ctx := source.WithSpender(source.WithTurn(s.ctx, source.Turn{Priority: source.Live}), e.spender(desired.ByDelivery))
	s.running.Go(func() {
		var repo fact.Repository
		err := guard.Run(s.Log, func() (err error) {
			repo, err = e.ReadEntry(ctx, name)
			return err
		})
		s.mu.Lock()
		defer s.mu.Unlock()
		ahead.running--
		if err != nil {
			delete(ahead.asked, name) // the whole list will tell, or the next event
		} else if e.ahead == ahead {
			ahead.list = ahead.list.With(repo)
			cause := request{priority: source.Live, events: []*fact.Event{event}}
			e.publish(fact.State{Value: ahead.list, Err: e.state.Err}, &cause)
		}
	})
	return true
}
