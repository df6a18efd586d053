package gitea

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/forge"
)

type pullEnd struct {
	Ref, SHA string
	Repo     struct {
		ID       fact.RepoID
		FullName string `json:"full_name"`
	}
}

type pullRequest struct {
	Number       int
	State, Title string
	Draft        bool
	URL          string    `json:"html_url"`
	Updated      time.Time `json:"updated_at"`
	User         struct{ Login string }
	Labels       []label
	Head, Base   pullEnd
}

func (p pullRequest) fact() *fact.Pull {
	return &fact.Pull{
		RepoID: p.Base.Repo.ID, Number: p.Number, Title: p.Title, Author: p.User.Login, URL: p.URL,
		Branch: p.Head.Ref, Base: p.Base.Ref, Head: p.Head.SHA, HeadRepository: p.Head.Repo.FullName,
		Labels: forge.Each(p.Labels, label.name), Draft: p.Draft, Fork: p.Head.Repo.ID != p.Base.Repo.ID,
		Closed: p.State != "open", Updated: p.Updated.UTC(),
	}
}

func (api) Pulls(ctx context.Context, r forge.Read, repo fact.Repo) ([]*fact.Pull, error) {
	path := repoPath(repo) + "/pulls?state=open&sort=oldest&"
	found, err := list(ctx, r, path, func(p pullRequest) int { return p.Number })
	return forge.Each(found, pullRequest.fact), err
}

func (api) Pull(ctx context.Context, r forge.Read, repo fact.Repo, number int) (*fact.Pull, bool, error) {
	found, _, err := forge.Get[pullRequest](ctx, r, fmt.Sprintf("%s/pulls/%d", repoPath(repo), number))
	if err == nil && found.State != "open" && found.State != "closed" {
		err = forge.ErrNoPull
	}
	return found.fact(), found.State == "open", err
}

func (api) PullFiles(ctx context.Context, r forge.Read, key fact.PullFiles) (fact.FileList, error) {
	type file struct {
		Filename string
		Previous string `json:"previous_filename"`
	}
	path := fmt.Sprintf("%s/pulls/%d/files?", repoPath(key.Repo), key.Number)
	found, err := list(ctx, r, path, func(f file) string { return f.Filename })
	return forge.Files(found, func(f file) (string, string) { return f.Filename, f.Previous }, false), err
}

func (api) Check(ctx context.Context, r forge.Read, key fact.Check) (fact.CheckResult, error) {
	type status struct{ Context, Status string }
	type combined struct{ Statuses []status }
	path := repoPath(key.Repo) + "/commits/" + forge.Escape(key.Commit) + "/status?"
	latest := pages(path, func(c combined) []status { return c.Statuses })
	found, err := forge.List(ctx, r, latest, func(s status) status { return s })
	return forge.JudgeCheck(found, func(s status) (string, bool) { return s.Status, s.Context == key.Name }), err
}

// Comments makes one request, since Gitea does not page them.
func (api) Comments(ctx context.Context, r forge.Read, repo fact.Repo, pull int) ([]forge.Comment, error) {
	found, _, err := forge.Get[[]forge.Comment](ctx, r, fmt.Sprintf("%s/issues/%d/comments", repoPath(repo), pull))
	return found, err
}

func (api) CommentRequest(comment *source.Comment, pull int) (method, path string) {
	if comment.ID == 0 {
		return http.MethodPost, fmt.Sprintf("%s/issues/%d/comments", repoPath(comment.Repo), pull)
	}
	return http.MethodPatch, fmt.Sprintf("%s/issues/comments/%d", repoPath(comment.Repo), comment.ID)
}
