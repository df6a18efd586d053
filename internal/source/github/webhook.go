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

var accountEvents = []string{"installation", "installation_repositories", "installation_target"}
var repoEvents = []string{"pull_request", "push", "create", "delete", "repository", "label", "check_run", "status"}

// No name at GitHub is this long, and the bound keeps every event small.
const maxNameBytes = 1024

// An event that names more repositories than this is taken to be about the whole account, which is read in bulk.
const maxNamedRepos = 20

type account struct {
	Login, Slug string
	URL         string `json:"html_url"`
}

type namedRepo struct {
	FullName string `json:"full_name"`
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

	Selection string      `json:"repository_selection"`
	Added     []namedRepo `json:"repositories_added"`
	Removed   []namedRepo `json:"repositories_removed"`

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
	ofAccount := slices.Contains(accountEvents, event.Kind)
	if !ofAccount && !slices.Contains(repoEvents, event.Kind) {
		return event, ErrUnused
	}
	mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if mediaType == "application/x-www-form-urlencoded" {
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
	page, err := url.Parse(cmp.Or(p.Repository.URL, p.Installation.URL, p.Account.URL))
	if err == nil && page.Hostname() != "" {
		event.Host = strings.ToLower(page.Hostname())
	}
	if ofAccount {
		// After an account's rename, it is the sets with the old name that must learn of it.
		installed := p.Installation.Account
		event.Account = cmp.Or(p.Changes.Login.From, installed.Login, installed.Slug, p.Account.Login)
		p.nameRepos(&event)
	} else {
		p.fillIn(&event)
	}
	names := []string{
		event.Action, event.Host, event.Account, event.Repo, event.FormerRepo, event.Ref, event.Check, event.Commit,
	}
	switch {
	case event.Account == "" || event.Account == "." || event.Kind == "pull_request" && event.Pull <= 0:
		return event, fmt.Errorf("the %s event does not say which account, repository or pull request it is about",
			event.Kind)
	case slices.ContainsFunc(names, func(name string) bool { return len(name) > maxNameBytes }):
		return event, fmt.Errorf("a name in the event is over %d bytes", maxNameBytes)
	case event.Updated.Year() < 0 || event.Updated.Year() > 9999:
		return event, errors.New("updated_at is out of range") // it could not be stored
	case (event.Kind == "check_run" || event.Kind == "status") && !event.Passed:
		return event, ErrUnused // only a success moves a preview, and CI sends many more of the rest
	}
	return event, nil
}

func (p *payload) nameRepos(event *fact.Event) {
	var names []string
	for _, repo := range slices.Concat(p.Added, p.Removed) {
		names = append(names, repo.FullName)
	}
	if joined := strings.Join(names, " "); len(names) > 0 && len(names) <= maxNamedRepos && len(joined) <= maxNameBytes {
		// Going from all repositories to a selection names none of those that go.
		event.Repos, event.Gone = joined, len(p.Removed) > 0 || p.Selection != "all"
	}
}

func (p *payload) fillIn(event *fact.Event) {
	event.Repo, event.RepoID, event.Account = p.Repository.FullName, p.Repository.ID, path.Dir(p.Repository.FullName)
	switch event.Kind {
	case "pull_request":
		pull := p.PullRequest
		event.Pull, event.Commit = pull.Number, pull.Head.SHA
		event.Gone, event.Updated = pull.State == "closed", pull.Updated.UTC()
	case "push":
		event.Ref, event.Gone = p.Ref, p.Deleted
		if !p.Deleted {
			event.Commit = p.After
		}
	case "create", "delete":
		event.Ref, event.Gone = "refs/heads/"+p.Ref, event.Kind == "delete"
		if p.RefType == "tag" {
			event.Ref = "refs/tags/" + p.Ref
		}
	case "repository":
		from := p.Changes.Owner.From
		owner := cmp.Or(from.Organization.Login, from.User.Login, event.Account)
		if former := owner + "/" + cmp.Or(p.Changes.Repository.Name.From, path.Base(event.Repo)); former != event.Repo {
			event.FormerRepo = former
		}
	case "check_run":
		event.Check, event.Commit, event.Passed = p.CheckRun.Name, p.CheckRun.SHA, p.CheckRun.Conclusion == "success"
	case "status":
		event.Check, event.Commit, event.Passed = p.Context, p.SHA, p.State == "success"
	}
	event.IsDefaultBranch = event.Ref == "refs/heads/"+p.Repository.DefaultBranch
}
