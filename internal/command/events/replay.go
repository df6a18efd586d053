package events

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/queue"
)

// Replay stores the chosen events again or, with dryRun, only lists them.
func Replay(ctx context.Context, out io.Writer, in queue.Options, chosen inspect.EventQuery, dryRun bool) error {
	if chosen.IsEmpty() {
		return errors.New("choose events with --since, --delivery, --repo or --sequence")
	}
	q, err := command.VisitQueue(ctx, in)
	if err != nil {
		return err
	}
	defer q.Close()
	events, err := stored(ctx, q, chosen)
	if err != nil {
		return err
	}
	// Replaying replays would double the history each time.
	events = slices.DeleteFunc(events, func(e queue.Event) bool { return e.ReplayOf != "" && len(chosen.Deliveries) == 0 })
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for i, event := range events {
		as := "would be replayed"
		if !dryRun {
			if as, err = q.Replay(ctx, event); err != nil {
				return errors.Join(fmt.Errorf("after %d of %d events: %w", i, len(events), err), table.Flush())
			}
		}
		fmt.Fprintf(table, "%s\t%s\n", describeEvent(event), as)
	}
	switch {
	case dryRun:
		fmt.Fprintln(table, "events that would be replayed:", len(events))
	case q.Stopped():
		fmt.Fprintln(table, "events that will be replayed when deltaset starts:", len(events))
	default:
		fmt.Fprintln(table, "events replayed:", len(events))
	}
	return table.Flush()
}
