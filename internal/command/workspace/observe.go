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
	// gitLabNames are those of the projects that were listed.
	gitLabNames map[fact.RepoID]string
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

// NameOf returns the owner/name of a repository, or "" if a generator gave its id and nothing that was read names it.
func (w *Workspace) NameOf(repo fact.Repo) string {
	if !repo.IsID() {
		return repo.FullName()
	}
	w.observed.mu.Lock()
	defer w.observed.mu.Unlock()
	if pulls, _ := w.observed.lists[fact.Pulls{Repo: repo}].(fact.PullList); len(pulls.Open) > 0 {
		return pulls.Open[0].Repository
	}
	return w.observed.gitLabNames[fact.RepoID(repo.Name)]
}

// putNames notes what the ids of a list stand for.
func (o *observations) putNames(key fact.Key, repos fact.RepoList) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, repo := range repos {
		if key.(fact.Repos).Access.Forge == fact.GitLab {
			o.gitLabNames[repo.ID] = repo.FullName()
		}
	}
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
		if repos, _ := value.(fact.RepoList); err == nil {
			s.into.put(key, value)
			s.into.putNames(key, repos)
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
			} else if err == nil {
				s.into.putNames(key, fact.RepoList{entry})
			}
			return entry, err
		}
	}
	return &reader
}
