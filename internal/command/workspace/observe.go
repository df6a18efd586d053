package workspace

import (
	"context"
	"errors"
	"sync"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
)

// observations are the lists that a forge gave during an evaluation, which show what a credential can see.
type observations struct {
	mu    sync.Mutex
	lists map[fact.Key]fact.Value
}

func (o *observations) put(key fact.Key, value fact.Value) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.lists[key] = value
}

func (o *observations) get(key fact.Key) fact.Value {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.lists[key]
}

type observedSource struct {
	source.Source
	into *observations
}

func (s observedSource) Reader(key fact.Key) *source.Reader {
	inner := s.Source.Reader(key)
	_, isRepos := key.(fact.Repos)
	_, isPulls := key.(fact.Pulls)
	if inner == nil || !isRepos && !isPulls {
		return inner
	}
	reader := *inner
	reader.Read = func(ctx context.Context, last fact.Value, items []string) (fact.Value, error) {
		value, err := inner.Read(ctx, last, items)
		if err == nil {
			s.into.put(key, value)
		}
		return value, err
	}
	if inner.ReadInBulk != nil {
		reader.ReadInBulk = func(ctx context.Context, last fact.Value) fact.Value {
			value := inner.ReadInBulk(ctx, last)
			if value != nil {
				s.into.put(key, value)
			}
			return value
		}
	}
	if inner.ReadEntry != nil {
		reader.ReadEntry = func(ctx context.Context, repo string) (fact.Repository, error) {
			entry, err := inner.ReadEntry(ctx, repo)
			if errors.Is(err, fact.ErrUnreadable) { // an entry that is found does not depend on who asks
				s.into.put(key, fact.RepoList{})
			}
			return entry, err
		}
	}
	return &reader
}
