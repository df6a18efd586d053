package fakeforge

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
)

// A change is one repository before and after. Either is nil if it was created or deleted.
type change struct {
	before, after *repository
	branches      []string
	// pulls are those that have changed in more than their checks, and passed those whose checks have.
	pulls, passed []pull
	// silent says that the forge sends nothing for some of it.
	silent bool
}

// repo is the repository as it last was.
func (c *change) repo() *repository {
	if c.after != nil {
		return c.after
	}
	return c.before
}

func (c *change) created() bool { return c.before == nil }
func (c *change) deleted() bool { return c.after == nil }

func (c *change) renamed() bool {
	return !c.created() && !c.deleted() && c.before.fullName() != c.after.fullName()
}

// edited reports whether the repository's own settings have changed.
func (c *change) edited() bool {
	settings := func(r Repo) Repo {
		r.Branches, r.Pulls = nil, nil
		return r
	}
	return !c.created() && !c.deleted() && !reflect.DeepEqual(settings(c.before.Repo), settings(c.after.Repo))
}

// formerHead is noCommit for a new branch.
func (c *change) formerHead(branch string) string {
	if c.created() {
		return noCommit
	}
	return c.before.head(branch)
}

func (c *change) formerPull(p pull) (pull, bool) {
	if c.created() {
		return pull{}, false
	}
	return c.before.pull(p.number)
}

// A Change is the webhooks that an edit causes. The caller may drop, repeat or reorder them.
type Change struct {
	Deliveries []Delivery
	// Silent says that the forge sends nothing for some of the edit.
	Silent bool
}

// Set creates or replaces a repository.
func (s *Server) Set(name string, repo Repo) Change {
	return s.Edit(name, func(r *Repo) { *r = repo })
}

// Edit changes a repository, which it creates if need be.
func (s *Server) Edit(name string, edit func(*Repo)) Change {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := &change{after: s.find(name)}
	if c.after == nil {
		s.lastID++
		c.after = &repository{id: s.lastID, updated: map[int]time.Time{}, comments: map[int][]*Comment{}}
		c.after.owner, c.after.slug = split(name)
		s.repos = append(s.repos, c.after)
	} else {
		c.before = c.after.clone()
	}
	r := c.after
	r.Branches, r.Pulls = maps.Collect(maps.All(r.Branches)), maps.Collect(maps.All(r.Pulls))
	edit(&r.Repo)
	r.Repo = r.clone().Repo
	names := r.branchNames()
	if !c.created() {
		names = slices.Compact(slices.Sorted(slices.Values(append(names, c.before.branchNames()...))))
	}
	c.branches = slices.DeleteFunc(names, func(branch string) bool { return c.formerHead(branch) == r.head(branch) })
	for _, p := range r.pulls(func(pull) bool { return true }) {
		former, existed := c.formerPull(p)
		if len(p.Passed) > 0 && (p.head != former.head || !slices.Equal(p.Passed, former.Passed)) {
			c.passed = append(c.passed, p)
		}
		if former.Passed = p.Passed; !existed || !reflect.DeepEqual(p.Pull, former.Pull) {
			p.updated = s.Clock.Now().UTC().Truncate(time.Second)
			r.updated[p.number], c.pulls = p.updated, append(c.pulls, p)
		}
	}
	return s.announce(c)
}

// Rename gives a repository another owner or name, and leaves no redirect.
func (s *Server) Rename(from, to string) Change {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.find(from)
	c := &change{before: r.clone(), after: r}
	r.owner, r.slug = split(to)
	return s.announce(c)
}

// Delete removes a repository.
func (s *Server) Delete(name string) Change {
	s.mu.Lock()
	defer s.mu.Unlock()
	gone := s.find(name)
	s.repos = slices.DeleteFunc(s.repos, func(r *repository) bool { return r == gone })
	return s.announce(&change{before: gone})
}

func (s *Server) announce(c *change) Change {
	deliveries := s.dialect.announce(c)
	return Change{deliveries, c.silent}
}

// Head returns the commit of a pull request, as the forge gives it.
func (s *Server) Head(name string, number int) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	p, _ := s.find(name).pull(number)
	if s.Forge == fact.BitbucketCloud {
		return p.head[:shortHash]
	}
	return p.head
}

// A Delivery is one webhook.
type Delivery struct {
	Forge fact.Forge
	// Event is the forge's name for it.
	Event  string
	Header http.Header
	Body   []byte
}

func (s *Server) delivery(event string, payload object, header ...string) Delivery {
	d := Delivery{Forge: s.Forge, Event: event, Header: http.Header{"Content-Type": {"application/json"}}}
	d.Body, _ = json.Marshal(payload) // it is made of maps, lists and plain values
	for pair := range slices.Chunk(header, 2) {
		d.Header.Set(pair[0], pair[1])
	}
	return d
}

func newID() string { return rand.Text() }

// Request returns the delivery, proved with a secret. On Azure DevOps, that is the password of Username.
func (d Delivery) Request(url, secret string) *http.Request {
	r, _ := http.NewRequest(http.MethodPost, url, bytes.NewReader(d.Body)) // a bad address is the test's fault
	r.Header = d.Header.Clone()
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(d.Body)
	switch signature := fmt.Sprintf("sha256=%x", mac.Sum(nil)); d.Forge {
	case fact.GitLab:
		r.Header.Set("X-Gitlab-Token", secret)
	case fact.Gitea:
		r.Header.Set("X-Hub-Signature-256", signature)
	case fact.BitbucketServer:
		r.Header.Set("X-Hub-Signature", signature)
	case fact.BitbucketCloud:
		r.Header.Set("X-Hook-Uuid", secret)
	case fact.AzureDevOps:
		r.SetBasicAuth(Username, secret)
	}
	return r
}

// WebhookKeys returns what argocd-secret must have for a forge's deliveries to be proved with a secret.
func WebhookKeys(forge fact.Forge, secret string) map[string]string {
	return map[fact.Forge]map[string]string{
		fact.GitLab:          {"webhook.gitlab.secret": secret},
		fact.Gitea:           {"webhook.gogs.secret": secret},
		fact.BitbucketServer: {"webhook.bitbucketserver.secret": secret},
		fact.BitbucketCloud:  {"webhook.bitbucket.uuid": secret},
		fact.AzureDevOps:     {"webhook.azuredevops.username": Username, "webhook.azuredevops.password": secret},
	}[forge]
}
