package queue

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/testing/clocktest"
)

func named(prefix string, count int, state desired.State) (made []desired.Record) {
	for i := range count {
		made = append(made, desired.Record{Key: desired.Key{Name: fmt.Sprint(prefix, i)}, State: state})
	}
	return made
}

// followed returns the records that a starting writer is given.
func followed(t *testing.T, q *Queue) (updates []Update) {
	t.Helper()
	ctx, caughtUp := context.WithCancel(t.Context())
	defer caughtUp()
	err := q.Follow(ctx, func(u Update) { updates = append(updates, u) }, caughtUp)
	require.ErrorIs(t, err, context.Canceled)
	return slices.DeleteFunc(updates, func(u Update) bool { return u.Record == nil })
}

// createAndRemove takes new names through their whole life, which leaves an empty message for each.
func createAndRemove(t *testing.T, c *Claim, prefix string, count int) {
	t.Helper()
	require.NoError(t, c.Store(t.Context(), named(prefix, count, desired.Apply), nil))
	require.NoError(t, c.Store(t.Context(), named(prefix, count, desired.Closed), nil))
	expireRemovals(t, c)
}

func expireRemovals(t *testing.T, c *Claim) {
	t.Helper()
	for _, m := range messagesOf(t, c) {
		if m.Record != nil && m.Record.State == desired.Closed {
			require.NoError(t, c.q.Expire(t.Context(), m.Sequence))
		}
	}
}

func messagesOf(t *testing.T, c *Claim) []message {
	t.Helper()
	messages, err := c.q.readSet(t.Context(), c.set, 0)
	require.NoError(t, err)
	return messages
}

func desiredHandle(t *testing.T, q *Queue) jetstream.Stream {
	t.Helper()
	stream, err := q.js.Stream(t.Context(), "DELTASET_DESIRED")
	require.NoError(t, err)
	return stream
}

func messageCount(t *testing.T, q *Queue) int {
	return int(desiredHandle(t, q).CachedInfo().State.Msgs)
}

// requireRecords checks every way of reading the set's records.
func requireRecords(t *testing.T, q *Queue, want []desired.Record) {
	t.Helper()
	var seen []desired.Record
	for _, u := range followed(t, q) {
		seen = append(seen, *u.Record)
	}
	_, claimed := claim(t, q, "set")
	for _, got := range [][]desired.Record{seen, claimed, stored(t, q, "set")} {
		require.Equal(t, len(want), len(got), "the number of records")
		require.Equal(t, want, got)
	}
}

func TestExpiredRecordsDoNotPileUp(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]Options{
		"embedded": {DataDir: t.TempDir()},
		"external": {URL: startExternal(t, "").ClientURL()},
	} {
		t.Run(name, func(t *testing.T) {
			clock := clocktest.New()
			options.pruneClock = clock
			q := open(t, options)
			c, _ := claim(t, q, "set")
			kept := named("kept", 3, desired.Apply)
			require.NoError(t, c.Store(t.Context(), kept, &desired.Summary{}))
			createAndRemove(t, c, "before the start", 50)
			background(t, func(ctx context.Context) error { return q.Follow(ctx, func(Update) {}, func() {}) })
			for round := range 4 {
				const others = 3 // the fence, the summary and one inventory
				eventually(t, func() bool {
					clock.Step(pruneInterval)
					return messageCount(t, q) == len(kept)+others
				})
				createAndRemove(t, c, fmt.Sprint(round, "-"), 50)
			}
			require.NoError(t, c.Verify(t.Context()))
			requireRecords(t, q, kept)
		})
	}
}

// crashCopy opens what a kill would leave of a running server.
func crashCopy(t *testing.T, q *Queue, withIndex bool) *Queue {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(q.options.DataDir)))
	index := filepath.Join(dir, "jetstream/$G/streams/DELTASET_DESIRED/msgs/index.db")
	if !withIndex {
		require.NoError(t, os.RemoveAll(index))
	}
	return open(t, Options{DataDir: dir})
}

func TestACrashAfterPruningRevivesNoRecord(t *testing.T) {
	t.Parallel()
	for _, withIndex := range []bool{true, false} {
		t.Run(fmt.Sprint("stale index ", withIndex), func(t *testing.T) {
			q := open(t, Options{DataDir: t.TempDir()})
			c, _ := claim(t, q, "set")
			// The desired records share a block of 4 MiB with large ones that stay, so they are never compacted away.
			kept := named("kept", 6, desired.Apply)
			for i := range kept {
				kept[i].Row = strings.Repeat("x", 800<<10)
			}
			require.NoError(t, c.Store(t.Context(), slices.Concat(named("gone", 20, desired.Apply), kept[:5]), nil))
			for range 2 {
				require.NoError(t, c.Store(t.Context(), kept[5:], nil))
			}
			// The removals share theirs with large ones that are replaced, so only the desired records stay on disk.
			require.NoError(t, c.Store(t.Context(), named("gone", 20, desired.Closed), nil))
			expireRemovals(t, c)
			for range 6 {
				require.NoError(t, c.Store(t.Context(), kept[5:], nil))
			}
			q.Close() // writes the index
			q = open(t, q.options)

			for crash := range 3 {
				require.NoError(t, q.prune(t.Context(), "set"))
				require.Equal(t, len(kept)+2, messageCount(t, q), "the records, the fence and an inventory")
				q = crashCopy(t, q, withIndex)
				if crash == 0 {
					require.Greater(t, messageCount(t, q), len(kept)+2, "JetStream has brought messages back")
				}
				requireRecords(t, q, kept)

				c, _ = claim(t, q, "set")
				back := named("gone", crash+1, desired.Apply)[crash:]
				require.NoError(t, c.Store(t.Context(), back, nil))
				kept = append(kept, back...)
				createAndRemove(t, c, fmt.Sprint(crash, "-"), 10)
			}
		})
	}
}

func TestPruningFromTwoProcessesSparesLaterRecords(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		c, _ := claim(t, q, "set")
		for round := 1; round <= 5; round++ {
			createAndRemove(t, c, "app", 30)
			var pruning sync.WaitGroup
			for range 2 {
				pruning.Go(func() { _ = q.prune(t.Context(), "set") }) // one that is overtaken fails
			}
			want := named("app", round, desired.Apply)
			require.NoError(t, c.Store(t.Context(), want, nil))
			pruning.Wait()
			require.Equal(t, want, stored(t, q, "set"))
		}
	})
}

func TestAnInventoryOmitsARecordThatExpiredWhileTheSetWasRead(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		c, _ := claim(t, q, "set")
		require.NoError(t, c.Store(t.Context(), named("app", 2, desired.Apply), nil))
		before := messagesOf(t, c)
		createAndRemove(t, c, "app", 1)
		after := messagesOf(t, c)
		empty := after[len(after)-1]
		taken := takeInventory(append(before, empty), empty.Sequence)
		require.Equal(t, []uint64{before[len(before)-1].Sequence}, taken.Gaps)
	})
}

func TestPruningKeepsAnUnreadableRecord(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		c, _ := claim(t, q, "set")
		ack, err := q.js.Publish(t.Context(), desiredSubject+"set.app.newer", []byte(`{"format": 99}`))
		require.NoError(t, err)
		for range 2 {
			createAndRemove(t, c, "app", 1)
			require.NoError(t, q.prune(t.Context(), "set"))
		}
		_, err = desiredHandle(t, q).GetMsg(t.Context(), ack.Sequence)
		require.NoError(t, err)
	})
}

func TestPruningOnACluster(t *testing.T) {
	t.Parallel()
	q := open(t, Options{URL: startCluster(t), Replicas: 3})
	eventually(t, func() bool { return q.check(t.Context()) == nil })
	c, _ := claim(t, q, "set")
	kept := named("kept", 3, desired.Apply)
	require.NoError(t, c.Store(t.Context(), kept, nil))
	for round := range 2 {
		createAndRemove(t, c, fmt.Sprint(round, "-"), 5)
		eventually(t, func() bool { // a replica that lags shows only part of the set
			expireRemovals(t, c)
			return q.prune(t.Context(), "set") == nil && messageCount(t, q) == len(kept)+2
		})
	}
	require.NoError(t, c.Verify(t.Context()))
	requireRecords(t, q, kept)
}

func freeRoute(t *testing.T) *url.URL {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return &url.URL{Scheme: "nats", Host: listener.Addr().String()}
}

func startCluster(t *testing.T) (clientURL string) {
	routes := []*url.URL{freeRoute(t), freeRoute(t), freeRoute(t)}
	for i, route := range routes {
		port, err := strconv.Atoi(route.Port())
		require.NoError(t, err)
		e := &external{options: server.Options{
			ServerName: strconv.Itoa(i), Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true,
			JetStream: true, StoreDir: t.TempDir(), JetStreamMaxStore: 1 << 40,
			Cluster: server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: port}, Routes: routes,
		}}
		e.start(t)
		t.Cleanup(e.stop)
		clientURL = e.ClientURL()
	}
	return clientURL
}

// stuckClock holds the pruning goroutine until it is released.
type stuckClock struct {
	*clocktest.Clock
	entered, released chan struct{}
}

func (c stuckClock) After(time.Duration) <-chan time.Time {
	close(c.entered)
	<-c.released
	return nil
}

func TestCloseWaitsForPruning(t *testing.T) {
	t.Parallel()
	clock := stuckClock{entered: make(chan struct{}), released: make(chan struct{})}
	q := open(t, Options{URL: startExternal(t, "").ClientURL(), pruneClock: clock})
	next(t, clock.entered)
	var closing sync.WaitGroup
	defer closing.Wait()
	defer close(clock.released)
	closing.Go(q.Close)
	require.Never(t, q.conn.IsClosed, 200*time.Millisecond, 10*time.Millisecond)
}
