package budget

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/testing/clocktest"
)

func TestALimitThatNamesNoTimeDoublesItsPauseOnceForEachPause(t *testing.T) {
	now := clocktest.New()
	b := New(Config{Clock: now})
	for _, wait := range []time.Duration{time.Minute, 2 * time.Minute, 4 * time.Minute} {
		for range 3 {
			require.Error(t, b.Limited("", nil, false))
		}
		require.Equal(t, now.Now().Add(wait), b.pausedUntil)
		now.Step(wait + time.Second)
	}
}

func TestAFirstReadWaitsOutABriefLimitAndFailsAtALongOne(t *testing.T) {
	now := clocktest.New()
	b, ctx := New(Config{Clock: now}), source.WithTurn(t.Context(), source.Turn{Priority: source.Initial})
	b.SetQuota("", Quota{Limit: 60, Reset: now.Now().Add(time.Minute)})
	_, err := b.enter(ctx, "", 1)
	require.ErrorAs(t, err, new(*source.LimitError))

	now.Step(59 * time.Second)
	var read errgroup.Group
	read.Go(func() error { _, err := b.enter(ctx, "", 1); return err })
	require.Eventually(t, now.HasWaiters, time.Minute, time.Millisecond)
	now.Step(time.Second)
	require.NoError(t, read.Wait())
}
