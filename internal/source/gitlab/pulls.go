package gitlab

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/forge"
)

type mergeRequest struct {
	IID               int
	State, Title, SHA string
	Labels            []string
	Author            struct{ Username string }
	References        struct{ Full string }
	Draft             bool
	InProgress        bool        `json:"work_in_progress"`
	URL               string      `json:"web_url"`
	Source            string      `json:"source_branch"`
	Target            string      `json:"target_branch"`
	Project           fact.RepoID `json:"project_id"`
	SourceProject     fact.RepoID `json:"source_project_id"`
	Updated           time.Time   `json:"updated_at"`
}

func (m mergeRequest) fact() *fact.Pull {
	path, _, _ := strings.Cut(m.References.Full, "!")
	pull := &fact.Pull{
		RepoID: m.Project, Number: m.IID, Title: m.Title, Author: m.Author.Username, URL: m.URL,
		Branch: m.Source, Base: m.Target, Head: m.SHA, Repository: path, HeadRepository: path,
		Labels: append([]string{}, m.Labels...), Draft: m.Draft || m.InProgress, Fork: m.SourceProject != m.Project,
		Closed: m.State != "opened", Updated: m.Updated,
	}
	if pull.Fork {
		pull.HeadRepository = string(m.SourceProject) // its path would take another request
	}
	return pull
}

func pullPath(repo fact.Repo, number int) string {
	return fmt.Sprintf("%s/merge_requests/%d", projectPath(repo), number)
}

func (api) Pulls(ctx context.Context, r forge.Read, repo fact.Repo) ([]*fact.Pull, error) {
	path := fmt.Sprintf("%s/merge_requests?state=%s&order_by=created_at&sort=asc&",
		projectPath(repo), url.QueryEscape(cmp.Or(repo.PullState, "all")))
	pages := forge.Numbered[mergeRequest](path, pageSize)
	found, err := forge.List(ctx, r, pages, func(m mergeRequest) int { return m.IID })
	return forge.Each(found, mergeRequest.fact), err
}

func (api) Pull(ctx context.Context, r forge.Read, repo fact.Repo, number int) (*fact.Pull, bool, error) {
	found, _, err := forge.Get[mergeRequest](ctx, r, pullPath(repo, number))
	if err == nil && found.State == "" {
		err = forge.ErrNoPull
	}
	return found.fact(), slices.Contains([]string{"", "all", found.State}, repo.PullState), err
}

// GitLab keeps at least this many files of a merge request. Some releases fail on larger pages of them.
const maxPullFiles, filesPerPage = 1000, 30

func (api) PullFiles(ctx context.Context, r forge.Read, key fact.PullFiles) (fact.FileList, error) {
	type diff struct {
		Now    string `json:"new_path"`
		Before string `json:"old_path"`
	}
	pages := forge.Numbered[diff](pullPath(key.Repo, key.Number)+"/diffs?", filesPerPage)
	found, err := forge.List(ctx, r, pages, func(d diff) diff { return d })
	return forge.Files(found, func(d diff) (string, string) { return d.Now, d.Before }, len(found) >= maxPullFiles), err
}

// Check reads the latest job or external status of a name.
func (api) Check(ctx context.Context, r forge.Read, key fact.Check) (fact.CheckResult, error) {
	type status struct{ Name, Status string }
	path := fmt.Sprintf("%s/repository/commits/%s/statuses?name=%s&",
		projectPath(key.Repo), forge.Escape(key.Commit), url.QueryEscape(key.Name))
	found, err := forge.List(ctx, r, forge.Numbered[status](path, pageSize), func(s status) status { return s })
	return forge.JudgeCheck(found, func(s status) (string, bool) { return s.Status, s.Name == key.Name }), err
}

func (api) Comments(ctx context.Context, r forge.Read, repo fact.Repo, pull int) ([]forge.Comment, error) {
	pages := forge.Numbered[forge.Comment](pullPath(repo, pull)+"/notes?order_by=created_at&sort=asc&", pageSize)
	return forge.List(ctx, r, pages, func(c forge.Comment) int64 { return c.ID })
}

func (api) CommentRequest(comment *source.Comment, pull int) (method, path string) {
	notes := pullPath(comment.Repo, pull) + "/notes"
	if comment.ID == 0 {
		return http.MethodPost, notes
	}
	return http.MethodPut, fmt.Sprint(notes, "/", comment.ID)
}
