package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/source/budget"
)

const (
	maxAttempts = 5 // the first included
	// What a sweep leaves undone, the next one does.
	pagesPerSweep, redeliveriesPerSweep = 200, 500
)

// Why a failed delivery is given up.
const (
	lostToAge      = "GitHub keeps a delivery for only 3 days"
	lostToAttempts = "5 attempts failed; deltaset doctor checks the webhook's address and secret"
	lostToGitHub   = "GitHub refused to deliver it again"
	lostToReceiver = "the receiver refused it as malformed or too large"
	lostToMemory   = "too many other failed deliveries are being followed"
)

// A Redeliverer asks GitHub to send again the App's deliveries that failed. It is for one goroutine.
//
// It stores nothing: after a restart, it counts each delivery's attempts in GitHub's log before it asks for another.
type Redeliverer struct {
	clock      clock.Clock
	count      prometheus.Counter
	log        zerolog.Logger
	deliveries deliveryLog
	perSweep   int
}

// NewRedeliverer returns a Redeliverer that counts each redelivery. The clock may be nil.
func NewRedeliverer(c clock.Clock, count prometheus.Counter, log zerolog.Logger) *Redeliverer {
	return &Redeliverer{
		clock: clock.OrReal(c), count: count, log: log, deliveries: newDeliveryLog(), perSweep: redeliveriesPerSweep,
	}
}

// Sweep reads on in the App's delivery log, asks for the failed deliveries, and logs those that it gives up.
func (r *Redeliverer) Sweep(ctx context.Context, app *REST) error {
	now := r.clock.Now()
	for _, s := range r.deliveries.dropExpired(now) {
		r.log.Warn().Time("from", s.oldest).Time("to", s.newest).
			Msg("GitHub dropped this part of its delivery log before it could be read. " + cureOfLoss)
	}
	// A page that cannot be read must not hold up the deliveries that are known.
	readErr := r.deliveries.read(ctx, app, now)
	due, lost := r.triage(now)
	waiting, askErr := r.redeliver(ctx, app, due, lost)
	for reason, count := range lost {
		r.log.Warn().Int("count", count).Str("reason", reason).Msg("gave up on failed webhooks. " + cureOfLoss)
	}
	if unread := len(r.deliveries.unread) > 0; waiting > 0 || unread {
		r.log.Info().Int("waiting", waiting).Bool("unread", unread).
			Msg("the recovery of failed webhooks goes on in the next sweep")
	}
	return errors.Join(readErr, askErr)
}

const cureOfLoss = "The periodic checks will find the changes, and a restart finds them at once; " +
	"the Applications of a repository that was deleted meanwhile wait for deltaset approve"

// triage returns the deliveries to ask for, most urgent first, and counts by reason those that it gives up.
func (r *Redeliverer) triage(now time.Time) (due []*delivery, lost map[string]int) {
	lost = map[string]int{}
	if n := r.deliveries.unfollowed; n > 0 {
		lost[lostToMemory], r.deliveries.unfollowed = n, 0
	}
	for guid, d := range r.deliveries.followed {
		expired := now.Sub(d.first) > deliveriesKept
		if expired {
			delete(r.deliveries.followed, guid)
		}
		var reason string
		switch {
		case d.settled:
		case expired, !d.counted && len(r.deliveries.unread) == 0:
			reason = lostToAge
		case !d.counted: // its earlier attempts are in what is yet to be read
		case d.attempts > len(d.rows) && now.Sub(d.asked) < listingDelay: // the last one may have succeeded
		case d.malformed:
			reason = lostToReceiver
		case d.attempts >= maxAttempts:
			reason = lostToAttempts
		default:
			due = append(due, d)
		}
		if reason != "" {
			d.settled = true
			lost[reason]++
		}
	}
	slices.SortFunc(due, func(a, b *delivery) int {
		// Only its event can tell a deleted repository from lost access. A check finds everything else.
		if a.ofRepository != b.ofRepository {
			if a.ofRepository {
				return -1
			}
			return 1
		}
		// Those that keep failing must not take the turn of the rest.
		return cmp.Or(cmp.Compare(a.attempts, b.attempts), cmp.Compare(b.newestRow(), a.newestRow()))
	})
	return due, lost
}

// redeliver returns how many deliveries it did not get to, and adds to lost those that GitHub refuses.
func (r *Redeliverer) redeliver(ctx context.Context, app *REST, due []*delivery, lost map[string]int) (int, error) {
	for i, d := range due {
		// GitHub asks for a second between writes.
		if i == r.perSweep || i > 0 && !clock.Sleep(ctx, r.clock, time.Second) {
			return len(due) - i, ctx.Err()
		}
		call, cancel := context.WithTimeout(ctx, budget.RequestTimeout)
		_, resp, err := app.Apps.RedeliverHookDelivery(call, d.newestRow())
		cancel()
		status := statusOf(resp)
		if status/100 != 4 { // with no clear refusal, GitHub may have acted
			d.attempts, d.asked = d.attempts+1, r.clock.Now()
		}
		switch {
		case status == http.StatusBadRequest, status == http.StatusNotFound, status == http.StatusUnprocessableEntity:
			d.settled = true
			lost[lostToGitHub]++
			r.log.Warn().Err(err).Str("delivery", d.guid).Msg("GitHub will not deliver a failed webhook again")
		case err != nil && status != http.StatusAccepted:
			return len(due) - i, fmt.Errorf("asking for the delivery %s: %w", d.guid, err)
		default:
			r.count.Inc()
			r.log.Info().Str("delivery", d.guid).Msg("asked GitHub to deliver a failed webhook again")
		}
	}
	return 0, nil
}
