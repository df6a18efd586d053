package queue

import (
	"context"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/desired"
)

// losePull sends the first request for messages astray, as a cluster does that has no route to a new consumer yet.
func losePull(t *testing.T, server *external, q *Queue, start func()) {
	const pulls = "$JS.API.CONSUMER.MSG.NEXT.>"
	astray := make(chan *nats.Msg, 100)
	_, err := q.conn.ChanSubscribe("astray.>", astray)
	require.NoError(t, err)
	require.NoError(t, server.GlobalAccount().AddMapping(pulls, "astray.>"))
	start()
	next(t, astray)
	require.True(t, server.GlobalAccount().RemoveMapping(pulls))
}

func TestAConsumerAsksAgainAfterALostPull(t *testing.T) {
	t.Parallel()
	server := startExternal(t, "")
	q := open(t, Options{URL: server.ClientURL()})
	var seen <-chan string
	losePull(t, server, q, func() { seen, _ = consume(t, q) })
	publish(t, q, "a")
	require.Equal(t, "a", next(t, seen))
}

func TestAWriterAsksAgainAfterALostPull(t *testing.T) {
	t.Parallel()
	server := startExternal(t, "")
	q := open(t, Options{URL: server.ClientURL()})
	seen := make(chan Update, 1)
	losePull(t, server, q, func() {
		background(t, func(ctx context.Context) error { return q.Follow(ctx, func(u Update) { seen <- u }, func() {}) })
	})
	claim, _, err := q.Claim(t.Context(), "set", context.Context.Err)
	require.NoError(t, err)
	require.NoError(t, claim.Store(t.Context(), nil, &desired.Summary{Revision: "a"}))
	require.Equal(t, "a", next(t, seen).Summary.Revision)
}

func TestAConsumerIsToldOfALastEventThatAFormerLeaderTook(t *testing.T) {
	t.Parallel()
	q := open(t, Options{URL: startExternal(t, "").ClientURL()})
	started, taken, missed := make(chan bool), make(chan bool), make(chan bool, 1)
	background(t, func(ctx context.Context) error {
		return q.Consume(ctx, Consumer{
			Name: "worker", Started: func() { close(started); <-taken }, Missed: func() { missed <- true },
			Handle: func(e Event, _ uint64) { t.Errorf("%s was delivered twice", e.Delivery) },
		})
	})
	defer close(taken)
	next(t, started)
	publish(t, q, "a")
	former, err := q.js.Consumer(t.Context(), "DELTASET_EVENTS", "worker")
	require.NoError(t, err)
	msg, err := former.Next(jetstream.FetchMaxWait(patience))
	require.NoError(t, err)
	require.NoError(t, msg.DoubleAck(t.Context()))
	taken <- true
	next(t, missed)
}
