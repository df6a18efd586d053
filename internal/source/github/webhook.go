package github

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

// SecretKey is the key of argocd-secret, after "webhook.", for which --webhook-secret-file can stand in.
const SecretKey = "github.secret"

// Webhook is GitHub's.
var Webhook = forge.Webhook{
	Sent: func(header http.Header) bool { return header.Get("X-GitHub-Event") != "" },
	Keys: []string{SecretKey}, Signature: "X-Hub-Signature-256", Parse: parse,
}

var accountEvents = []string{"installation", "installation_repositories", "installation_target"}
var repoEvents = []string{"pull_request", "push", "create", "delete", "repository", "label", "check_run", "status"}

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

func parse(header http.Header, body []byte) (fact.Event, error) {
	event := fact.Event{Kind: header.Get("X-GitHub-Event"), Delivery: header.Get("X-GitHub-Delivery")}
	ofAccount := slices.Contains(accountEvents, event.Kind)
	if !ofAccount && !slices.Contains(repoEvents, event.Kind) {
		return event, forge.ErrUnused
	}
	var p payload
	if err := forge.Decode(header, body, &p); err != nil {
		return event, err
	}
	event.Action = p.Action
	event.Host = cmp.Or(forge.HostOf(cmp.Or(p.Repository.URL, p.Installation.URL, p.Account.URL)), "github.com")
	if ofAccount {
		// After an account's rename, it is the sets with the old name that must learn of it.
		installed := p.Installation.Account
		event.Account = cmp.Or(p.Changes.Login.From, installed.Login, installed.Slug, p.Account.Login)
		p.nameRepos(&event)
	} else {
		p.fillIn(&event)
	}
	return event, nil
}

func (p *payload) nameRepos(event *fact.Event) {
	var names []string
	for _, repo := range slices.Concat(p.Added, p.Removed) {
		names = append(names, repo.FullName)
	}
	joined := strings.Join(names, " ")
	if len(names) > 0 && len(names) <= maxNamedRepos && len(joined) <= forge.MaxNameBytes {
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
		event.Gone, event.Updated = pull.State == "closed", pull.Updated
	case "push":
		event.Ref, event.Gone = p.Ref, p.Deleted
		if !p.Deleted {
			event.Commit = p.After
		}
	case "create", "delete":
		event.Ref, event.Gone = forge.RefOf(p.RefType, p.Ref), event.Kind == "delete"
	case "repository":
		from := p.Changes.Owner.From
		owner := cmp.Or(from.Organization.Login, from.User.Login, event.Account)
		if former := owner + "/" + cmp.Or(p.Changes.Repository.Name.From, path.Base(event.Repo)); former != event.Repo {
			event.FormerRepo = former
		}
	case "check_run":
		event.Check, event.Commit = p.CheckRun.Name, p.CheckRun.SHA
		event.Passed, event.Failed = forge.Verdict(p.CheckRun.Conclusion)
	case "status":
		event.Check, event.Commit = p.Context, p.SHA
		event.Passed, event.Failed = forge.Verdict(p.State)
	}
	event.IsDefaultBranch = event.Ref == "refs/heads/"+p.Repository.DefaultBranch
}
