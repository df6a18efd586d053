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
	*selectionChange
	*github.StatusEvent
	Action       string               `json:"action,omitempty"`
	Number       int                  `json:"number,omitempty"`
	PullRequest  *pullJSON            `json:"pull_request,omitempty"`
	Label        *github.Label        `json:"label,omitempty"`
	CheckRun     *checkRunJSON        `json:"check_run,omitempty"`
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

// eventRepository has the quirks of a push, where times are numbers and organization is a string.
type eventRepository struct {
	*repoJSON
	CreatedAt    json.RawMessage `json:"created_at"`
	PushedAt     json.RawMessage `json:"pushed_at"`
	Organization string          `json:"organization,omitempty"`
}

func (c *change) emit(event string, p payload) {
	p.Repository = &eventRepository{
		repoJSON: c.server.repoJSON(c.repository), CreatedAt: encode(epoch), PushedAt: encode(c.pushedAt()),
	}
	if p.push != nil {
		p.Repository.CreatedAt, p.Repository.PushedAt = encode(epoch.Unix()), encode(c.pushedAt().Unix())
		p.Repository.URL, p.Repository.Organization = p.Repository.HTMLURL, c.owner
	}
	p.Organization, p.Sender = organization(c.owner), user(developer)
	p.Installation = &github.Installation{ID: new(int64(InstallationID))}
	c.sent = append(c.sent, newDelivery(event, c.host, p))
}

func account(login, kind string) *github.User {
	id := idOf(login)
	return &github.User{Login: &login, ID: &id, NodeID: new(nodeID(kind, id)), Type: &kind}
}

func idOf(name string) int64 { return int64(crc32.ChecksumIEEE([]byte(strings.ToLower(name)))) }

func user(login string) *github.User {
	return account(login, either(strings.HasSuffix(login, botSuffix) || login == Copilot, "Bot", "User"))
}

func organization(login string) *github.User { return account(login, "Organization") }

// stamp has GitHub's resolution of one second.
func stamp(t time.Time) *github.Timestamp {
	return &github.Timestamp{Time: t.UTC().Truncate(time.Second)}
}

func (s *Server) htmlURL(at address) string { return s.webRoot(at.host) + "/" + at.fullName() }

func (s *Server) pullURL(r *repository, number int) string {
	return fmt.Sprintf("%s/pull/%d", s.htmlURL(r.address), number)
}

// go-github leaves out empty lists and nulls, which GitHub sends. So those fields are written out here.
type repoJSON struct {
	*github.Repository
	Topics          []string `json:"topics"`
	HasPullRequests bool     `json:"has_pull_requests"`
}

func (s *Server) repoJSON(r *repository) *repoJSON {
	topics := append([]string{}, r.spec.Topics...)
	return &repoJSON{HasPullRequests: !r.spec.PullsOff, Topics: topics, Repository: &github.Repository{
		ID: new(r.id), NodeID: new(r.nodeID()), Name: new(r.name), FullName: new(r.fullName()),
		Owner:   either(r.ofUser, user, organization)(r.owner),
		URL:     new(s.apiRoot(r.host) + "/repos/" + r.fullName()),
		HTMLURL: new(s.htmlURL(r.address)), CloneURL: new(s.htmlURL(r.address) + ".git"),
		SSHURL:        new("git@" + r.host + ":" + r.fullName() + ".git"),
		DefaultBranch: new(r.spec.DefaultBranch),
		Private:       new(r.spec.Private), Archived: new(r.spec.Archived), Fork: new(r.spec.Fork),
		CreatedAt: stamp(epoch), PushedAt: stamp(r.pushedAt()),
	}}
}

type pullJSON struct {
	*github.PullRequest
	Labels []github.Label `json:"labels"`
	Head   pullBranch     `json:"head"`
	Base   pullBranch     `json:"base"`
}

type pullBranch struct {
	Ref   string       `json:"ref"`
	SHA   string       `json:"sha"`
	Repo  *repoJSON    `json:"repo"`
	Label string       `json:"label"`
	User  *github.User `json:"user"`
}

// pullBranch takes nil for a deleted fork.
func (s *Server) pullBranch(r *repository, ref, sha string) pullBranch {
	if r == nil {
		return pullBranch{Ref: ref, SHA: sha, Label: "unknown:" + ref}
	}
	repo := s.repoJSON(r)
	return pullBranch{Ref: ref, SHA: sha, Repo: repo, Label: r.owner + ":" + ref, User: repo.Owner}
}

func (s *Server) pullJSON(r *repository, p *pullRequest) *pullJSON {
	pull := &pullJSON{
		PullRequest: &github.PullRequest{
			ID: new(r.pullID(p.number)), Number: new(p.number), State: new(p.state()),
			Title: new(p.Title), Draft: new(p.Draft), User: user(p.Author), HTMLURL: new(s.pullURL(r, p.number)),
			CreatedAt: stamp(epoch), UpdatedAt: stamp(p.updated),
		},
		Labels: []github.Label{},
		Head:   s.pullBranch(p.headRepo(r), p.Branch, r.git.head(p.ref())),
		Base:   s.pullBranch(r, p.Base, r.git.head(heads+p.Base)),
	}
	for _, label := range p.Labels {
		pull.Labels = append(pull.Labels, github.Label{ID: new(idOf(label)), Name: &label})
	}
	return pull
}
