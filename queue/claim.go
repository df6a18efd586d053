package queue

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/synadia-io/orbit.go/jetstreamext"

	"github.com/deltaset/deltaset/internal/desired"
)

// ErrFenced means that a claim no longer holds, mostly because another worker has claimed the set since.
var ErrFenced = errors.New("the claim on the set no longer holds")

const (
	// A batch costs several single writes, so it is for bulk only.
	maxSingleWrites = 8
	// A live event's record waits behind one batch.
	maxBatch = 50
)

var (
	errWrongSequence = &jetstream.APIError{ErrorCode: 10071}
	errStillInFlight = &jetstream.APIError{ErrorCode: 10164}
	errTooManyOpen   = &jetstream.APIError{ErrorCode: 10210}
)

// A Claim is the right to store one set's records. JetStream refuses its writes once there is a later claim.
type Claim struct {
	q     *Queue
	set   string
	fence uint64
	// reconnects is the connection's count when the claim was made.
	reconnects uint64
}

func fenceSubject(set string) string { return desiredSubject + set + ".fence" }

// Claim fences off every earlier worker of a set, and returns the records that they stored.
// confirm checks that the caller is still the one in charge; it runs between reading the fence and moving it.
func (q *Queue) Claim(ctx context.Context, set string,
	confirm func(context.Context) error) (*Claim, []desired.Record, error) {
	s, err := q.current()
	if err != nil {
		return nil, nil, err
	}
	previous, err := lastSequence(ctx, s.desired, fenceSubject(set))
	stored := previous
	if err == nil && previous == 0 { // a crash just after Forget can leave records without their fence
		stored, err = lastSequence(ctx, s.desired, desiredSubject+set+".>")
	}
	if err == nil {
		err = confirm(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	c := &Claim{q: q, set: set, fence: previous, reconnects: q.conn.Stats().Reconnects}
	c.fence, err = c.publish(ctx, nats.NewMsg(fenceSubject(set)))
	if err != nil || stored == 0 {
		return c, nil, err
	}
	messages, err := q.readSet(ctx, set, c.fence)
	if err == nil && !slices.ContainsFunc(messages, func(m message) bool { return m.Sequence == c.fence }) {
		err = ErrFenced
	}
	return c, recordsOf(messages), err
}

// Verify returns ErrFenced if the claim no longer holds, or if NATS has been away and may have lost stored records.
func (c *Claim) Verify(ctx context.Context) error {
	s, err := c.q.current()
	if err != nil {
		return err
	}
	if c.q.conn.Stats().Reconnects != c.reconnects {
		return ErrFenced
	}
	fence, err := lastSequence(ctx, s.desired, fenceSubject(c.set))
	if err == nil && fence != c.fence {
		return ErrFenced
	}
	return err
}

// Store stores records and then, if it is given, the summary. After an error any of them may be stored: claim again.
func (c *Claim) Store(ctx context.Context, records []desired.Record, summary *desired.Summary) error {
	for len(records) > 0 {
		size := min(len(records), maxBatch)
		if size <= maxSingleWrites {
			size = 1
		}
		msgs := make([]*nats.Msg, size)
		for i, record := range records[:size] {
			name := sha256.Sum256([]byte(record.Target + "\x00" + record.Name))
			msgs[i] = c.message(fmt.Sprintf("app.%x", name[:16]), storedDesired{Record: &record})
		}
		if _, err := c.publish(ctx, msgs...); err != nil {
			return err
		}
		records = records[size:]
	}
	if summary == nil {
		return nil
	}
	_, err := c.publish(ctx, c.message("summary", storedDesired{Summary: summary}))
	return err
}

func (c *Claim) message(suffix string, content storedDesired) *nats.Msg {
	msg := nats.NewMsg(desiredSubject + c.set + "." + suffix)
	content.Format = format
	msg.Data, _ = json.Marshal(content) // its only raw part was made by json.Marshal
	return msg
}

// publish stores one message, or several atomically, provided that the fence has not moved.
func (c *Claim) publish(ctx context.Context, msgs ...*nats.Msg) (sequence uint64, err error) {
	msgs[0].Header.Set(jetstream.ExpectedLastSubjSeqHeader, strconv.FormatUint(c.fence, 10))
	msgs[0].Header.Set(jetstream.ExpectedLastSubjSeqSubjHeader, fenceSubject(c.set))
	ctx, cancel := context.WithTimeout(ctx, 2*callTimeout)
	defer cancel()
	for {
		if len(msgs) > 1 {
			_, err = jetstreamext.PublishMsgBatch(ctx, c.q.js, msgs)
		} else if ack, failure := c.q.js.PublishMsg(ctx, msgs[0]); failure == nil {
			return ack.Sequence, nil
		} else {
			err = failure
		}
		switch {
		case errors.Is(err, errWrongSequence):
			return 0, ErrFenced
		case errors.Is(err, errStillInFlight) || errors.Is(err, errTooManyOpen):
			time.Sleep(5 * time.Millisecond)
		default:
			return 0, c.q.unreadyOnFailure(err)
		}
	}
}
