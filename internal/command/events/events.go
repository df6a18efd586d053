package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/deltaset/deltaset/internal/terminal"
	"github.com/deltaset/deltaset/queue"
)

func eventsCommand() *cobra.Command {
	var o selection
	var follow bool
	cmd := &cobra.Command{
		Use:     "events",
		Short:   "List the stored events, and what came of each",
		Example: "  deltaset events --since 1h --repo acme/shop",
		Args:    cobra.NoArgs,
	}
	o.addFlags(cmd.Flags())
	output := addOutputFlag(cmd.Flags(), "table", "json")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "Go on with new events")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		q, err := visitQueue(ctx, o.queue)
		if err != nil {
			return err
		}
		defer q.Close()
		if follow && q.Stopped() {
			return errors.New("deltaset is not running on that data directory, so there is nothing to follow")
		}
		if follow && !o.given() {
			o.since = time.Now().Add(-10 * time.Minute)
		}
		l := &eventList{json: output.value == "json", out: cmd.OutOrStdout(), outcomes: map[string][]queue.Outcome{}}
		if follow {
			return l.follow(ctx, q, &o)
		}
		if l.waiting, err = o.events(ctx, q); err != nil {
			return err
		}
		for _, event := range l.waiting {
			l.outcomes[event.Delivery] = nil
		}
		err = q.Outcomes(ctx, o.since, false, func(outcome queue.Outcome) {
			if earlier, selected := l.outcomes[outcome.Delivery]; selected {
				l.outcomes[outcome.Delivery] = append(earlier, outcome)
			}
		})
		return errors.Join(err, l.print(time.Now().Add(time.Hour)))
	}
	return cmd
}

type eventList struct {
	out         io.Writer
	json, begun bool

	mu       sync.Mutex
	waiting  []queue.Event
	outcomes map[string][]queue.Outcome
}

// outcomeWait is how long a followed event is kept back, so that it can be shown with its outcomes.
const outcomeWait = 2 * time.Second

func (l *eventList) follow(ctx context.Context, q *queue.Queue, o *selection) error {
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error {
		return q.Events(running, o.since, true, func(event queue.Event) {
			l.mu.Lock()
			defer l.mu.Unlock()
			if o.matches(event) {
				l.waiting = append(l.waiting, event)
			}
		})
	})
	group.Go(func() error {
		return q.Outcomes(running, o.since, true, func(outcome queue.Outcome) {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.outcomes[outcome.Delivery] = append(l.outcomes[outcome.Delivery], outcome)
		})
	})
	group.Go(func() (err error) {
		for err == nil && running.Err() == nil {
			time.Sleep(outcomeWait / 4)
			err = l.print(time.Now().Add(-outcomeWait))
		}
		return err
	})
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

// print prints the waiting events that were received before a time: a table, or one JSON object a line.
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
		outcomes := l.outcomes[event.Delivery]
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
	return table.Flush()
}

func describeEvent(event queue.Event) string {
	about := strings.TrimSpace(cmp.Or(event.Repo, event.Account) + " " + event.Ref + event.Check)
	if event.Pull != 0 {
		about = fmt.Sprint(event.Repo, "#", event.Pull)
	}
	return fmt.Sprintf("%d\t%s\t%s\t%s\t%s", event.Sequence, event.Received.Local().Format(time.DateTime), event.Delivery,
		terminal.Line(strings.TrimSuffix(event.Kind+"."+event.Action, ".")), terminal.Line(about))
}

func describeOutcomes(outcomes []queue.Outcome) string {
	var parts []string
	for _, result := range []string{queue.Created, queue.Updated, queue.Deleted, queue.Held, queue.Failed} {
		switch matching := slices.DeleteFunc(slices.Clone(outcomes), func(o queue.Outcome) bool { return o.Result != result }); {
		case len(matching) == 1:
			parts = append(parts, strings.Join(strings.Fields(result+" "+matching[0].Application+" "+terminal.Line(matching[0].Detail)), " "))
		case len(matching) > 1:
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
