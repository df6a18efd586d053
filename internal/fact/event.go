package fact

import (
	"cmp"
	"strings"
	"time"
)

// An Event is a webhook reduced to where to look. What is true there, only the forge says.
type Event struct {
	// Sequence is its place in the queue, filled in when it is read.
	Sequence uint64    `json:"sequence,omitempty"`
	Delivery string    `json:"delivery"`
	Received time.Time `json:"received"`
	// ReplayOf is the delivery that a replayed event repeats.
	ReplayOf string `json:"replayOf,omitempty"`

	// Kind is GitHub's name for the event, such as pull_request.
	Kind    string `json:"kind"`
	Action  string `json:"action,omitempty"`
	Host    string `json:"host"`
	Account string `json:"account,omitempty"`
	// Repo is owner/name. FormerRepo is what that was before a rename or a transfer.
	Repo       string `json:"repo,omitempty"`
	FormerRepo string `json:"formerRepo,omitempty"`
	// RepoID is the repository's id where that is a number, and RepoUID where it is not.
	RepoID  int64  `json:"repoID,omitempty"`
	RepoUID string `json:"repoUID,omitempty"`
	// Repos, parted by spaces, are those to which an event of an account gives access or ends it.
	Repos string `json:"repos,omitempty"`

	// Ref is fully qualified.
	Ref             string `json:"ref,omitempty"`
	IsDefaultBranch bool   `json:"isDefaultBranch,omitempty"`
	Pull            int    `json:"pull,omitempty"`
	Check           string `json:"check,omitempty"`

	// The rest is what the event claims. It serves only to choose a read, and to notice that the API lags behind.
	Commit  string    `json:"commit,omitempty"`
	Gone    bool      `json:"gone,omitempty"`
	Passed  bool      `json:"passed,omitempty"`
	Updated time.Time `json:"updated,omitzero"`
}

// DeletesRepo reports whether the event announces that its repository was deleted.
func (e *Event) DeletesRepo() bool { return e.Kind == "repository" && e.Action == "deleted" }

// Parts returns one event for each of Repos and, if others may be Gone, the event itself, which then stands for
// the account's list alone. An event with no Repos is its only part.
func (e *Event) Parts() (parts []*Event) {
	for repo := range strings.FieldsSeq(e.Repos) {
		part := *e
		part.Repo = repo
		parts = append(parts, &part)
	}
	if parts == nil || e.Gone {
		parts = append(parts, e)
	}
	return parts
}

// ID returns the id of the event's repository, if it has one.
func (e *Event) ID() RepoID { return cmp.Or(RepoID(e.RepoUID), NumberedRepo(e.RepoID)) }
