package worker

import (
	"slices"

	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/queue"
)

// A request says what to read again.
type request struct {
	// whole is the entire fact. Otherwise only the pull requests, repositories or branches named are read.
	whole bool
	pulls []int
	names []string

	priority github.Priority
	events   []*queue.Event
	// together marks one of several reads that must all end before anything is removed.
	together bool
}

const maxEventsKept = 64

func (r *request) add(other request) {
	r.whole, r.together, r.priority = r.whole || other.whole, r.together || other.together, max(r.priority, other.priority)
	r.pulls, r.names, r.events = union(r.pulls, other.pulls), union(r.names, other.names), union(r.events, other.events)
	r.events = r.events[max(0, len(r.events)-maxEventsKept):]
	r.whole = r.whole || len(r.pulls)+len(r.names) > maxEventsKept
}

func union[T comparable](a, b []T) []T {
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}
