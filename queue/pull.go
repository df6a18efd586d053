package queue

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	heartbeat = time.Second
	// quietAfter must be over two heartbeats. The client counts them within one call of Next, and only when
	// it misses them does it repeat a request for messages that was lost, as in an election.
	quietAfter = 3 * heartbeat
)

// pull calls each for a consumer's messages, and quiet when none has come for a while, until either fails or ctx ends.
func pull(ctx context.Context, consumer jetstream.Consumer,
	each func(jetstream.Msg, *jetstream.MsgMetadata) error, quiet func() error) error {
	messages, err := consumer.Messages(jetstream.PullHeartbeat(heartbeat))
	if err != nil {
		return err
	}
	defer messages.Stop()
	defer context.AfterFunc(ctx, messages.Stop)()
	for {
		msg, err := messages.Next(jetstream.NextMaxWait(quietAfter))
		switch {
		case errors.Is(err, nats.ErrTimeout) || errors.Is(err, jetstream.ErrNoHeartbeat):
			err = quiet()
		case err != nil:
			return errors.Join(ctx.Err(), err)
		default:
			var meta *jetstream.MsgMetadata
			if meta, err = msg.Metadata(); err == nil {
				err = each(msg, meta)
			}
		}
		if err != nil {
			return err
		}
	}
}

func createConsumer(ctx context.Context, in jetstream.Stream, c jetstream.ConsumerConfig) (jetstream.Consumer, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return in.CreateConsumer(ctx, c)
}
