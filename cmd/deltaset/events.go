package main

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/common/model"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/deltaset/deltaset/internal/command/events"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/queue"
)

func eventsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "events",
		Short:   "List the stored events, and what came of each",
		Long:    "List the stored events, and what came of each.\n" + howItIsReached,
		Example: "  deltaset events --since 1h --repo acme/shop",
		Args:    cobra.NoArgs,
	}
	var chosen inspect.EventQuery
	addSelectionFlags(cmd.Flags(), &chosen)
	way, output := addOnlyWayFlags(cmd.Flags()), addOutputFlag(cmd.Flags(), "table", "json")
	follow := cmd.Flags().BoolP("follow", "f", false, "Go on with new events")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return events.List(cmd.Context(), cmd.OutOrStdout(), way(), chosen, output.value == "json", *follow)
	}
	return cmd
}

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay",
		Short: "Process stored events again",
		Long: `Store the chosen events again, under new ids. An event only says where to look, so a replay brings
Applications up to what the forge says now, and never back to an older state. Replays wait behind live events.`,
		Example: "  deltaset replay --since 2h --repo acme/shop --dry-run",
		Args:    cobra.NoArgs,
	}
	var chosen inspect.EventQuery
	addSelectionFlags(cmd.Flags(), &chosen)
	var in queue.Options
	addQueueFlags(cmd.Flags(), &in)
	dryRun := cmd.Flags().Bool("dry-run", false, "Only list the events that would be replayed")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return events.Replay(cmd.Context(), cmd.OutOrStdout(), in, chosen, *dryRun)
	}
	return cmd
}

const timeUsage = "a length of time ago, such as 90m or 2d, or a time such as 2026-01-31T14:00:00Z"

func addSelectionFlags(flags *pflag.FlagSet, s *inspect.EventQuery) {
	flags.Func("since", "Only events from this `time` on: "+timeUsage, setTime(&s.Since))
	flags.Func("until", "Only events before this `time`", setTime(&s.Until))
	flags.StringSliceVar(&s.Deliveries, "delivery", nil, "Only these delivery ids")
	flags.StringSliceVar(&s.Repos, "repo", nil, "Only these repositories, as owner/name")
	const sequenceUsage = "Only this sequence number, or a `range` such as 100-120 or 100-"
	flags.Func("sequence", sequenceUsage, func(text string) (err error) {
		from, to, isRange := strings.Cut(text, "-")
		s.First, err = strconv.ParseUint(from, 10, 64)
		if !isRange {
			s.Last = s.First
		} else if to != "" && err == nil {
			s.Last, err = strconv.ParseUint(to, 10, 64)
		}
		if err != nil || s.First == 0 {
			return errors.New("want a number from 1 up, or a range such as 100-120")
		}
		return nil
	})
}

func setTime(target *time.Time) func(string) error {
	return func(text string) (err error) {
		if ago, err := model.ParseDuration(text); err == nil {
			*target = time.Now().Add(-time.Duration(ago))
			return nil
		}
		for _, layout := range []string{time.RFC3339, time.DateTime, time.DateOnly} {
			if *target, err = time.ParseInLocation(layout, text, time.Local); err == nil {
				return nil
			}
		}
		return errors.New("want a length of time such as 90m or 2d, or a time such as 2026-01-31T14:00:00Z")
	}
}
