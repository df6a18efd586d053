// Package gitea reads the REST API and the webhooks of Gitea, and of Forgejo, which has the same.
package gitea

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

// Kind is Gitea.
var Kind = &forge.Kind{
	API: api{}, Webhook: webhook, Variable: "GITEA",
	Root: func(path string, _ fact.Access) string { return path + "/api/v1" },
	Authorize: func(req *http.Request, _, token string) {
		if token != "" {
			req.Header.Set("Authorization", "token "+token)
		}
	},
}

type api struct{}

// pages never goes by a page's length, since the server may lower the limit. path ends in ? or &.
func pages[Body, T any](path string, itemsOf func(Body) []T) forge.Pager[T] {
	return func(ctx context.Context, r forge.Read, at forge.Position) (forge.Page[T], error) {
		body, reply, err := forge.Get[Body](ctx, r, fmt.Sprintf("%slimit=50&page=%d", path, at.Page))
		page := forge.Page[T]{Items: itemsOf(body), Next: reply.Next}
		if len(page.Items) > 0 && at.Items+len(page.Items) < reply.Total {
			page.Next = forge.More
		}
		return page, err
	}
}

func list[T any, ID comparable](ctx context.Context, r forge.Read, path string, idOf func(T) ID) ([]T, error) {
	return forge.List(ctx, r, pages(path, func(items []T) []T { return items }), idOf)
}

func repoPath(repo fact.Repo) string { return "repos/" + forge.Escape(repo.Owner, repo.Name) }

type repository struct {
	ID              fact.RepoID
	Name            string
	Owner           struct{ Login string }
	FullName        string `json:"full_name"`
	DefaultBranch   string `json:"default_branch"`
	URL             string `json:"html_url"`
	SSHURL          string `json:"ssh_url"`
	CloneURL        string `json:"clone_url"`
	HasPulls        *bool  `json:"has_pull_requests"`
	Archived, Empty bool
}

// fact has the page as the address to clone from, as in Argo CD.
func (r repository) fact() fact.Repository {
	return fact.Repository{
		ID: r.ID, Host: forge.HostOf(r.URL), Owner: r.Owner.Login, Name: r.Name, DefaultBranch: r.DefaultBranch,
		SSHURL: r.SSHURL, CloneURL: r.URL, Archived: r.Archived,
	}
}

func (api) Repos(ctx context.Context, r forge.Read, key fact.Repos) ([]fact.Repository, error) {
	found, err := list(ctx, r, "orgs/"+forge.Escape(key.Org)+"/repos?", func(r repository) fact.RepoID { return r.ID })
	return forge.Each(found, repository.fact), err
}

func (api) Entry(ctx context.Context, r forge.Read, list fact.Repos, repo string) (fact.Repository, error) {
	if !list.Covers(path.Dir(repo)) {
		return fact.Repository{}, forge.ErrNotFound
	}
	found, _, err := forge.Get[repository](ctx, r, repoPath(fact.Repo{Owner: list.Org, Name: path.Base(repo)}))
	if err == nil && !strings.EqualFold(found.Owner.Login, list.Org) { // a transfer leaves a redirect
		err = forge.ErrNotFound
	}
	return found.fact(), err
}

func (api) Repo(ctx context.Context, r forge.Read, repo fact.Repo) (forge.RepoState, error) {
	found, _, err := forge.Get[repository](ctx, r, repoPath(repo))
	state := forge.RepoState{DefaultBranch: found.DefaultBranch}
	if found.Empty || found.HasPulls != nil && !*found.HasPulls {
		state.WithoutPulls = &fact.PullList{Missing: true} // as Argo CD takes it
	}
	return state, err
}

type label struct{ Name string }

func (l label) name() string { return l.Name }

func (api) Labels(ctx context.Context, r forge.Read, repo fact.Repo) ([]string, error) {
	found, err := list(ctx, r, repoPath(repo)+"/labels?", label.name)
	return forge.Each(found, label.name), err
}

type branch struct {
	Name   string
	Commit struct{ ID string }
}

func (b branch) fact() forge.Branch { return forge.Branch{Name: b.Name, Commit: b.Commit.ID} }

func (api) Branches(ctx context.Context, r forge.Read, repo fact.Repo) ([]forge.Branch, error) {
	found, err := list(ctx, r, repoPath(repo)+"/branches?", func(b branch) string { return b.Name })
	if errors.Is(err, forge.ErrEmpty) { // a repository with no commits gives null, but so might a fault
		if state, _, stateErr := forge.Get[repository](ctx, r, repoPath(repo)); stateErr != nil || state.Empty {
			return nil, stateErr
		}
	}
	return forge.Each(found, branch.fact), err
}

func (api) Branch(ctx context.Context, r forge.Read, repo fact.Repo, name string) (forge.Branch, error) {
	found, _, err := forge.Get[branch](ctx, r, repoPath(repo)+"/branches/"+forge.EscapePath(name))
	return found.fact(), err
}

func (api) HasPath(ctx context.Context, r forge.Read, key fact.Path) (bool, error) {
	contents := repoPath(key.Repo) + "/contents/" + forge.EscapePath(strings.TrimPrefix(key.Path, "/"))
	_, _, err := forge.Get[forge.Anything](ctx, r, contents+"?ref="+url.QueryEscape(key.Commit))
	return err == nil, err
}
