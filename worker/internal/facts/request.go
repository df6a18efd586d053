package facts

import (
	"cmp"
	"slices"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
)

// A request says what to read again.
type request struct {
	// whole is the entire fact. Otherwise only the items are read.
	whole    bool
	items    []string
	priority source.Priority
	events   []*fact.Event
	// trigger is why it was asked, where it has no events.
	trigger desired.Trigger
	// together marks one of several reads that must all end before anything is removed.
	together bool
	// confirms marks a read that must not be made in bulk.
	confirms bool
	// number is that of its turn, which it keeps however often it is overtaken.
	number    uint64
	overtaken int
}

// afresh returns a read of a whole fact that no event has asked for, and that must not wait for the quota in silence.
func afresh(trigger desired.Trigger) request {
	return request{whole: true, priority: source.Initial, together: true, trigger: trigger}
}

// why says what a read is spent on.
func (r *request) why() desired.Trigger {
	switch {
	case slices.ContainsFunc(r.events, isLive):
		return desired.ByDelivery
	case len(r.events) > 0:
		return desired.ByReplay
	}
	return r.trigger
}

const maxEventsKept = 64

func (r *request) add(other request) {
	r.items, r.events = union(r.items, other.items), union(r.events, other.events)
	r.events = r.events[max(0, len(r.events)-maxEventsKept):]
	r.whole = r.whole || other.whole || len(r.items) > maxEventsKept
	r.together, r.confirms = r.together || other.together, r.confirms || other.confirms
	r.trigger = cmp.Or(r.trigger, other.trigger)
	r.priority, r.overtaken = max(r.priority, other.priority), max(r.overtaken, other.overtaken)
}

func union[T comparable](a, b []T) []T {
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}
