package queue

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A scan reads a stream in order through a consumer of its own, and fails rather than skip a message.
type scan struct {
	subject string
	since   time.Time
	// after, if set, is the last sequence that has been read already.
	after uint64
	// through is a sequence known to exist. A replica that lags is not caught up before it has delivered that.
	through uint64
	each    func(msg jetstream.Msg, meta *jetstream.MsgMetadata) error
	// caughtUp, if set, is called once all stored messages are read, and the scan goes on until its context ends.
	caughtUp func()
}

const heartbeat = 2 * time.Second

func (s scan) run(ctx context.Context, stream jetstream.Stream) error {
	config := jetstream.ConsumerConfig{
		FilterSubject: s.subject, AckPolicy: jetstream.AckNonePolicy,
		MemoryStorage: true, Replicas: 1, InactiveThreshold: 30 * time.Second,
	}
	if s.after > 0 {
		config.DeliverPolicy, config.OptStartSeq = jetstream.DeliverByStartSequencePolicy, s.after+1
	} else if !s.since.IsZero() {
		config.DeliverPolicy, config.OptStartTime = jetstream.DeliverByStartTimePolicy, &s.since
	}
	consumer, err := createConsumer(ctx, stream, config)
	if err != nil {
		return err
	}
	created := consumer.CachedInfo()
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = stream.DeleteConsumer(ctx, created.Name) // it expires anyway
	}()
	messages, err := consumer.Messages(jetstream.PullHeartbeat(heartbeat))
	if err != nil {
		return err
	}
	defer messages.Stop()
	defer context.AfterFunc(ctx, messages.Stop)()

	var delivered, sent uint64
	for atEnd, following := created.NumPending == 0 && s.through == 0, false; ; {
		if atEnd && !following {
			if s.caughtUp == nil {
				return nil
			}
			s.caughtUp()
			following = true
		}
		msg, err := messages.Next(jetstream.NextMaxWait(heartbeat))
		if errors.Is(err, nats.ErrTimeout) {
			// What was pending may have been deleted, or the last messages may have been lost on the way.
			if delivered < sent {
				return errSkipped
			}
			info, err := consumer.Info(ctx)
			if err != nil {
				return err
			}
			sent = info.Delivered.Consumer
			atEnd = info.NumPending == 0 && sent == delivered
			continue
		}
		if err != nil {
			return errors.Join(ctx.Err(), err)
		}
		meta, err := msg.Metadata()
		if err != nil {
			return err
		}
		if delivered++; meta.Sequence.Consumer != delivered {
			return errSkipped
		}
		if err := s.each(msg, meta); err != nil {
			return err
		}
		atEnd = meta.NumPending == 0 && meta.Sequence.Stream >= s.through
	}
}

// resume is run for the history. A scan's consumer lives on one server, and when that is lost a new one reads on.
func (s scan) resume(ctx context.Context, stream jetstream.Stream) error {
	each := s.each
	s.each = func(msg jetstream.Msg, meta *jetstream.MsgMetadata) error {
		s.after = meta.Sequence.Stream
		return each(msg, meta)
	}
	if s.caughtUp != nil {
		return s.run(ctx, stream) // in that long a time, the stream may have been made again
	}
	return outlastElection(ctx, func() error { return s.run(ctx, stream) })
}

var errSkipped = errors.New("messages were lost on the way from NATS")

func createConsumer(ctx context.Context, stream jetstream.Stream, config jetstream.ConsumerConfig) (jetstream.Consumer, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return stream.CreateConsumer(ctx, config)
}
