package fakegithub

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Files maps a path to its content. The content "-> target" makes a symbolic link.
type Files = map[string]string

// A Repo describes a repository. Each branch and tag has a history of its own,
// with one commit for each change of its files.
type Repo struct {
	DefaultBranch string           `json:"defaultBranch,omitempty"` // "main" if empty
	Topics        []string         `json:"topics,omitempty"`
	Archived      bool             `json:"archived,omitempty"`
	Private       bool             `json:"private,omitempty"`
	Fork          bool             `json:"fork,omitempty"`
	PullsOff      bool             `json:"pullsOff,omitempty"`   // pull requests are turned off, and answer 404
	Unreadable    bool             `json:"unreadable,omitempty"` // listed but otherwise 404, as an advisory's fork is
	Branches      map[string]Files `json:"branches,omitempty"`
	Tags          map[string]Files `json:"tags,omitempty"`
	Pulls         map[int]Pull     `json:"pulls,omitempty"` // the open ones; removing one closes it
}

// A Pull describes an open pull request.
type Pull struct {
	Title   string            `json:"title,omitempty"`  // "Change N" if empty
	Branch  string            `json:"branch,omitempty"` // "change-N" if empty
	Base    string            `json:"base,omitempty"`   // the default branch if empty
	Author  string            `json:"author,omitempty"` // "dev" if empty
	Labels  []string          `json:"labels,omitempty"`
	Draft   bool              `json:"draft,omitempty"`
	Fork    bool              `json:"fork,omitempty"`
	Files   Files             `json:"files,omitempty"`   // what it writes over its base
	Renamed map[string]string `json:"renamed,omitempty"` // the former path of each file that it moves
	Rev     int               `json:"rev,omitempty"`     // changing it pushes a commit

	ForkDeleted bool `json:"forkDeleted,omitempty"` // with Fork: the head has no repository
	FilesFail   bool `json:"filesFail,omitempty"`   // its files answer 422
}

// Authors that REST and GraphQL name differently, besides those that end in "[bot]".
const (
	Ghost   = "ghost"   // a deleted account; null in GraphQL
	Copilot = "Copilot" // a bot; "copilot-swe-agent" in GraphQL
)

const (
	developer = "dev"
	botSuffix = "[bot]"
)

// clone shares nothing with r and leaves no map nil.
func (r Repo) clone() Repo {
	r.Topics = slices.Clone(r.Topics)
	r.Branches, r.Tags = cloneEach(r.Branches, cloneFiles), cloneEach(r.Tags, cloneFiles)
	r.Pulls = cloneEach(r.Pulls, func(p Pull) Pull {
		p.Labels, p.Files, p.Renamed = slices.Clone(p.Labels), cloneFiles(p.Files), cloneFiles(p.Renamed)
		return p
	})
	return r
}

func cloneFiles(files Files) Files {
	clone := make(Files, len(files))
	maps.Copy(clone, files)
	return clone
}

func cloneEach[K comparable, V any](m map[K]V, clone func(V) V) map[K]V {
	result := make(map[K]V, len(m))
	for key, value := range m {
		result[key] = clone(value)
	}
	return result
}

func (p Pull) withDefaults(number int, defaultBranch string) Pull {
	p.Title = cmp.Or(p.Title, fmt.Sprintf("Change %d", number))
	p.Branch = cmp.Or(p.Branch, fmt.Sprintf("change-%d", number))
	p.Base = cmp.Or(p.Base, defaultBranch)
	p.Author = cmp.Or(p.Author, developer)
	return p
}

// over returns the files of the pull request's head.
func (p Pull) over(base Files) Files {
	head := cloneFiles(base)
	for _, former := range p.Renamed {
		delete(head, former)
	}
	for path, former := range p.Renamed {
		head[path] = base[former]
	}
	maps.Copy(head, p.Files)
	return head
}

// sortedKeys returns each key of the maps once, in order.
func sortedKeys[K cmp.Ordered, V any](ms ...map[K]V) []K {
	var keys []K
	for _, m := range ms {
		keys = slices.AppendSeq(keys, maps.Keys(m))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
