package forge

import (
	"context"

	"github.com/deltaset/deltaset/internal/fact"
)

// An API is the calls of one forge. Each gives an error marked ErrNotFound for what the forge does not find.
type API interface {
	Repos(context.Context, Read, fact.Repos) ([]fact.Repository, error)
	// Entry reads the repository owner/name as a list would show it. One that the list would lack is not found.
	Entry(ctx context.Context, r Read, list fact.Repos, repo string) (fact.Repository, error)
	Repo(context.Context, Read, fact.Repo) (RepoState, error)

	Branches(context.Context, Read, fact.Repo) ([]Branch, error)
	Branch(ctx context.Context, r Read, repo fact.Repo, name string) (Branch, error)
	HasPath(context.Context, Read, fact.Path) (bool, error)

	Pulls(context.Context, Read, fact.Repo) ([]*fact.Pull, error)
	// Pull also reports whether Pulls would give it.
	Pull(ctx context.Context, r Read, repo fact.Repo, number int) (pull *fact.Pull, listed bool, err error)
	PullFiles(context.Context, Read, fact.PullFiles) (fact.FileList, error)
	Check(context.Context, Read, fact.Check) (fact.CheckResult, error)
}

// A labeller is an API whose repositories have labels that their list does not give.
type labeller interface {
	Labels(context.Context, Read, fact.Repo) ([]string, error)
}

// RepoState is what a repository says of itself, which can explain why something of it was not found.
type RepoState struct {
	DefaultBranch string
	// WithoutPulls is set for one that can have no pull requests, and is then their list.
	WithoutPulls *fact.PullList
}

// A Branch is a name and its commit.
type Branch struct{ Name, Commit string }
