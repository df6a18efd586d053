package bitbucketcloud

import (
	"context"
	"fmt"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

type pullEnd struct {
	Branch     struct{ Name string }
	Commit     commit
	Repository repository
}

type pullRequest struct {
	ID                  int
	State, Title        string
	Draft               bool
	Updated             time.Time `json:"updated_on"`
	Source, Destination pullEnd
	Author              struct{ Nickname string }
	Links               struct{ HTML link }
}

func (p pullRequest) fact() *fact.Pull {
	from, to := p.Source, p.Destination
	return &fact.Pull{
		RepoID: to.Repository.UUID, Number: p.ID, Title: p.Title, Author: p.Author.Nickname, URL: p.Links.HTML.Href,
		Branch: from.Branch.Name, Base: to.Branch.Name, Head: from.Commit.Hash, HeadRepository: from.Repository.FullName,
		Draft: p.Draft, Fork: from.Repository.UUID != to.Repository.UUID, Closed: p.State != "OPEN", Updated: p.Updated.UTC(),
	}
}

func pullPath(repo fact.Repo, number int) string {
	return fmt.Sprintf("%s/pullrequests/%d", repoPath(repo), number)
}

func (api) Pulls(ctx context.Context, r forge.Read, repo fact.Repo) ([]*fact.Pull, error) {
	path := repoPath(repo) + "/pullrequests?state=OPEN&sort=created_on&pagelen=50"
	found, err := list(ctx, r, path, func(p pullRequest) int { return p.ID })
	return forge.Each(found, pullRequest.fact), err
}

func (api) Pull(ctx context.Context, r forge.Read, repo fact.Repo, number int) (*fact.Pull, bool, error) {
	found, _, err := forge.Get[pullRequest](ctx, r.Once(), pullPath(repo, number))
	if err == nil && found.State == "" {
		err = forge.ErrNoPull
	}
	return found.fact(), found.State == "OPEN", err
}

func (api) PullFiles(ctx context.Context, r forge.Read, key fact.PullFiles) (fact.FileList, error) {
	type change struct{ New, Old struct{ Path string } }
	found, err := list(ctx, r, pullPath(key.Repo, key.Number)+"/diffstat?pagelen=500", func(c change) change { return c })
	return forge.Files(found, func(c change) (string, string) { return c.New.Path, c.Old.Path }, false), err
}

type status struct {
	Key, Name, State string
	Commit           commit
	Links            struct{ Commit link }
}

// Check reads the build statuses that have the name as their key or their name.
func (api) Check(ctx context.Context, r forge.Read, key fact.Check) (fact.CheckResult, error) {
	path := repoPath(key.Repo) + "/commit/" + forge.Escape(key.Commit) + "/statuses?pagelen=100"
	found, err := list(ctx, r, path, func(s status) string { return s.Key })
	stateOf := func(s status) (string, bool) { return s.State, s.Key == key.Name || s.Name == key.Name }
	return forge.JudgeCheck(found, stateOf), err
}
