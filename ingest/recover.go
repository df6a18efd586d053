package ingest

import (
	"context"
	"time"

	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/github"
)

// A delivery can be listed minutes late, so each sweep looks back beyond the one before.
const sweepOverlap = 15 * time.Minute

// Recovery asks GitHub to send again the App's deliveries that failed.
type Recovery struct {
	// App returns a client that acts as the App.
	App func() (*github.REST, error)
	// Ready says whether a redelivery could be stored now.
	Ready    func() error
	Interval time.Duration
	Metrics  *metrics.Metrics
	Log      zerolog.Logger
}

// Run sweeps at once and then at every interval, until ctx ends.
func (r Recovery) Run(ctx context.Context) {
	since := time.Now().Add(-github.DeliveriesKept)
	for wait := time.Duration(0); clock.Sleep(ctx, nil, wait); {
		if r.Ready() != nil {
			wait = time.Second
			continue
		}
		began := time.Now()
		if err := r.sweep(ctx, since); err == nil {
			since = began.Add(-sweepOverlap)
		} else if ctx.Err() == nil {
			r.Log.Warn().Err(err).Msg("could not recover failed deliveries")
		}
		wait = r.Interval
	}
}

func (r Recovery) sweep(ctx context.Context, since time.Time) error {
	app, err := r.App()
	if err != nil {
		return err
	}
	return github.Redeliver(ctx, app, since, r.Metrics.Redeliveries, r.Log)
}
