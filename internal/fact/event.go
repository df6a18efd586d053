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

	// Forge is the one whose secret proved the event.
	Forge Forge `json:"forge,omitempty"`
	// Kind is GitHub's name for such an event, such as pull_request.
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
	// Clones, parted by spaces, are the repository's git addresses, where Host and Repo do not tell them.
	Clones string `json:"clones,omitempty"`

	// Ref is fully qualified. A push to several has Refs in its place: REF:COMMIT for each, parted by spaces.
	Ref             string `json:"ref,omitempty"`
	Refs            string `json:"refs,omitempty"`
	IsDefaultBranch bool   `json:"isDefaultBranch,omitempty"`
	// DefaultUnknown says that any branch may be the default one.
	DefaultUnknown bool   `json:"defaultUnknown,omitempty"`
	Pull           int    `json:"pull,omitempty"`
	Check          string `json:"check,omitempty"`

	// The rest is what the event claims. It serves only to choose a read, and to notice that the API lags behind.
	Commit  string    `json:"commit,omitempty"`
	Gone    bool      `json:"gone,omitempty"`
	Passed  bool      `json:"passed,omitempty"`
	Failed  bool      `json:"failed,omitempty"`
	Updated time.Time `json:"updated,omitzero"`
}

// DeletesRepo reports whether the event announces that its repository was deleted.
func (e *Event) DeletesRepo() bool { return e.Kind == "repository" && e.Action == "deleted" }

// Parts returns one event for each of Refs or Repos and, if other repositories may be Gone, the event itself,
// which then stands for the account's list alone. An event with neither is its only part.
func (e *Event) Parts() (parts []*Event) {
	for change := range strings.FieldsSeq(e.Refs) {
		part := *e
		part.Ref, part.Commit, _ = strings.Cut(change, ":")
		part.Gone = part.Commit == ""
		parts = append(parts, &part)
	}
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

// SetID is the reverse of ID.
func (e *Event) SetID(id RepoID) {
	if number, isNumber := id.Value().(int64); isNumber {
		e.RepoID = number
	} else {
		e.RepoUID = string(id)
	}
}
