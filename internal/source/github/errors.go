package github

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"

	gogithub "github.com/google/go-github/v53/github"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/forge"
)

// failureOf turns the error of a request into one for users and for the worker.
func failureOf(resp *gogithub.Response, err error) error {
	if limit, limited := errors.AsType[*source.LimitError](err); limited {
		return limit
	}
	failure := forge.Refused(statusOf(resp), describe(err))
	if answer, refused := errors.AsType[*gogithub.ErrorResponse](err); refused && answer.Block != nil {
		failure.Marks = append(failure.Marks, fact.ErrUnreadable) // GitHub has disabled it, as after a takedown
	}
	return failure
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
