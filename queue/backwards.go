package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// ErrCursor says that a cursor is none that the queue has given.
var ErrCursor = errors.New("the cursor is malformed; use the next of an earlier answer")

// backwards finds the newest items of a stream. JetStream reads only forwards, so it scans ever longer stretches.
type backwards[T any] struct {
	subject string
	since   time.Time
	// first and last, if set, bound the sequences.
	first, last uint64
	limit       int
	decode      func(jetstream.Msg, *jetstream.MsgMetadata) []T
	keep        func(T) bool
}

// A placed item knows its message, and its place there. A cursor names the first that is not to be returned.
type placed[T any] struct {
	item     T
	sequence uint64
	index    int
}

func (b backwards[T]) run(ctx context.Context, stream jetstream.Stream, cursor string) ([]T, string, error) {
	state := stream.CachedInfo().State
	end := placed[T]{sequence: math.MaxUint64}
	if _, err := fmt.Sscanf(cursor, "%d.%d", &end.sequence, &end.index); err != nil && cursor != "" {
		return nil, "", ErrCursor
	}
	var found []placed[T]
	first, last := max(state.FirstSeq, b.first, 1), min(end.sequence, state.LastSeq, cmp.Or(b.last, state.LastSeq))
	tooOld := false
	for length := uint64(32); last >= first && len(found) < b.limit && !tooOld; length *= 4 {
		var stretch []placed[T]
		reading := scan{subject: b.subject, after: last - min(length, last-first+1), until: last}
		reading.each = func(msg jetstream.Msg, meta *jetstream.MsgMetadata) {
			if meta.Timestamp.Before(b.since) {
				tooOld = true
				return
			}
			for i, item := range b.decode(msg, meta) {
				if sequence := meta.Sequence.Stream; (sequence < end.sequence || i < end.index) && b.keep(item) {
					stretch = append(stretch, placed[T]{item, sequence, i})
				}
			}
			stretch = stretch[max(len(stretch)-b.limit-1, 0):]
		}
		err := retryDuringElection(ctx, func() error {
			stretch = nil
			return reading.run(ctx, stream)
		})
		if err != nil {
			return nil, "", err
		}
		slices.Reverse(stretch)
		found, last = append(found, stretch...), reading.after
	}
	var next string
	if len(found) > b.limit || last >= first && !tooOld {
		found = found[:b.limit]
		next = fmt.Sprint(found[b.limit-1].sequence, ".", found[b.limit-1].index)
	}
	items := make([]T, len(found))
	for i, p := range found {
		items[i] = p.item
	}
	return items, next, nil
}
