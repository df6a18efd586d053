package source

import (
	"context"
	"errors"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
)

// A Commenter writes on pull requests with one credential. Those of one credential are equal.
type Commenter interface {
	// FindComment returns the comment that this credential wrote under the marker or, failing that, the first with
	// the proof too, or one without an ID.
	FindComment(ctx context.Context, repo fact.Repo, pull int, marks Marks) (*Comment, error)
	WriteComment(ctx context.Context, comment *Comment, pull int, text string) error
}

// A Comment is what a forge holds of one. Repo has the repository's current name.
type Comment struct {
	Repo fact.Repo
	ID   int64
	Text string
	// OfAnother says that another credential wrote it.
	OfAnother bool
}

// Marks begin a comment. Anyone can make up the Marker, but can only copy the Proof from an earlier comment.
type Marks struct{ Marker, Proof string }

// Consider makes found the comment of another author, if that is the first with both marks.
func (m Marks) Consider(found *Comment, id int64, text string) {
	if found.ID == 0 && m.Proof != "" && strings.HasPrefix(text, m.Marker+m.Proof) {
		found.ID, found.Text, found.OfAnother = id, text, true
	}
}

// ErrCommentForbidden says that the credential may not write, or may not edit another's comment.
var ErrCommentForbidden = errors.New("the comment may not be written")

// ErrCommentGone says that a comment must be looked up again.
var ErrCommentGone = errors.New("the comment was deleted, or its repository renamed")
