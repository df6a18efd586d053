package ingest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/queue"
)

func newRecovery(t *testing.T) (Recovery, *fakegithub.Server, *queue.Queue) {
	hub, err := fakegithub.New()
	require.NoError(t, err)
	t.Cleanup(hub.Close)
	q := openQueue(t, "")
	hub.SetHook(serve(t, Handler(configOf(q))), "new")
	key := filepath.Join(t.TempDir(), "key.pem")
	require.NoError(t, os.WriteFile(key, hub.AppKey(), 0o600))
	pool := github.NewPool(github.Options{API: hub.API(), AppID: fakegithub.AppID, AppKeyFile: key, Transport: hub.Transport()}, nil)
	return Recovery{App: pool.App, Ready: q.Ready, Interval: time.Hour, Metrics: newMetrics()}, hub, q
}

func logAttempts(hub *fakegithub.Server, id, kind string, age time.Duration, statuses ...int) {
	for _, status := range statuses {
		again := slices.ContainsFunc(hub.Attempts(), func(a fakegithub.Attempt) bool { return a.ID == id })
		hub.LogAttempt(fakegithub.Attempt{Delivery: fakegithub.Delivery{ID: id, Event: kind, Body: []byte(push)}, Status: status, At: time.Now().Add(-age), Redelivery: again})
	}
}

func awaitRedeliveries(t *testing.T, hub *fakegithub.Server, want ...string) {
	t.Helper()
	require.Eventually(t, func() bool {
		var ids []string
		for _, attempt := range hub.Attempts() {
			if attempt.Redelivery && attempt.Status == http.StatusAccepted {
				ids = append(ids, attempt.ID)
			}
		}
		return slices.Equal(want, ids)
	}, patience, 10*time.Millisecond)
}

func TestFailedDeliveriesAreSentAgainOnce(t *testing.T) {
	t.Parallel()
	recovery, hub, q := newRecovery(t)
	logAttempts(hub, "too-old", "push", 73*time.Hour, 503)
	logAttempts(hub, "repository", "repository", 0, 0)
	logAttempts(hub, "mended", "push", 0, 503)
	for i := range 250 {
		logAttempts(hub, fmt.Sprint("fine-", i), "push", 0, 202)
	}
	logAttempts(hub, "mended", "push", 0, 200)
	logAttempts(hub, "malformed", "push", 0, 400)
	logAttempts(hub, "too-large", "push", 0, 413)
	logAttempts(hub, "hopeless", "push", 0, slices.Repeat([]int{401}, 5)...)
	logAttempts(hub, "failed-twice", "push", 0, 503, 401)

	restarted := func() *github.Redeliverer {
		return github.NewRedeliverer(nil, recovery.Metrics.Redeliveries, recovery.Log)
	}
	require.NoError(t, recovery.sweep(t.Context(), restarted()))
	awaitRedeliveries(t, hub, "repository", "failed-twice")
	require.Len(t, stored(t, q), 2)

	hub.ResetRequests()
	require.NoError(t, recovery.sweep(t.Context(), restarted()))
	require.False(t, slices.ContainsFunc(hub.Requests(), func(r fakegithub.Request) bool { return r.Method == http.MethodPost }))
}

func TestRecoveryWaitsForTheQueueAndPassesOverARefusal(t *testing.T) {
	t.Parallel()
	recovery, hub, _ := newRecovery(t)
	logAttempts(hub, "failed", "push", 0, 503)
	logAttempts(hub, "refused", "push", 0, 503)
	var looks, posts atomic.Int32
	recovery.Ready = func() error {
		if looks.Add(1) == 1 {
			return errors.New("away")
		}
		return nil
	}
	hub.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		refuse := looks.Load() < 2 || strings.HasSuffix(r.URL.Path, "/attempts") && posts.Add(1) == 1
		if refuse {
			w.WriteHeader(http.StatusUnprocessableEntity)
		}
		return refuse
	})
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	running.Go(func() { recovery.Run(ctx) })
	awaitRedeliveries(t, hub, "failed")
}
