package fakegithub

import (
	"net/http"
	"slices"

	"github.com/google/go-github/v53/github"
)

// SetCheck replaces a commit's check run of that name. With no conclusion it is still in progress.
func (s *Server) SetCheck(name, sha, checkName, conclusion string) []Delivery {
	return s.mutate(name, func(c *change) {
		s.lastID++
		run := &github.CheckRun{ID: new(s.lastID), Name: &checkName, HeadSHA: &sha, Status: new("in_progress")}
		if conclusion != "" {
			run.Status, run.Conclusion = new("completed"), &conclusion
		}
		for _, number := range sortedKeys(c.pulls) {
			// GitHub leaves pull requests from forks out of this list.
			if p := c.pulls[number]; !p.closed && !p.Fork && c.git.head(p.ref()) == sha {
				run.PullRequests = append(run.PullRequests, &github.PullRequest{
					Number: &number, Head: &github.PullRequestBranch{Ref: new(p.Branch), SHA: &sha},
				})
			}
		}
		others := slices.DeleteFunc(c.checks[sha], func(r *github.CheckRun) bool { return *r.Name == checkName })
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
	var runs []*github.CheckRun
	for _, run := range c.repo.checks[commit.String()] {
		if name := c.query("check_name"); name == "" || name == *run.Name {
			runs = append(runs, run)
		}
	}
	return ok(github.ListCheckRunsResults{Total: new(len(runs)), CheckRuns: page(c, runs, same)})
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
	return ok(github.CombinedStatus{
		State: &state, SHA: new(commit.String()), TotalCount: new(len(statuses)), Statuses: page(c, statuses, same),
	})
}
