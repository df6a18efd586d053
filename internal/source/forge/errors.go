package forge

import (
	"errors"
	"net/http"
	"slices"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
)

// A Refusal is an answer with the status of an error.
type Refusal struct {
	Status int
	Text   string
	// Code is the forge's own name for it, if it gives one.
	Code string
	// Marks are what it tells the worker.
	Marks []error
}

func (r *Refusal) Error() string   { return r.Text }
func (r *Refusal) Unwrap() []error { return r.Marks }

// Forges also give these while they are in trouble themselves.
var passingStatuses = []int{http.StatusUnauthorized, http.StatusRequestTimeout, http.StatusConflict}

// Refused returns the Refusal for a status, marked as lasting if it is likely to be.
func Refused(status int, text string, marks ...error) *Refusal {
	if status/100 == 4 && !slices.Contains(passingStatuses, status) {
		marks = append(marks, source.ErrLasting)
	}
	return &Refusal{Status: status, Text: text, Marks: marks}
}

// NotFound returns the Refusal that says of a thing that it is absent, or hidden from the credential.
func NotFound(forge fact.Forge) *Refusal {
	text := forge.String() + " answered 404 Not Found; check the name, and that the credential has access"
	return Refused(http.StatusNotFound, text, ErrNotFound)
}

var (
	// ErrNotFound marks the errors of NotFound.
	ErrNotFound = errors.New("not found")
	// ErrOwnerFound marks such an error of a repository whose Azure DevOps project is there.
	ErrOwnerFound = errors.New("the project exists")
	// ErrEmpty is an answer with no body, or with null.
	ErrEmpty = errors.New("the answer was empty")
	// ErrNoList is an answer that lacks what every list has. Taken as one, it would look empty.
	ErrNoList = errors.New("the answer is no page of a list")
	// ErrNoPull is such an answer about a pull request, which would look closed.
	ErrNoPull = errors.New("the answer is no pull request")
	// ErrReadAll says that one item cannot tell what has become of a fact.
	ErrReadAll = errors.New("only the whole list can tell")

	errRepoNotFound error = Refused(http.StatusNotFound,
		"the repository has changed: it is deleted, or the credential has lost access",
		source.ErrListOutdated, fact.ErrUnreadable)
	errNoPullAccess error = Refused(http.StatusNotFound,
		"the repository can be read, but not its pull requests; grant the credential that permission")
)

// RefusalOf returns the Refusal in an error, or an empty one.
func RefusalOf(err error) Refusal {
	if refusal, found := errors.AsType[*Refusal](err); found {
		return *refusal
	}
	return Refusal{}
}

// HasStatus reports whether an error is a Refusal with a status.
func HasStatus(err error, status int) bool { return RefusalOf(err).Status == status }
