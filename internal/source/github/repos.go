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

// Repos reads an organisation's list. Given the previous list and the names of the repositories that changed, it reads only those.
func (c *Client) Repos(ctx context.Context, memory *Memory, org string, previous fact.RepoList, changed []string) (fact.RepoList, error) {
	if len(changed) > 0 {
		if updated, complete := c.updateRepos(ctx, org, previous, changed); complete {
			return updated, nil
		}
	}
	found, err := list(ctx, c, memory, "orgs/"+escape(org)+"/repos?sort=created&direction=asc&", func(r wireRepo) fact.RepoID { return r.ID })
	repos := make(fact.RepoList, len(found))
	for i, repo := range found {
		repos[i] = repo.fact()
	}
	slices.SortFunc(repos, func(a, b fact.Repository) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(repos, func(a, b fact.Repository) bool { return a.ID == b.ID }), err
}

// updateRepos adds and replaces. That a repository has left, only a complete list can say.
func (c *Client) updateRepos(ctx context.Context, org string, repos fact.RepoList, names []string) (fact.RepoList, bool) {
	repos = slices.Clone(repos)
	for _, name := range names {
		found, _, err := get[wireRepo](ctx, c, &Memory{}, repoPath(fact.Repo{Owner: org, Name: name}))
		tookName := slices.ContainsFunc(repos, func(r fact.Repository) bool { return r.ID != found.ID && strings.EqualFold(r.Name, found.Name) })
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
func (c *Client) confirmAbsence(ctx context.Context, memory *Memory, repo fact.Repo) (wireRepo, error) {
	found, _, err := get[wireRepo](ctx, c, memory, repoPath(repo))
	if errors.Is(err, errNotFound) {
		err = fmt.Errorf("%w: it is deleted, or the credential has lost access", source.ErrListOutdated)
	}
	return found, err
}

type wireBranch struct {
	Name   string
	Commit struct{ SHA string }
}

// Branches reads a list of branches. Given the previous list and the names of the branches that changed, it reads only those.
func (c *Client) Branches(ctx context.Context, memory *Memory, key fact.Branches, previous fact.BranchList, changed []string) (fact.BranchList, error) {
	branches := fact.BranchList{}
	if key.Default != "" {
		changed = []string{key.Default}
	} else if len(changed) == 0 {
		found, err := list(ctx, c, memory, repoPath(key.Repo)+"/branches?", func(b wireBranch) string { return b.Name })
		if errors.Is(err, errNotFound) {
			err = fmt.Errorf("%w: %w", source.ErrListOutdated, err)
		}
		for _, branch := range found {
			branches[branch.Name] = branch.Commit.SHA
		}
		memory.forget("/branches/")
		return branches, err
	}
	maps.Copy(branches, previous)
	for _, name := range changed {
		found, _, err := get[wireBranch](ctx, c, memory, repoPath(key.Repo)+"/branches/"+escape(strings.Split(name, "/")...))
		switch {
		case err == nil && found.Commit.SHA == "":
			return nil, errors.New("GitHub's answer named no commit")
		case err == nil && found.Name == name: // a renamed branch redirects
			branches[name] = found.Commit.SHA
			continue
		case err != nil && !errors.Is(err, errNotFound):
			return nil, err
		}
		repo, err := c.confirmAbsence(ctx, memory, key.Repo)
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

// forget drops the answers about single items, which would pile up.
func (m *Memory) forget(pathPart string) {
	maps.DeleteFunc(m.answers, func(path string, _ answer) bool { return strings.Contains(path, pathPart) })
}

// anything decodes from any JSON.
type anything struct{}

func (*anything) UnmarshalJSON([]byte) error { return nil }

// HasPath reads whether a commit has a file or directory.
func (c *Client) HasPath(ctx context.Context, key fact.Path) (fact.Answer, error) {
	if strings.Contains(key.Path, "..") {
		return false, errors.New(`a path must not contain ".."`)
	}
	memory := &Memory{}
	_, _, err := get[anything](ctx, c, memory, repoPath(key.Repo)+"/contents/"+escape(strings.Split(key.Path, "/")...)+"?ref="+url.QueryEscape(key.Commit))
	if errors.Is(err, errNotFound) {
		_, err = c.confirmAbsence(ctx, memory, key.Repo)
		return false, err
	}
	return err == nil, err
}
