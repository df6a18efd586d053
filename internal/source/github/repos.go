package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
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
	// HasPulls is nil on a host where pull requests cannot be turned off.
	HasPulls *bool `json:"has_pull_requests"`
}

func (r wireRepo) fact(host string) fact.Repository {
	return fact.Repository{
		ID: r.ID, Host: host, Owner: r.Owner.Login, Name: r.Name, DefaultBranch: r.DefaultBranch,
		SSHURL: r.SSHURL, CloneURL: r.CloneURL, Topics: r.Topics, Archived: r.Archived,
	}
}

func (c *Client) host() string { return fact.WebHost(c.auth.base.String()) }

func repoPath(repo fact.Repo) string { return "repos/" + escape(repo.Owner, repo.Name) }

func (r read) repos(ctx context.Context, key fact.Repos) (fact.RepoList, error) {
	if previous, _ := r.last.(fact.RepoList); len(r.items) > 0 {
		return r.updateRepos(ctx, key.Org, previous)
	}
	oldestFirst := "orgs/" + escape(key.Org) + "/repos?sort=created&direction=asc&"
	found, err := list(ctx, r, oldestFirst, func(repo wireRepo) fact.RepoID { return repo.ID })
	repos := make(fact.RepoList, len(found))
	host := r.host()
	for i, repo := range found {
		repos[i] = repo.fact(host)
	}
	slices.SortFunc(repos, func(a, b fact.Repository) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(repos, func(a, b fact.Repository) bool { return a.ID == b.ID }), err
}

// entry reads one repository as the list of its organisation would show it.
func (r read) entry(ctx context.Context, org, name string) (fact.Repository, error) {
	found, _, err := get[wireRepo](ctx, r.once(), repoPath(fact.Repo{Owner: org, Name: name}))
	if errors.Is(err, errNotFound) {
		err = errRepoNotFound
	} else if err == nil && !strings.EqualFold(found.Owner.Login, org) {
		err = fmt.Errorf("%w: it has been transferred to %s", fact.ErrUnreadable, found.Owner.Login)
	}
	return found.fact(r.host()), err
}

// listItem names a repository to updateRepos, with its id if an event has announced its deletion.
func listItem(event *fact.Event) string {
	if event.DeletesRepo() {
		return path.Base(event.Repo) + " " + string(event.ID())
	}
	return path.Base(event.Repo)
}

// updateRepos adds, replaces and follows announced deletions. That another has left, only a complete list can say.
func (r read) updateRepos(ctx context.Context, org string, repos fact.RepoList) (fact.RepoList, error) {
	for _, item := range r.items {
		name, deletedID, _ := strings.Cut(item, " ")
		found, err := r.entry(ctx, org, name)
		if errors.Is(err, errRepoNotFound) && deletedID != "" {
			repos = slices.DeleteFunc(slices.Clone(repos), func(repo fact.Repository) bool {
				return repo.ID == fact.RepoID(deletedID)
			})
			continue
		}
		tookName := slices.ContainsFunc(repos, func(other fact.Repository) bool {
			return other.ID != found.ID && strings.EqualFold(other.Name, found.Name)
		})
		if err != nil || tookName {
			return nil, source.ErrListOutdated
		}
		repos = repos.With(found)
	}
	return repos, nil
}

// confirmAbsence is called after a 404, which means "absent" only while the repository itself can be read.
func (r read) confirmAbsence(ctx context.Context, repo fact.Repo) (wireRepo, error) {
	found, _, err := get[wireRepo](ctx, r, repoPath(repo))
	if errors.Is(err, errNotFound) {
		err = errRepoNotFound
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
			_, err = r.confirmAbsence(ctx, key.Repo)
			err = cmp.Or(err, errNotFound)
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
