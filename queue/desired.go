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
	Format    int              `json:"format"`
	Record    *desired.Record  `json:"record,omitempty"`
	Summary   *desired.Summary `json:"summary,omitempty"`
	Inventory *inventory       `json:"inventory,omitempty"`
}

// An Update is a record or a summary of the set with that UID.
type Update struct {
	Set      string
	Sequence uint64
	Stored   time.Time
	Record   *desired.Record
	Summary  *desired.Summary
}

// A message is anything in DESIRED: a fence, a summary, an inventory, or the latest word on an Application.
type message struct {
	Update
	subject   string
	inventory *inventory
	// ofApplication says that the subject is a record's, and expired that the record is gone.
	ofApplication, expired bool
}

// scanDesired runs a scan of DESIRED. An unreadable record leaves the count short, which stops deletions.
func (q *Queue) scanDesired(ctx context.Context, reading scan, each func(message)) error {
	s, err := q.current()
	if err != nil {
		return err
	}
	previous := &desired.Record{}
	reading.each = func(msg jetstream.Msg, meta *jetstream.MsgMetadata) {
		set, suffix, _ := strings.Cut(strings.TrimPrefix(msg.Subject(), desiredSubject), ".")
		m := message{subject: msg.Subject(), ofApplication: strings.HasPrefix(suffix, "app.")}
		m.Set, m.Sequence, m.Stored = set, meta.Sequence.Stream, meta.Timestamp
		var stored storedDesired
		if len(msg.Data()) == 0 {
			m.expired = m.ofApplication
		} else if err := errors.Join(json.Unmarshal(msg.Data(), &stored), checkFormat(stored.Format)); err != nil {
			q.options.Log.Error().Err(err).Str("subject", msg.Subject()).Msg("passing over an unreadable record")
		} else {
			m.Record, m.Summary, m.inventory = stored.Record, stored.Summary, stored.Inventory
		}
		if m.Record != nil {
			m.Record.ShareWith(previous)
			previous = new(*m.Record) // the record is the caller's to change
		}
		each(m)
	}
	err = reading.run(ctx, s.desired)
	if errors.Is(err, errStalled) && q.embedded != nil {
		q.embedded.markDamaged(desiredStream)
	}
	return err
}

// readSet returns the messages of a set in order. through is as in a scan.
func (q *Queue) readSet(ctx context.Context, set string, through uint64) ([]message, error) {
	var messages []message
	reading := scan{subject: desiredSubject + set + ".>", through: through}
	if err := q.scanDesired(ctx, reading, func(m message) { messages = append(messages, m) }); err != nil {
		return nil, err
	}
	expireRevived(messages)
	return messages, nil
}

func recordsOf(messages []message) (records []desired.Record) {
	for _, m := range messages {
		if m.Record != nil {
			records = append(records, *m.Record)
		}
	}
	return records
}

// Follow calls each for every stored record and summary in order, then caughtUp, then each for new ones until ctx ends.
// If it fails on the way, the queue is not ready until it is called again and catches up.
func (q *Queue) Follow(ctx context.Context, each func(Update), caughtUp func()) error {
	if caughtUp == nil {
		return q.follow(ctx, each, nil)
	}
	q.followers.begin()
	err := q.follow(ctx, each, func() {
		q.followers.caughtUp()
		caughtUp()
	})
	if ctx.Err() != nil {
		q.followers.end(nil)
	} else {
		q.followers.end(err)
	}
	return err
}

func (q *Queue) follow(ctx context.Context, each func(Update), caughtUp func()) error {
	s, err := q.current()
	if err != nil {
		return err
	}
	deliver := func(m message) {
		if m.expired {
			q.pruneLater(m.Set)
		} else if m.Record != nil || m.Summary != nil {
			each(m.Update)
		}
	}
	// The stored messages are held back, since an inventory comes after the records that it rules out.
	var stored []message
	receive := func(m message) { stored = append(stored, m) }
	deliverStored := func() {
		expireRevived(stored)
		for _, m := range stored {
			deliver(m)
		}
		stored, receive = nil, deliver
	}
	var reading scan
	if reading.through, err = lastSequence(ctx, s.desired, desiredSubject+">"); err != nil {
		return err
	}
	if caughtUp != nil {
		reading.caughtUp = func() {
			deliverStored()
			caughtUp()
		}
	}
	if err := q.scanDesired(ctx, reading, func(m message) { receive(m) }); err != nil {
		return err
	}
	deliverStored() // without caughtUp, the scan ends after the stored messages
	return nil
}

// Records returns the stored records of a set.
func (q *Queue) Records(ctx context.Context, set string) (records []desired.Record, err error) {
	messages, err := q.readSet(ctx, set, 0)
	return recordsOf(messages), err
}

// Expire drops the record of a removal that has been carried out. A later record of the same name is safe.
// An empty message takes its place. JetStream does not write down that a message was replaced, so after a crash
// a subject with none would get its last desired record back, and a deleted Application with it.
// A queue that follows the records prunes the empty messages later, unless it is a visit.
func (q *Queue) Expire(ctx context.Context, sequence uint64) error {
	s, err := q.current()
	if err != nil {
		return err
	}
	removal, err := s.desired.GetMsg(ctx, sequence)
	if err == nil {
		_, err = q.js.Publish(ctx, removal.Subject, nil, jetstream.WithExpectLastSequencePerSubject(sequence))
	}
	if errors.Is(err, jetstream.ErrMsgNotFound) || errors.Is(err, errWrongSequence) {
		return nil // a later record has replaced it
	}
	return err
}

// Sets returns the UIDs of the sets that have records.
func (q *Queue) Sets(ctx context.Context) (sets []string, err error) {
	err = q.scanDesired(ctx, scan{subject: fenceSubject("*")}, func(m message) { sets = append(sets, m.Set) })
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
