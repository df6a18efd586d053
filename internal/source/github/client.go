package github

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	gogithub "github.com/google/go-github/v53/github"
	"golang.org/x/time/rate"

	"github.com/deltaset/deltaset/internal/fact"
)

// A Client calls GitHub with one credential, within its budget.
type Client struct {
	rest *gogithub.Client
	auth *authenticator
	bulk *bulkReader
	// login is whose token this is, once a comment has needed to know.
	login        atomic.Pointer[string]
	commentReads *rate.Limiter
	// lastUsed is guarded by the pool.
	lastUsed time.Time
}

func newClient(cred credential, base *url.URL, options Options) *Client {
	auth := &authenticator{credential: cred, base: base, next: onlyTo{base, options.Transport}, clock: options.Clock}
	budget := newBudget(auth, cred.label, options)
	c := &Client{rest: restClient(base, budget), auth: auth}
	c.bulk, c.commentReads = newBulkReader(c, budget), rate.NewLimiter(commentReadRate, commentReadBurst)
	return c
}

// A read is one reading of a fact. With items, it need read only those.
type read struct {
	*Client
	// answers are those that the fact was made from, by path, so that this read can be conditional.
	answers map[string]answer
	last    fact.Value
	items   []string
}

// forget drops the answers about single items, which would pile up.
func (r read) forget(pathPart string) {
	maps.DeleteFunc(r.answers, func(path string, _ answer) bool { return strings.Contains(path, pathPart) })
}

// once returns a read that remembers nothing.
func (r read) once() read { return read{Client: r.Client, answers: map[string]answer{}} }

type answer struct {
	etag    string
	decoded any
	hasNext bool
	// unchanged says that GitHub has just confirmed it.
	unchanged bool
}

// get makes one conditional request. The result is shared with r.answers and must not be changed.
func get[T any](ctx context.Context, r read, path string) (T, answer, error) {
	var decoded *T
	var none T
	req, err := r.rest.NewRequest(http.MethodGet, path, nil)
	if err != nil {
		return none, answer{}, err
	}
	known := r.answers[path]
	if known.etag != "" {
		req.Header.Set("If-None-Match", known.etag)
	}
	resp, err := r.rest.Do(ctx, req, &decoded)
	switch status := statusOf(resp); {
	case status == http.StatusNotModified && known.etag != "":
		known.unchanged = true
		return known.decoded.(T), known, nil
	case status == http.StatusNotFound && !strings.Contains(err.Error(), "No commit found"):
		return none, answer{}, errNotFound
	case err != nil:
		return none, answer{}, failureOf(resp, err)
	case decoded == nil:
		return none, answer{}, errors.New("GitHub's answer was empty")
	}
	known = answer{etag: resp.Header.Get("ETag"), decoded: *decoded, hasNext: resp.NextPage != 0}
	r.answers[path] = known
	return *decoded, known, nil
}

const (
	pageSize  = 100
	maxPages  = 2000
	maxPasses = 5
)

// list reads all pages of a list. Pages shift when an item goes during the walk, which would hide another,
// so a list of several pages counts only when a second pass finds the same items.
func list[T any, ID comparable](ctx context.Context, r read, path string, idOf func(T) ID) ([]T, error) {
	var before []T
	for range maxPasses {
		var items []T
		pages, unchanged := 0, true
		for more := true; more; {
			pages++
			if pages > maxPages {
				return nil, fmt.Errorf("the list has over %d items", maxPages*pageSize)
			}
			page, about, err := get[[]T](ctx, r, fmt.Sprintf("%sper_page=%d&page=%d", path, pageSize, pages))
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(page, func(item T) bool { return idOf(item) == *new(ID) }) {
				return nil, errors.New("GitHub's list has an item with no id")
			}
			items, unchanged = append(items, page...), unchanged && about.unchanged
			// A full last page keeps its ETag when a new page begins after it.
			more = about.hasNext || len(page) == pageSize
		}
		sameIDs := before != nil && slices.EqualFunc(before, items, func(a, b T) bool { return idOf(a) == idOf(b) })
		if pages == 1 || unchanged || sameIDs {
			return items, nil
		}
		before = items
	}
	return nil, errors.New("the list kept changing while it was read")
}

// escape makes each name one segment of a path, whatever it holds.
func escape(names ...string) string {
	segments := make([]string, len(names))
	for i, name := range names {
		segments[i] = url.PathEscape(name)
		if name == "." || name == ".." {
			segments[i] = strings.Repeat("%2E", len(name))
		}
	}
	return strings.Join(segments, "/")
}
