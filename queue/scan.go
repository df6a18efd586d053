package queue

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// A scan reads a stream in order through a consumer of its own, and fails rather than skip a message.
type scan struct {
	subject string
	since   time.Time
	// after, if set, is the last sequence that has been read already.
	after uint64
	// until, if set, is the last sequence to read.
	until uint64
	// through is a sequence known to exist. A replica that lags is not caught up before it has delivered that.
	through uint64
	each    func(msg jetstream.Msg, meta *jetstream.MsgMetadata)
	// caughtUp, if set, is called once all stored messages are read, and the scan goes on until its context ends.
	caughtUp func()
}

var (
	errSkipped = errors.New("messages were lost on the way from NATS")
	errStalled = errors.New("NATS has messages that it does not deliver; if its log reports damage, " +
		"delete the stream, which deltaset makes again without changing an Application")
	errAllRead = errors.New("the scan is at its end")
)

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

	caughtUp := sync.OnceFunc(s.caughtUp)
	atEnd := func() error {
		if s.caughtUp == nil {
			return errAllRead
		}
		caughtUp()
		return nil
	}
	var delivered, sent uint64
	stalled := false
	each := func(msg jetstream.Msg, meta *jetstream.MsgMetadata) error {
		delivered++
		stalled = false
		if meta.Sequence.Consumer != delivered {
			return errSkipped
		}
		if s.until > 0 && meta.Sequence.Stream > s.until {
			return errAllRead
		}
		s.each(msg, meta)
		if meta.NumPending > 0 || meta.Sequence.Stream < s.through {
			return nil
		}
		return atEnd()
	}
	// What was pending may have been deleted, or the last messages may have been lost on the way.
	quiet := func() error {
		if delivered < sent {
			return errSkipped
		}
		info, err := consumer.Info(ctx)
		if err != nil {
			return err
		}
		sent = info.Delivered.Consumer
		switch {
		case sent != delivered:
			return nil
		case info.NumPending == 0:
			stalled = false
			return atEnd()
		case !stalled:
			stalled = true // once, a request for messages may have been lost
			return nil
		}
		return errStalled
	}
	if created.NumPending == 0 && s.through == 0 {
		err = atEnd()
	}
	if err == nil {
		err = pull(ctx, consumer, each, quiet)
	}
	if errors.Is(err, errAllRead) {
		return nil
	}
	return err
}

// scanHistory runs a scan to the end or, with follow, until ctx ends. A scan's consumer lives on one server,
// and when that is lost a new one reads on.
func (q *Queue) scanHistory(ctx context.Context, stream jetstream.Stream, s scan, follow bool) error {
	each, began, wasFollowing := s.each, stream.CachedInfo().Config, false
	s.each = func(msg jetstream.Msg, meta *jetstream.MsgMetadata) {
		s.after = meta.Sequence.Stream
		each(msg, meta)
	}
	if follow {
		s.caughtUp = func() { wasFollowing = true }
	}
	attempt := func() error {
		stream, err := q.js.Stream(ctx, began.Name)
		if err != nil {
			return err
		}
		if stream.CachedInfo().Config.Metadata[identityKey] != began.Metadata[identityKey] {
			return fmt.Errorf("%w: %s was made anew, so its history starts again", jetstream.ErrStreamNotFound, began.Name)
		}
		err = s.run(ctx, stream)
		if wasFollowing {
			return ctx.Err() // the next outage gets attempts of its own
		}
		return err
	}
	for {
		wasFollowing = false
		if err := retryDuringElection(ctx, attempt); err != nil || !follow {
			return err
		}
	}
}
