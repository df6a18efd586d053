package worker

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
)

func TestARollingSetsSummaryFollowsEachEvent(t *testing.T) {
	h := newHarness(t)
	var slow atomic.Bool
	release := make(chan struct{})
	h.intercept = func(ctx context.Context, key fact.Key) fact.Value {
		if git, isGit := key.(fact.Git); isGit && git.Revision == "HEAD" && slow.Load() {
			select {
			case <-release:
			case <-ctx.Done():
			}
		}
		return nil
	}
	h.config.Render.ProgressiveSyncs = true
	h.startAcme(testSet{
		name: "rolling", generators: gitFiles("main", "a/*.yaml") + "," + gitFiles("HEAD", "b/*.yaml"), appName: "{{.app}}", revision: "{{.version}}",
		strategy: "{type: RollingSync, rollingSync: {steps: [{}]}}",
	}).rest()
	summaryIsLast := func(midEvent bool) bool {
		stored := h.stored()
		last := stored[len(stored)-1].Summary
		return last != nil && last.Rolls && last.MidEvent == midEvent
	}
	require.True(t, summaryIsLast(false))

	slow.Store(true)
	h.post(h.github.Edit("acme/shop", func(r *repo) { r.Branches["main"]["a/cart.yaml"] = "{app: cart, version: v2}" }))
	h.await("the first of two reads", func() bool { return h.revisionOf("rolling", "cart") == "v2" && summaryIsLast(true) })
	close(release)
	h.await("the end of the event, though it changes no more records", func() bool { return summaryIsLast(false) })
}
