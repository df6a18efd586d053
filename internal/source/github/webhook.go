package github

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
)

// ErrUnused marks a webhook of a kind that no fact depends on.
var ErrUnused = errors.New("unused event")

// No name at GitHub is this long, and the bound keeps every event small.
const maxNameBytes = 1024

type account struct {
	Login, Slug string
	URL         string `json:"html_url"`
}

// payload has only ids and names. The shapes of other fields differ between events.
type payload struct {
	Action     string
	Repository struct {
		ID            int64
		FullName      string `json:"full_name"`
		URL           string `json:"html_url"`
		DefaultBranch string `json:"default_branch"`
	}
	Installation struct {
		Account account
		URL     string `json:"html_url"`
	}
	Account account
	Changes struct {
		Repository struct{ Name struct{ From string } }
		Owner      struct {
			From struct{ User, Organization account }
		}
		Login struct{ From string }
	}

	Ref, After string
	RefType    string `json:"ref_type"`
	Deleted    bool

	PullRequest struct {
		Number  int
		State   string
		Updated time.Time `json:"updated_at"`
		Head    struct{ SHA string }
	} `json:"pull_request"`

	CheckRun struct {
		Name, Conclusion string
		SHA              string `json:"head_sha"`
	} `json:"check_run"`
	SHA, Context, State string
}

// Reduce keeps of a webhook only what says where to look.
func Reduce(header http.Header, body []byte) (fact.Event, error) {
	event := fact.Event{Kind: header.Get("X-GitHub-Event")}
	ofAccount := slices.Contains([]string{"installation", "installation_repositories", "installation_target"}, event.Kind)
	ofRepo := slices.Contains([]string{"pull_request", "push", "create", "delete", "repository", "label", "check_run", "status"}, event.Kind)
	if !ofAccount && !ofRepo {
		return event, ErrUnused
	}
	if mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type")); mediaType == "application/x-www-form-urlencoded" {
		form, err := url.ParseQuery(string(body))
		if err != nil || !form.Has("payload") {
			return event, errors.New("the form has no readable payload field; send JSON as application/json")
		}
		body = []byte(form.Get("payload"))
	}
	var p payload
	if err := json.Unmarshal(body, &p); err != nil {
		return event, fmt.Errorf("the body is not the JSON of a %s event: %.200w", event.Kind, err)
	}
	event.Action, event.Host = p.Action, "github.com"
	if page, err := url.Parse(cmp.Or(p.Repository.URL, p.Installation.URL, p.Account.URL)); err == nil && page.Hostname() != "" {
		event.Host = strings.ToLower(page.Hostname())
	}
	if ofAccount {
		// After an account's rename, it is the sets with the old name that must learn of it.
		event.Account = cmp.Or(p.Changes.Login.From, p.Installation.Account.Login, p.Installation.Account.Slug, p.Account.Login)
	} else {
		p.fillIn(&event)
	}
	switch {
	case event.Account == "" || event.Account == "." || event.Kind == "pull_request" && event.Pull <= 0:
		return event, fmt.Errorf("the %s event does not say which account, repository or pull request it is about", event.Kind)
	case slices.ContainsFunc([]string{event.Action, event.Host, event.Account, event.Repo, event.FormerRepo, event.Ref, event.Check, event.Commit},
		func(name string) bool { return len(name) > maxNameBytes }):
		return event, fmt.Errorf("a name in the event is over %d bytes", maxNameBytes)
	case event.Updated.Year() < 0 || event.Updated.Year() > 9999:
		return event, errors.New("updated_at is out of range") // it could not be stored
	case (event.Kind == "check_run" || event.Kind == "status") && !event.Passed:
		return event, ErrUnused // only a success moves a preview, and CI sends many more of the rest
	}
	return event, nil
}

func (p *payload) fillIn(event *fact.Event) {
	event.Repo, event.RepoID, event.Account = p.Repository.FullName, p.Repository.ID, path.Dir(p.Repository.FullName)
	switch event.Kind {
	case "pull_request":
		pull := p.PullRequest
		event.Pull, event.Commit, event.Gone, event.Updated = pull.Number, pull.Head.SHA, pull.State == "closed", pull.Updated.UTC()
	case "push":
		if event.Ref, event.Gone = p.Ref, p.Deleted; !p.Deleted {
			event.Commit = p.After
		}
	case "create", "delete":
		if event.Ref, event.Gone = "refs/heads/"+p.Ref, event.Kind == "delete"; p.RefType == "tag" {
			event.Ref = "refs/tags/" + p.Ref
		}
	case "repository":
		from := p.Changes.Owner.From
		former := cmp.Or(from.Organization.Login, from.User.Login, event.Account) + "/" + cmp.Or(p.Changes.Repository.Name.From, path.Base(event.Repo))
		if former != event.Repo {
			event.FormerRepo = former
		}
	case "check_run":
		event.Check, event.Commit, event.Passed = p.CheckRun.Name, p.CheckRun.SHA, p.CheckRun.Conclusion == "success"
	case "status":
		event.Check, event.Commit, event.Passed = p.Context, p.SHA, p.State == "success"
	}
	event.IsDefaultBranch = event.Ref == "refs/heads/"+p.Repository.DefaultBranch
}
