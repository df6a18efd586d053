package bitbucketcloud

import (
	"cmp"
	"net/http"
	"path"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

const secretKey = "bitbucket.uuid"

var webhook = forge.Webhook{
	Forge: fact.BitbucketCloud, Keys: []string{secretKey}, Parse: parse,
	Sent:    func(header http.Header) bool { return header.Get("X-Hook-Uuid") != "" },
	Shown:   func(header http.Header) string { return bare(header.Get("X-Hook-Uuid")) },
	AsShown: func(valuesOf func(string) []string) []string { return forge.Each(valuesOf(secretKey), bare) },
}

// bare drops the braces that Bitbucket's pages show around a UUID, and its headers do not.
func bare(uuid string) string { return strings.ToLower(strings.Trim(uuid, "{}")) }

var kinds = map[string]string{
	"pullrequest:created": "pull_request", "pullrequest:updated": "pull_request",
	"pullrequest:fulfilled": "pull_request", "pullrequest:rejected": "pull_request",
	"repo:push": "push", "repo:commit_status_created": "status", "repo:commit_status_updated": "status",
	"repo:created": "repository", "repo:imported": "repository", "repo:updated": "repository",
	"repo:transfer": "repository", "repo:deleted": "repository",
}

type change struct{ New, Old *ref }

func (c change) fact() forge.RefChange {
	named, now := cmp.Or(c.New, c.Old, &ref{}), cmp.Or(c.New, &ref{})
	return forge.RefChange{Ref: forge.RefOf(named.Type, named.Name), Commit: now.Target.Hash}
}

type payload struct {
	Repository  repository
	PullRequest pullRequest
	Push        struct{ Changes []change }
	Status      status `json:"commit_status"`
	Changes     struct {
		FullName struct{ Old string } `json:"full_name"`
	}
}

func parse(header http.Header, body []byte) (fact.Event, error) {
	var p payload
	key := header.Get("X-Event-Key")
	event := fact.Event{Kind: kinds[key], Delivery: bare(header.Get("X-Request-Uuid"))}
	if event.Kind == "" {
		return event, forge.ErrUnused
	}
	if err := forge.Decode(header, body, &p); err != nil {
		return event, err
	}
	page := p.Repository.Links.HTML.Href
	event.Host, event.Repo, event.Clones = forge.HostOf(page), p.Repository.FullName, forge.Clones(page)
	event.SetID(p.Repository.UUID)
	_, action, _ := strings.Cut(key, ":")
	switch event.Kind {
	case "pull_request":
		pull := p.PullRequest.fact()
		event.Action, event.Pull, event.Commit = action, pull.Number, pull.Head
		event.Gone, event.Updated = pull.Closed, pull.Updated
	case "push":
		forge.SetPush(&event, "", forge.Each(p.Push.Changes, change.fact)...)
	case "status": // with no Check, since a set may name it by its key or by its name
		event.Commit = cmp.Or(p.Status.Commit.Hash, path.Base(p.Status.Links.Commit.Href))
		event.Passed, event.Failed = forge.Verdict(p.Status.State)
	case "repository":
		event.Action, event.FormerRepo = action, p.Changes.FullName.Old
	}
	return event, nil
}
