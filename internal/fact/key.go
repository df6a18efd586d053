// Package fact names the things that deltaset reads from outside, and holds what was read.
//
// A key is comparable and refers to credentials without containing them, so equal keys may share
// one read and a key may be logged or stored. A value is never changed once it is shared.
package fact

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// A Key names one fact.
type Key interface {
	fmt.Stringer
	isKey()
}

// KeyOf is a Key whose fact has a value of type V.
type KeyOf[V Value] interface {
	Key
	holds(V)
}

type of[V Value] struct{}

func (of[V]) isKey()  {}
func (of[V]) holds(V) {}

// ErrPending is the state of a fact before its first read has ended.
var ErrPending = errors.New("not read yet")

// ErrUnreadable marks the error of a repository that does not answer at all, whatever is asked of it.
var ErrUnreadable = errors.New("the repository cannot be read")

// State is a known Value, or the reason why the fact is unknown.
type State struct {
	// Beside an Err, Value is nil or the part of a RepoList that was read ahead of the rest.
	Value Value
	Err   error
	// Unconfirmed marks a Value that only a bulk read has given. It can add a row, but not remove one.
	Unconfirmed bool
}

// Repos is every repository of an organisation.
type Repos struct {
	of[RepoList]
	Access Access
	Org    string
	// Subgroups and Shared add those of a GitLab group's subgroups, and those that are shared with it.
	Subgroups, Shared bool
}

// Covers reports whether the list is one of an owner's repositories, going by names.
func (k Repos) Covers(owner string) bool {
	owner = strings.ToLower(owner)
	return owner == k.Org || k.Subgroups && strings.HasPrefix(owner, k.Org+"/")
}

// MayHave reports whether the list can have any of an owner's repositories.
func (k Repos) MayHave(owner string) bool { return k.Covers(owner) || k.Shared || k.IsID() }

// Variant tells apart the lists that a forge other than GitHub has under one Org.
func (k Repos) Variant() string {
	if k.Access.Forge == GitHub {
		return ""
	}
	sum := sha256.Sum256(fmt.Appendln(nil, k.Access.API, k.Access.Organization, k.Subgroups, k.Shared))
	return fmt.Sprintf("%.4x", sum)
}

var numberOrUUID = regexp.MustCompile(`^(\d+|\{?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\}?)$`)

// IsID reports whether Org may be an id, which the forges other than GitHub take in place of a name.
func (k Repos) IsID() bool { return k.Access.Forge != GitHub && numberOrUUID.MatchString(k.Org) }

// Labels is the labels that a repository's issues can have.
type Labels struct {
	of[LabelList]
	Repo Repo
}

// AnyDefault stands for the name of a default branch where a forge's list does not give it.
const AnyDefault = "HEAD"

// Branches is every branch of a repository or, where Default names it, the default branch alone.
type Branches struct {
	of[BranchList]
	Repo    Repo
	Default string
}

// Path is whether a commit has a file or directory.
type Path struct {
	of[Answer]
	Repo         Repo
	Commit, Path string
}

// Pulls is the open pull requests of a repository or, on GitLab, those of its PullState.
type Pulls struct {
	of[PullList]
	Repo Repo
}

// PullFiles is the files that a pull request changes while it has that head commit and base branch.
type PullFiles struct {
	of[FileList]
	Repo       Repo
	Number     int
	Head, Base string
}

// Check is whether a check run or status of that name has succeeded on a commit.
type Check struct {
	of[CheckResult]
	Repo         Repo
	Commit, Name string
}

// Deadline is whether a moment has passed.
type Deadline struct {
	of[Answer]
	Unix int64
}

// Git is the commit that a revision names. Project and Namespace choose the credentials.
type Git struct {
	of[*Snapshot]
	URL, Revision      string
	Project, Namespace string
	// Superproject is, for a submodule at any depth, the URL of the repository that the generator names.
	Superproject string
	// Audited has the commit held to the project's policy for signatures.
	Audited bool
}

// Registry is Argo CD's clusters and projects.
type Registry struct{ of[RegistryValue] }

// Decisions is what the resources that a ConfigMap describes have decided. Name or Selector chooses them.
type Decisions struct {
	of[DecisionList]
	ConfigMap, Name, Selector string
}

// Plugin is a plugin's answer to one set. Input is JSON.
type Plugin struct {
	of[RowList]
	Namespace, Set, ConfigMap, Input string
}

// Deleted is the repositories whose deletion a forge has announced.
type Deleted struct{ of[DeletedRepos] }

func (k Repos) String() string    { return "the repositories of " + k.Org }
func (k Labels) String() string   { return "the labels of " + k.Repo.FullName() }
func (k Branches) String() string { return "the branches of " + k.Repo.FullName() }
func (k Path) String() string     { return fmt.Sprintf("the path %s in %s", k.Path, k.Repo.FullName()) }
func (k Pulls) String() string    { return "the pull requests of " + k.Repo.FullName() }
func (k PullFiles) String() string {
	return fmt.Sprintf("the files of %s#%d", k.Repo.FullName(), k.Number)
}
func (k Check) String() string     { return fmt.Sprintf("the check %s of %s", k.Name, k.Repo.FullName()) }
func (Deadline) String() string    { return "the clock" }
func (Registry) String() string    { return "the clusters and projects" }
func (k Decisions) String() string { return "the decisions of ConfigMap " + k.ConfigMap }
func (k Plugin) String() string    { return "the plugin " + k.ConfigMap }
func (Deleted) String() string     { return "the deleted repositories" }

func (k Git) String() string { return fmt.Sprintf("revision %q of %s", k.Revision, k.PublicURL()) }

// Over HTTP the user may be a token. Over SSH it is part of the address, and only a password is secret.
var credentials = regexp.MustCompile(`(?i)^(\s*https?://)[^/]*@|^(\s*ssh://[^/:@]*):[^/]*(@)`)

// PublicURL is the URL without the credentials that people sometimes put in it.
func (k Git) PublicURL() string { return credentials.ReplaceAllString(k.URL, "$1$2$3") }
