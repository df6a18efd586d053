package queue

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// A Consumer is told of events, one call at a time.
type Consumer struct {
	// Name is the name of its durable consumer.
	Name string
	// Started is called once no later event can be missed.
	Started func()
	Handle  func(event Event, backlog uint64)
	// Missed is called when events were lost or discarded before they were handled.
	Missed func()
}

// Consume feeds c until ctx ends or the consumer fails.
func (q *Queue) Consume(ctx context.Context, c Consumer) error {
	s, err := q.current()
	if err != nil {
		return err
	}
	consumer, err := s.events.Consumer(ctx, c.Name)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		// A new consumer needs no history, since its worker reads every fact afresh.
		start := time.Now().Add(-time.Minute)
		consumer, err = createConsumer(ctx, s.events, jetstream.ConsumerConfig{
			Durable: c.Name, DeliverPolicy: jetstream.DeliverByStartTimePolicy, OptStartTime: &start,
			AckPolicy: jetstream.AckAllPolicy, MaxAckPending: 1000, InactiveThreshold: 24 * time.Hour,
		})
	}
	if err != nil {
		return err
	}
	c.Started()

	var unacked jetstream.Msg
	// An acknowledgement writes to disk, so it stays off an event's path. A lost one repeats events, which is harmless.
	acknowledge := func() {
		if unacked != nil {
			_ = unacked.Ack()
			unacked = nil
		}
	}
	last, sent := consumer.CachedInfo().Delivered.Stream, uint64(0)
	each := func(msg jetstream.Msg, meta *jetstream.MsgMetadata) error {
		if meta.Sequence.Stream > last+1 && last > 0 {
			c.Missed()
		}
		last, unacked = max(last, meta.Sequence.Stream), msg
		q.passEvent(msg, meta, func(event Event) { c.Handle(event, meta.NumPending) })
		if last%ackEvery == 0 {
			acknowledge()
		}
		return nil
	}
	// A former leader that wakes from a pause can take the last events, and then no gap shows.
	quiet := func() error {
		acknowledge()
		if last < sent {
			last = sent
			c.Missed()
		}
		ctx, cancel := context.WithTimeout(ctx, heartbeat)
		defer cancel()
		info, err := consumer.Info(ctx)
		if err == nil {
			sent = info.Delivered.Stream
		} else if errors.Is(err, jetstream.ErrConsumerNotFound) {
			return err
		}
		return nil // an election passes, and starting anew would read every fact again
	}
	return pull(ctx, consumer, each, quiet)
}

// ackEvery is small enough that a steady trickle of events is acknowledged before it is sent again.
const ackEvery = 20
