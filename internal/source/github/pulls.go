package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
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

// Pulls reads the open pull requests. Given the previous list and the numbers that changed, it reads only those,
// unless the whole list takes fewer requests.
func (c *Client) Pulls(ctx context.Context, memory *Memory, repo fact.Repo, previous fact.PullList, changed []string) (fact.PullList, error) {
	if len(changed) > 0 && len(changed) <= 2+2*(len(previous.Open)/pageSize) && !previous.Missing {
		// A pull request cannot be deleted, so a 404 is about access or lag, and only the list can tell.
		if updated, err := c.updatePulls(ctx, memory, repo, previous, changed); !errors.Is(err, errNotFound) {
			return updated, err
		}
	}
	found, err := list(ctx, c, memory, repoPath(repo)+"/pulls?state=open&sort=created&direction=asc&", func(p wirePull) int { return p.Number })
	if errors.Is(err, errNotFound) {
		if _, err = c.confirmAbsence(ctx, memory, repo); errors.Is(err, source.ErrListOutdated) {
			return fact.PullList{Missing: true}, nil
		}
		err = cmp.Or(err, errors.New("the repository can be read, but not its pull requests; grant the credential that permission"))
	}
	var pulls fact.PullList
	for _, pull := range found {
		pulls.Open = append(pulls.Open, reuse(previous, pull.Pull))
	}
	slices.SortFunc(pulls.Open, func(a, b *fact.Pull) int { return a.Number - b.Number })
	pulls.Open = slices.CompactFunc(pulls.Open, func(a, b *fact.Pull) bool { return a.Number == b.Number })
	if len(memory.answers) > 2*len(pulls.Open)+pageSize {
		memory.forget("/pulls/")
	}
	return pulls, err
}

// reuse returns the old pointer for a pull request that is unchanged, which is how readers tell.
func reuse(previous fact.PullList, pull *fact.Pull) *fact.Pull {
	if i, had := previous.Find(pull.Number); had && reflect.DeepEqual(previous.Open[i], pull) {
		return previous.Open[i]
	}
	return pull
}

func (c *Client) updatePulls(ctx context.Context, memory *Memory, repo fact.Repo, previous fact.PullList, numbers []string) (fact.PullList, error) {
	pulls := fact.PullList{Open: slices.Clone(previous.Open)}
	for _, number := range numbers {
		found, _, err := get[wirePull](ctx, c, memory, repoPath(repo)+"/pulls/"+number)
		if err != nil {
			return pulls, err
		}
		if strconv.Itoa(found.Number) != number || len(pulls.Open) > 0 && pulls.Open[0].RepoID != found.RepoID {
			return pulls, errNotFound // the name stands for another repository now
		}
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

// PullFiles reads the files that a pull request changes.
func (c *Client) PullFiles(ctx context.Context, key fact.PullFiles) (fact.FileList, error) {
	type file struct {
		Filename string
		Previous string `json:"previous_filename"`
	}
	found, err := list(ctx, c, &Memory{}, fmt.Sprintf("%s/pulls/%d/files?", repoPath(key.Repo), key.Number), func(f file) string { return f.Filename })
	files := fact.FileList{CutOff: len(found) >= maxPullFiles}
	for _, f := range found {
		if files.Paths = append(files.Paths, f.Filename); f.Previous != "" {
			files.Paths = append(files.Paths, f.Previous)
		}
	}
	return files, err
}

// Check reads whether the latest check run or status of a name has succeeded.
func (c *Client) Check(ctx context.Context, memory *Memory, key fact.Check) (fact.Answer, error) {
	type result struct{ Name, Conclusion, Context, State string }
	type results struct {
		Runs     []result `json:"check_runs"`
		Statuses []result
	}
	commit := repoPath(key.Repo) + "/commits/" + escape(key.Commit)
	found, _, err := get[results](ctx, c, memory, fmt.Sprintf("%s/check-runs?per_page=%d&check_name=%s", commit, pageSize, url.QueryEscape(key.Name)))
	if err != nil || len(found.Runs) > 0 {
		return fact.Answer(slices.ContainsFunc(found.Runs, func(r result) bool { return r.Name == key.Name && r.Conclusion == "success" })), err
	}
	for page := 1; page <= maxPages; page++ {
		found, about, err := get[results](ctx, c, memory, fmt.Sprintf("%s/status?per_page=%d&page=%d", commit, pageSize, page))
		passed := slices.ContainsFunc(found.Statuses, func(r result) bool { return r.Context == key.Name && r.State == "success" })
		if passed || err != nil || !about.hasNext {
			return fact.Answer(passed), err
		}
	}
	return false, nil
}
