package report

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	gogithub "github.com/google/go-github/v53/github"

	"github.com/deltaset/deltaset/internal/fact"
)

// posted is what GitHub holds of a comment.
type posted struct {
	// repo has the repository's current name.
	repo fact.Repo
	// id is zero if there is no comment.
	id   int64
	text string
}

func (p *posted) lacks(d draft) bool {
	return d.text != "" && d.text != p.text && (d.creates || p.id != 0)
}

// remoteComment has the App, which go-github's type lacks.
type remoteComment struct {
	ID   int64
	Body string
	User struct{ Login string }
	App  struct{ ID int64 } `json:"performed_via_github_app"`
}

var errMoved = errors.New("the repository was renamed")

// publish makes GitHub show a comment's latest draft, and returns that draft.
func (r *Reporter) publish(ctx context.Context, c *comment) (want draft, err error) {
	if want = r.wanted(c); want.text == "" {
		return want, nil
	}
	client, err := r.pool.Client(c.pull.Repo.Access, c.pull.Repo.Owner)
	if err != nil {
		return want, err
	}
	a := r.authorOf(client)
	remembered := c.posted != nil && want.creates
	if !remembered {
		if c.posted, err = a.find(ctx, c.pull, marker(c.set)); err != nil {
			return want, err
		}
	}
	// A rename ends the previews under the old name, while the comment lives on under the new one.
	superseded := c.posted.repo != c.pull.Repo && r.isLive(c.set, Pull{c.posted.repo, c.pull.Number})
	if superseded || !c.posted.lacks(want) {
		return want, nil
	}
	err = a.paced(ctx, r.writeGap, func() (wrote bool, err error) {
		latest := r.wanted(c) // the wait may have been long
		if latest.creates != want.creates {
			want = draft{} // nothing is shown, so the comment comes round again for the checks above
			return false, nil
		}
		if want = latest; !c.posted.lacks(want) {
			return false, nil
		}
		err = a.write(ctx, c.posted, c.pull.Number, want.text)
		return err == nil, err
	})
	if err != nil {
		c.posted = nil // a write that failed may still have landed
		if remembered && (errors.Is(err, errMoved) || statusOf(err) == http.StatusNotFound) {
			return r.publish(ctx, c)
		}
	}
	return want, err
}

// find looks for the comment that this credential wrote under a marker. Anyone can copy the marker.
func (a *author) find(ctx context.Context, pull Pull, marker string) (*posted, error) {
	found := &posted{repo: pull.Repo}
	for page := 1; page != 0; {
		var comments []remoteComment
		resp, err := a.read(ctx, fmt.Sprintf("%s/issues/%d/comments?per_page=100&page=%d", pathOf(found.repo), pull.Number, page), &comments)
		if err != nil {
			return nil, err
		}
		if redirected := resp.Request.Response != nil; redirected {
			var current gogithub.Repository
			if _, err := a.read(ctx, pathOf(found.repo), &current); err != nil {
				return nil, err
			}
			found.repo = fact.NewRepo(pull.Repo.Access, current.GetOwner().GetLogin(), current.GetName())
		}
		for _, c := range comments {
			if !strings.HasPrefix(c.Body, marker) {
				continue
			}
			if ours, err := a.wrote(ctx, c); err != nil {
				return nil, err
			} else if ours {
				found.id, found.text = c.ID, c.Body
				return found, nil
			}
		}
		page = resp.NextPage
	}
	return found, nil
}

func (a *author) wrote(ctx context.Context, c remoteComment) (bool, error) {
	if a.client.AppID != 0 {
		return c.App.ID == a.client.AppID, nil
	}
	if a.login.Load() == nil {
		var user struct{ Login string }
		if _, err := a.read(ctx, "user", &user); err != nil {
			// Not wrapped: the cure for a refused comment does not apply.
			return false, fmt.Errorf("asking whose token this is (if it is an App's, use appSecretName): %s", err.Error())
		}
		a.login.Store(&user.Login)
	}
	return c.User.Login == *a.login.Load(), nil
}

func (a *author) write(ctx context.Context, p *posted, number int, text string) error {
	method, path := http.MethodPatch, fmt.Sprintf("%s/issues/comments/%d", pathOf(p.repo), p.id)
	if p.id == 0 {
		method, path = http.MethodPost, fmt.Sprintf("%s/issues/%d/comments", pathOf(p.repo), number)
	}
	req, err := a.client.REST.NewRequest(method, path, gogithub.IssueComment{Body: &text})
	if err != nil {
		return err
	}
	var written remoteComment
	resp, err := a.client.REST.Do(ctx, req, &written)
	switch {
	case resp != nil && resp.Request.Method != method: // Go follows a 301 with a GET, which succeeds and writes nothing
		return errMoved
	case err != nil:
		return err
	case written.ID == 0:
		return errors.New("GitHub's answer was empty")
	}
	p.id, p.text = written.ID, text
	return nil
}

func (a *author) read(ctx context.Context, path string, into any) (*gogithub.Response, error) {
	req, err := a.client.REST.NewRequest(http.MethodGet, path, nil)
	if err != nil {
		return nil, err
	}
	if err := a.reads.Wait(ctx); err != nil {
		return nil, err
	}
	return a.client.REST.Do(ctx, req, into)
}

func pathOf(repo fact.Repo) string {
	return "repos/" + url.PathEscape(repo.Owner) + "/" + url.PathEscape(repo.Name)
}

func statusOf(err error) int {
	if refusal, refused := errors.AsType[*gogithub.ErrorResponse](err); refused {
		return refusal.Response.StatusCode
	}
	return 0
}

func cure(err error) string {
	switch statusOf(err) {
	case http.StatusUnauthorized:
		return "; give the generator a valid tokenRef or appSecretName"
	case http.StatusForbidden:
		return "; the credential needs the permission pull_requests: write, and the conversation must not be locked"
	case http.StatusNotFound:
		return "; check that the credential has access to the repository"
	}
	return ""
}
