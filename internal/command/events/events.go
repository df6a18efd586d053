// Package events lists stored events with what came of each, and replays them.
package events

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/terminal"
	"github.com/deltaset/deltaset/queue"
)

// List prints the chosen events: a table, or one JSON object a line. With follow, it goes on until ctx ends.
func List(ctx context.Context, out io.Writer, chosen Selection, asJSON, follow bool) error {
	q, err := command.VisitQueue(ctx, chosen.Queue)
	if err != nil {
		return err
	}
	defer q.Close()
	l := &eventList{out: out, json: asJSON, outcomes: map[string]outcomes{}}
	switch {
	case follow && q.Stopped():
		return errors.New("deltaset is not running on that data directory, so there is nothing to follow")
	case follow:
		return l.follow(ctx, q, &chosen)
	}
	if l.waiting, err = chosen.events(ctx, q); err != nil {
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

func (l *eventList) follow(ctx context.Context, q *queue.Queue, o *Selection) error {
	if !o.given() {
		o.Since = time.Now().Add(-10 * time.Minute)
	}
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error {
		return q.Events(running, o.Since, true, func(event queue.Event) {
			l.mu.Lock()
			defer l.mu.Unlock()
			if o.matches(event) {
				l.waiting = append(l.waiting, event)
			}
		})
	})
	group.Go(func() error {
		return q.Outcomes(running, o.Since, true, func(outcome queue.Outcome) { l.add(outcome, time.Now()) })
	})
	group.Go(func() (err error) {
		for err == nil && clock.Sleep(running, nil, outcomeWait/4) {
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
	table := tabwriter.NewWriter(l.out, 0, 0, 2, ' ', 0)
	if !l.json && !l.begun && (len(l.waiting) > 0 || before.After(time.Now())) {
		fmt.Fprintln(table, "SEQUENCE\tRECEIVED\tDELIVERY\tEVENT\tABOUT\tOUTCOME")
		l.begun = true
	}
	for ; len(l.waiting) > 0 && l.waiting[0].Received.Before(before); l.waiting = l.waiting[1:] {
		event := l.waiting[0]
		outcomes := l.outcomes[event.Delivery].all
		delete(l.outcomes, event.Delivery)
		if !l.json {
			fmt.Fprintf(table, "%s\t%s\n", describeEvent(event), describeOutcomes(outcomes))
		} else if err := json.NewEncoder(l.out).Encode(struct {
			queue.Event
			Outcomes []queue.Outcome `json:"outcomes"`
		}{event, append([]queue.Outcome{}, outcomes...)}); err != nil {
			return err
		}
	}
	maps.DeleteFunc(l.outcomes, func(_ string, o outcomes) bool { return before.Sub(o.latest) > outcomeLife })
	return table.Flush()
}

func describeEvent(event queue.Event) string {
	about := cmp.Or(event.Repo, event.Repos, event.Account)
	for _, part := range (*fact.Event)(&event).Parts() {
		about = strings.TrimSpace(about + " " + part.Ref + part.Check)
	}
	if event.Pull != 0 {
		about = fmt.Sprint(event.Repo, "#", event.Pull)
	}
	if event.Forge != fact.GitHub {
		about += " on " + event.Forge.String()
	}
	return fmt.Sprintf("%d\t%s\t%s\t%s\t%s", event.Sequence, event.Received.Local().Format(time.DateTime), event.Delivery,
		terminal.Line(strings.TrimSuffix(event.Kind+"."+event.Action, ".")), terminal.Line(about))
}

func describeOutcomes(outcomes []queue.Outcome) string {
	var parts []string
	for _, result := range []string{queue.Created, queue.Updated, queue.Deleted, queue.Held, queue.Failed} {
		matching := slices.DeleteFunc(slices.Clone(outcomes), func(o queue.Outcome) bool { return o.Result != result })
		if len(matching) == 1 {
			words := strings.Fields(result + " " + matching[0].Application + " " + terminal.Line(matching[0].Detail))
			parts = append(parts, strings.Join(words, " "))
		} else if len(matching) > 1 {
			parts = append(parts, fmt.Sprint(result, " ", len(matching)))
		}
	}
	switch {
	case len(parts) > 0:
		return strings.Join(parts, ", ")
	case slices.ContainsFunc(outcomes, func(o queue.Outcome) bool { return o.Result == queue.Read }):
		return "read, no write"
	case len(outcomes) > 0:
		return "no set depends on it"
	}
	return "none recorded"
}
