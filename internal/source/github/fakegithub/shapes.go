package fakegithub

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	"github.com/google/go-github/v53/github"
)

// payload is the body of any webhook; each event fills in its own part.
type payload struct {
	*push
	*github.StatusEvent
	Action       string               `json:"action,omitempty"`
	Number       int                  `json:"number,omitempty"`
	PullRequest  *github.PullRequest  `json:"pull_request,omitempty"`
	Label        *github.Label        `json:"label,omitempty"`
	CheckRun     *github.CheckRun     `json:"check_run,omitempty"`
	Changes      changes              `json:"changes,omitzero"`
	Repository   *eventRepository     `json:"repository,omitempty"`
	Organization *github.User         `json:"organization,omitempty"`
	Installation *github.Installation `json:"installation"`
	Sender       *github.User         `json:"sender"`
}

type push struct {
	Ref        string         `json:"ref"`
	Before     string         `json:"before"`
	After      string         `json:"after"`
	Created    bool           `json:"created"`
	Deleted    bool           `json:"deleted"`
	Forced     bool           `json:"forced"`
	Commits    []pushedCommit `json:"commits"`
	HeadCommit *pushedCommit  `json:"head_commit"`
}

type pushedCommit struct {
	ID       string   `json:"id"`
	Added    []string `json:"added"`
	Removed  []string `json:"removed"`
	Modified []string `json:"modified"`
}

type former[T any] struct {
	From T `json:"from"`
}

type changes struct {
	Name          former[string]   `json:"name,omitzero"`
	DefaultBranch former[string]   `json:"default_branch,omitzero"`
	Topics        former[[]string] `json:"topics,omitzero"`
	Repository    struct {
		Name former[string] `json:"name"`
	} `json:"repository,omitzero"`
	Owner former[struct {
		Organization *github.User `json:"organization"`
	}] `json:"owner,omitzero"`
}

// eventRepository has the quirks of a push, where created_at is a number and organization a string.
type eventRepository struct {
	*github.Repository
	CreatedAt    json.RawMessage `json:"created_at"`
	Organization string          `json:"organization,omitempty"`
}

func (c *change) emit(event string, p payload) {
	p.Repository = &eventRepository{Repository: c.server.repoJSON(c.repository), CreatedAt: encode(epoch)}
	if p.push != nil {
		p.Repository.CreatedAt, p.Repository.Organization = encode(epoch.Unix()), c.owner
		p.Repository.URL = p.Repository.HTMLURL
	}
	p.Organization, p.Sender = organization(c.owner), user(developer)
	p.Installation = &github.Installation{ID: new(int64(InstallationID))}
	c.sent = append(c.sent, newDelivery(event, c.host, p))
}

func account(login, kind string) *github.User {
	id := int64(crc32.ChecksumIEEE([]byte(strings.ToLower(login))))
	return &github.User{Login: &login, ID: &id, Type: &kind}
}

func user(login string) *github.User {
	return account(login, either(strings.HasSuffix(login, "[bot]"), "Bot", "User"))
}

func organization(login string) *github.User { return account(login, "Organization") }

// stamp has GitHub's resolution of one second.
func stamp(t time.Time) *github.Timestamp {
	return &github.Timestamp{Time: t.UTC().Truncate(time.Second)}
}

func (s *Server) htmlURL(at address) string { return s.webRoot(at.host) + "/" + at.fullName() }

func (s *Server) repoJSON(r *repository) *github.Repository {
	return &github.Repository{
		ID: new(r.id), Name: new(r.name), FullName: new(r.fullName()), Owner: organization(r.owner),
		URL:     new(s.apiRoot(r.host) + "/repos/" + r.fullName()),
		HTMLURL: new(s.htmlURL(r.address)), CloneURL: new(s.htmlURL(r.address) + ".git"),
		SSHURL:        new("git@" + r.host + ":" + r.fullName() + ".git"),
		DefaultBranch: new(r.spec.DefaultBranch), Topics: r.spec.Topics,
		Private: new(r.spec.Private), Archived: new(r.spec.Archived), Fork: new(false), CreatedAt: stamp(epoch),
	}
}

func (s *Server) pullJSON(r *repository, p *pullRequest) *github.PullRequest {
	base := s.repoJSON(r)
	head := base
	if p.Fork {
		const forkIDs = 1_000_000
		head = s.repoJSON(&repository{address: address{r.host, p.Author, r.name}, id: forkIDs + r.id, spec: r.spec})
		head.Fork, head.Owner = new(true), user(p.Author)
	}
	pull := &github.PullRequest{
		ID: new(r.id*100_000 + int64(p.number)), Number: new(p.number), State: new(p.state()),
		Title: new(p.Title), Draft: new(p.Draft), User: user(p.Author),
		HTMLURL:   new(fmt.Sprintf("%s/pull/%d", s.htmlURL(r.address), p.number)),
		CreatedAt: stamp(epoch), UpdatedAt: stamp(p.updated),
		Head: &github.PullRequestBranch{Ref: new(p.Branch), SHA: new(r.git.head(p.ref())), Repo: head},
		Base: &github.PullRequestBranch{Ref: new(p.Base), SHA: new(r.git.head(heads + p.Base)), Repo: base},
	}
	for _, label := range p.Labels {
		pull.Labels = append(pull.Labels, &github.Label{Name: &label})
	}
	return pull
}
