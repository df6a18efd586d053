package forge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
)

// A commentAPI is an API that takes comments on pull requests.
type commentAPI interface {
	Comments(ctx context.Context, r Read, repo fact.Repo, pull int) ([]Comment, error)
	// CommentRequest says how a comment is edited or, if it has no ID, created.
	CommentRequest(comment *source.Comment, pull int) (method, path string)
}

// A Comment is one as GitLab and Gitea give it. They differ only in where they name its author.
type Comment struct {
	ID           int64
	Body         string
	Author, User user
}

type user struct{ Username string }

// Commenter returns the client that reads a repository.
func (p *Pool) Commenter(repo fact.Repo) (source.Commenter, error) {
	c, err := p.client(repo.Access)
	if err != nil {
		return nil, err
	}
	if _, comments := c.kind.API.(commentAPI); !comments {
		return nil, fmt.Errorf("deltaset writes no comments on %s", repo.Forge)
	}
	return c, nil
}

// FindComment checks each comment's author, since anyone can copy the marker.
func (c *client) FindComment(
	ctx context.Context, repo fact.Repo, pull int, marks source.Marks,
) (*source.Comment, error) {
	found := &source.Comment{Repo: repo}
	comments, err := c.kind.API.(commentAPI).Comments(ctx, NewRead(c), repo, pull)
	for _, comment := range comments {
		if !strings.HasPrefix(comment.Body, marks.Marker) {
			continue
		}
		if c.login.Load() == nil {
			self, _, err := Get[user](ctx, NewRead(c), "user")
			if err != nil {
				return nil, fmt.Errorf("asking whose token this is: %w", err)
			}
			c.login.Store(&self.Username)
		}
		if comment.Author.Username+comment.User.Username == *c.login.Load() {
			return &source.Comment{Repo: repo, ID: comment.ID, Text: comment.Body}, nil
		}
		marks.Consider(found, comment.ID, comment.Body)
	}
	return found, err
}

// WriteComment edits a comment or, if it has no ID, creates it.
func (c *client) WriteComment(ctx context.Context, comment *source.Comment, pull int, text string) error {
	method, path := c.kind.API.(commentAPI).CommentRequest(comment, pull)
	payload, _ := json.Marshal(map[string]string{"body": text}) // text always encodes
	var written Comment
	switch resp, err := c.send(ctx, method, path, "", payload, &written); {
	case resp.method != "" && resp.method != method: // Go follows a 301 with a GET, which writes nothing
		return errors.Join(source.ErrCommentGone, errors.New("give the generator the repository's new name"))
	case errors.Is(err, ErrNotFound):
		return errors.Join(source.ErrCommentGone, err)
	case HasStatus(err, http.StatusForbidden):
		return fmt.Errorf("%w: %w to write comments", source.ErrCommentForbidden, err)
	case err != nil:
		return err
	case written.ID == 0:
		return ErrEmpty
	}
	comment.ID, comment.Text = written.ID, text
	return nil
}
