package fakeforge

import (
	"cmp"
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

// A Repo is a repository. Each forge uses the fields that it has.
type Repo struct {
	// DisplayName is the name on Bitbucket Server, where it differs from the slug.
	DisplayName string
	// Default is main unless it is given. NoDefault leaves it unnamed.
	Default   string
	NoDefault bool
	Branches  map[string]Commit
	Pulls     map[int]Pull
	// Topics are Gitea's labels. Tags are what GitLab had before topics.
	Topics, Tags []string
	// SharedWith is a GitLab group.
	SharedWith         string
	Archived, Disabled bool
	// Hidden is lost access. Guest is access to a GitLab project, but not to its code.
	Hidden, Guest bool
}

// A Commit is told from another by its files and its Rev.
type Commit struct {
	Files []string
	Rev   int
}

// A Pull is a pull request. Its Files are those that it changes.
type Pull struct {
	Commit
	Title, Branch, Base, Author string
	// State is empty while it is open, and else closed or merged.
	State  string
	Labels []string
	// Renamed has the former names of Files. Passed has the checks that have succeeded on its commit.
	Renamed               map[string]string
	Passed                []string
	Draft, Fork, NoCommit bool
}

type repository struct {
	Repo
	id          int
	owner, slug string
	updated     map[int]time.Time
	comments    map[int][]*Comment
}

// A Comment is one on a pull request.
type Comment struct {
	ID           int
	Author, Body string
}

func (r *repository) fullName() string { return r.owner + "/" + r.slug }

func (r *repository) uuid() string { return fmt.Sprintf("%08x-0000-4000-8000-00000000cafe", r.id) }

func (r *repository) defaultBranch() string {
	if r.NoDefault {
		return ""
	}
	return cmp.Or(r.Default, "main")
}

func (r *repository) sha(name string, c Commit) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Append(nil, r.id, name, c.Files, c.Rev)))
}

const noCommit = "0000000000000000000000000000000000000000"

// head returns a branch's commit, or noCommit.
func (r *repository) head(branch string) string {
	if c, exists := r.Branches[branch]; exists {
		return r.sha(branch, c)
	}
	return noCommit
}

func (r *repository) branchNames() []string { return slices.Sorted(maps.Keys(r.Branches)) }

// A pull is a Pull with its defaults filled in.
type pull struct {
	Pull
	repo    *repository
	number  int
	head    string
	updated time.Time
}

func (r *repository) pull(number int) (pull, bool) {
	p, exists := r.Pulls[number]
	p.Title, p.Branch = cmp.Or(p.Title, fmt.Sprint("Change ", number)), cmp.Or(p.Branch, fmt.Sprint("change-", number))
	p.Base, p.Author = cmp.Or(p.Base, "main"), cmp.Or(p.Author, "dev")
	return pull{p, r, number, r.sha(fmt.Sprint("#", number), p.Commit), r.updated[number]}, exists
}

// pulls returns those that are wanted, the newest first.
func (r *repository) pulls(wanted func(pull) bool) (pulls []pull) {
	for _, number := range slices.Backward(slices.Sorted(maps.Keys(r.Pulls))) {
		if p, _ := r.pull(number); wanted(p) {
			pulls = append(pulls, p)
		}
	}
	return pulls
}

func isOpen(p pull) bool { return p.State == "" }

// source is the repository that the branch is in.
func (p pull) source() *repository {
	if p.Fork {
		return &repository{id: p.repo.id + 1000, owner: p.Author, slug: p.repo.slug}
	}
	return p.repo
}

func (p pull) sortedLabels() []string {
	return append([]string{}, slices.Sorted(slices.Values(p.Labels))...)
}

// checksOf returns those that have passed on a commit, given whole or in short.
func (r *repository) checksOf(commit string) (names []string) {
	for _, p := range r.pulls(func(p pull) bool { return strings.HasPrefix(p.head, commit) }) {
		names = append(names, p.Passed...)
	}
	return names
}

// An entry is what a path of a commit is.
type entry int

const (
	noSuchRef entry = iota
	absent
	file
	directory
)

func (r *repository) entryAt(ref, name string) entry {
	for branch, c := range r.Branches {
		if branch != ref && r.head(branch) != ref {
			continue
		}
		name = strings.Trim(name, "/")
		switch {
		case slices.Contains(c.Files, name):
			return file
		case name == "" || slices.ContainsFunc(c.Files, func(f string) bool { return strings.HasPrefix(f, name+"/") }):
			return directory
		}
		return absent
	}
	return noSuchRef
}

func (r *repository) clone() *repository {
	copied := *r
	encoded, _ := json.Marshal(r.Repo)
	copied.Repo = Repo{}
	_ = json.Unmarshal(encoded, &copied.Repo)
	return &copied
}

func split(name string) (owner, slug string) { return path.Dir(name), path.Base(name) }
