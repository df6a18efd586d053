package inspect

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/maruel/natural"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/history"
)

// A State sums up what became of a row.
type State string

// The states.
const (
	// Written is as its row says, and Writing is about to be.
	Written State = "written"
	Writing State = "writing"
	// Waiting is for a read or a check.
	Waiting State = "waiting"
	Failed  State = "failed"
	Paused  State = "paused"
	Dropped State = "dropped"
	// Leaving has no row any more, and Held waits for an approval to go.
	Leaving State = "leaving"
	Held    State = "held"
	// Unknown is that of a row whose writer did not answer.
	Unknown State = "unknown"
)

// A Place is where a row is.
type Place struct {
	Set string `json:"set"`
	Key string `json:"row,omitempty"`
	// Labels name its place in the matrix, with one for each generator.
	Labels []string `json:"labels,omitempty"`
	// Name is that of its Application, with the target before a colon if it has one.
	Name string `json:"application,omitempty"`
}

// A Row is one row of a set, or an Application that has none any more.
type Row struct {
	Place
	From []string `json:"from,omitempty"`
	// Title is its pull request's. Waiting is the commit that has yet to pass its check.
	Title     string `json:"title,omitempty"`
	Commit    string `json:"commit,omitempty"`
	Waiting   string `json:"waiting,omitempty"`
	DroppedBy string `json:"droppedBy,omitempty"`
	Application
	Links Links `json:"links,omitzero"`
	// Parameters are given where the Application was asked for by name.
	Parameters map[string]any `json:"parameters,omitempty"`
}

// Application is what the writer knows of a row's Application.
type Application struct {
	State State `json:"state,omitempty"`
	// Frozen says why nothing is written for it.
	Frozen string `json:"frozen,omitempty"`
	// Sync and Health are Argo CD's words.
	Sync    string `json:"sync,omitempty"`
	Health  string `json:"health,omitempty"`
	Rollout string `json:"rollout,omitempty"`
	// InArgoCD is the address of its page there.
	InArgoCD string `json:"inArgoCD,omitempty"`
	// Cause is what last changed its record, and Version differs after each such change.
	Cause   history.Cause `json:"cause,omitzero"`
	Version uint64        `json:"version,omitempty"`
}

// Links are the addresses of a forge's pages.
type Links struct {
	Pull   string `json:"pull,omitempty"`
	Commit string `json:"commit,omitempty"`
}

// Compare gives the order in which rows are listed, where 9 comes before 10.
func (r Place) Compare(other Place) int {
	if r.Set != other.Set {
		return strings.Compare(r.Set, other.Set)
	}
	return cmp.Or(slices.CompareFunc(r.Labels, other.Labels, natural.Compare), strings.Compare(r.Key, other.Key),
		strings.Compare(r.Name, other.Name))
}

// Page returns at most limit items, from offset on.
func Page[T any](items []T, offset, limit int) []T {
	items = items[min(offset, len(items)):]
	return items[:min(limit, len(items))]
}

// A PullNote says why a pull request has no preview, or none of its newest commit. Anybody may read it.
type PullNote struct {
	Pull    desired.Pull `json:"pull"`
	Updated time.Time    `json:"updated,omitzero"`
	// A note has Dropped, Error or Check, and the Filter that dropped it.
	Dropped string `json:"dropped,omitempty"`
	Filter  string `json:"filter,omitempty"`
	Error   string `json:"error,omitempty"`
	Check   Check  `json:"check,omitzero"`
}

// A Check is one that a commit has yet to pass.
type Check struct {
	Name   string `json:"name"`
	Commit string `json:"commit"`
	Failed bool   `json:"failed,omitempty"`
}

func (c Check) String() string {
	switch {
	case c.Commit == "":
		return ""
	case c.Failed:
		return c.Commit + ", whose check has failed"
	}
	return c.Commit + ", until its check passes"
}
