package facts

import (
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
)

// An unconfirmedEvent is a fresh one with which a read disagreed. A forge's API can lag behind its webhooks.
type unconfirmedEvent struct {
	event *fact.Event
	looks int
}

const (
	// Looks come after 1, 3, 7 and 15 seconds. After the last, the API is believed.
	maxLooks = 4
	freshFor = time.Minute
)

func (s *Store) watchForLag(e *entry, events []*fact.Event) {
	for _, event := range events {
		_, changed := e.requestFor(event) // if not, this read only followed from the event
		fresh := s.isNewerThan(event, freshFor)
		known := slices.ContainsFunc(e.unconfirmed, func(u unconfirmedEvent) bool { return u.event == event })
		if e.Lags != nil && changed && fresh && !known && len(e.unconfirmed) < maxEventsKept {
			e.unconfirmed = append(e.unconfirmed, unconfirmedEvent{event: event})
		}
	}
	e.unconfirmed = slices.DeleteFunc(e.unconfirmed, func(u unconfirmedEvent) bool {
		return u.looks >= maxLooks || !e.Lags(e.last, u.event)
	})
	if len(e.unconfirmed) == 0 {
		e.lag.stop()
	} else if e.lag.pending == nil {
		s.after(&e.lag, time.Second<<e.unconfirmed[len(e.unconfirmed)-1].looks, func() { s.lookAgain(e) })
	}
}

func (s *Store) lookAgain(e *entry) {
	var again request
	for i, u := range e.unconfirmed {
		asked, _ := e.requestFor(u.event)
		again.add(asked)
		e.unconfirmed[i].looks++
	}
	s.ask(e, again)
}
