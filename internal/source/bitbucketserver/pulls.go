package bitbucketserver

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

type pullEnd struct {
	DisplayID, LatestCommit string
	Repository              repository
}

type pullRequest struct {
	ID             int
	State, Title   string
	Draft          bool
	UpdatedDate    int64
	FromRef, ToRef pullEnd
	Author         struct{ User struct{ Name string } }
	Links          struct{ Self []link }
}

func (p pullRequest) fact() *fact.Pull {
	from, to := p.FromRef, p.ToRef
	return &fact.Pull{
		RepoID: to.Repository.ID, Number: p.ID, Title: p.Title, Author: p.Author.User.Name, URL: hrefOf(p.Links.Self, ""),
		Branch: from.DisplayID, Base: to.DisplayID, Head: from.LatestCommit, HeadRepository: from.Repository.fullName(),
		Labels: []string{}, Draft: p.Draft, Fork: from.Repository.ID != to.Repository.ID,
		Closed: p.State != "OPEN", Updated: time.UnixMilli(p.UpdatedDate).UTC(),
	}
}

func pullPath(repo fact.Repo, number int) string {
	return fmt.Sprintf("%s/pull-requests/%d", repoPath(repo), number)
}

func (api) Pulls(ctx context.Context, r forge.Read, repo fact.Repo) ([]*fact.Pull, error) {
	path := repoPath(repo) + "/pull-requests?state=OPEN&order=OLDEST&"
	found, err := list(ctx, r, path, func(p pullRequest) int { return p.ID })
	return forge.Each(found, pullRequest.fact), err
}

func (api) Pull(ctx context.Context, r forge.Read, repo fact.Repo, number int) (*fact.Pull, bool, error) {
	found, _, err := forge.Get[pullRequest](ctx, r, pullPath(repo, number))
	if err == nil && found.State == "" {
		err = forge.ErrNoPull
	}
	return found.fact(), found.State == "OPEN", err
}

// Bitbucket Server gives one page of a pull request's changes, of at most this many.
const maxPullFiles = 1000

func (api) PullFiles(ctx context.Context, r forge.Read, key fact.PullFiles) (fact.FileList, error) {
	type change struct{ Path, SrcPath struct{ ToString string } }
	path := fmt.Sprint(pullPath(key.Repo, key.Number), "/changes?limit=", maxPullFiles)
	found, _, err := forge.Get[page[change]](ctx, r, path)
	if err == nil && (found.Values == nil || found.IsLastPage == nil) {
		err = forge.ErrNoList
	}
	paths := func(c change) (string, string) { return c.Path.ToString, c.SrcPath.ToString }
	return forge.Files(found.Values, paths, err == nil && !*found.IsLastPage || len(found.Values) >= maxPullFiles), err
}

// Check reads the newest build status that has the name as its key or its name.
func (api) Check(ctx context.Context, r forge.Read, key fact.Check) (fact.CheckResult, error) {
	type status struct{ Key, Name, State string }
	path := "build-status/1.0/commits/" + forge.Escape(key.Commit) + "?orderBy=NEWEST&"
	found, err := list(ctx, r, path, func(s status) status { return s })
	i := slices.IndexFunc(found, func(s status) bool { return s.Key == key.Name || s.Name == key.Name })
	return forge.JudgeCheck(found[max(i, 0):i+1], func(newest status) (string, bool) { return newest.State, true }), err
}
