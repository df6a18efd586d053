package inspect

import (
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
)

// An EventQuery chooses stored events. An event must meet every condition that is given.
type EventQuery struct {
	// Since is when it was stored, which only the queue knows.
	Since, Until      time.Time
	Deliveries, Repos []string
	First, Last       uint64
}

// IsEmpty reports whether it has no condition.
func (q EventQuery) IsEmpty() bool {
	return q.Since.IsZero() && q.Until.IsZero() && len(q.Deliveries)+len(q.Repos) == 0 && q.First == 0
}

// Matches applies every condition but Since.
func (q EventQuery) Matches(event fact.Event) bool {
	isRepo := func(repo string) bool {
		named := append(strings.Fields(event.Repos), event.Repo, event.FormerRepo)
		return slices.ContainsFunc(named, func(name string) bool { return strings.EqualFold(repo, name) })
	}
	return (q.Until.IsZero() || event.Received.Before(q.Until)) &&
		(len(q.Deliveries) == 0 || slices.Contains(q.Deliveries, event.Delivery)) &&
		(len(q.Repos) == 0 || slices.ContainsFunc(q.Repos, isRepo)) &&
		event.Sequence >= q.First && (q.Last == 0 || event.Sequence <= q.Last)
}
