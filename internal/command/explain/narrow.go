package explain

import (
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"sync/atomic"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/subject"
)

// A narrowing makes a forge seem to have one repository, so that a question about it reads no other.
type narrowing struct {
	repo string
	// hid says that it has made a difference.
	hid atomic.Bool
}

var repoName = regexp.MustCompile(`^[\w.-]+/[\w.-]+$`)

// narrowingFor returns nil unless the subject could be a repository whose rows no other repository can change.
func narrowingFor(s subject.Subject, sets []*argo.Set) *narrowing {
	mayName := func(set *argo.Set) bool { return set.Namespace == s.Namespace } // NAMESPACE/NAME can be of any repository
	mayBeRepo := s.Pull != 0 || repoName.MatchString(s.Repo)
	if !mayBeRepo || slices.ContainsFunc(sets, hasMerge) || slices.ContainsFunc(sets, mayName) {
		return nil
	}
	return &narrowing{repo: s.Repo}
}

func hasMerge(set *argo.Set) bool {
	isMerge := func(g argo.Generator) bool { return g.Merge != nil }
	return slices.ContainsFunc(argo.AllGenerators(set.Spec.Generators), isMerge)
}

type narrowedSource struct {
	source.Source
	*narrowing
}

func (n *narrowing) apply(from source.Source) source.Source { return narrowedSource{from, n} }

func (s narrowedSource) Reader(key fact.Key) *source.Reader {
	reader := s.Source.Reader(key)
	if reader == nil {
		return nil
	}
	switch key := key.(type) {
	case fact.Repos:
		return s.hiding(func(ctx context.Context) (fact.Value, error) {
			if !key.MayHave(path.Dir(s.repo)) {
				return fact.RepoList{}, nil
			}
			repo, err := reader.ReadEntry(ctx, s.repo)
			if errors.Is(err, fact.ErrUnreadable) {
				return fact.RepoList{}, nil
			}
			return fact.RepoList{repo}, err
		})
	case fact.Pulls:
		if !key.Repo.IsID() && key.Repo.FullName() != s.repo {
			return s.hiding(func(context.Context) (fact.Value, error) { return fact.PullList{}, nil })
		}
	}
	return reader
}

func (n *narrowing) hiding(read func(context.Context) (fact.Value, error)) *source.Reader {
	n.hid.Store(true)
	return &source.Reader{
		Read: func(ctx context.Context, _ fact.Value, _ []string) (fact.Value, error) { return read(ctx) },
	}
}
