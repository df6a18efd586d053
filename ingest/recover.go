package ingest

import (
	"context"
	"time"

	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/github"
)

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
	redeliverer := github.NewRedeliverer(nil, r.Metrics.Redeliveries, r.Log)
	for wait := time.Duration(0); clock.Sleep(ctx, nil, wait); {
		if r.Ready() != nil {
			wait = time.Second
			continue
		}
		if err := r.sweep(ctx, redeliverer); err != nil && ctx.Err() == nil {
			r.Log.Warn().Err(err).Msg("could not recover failed deliveries")
		}
		wait = r.Interval
	}
}

func (r Recovery) sweep(ctx context.Context, redeliverer *github.Redeliverer) error {
	app, err := r.App()
	if err != nil {
		return err
	}
	return redeliverer.Sweep(ctx, app)
}
