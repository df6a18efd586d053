package github

import (
	"context"
	"net/http"
	"time"

	gogithub "github.com/google/go-github/v53/github"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/clock"
)

const (
	// DeliveriesKept is how long GitHub can send a delivery again.
	DeliveriesKept = 3 * 24 * time.Hour
	maxAttempts    = 5
	// Beyond this, the periodic checks are the cheaper way to catch up.
	maxDeliveryPages, maxRedeliveries = 200, 500
)

// Redeliver asks GitHub to send again the App's deliveries that have failed since a time, and counts them.
func Redeliver(ctx context.Context, app *REST, since time.Time, count prometheus.Counter, log zerolog.Logger) error {
	failed, err := failedDeliveries(ctx, app, since)
	if err != nil {
		return err
	}
	for i, delivery := range failed[:min(len(failed), maxRedeliveries)] {
		if i > 0 {
			clock.Sleep(ctx, nil, time.Second) // GitHub asks for a second between writes
		}
		call, cancel := context.WithTimeout(ctx, requestTimeout)
		_, resp, err := app.Apps.RedeliverHookDelivery(call, delivery.GetID())
		cancel()
		switch statusOf(resp) {
		case http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity:
			// It may have become too old, and must not hold up the others in every sweep.
			log.Warn().Err(err).Str("delivery", delivery.GetGUID()).Msg("GitHub will not deliver a failed webhook again")
			continue
		}
		if err != nil && statusOf(resp) != http.StatusAccepted {
			return err
		}
		count.Inc()
		log.Info().Str("delivery", delivery.GetGUID()).Msg("asked GitHub to deliver a failed webhook again")
	}
	return nil
}

// failedDeliveries returns the latest attempt of each delivery that has never succeeded.
func failedDeliveries(ctx context.Context, app *REST, since time.Time) (failed []*gogithub.HookDelivery, _ error) {
	var latest, ofRepositories []*gogithub.HookDelivery
	attempts, settled := map[string]int{}, map[string]bool{}
	options := &gogithub.ListCursorOptions{PerPage: pageSize}
	for range maxDeliveryPages {
		call, cancel := context.WithTimeout(ctx, requestTimeout)
		page, resp, err := app.Apps.ListHookDeliveries(call, options)
		cancel()
		if err != nil {
			return nil, err
		}
		for _, attempt := range page {
			id, status := attempt.GetGUID(), attempt.GetStatusCode()
			attempts[id]++
			if attempts[id] == 1 && attempt.GetDeliveredAt().After(since) {
				latest = append(latest, attempt)
			}
			// What was refused as malformed or too large would be refused again.
			hopeless := status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge
			settled[id] = settled[id] || status/100 == 2 || hopeless || attempts[id] >= maxAttempts
		}
		options.Cursor = resp.Cursor
		if resp.Cursor == "" || len(page) == 0 || page[len(page)-1].GetDeliveredAt().Before(since) {
			break
		}
	}
	for _, delivery := range latest {
		switch {
		case settled[delivery.GetGUID()]:
		case delivery.GetEvent() == "repository":
			ofRepositories = append(ofRepositories, delivery)
		default:
			failed = append(failed, delivery)
		}
	}
	// Only its event can tell a deleted repository from lost access, so those come first. A check finds everything else.
	return append(ofRepositories, failed...), nil
}
