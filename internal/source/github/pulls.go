package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
)

// wirePull keeps only the reduced form of a pull request, since answers stay in memory.
type wirePull struct {
	*fact.Pull
	open bool
}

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
		return errors.New("GitHub's answer is no pull request")
	}
	p.open, p.Pull = wire.State == "open", &fact.Pull{
		RepoID: wire.Base.Repo.ID, Number: wire.Number, Title: wire.Title, Author: wire.User.Login, URL: wire.URL,
		Branch: wire.Head.Ref, Base: wire.Base.Ref, Head: wire.Head.SHA, HeadRepository: wire.Head.Repo.FullName,
		Draft: wire.Draft, Fork: wire.Head.Repo.ID != wire.Base.Repo.ID, Updated: wire.Updated,
	}
	for _, label := range wire.Labels {
		p.Labels = append(p.Labels, label.Name)
	}
	return nil
}

// pulls reads only the numbers that changed, unless the whole list takes fewer requests.
func (r read) pulls(ctx context.Context, key fact.Pulls) (fact.PullList, error) {
	previous, _ := r.last.(fact.PullList)
	if len(r.items) > 0 && len(r.items) <= 2+2*(len(previous.Open)/pageSize) && !previous.Missing {
		// A 404 may be about access, lag or a pull request that GitHub has hidden. Only the list can tell.
		if updated, err := r.updatePulls(ctx, key.Repo, previous); !errors.Is(err, errNotFound) {
			return updated, err
		}
	}
	path := repoPath(key.Repo) + "/pulls?state=open&sort=created&direction=asc&"
	found, err := list(ctx, r, path, func(p wirePull) int { return p.Number })
	if errors.Is(err, errNotFound) {
		return r.noPulls(ctx, key.Repo)
	}
	var pulls fact.PullList
	for _, pull := range found {
		pulls.Open = append(pulls.Open, reuse(previous, pull.Pull))
	}
	slices.SortFunc(pulls.Open, func(a, b *fact.Pull) int { return a.Number - b.Number })
	pulls.Open = slices.CompactFunc(pulls.Open, func(a, b *fact.Pull) bool { return a.Number == b.Number })
	if len(pulls.Open) > 0 {
		pulls.RepoID = pulls.Open[0].RepoID
	}
	if len(r.answers) > 2*len(pulls.Open)+pageSize {
		r.forget("/pulls/")
	}
	return pulls, err
}

// noPulls finds out why the list of a repository's pull requests answered 404.
func (r read) noPulls(ctx context.Context, repo fact.Repo) (fact.PullList, error) {
	found, err := r.confirmAbsence(ctx, repo)
	switch {
	case errors.Is(err, errRepoNotFound):
		return fact.PullList{Missing: true}, nil
	case err == nil && (found.HasPulls == nil || *found.HasPulls):
		err = errNoPullAccess
	}
	return fact.PullList{}, err
}

// reuse returns the old pointer for a pull request that is unchanged, which is how readers tell.
func reuse(previous fact.PullList, pull *fact.Pull) *fact.Pull {
	if i, had := previous.Find(pull.Number); had && reflect.DeepEqual(previous.Open[i], pull) {
		return previous.Open[i]
	}
	return pull
}

func (r read) updatePulls(ctx context.Context, repo fact.Repo, previous fact.PullList) (fact.PullList, error) {
	pulls := fact.PullList{Open: slices.Clone(previous.Open)}
	for _, number := range r.items {
		found, _, err := get[wirePull](ctx, r, repoPath(repo)+"/pulls/"+number)
		if err != nil {
			return pulls, err
		}
		if strconv.Itoa(found.Number) != number || len(pulls.Open) > 0 && pulls.Open[0].RepoID != found.RepoID {
			return pulls, errNotFound // the name stands for another repository now
		}
		pulls.RepoID = found.RepoID
		switch i, had := pulls.Find(found.Number); {
		case found.open && had:
			pulls.Open[i] = reuse(previous, found.Pull)
		case found.open:
			pulls.Open = slices.Insert(pulls.Open, i, found.Pull)
		case had:
			pulls.Open = slices.Delete(pulls.Open, i, i+1)
		}
	}
	return pulls, nil
}

// GitHub lists at most this many files of a pull request.
const maxPullFiles = 3000

func (r read) pullFiles(ctx context.Context, key fact.PullFiles) (fact.FileList, error) {
	type file struct {
		Filename string
		Previous string `json:"previous_filename"`
	}
	path := fmt.Sprintf("%s/pulls/%d/files?", repoPath(key.Repo), key.Number)
	found, err := list(ctx, r.once(), path, func(f file) string { return f.Filename })
	if hasStatus(err, http.StatusUnprocessableEntity) { // the change is too large for GitHub to compare
		return fact.FileList{CutOff: true}, nil
	}
	files := fact.FileList{CutOff: len(found) >= maxPullFiles}
	for _, f := range found {
		files.Paths = append(files.Paths, f.Filename)
		if f.Previous != "" {
			files.Paths = append(files.Paths, f.Previous)
		}
	}
	return files, err
}

// check reads whether the latest check run or status of a name has succeeded.
func (r read) check(ctx context.Context, key fact.Check) (fact.CheckResult, error) {
	type result struct{ Name, Conclusion, Context, State string }
	type results struct {
		Runs     []result `json:"check_runs"`
		Statuses []result
	}
	commit := repoPath(key.Repo) + "/commits/" + escape(key.Commit)
	succeeded := func(found result) bool {
		return cmp.Or(found.Name, found.Context) == key.Name && cmp.Or(found.Conclusion, found.State) == "success"
	}
	runs := fmt.Sprintf("%s/check-runs?per_page=%d&check_name=%s", commit, pageSize, url.QueryEscape(key.Name))
	found, _, err := get[results](ctx, r, runs)
	// No permission lets a fine-grained token read check runs.
	outcome := fact.CheckResult{StatusesOnly: hasStatus(err, http.StatusForbidden)}
	if err != nil && !outcome.StatusesOnly || len(found.Runs) > 0 {
		return fact.CheckResult{Passed: slices.ContainsFunc(found.Runs, succeeded)}, err
	}
	for page := 1; page <= maxPages; page++ {
		found, about, err := get[results](ctx, r, fmt.Sprintf("%s/status?per_page=%d&page=%d", commit, pageSize, page))
		outcome.Passed = slices.ContainsFunc(found.Statuses, succeeded)
		if outcome.Passed || err != nil || !about.hasNext {
			return outcome, err
		}
	}
	return outcome, nil
}
