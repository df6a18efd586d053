package bitbucketserver

import (
	"net/http"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

var webhook = forge.Webhook{
	Forge: fact.BitbucketServer, Keys: []string{"bitbucketserver.secret"}, Signature: "X-Hub-Signature", Parse: parse,
	Sent:   func(header http.Header) bool { return header.Get("X-Event-Key") != "" },
	IsPing: func(header http.Header) bool { return header.Get("X-Event-Key") == "diagnostics:ping" },
}

var kinds = map[string]string{
	"pr:opened": "pull_request", "pr:from_ref_updated": "pull_request", "pr:modified": "pull_request",
	"pr:merged": "pull_request", "pr:declined": "pull_request", "pr:deleted": "pull_request",
	"repo:refs_changed": "push", "repo:modified": "repository", "repo:forked": "repository",
}

type change struct{ RefID, ToHash string }

type payload struct {
	Repository, Old, New repository
	PullRequest          pullRequest
	Changes              []change
}

func parse(header http.Header, body []byte) (fact.Event, error) {
	var p payload
	key := header.Get("X-Event-Key")
	event := fact.Event{Kind: kinds[key], Delivery: header.Get("X-Request-Id")}
	if event.Kind == "" {
		return event, forge.ErrUnused
	}
	if err := forge.Decode(header, body, &p); err != nil {
		return event, err
	}
	_, event.Action, _ = strings.Cut(key, ":")
	repo := p.Repository
	switch {
	case event.Kind == "pull_request":
		pull := p.PullRequest.fact()
		repo, event.Pull, event.Commit = p.PullRequest.ToRef.Repository, pull.Number, pull.Head
		event.Gone, event.Updated = pull.Closed || key == "pr:deleted", pull.Updated
	case event.Kind == "push":
		event.Action = ""
		forge.SetPush(&event, "", forge.Each(p.Changes, func(c change) forge.RefChange {
			return forge.RefChange{Ref: c.RefID, Commit: c.ToHash}
		})...)
	case key == "repo:modified":
		if repo = p.New; p.Old.fullName() != repo.fullName() {
			event.FormerRepo = p.Old.fullName()
		}
	}
	entry := repo.fact()
	event.Host, event.Repo, event.Clones = entry.Host, repo.fullName(), forge.Clones(entry.CloneURL, entry.SSHURL)
	event.SetID(repo.ID)
	return event, nil
}
