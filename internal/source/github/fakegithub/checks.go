package fakegithub

import (
	"net/http"
	"slices"

	"github.com/google/go-github/v53/github"
)

type checkRunJSON struct {
	ID           int64                 `json:"id"`
	Name         string                `json:"name"`
	HeadSHA      string                `json:"head_sha"`
	Status       string                `json:"status"`
	Conclusion   *string               `json:"conclusion"`
	PullRequests []*github.PullRequest `json:"pull_requests"`
}

type checkRunsJSON struct {
	Total int             `json:"total_count"`
	Runs  []*checkRunJSON `json:"check_runs"`
}

type combinedStatusJSON struct {
	State    string               `json:"state"`
	SHA      string               `json:"sha"`
	Total    int                  `json:"total_count"`
	Statuses []*github.RepoStatus `json:"statuses"`
}

// SetCheck replaces a commit's check run of that name. With no conclusion it is still in progress.
func (s *Server) SetCheck(name, sha, checkName, conclusion string) []Delivery {
	return s.mutate(name, func(c *change) {
		s.lastID++
		run := &checkRunJSON{
			ID: s.lastID, Name: checkName, HeadSHA: sha, Status: "in_progress", PullRequests: []*github.PullRequest{},
		}
		if conclusion != "" {
			run.Status, run.Conclusion = "completed", &conclusion
		}
		for _, number := range sortedKeys(c.pulls) {
			// GitHub leaves pull requests from forks out of this list.
			if p := c.pulls[number]; !p.closed && !p.Fork && c.git.head(p.ref()) == sha {
				run.PullRequests = append(run.PullRequests, &github.PullRequest{
					ID: new(c.pullID(number)), Number: &number, Head: &github.PullRequestBranch{Ref: new(p.Branch), SHA: &sha},
				})
			}
		}
		others := slices.DeleteFunc(c.checks[sha], func(r *checkRunJSON) bool { return r.Name == checkName })
		c.checks[sha] = append(others, run)
		c.emit("check_run", payload{Action: either(conclusion == "", "created", "completed"), CheckRun: run})
	})
}

// SetStatus sets a commit's status for a context: "pending", "success", "failure" or "error".
func (s *Server) SetStatus(name, sha, context, state string) []Delivery {
	return s.mutate(name, func(c *change) {
		others := slices.DeleteFunc(c.statuses[sha], func(r *github.RepoStatus) bool { return *r.Context == context })
		c.statuses[sha] = append(others, &github.RepoStatus{Context: &context, State: &state})
		c.emit("status", payload{StatusEvent: &github.StatusEvent{SHA: &sha, Context: &context, State: &state}})
	})
}

func listCheckRuns(c *call) answer {
	if c.who == fineGrained {
		c.header.Set("X-Accepted-GitHub-Permissions", "checks=read")
		return answer{http.StatusForbidden, message{"Resource not accessible by personal access token"}}
	}
	commit, exists := c.repo.resolve(c.PathValue("ref"))
	if !exists {
		return failure(http.StatusUnprocessableEntity)
	}
	var runs []*checkRunJSON
	for _, run := range c.repo.checks[commit.String()] {
		if name := c.query("check_name"); name == "" || name == run.Name {
			runs = append(runs, run)
		}
	}
	return ok(checkRunsJSON{len(runs), page(c, runs, same)})
}

func getCombinedStatus(c *call) answer {
	commit, exists := c.repo.resolve(c.PathValue("ref"))
	if !exists {
		return failure(http.StatusNotFound)
	}
	statuses := c.repo.statuses[commit.String()]
	has := func(state string) bool {
		return slices.ContainsFunc(statuses, func(s *github.RepoStatus) bool { return *s.State == state })
	}
	state := "success"
	if has("failure") || has("error") {
		state = "failure"
	} else if has("pending") || len(statuses) == 0 {
		state = "pending"
	}
	return ok(combinedStatusJSON{state, commit.String(), len(statuses), page(c, statuses, same)})
}
