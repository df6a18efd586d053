package main

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/common/model"
	"github.com/spf13/pflag"

	"github.com/deltaset/deltaset/queue"
)

// A selection chooses stored events. An event must meet every condition that is given.
type selection struct {
	queue             queue.Options
	since, until      time.Time
	deliveries, repos []string
	first, last       uint64
}

func (s *selection) addFlags(flags *pflag.FlagSet) {
	addQueueFlags(flags, &s.queue)
	flags.Func("since", "Only events from this `time` on: a length of time ago, such as 90m or 2d, or a time such as 2026-01-31T14:00:00Z", setTime(&s.since))
	flags.Func("until", "Only events before this `time`", setTime(&s.until))
	flags.StringSliceVar(&s.deliveries, "delivery", nil, "Only these delivery ids")
	flags.StringSliceVar(&s.repos, "repo", nil, "Only these repositories, as owner/name")
	flags.Func("sequence", "Only this sequence number, or a `range` such as 100-120 or 100-", func(text string) (err error) {
		from, to, isRange := strings.Cut(text, "-")
		if s.first, err = strconv.ParseUint(from, 10, 64); !isRange {
			s.last = s.first
		} else if to != "" && err == nil {
			s.last, err = strconv.ParseUint(to, 10, 64)
		}
		if err != nil || s.first == 0 {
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

func (s *selection) given() bool {
	return !s.since.IsZero() || !s.until.IsZero() || len(s.deliveries)+len(s.repos) > 0 || s.first > 0
}

func (s *selection) matches(event queue.Event) bool {
	isRepo := func(repo string) bool {
		return strings.EqualFold(repo, event.Repo) || strings.EqualFold(repo, event.FormerRepo)
	}
	return (s.until.IsZero() || event.Received.Before(s.until)) &&
		(len(s.deliveries) == 0 || slices.Contains(s.deliveries, event.Delivery)) &&
		(len(s.repos) == 0 || slices.ContainsFunc(s.repos, isRepo)) &&
		event.Sequence >= s.first && (s.last == 0 || event.Sequence <= s.last)
}

func (s *selection) events(ctx context.Context, q *queue.Queue) (events []queue.Event, err error) {
	err = q.Events(ctx, s.since, false, func(event queue.Event) {
		if s.matches(event) {
			events = append(events, event)
		}
	})
	return events, err
}
