// Package forge is what reading GitHub and the other forges has in common: conditional requests, paging, errors, and
// how an event corrects a fact. Each forge is a package that implements API.
package forge

import (
	"context"
	"maps"
	"net/url"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
)

// A Getter makes requests with one credential.
type Getter interface {
	// Get decodes the answer for a path, unless that still has the ETag.
	Get(ctx context.Context, path, etag string, into any) (Reply, error)
}

// A Reply is what the headers of an answer say.
type Reply struct {
	ETag string
	// Next is set if they announce a further page. Total is the length of the whole list, if they give it.
	Next      string
	Total     int
	Unchanged bool
}

// A Read is one reading of a fact.
type Read struct {
	Getter
	// answers are those that the fact was made from, by path, so that the next read can be conditional.
	answers map[string]answer
	// Last is the last known value. With Items, only those need be read.
	Last  fact.Value
	Items []string
	// firstPage ends every list there.
	firstPage bool
}

type answer struct {
	Reply
	decoded any
}

// NewRead returns a Read that remembers nothing.
func NewRead(from Getter) Read { return Read{Getter: from, answers: map[string]answer{}} }

// Once returns a Read whose answers are not kept.
func (r Read) Once() Read { return NewRead(r.Getter) }

// forgetItems drops the answers about single items, which would pile up.
func (r Read) forgetItems() {
	maps.DeleteFunc(r.answers, func(path string, _ answer) bool { return !strings.Contains(path, "page=") })
}

// Get makes one conditional request. The result is shared with later reads, and must not be changed.
func Get[T any](ctx context.Context, r Read, path string) (T, Reply, error) {
	var decoded *T
	var none T
	known := r.answers[path]
	reply, err := r.Get(ctx, path, known.ETag, &decoded)
	switch {
	case err != nil:
		return none, Reply{}, err
	case reply.Unchanged:
		known.Unchanged = true
		return known.decoded.(T), known.Reply, nil
	case decoded == nil:
		return none, Reply{}, ErrEmpty
	case reply.ETag != "":
		r.answers[path] = answer{Reply: reply, decoded: *decoded}
	}
	return *decoded, reply, nil
}

// Anything decodes from any JSON.
type Anything struct{}

// UnmarshalJSON does nothing.
func (*Anything) UnmarshalJSON([]byte) error { return nil }

// Each converts the items that a read gave.
func Each[T, U any](items []T, convert func(T) U) (converted []U) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// Escape makes each name one segment of a path, whatever it holds.
func Escape(names ...string) string {
	segments := make([]string, len(names))
	for i, name := range names {
		segments[i] = url.PathEscape(name)
		if name == "." || name == ".." {
			segments[i] = strings.Repeat("%2E", len(name))
		}
	}
	return strings.Join(segments, "/")
}

// EscapePath is Escape for a name whose slashes part segments.
func EscapePath(name string) string { return Escape(strings.Split(name, "/")...) }
