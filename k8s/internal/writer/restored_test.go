package writer

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/testing/clocktest"
	"github.com/deltaset/deltaset/queue"
)

func TestOldRecordsWaitForTheWorker(t *testing.T) {
	now := clocktest.New()
	w, s := newWriter(Config{Clock: now}), &setState{}
	w.trackAge(s, queue.Update{Sequence: 1, Stored: now.Now().Add(-time.Hour), Summary: &desired.Summary{Known: true}})
	w.trackAge(s, queue.Update{Sequence: 2, Stored: now.Now().Add(-time.Minute), Record: &desired.Record{}})
	w.caughtUp = true
	require.True(t, w.awaitsWorker(s, 1))
	require.False(t, w.awaitsWorker(s, 2), "a recent record")

	w.trackAge(s, queue.Update{Sequence: 3, Stored: now.Now(), Summary: &desired.Summary{}})
	require.True(t, w.awaitsWorker(s, 1), "the worker is still reading")
	w.trackAge(s, queue.Update{Sequence: 4, Stored: now.Now(), Summary: &desired.Summary{Known: true}})
	require.False(t, w.awaitsWorker(s, 1))

	s.confirmed = false
	now.Step(workerGrace)
	require.False(t, w.awaitsWorker(s, 1), "no worker came")
}

func TestRecordsWaitForTheWorkerWhenTheirNamespaceComesBack(t *testing.T) {
	now := clocktest.New()
	w, s := newWriter(Config{Clock: now, Inputs: inputs.NewStore("argocd", false)}), &setState{}
	t.Cleanup(w.running.Wait)
	w.trackAge(s, queue.Update{Sequence: 1, Stored: now.Now().Add(-time.Minute), Summary: &desired.Summary{Known: true}})
	w.caughtUp, w.byName[objectName{"team", "shop"}] = true, s
	now.Step(24 * time.Hour)
	require.False(t, w.awaitsWorker(s, 1))

	w.restartWorkerGrace(t.Context(), "team")
	w.trackAge(s, queue.Update{Sequence: 2, Stored: now.Now(), Record: &desired.Record{}})
	require.True(t, w.awaitsWorker(s, 1))
	require.False(t, w.awaitsWorker(s, 2), "the worker has just stored it")
	now.Step(workerGrace)
	require.False(t, w.awaitsWorker(s, 1), "no worker came")
}
