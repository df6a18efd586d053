// Package bitbucketcloud reads the REST API and the webhooks of bitbucket.org.
package bitbucketcloud

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

// Kind is Bitbucket Cloud.
var Kind = &forge.Kind{
	API: api{}, Webhook: webhook, DefaultAPI: "https://api.bitbucket.org/2.0", Authorize: forge.BearerOrBasic,
	HourlyQuota: 1000,
	Root:        func(path string, _ fact.Access) string { return path },
}

type api struct{}

func list[T any, ID comparable](ctx context.Context, r forge.Read, path string, idOf func(T) ID) ([]T, error) {
	type page struct {
		Values []T
		Next   string
	}
	return forge.List(ctx, r, func(ctx context.Context, r forge.Read, at forge.Position) (forge.Page[T], error) {
		found, _, err := forge.Get[page](ctx, r.Once(), cmp.Or(at.Next, path))
		if err == nil && found.Values == nil {
			err = forge.ErrNoList
		}
		return forge.Page[T]{Items: found.Values, Next: found.Next}, err
	}, idOf)
}

func repoPath(repo fact.Repo) string { return "repositories/" + forge.Escape(repo.Owner, repo.Name) }

type link struct{ Name, Href string }

type repository struct {
	UUID       fact.RepoID
	Slug       string
	FullName   string `json:"full_name"`
	MainBranch struct{ Name string }
	Links      struct {
		HTML  link
		Clone []link
	}
}

func (r repository) fact() fact.Repository {
	repo := fact.Repository{
		ID: r.UUID, Host: forge.HostOf(r.Links.HTML.Href), Owner: path.Dir(r.FullName), Name: r.Slug,
		DefaultBranch: r.MainBranch.Name,
	}
	for _, clone := range r.Links.Clone {
		switch clone.Name {
		case "ssh":
			repo.SSHURL = clone.Href
		case "https":
			repo.CloneURL = clone.Href
		}
	}
	return repo
}

func repos(ctx context.Context, r forge.Read, workspace, filter string) ([]fact.Repository, error) {
	path := "repositories/" + forge.Escape(workspace) + "?role=member&pagelen=100" + filter
	found, err := list(ctx, r, path, func(r repository) fact.RepoID { return r.UUID })
	return forge.Each(found, repository.fact), err
}

func (api) Repos(ctx context.Context, r forge.Read, key fact.Repos) ([]fact.Repository, error) {
	return repos(ctx, r, key.Org, "")
}

// Entry asks the list, since a public repository can be read by one who is no member of it.
func (api) Entry(ctx context.Context, r forge.Read, list fact.Repos, repo string) (fact.Repository, error) {
	if !list.IsID() && !list.Covers(path.Dir(repo)) {
		return fact.Repository{}, forge.ErrNotFound
	}
	found, err := repos(ctx, r, list.Org, "&q="+url.QueryEscape("slug="+strconv.Quote(strings.ToLower(path.Base(repo)))))
	isIt := func(r fact.Repository) bool { return strings.EqualFold(r.FullName(), repo) }
	if i := slices.IndexFunc(found, isIt); i >= 0 {
		return found[i], nil
	}
	return fact.Repository{}, cmp.Or(err, forge.ErrNotFound)
}

func (api) Repo(ctx context.Context, r forge.Read, repo fact.Repo) (forge.RepoState, error) {
	found, _, err := forge.Get[repository](ctx, r, repoPath(repo))
	return forge.RepoState{DefaultBranch: found.MainBranch.Name}, err
}

type commit struct{ Hash string }

type ref struct {
	Type, Name string
	Target     commit
}

func (b ref) fact() forge.Branch { return forge.Branch{Name: b.Name, Commit: b.Target.Hash} }

func (api) Branches(ctx context.Context, r forge.Read, repo fact.Repo) ([]forge.Branch, error) {
	found, err := list(ctx, r, repoPath(repo)+"/refs/branches?pagelen=100", func(b ref) string { return b.Name })
	return forge.Each(found, ref.fact), err
}

func (api) Branch(ctx context.Context, r forge.Read, repo fact.Repo, name string) (forge.Branch, error) {
	found, _, err := forge.Get[ref](ctx, r.Once(), repoPath(repo)+"/refs/branches/"+forge.EscapePath(name))
	return found.fact(), err
}

func (api) HasPath(ctx context.Context, r forge.Read, key fact.Path) (bool, error) {
	source := repoPath(key.Repo) + "/src/" + forge.Escape(key.Commit) + "/" + forge.EscapePath(key.Path)
	_, _, err := forge.Get[forge.Anything](ctx, r, source+"?format=meta")
	return err == nil, err
}
