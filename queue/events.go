package queue

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inspect"
)

// An Event is a webhook reduced to where to look. The type that it is defined by describes its fields.
type Event fact.Event

// DeletesRepo reports whether the event announces that its repository was deleted.
func (e Event) DeletesRepo() bool { return (*fact.Event)(&e).DeletesRepo() }

type storedEvent struct {
	Format int `json:"format"`
	Event
}

// Publish returns once JetStream has stored the event, or had it already.
func (q *Queue) Publish(ctx context.Context, event Event) (duplicate bool, err error) {
	event.Sequence = 0
	data, err := json.Marshal(storedEvent{format, event})
	if err != nil {
		return false, err
	}
	subject := eventSubject
	if event.DeletesRepo() {
		subject = deletionSubject
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	ack, err := q.js.Publish(ctx, subject, data, jetstream.WithMsgID(event.Delivery))
	return err == nil && ack.Duplicate, q.unreadyOnFailure(err)
}

// Replay stores an event again, under a new id, which it returns.
func (q *Queue) Replay(ctx context.Context, event Event) (string, error) {
	event.ReplayOf, event.Delivery, event.Received = event.Delivery, "replay-"+rand.Text(), time.Now()
	_, err := q.Publish(ctx, event)
	return event.Delivery, err
}

// passEvent calls each with a message's event, unless the message is a probe or unreadable.
func (q *Queue) passEvent(msg jetstream.Msg, meta *jetstream.MsgMetadata, each func(Event)) {
	var stored storedEvent
	if msg.Subject() == probeEventSubject {
		return
	}
	if err := errors.Join(json.Unmarshal(msg.Data(), &stored), checkFormat(stored.Format)); err != nil {
		q.options.Log.Error().Err(err).Uint64("sequence", meta.Sequence.Stream).Msg("passing over an unreadable event")
		return
	}
	stored.Sequence = meta.Sequence.Stream
	each(stored.Event)
}

// Events calls each for the events stored since a time and, with follow, for new ones until ctx ends.
func (q *Queue) Events(ctx context.Context, since time.Time, follow bool, each func(Event)) error {
	return q.scanEvents(ctx, scan{since: since}, follow, each)
}

// LatestEvents returns up to limit events of those that are chosen, from a cursor on, newest first.
// next is the cursor of the rest, if there may be any.
func (q *Queue) LatestEvents(
	ctx context.Context, chosen inspect.EventQuery, cursor string, limit int,
) (events []Event, next string, err error) {
	stream, err := q.js.Stream(ctx, eventsStream)
	if err != nil {
		return nil, "", err
	}
	decode := func(msg jetstream.Msg, meta *jetstream.MsgMetadata) (decoded []Event) {
		q.passEvent(msg, meta, func(event Event) { decoded = []Event{event} })
		return decoded
	}
	return backwards[Event]{
		since: chosen.Since, first: chosen.First, last: chosen.Last, limit: limit, decode: decode,
		keep: func(event Event) bool { return chosen.Matches(fact.Event(event)) },
	}.run(ctx, stream, cursor)
}

// Deletions calls each for the stored events that announce a deleted repository.
func (q *Queue) Deletions(ctx context.Context, each func(Event)) error {
	return q.scanEvents(ctx, scan{subject: deletionSubject}, false, each)
}

func (q *Queue) scanEvents(ctx context.Context, reading scan, follow bool, each func(Event)) error {
	s, err := q.current()
	if err != nil {
		return err
	}
	reading.each = func(msg jetstream.Msg, meta *jetstream.MsgMetadata) { q.passEvent(msg, meta, each) }
	return q.scanHistory(ctx, s.events, reading, follow)
}
