package api

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/queue"
)

// An Event is a stored one, with what came of it.
type Event struct {
	queue.Event
	Outcomes []queue.Outcome `json:"outcomes"`
}

// Events are newest first.
type Events struct {
	Events []Event `json:"events"`
	Next   string  `json:"next,omitempty"`
}

// A Trace is an event with a page of its steps, in the order in which they began.
type Trace struct {
	Event
	Steps []history.Step `json:"steps"`
	Next  string         `json:"next,omitempty"`
}

// Events needs no stage to answer.
func (s Service) Events(ctx context.Context, chosen inspect.EventQuery, page Page) (Events, error) {
	stored, next, err := s.Queue.LatestEvents(ctx, chosen, page.Cursor, page.Limit)
	events := Events{Events: []Event{}, Next: next}
	if err != nil || len(stored) == 0 {
		return events, err
	}
	outcomes, err := s.Queue.OutcomesOf(ctx, stored)
	for _, event := range stored {
		events.Events = append(events.Events, Event{event, outcomes[event.Delivery]})
	}
	return events, err
}

// Trace returns the latest event of a delivery.
func (s Service) Trace(ctx context.Context, delivery string, page Page) (Trace, error) {
	offset, err := page.offset()
	if err != nil {
		return Trace{}, err
	}
	stored, _, err := s.Queue.LatestEvents(ctx, inspect.EventQuery{Deliveries: []string{delivery}}, "", 1)
	if err != nil || len(stored) == 0 {
		return Trace{}, cmp.Or(err, fmt.Errorf("%w: no delivery %q is stored; it did not arrive, is of a kind that "+
			"deltaset does not use, or is older than --history-age", ErrNotFound, delivery))
	}
	outcomes, steps, err := s.Queue.Trace(ctx, stored[0])
	slices.SortStableFunc(steps, func(a, b history.Step) int { return a.Began.Compare(b.Began) })
	return Trace{
		Event{stored[0], append([]queue.Outcome{}, outcomes...)},
		append([]history.Step{}, inspect.Page(steps, offset, page.Limit)...), page.next(offset, len(steps)),
	}, err
}

// Title is the event's kind and action.
func (e Event) Title() string { return strings.TrimSuffix(e.Kind+"."+e.Action, ".") }

// About names what the event is about.
func (e Event) About() string {
	about := cmp.Or(e.Repo, e.Repos, e.Account)
	for _, part := range (*fact.Event)(&e.Event).Parts() {
		about = strings.TrimSpace(about + " " + part.Ref + part.Check)
	}
	if e.Pull != 0 {
		about = fmt.Sprint(e.Repo, "#", e.Pull)
	}
	if e.Forge != fact.GitHub {
		about += " on " + e.Forge.String()
	}
	return about
}

// Outcome sums up what came of the event.
func (e Event) Outcome() string {
	var parts []string
	for _, result := range []string{queue.Created, queue.Updated, queue.Deleted, queue.Held, queue.Failed} {
		matching := slices.DeleteFunc(slices.Clone(e.Outcomes), func(o queue.Outcome) bool { return o.Result != result })
		if len(matching) == 1 {
			words := strings.Fields(result + " " + matching[0].Application + " " + matching[0].Detail)
			parts = append(parts, strings.Join(words, " "))
		} else if len(matching) > 1 {
			parts = append(parts, fmt.Sprint(result, " ", len(matching)))
		}
	}
	switch {
	case len(parts) > 0:
		return strings.Join(parts, ", ")
	case slices.ContainsFunc(e.Outcomes, func(o queue.Outcome) bool { return o.Result == queue.Read }):
		return "read, no write"
	case len(e.Outcomes) > 0:
		return "no set depends on it"
	}
	return "none recorded"
}
