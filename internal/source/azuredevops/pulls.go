package azuredevops

import (
	"context"
	"fmt"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

type pullRequest struct {
	PullRequestID                int
	Status, Title                string
	SourceRefName, TargetRefName string
	IsDraft                      bool
	Labels                       []named
	Repository                   repository
	ForkSource                   *struct{ Repository repository }
	CreatedBy                    struct{ UniqueName string }
	LastMergeSourceCommit        struct{ CommitID string }
	// URL is that of the API, and the only address that a list gives.
	URL string
}

func (p pullRequest) fact() *fact.Pull {
	author, _, _ := strings.Cut(p.CreatedBy.UniqueName, "@")
	pull := &fact.Pull{
		RepoID: p.Repository.ID, Number: p.PullRequestID, Title: p.Title, Author: author,
		Branch: branchOf(p.SourceRefName), Base: branchOf(p.TargetRefName), Head: p.LastMergeSourceCommit.CommitID,
		Repository: p.Repository.fullName(), HeadRepository: p.Repository.fullName(),
		Labels: append([]string{}, forge.Each(p.Labels, func(l named) string { return l.Name })...),
		Draft:  p.IsDraft, Fork: p.ForkSource != nil, Closed: p.Status != "active",
	}
	if project, _, isAPI := strings.Cut(p.URL, "/_apis/"); isAPI {
		pull.URL = fmt.Sprintf("%s/_git/%s/pullrequest/%d", project, forge.Escape(p.Repository.Name), pull.Number)
	}
	if pull.Fork {
		pull.HeadRepository = p.ForkSource.Repository.fullName()
	}
	return pull
}

func pullPath(repo fact.Repo, number int) string {
	return fmt.Sprintf("%s/pullrequests/%d", repoPath(repo), number)
}

const pageSize = 1000

func (api) Pulls(ctx context.Context, r forge.Read, repo fact.Repo) ([]*fact.Pull, error) {
	pages := func(ctx context.Context, r forge.Read, at forge.Position) (forge.Page[pullRequest], error) {
		query := fmt.Sprintf("searchCriteria.status=active&$top=%d&$skip=%d&", pageSize, at.Items)
		page, err := getAll[pullRequest](ctx, r, repoPath(repo)+"/pullrequests?"+query)
		if len(page.Items) >= pageSize {
			page.Next = forge.More
		}
		return page, err
	}
	found, err := forge.List(ctx, r, pages, func(p pullRequest) int { return p.PullRequestID })
	return forge.Each(found, pullRequest.fact), err
}

// Pull takes a second request, since only a list has the labels.
func (api) Pull(ctx context.Context, r forge.Read, repo fact.Repo, number int) (*fact.Pull, bool, error) {
	found, _, err := forge.Get[pullRequest](ctx, r.Once(), pullPath(repo, number)+"?"+version)
	switch {
	case err != nil:
	case found.Status == "":
		err = forge.ErrNoPull
	case !strings.EqualFold(found.Repository.Name, repo.Name): // a number is found under any repository
		err = forge.ErrNotFound
	case found.Status == "active":
		var labels forge.Page[named]
		labels, err = getAll[named](ctx, r, pullPath(repo, number)+"/labels?")
		found.Labels = labels.Items
	}
	return found.fact(), found.Status == "active", err
}

// Azure DevOps gives at most this many changes at once.
const maxPullFiles = 2000

// PullFiles reads the changes of the last iteration, which are those against the target branch.
func (api) PullFiles(ctx context.Context, r forge.Read, key fact.PullFiles) (fact.FileList, error) {
	type change struct {
		Item         struct{ Path string }
		OriginalPath string
	}
	type changes struct {
		ChangeEntries []change
		NextSkip      int
	}
	iterations := pullPath(key.Repo, key.Number) + "/iterations"
	pushes, err := getAll[struct{ ID int }](ctx, r, iterations+"?")
	if err != nil || len(pushes.Items) == 0 {
		return fact.FileList{CutOff: true}, err // one that is too large has no iterations
	}
	last := fmt.Sprintf("%s/%d/changes?$top=%d&", iterations, pushes.Items[len(pushes.Items)-1].ID, maxPullFiles)
	found, _, err := forge.Get[changes](ctx, r, last+version)
	if err == nil && found.ChangeEntries == nil {
		err = forge.ErrNoList
	}
	paths := func(c change) (string, string) {
		return strings.TrimPrefix(c.Item.Path, "/"), strings.TrimPrefix(c.OriginalPath, "/")
	}
	return forge.Files(found.ChangeEntries, paths, found.NextSkip > 0), err
}

// Check reads the latest commit status that is called the name, with or without its genre.
func (api) Check(ctx context.Context, r forge.Read, key fact.Check) (fact.CheckResult, error) {
	type status struct {
		State   string
		Context struct{ Genre, Name string }
	}
	path := repoPath(key.Repo) + "/commits/" + forge.Escape(key.Commit) + "/statuses?latestOnly=true&"
	found, err := getAll[status](ctx, r, path)
	return forge.JudgeCheck(found.Items, func(s status) (string, bool) {
		return s.State, s.Context.Name == key.Name || s.Context.Genre+"/"+s.Context.Name == key.Name
	}), err
}
