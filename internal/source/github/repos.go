package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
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

func repoPath(repo fact.Repo) string { return "repos/" + forge.Escape(repo.Owner, repo.Name) }

// Repos implements forge.API.
func (c *Client) Repos(ctx context.Context, r forge.Read, key fact.Repos) ([]fact.Repository, error) {
	oldestFirst := forge.Numbered[wireRepo]("orgs/"+forge.Escape(key.Org)+"/repos?sort=created&direction=asc&", pageSize)
	found, err := forge.List(ctx, r, oldestFirst, func(repo wireRepo) fact.RepoID { return repo.ID })
	host := c.host()
	return forge.Each(found, func(repo wireRepo) fact.Repository { return repo.fact(host) }), err
}

// Entry implements forge.API.
func (c *Client) Entry(ctx context.Context, r forge.Read, list fact.Repos, repo string) (fact.Repository, error) {
	found, _, err := forge.Get[wireRepo](ctx, r, repoPath(fact.Repo{Owner: list.Org, Name: path.Base(repo)}))
	if err == nil && !strings.EqualFold(found.Owner.Login, list.Org) {
		err = fmt.Errorf("%w: it has been transferred to %s", fact.ErrUnreadable, found.Owner.Login)
	}
	return found.fact(c.host()), err
}

// Repo implements forge.API.
func (*Client) Repo(ctx context.Context, r forge.Read, repo fact.Repo) (forge.RepoState, error) {
	found, _, err := forge.Get[wireRepo](ctx, r, repoPath(repo))
	state := forge.RepoState{DefaultBranch: found.DefaultBranch}
	if found.HasPulls != nil && !*found.HasPulls {
		state.WithoutPulls = &fact.PullList{}
	}
	return state, err
}

type wireBranch struct {
	Name   string
	Commit struct{ SHA string }
}

func (b wireBranch) branch() forge.Branch { return forge.Branch{Name: b.Name, Commit: b.Commit.SHA} }

// Branches implements forge.API.
func (*Client) Branches(ctx context.Context, r forge.Read, repo fact.Repo) ([]forge.Branch, error) {
	pages := forge.Numbered[wireBranch](repoPath(repo)+"/branches?", pageSize)
	found, err := forge.List(ctx, r, pages, func(b wireBranch) string { return b.Name })
	return forge.Each(found, wireBranch.branch), err
}

// Branch implements forge.API.
func (*Client) Branch(ctx context.Context, r forge.Read, repo fact.Repo, name string) (forge.Branch, error) {
	found, _, err := forge.Get[wireBranch](ctx, r, repoPath(repo)+"/branches/"+forge.EscapePath(name))
	return found.branch(), err
}

// HasPath implements forge.API.
func (*Client) HasPath(ctx context.Context, r forge.Read, key fact.Path) (bool, error) {
	if strings.Contains(key.Path, "..") {
		return false, errors.New(`a path must not contain ".."`)
	}
	contents := repoPath(key.Repo) + "/contents/" + forge.EscapePath(key.Path)
	_, _, err := forge.Get[forge.Anything](ctx, r, contents+"?ref="+url.QueryEscape(key.Commit))
	return err == nil, err
}
