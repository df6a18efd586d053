package gitea

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

// Argo CD's controller checks Gitea's deliveries with GitHub's secret, and its API server with that of Gogs.
var webhook = forge.Webhook{
	Forge: fact.Gitea, Keys: []string{"gogs.secret", "github.secret"}, Signature: "X-Hub-Signature-256", Parse: parse,
	Sent: func(header http.Header) bool { return either(header, "Event") != "" },
}

func either(header http.Header, name string) string {
	return cmp.Or(header.Get("X-Gitea-"+name), header.Get("X-Forgejo-"+name))
}

var usedEvents = []string{"pull_request", "push", "create", "delete", "repository", "status"}

type payload struct {
	Action      string
	Repository  repository
	PullRequest pullRequest `json:"pull_request"`

	Ref, After          string
	RefType             string `json:"ref_type"`
	SHA, Context, State string
}

func parse(header http.Header, body []byte) (fact.Event, error) {
	var p payload
	event := fact.Event{Kind: either(header, "Event"), Delivery: either(header, "Delivery")}
	if !slices.Contains(usedEvents, event.Kind) {
		return event, forge.ErrUnused
	}
	if err := forge.Decode(header, body, &p); err != nil {
		return event, err
	}
	repo, defaultRef := p.Repository, forge.BranchRef(p.Repository.DefaultBranch)
	event.Action, event.Host, event.Repo = p.Action, forge.HostOf(repo.URL), repo.FullName
	event.Clones = forge.Clones(repo.CloneURL, repo.SSHURL)
	event.SetID(repo.ID)
	switch event.Kind {
	case "pull_request":
		pull := p.PullRequest
		event.Pull, event.Commit, event.Gone, event.Updated = pull.Number, pull.Head.SHA, pull.State == "closed", pull.Updated
	case "push":
		forge.SetPush(&event, defaultRef, forge.RefChange{Ref: p.Ref, Commit: p.After})
	case "create", "delete":
		event.Ref, event.Gone = forge.RefOf(p.RefType, p.Ref), event.Kind == "delete"
		event.IsDefaultBranch = event.Ref == defaultRef
	case "status":
		event.Check, event.Commit = p.Context, p.SHA
		event.Passed, event.Failed = forge.Verdict(p.State)
	}
	return event, nil
}
