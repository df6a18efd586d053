package facts

import (
	"slices"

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
	// together marks one of several reads that must all end before anything is removed.
	together bool
	// confirms marks a read that must not be made in bulk.
	confirms bool
	// number is that of its turn, which it keeps however often it is overtaken.
	number    uint64
	overtaken int
}

// afresh is a read of a whole fact that no event has asked for, and that must not wait for the quota in silence.
var afresh = request{whole: true, priority: source.Initial, together: true}

const maxEventsKept = 64

func (r *request) add(other request) {
	r.items, r.events = union(r.items, other.items), union(r.events, other.events)
	r.events = r.events[max(0, len(r.events)-maxEventsKept):]
	r.whole = r.whole || other.whole || len(r.items) > maxEventsKept
	r.together, r.confirms = r.together || other.together, r.confirms || other.confirms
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
