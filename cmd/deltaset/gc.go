package main

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/deltaset/deltaset/internal/clock"
)

// Nearly all of the heap lasts, and an event allocates little. So garbage gets about this much room, where Go would
// give it as much again as the heap.
const (
	garbageBytes               = 48 << 20
	minGCPercent, maxGCPercent = 10, 50
)

func gcPercent(liveBytes uint64) int {
	return int(min(max(100*garbageBytes/max(liveBytes, 1), minGCPercent), maxGCPercent))
}

// paceGC keeps the collector's setting in step with the heap, until ctx ends.
func paceGC(ctx context.Context) {
	live, percent := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, 0
	for again := true; again; again = clock.Sleep(ctx, nil, time.Second) {
		metrics.Read(live)
		if wanted := gcPercent(live[0].Value.Uint64()); wanted != percent {
			debug.SetGCPercent(wanted) // it stops the world
			percent = wanted
		}
	}
}
