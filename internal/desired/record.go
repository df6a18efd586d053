// Package desired defines what a worker stores for the writer. See docs/reliability.md before changing a type.
package desired

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/deltaset/deltaset/internal/fact"
)

// Key names an Application within its set. The empty Target is the set's own cluster.
type Key struct {
	Target string `json:"target,omitempty"`
	Name   string `json:"name"`
}

func (k Key) String() string {
	if k.Target == "" {
		return k.Name
	}
	return k.Target + ":" + k.Name
}

// ParseKey is the reverse of String.
func ParseKey(text string) Key {
	colon := strings.LastIndex(text, ":")
	return Key{Target: text[:max(colon, 0)], Name: text[colon+1:]}
}

// Compare gives the order in which Applications are listed.
func (k Key) Compare(other Key) int { return strings.Compare(k.String(), other.String()) }

// State is what should become of an Application.
type State string

// The states of a record.
const (
	Apply State = "desired"
	// Keep counts the Application as the set's, but neither writes nor deletes it.
	Keep State = "keep"
	// Closed is a removal because the pull request closed, or changed so that it fails its filters.
	Closed State = "removed-pull"
	// Unlisted is a removal because the repository left its organisation's list, which is how lost access looks.
	Unlisted State = "removed-unlisted"
	// Removed is a removal for any other reason.
	Removed State = "removed"
)

// Wanted reports whether a row still gives the Application.
func (s State) Wanted() bool { return s == Apply || s == Keep }

// A Record is the latest decision on one Application.
type Record struct {
	Key
	State State `json:"state"`
	// Provisional marks a removal while other rows are unknown, any of which may yet give the name.
	Provisional bool `json:"provisional,omitempty"`
	// Application is a normalised argo.Application, present in state Apply. In a Ledger, use ApplicationJSON.
	Application json.RawMessage `json:"application,omitempty"`
	Row         string          `json:"row,omitempty"`
	Origin      Origin          `json:"origin,omitzero"`
	Cause       Cause           `json:"cause,omitzero"`
	// Rollout is present in the wanted records of a set that rolls out in steps.
	Rollout *Rollout `json:"rollout,omitempty"`

	// dictionary is what Application is compressed with, if it is.
	dictionary *s2.Dict
}

// Rollout is what a rollout needs to know of the Application as it was generated.
type Rollout struct {
	// Labels decide the step, which the writer finds, since a frozen row's record may be older than the steps.
	Labels map[string]string `json:"labels,omitempty"`
	// Prune says that automated sync pruned, before it was turned off.
	Prune bool `json:"prune,omitempty"`
}

// MayChange reports whether a removal is not the worker's last word, so that it must remember it.
func (r *Record) MayChange() bool { return r.State == Unlisted || r.Provisional }

// ShareWith drops a decoded record's copies of what another has too, as those of one repository mostly do.
func (r *Record) ShareWith(other *Record) {
	own, theirs := &r.Origin, &other.Origin
	if slices.Equal(own.Listed, theirs.Listed) {
		own.Listed = theirs.Listed
	}
	share(&r.State, other.State)
	share(&r.Cause, other.Cause)
	share(&own.Repo, theirs.Repo)
	share(&own.BranchHead, theirs.BranchHead)
	share(&own.Pull.RepoID, theirs.Pull.RepoID)
	share(&own.Commit, cmp.Or(own.Pull.Head, theirs.Commit))
}

func share[T comparable](own *T, other T) {
	if *own == other {
		*own = other
	}
}

// Origin is where a row came from. In a matrix, several parts are filled in.
type Origin struct {
	Listed []Listed `json:"listed,omitempty"`
	Pull   Pull     `json:"pull,omitzero"`
	// Repo and File are the URL and the path that a git generator read.
	Repo string `json:"repo,omitempty"`
	File string `json:"file,omitempty"`
	// Commit is the commit at which the row last changed.
	Commit string `json:"commit,omitempty"`
	// BranchHead is the commit that an scmProvider generator gave when the row last changed.
	BranchHead string `json:"branchHead,omitempty"`
}

// Sources names for people what a row came from.
func (o Origin) Sources() (from []string) {
	for _, repo := range o.Listed {
		from = append(from, "repository "+repo.FullName())
	}
	if o.Pull.Number != 0 {
		from = append(from, "pull request "+o.Pull.String())
	}
	if o.File != "" {
		from = append(from, o.File+" in "+o.Repo)
	}
	return from
}

// Listed is a repository that an scmProvider generator found.
type Listed struct {
	Host   string      `json:"host"`
	Org    string      `json:"org"`
	Name   string      `json:"name"`
	RepoID fact.RepoID `json:"repoID"`
	// The rest is for the forges other than GitHub. Owner is there if it is not Org, as in a subgroup.
	Forge fact.Forge `json:"forge,omitempty"`
	Owner string     `json:"owner,omitempty"`
	// List tells apart the lists of one Org.
	List string `json:"list,omitempty"`
}

// ListedIn describes an entry of a list.
func ListedIn(list fact.Repos, repo fact.Repository) Listed {
	listed := Listed{Host: repo.Host, Org: list.Org, Name: repo.Name, RepoID: repo.ID, Forge: list.Access.Forge}
	if listed.List = list.Variant(); listed.Forge != fact.GitHub && !strings.EqualFold(repo.Owner, list.Org) {
		listed.Owner = repo.Owner
	}
	return listed
}

// FullName is owner/name.
func (l Listed) FullName() string { return cmp.Or(l.Owner, l.Org) + "/" + l.Name }

// Pull is the pull request behind a row.
type Pull struct {
	Repo   fact.SharedRepo `json:"repo"`
	RepoID fact.RepoID     `json:"repoID"`
	Number int             `json:"number"`
	// Head is the commit that the row shows. It is empty until a first commit has passed waitForCheck.
	Head string `json:"head,omitempty"`
	// Digest covers what filters look at. It tells a changed pull request from a changed filter.
	Digest string `json:"digest"`
	// Path is the repository's owner/name, where Repo is an id.
	Path string `json:"path,omitempty"`
}

// RepoName is the owner/name of its repository.
func (p Pull) RepoName() string { return cmp.Or(p.Path, p.Repo.Get().FullName()) }

func (p Pull) String() string { return fmt.Sprint(p.RepoName(), "#", p.Number) }

// A Summary describes a whole set as of the records stored before it.
type Summary struct {
	Revision string `json:"revision"`
	// Refused says that deltaset cannot serve the set, and leaves its Applications alone.
	Refused bool `json:"refused,omitempty"`
	// Refreshed says that the reads which the refresh annotation asked for are done.
	Refreshed bool `json:"refreshed,omitempty"`
	// Rolls says that the set's strategy is RollingSync, and that the worker has progressive syncs enabled.
	Rolls bool `json:"rolls,omitempty"`
	// MidEvent says of such a set that the event which changed its last records may change more.
	MidEvent bool `json:"midEvent,omitempty"`
	// Count is the number of wanted records.
	Count int `json:"count"`
	// Known says that every row has rendered to a name.
	Known bool `json:"known"`
	// FirstReads says that the worker has yet to hear, well or badly, of something that this revision needs.
	FirstReads bool `json:"firstReads,omitempty"`
	// Unknown is the number of errors that freeze rows. Neither Known nor Unknown means that reads are under way.
	Unknown int `json:"unknown,omitempty"`
	// Waiting is the number of pull requests with no commit that is known to have passed waitForCheck.
	Waiting int `json:"waiting,omitempty"`
	// Problems holds the first MaxProblems of ProblemCount errors.
	Problems     []Problem `json:"problems,omitempty"`
	ProblemCount int       `json:"problemCount,omitempty"`
	Warnings     []string  `json:"warnings,omitempty"`
	// NotesChanged is, for a set with comments, when the worker last had something new to say of its pull requests.
	NotesChanged time.Time `json:"notesChanged,omitzero"`
}

// MaxProblems bounds the size of a Summary.
const MaxProblems = 100

// A Problem is an error in one row or generator.
type Problem struct {
	// Reason is a reason of the ErrorOccurred condition.
	Reason  string `json:"reason"`
	Message string `json:"message"`
	Pull    Pull   `json:"pull,omitzero"`
	// Public says what failed without any parameter's value, so that a pull request may show it.
	Public string `json:"public,omitempty"`
}
