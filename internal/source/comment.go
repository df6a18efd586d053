package source

import (
	"context"
	"errors"

	"github.com/deltaset/deltaset/internal/fact"
)

// A Commenter writes on pull requests with one credential. Those of one credential are equal.
type Commenter interface {
	// FindComment returns the comment that this credential wrote under a marker, or one without an ID.
	FindComment(ctx context.Context, repo fact.Repo, pull int, marker string) (*Comment, error)
	WriteComment(ctx context.Context, comment *Comment, pull int, text string) error
}

// A Comment is what a forge holds of one. Repo has the repository's current name.
type Comment struct {
	Repo fact.Repo
	ID   int64
	Text string
}

// ErrCommentGone says that a comment must be looked up again.
var ErrCommentGone = errors.New("the comment was deleted, or its repository renamed")
