package queue

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/deltaset/deltaset/internal/desired"
)

type storedDesired struct {
	Format  int              `json:"format"`
	Record  *desired.Record  `json:"record,omitempty"`
	Summary *desired.Summary `json:"summary,omitempty"`
}

// An Update is a record or a summary of the set with that UID.
type Update struct {
	Set      string
	Sequence uint64
	Stored   time.Time
	Record   *desired.Record
	Summary  *desired.Summary
}

// updates scans a subject of DESIRED. An unreadable record leaves the count short, which stops deletions.
func (q *Queue) updates(subject string, each func(Update)) scan {
	return scan{subject: subject, each: func(msg jetstream.Msg, meta *jetstream.MsgMetadata) error {
		set, _, _ := strings.Cut(strings.TrimPrefix(msg.Subject(), desiredSubject), ".")
		var stored storedDesired
		if len(msg.Data()) > 0 {
			if err := errors.Join(json.Unmarshal(msg.Data(), &stored), checkFormat(stored.Format)); err != nil {
				q.options.Log.Error().Err(err).Str("subject", msg.Subject()).Msg("passing over an unreadable record")
				return nil
			}
		}
		each(Update{Set: set, Sequence: meta.Sequence.Stream, Stored: meta.Timestamp, Record: stored.Record, Summary: stored.Summary})
		return nil
	}}
}

// Follow calls each for every stored record and summary in order, then caughtUp, then each for new ones until ctx ends.
func (q *Queue) Follow(ctx context.Context, each func(Update), caughtUp func()) error {
	s, err := q.current()
	if err != nil {
		return err
	}
	reading := q.updates("", func(u Update) {
		if u.Record != nil || u.Summary != nil {
			each(u)
		}
	})
	if reading.through, err = lastSequence(ctx, s.desired, desiredSubject+">"); err != nil {
		return err
	}
	reading.caughtUp = caughtUp
	return reading.run(ctx, s.desired)
}

// Records returns the stored records of a set.
func (q *Queue) Records(ctx context.Context, set string) (records []desired.Record, err error) {
	s, err := q.current()
	if err != nil {
		return nil, err
	}
	err = q.updates(desiredSubject+set+".>", func(u Update) {
		if u.Record != nil {
			records = append(records, *u.Record)
		}
	}).run(ctx, s.desired)
	return records, err
}

// Expire drops the record of a removal that has been carried out. A later record of the same name is safe.
// An empty message takes its place. JetStream does not write down that a message was replaced, so after a crash
// a subject with none would get its last desired record back, and a deleted Application with it.
func (q *Queue) Expire(ctx context.Context, sequence uint64) error {
	s, err := q.current()
	if err != nil {
		return err
	}
	removal, err := s.desired.GetMsg(ctx, sequence)
	if err == nil {
		_, err = q.js.Publish(ctx, removal.Subject, nil, jetstream.WithExpectLastSequencePerSubject(sequence))
	}
	if refusal, refused := errors.AsType[*jetstream.APIError](err); errors.Is(err, jetstream.ErrMsgNotFound) || refused && refusal.ErrorCode == codeWrongSequence {
		return nil // a later record has replaced it
	}
	return err
}

// Sets returns the UIDs of the sets that have records.
func (q *Queue) Sets(ctx context.Context) (sets []string, err error) {
	s, err := q.current()
	if err != nil {
		return nil, err
	}
	err = q.updates(fenceSubject("*"), func(u Update) { sets = append(sets, u.Set) }).run(ctx, s.desired)
	return sets, err
}

// Forget drops all that is stored for a set that no longer exists.
func (q *Queue) Forget(ctx context.Context, set string) error {
	s, err := q.current()
	if err != nil {
		return err
	}
	return s.desired.Purge(ctx, jetstream.WithPurgeSubject(desiredSubject+set+".>"))
}

// lastSequence asks the stream's leader, since direct gets are off. It returns 0 for an empty subject.
func lastSequence(ctx context.Context, stream jetstream.Stream, subject string) (uint64, error) {
	msg, err := stream.GetLastMsgForSubject(ctx, subject)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	return msg.Sequence, nil
}
