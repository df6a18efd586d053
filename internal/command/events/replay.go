package main

import (
	"errors"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/deltaset/deltaset/queue"
)

func replayCommand() *cobra.Command {
	var o selection
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "replay",
		Short: "Process stored events again",
		Long: `Store the chosen events again, under new ids. An event only says where to look, so a replay brings
Applications up to what GitHub says now, and never back to an older state. Replays wait behind live events.`,
		Example: "  deltaset replay --since 2h --repo acme/shop --dry-run",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !o.given() {
				return errors.New("choose events with --since, --delivery, --repo or --sequence")
			}
			q, err := visitQueue(cmd.Context(), o.queue)
			if err != nil {
				return err
			}
			defer q.Close()
			events, err := o.events(cmd.Context(), q)
			if err != nil {
				return err
			}
			// Replaying replays would double the history each time.
			events = slices.DeleteFunc(events, func(event queue.Event) bool { return event.ReplayOf != "" && len(o.deliveries) == 0 })
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for i, event := range events {
				as := "would be replayed"
				if !dryRun {
					if as, err = q.Replay(cmd.Context(), event); err != nil {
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
		},
	}
	o.addFlags(cmd.Flags())
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "Only list the events that would be replayed")
	return cmd
}
