package api

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/inspect"
)

// ErrParameter marks the error of a parameter that cannot be read.
var ErrParameter = errors.New("bad parameter")

func badParameter(name, want string) error {
	return fmt.Errorf("%w: %s must be %s", ErrParameter, name, want)
}

// parsePage reads cursor and limit.
func parsePage(query url.Values) (page Page, err error) {
	page = Page{Cursor: query.Get("cursor"), Limit: DefaultLimit}
	if query.Has("limit") {
		page.Limit, _ = strconv.Atoi(query.Get("limit"))
	}
	if page.Limit < 1 || page.Limit > MaxLimit {
		return page, badParameter("limit", fmt.Sprint("from 1 to ", MaxLimit))
	}
	return page, nil
}

// ParseShow reads show.
func ParseShow(query url.Values) (inspect.Show, error) {
	show := inspect.Show(query.Get("show"))
	if !slices.Contains([]inspect.Show{"", inspect.ShowDropped, inspect.ShowFailed, inspect.ShowLeaving}, show) {
		return "", badParameter("show", "dropped, failed or leaving")
	}
	return show, nil
}

func parseTime(query url.Values, name string, into *time.Time) (err error) {
	if *into, err = time.Parse(time.RFC3339, query.Get(name)); err != nil && query.Has(name) {
		return badParameter(name, "a time such as 2026-01-31T14:00:00Z")
	}
	return nil
}

func parseSequence(query url.Values, name string, into *uint64) (err error) {
	if *into, err = strconv.ParseUint(query.Get(name), 10, 64); err != nil && query.Has(name) {
		return badParameter(name, "a sequence number")
	}
	return nil
}

func parseHistoryQuery(query url.Values) (q history.Query, err error) {
	q = history.Query{Set: query.Get("set"), Application: strings.TrimSpace(query.Get("application"))}
	if q.Deleted, err = strconv.ParseBool(query.Get("deleted")); err != nil && query.Has("deleted") {
		return q, badParameter("deleted", "true or false")
	}
	err = parseTime(query, "since", &q.Since)
	return q, err
}

func parseEventQuery(query url.Values) (inspect.EventQuery, error) {
	q := inspect.EventQuery{Deliveries: query["delivery"], Repos: query["repo"]}
	err := errors.Join(parseTime(query, "since", &q.Since), parseTime(query, "until", &q.Until),
		parseSequence(query, "first", &q.First), parseSequence(query, "last", &q.Last))
	return q, err
}

func withTimes(query url.Values, times map[string]time.Time) url.Values {
	for name, at := range times {
		if !at.IsZero() {
			query.Set(name, at.Format(time.RFC3339Nano))
		}
	}
	return query
}

func formatHistoryQuery(q history.Query) url.Values {
	query := url.Values{"set": {q.Set}, "application": {q.Application}, "deleted": {strconv.FormatBool(q.Deleted)}}
	return withTimes(query, map[string]time.Time{"since": q.Since})
}

func formatEventQuery(q inspect.EventQuery) url.Values {
	query := url.Values{
		"delivery": q.Deliveries, "repo": q.Repos, "first": {fmt.Sprint(q.First)}, "last": {fmt.Sprint(q.Last)},
	}
	return withTimes(query, map[string]time.Time{"since": q.Since, "until": q.Until})
}
