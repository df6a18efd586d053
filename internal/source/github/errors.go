package github

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	gogithub "github.com/google/go-github/v53/github"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
)

// A refusal is an answer with the status of an error.
type refusal struct {
	status int
	text   string
	// marks are what it tells the worker.
	marks []error
}

func (r *refusal) Error() string   { return r.text }
func (r *refusal) Unwrap() []error { return r.marks }

var (
	errNotFound error = &refusal{
		http.StatusNotFound, "GitHub answered 404 Not Found; check the name, and that the credential has access",
		[]error{source.ErrLasting},
	}
	errRepoNotFound error = &refusal{
		http.StatusNotFound, "the repository has changed: it is deleted, or the credential has lost access",
		[]error{source.ErrLasting, source.ErrListOutdated, fact.ErrUnreadable},
	}
	errNoPullAccess error = &refusal{
		http.StatusNotFound, "the repository can be read, but not its pull requests; grant the credential that permission",
		[]error{source.ErrLasting},
	}
)

// GitHub also gives these while it is in trouble itself.
var passingStatuses = []int{http.StatusUnauthorized, http.StatusRequestTimeout, http.StatusConflict}

// failureOf turns the error of a request into one for users and for the worker.
func failureOf(resp *gogithub.Response, err error) error {
	if limit, limited := errors.AsType[*source.LimitError](err); limited {
		return limit
	}
	failure := &refusal{status: statusOf(resp), text: describe(err)}
	if failure.status/100 == 4 && !slices.Contains(passingStatuses, failure.status) {
		failure.marks = append(failure.marks, source.ErrLasting)
	}
	if answer, refused := errors.AsType[*gogithub.ErrorResponse](err); refused && answer.Block != nil {
		failure.marks = append(failure.marks, fact.ErrUnreadable) // GitHub has disabled it, as after a takedown
	}
	return failure
}

func hasStatus(err error, status int) bool {
	failure, refused := errors.AsType[*refusal](err)
	return refused && failure.status == status
}

func statusOf(resp *gogithub.Response) int {
	if resp == nil || resp.Response == nil {
		return 0
	}
	return resp.StatusCode
}

func describe(err error) string {
	if answer, refused := errors.AsType[*gogithub.ErrorResponse](err); refused {
		text := fmt.Sprintf("GitHub answered %d %.200s", answer.Response.StatusCode, answer.Message)
		needed := answer.Response.Header.Get("X-Accepted-GitHub-Permissions")
		if needed != "" && answer.Response.StatusCode == http.StatusForbidden {
			text += "; grant the permission " + needed
		}
		if answer.Response.StatusCode == http.StatusUnauthorized {
			text += "; replace the credential"
		}
		return text
	}
	if request, isRequest := errors.AsType[*url.Error](err); isRequest {
		return request.Err.Error()
	}
	return err.Error()
}
