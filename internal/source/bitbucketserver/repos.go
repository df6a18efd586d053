// Package bitbucketserver reads the REST API and the webhooks of Bitbucket Server and Data Center.
package bitbucketserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

// Kind is Bitbucket Server.
var Kind = &forge.Kind{
	API: api{}, Webhook: webhook, Authorize: forge.BearerOrBasic,
	Root: func(path string, _ fact.Access) string { return strings.TrimSuffix(path, "/rest") + "/rest" },
}

type api struct{}

type page[T any] struct {
	Values        []T
	IsLastPage    *bool
	NextPageStart int
}

// list reads all pages of a path that ends in ? or &.
func list[T any, ID comparable](ctx context.Context, r forge.Read, path string, idOf func(T) ID) ([]T, error) {
	return forge.List(ctx, r, func(ctx context.Context, r forge.Read, at forge.Position) (forge.Page[T], error) {
		found, _, err := forge.Get[page[T]](ctx, r, path+"limit=100&start="+cmp.Or(at.Next, "0"))
		switch {
		case err != nil:
			return forge.Page[T]{}, err
		case found.Values == nil || found.IsLastPage == nil || !*found.IsLastPage && found.NextPageStart == 0:
			return forge.Page[T]{}, forge.ErrNoList
		case *found.IsLastPage:
			return forge.Page[T]{Items: found.Values}, nil
		}
		return forge.Page[T]{Items: found.Values, Next: strconv.Itoa(found.NextPageStart)}, nil
	}, idOf)
}

func repoPath(repo fact.Repo) string {
	return "api/1.0/projects/" + forge.Escape(repo.Owner, "repos", repo.Name)
}

type link struct{ Name, Href string }

type repository struct {
	ID         fact.RepoID
	Name, Slug string
	Project    struct{ Key string }
	Links      struct{ Clone, Self []link }
}

func (r repository) fullName() string { return r.Project.Key + "/" + r.Slug }

func hrefOf(links []link, name string) string {
	if i := slices.IndexFunc(links, func(l link) bool { return l.Name == name }); i >= 0 {
		return links[i].Href
	}
	return ""
}

// fact has the name where later calls need the slug. So, as in Argo CD, one whose name is not its slug has no row.
func (r repository) fact() fact.Repository {
	return fact.Repository{
		ID: r.ID, Host: forge.HostOf(hrefOf(r.Links.Self, "")), Owner: r.Project.Key, Name: r.Name,
		DefaultBranch: fact.AnyDefault, SSHURL: hrefOf(r.Links.Clone, "ssh"), CloneURL: hrefOf(r.Links.Clone, "http"),
	}
}

func (api) Repos(ctx context.Context, r forge.Read, key fact.Repos) ([]fact.Repository, error) {
	path := "api/1.0/projects/" + forge.Escape(key.Org) + "/repos?"
	found, err := list(ctx, r, path, func(r repository) fact.RepoID { return r.ID })
	return forge.Each(found, repository.fact), err
}

func (api) Entry(ctx context.Context, r forge.Read, list fact.Repos, repo string) (fact.Repository, error) {
	if !list.Covers(path.Dir(repo)) {
		return fact.Repository{}, forge.ErrNotFound
	}
	found, _, err := forge.Get[repository](ctx, r, repoPath(fact.Repo{Owner: list.Org, Name: path.Base(repo)}))
	if err == nil && !list.Covers(found.Project.Key) || forge.HasStatus(err, http.StatusUnauthorized) {
		err = forge.ErrNotFound // it has moved, or is hidden
	}
	return found.fact(), err
}

func (api) Repo(ctx context.Context, r forge.Read, repo fact.Repo) (forge.RepoState, error) {
	_, _, err := forge.Get[repository](ctx, r, repoPath(repo))
	return forge.RepoState{DefaultBranch: fact.AnyDefault}, err
}

type branch struct {
	DisplayID, LatestCommit string
	IsDefault               bool
}

func (b branch) name() string       { return b.DisplayID }
func (b branch) fact() forge.Branch { return forge.Branch{Name: b.DisplayID, Commit: b.LatestCommit} }

// Branches gives none of a repository whose default branch does not exist, as in Argo CD.
func (a api) Branches(ctx context.Context, r forge.Read, repo fact.Repo) ([]forge.Branch, error) {
	found, err := list(ctx, r, repoPath(repo)+"/branches?orderBy=ALPHABETICAL&", branch.name)
	if err == nil && len(found) > 0 && !slices.ContainsFunc(found, func(b branch) bool { return b.IsDefault }) {
		if _, err = a.Branch(ctx, r, repo, fact.AnyDefault); errors.Is(err, forge.ErrNotFound) {
			_, err = a.Repo(ctx, r, repo)
			return nil, err
		}
	}
	return forge.Each(found, branch.fact), err
}

func (api) Branch(ctx context.Context, r forge.Read, repo fact.Repo, name string) (forge.Branch, error) {
	if name == fact.AnyDefault {
		found, _, err := forge.Get[branch](ctx, r, repoPath(repo)+"/branches/default")
		if errors.Is(err, forge.ErrEmpty) { // it has no commits
			err = forge.ErrNotFound
		}
		return found.fact(), err
	}
	path := fmt.Sprintf("%s/branches?orderBy=ALPHABETICAL&filterText=%s&", repoPath(repo), url.QueryEscape(name))
	found, err := list(ctx, r, path, branch.name)
	if i := slices.IndexFunc(found, func(b branch) bool { return b.DisplayID == name }); i >= 0 {
		return found[i].fact(), nil
	}
	return forge.Branch{}, cmp.Or(err, forge.ErrReadAll) // it may have been the default one
}

func (api) HasPath(ctx context.Context, r forge.Read, key fact.Path) (bool, error) {
	browse := repoPath(key.Repo) + "/browse/" + forge.EscapePath(key.Path)
	_, _, err := forge.Get[forge.Anything](ctx, r, browse+"?type=true&at="+url.QueryEscape(key.Commit))
	return err == nil, err
}
