package writer

import (
	"context"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/testing/clocktest"
	"github.com/deltaset/deltaset/queue"
)

// idleWriter runs no stage of its own, so a test plays the queue's part.
func idleWriter(t *testing.T) (*writer, *clocktest.Clock) {
	q, err := queue.Open(t.Context(), queue.Options{DataDir: t.TempDir()})
	require.NoError(t, err)
	t.Cleanup(q.Close)
	now := clocktest.New()
	return newWriter(Config{Queue: q, Clock: now}), now
}

func TestRecordsOfASetThatHasGoneAreDropped(t *testing.T) {
	w, now := idleWriter(t)
	for _, uid := range []string{"gone", "not-seen-yet"} {
		_, _, err := w.Queue.Claim(t.Context(), uid, context.Context.Err)
		require.NoError(t, err)
		w.update(queue.Update{Set: uid, Sequence: 1, Record: &desired.Record{State: desired.Apply}})
	}
	require.NoError(t, w.Queue.Forget(t.Context(), "gone"))
	w.running.Go(func() { w.dropAbsentSets(t.Context()) })
	t.Cleanup(w.running.Wait)
	require.Eventually(t, func() bool {
		now.Step(absentSetInterval)
		w.mu.Lock()
		defer w.mu.Unlock()
		return len(w.sets) < 2
	}, time.Minute, 10*time.Millisecond)
	require.Equal(t, []types.UID{"not-seen-yet"}, slices.Collect(maps.Keys(w.sets)))
}
