package queue

import (
	"context"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func publish(t *testing.T, q *Queue, ids ...string) {
	t.Helper()
	for _, id := range ids {
		duplicate, err := q.Publish(t.Context(), Event{Delivery: id, Kind: "push"})
		require.NoError(t, err)
		require.False(t, duplicate)
	}
}

func storedEvents(t *testing.T, q *Queue, since time.Time) (events []Event) {
	t.Helper()
	require.NoError(t, q.Events(t.Context(), since, false, func(e Event) { events = append(events, e) }))
	return events
}

func deliveries(t *testing.T, q *Queue) (ids []string) {
	t.Helper()
	for _, event := range storedEvents(t, q, time.Time{}) {
		ids = append(ids, event.Delivery)
	}
	return ids
}

// consume reports "started", "missed" and each delivery, and waits for each to be taken.
func consume(t *testing.T, q *Queue) (seen <-chan string, stop func()) {
	calls := make(chan string)
	stop = background(t, func(ctx context.Context) error {
		tell := func(what string) {
			select {
			case calls <- what:
			case <-ctx.Done():
			}
		}
		return q.Consume(ctx, Consumer{
			Name: "worker", Started: func() { tell("started") }, Missed: func() { tell("missed") },
			Handle: func(e Event, _ uint64) { tell(e.Delivery) },
		})
	})
	require.Equal(t, "started", next(t, calls))
	return calls, stop
}

func TestADeliveryIsStoredOnceAndAReplayAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		require.NoError(t, q.Ready())
		require.Empty(t, deliveries(t, q))
		event := Event{Delivery: "a", Received: time.Unix(1, 0).UTC(), Kind: "pull_request", Repo: "acme/shop", RepoID: 3, Pull: 7}
		for _, again := range []bool{false, true} {
			duplicate, err := q.Publish(t.Context(), event)
			require.NoError(t, err)
			require.Equal(t, again, duplicate)
		}
		event.Sequence = 1
		require.Equal(t, []Event{event}, storedEvents(t, q, time.Time{}))

		between := time.Now()
		require.Empty(t, storedEvents(t, q, between))
		id, err := q.Replay(t.Context(), event)
		require.NoError(t, err)
		later := storedEvents(t, q, between)
		require.Len(t, later, 1)
		event.Sequence, event.Delivery, event.ReplayOf, event.Received = 2, id, "a", later[0].Received
		require.Equal(t, event, later[0])
	})
}

func TestFollowingEventsGivesOldOnesThenNewOnes(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		publish(t, q, "old")
		seen := make(chan string, 2)
		background(t, func(ctx context.Context) error {
			return q.Events(ctx, time.Time{}, true, func(e Event) { seen <- e.Delivery })
		})
		require.Equal(t, "old", next(t, seen))
		publish(t, q, "new")
		require.Equal(t, "new", next(t, seen))
	})
}

func TestFollowingEventsOutlastsItsConsumersButNotItsStream(t *testing.T) {
	t.Parallel()
	url := startExternal(t, "").ClientURL()
	q, visit := open(t, Options{URL: url}), open(t, Options{URL: url, Visit: true})
	s, err := q.current()
	require.NoError(t, err)
	seen, ended := make(chan string, 1), make(chan error, 1)
	go func() { ended <- visit.Events(t.Context(), time.Time{}, true, func(e Event) { seen <- e.Delivery }) }()
	for i := range 8 { // more than the attempts of one outage
		publish(t, q, strconv.Itoa(i))
		require.Equal(t, strconv.Itoa(i), next(t, seen))
		require.NoError(t, s.events.DeleteConsumer(t.Context(), next(t, s.events.ConsumerNames(t.Context()).Name())))
	}
	require.NoError(t, q.js.DeleteStream(t.Context(), "DELTASET_EVENTS"))
	require.ErrorContains(t, next(t, ended), "stream not found")
}

func TestDeletionsAreOnlyThoseOfRepositories(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		for i, event := range []Event{{Kind: "label", Action: "deleted"}, {Kind: "repository", Action: "deleted"}, {Kind: "repository", Action: "edited"}} {
			event.Delivery = strconv.Itoa(i)
			_, err := q.Publish(t.Context(), event)
			require.NoError(t, err)
		}
		var ids []string
		require.NoError(t, q.Deletions(t.Context(), func(e Event) { ids = append(ids, e.Delivery) }))
		require.Equal(t, []string{"1"}, ids)
	})
}

func TestUnreadableEventsArePassedOver(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		seen, _ := consume(t, q)
		for _, data := range []string{"", "{", `{"format": 99, "delivery": "newer"}`} {
			_, err := q.js.Publish(t.Context(), eventSubject, []byte(data))
			require.NoError(t, err)
		}
		publish(t, q, "good")
		require.Equal(t, "good", next(t, seen))
		require.Equal(t, []string{"good"}, deliveries(t, q))
	})
}

func TestHistoryKeepsToLimitsThatARestartChanges(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	q := open(t, Options{DataDir: dir})
	for i := range 30 {
		publish(t, q, strconv.Itoa(i))
	}
	q.Close()

	q = open(t, Options{DataDir: dir, HistoryBytes: 4000})
	kept := deliveries(t, q)
	require.NotContains(t, kept, "0")
	require.Contains(t, kept, "29")
	q.Close()

	q = open(t, Options{DataDir: dir, HistoryAge: 200 * time.Millisecond})
	eventually(t, func() bool { return len(deliveries(t, q)) == 0 })
}

func TestAConsumerGoesOnWhereItStopped(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		seen, stop := consume(t, q)
		publish(t, q, "a", "b")
		require.Equal(t, []string{"a", "b"}, []string{next(t, seen), next(t, seen)})
		eventually(t, func() bool {
			consumer, err := q.js.Consumer(t.Context(), "DELTASET_EVENTS", "worker")
			return err == nil && consumer.CachedInfo().AckFloor.Stream == 2
		})
		stop()
		publish(t, q, "c")
		seen, _ = consume(t, q)
		require.Equal(t, "c", next(t, seen))
	})
}

func TestAConsumerThatFallsBehindTheHistoryIsTold(t *testing.T) {
	t.Parallel()
	q := open(t, Options{URL: startExternal(t, "").ClientURL(), HistoryBytes: 4000})
	seen, _ := consume(t, q)
	const last = 1500 // more than a consumer is sent ahead
	for i := range last + 1 {
		publish(t, q, strconv.Itoa(i))
	}
	var calls []string
	for call := ""; call != strconv.Itoa(last); calls = append(calls, call) {
		call = next(t, seen)
	}
	require.Less(t, len(calls), last)
	require.Contains(t, calls, "missed")
}

func TestOutcomesAreStoredShortlyAndAtTheClose(t *testing.T) {
	t.Parallel()
	options := Options{DataDir: t.TempDir()}
	q := open(t, options)
	_, err := q.js.Publish(t.Context(), outcomeSubject, []byte("unreadable"))
	require.NoError(t, err)
	seen := make(chan Outcome, 1)
	stop := background(t, func(ctx context.Context) error {
		return q.Outcomes(ctx, time.Time{}, true, func(o Outcome) { seen <- o })
	})
	q.Report(Outcome{Result: Updated}) // no event caused it
	q.Report(Outcome{Delivery: "a", Result: Failed, Detail: strings.Repeat("x", 1000)})
	require.Equal(t, Outcome{Delivery: "a", Result: Failed, Detail: strings.Repeat("x", maxDetailBytes)}, next(t, seen))
	stop()

	for range 2 * outcomesPerMessage {
		q.Report(Outcome{Delivery: "b", Set: "argocd/shop", Application: "web", Result: Created})
	}
	q.Close()
	counts := map[string]int{}
	require.NoError(t, open(t, options).Outcomes(t.Context(), time.Time{}, false, func(o Outcome) { counts[o.Delivery]++ }))
	require.Equal(t, map[string]int{"a": 1, "b": 2 * outcomesPerMessage}, counts)
}

func TestReadingTheHistoryOutlastsItsConsumer(t *testing.T) {
	q := open(t, Options{DataDir: t.TempDir()})
	ids := make([]string, 600) // more than the client fetches ahead
	for i := range ids {
		ids[i] = strconv.Itoa(i)
	}
	publish(t, q, ids...)
	s, err := q.current()
	require.NoError(t, err)
	var read []string
	require.NoError(t, q.Events(t.Context(), time.Time{}, false, func(e Event) {
		if read = append(read, e.Delivery); len(read) == 1 {
			require.NoError(t, s.events.DeleteConsumer(t.Context(), next(t, s.events.ConsumerNames(t.Context()).Name())))
		}
	}))
	require.Equal(t, ids, read)
}
