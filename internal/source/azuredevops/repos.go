// Package azuredevops reads the REST API and the service hooks of Azure DevOps, where a project owns repositories.
package azuredevops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/forge"
)

// Kind is Azure DevOps.
var Kind = &forge.Kind{
	API: api{}, Webhook: webhook, DefaultAPI: "https://dev.azure.com",
	Root: func(path string, access fact.Access) string { return path + "/" + access.Organization },
	Authorize: func(req *http.Request, _, token string) {
		req.Header.Set("X-Tfs-Fedauthredirect", "Suppress") // or a bad token gets a page to sign in
		if token != "" {
			req.SetBasicAuth("", token)
		}
	},
}

type api struct{}

const version = "api-version=7.1"

func reposPath(project string) string { return forge.Escape(project) + "/_apis/git/repositories" }
func repoPath(repo fact.Repo) string  { return reposPath(repo.Owner) + "/" + forge.Escape(repo.Name) }

// getAll reads a collection. path ends in ? or &.
func getAll[T any](ctx context.Context, r forge.Read, path string) (forge.Page[T], error) {
	found, reply, err := forge.Get[struct{ Value []T }](ctx, r.Once(), path+version)
	if err == nil && found.Value == nil {
		err = forge.ErrNoList
	}
	return forge.Page[T]{Items: found.Value, Next: reply.Next}, err
}

// list follows continuation tokens.
func list[T any, ID comparable](ctx context.Context, r forge.Read, path string, idOf func(T) ID) ([]T, error) {
	return forge.List(ctx, r, func(ctx context.Context, r forge.Read, at forge.Position) (forge.Page[T], error) {
		if at.Next == "" {
			return getAll[T](ctx, r, path)
		}
		return getAll[T](ctx, r, path+"continuationToken="+url.QueryEscape(at.Next)+"&")
	}, idOf)
}

type named struct{ Name string }

type repository struct {
	ID                             fact.RepoID
	Name, DefaultBranch, RemoteURL string
	SSHURL                         string
	Project                        named
	IsDisabled                     bool
}

func (r repository) fullName() string { return r.Project.Name + "/" + r.Name }

func branchOf(ref string) string { return strings.Replace(ref, "refs/heads/", "", 1) }

// fact has the HTTPS address for either protocol, as in Argo CD.
func (r repository) fact() fact.Repository {
	return fact.Repository{
		ID: r.ID, Host: forge.HostOf(r.RemoteURL), Owner: r.Project.Name, Name: r.Name,
		DefaultBranch: branchOf(r.DefaultBranch), SSHURL: r.RemoteURL, CloneURL: r.RemoteURL,
	}
}

// Repos leaves out the disabled ones. They answer nothing, and can come back, just as with lost access.
func (api) Repos(ctx context.Context, r forge.Read, key fact.Repos) ([]fact.Repository, error) {
	found, err := list(ctx, r, reposPath(key.Org)+"?", func(r repository) fact.RepoID { return r.ID })
	return forge.Each(slices.DeleteFunc(found, func(r repository) bool { return r.IsDisabled }), repository.fact), err
}

func getRepo(ctx context.Context, r forge.Read, repo fact.Repo) (repository, error) {
	found, _, err := forge.Get[repository](ctx, r.Once(), repoPath(repo)+"?"+version)
	switch code := forge.RefusalOf(err).Code; {
	case found.IsDisabled, code == "GitRepositoryNotFoundException":
		err = errors.Join(forge.ErrNotFound, forge.ErrOwnerFound)
	case errors.Is(err, forge.ErrNotFound) && !strings.HasPrefix(code, "ProjectDoesNotExist"):
		err = forge.Refused(http.StatusNotFound, "Azure DevOps answered 404 Not Found; check the api and the organization")
	}
	return found, err
}

func (api) Entry(ctx context.Context, r forge.Read, list fact.Repos, repo string) (fact.Repository, error) {
	if !list.IsID() && !list.Covers(path.Dir(repo)) {
		return fact.Repository{}, forge.ErrNotFound
	}
	found, err := getRepo(ctx, r, fact.Repo{Owner: list.Org, Name: path.Base(repo)})
	return found.fact(), err
}

func (api) Repo(ctx context.Context, r forge.Read, repo fact.Repo) (forge.RepoState, error) {
	found, err := getRepo(ctx, r, repo)
	return forge.RepoState{DefaultBranch: branchOf(found.DefaultBranch)}, err
}

type ref struct{ Name, ObjectID string }

func (r ref) fact() forge.Branch { return forge.Branch{Name: branchOf(r.Name), Commit: r.ObjectID} }

func branchesFrom(ctx context.Context, r forge.Read, repo fact.Repo, prefix string) ([]forge.Branch, error) {
	path := fmt.Sprintf("%s/refs?filter=%s&$top=1000&", repoPath(repo), url.QueryEscape("heads/"+prefix))
	found, err := list(ctx, r, path, func(r ref) string { return r.Name })
	return forge.Each(found, ref.fact), err
}

func (api) Branches(ctx context.Context, r forge.Read, repo fact.Repo) ([]forge.Branch, error) {
	return branchesFrom(ctx, r, repo, "")
}

func (api) Branch(ctx context.Context, r forge.Read, repo fact.Repo, name string) (forge.Branch, error) {
	found, err := branchesFrom(ctx, r, repo, name)
	if i := slices.IndexFunc(found, func(b forge.Branch) bool { return b.Name == name }); i >= 0 {
		return found[i], nil
	}
	return forge.Branch{}, cmp.Or(err, forge.ErrNotFound)
}

func (api) HasPath(ctx context.Context, r forge.Read, key fact.Path) (bool, error) {
	query := url.Values{
		"path": {key.Path}, "versionDescriptor.version": {key.Commit}, "versionDescriptor.versionType": {"commit"},
	}
	_, _, err := forge.Get[forge.Anything](ctx, r, repoPath(key.Repo)+"/items?"+query.Encode()+"&"+version)
	switch refusal := forge.RefusalOf(err); {
	case refusal.Code == "GitItemNotFoundException":
		return false, nil
	case refusal.Status == http.StatusNotFound: // which is not about the path
		return false, forge.Refused(refusal.Status, refusal.Text, source.ErrListOutdated)
	}
	return err == nil, err
}
