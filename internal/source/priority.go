package source

import (
	"cmp"
	"context"
)

// Priority says who waits for a request.
type Priority int

// Priorities, lowest first.
const (
	// Background is a periodic check or a replay. It waits while the quota is in reserve.
	Background Priority = iota
	// Initial is the first read of a fact, or the first since access changed. It fails while the quota is in
	// reserve, so that the set says why it waits.
	Initial
	// Live follows a webhook.
	Live
)

// A Turn says when a read's requests go, among those that wait.
type Turn struct {
	Priority
	// Number rises with each read that is asked for.
	Number uint64
}

// Compare is positive if t goes before other. Of first reads the newest goes first: it follows from one that has just
// ended, so one repository is finished before many more are begun.
func (t Turn) Compare(other Turn) int {
	if t.Priority == Initial {
		return cmp.Or(cmp.Compare(t.Priority, other.Priority), cmp.Compare(t.Number, other.Number))
	}
	return cmp.Or(cmp.Compare(t.Priority, other.Priority), cmp.Compare(other.Number, t.Number))
}

type turnKey struct{}

// WithTurn gives a turn to the requests made with the returned context. The default is the first of Background.
func WithTurn(ctx context.Context, turn Turn) context.Context {
	return context.WithValue(ctx, turnKey{}, turn)
}

// TurnOf returns the turn of the requests made with a context.
func TurnOf(ctx context.Context) Turn {
	turn, _ := ctx.Value(turnKey{}).(Turn)
	return turn
}
