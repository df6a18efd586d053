// Package gitlab reads GitLab's REST API and its webhooks.
package gitlab

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

// Kind is GitLab.
var Kind = &forge.Kind{
	API: api{}, Webhook: webhook, DefaultAPI: "https://gitlab.com", Variable: "GITLAB",
	Root: func(path string, _ fact.Access) string { return strings.TrimSuffix(path, "/api/v4") + "/api/v4" },
	Authorize: func(req *http.Request, _, token string) {
		if token != "" {
			req.Header.Set("Private-Token", token)
		}
	},
}

type api struct{}

const pageSize = 100

func projectPath(repo fact.Repo) string { return "projects/" + forge.Escape(repo.FullName()) }

type group struct {
	FullPath string `json:"full_path"`
}

type share struct {
	Group string `json:"group_full_path"`
}

type project struct {
	ID            fact.RepoID
	Path          string
	Namespace     group
	DefaultBranch string `json:"default_branch"`
	URL           string `json:"web_url"`
	SSHURL        string `json:"ssh_url_to_repo"`
	CloneURL      string `json:"http_url_to_repo"`
	Topics        []string
	Tags          []string `json:"tag_list"`
	Archived      bool
	Shares        []share `json:"shared_with_groups"`
}

func (p project) fact() fact.Repository {
	if len(p.Topics) == 0 {
		p.Topics = p.Tags
	}
	return fact.Repository{
		ID: p.ID, Host: forge.HostOf(p.URL), Owner: p.Namespace.FullPath, Name: p.Path, DefaultBranch: p.DefaultBranch,
		SSHURL: p.SSHURL, CloneURL: p.CloneURL, Topics: p.Topics, Archived: p.Archived,
	}
}

// Repos asks for neither a topic nor archived projects, since one that stopped matching would look like lost access.
func (api) Repos(ctx context.Context, r forge.Read, key fact.Repos) ([]fact.Repository, error) {
	path := fmt.Sprintf("groups/%s/projects?include_subgroups=%t&with_shared=%t&order_by=id&sort=asc&",
		forge.Escape(key.Org), key.Subgroups, key.Shared)
	found, err := forge.List(ctx, r, forge.Numbered[project](path, pageSize), func(p project) fact.RepoID { return p.ID })
	return forge.Each(found, project.fact), err
}

func (api) Entry(ctx context.Context, r forge.Read, list fact.Repos, repo string) (fact.Repository, error) {
	found, _, err := forge.Get[project](ctx, r, "projects/"+forge.Escape(repo))
	if err == nil && list.IsID() {
		var named group
		named, _, err = forge.Get[group](ctx, r, "groups/"+forge.Escape(list.Org)+"?with_projects=false")
		list.Org = strings.ToLower(named.FullPath)
	}
	withList := func(s share) bool { return strings.EqualFold(s.Group, list.Org) }
	isListed := list.Covers(found.Namespace.FullPath) || list.Shared && slices.ContainsFunc(found.Shares, withList)
	if err == nil && !isListed {
		err = forge.ErrNotFound
	}
	return found.fact(), err
}

func (api) Repo(ctx context.Context, r forge.Read, repo fact.Repo) (forge.RepoState, error) {
	found, _, err := forge.Get[project](ctx, r, projectPath(repo))
	return forge.RepoState{DefaultBranch: found.DefaultBranch}, err
}

type branch struct {
	Name   string
	Commit struct{ ID string }
}

func (b branch) fact() forge.Branch { return forge.Branch{Name: b.Name, Commit: b.Commit.ID} }

func (api) Branches(ctx context.Context, r forge.Read, repo fact.Repo) ([]forge.Branch, error) {
	pages := forge.Numbered[branch](projectPath(repo)+"/repository/branches?", pageSize)
	found, err := forge.List(ctx, r, pages, func(b branch) string { return b.Name })
	// A project is listed even if it has no repository, or the credential is only a guest's.
	if errors.Is(err, forge.ErrNotFound) || forge.HasStatus(err, http.StatusForbidden) {
		err = fmt.Errorf("%w: %w", fact.ErrUnreadable, err)
	}
	return forge.Each(found, branch.fact), err
}

func (api) Branch(ctx context.Context, r forge.Read, repo fact.Repo, name string) (forge.Branch, error) {
	found, _, err := forge.Get[branch](ctx, r, projectPath(repo)+"/repository/branches/"+forge.Escape(name))
	return found.fact(), err
}

// HasPath takes any tree for a directory, as Argo CD does, though GitLab before 17.7 gives an empty one for any path.
func (api) HasPath(ctx context.Context, r forge.Read, key fact.Path) (bool, error) {
	repository, ref := projectPath(key.Repo)+"/repository/", "ref="+url.QueryEscape(key.Commit)
	_, _, err := forge.Get[forge.Anything](ctx, r, repository+"files/"+forge.Escape(key.Path)+"?"+ref)
	if strings.Contains(forge.RefusalOf(err).Code, "Commit Not Found") {
		return false, errors.New("GitLab does not have the commit " + key.Commit)
	}
	if errors.Is(err, forge.ErrNotFound) {
		_, _, err = forge.Get[forge.Anything](ctx, r, repository+"tree?per_page=1&path="+url.QueryEscape(key.Path)+"&"+ref)
	}
	return err == nil, err
}
