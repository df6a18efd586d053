// Package source is what the worker knows of the things that it reads from. Each of them is a package beneath this one.
package source

import (
	"context"
	"errors"
	"path"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
)

// A Source reads facts from one kind of host. It is safe for concurrent use.
type Source interface {
	// Reader returns what reads a key, or nil if the key is another source's.
	Reader(key fact.Key) *Reader
	// Topics says which keys an event may have changed: those filed under these topics, if their Readers agree.
	// It is called once for each event, before any read that follows from it.
	Topics(event *fact.Event) []Topic
}

// A Reader is all that is known about one key. Only Read is required, and only the functions with a context may wait.
type Reader struct {
	// Read is called one call at a time, with the last known value if there is one. Given items, it may read only those.
	Read func(ctx context.Context, last fact.Value, items []string) (fact.Value, error)
	// ReadInBulk reads all of the fact in one request with many others, or returns nil to leave it to Read.
	ReadInBulk func(ctx context.Context, last fact.Value) fact.Value
	// ReadEntry reads the entry that an account's list has for the repository owner/name. It may run beside Read.
	ReadEntry func(ctx context.Context, repo string) (fact.Repository, error)
	// Paced says that reads which are not Live wait their turn, which can take long.
	Paced bool
	// Uses reports whether the fact is read with, or from, a Kubernetes object that has changed.
	Uses func(inputs.Change) bool
	// Final reports whether a value can never change, as when a commit id fixes it.
	Final func(fact.Value) bool

	// Topics is where events find the key. TopicOf adds one that only a value can tell.
	Topics  []Topic
	TopicOf func(fact.Value) Topic
	// ChangedBy reports whether an event may have changed the fact, and which item of it. The empty item is all of it.
	// It is given the last known value, if there is one.
	ChangedBy func(event *fact.Event, last fact.Value) (item string, changed bool)
	// Serves, if set, reports whether an event of the fact's repository could be waiting for it.
	Serves func(*fact.Event) bool
	// Lags reports whether a value is older than an event that changed it.
	Lags func(fact.Value, *fact.Event) bool

	// The keys that share Siblings, one of their Topics, are all read when one has a change that no event announced.
	// The keys under List are read too when Read fails with ErrListOutdated. A list that does is read whole.
	Siblings, List Topic
}

// ErrListOutdated marks an error that a fresh list of the account's repositories would explain.
var ErrListOutdated = errors.New("the repository has changed")

// ErrLasting marks an error that is likely to stand until someone changes something, so that asking again is a waste.
var ErrLasting = errors.New("the refusal will last")

// A Topic is, on one host: a repository by name or by id, an account's list of repositories, or all of an account's
// facts. Names are in lower case. The zero Topic is none. For the API of a forge other than GitHub, Host stands for
// all servers of that forge.
type Topic struct {
	Host, Repo, List, Account string
	RepoID                    fact.RepoID
}

// RepoTopics returns the topics of a fact about the repository owner/name.
func RepoTopics(host, repo string) []Topic {
	return []Topic{{Host: host, Repo: repo}, {Host: host, Account: path.Dir(repo)}}
}

// EventTopics returns a host's topics of the repository that an event is about or, if there is none, of its account.
func EventTopics(host string, event *fact.Event) []Topic {
	if event.Repo == "" {
		return []Topic{{Host: host, Account: strings.ToLower(event.Account)}}
	}
	return []Topic{
		{Host: host, Repo: strings.ToLower(event.Repo)},
		{Host: host, Repo: strings.ToLower(event.FormerRepo)},
		{Host: host, RepoID: event.ID()},
	}
}

// ChangesAll reports whether an event may have changed every fact under its topics.
func ChangesAll(event *fact.Event) bool {
	if event.Repos != "" {
		return event.Repo != ""
	}
	return event.Kind == "repository" || event.Repo == ""
}

// A LimitError says that a forge must not be asked again before a time.
type LimitError struct {
	Forge string
	Until time.Time
}

func (e *LimitError) Error() string {
	return e.Forge + "'s rate limit is reached; reading goes on at " + e.Until.UTC().Format(time.TimeOnly) + " UTC"
}
