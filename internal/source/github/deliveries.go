package github

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	gogithub "github.com/google/go-github/v53/github"

	"github.com/deltaset/deltaset/internal/source/budget"
)

const (
	// deliveriesKept is how long GitHub can send a delivery again.
	deliveriesKept = 3 * 24 * time.Hour
	// An attempt can be listed minutes late, so each sweep looks back beyond the one before.
	listingDelay = 15 * time.Minute
	// maxFollowed bounds memory, and is more than could be sent again before it expires at the default interval.
	maxFollowed = 200_000
)

// A deliveryLog is what has been read of the App's log, in which each attempt is a row and the newest comes first.
type deliveryLog struct {
	followed   map[string]*delivery // by GUID, until they expire: those that failed or were sent again
	unfollowed int                  // failed deliveries for which there was no room
	unread     []span               // the newest last
	lastRead   time.Time

	pagesPerRead, maxFollowed int
}

// A span is a part of the log that is yet to be read.
type span struct {
	cursor         string // empty for the top of the log
	newest, oldest time.Time
}

// A delivery is one webhook with its attempts.
type delivery struct {
	guid         string
	rows         []int64   // the ids of its listed attempts
	attempts     int       // with those that were asked for and are not listed yet
	first, asked time.Time // of its oldest row, and of the last request to send it again
	counted      bool      // its first attempt has been read, and so have all that came after
	ofRepository bool
	malformed    bool // the receiver would refuse it again
	settled      bool // it has arrived, or was given up
}

func (d *delivery) newestRow() int64 { return slices.Max(d.rows) }

func newDeliveryLog() deliveryLog {
	return deliveryLog{followed: map[string]*delivery{}, pagesPerRead: pagesPerSweep, maxFollowed: maxFollowed}
}

// dropExpired returns the spans that it is too late to read.
func (l *deliveryLog) dropExpired(now time.Time) (expired []span) {
	for len(l.unread) > 0 && now.Sub(l.unread[0].newest) > deliveriesKept {
		expired, l.unread = append(expired, l.unread[0]), l.unread[1:]
	}
	return expired
}

// read takes in the rows that are new, and then goes on where earlier reads stopped.
func (l *deliveryLog) read(ctx context.Context, app *REST, now time.Time) error {
	expiry := now.Add(-deliveriesKept)
	if n := len(l.unread); n > 0 && l.unread[n-1].cursor == "" {
		l.unread[n-1].newest = now
	} else if l.lastRead.IsZero() {
		l.unread = append(l.unread, span{newest: now, oldest: expiry})
	} else {
		l.unread = append(l.unread, span{newest: now, oldest: l.lastRead.Add(-listingDelay)})
	}
	l.lastRead = now

	for pages := 0; pages < l.pagesPerRead && len(l.unread) > 0; pages++ {
		s := &l.unread[len(l.unread)-1]
		call, cancel := context.WithTimeout(ctx, budget.RequestTimeout)
		rows, resp, err := app.Apps.ListHookDeliveries(call, &gogithub.ListCursorOptions{PerPage: pageSize, Cursor: s.cursor})
		cancel()
		if status := statusOf(resp); status == http.StatusBadRequest || status == http.StatusUnprocessableEntity {
			s.cursor = "" // GitHub does not say how long a cursor lasts
		}
		if err != nil {
			return fmt.Errorf("listing the App's deliveries: %w", err)
		}
		for _, row := range rows {
			s.newest = row.GetDeliveredAt().Time
			if s.newest.After(expiry) {
				l.add(row)
			}
		}
		s.cursor = resp.Cursor
		if s.cursor == "" || len(rows) == 0 || s.newest.Before(s.oldest) || s.newest.Before(expiry) {
			l.unread = l.unread[:len(l.unread)-1]
		}
	}
	return nil
}

func (l *deliveryLog) add(row *gogithub.HookDelivery) {
	status, at, isFirst := row.GetStatusCode(), row.GetDeliveredAt().Time, !row.GetRedelivery()
	d := l.followed[row.GetGUID()]
	if d == nil {
		if isFirst && status/100 == 2 {
			return
		}
		// A later attempt is always kept, or its delivery's count would be too low.
		if isFirst && len(l.followed) >= l.maxFollowed {
			l.unfollowed++
			return
		}
		d = &delivery{guid: row.GetGUID(), first: at, ofRepository: row.GetEvent() == "repository"}
		l.followed[d.guid] = d
	}
	if !slices.Contains(d.rows, row.GetID()) {
		d.rows = append(d.rows, row.GetID())
	}
	if at.Before(d.first) {
		d.first = at
	}
	d.attempts = max(d.attempts, len(d.rows))
	d.counted = d.counted || isFirst
	d.malformed = d.malformed || status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge
	d.settled = d.settled || status/100 == 2
}
