package fakegithub

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v53/github"
)

type address struct{ host, owner, name string }

func (a address) fullName() string { return a.owner + "/" + a.name }

// key ignores letter case, as GitHub does.
func (a address) key() string { return strings.ToLower(a.host + "/" + a.fullName()) }

type repository struct {
	address
	id       int64
	spec     Repo
	ofUser   bool // and not of an organisation
	hidden   bool
	pushes   int
	git      *objectStore
	pulls    map[int]*pullRequest // closed ones too
	comments []Comment
	checks   map[string][]*checkRunJSON      // by commit
	statuses map[string][]*github.RepoStatus // by commit
}

func nodeID(prefix string, id int64) string { return fmt.Sprintf("%s_%x", prefix, id) }

func (r *repository) nodeID() string { return nodeID("R", r.id) }

// pushedAt moves a second with each push, so that no ETag depends on how fast a test runs.
func (r *repository) pushedAt() time.Time { return epoch.Add(time.Duration(r.pushes) * time.Second) }

// ownedBy returns an account's repositories in order of name, hidden ones too.
func (s *Server) ownedBy(account address) (repos []*repository) {
	prefix := account.key()
	for _, key := range sortedKeys(s.repos) {
		if strings.HasPrefix(key, prefix) {
			repos = append(repos, s.repos[key])
		}
	}
	return repos
}

func (s *Server) parse(name string) address {
	switch parts := strings.Split(name, "/"); len(parts) {
	case 2:
		return address{s.host, parts[0], parts[1]}
	case 3:
		return address{parts[0], parts[1], parts[2]}
	}
	panic(fmt.Sprintf("fakegithub: %q is not [host/]owner/name", name))
}

func (s *Server) find(name string) *repository {
	r := s.repos[s.parse(name).key()]
	if r == nil {
		panic("fakegithub: no repository " + name)
	}
	return r
}

// A change is one mutation of a repository, and collects its webhooks.
type change struct {
	*repository
	server *Server
	sent   []Delivery
}

func (s *Server) mutate(name string, do func(*change)) []Delivery {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := &change{repository: s.find(name), server: s}
	do(c)
	return c.sent
}

// Set creates a repository or makes it match spec. Ids count from 1 in order of creation.
func (s *Server) Set(name string, spec Repo) []Delivery {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := s.parse(name)
	c := &change{repository: s.repos[at.key()], server: s}
	if c.repository == nil {
		s.lastRepoID++
		c.repository = &repository{
			address: at, id: s.lastRepoID, git: newObjectStore(), pulls: map[int]*pullRequest{},
			checks: map[string][]*checkRunJSON{}, statuses: map[string][]*github.RepoStatus{},
		}
		s.repos[at.key()], s.byNodeID[c.nodeID()] = c.repository, c.repository
		delete(s.moved, at.key())
	}
	c.become(spec)
	return c.sent
}

// Edit changes a repository through a copy of its description, in which no map
// is nil. The function must not call the Server.
func (s *Server) Edit(name string, edit func(*Repo)) []Delivery {
	return s.mutate(name, func(c *change) {
		spec := c.spec.clone()
		edit(&spec)
		c.become(spec)
	})
}

// Delete removes a repository.
func (s *Server) Delete(name string) []Delivery {
	return s.mutate(name, func(c *change) {
		delete(s.repos, c.key())
		c.hidden = true // so that its former names lead nowhere
		c.announce("deleted", changes{})
	})
}

// Rename renames or transfers a repository. The old name redirects until it is used again.
func (s *Server) Rename(name, newName string) []Delivery {
	return s.mutate(name, func(c *change) {
		from, to := c.address, s.parse(newName)
		if other := s.repos[to.key()]; other != nil && other != c.repository {
			panic("fakegithub: " + newName + " exists already")
		}
		delete(s.repos, from.key())
		s.moved[from.key()] = c.repository
		delete(s.moved, to.key())
		s.repos[to.key()], c.address = c.repository, to
		if from.owner != to.owner {
			var was changes
			was.Owner.From.Organization = organization(from.owner)
			c.announce("transferred", was)
		}
		if from.name != to.name {
			var was changes
			was.Repository.Name.From = from.name
			c.announce("renamed", was)
		}
	})
}

// Hide takes access to a repository away, silently: it answers 404 and is in no list.
func (s *Server) Hide(name string) { s.mutate(name, func(c *change) { c.hidden = true }) }

// Reveal undoes Hide, as silently.
func (s *Server) Reveal(name string) { s.mutate(name, func(c *change) { c.hidden = false }) }

// ID returns a repository's id.
func (s *Server) ID(name string) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.find(name).id
}

func (c *change) become(spec Repo) {
	old := c.spec
	c.spec = spec.clone()
	c.spec.DefaultBranch = cmp.Or(spec.DefaultBranch, "main")
	if old.DefaultBranch == "" {
		c.announce("created", changes{})
	} else {
		c.announceSettings(old)
	}
	c.syncRefs(heads, old.Branches, c.spec.Branches)
	c.syncRefs(tags, old.Tags, c.spec.Tags)
	c.syncPulls()
}

func (c *change) announceSettings(old Repo) {
	if old.Archived != c.spec.Archived {
		c.announce(either(c.spec.Archived, "archived", "unarchived"), changes{})
	}
	if old.Private != c.spec.Private {
		c.announce(either(c.spec.Private, "privatized", "publicized"), changes{})
	}
	if old.DefaultBranch != c.spec.DefaultBranch {
		c.announce("edited", changes{DefaultBranch: former[string]{old.DefaultBranch}})
	}
	if !slices.Equal(old.Topics, c.spec.Topics) {
		c.announce("edited", changes{Topics: former[[]string]{append([]string{}, old.Topics...)}})
	}
}

func (c *change) announce(action string, was changes) {
	c.emit("repository", payload{Action: action, Changes: was})
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
