package fakegithub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

// invalid is GitHub's answer to a request whose field it refuses.
func invalid(field, why string) answer {
	type fieldError struct {
		Resource string `json:"resource"`
		Code     string `json:"code"`
		Field    string `json:"field"`
		Message  string `json:"message"`
	}
	return answer{http.StatusUnprocessableEntity, struct {
		message
		Errors []fieldError `json:"errors"`
	}{message{"Validation Failed"}, []fieldError{{"PullRequest", "invalid", field, why}}}}
}

func (s *Server) createPull(c *call) answer {
	var request struct {
		Title, Head, Base string
		Draft             bool
	}
	if err := json.Unmarshal(c.body, &request); err != nil {
		return answer{http.StatusBadRequest, message{"Problems parsing JSON: " + err.Error()}}
	}
	spec := c.repo.spec.clone()
	branches := fmt.Sprintf("name one of the branches %q", sortedKeys(spec.Branches))
	switch {
	case spec.PullsOff:
		return failure(http.StatusNotFound)
	case request.Title == "":
		return invalid("title", "give a title")
	case spec.Branches[request.Base] == nil:
		return invalid("base", branches)
	case spec.Branches[request.Head] == nil, request.Head == request.Base:
		return invalid("head", branches+", other than the base")
	}
	for number := range spec.Pulls {
		if open := c.repo.pulls[number]; !open.Fork && open.Branch == request.Head && open.Base == request.Base {
			return invalid("head", fmt.Sprintf("pull request %d is already open for this branch", number))
		}
	}

	number := slices.Max(append(sortedKeys(c.repo.pulls), 0)) + 1
	spec.Pulls[number] = Pull{
		Title: request.Title, Branch: request.Head, Base: request.Base, Draft: request.Draft,
		Files: spec.Branches[request.Head],
	}
	opened := &change{repository: c.repo, server: s}
	opened.become(spec)
	c.unlocked = func() { s.deliver(opened.sent[0]) }
	c.pull = c.repo.pulls[number]
	return answer{http.StatusCreated, s.getPull(c).body}
}
