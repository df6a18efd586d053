package ingest

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	gogithub "github.com/google/go-github/v53/github"
	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/metrics"
)

const (
	// GitHub keeps deliveries this long.
	redeliveryWindow = 3 * 24 * time.Hour
	// A delivery can be listed minutes late, so each sweep looks back beyond the one before.
	sweepOverlap = 15 * time.Minute
	maxAttempts  = 5
	// Beyond this, the periodic checks are the cheaper way to catch up.
	maxSweepPages, maxRedeliveries = 200, 500
)

// Recovery asks GitHub to send again the App's deliveries that failed.
type Recovery struct {
	// App returns a client that acts as the App.
	App func() (*gogithub.Client, error)
	// Ready says whether a redelivery could be stored now.
	Ready    func() error
	Interval time.Duration
	Metrics  *metrics.Metrics
	Log      zerolog.Logger
}

// Run sweeps at once and then at every interval, until ctx ends.
func (r Recovery) Run(ctx context.Context) {
	since := time.Now().Add(-redeliveryWindow)
	for wait := time.Duration(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		if wait = time.Second; r.Ready() != nil {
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
	client, err := r.App()
	if err != nil {
		return err
	}
	failed, err := failedDeliveries(ctx, client, since)
	if err != nil {
		return err
	}
	for i, delivery := range failed[:min(len(failed), maxRedeliveries)] {
		if i > 0 {
			select { // GitHub asks for a second between writes
			case <-time.After(time.Second):
			case <-ctx.Done():
			}
		}
		call, cancel := context.WithTimeout(ctx, 30*time.Second)
		_, resp, err := client.Apps.RedeliverHookDelivery(call, delivery.GetID())
		cancel()
		if resp != nil && slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity}, resp.StatusCode) {
			// It may have become too old, and must not hold up the others in every sweep.
			r.Log.Warn().Err(err).Str("delivery", delivery.GetGUID()).Msg("GitHub will not deliver a failed webhook again")
			continue
		}
		if _, accepted := errors.AsType[*gogithub.AcceptedError](err); err != nil && !accepted {
			return err
		}
		r.Metrics.Redeliveries.Inc()
		r.Log.Info().Str("delivery", delivery.GetGUID()).Msg("asked GitHub to deliver a failed webhook again")
	}
	return nil
}

// failedDeliveries returns the latest attempt of each delivery that has never succeeded, deletions of repositories first.
func failedDeliveries(ctx context.Context, client *gogithub.Client, since time.Time) ([]*gogithub.HookDelivery, error) {
	var latest []*gogithub.HookDelivery
	attempts, succeeded := map[string]int{}, map[string]bool{}
	options := &gogithub.ListCursorOptions{PerPage: 100}
	for range maxSweepPages {
		call, cancel := context.WithTimeout(ctx, 30*time.Second)
		page, resp, err := client.Apps.ListHookDeliveries(call, options)
		cancel()
		if err != nil {
			return nil, err
		}
		for _, attempt := range page {
			id, status := attempt.GetGUID(), attempt.GetStatusCode()
			if attempts[id]++; attempts[id] == 1 && attempt.GetDeliveredAt().After(since) {
				latest = append(latest, attempt)
			}
			// What was refused as malformed or too large would be refused again.
			succeeded[id] = succeeded[id] || status/100 == 2 || status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge
		}
		if options.Cursor = resp.Cursor; resp.Cursor == "" || len(page) == 0 || page[len(page)-1].GetDeliveredAt().Before(since) {
			break
		}
	}
	latest = slices.DeleteFunc(latest, func(d *gogithub.HookDelivery) bool {
		return succeeded[d.GetGUID()] || attempts[d.GetGUID()] >= maxAttempts
	})
	// Only its event can tell a deleted repository from lost access; a check finds everything else.
	var first, rest []*gogithub.HookDelivery
	for _, d := range latest {
		if d.GetEvent() == "repository" {
			first = append(first, d)
		} else {
			rest = append(rest, d)
		}
	}
	return append(first, rest...), nil
}
