package fact

import (
	"cmp"
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
)

// A Value is what a known fact says.
type Value interface{ isValue() }

// Answer is the value of a yes-or-no question.
type Answer bool

// RepoList is an organisation's unfiltered repositories, sorted by id.
type RepoList []Repository

// Repository is one entry of a RepoList, in the forge's letter case.
type Repository struct {
	ID               RepoID
	Host             string
	Owner, Name      string
	DefaultBranch    string
	SSHURL, CloneURL string
	Topics           []string
	Archived         bool
}

// FullName is owner/name.
func (r Repository) FullName() string { return r.Owner + "/" + r.Name }

// Find returns the place that a repository has, or would have, in the list.
func (l RepoList) Find(id RepoID) (int, bool) {
	return slices.BinarySearchFunc(l, id, func(r Repository, id RepoID) int { return cmp.Compare(r.ID, id) })
}

// With returns a copy of the list with a repository added or replaced.
func (l RepoList) With(repo Repository) RepoList {
	i, listed := l.Find(repo.ID)
	if listed {
		return slices.Concat(l[:i], RepoList{repo}, l[i+1:])
	}
	return slices.Concat(l[:i], RepoList{repo}, l[i:])
}

// LabelList is the names of labels, in the forge's order.
type LabelList []string

// BranchList maps branch names to their commits.
type BranchList map[string]string

// PullList is a complete list of open pull requests, sorted by number.
type PullList struct {
	Open []*Pull
	// RepoID is empty if no pull request, open or just closed, has told it.
	RepoID RepoID
	// Missing is the forge's "not found": the repository is gone, or hidden from the credential.
	Missing bool
	// OwnerFound says that the Azure DevOps project of a Missing repository is there.
	OwnerFound bool
}

// Pull is a pull request.
type Pull struct {
	RepoID             RepoID
	Number             int
	Title, Author, URL string
	Branch, Base, Head string
	HeadRepository     string
	// Repository is owner/name in the forge's letter case, on the forges where a generator needs it.
	Repository          string
	Labels              []string
	Draft, Fork, Closed bool
	Updated             time.Time
}

// WithSortedLabels returns the pull request as it is compared, since APIs differ in the order of its labels.
func (p *Pull) WithSortedLabels() Pull {
	sorted := *p
	sorted.Labels = slices.Sorted(slices.Values(p.Labels))
	return sorted
}

// Find returns the place that a pull request has, or would have, in the list.
func (l PullList) Find(number int) (int, bool) {
	return slices.BinarySearchFunc(l.Open, number, func(p *Pull, number int) int { return cmp.Compare(p.Number, number) })
}

// FileList is the paths that a pull request changes, with the old names of renamed files.
type FileList struct {
	Paths []string
	// CutOff says that the forge has left files out.
	CutOff bool
}

// CheckResult is the value of Check.
type CheckResult struct {
	// Failed says that it has ended without success, and is not running again.
	Passed, Failed bool
	// StatusesOnly says that the credential may not read check runs.
	StatusesOnly bool
}

// RegistryValue is the value of Registry.
type RegistryValue struct{ *argo.Registry }

// DecisionList holds decoded decisions, and the field by which each names its cluster.
type DecisionList struct {
	MatchKey  string
	Decisions []map[string]any
}

// RowList is the decoded rows of a plugin.
type RowList []map[string]any

// DeletedRepos is the value of Deleted: the ids by site.
type DeletedRepos map[Site]map[RepoID]bool

func (Answer) isValue()        {}
func (RepoList) isValue()      {}
func (LabelList) isValue()     {}
func (BranchList) isValue()    {}
func (PullList) isValue()      {}
func (FileList) isValue()      {}
func (CheckResult) isValue()   {}
func (RegistryValue) isValue() {}
func (DecisionList) isValue()  {}
func (RowList) isValue()       {}
func (DeletedRepos) isValue()  {}
func (*Snapshot) isValue()     {}
