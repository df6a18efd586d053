package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	gogithub "github.com/google/go-github/v53/github"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
)

// After a restart every comment is looked up, which must leave room for the reads that Applications wait for.
const commentReadRate, commentReadBurst = 5, 10

// wireComment has the App, which go-github's type lacks.
type wireComment struct {
	ID   int64
	Body string
	User struct{ Login string }
	App  struct{ ID int64 } `json:"performed_via_github_app"`
}

// Commenter returns the client that reads a repository.
func (p *Pool) Commenter(repo fact.Repo) (source.Commenter, error) {
	return p.Client(repo.Access, repo.Owner)
}

// FindComment checks each comment's author, since anyone can copy the marker.
func (c *Client) FindComment(
	ctx context.Context, repo fact.Repo, pull int, marks source.Marks,
) (*source.Comment, error) {
	found := &source.Comment{}
	for page := 1; page != 0; {
		path := fmt.Sprintf("%s/issues/%d/comments?per_page=%d&page=%d", repoPath(repo), pull, pageSize, page)
		comments, resp, err := getPaced[[]wireComment](ctx, c, path)
		if err != nil {
			return nil, withCure(err, resp)
		}
		if redirected := resp.Request.Response != nil; redirected {
			current, resp, err := getPaced[wireRepo](ctx, c, repoPath(repo))
			if err != nil {
				return nil, withCure(err, resp)
			}
			repo = fact.NewRepo(repo.Access, current.Owner.Login, current.Name)
		}
		for _, comment := range comments {
			if !strings.HasPrefix(comment.Body, marks.Marker) {
				continue
			}
			if ours, err := c.wrote(ctx, comment); err != nil {
				return nil, err
			} else if ours {
				return &source.Comment{Repo: repo, ID: comment.ID, Text: comment.Body}, nil
			}
			marks.Consider(found, comment.ID, comment.Body)
		}
		page = resp.NextPage
	}
	found.Repo = repo
	return found, nil
}

func (c *Client) wrote(ctx context.Context, comment wireComment) (bool, error) {
	if c.auth.appID != 0 {
		return comment.App.ID == c.auth.appID, nil
	}
	if c.login.Load() == nil {
		user, _, err := getPaced[struct{ Login string }](ctx, c, "user")
		if err != nil {
			return false, fmt.Errorf("asking whose token this is (if it is an App's, use appSecretName): %w", err)
		}
		c.login.Store(&user.Login)
	}
	return comment.User.Login == *c.login.Load(), nil
}

// WriteComment edits a comment or, if it has no ID, creates it.
func (c *Client) WriteComment(ctx context.Context, comment *source.Comment, pull int, text string) error {
	method, path := http.MethodPatch, fmt.Sprintf("%s/issues/comments/%d", repoPath(comment.Repo), comment.ID)
	if comment.ID == 0 {
		method, path = http.MethodPost, fmt.Sprintf("%s/issues/%d/comments", repoPath(comment.Repo), pull)
	}
	req, err := c.rest.NewRequest(method, path, gogithub.IssueComment{Body: &text})
	if err != nil {
		return err
	}
	var written wireComment
	resp, err := c.rest.Do(ctx, req, &written)
	switch {
	case resp != nil && resp.Request.Method != method: // Go follows a 301 with a GET, which succeeds and writes nothing
		return source.ErrCommentGone
	case statusOf(resp) == http.StatusNotFound:
		return errors.Join(source.ErrCommentGone, withCure(err, resp))
	case statusOf(resp) == http.StatusForbidden:
		return fmt.Errorf("%w: %w", source.ErrCommentForbidden, withCure(err, resp))
	case err != nil:
		return withCure(err, resp)
	case written.ID == 0:
		return errors.New("GitHub's answer was empty")
	}
	comment.ID, comment.Text = written.ID, text
	return nil
}

func getPaced[T any](ctx context.Context, c *Client, path string) (answer T, resp *gogithub.Response, err error) {
	if err := c.commentReads.Wait(ctx); err != nil {
		return answer, nil, err
	}
	return Get[T](ctx, c.rest, path)
}

func withCure(err error, resp *gogithub.Response) error {
	return fmt.Errorf("%w%s", err, map[int]string{
		http.StatusUnauthorized: "; give the generator a valid tokenRef or appSecretName",
		http.StatusForbidden: "; the credential needs the permission pull_requests: write, " +
			"and the conversation must not be locked",
		http.StatusNotFound: "; check that the credential has access to the repository",
	}[statusOf(resp)])
}
