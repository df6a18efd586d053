package facts

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/guard"
	"github.com/deltaset/deltaset/internal/nested"
	"github.com/deltaset/deltaset/internal/source"
)

// For this long, an event has its repository read ahead of the others that a start has not reached.
// The backlog of a long outage is older, and is left to the start, which is paced and reads in bulk.
const urgentFor = 30 * time.Second

// recentEvents holds the latest event of each repository, for the facts that no set has asked for yet.
type recentEvents struct {
	byTopic nested.Map[source.Topic, string, *fact.Event]
	// older is the byTopic of the period before, which is how events are forgotten.
	older nested.Map[source.Topic, string, *fact.Event]
	since time.Time
}

func (s *Store) remember(topic source.Topic, event *fact.Event) {
	if topic.Repo == "" && topic.List == "" || !s.isNewerThan(event, urgentFor) {
		return
	}
	if s.recent.byTopic == nil || s.Clock.Since(s.recent.since) > urgentFor {
		s.recent = recentEvents{nested.Map[source.Topic, string, *fact.Event]{}, s.recent.byTopic, s.Clock.Now()}
	}
	s.recent.byTopic.Put(topic, event.Repo, event)
}

// askFirst starts the first read of a fact, and lets the recent events of its repository hasten it.
func (s *Store) askFirst(e *entry, asked request) {
	for _, topic := range e.Topics {
		for _, events := range []map[string]*fact.Event{s.recent.older[topic], s.recent.byTopic[topic]} {
			for _, event := range events {
				if e.ReadEntry != nil {
					s.hasten(e, event)
				} else if e.Paced && s.isNewerThan(event, urgentFor) {
					asked.priority, asked.events = source.Live, []*fact.Event{event}
				}
			}
		}
	}
	if e.ReadEntry != nil {
		asked.priority = source.Initial
	}
	s.ask(e, asked)
}

// hasten reads an unknown fact of an event's repository now, if it only waits for its turn or for the quota.
// The event may not change that fact, but cannot be served without it.
func (s *Store) hasten(e *entry, event *fact.Event) bool {
	_, limited := errors.AsType[*source.LimitError](e.state.Err)
	waits := e.Paced && (limited || errors.Is(e.state.Err, fact.ErrPending))
	switch {
	case !waits || event.Repo == "" || !s.isNewerThan(event, urgentFor):
		return false
	case e.ReadEntry != nil:
		return s.readAhead(e, event)
	case slices.ContainsFunc(e.requests(), func(r *request) bool { return r.priority == source.Live }):
		return false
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
	s.running.Go(func() {
		var repo fact.Repository
		err := guard.Run(s.Log, func() (err error) {
			repo, err = e.ReadEntry(source.WithTurn(s.ctx, source.Turn{Priority: source.Live}), name)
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
