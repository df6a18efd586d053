package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/inspect"
)

// A Client fetches whole lists, page by page.
type Client struct {
	// URL is that of the page.
	URL *url.URL
}

// ErrUnreachable marks the error of an address at which no deltaset answers.
var ErrUnreachable = errors.New("deltaset's API cannot be reached")

// eachPage calls take for every page, until it returns no cursor.
func eachPage[T any](ctx context.Context, c Client, path string, query url.Values, take func(T) (next string)) error {
	query.Set("limit", strconv.Itoa(MaxLimit))
	for {
		address := c.URL.JoinPath(prefix, path)
		address.RawQuery = query.Encode()
		page, err := get[T](ctx, address)
		if err != nil {
			return err
		}
		if query.Set("cursor", take(page)); query.Get("cursor") == "" {
			return nil
		}
	}
}

func get[T any](ctx context.Context, address *url.URL) (answer T, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return answer, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return answer, fmt.Errorf("%w: %w", ErrUnreachable, errors.Unwrap(err))
	}
	defer resp.Body.Close()
	var failed failure
	decoder := json.NewDecoder(resp.Body)
	decoder.UseNumber() // an id among the parameters must keep its digits
	switch {
	case resp.StatusCode == http.StatusOK && decoder.Decode(&answer) == nil:
		return answer, nil
	case resp.StatusCode == http.StatusOK || decoder.Decode(&failed) != nil || failed.Error == "":
		return answer, fmt.Errorf("%w: %s answers %s, and not as deltaset does; check the address, and any proxy before it",
			ErrUnreachable, address.Host, resp.Status)
	case failed.Error == ErrSilent.Error():
		return answer, ErrSilent
	}
	return answer, errors.New(failed.Error)
}

// Status is Service.Status.
func (c Client) Status(ctx context.Context, set string) (all inspect.Status, err error) {
	sets := []inspect.Set{}
	err = eachPage(ctx, c, "status", url.Values{"set": {set}}, func(page inspect.Status) string {
		all, sets = page, append(sets, page.Sets...)
		return page.Next
	})
	all.Sets = sets
	return all, err
}

// Quotas is Service.Quotas.
func (c Client) Quotas(ctx context.Context) (all inspect.Quotas, err error) {
	quotas := []inspect.Quota{}
	err = eachPage(ctx, c, "quota", url.Values{}, func(page inspect.Quotas) string {
		all, quotas = page, append(quotas, page.Quotas...)
		return page.Next
	})
	all.Quotas = quotas
	return all, err
}

// Explain is Service.Explain.
func (c Client) Explain(ctx context.Context, about string) (all inspect.Rows, err error) {
	rows := []inspect.Row{}
	err = eachPage(ctx, c, "explain", url.Values{"subject": {about}}, func(page inspect.Rows) string {
		if !page.Missing.Any() {
			page.Missing = all.Missing
		}
		all, rows = page, append(rows, page.Rows...)
		return page.Next
	})
	all.Rows = rows
	return all, err
}

// History returns the newest entries, oldest first, and whether there are more. A limit of zero is none.
func (c Client) History(
	ctx context.Context, chosen history.Query, limit int,
) (found []history.Entry, more bool, err error) {
	limit = cmp.Or(limit, 1<<31-1)
	err = eachPage(ctx, c, "history", formatHistoryQuery(chosen), func(page inspect.History) string {
		if found = append(found, page.Entries...); len(found) > limit {
			found, more = found[:limit], true
			return ""
		}
		return page.Next
	})
	slices.Reverse(found)
	return found, more, err
}

// Events returns them oldest first.
func (c Client) Events(ctx context.Context, chosen inspect.EventQuery) (events []Event, err error) {
	err = eachPage(ctx, c, "events", formatEventQuery(chosen), func(page Events) string {
		events = append(events, page.Events...)
		return page.Next
	})
	slices.Reverse(events)
	return events, err
}
