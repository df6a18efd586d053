// Package events lists stored events with what came of each, and replays them.
package events

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"sync"
	"text/tabwriter"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/command/running"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/terminal"
	"github.com/deltaset/deltaset/internal/web/api"
	"github.com/deltaset/deltaset/queue"
)

// List prints the chosen events: a table, or one JSON object a line. With follow, it goes on until ctx ends.
func List(ctx context.Context, out io.Writer, way running.Way, chosen inspect.EventQuery, asJSON, follow bool) error {
	l := &eventList{out: out, json: asJSON, outcomes: map[string]outcomes{}}
	if follow && chosen.IsEmpty() {
		chosen.Since = time.Now().Add(-10 * time.Minute)
	}
	if way.URL != "" || way.Queue == nil {
		return l.fetch(ctx, way, chosen, follow)
	}
	q, err := command.VisitQueue(ctx, *way.Queue)
	if err != nil {
		return err
	}
	defer q.Close()
	switch {
	case follow && q.Stopped():
		return errors.New("deltaset is not running on that data directory, so there is nothing to follow")
	case follow:
		return l.follow(ctx, q, chosen)
	}
	if l.waiting, err = stored(ctx, q, chosen); err != nil {
		return err
	}
	for _, event := range l.waiting {
		l.outcomes[event.Delivery] = outcomes{}
	}
	err = q.Outcomes(ctx, chosen.Since, false, func(outcome queue.Outcome) {
		if _, selected := l.outcomes[outcome.Delivery]; selected {
			l.add(outcome, time.Now())
		}
	})
	return errors.Join(err, l.print(time.Now().Add(time.Hour)))
}

type eventList struct {
	out         io.Writer
	json, begun bool

	mu       sync.Mutex
	waiting  []queue.Event
	outcomes map[string]outcomes
}

// outcomes are those of one delivery.
type outcomes struct {
	all    []queue.Outcome
	latest time.Time
}

func (l *eventList) add(outcome queue.Outcome, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.outcomes[outcome.Delivery] = outcomes{append(l.outcomes[outcome.Delivery].all, outcome), now}
}

const (
	// outcomeWait is how long a followed event is kept back, so that it can be shown with its outcomes.
	outcomeWait = 2 * time.Second
	// outcomeLife is how long outcomes wait for an event, which may not be chosen or may have been shown already.
	outcomeLife = time.Minute
)

func (l *eventList) follow(ctx context.Context, q *queue.Queue, o inspect.EventQuery) error {
	group, following := errgroup.WithContext(ctx)
	group.Go(func() error {
		return q.Events(following, o.Since, true, func(event queue.Event) {
			l.mu.Lock()
			defer l.mu.Unlock()
			if o.Matches(fact.Event(event)) {
				l.waiting = append(l.waiting, event)
			}
		})
	})
	group.Go(func() error {
		return q.Outcomes(following, o.Since, true, func(outcome queue.Outcome) { l.add(outcome, time.Now()) })
	})
	group.Go(func() (err error) {
		for err == nil && clock.Sleep(following, nil, outcomeWait/4) {
			err = l.print(time.Now().Add(-outcomeWait))
		}
		return err
	})
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

// print prints the waiting events that were received before a time.
func (l *eventList) print(before time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	var due []api.Event
	for ; len(l.waiting) > 0 && l.waiting[0].Received.Before(before); l.waiting = l.waiting[1:] {
		event := l.waiting[0]
		due = append(due, api.Event{Event: event, Outcomes: append([]queue.Outcome{}, l.outcomes[event.Delivery].all...)})
		delete(l.outcomes, event.Delivery)
	}
	maps.DeleteFunc(l.outcomes, func(_ string, o outcomes) bool { return before.Sub(o.latest) > outcomeLife })
	return l.printEvents(due, before.After(time.Now()))
}

// printEvents gives even an empty table its heading, if no more events will come.
func (l *eventList) printEvents(events []api.Event, areLast bool) error {
	table := tabwriter.NewWriter(l.out, 0, 0, 2, ' ', 0)
	if !l.json && !l.begun && (len(events) > 0 || areLast) {
		fmt.Fprintln(table, "SEQUENCE\tRECEIVED\tDELIVERY\tEVENT\tABOUT\tOUTCOME")
		l.begun = true
	}
	for _, event := range events {
		if !l.json {
			fmt.Fprintf(table, "%s\t%s\n", describeEvent(event.Event), terminal.Line(event.Outcome()))
		} else if err := json.NewEncoder(l.out).Encode(event); err != nil {
			return err
		}
	}
	return table.Flush()
}

func describeEvent(stored queue.Event) string {
	event := api.Event{Event: stored}
	return fmt.Sprintf("%d\t%s\t%s\t%s\t%s", event.Sequence, command.LocalTime(event.Received), event.Delivery,
		terminal.Line(event.Title()), terminal.Line(event.About()))
}
