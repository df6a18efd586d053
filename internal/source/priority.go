package source

import (
	"context"
	"time"
)

// Priority says who waits for a request.
type Priority int

// Priorities, lowest first.
const (
	// Background is a periodic check or a replay. It waits while the quota is in reserve.
	Background Priority = iota
	// Initial is the first read of a fact. It fails while the quota is in reserve, so that the set says why it waits.
	Initial
	// Live follows a webhook.
	Live
)

type priorityKey struct{}

// WithPriority gives a priority to the requests made with the returned context. The default is Background.
func WithPriority(ctx context.Context, priority Priority) context.Context {
	return context.WithValue(ctx, priorityKey{}, priority)
}

// PriorityOf returns the priority of the requests made with a context.
func PriorityOf(ctx context.Context) Priority {
	priority, _ := ctx.Value(priorityKey{}).(Priority)
	return priority
}

// A LimitError says that a forge must not be asked again before a time.
type LimitError struct {
	Forge string
	Until time.Time
}

func (e *LimitError) Error() string {
	return e.Forge + "'s rate limit is reached; reading goes on at " + e.Until.UTC().Format(time.TimeOnly) + " UTC"
}
