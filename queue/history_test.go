package queue

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/inspect"
)

func remember(q *Queue, entry history.Entry) {
	q.Remember(entry.Set, func() []byte { data, _ := json.Marshal(entry); return data })
}

// allHistory returns the entries oldest first.
func allHistory(t *testing.T, q *Queue, chosen history.Query, limit int) (all []history.Entry) {
	t.Helper()
	for cursor, first := "", true; first || cursor != ""; first = false {
		page, next, err := q.History(t.Context(), chosen, cursor, limit)
		require.NoError(t, err)
		require.LessOrEqual(t, len(page), limit)
		all, cursor = append(all, page...), next
	}
	slices.Reverse(all)
	return all
}

func TestPagesOfTheHistoryHaveEachEntryOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		q.stop() // so that only the test flushes
		q.running.Wait()
		random, written := rand.New(rand.NewPCG(1, 2)), []history.Entry{}
		for range 60 {
			set := []string{"a/shop", "b/shop", "a/fleet.eu"}[random.IntN(3)]
			for range 1 + random.IntN(4) {
				written = append(written, history.Entry{
					Time: time.Now().UTC(), Set: set, Application: []string{"cart", "eu:cart", "cart-2"}[random.IntN(3)],
					Action: []history.Action{history.Created, history.Deleted}[random.IntN(2)], Detail: strings.Repeat("x", 40<<10*(random.IntN(8)/7)),
				})
				remember(q, written[len(written)-1])
			}
			q.flush(t.Context())
		}
		for name, c := range map[string]struct {
			history.Query
			keeps func(history.Entry) bool
		}{
			"all":           {history.Query{}, func(history.Entry) bool { return true }},
			"a set":         {history.Query{Set: "a/shop"}, func(e history.Entry) bool { return e.Set == "a/shop" }},
			"a set's name":  {history.Query{Set: "shop"}, func(e history.Entry) bool { return e.Set != "a/fleet.eu" }},
			"any target":    {history.Query{Application: "cart"}, func(e history.Entry) bool { return e.Application != "cart-2" }},
			"one place":     {history.Query{Application: "b/eu:cart"}, func(e history.Entry) bool { return e.Application == "eu:cart" && e.Set == "b/shop" }},
			"the deletions": {history.Query{Deleted: true}, func(e history.Entry) bool { return e.Action == history.Deleted }},
			"since":         {history.Query{Since: written[70].Time}, func(e history.Entry) bool { return !e.Time.Before(written[70].Time) }},
		} {
			want := slices.DeleteFunc(slices.Clone(written), func(e history.Entry) bool { return !c.keeps(e) })
			require.NotEmpty(t, want, name)
			for _, limit := range []int{7, 1000} {
				require.Equal(t, want, allHistory(t, q, c.Query, limit), "%s, by %d", name, limit)
			}
		}
		_, _, err := q.History(t.Context(), history.Query{}, "page two", 1)
		require.ErrorIs(t, err, ErrCursor)
	})
}

func TestTheHistoryHasTheLimitsOfTheEvents(t *testing.T) {
	t.Parallel()
	options := Options{DataDir: t.TempDir()}
	for _, age := range []time.Duration{time.Hour, 2 * time.Hour} {
		options.HistoryAge, options.HistoryBytes = age, int64(age/time.Hour)<<20
		q := open(t, options)
		remember(q, history.Entry{Set: "a/shop"})
		eventually(t, q.hasHistory.Load)
		stream, err := q.js.Stream(t.Context(), historyStream)
		require.NoError(t, err)
		got, want := stream.CachedInfo().Config, q.streams.events.CachedInfo().Config
		require.Equal(t, []any{age, want.MaxBytes}, []any{got.MaxAge, got.MaxBytes})
		q.Close()
	}
}

func TestNothingDependsOnTheHistory(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		q.stop()
		q.running.Wait()
		inTheWay, err := q.js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "OTHER", Subjects: []string{historySubject + "x.y"}})
		require.NoError(t, err)
		remember(q, history.Entry{Set: "a/lost"})
		q.flush(t.Context())
		require.Empty(t, allHistory(t, q, history.Query{}, 10))
		requireWorking(t, q)
		for _, deleted := range []string{inTheWay.CachedInfo().Config.Name, historyStream} {
			require.NoError(t, q.js.DeleteStream(t.Context(), deleted))
			remember(q, history.Entry{Set: "a/" + deleted})
			q.flush(t.Context())
			require.Equal(t, []history.Entry{{Set: "a/" + deleted}}, allHistory(t, q, history.Query{}, 10))
		}
	})
}

func TestADamagedHistoryKeepsWhatIsIntact(t *testing.T) {
	t.Parallel()
	options := Options{DataDir: t.TempDir()}
	q := open(t, options)
	remember(q, history.Entry{Set: "a/first"})
	remember(q, history.Entry{Set: "a/second"})
	q.Close()
	damage(t, fileOf(t, options.DataDir, historyStream, "msgs/*.blk"), 0)
	require.Equal(t, []history.Entry{{Set: "a/second"}}, allHistory(t, open(t, options), history.Query{}, 10))
}

func TestLatestEventsComeInPages(t *testing.T) {
	onBoth(t, func(t *testing.T, q *Queue) {
		for i := range 40 {
			publish(t, q, fmt.Sprint(i+1))
		}
		var pages [][]uint64
		for cursor := ""; pages == nil || cursor != ""; {
			events, next, err := q.LatestEvents(t.Context(), inspect.EventQuery{First: 3, Last: 9}, cursor, 3)
			require.NoError(t, err)
			pages, cursor = append(pages, nil), next
			for _, event := range events {
				pages[len(pages)-1] = append(pages[len(pages)-1], event.Sequence)
			}
		}
		require.Equal(t, [][]uint64{{9, 8, 7}, {6, 5, 4}, {3}}, pages)
		events, _, err := q.LatestEvents(t.Context(), inspect.EventQuery{Deliveries: []string{"1"}}, "", 1)
		require.NoError(t, err)
		require.Len(t, events, 1)
	})
}
