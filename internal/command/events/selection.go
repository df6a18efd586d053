package events

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/queue"
)

// A Selection chooses stored events. An event must meet every condition that is given.
type Selection struct {
	Queue             queue.Options
	Since, Until      time.Time
	Deliveries, Repos []string
	First, Last       uint64
}

func (s *Selection) given() bool {
	return !s.Since.IsZero() || !s.Until.IsZero() || len(s.Deliveries)+len(s.Repos) > 0 || s.First > 0
}

func (s *Selection) matches(event queue.Event) bool {
	isRepo := func(repo string) bool {
		named := append(strings.Fields(event.Repos), event.Repo, event.FormerRepo)
		return slices.ContainsFunc(named, func(name string) bool { return strings.EqualFold(repo, name) })
	}
	return (s.Until.IsZero() || event.Received.Before(s.Until)) &&
		(len(s.Deliveries) == 0 || slices.Contains(s.Deliveries, event.Delivery)) &&
		(len(s.Repos) == 0 || slices.ContainsFunc(s.Repos, isRepo)) &&
		event.Sequence >= s.First && (s.Last == 0 || event.Sequence <= s.Last)
}

func (s *Selection) events(ctx context.Context, q *queue.Queue) (events []queue.Event, err error) {
	err = q.Events(ctx, s.Since, false, func(event queue.Event) {
		if s.matches(event) {
			events = append(events, event)
		}
	})
	return events, err
}
