package github

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/budget"
)

func quotaLeft(remaining int, reset time.Time) []string {
	return []string{"X-RateLimit-Limit", "5000", "X-RateLimit-Remaining", fmt.Sprint(remaining), "X-RateLimit-Reset", fmt.Sprint(reset.Unix())}
}

func TestALimitStopsAllRequestsForAsLongAsGitHubSays(t *testing.T) {
	f := newFixture(t)
	reset := time.Now().Add(30 * time.Minute)
	for name, c := range map[string]struct {
		status int
		body   string
		header []string
		wait   time.Duration
	}{
		"primary":             {403, "{}", quotaLeft(0, reset), 30 * time.Minute},
		"primary as 429":      {429, "{}", quotaLeft(0, reset), 30 * time.Minute},
		"Retry-After":         {403, "{}", append(quotaLeft(4000, reset), "Retry-After", "600"), 10 * time.Minute},
		"absurd Retry-After":  {429, "{}", []string{"Retry-After", "99999999999999"}, time.Hour},
		"secondary":           {403, `{"message": "You have exceeded a secondary rate limit."}`, quotaLeft(4000, reset), time.Minute},
		"secondary, wordless": {429, "", nil, time.Minute},
	} {
		f.ResetRequests()
		f.answerWith(c.status, c.body, c.header...)
		client := f.client()
		for _, priority := range []source.Priority{source.Live, source.Live, source.Initial} {
			var limit *source.LimitError
			require.ErrorAs(t, f.read(client, priority), &limit, name)
			require.WithinDuration(t, time.Now().Add(c.wait), limit.Until, 25*time.Second, name)
		}
		require.Len(t, f.Requests(), 1, name)
	}
}

func TestAPeriodicCheckWaitsOutAPause(t *testing.T) {
	f := newFixture(t)
	now := f.useClock()
	c := f.client()
	f.answerWith(http.StatusTooManyRequests, "", "Retry-After", "600")
	require.ErrorAs(t, f.read(c, source.Live), new(*source.LimitError))
	f.Intercept(nil)
	var check errgroup.Group
	check.Go(func() error { return f.read(c, source.Background) })
	require.Eventually(t, now.HasWaiters, time.Minute, time.Millisecond)
	now.Step(599 * time.Second)
	require.True(t, now.HasWaiters())
	require.Len(t, f.Requests(), 1)
	now.Step(time.Second)
	require.NoError(t, check.Wait())
}

func TestTheLastOfTheQuotaIsForLiveEvents(t *testing.T) {
	f := newFixture(t)
	c := f.client()
	f.answerWith(http.StatusOK, "[]", quotaLeft(499, time.Now().Add(time.Hour))...)
	require.NoError(t, f.read(c, source.Initial))
	require.ErrorAs(t, f.read(c, source.Initial), new(*source.LimitError))
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := reading(c, nil).repos(ctx, fact.Repos{Org: "acme"})
	require.ErrorContains(t, err, context.DeadlineExceeded.Error())
	require.Len(t, f.Requests(), 1)

	f.Intercept(nil)
	require.NoError(t, f.read(c, source.Live))
	require.NoError(t, f.read(c, source.Initial), "the answer showed quota again")
}

func TestConcurrencyIsBoundedAndLiveEventsHaveTheirOwnLane(t *testing.T) {
	f := newFixture(t)
	c := f.client()
	var arrived atomic.Int32
	held, release := context.WithCancel(t.Context())
	defer release()
	f.Intercept(func(http.ResponseWriter, *http.Request) bool {
		arrived.Add(1)
		<-held.Done()
		return false
	})
	var reads errgroup.Group
	for i, want := range []int32{budget.PacedLane, budget.PacedLane + budget.LiveLane} {
		for range 50 {
			reads.Go(func() error { return f.read(c, []source.Priority{source.Background, source.Live}[i]) })
		}
		require.Eventually(t, func() bool { return arrived.Load() >= want }, 30*time.Second, 20*time.Millisecond)
		require.Equal(t, want, arrived.Load())
	}
	release()
	require.NoError(t, reads.Wait())
}
