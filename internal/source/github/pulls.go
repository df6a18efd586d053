package github

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

// wirePull keeps only the reduced form of a pull request, since answers stay in memory.
type wirePull struct{ *fact.Pull }

func (p *wirePull) UnmarshalJSON(data []byte) error {
	type end struct {
		Ref, SHA string
		Repo     struct {
			ID       fact.RepoID
			FullName string `json:"full_name"`
		}
	}
	var wire struct {
		Number       int
		State, Title string
		Draft        bool
		URL          string    `json:"html_url"`
		Updated      time.Time `json:"updated_at"`
		User         struct{ Login string }
		Labels       []struct{ Name string }
		Head, Base   end
	}
	if err := json.Unmarshal(data, &wire); err != nil {
		return err
	}
	if wire.Number == 0 || wire.Head.SHA == "" || wire.State != "open" && wire.State != "closed" {
		return forge.ErrNoPull
	}
	p.Pull = &fact.Pull{
		RepoID: wire.Base.Repo.ID, Number: wire.Number, Title: wire.Title, Author: wire.User.Login, URL: wire.URL,
		Branch: wire.Head.Ref, Base: wire.Base.Ref, Head: wire.Head.SHA, HeadRepository: wire.Head.Repo.FullName,
		Draft: wire.Draft, Fork: wire.Head.Repo.ID != wire.Base.Repo.ID, Updated: wire.Updated,
		Closed: wire.State == "closed",
	}
	for _, label := range wire.Labels {
		p.Labels = append(p.Labels, label.Name)
	}
	return nil
}

// Pulls implements forge.API.
func (*Client) Pulls(ctx context.Context, r forge.Read, repo fact.Repo) ([]*fact.Pull, error) {
	pages := forge.Numbered[wirePull](repoPath(repo)+"/pulls?state=open&sort=created&direction=asc&", pageSize)
	found, err := forge.List(ctx, r, pages, func(p wirePull) int { return p.Number })
	return forge.Each(found, func(p wirePull) *fact.Pull { return p.Pull }), err
}

// Pull implements forge.API.
func (*Client) Pull(ctx context.Context, r forge.Read, repo fact.Repo, number int) (*fact.Pull, bool, error) {
	found, _, err := forge.Get[wirePull](ctx, r, fmt.Sprintf("%s/pulls/%d", repoPath(repo), number))
	return found.Pull, err == nil && !found.Closed, err
}

// GitHub lists at most this many files of a pull request.
const maxPullFiles = 3000

// PullFiles implements forge.API.
func (*Client) PullFiles(ctx context.Context, r forge.Read, key fact.PullFiles) (fact.FileList, error) {
	type file struct {
		Filename string
		Previous string `json:"previous_filename"`
	}
	path := fmt.Sprintf("%s/pulls/%d/files?", repoPath(key.Repo), key.Number)
	found, err := forge.List(ctx, r, forge.Numbered[file](path, pageSize), func(f file) string { return f.Filename })
	if forge.HasStatus(err, http.StatusUnprocessableEntity) { // the change is too large for GitHub to compare
		return fact.FileList{CutOff: true}, nil
	}
	paths := func(f file) (string, string) { return f.Filename, f.Previous }
	return forge.Files(found, paths, len(found) >= maxPullFiles), err
}

// Of a commit's statuses, this many pages of names are searched.
const maxStatusPages = 100

// Check reads whether the latest check run or status of a name has succeeded.
func (*Client) Check(ctx context.Context, r forge.Read, key fact.Check) (fact.CheckResult, error) {
	type result struct{ Name, Conclusion, Context, State string }
	type results struct {
		Runs     []result `json:"check_runs"`
		Statuses []result
	}
	commit := repoPath(key.Repo) + "/commits/" + forge.Escape(key.Commit)
	judge := func(found []result) fact.CheckResult {
		return forge.JudgeCheck(found, func(r result) (string, bool) {
			return cmp.Or(r.Conclusion, r.State), cmp.Or(r.Name, r.Context) == key.Name
		})
	}
	runs := fmt.Sprintf("%s/check-runs?per_page=%d&check_name=%s", commit, pageSize, url.QueryEscape(key.Name))
	found, _, err := forge.Get[results](ctx, r, runs)
	// No permission lets a fine-grained token read check runs.
	statusesOnly := forge.HasStatus(err, http.StatusForbidden)
	if err != nil && !statusesOnly || len(found.Runs) > 0 {
		return judge(found.Runs), err
	}
	var statuses []result
	for page := 1; ; page++ {
		found, about, err := forge.Get[results](ctx, r, fmt.Sprintf("%s/status?per_page=%d&page=%d", commit, pageSize, page))
		statuses = append(statuses, found.Statuses...)
		outcome := judge(statuses)
		if outcome.StatusesOnly = statusesOnly; outcome.Passed || err != nil || about.Next == "" || page == maxStatusPages {
			return outcome, err
		}
	}
}
