package queue

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// An Event is a webhook reduced to where to look. What is true there, only GitHub says.
type Event struct {
	// Sequence is its place in the queue, filled in when it is read.
	Sequence uint64    `json:"sequence,omitempty"`
	Delivery string    `json:"delivery"`
	Received time.Time `json:"received"`
	// ReplayOf is the delivery that a replayed event repeats.
	ReplayOf string `json:"replayOf,omitempty"`

	// Kind is GitHub's name for the event, such as pull_request.
	Kind    string `json:"kind"`
	Action  string `json:"action,omitempty"`
	Host    string `json:"host"`
	Account string `json:"account,omitempty"`
	// Repo is owner/name. FormerRepo is what that was before a rename or a transfer.
	Repo       string `json:"repo,omitempty"`
	FormerRepo string `json:"formerRepo,omitempty"`
	RepoID     int64  `json:"repoID,omitempty"`

	// Ref is fully qualified.
	Ref             string `json:"ref,omitempty"`
	IsDefaultBranch bool   `json:"isDefaultBranch,omitempty"`
	Pull            int    `json:"pull,omitempty"`
	Check           string `json:"check,omitempty"`

	// The rest is what the event claims. It serves only to notice that the API lags behind.
	Commit  string    `json:"commit,omitempty"`
	Gone    bool      `json:"gone,omitempty"`
	Passed  bool      `json:"passed,omitempty"`
	Updated time.Time `json:"updated,omitzero"`
}

// DeletesRepo reports whether the event announces that its repository was deleted.
func (e Event) DeletesRepo() bool { return e.Kind == "repository" && e.Action == "deleted" }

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
	return err == nil && ack.Duplicate, q.noteWrite(err)
}

// Replay stores an event again, under a new id, which it returns.
func (q *Queue) Replay(ctx context.Context, event Event) (string, error) {
	event.ReplayOf, event.Delivery, event.Received = event.Delivery, "replay-"+rand.Text(), time.Now()
	_, err := q.Publish(ctx, event)
	return event.Delivery, err
}

func (q *Queue) decodeEvent(msg jetstream.Msg, meta *jetstream.MsgMetadata) (Event, bool) {
	var stored storedEvent
	if msg.Subject() == probeEventSubject {
		return Event{}, false
	}
	if err := errors.Join(json.Unmarshal(msg.Data(), &stored), checkFormat(stored.Format)); err != nil {
		q.options.Log.Error().Err(err).Uint64("sequence", meta.Sequence.Stream).Msg("passing over an unreadable event")
		return Event{}, false
	}
	stored.Sequence = meta.Sequence.Stream
	return stored.Event, true
}

// Events calls each for the events stored since a time and, with follow, for new ones until ctx ends.
func (q *Queue) Events(ctx context.Context, since time.Time, follow bool, each func(Event)) error {
	return q.scanEvents(ctx, scan{since: since}, follow, each)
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
	reading.each = func(msg jetstream.Msg, meta *jetstream.MsgMetadata) error {
		if event, readable := q.decodeEvent(msg, meta); readable {
			each(event)
		}
		return nil
	}
	return q.scanHistory(ctx, s.events, reading, follow)
}
