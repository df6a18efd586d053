package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
)

type wireRepo struct {
	ID            fact.RepoID
	Name          string
	Owner         struct{ Login string }
	DefaultBranch string `json:"default_branch"`
	SSHURL        string `json:"ssh_url"`
	CloneURL      string `json:"clone_url"`
	Topics        []string
	Archived      bool
}

func (r wireRepo) fact() fact.Repository {
	return fact.Repository{
		ID: r.ID, Owner: r.Owner.Login, Name: r.Name, DefaultBranch: r.DefaultBranch,
		SSHURL: r.SSHURL, CloneURL: r.CloneURL, Topics: r.Topics, Archived: r.Archived,
	}
}

func repoPath(repo fact.Repo) string { return "repos/" + escape(repo.Owner, repo.Name) }

func (r read) repos(ctx context.Context, key fact.Repos) (fact.RepoList, error) {
	if previous, _ := r.last.(fact.RepoList); len(r.items) > 0 {
		if updated, complete := r.updateRepos(ctx, key.Org, slices.Clone(previous)); complete {
			return updated, nil
		}
	}
	path := "orgs/" + escape(key.Org) + "/repos?sort=created&direction=asc&"
	found, err := list(ctx, r, path, func(repo wireRepo) fact.RepoID { return repo.ID })
	repos := make(fact.RepoList, len(found))
	for i, repo := range found {
		repos[i] = repo.fact()
	}
	slices.SortFunc(repos, func(a, b fact.Repository) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(repos, func(a, b fact.Repository) bool { return a.ID == b.ID }), err
}

// updateRepos adds and replaces. That a repository has left, only a complete list can say.
func (r read) updateRepos(ctx context.Context, org string, repos fact.RepoList) (fact.RepoList, bool) {
	for _, name := range r.items {
		found, _, err := get[wireRepo](ctx, r.once(), repoPath(fact.Repo{Owner: org, Name: name}))
		tookName := slices.ContainsFunc(repos, func(other fact.Repository) bool {
			return other.ID != found.ID && strings.EqualFold(other.Name, found.Name)
		})
		if err != nil || tookName || !strings.EqualFold(found.Owner.Login, org) {
			return nil, false
		}
		if i, listed := repos.Find(found.ID); listed {
			repos[i] = found.fact()
		} else {
			repos = slices.Insert(repos, i, found.fact())
		}
	}
	return repos, true
}

// confirmAbsence is called after a 404, which means "absent" only while the repository itself can be read.
func (r read) confirmAbsence(ctx context.Context, repo fact.Repo) (wireRepo, error) {
	found, _, err := get[wireRepo](ctx, r, repoPath(repo))
	if errors.Is(err, errNotFound) {
		err = fmt.Errorf("%w: it is deleted, or the credential has lost access", source.ErrListOutdated)
	}
	return found, err
}

type wireBranch struct {
	Name   string
	Commit struct{ SHA string }
}

func (r read) branches(ctx context.Context, key fact.Branches) (fact.BranchList, error) {
	previous, _ := r.last.(fact.BranchList)
	branches, changed := fact.BranchList{}, r.items
	if key.Default != "" {
		changed = []string{key.Default}
	} else if len(changed) == 0 {
		found, err := list(ctx, r, repoPath(key.Repo)+"/branches?", func(b wireBranch) string { return b.Name })
		if errors.Is(err, errNotFound) {
			err = fmt.Errorf("%w: %w", source.ErrListOutdated, err)
		}
		for _, branch := range found {
			branches[branch.Name] = branch.Commit.SHA
		}
		r.forget("/branches/")
		return branches, err
	}
	maps.Copy(branches, previous)
	for _, name := range changed {
		found, _, err := get[wireBranch](ctx, r, repoPath(key.Repo)+"/branches/"+escape(strings.Split(name, "/")...))
		switch {
		case err == nil && found.Commit.SHA == "":
			return nil, errors.New("GitHub's answer named no commit")
		case err == nil && found.Name == name: // a renamed branch redirects
			branches[name] = found.Commit.SHA
			continue
		case err != nil && !errors.Is(err, errNotFound):
			return nil, err
		}
		repo, err := r.confirmAbsence(ctx, key.Repo)
		if err == nil && key.Default != "" && repo.DefaultBranch != key.Default {
			err = fmt.Errorf("%w: its default branch is now %s", source.ErrListOutdated, repo.DefaultBranch)
		}
		if err != nil {
			return nil, err
		}
		delete(branches, name)
	}
	return branches, nil
}

// anything decodes from any JSON.
type anything struct{}

func (*anything) UnmarshalJSON([]byte) error { return nil }

func (r read) hasPath(ctx context.Context, key fact.Path) (fact.Answer, error) {
	if strings.Contains(key.Path, "..") {
		return false, errors.New(`a path must not contain ".."`)
	}
	contents := repoPath(key.Repo) + "/contents/" + escape(strings.Split(key.Path, "/")...)
	_, _, err := get[anything](ctx, r.once(), contents+"?ref="+url.QueryEscape(key.Commit))
	if errors.Is(err, errNotFound) {
		_, err = r.once().confirmAbsence(ctx, key.Repo)
		return false, err
	}
	return err == nil, err
}
