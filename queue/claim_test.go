package queue

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/desired"
)

func inCharge(context.Context) error { return nil }

func claim(t *testing.T, q *Queue, set string) (*Claim, []desired.Record) {
	t.Helper()
	c, found, err := q.Claim(t.Context(), set, inCharge)
	require.NoError(t, err)
	return c, found
}

func records(count int, state desired.State) []desired.Record { return named("app.*.", count, state) }

func stored(t *testing.T, q *Queue, set string) []desired.Record {
	t.Helper()
	found, err := q.Records(t.Context(), set)
	require.NoError(t, err)
	return found
}

// follow reports each update, and a zero one when it has caught up.
func follow(t *testing.T, q *Queue) <-chan Update {
	seen := make(chan Update, 100)
	background(t, func(ctx context.Context) error {
		return q.Follow(ctx, func(u Update) { seen <- u }, func() { seen <- Update{} })
	})
	return seen
}

func TestAClaimFindsTheLatestRecordsOfItsSet(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		for _, count := range []int{0, 1, maxSingleWrites + 1, maxBatch + 1} {
			set := strconv.Itoa(count)
			c, found := claim(t, q, set)
			require.Empty(t, found)
			require.NoError(t, c.Store(t.Context(), records(count, desired.Apply), nil))
			require.NoError(t, c.Store(t.Context(), records(count, desired.Keep), &desired.Summary{Count: count}))
			_, found = claim(t, q, set)
			require.Equal(t, records(count, desired.Keep), found)
		}
	})
}

func TestOneNameInTwoTargetsIsTwoRecords(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		c, _ := claim(t, q, "set")
		both := []desired.Record{{Key: desired.Key{Name: "web"}}, {Key: desired.Key{Target: "east", Name: "web"}}}
		require.NoError(t, c.Store(t.Context(), both, nil))
		require.Equal(t, both, stored(t, q, "set"))
	})
}

func requireFenced(t *testing.T, stale *Claim) {
	t.Helper()
	require.ErrorIs(t, stale.Verify(t.Context()), ErrFenced)
	for _, count := range []int{0, 1, maxBatch} {
		require.ErrorIs(t, stale.Store(t.Context(), records(count, desired.Removed), &desired.Summary{}), ErrFenced, "%d records", count)
	}
	require.Empty(t, stored(t, stale.q, stale.set))
	require.NoError(t, stale.q.Ready())
}

func TestALaterClaimFencesAnEarlierOne(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		stale, _ := claim(t, q, "set")
		other, _ := claim(t, q, "other")
		claim(t, q, "set")
		requireFenced(t, stale)
		require.NoError(t, other.Verify(t.Context()))
	})
}

func TestAWorkerThatLostItsLeaseMovesNoFence(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		var current *Claim
		_, _, err := q.Claim(t.Context(), "set", func(context.Context) error {
			current, _ = claim(t, q, "set")
			return nil
		})
		require.ErrorIs(t, err, ErrFenced)
		lost := errors.New("lost the Lease")
		_, _, err = q.Claim(t.Context(), "set", func(context.Context) error { return lost })
		require.ErrorIs(t, err, lost)
		require.NoError(t, current.Verify(t.Context()))
	})
}

func TestAStreamMadeAgainReadmitsNobody(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		stale, _ := claim(t, q, "set")
		ctx, cancel, err := q.UntilReset(t.Context())
		require.NoError(t, err)
		defer cancel()
		require.NoError(t, q.check(t.Context()))
		require.NoError(t, ctx.Err())

		require.NoError(t, q.js.DeleteStream(t.Context(), "DELTASET_DESIRED"))
		next(t, ctx.Done())
		requireFenced(t, stale)
		fresh, _ := claim(t, q, "set")
		requireFenced(t, stale)
		require.NoError(t, fresh.Store(t.Context(), records(1, desired.Apply), nil))
	})
}

func TestAnOversizedRecordLeavesTheQueueReady(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		c, _ := claim(t, q, "set")
		require.ErrorIs(t, c.Store(t.Context(), []desired.Record{{Row: strings.Repeat("x", 9<<20)}}, nil), nats.ErrMaxPayload)
		require.NoError(t, q.Ready())
	})
}

func TestFollowGivesRecordsBeforeTheirSummaryAndSaysWhenItCaughtUp(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		early := follow(t, q)
		require.Zero(t, next(t, early))
		c, _ := claim(t, q, "set")
		_, err := q.js.Publish(t.Context(), desiredSubject+"set.app.unreadable", []byte("{"))
		require.NoError(t, err)
		batch := records(maxSingleWrites+1, desired.Apply)
		require.NoError(t, c.Store(t.Context(), batch, &desired.Summary{Revision: "one"}))
		claim(t, q, "last")

		late := follow(t, q)
		for _, seen := range []<-chan Update{early, late} {
			for _, record := range batch {
				update := next(t, seen)
				require.Equal(t, Update{Set: "set", Sequence: update.Sequence, Stored: update.Stored, Record: &record}, update)
				require.WithinDuration(t, time.Now(), update.Stored, time.Hour)
			}
			require.Equal(t, "one", next(t, seen).Summary.Revision)
		}
		require.Zero(t, next(t, late))
		require.NoError(t, c.Store(t.Context(), nil, &desired.Summary{Revision: "two"}))
		require.Equal(t, "two", next(t, late).Summary.Revision)
	})
}

func TestExpireSparesALaterRecord(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		c, _ := claim(t, q, "set")
		require.NoError(t, c.Store(t.Context(), records(2, desired.Removed), nil))
		seen := follow(t, q)
		removals := []Update{next(t, seen), next(t, seen)}
		require.NoError(t, c.Store(t.Context(), records(1, desired.Apply), nil))
		for _, removal := range removals {
			require.NoError(t, q.Expire(t.Context(), removal.Sequence))
		}
		require.Equal(t, records(1, desired.Apply), stored(t, q, "set"))
	})
}

func TestForgetDropsOneSetAndItsClaim(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		gone, _ := claim(t, q, "a")
		kept, _ := claim(t, q, "ab")
		for _, c := range []*Claim{gone, kept} {
			require.NoError(t, c.Store(t.Context(), records(2, desired.Apply), &desired.Summary{}))
		}
		require.NoError(t, q.Forget(t.Context(), "a"))
		sets, err := q.Sets(t.Context())
		require.NoError(t, err)
		require.Equal(t, []string{"ab"}, sets)
		require.Len(t, stored(t, q, "ab"), 2)
		requireFenced(t, gone)
	})
}

func TestRecordsAndClaimsOutliveARestart(t *testing.T) {
	t.Parallel()
	options := Options{DataDir: t.TempDir()}
	open(t, options).Close()
	q := open(t, options)
	c, _ := claim(t, q, "set")
	require.Greater(t, c.fence, uint64(1e15), "an empty stream keeps its first sequence")
	require.NoError(t, c.Store(t.Context(), records(20, desired.Apply), nil))
	q.Close()
	c.q = open(t, options)
	require.NoError(t, c.Verify(t.Context()))
	require.Equal(t, records(20, desired.Apply), stored(t, c.q, "set"))
}
