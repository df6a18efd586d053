package fakegithub

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/google/go-github/v53/github"
)

type pullRequest struct {
	Pull    // with its defaults filled in
	number  int
	closed  bool
	updated time.Time
}

func (p *pullRequest) ref() string { return fmt.Sprintf("refs/pull/%d/head", p.number) }

func (p *pullRequest) state() string { return either(p.closed, "closed", "open") }

// headRepo returns the repository that holds the head, or nil for a deleted fork.
func (p *pullRequest) headRepo(base *repository) *repository {
	const forkIDs = 1_000_000
	switch {
	case !p.Fork:
		return base
	case p.ForkDeleted:
		return nil
	}
	return &repository{
		address: address{base.host, p.Author, base.name}, id: forkIDs + base.id, ofUser: true, git: &objectStore{},
		spec: Repo{DefaultBranch: base.spec.DefaultBranch, Private: base.spec.Private, Fork: true},
	}
}

func (r *repository) pullID(number int) int64 { return r.id*100_000 + int64(number) }

func (r *repository) pull(number int) *pullRequest {
	if r.pulls[number] == nil {
		panic(fmt.Sprintf("fakegithub: no pull request %s#%d", r.fullName(), number))
	}
	return r.pulls[number]
}

// Head returns the id of a pull request's last commit.
func (s *Server) Head(name string, number int) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.find(name)
	return r.git.head(r.pull(number).ref())
}

// SetUpdatedAt sets a pull request's updated_at, which its next change puts back to the present.
func (s *Server) SetUpdatedAt(name string, number int, at time.Time) {
	s.mutate(name, func(c *change) { c.pull(number).updated = at })
}

// RenameLabel renames a label on every pull request, or deletes it if to is "".
// The only webhook is the label's.
func (s *Server) RenameLabel(name, from, to string) []Delivery {
	rename := func(labels []string) (renamed []string) {
		for _, label := range labels {
			if newName := either(label == from, to, label); newName != "" {
				renamed = append(renamed, newName)
			}
		}
		return renamed
	}
	return s.mutate(name, func(c *change) {
		for number, p := range c.pulls {
			p.Labels = rename(p.Labels)
			if spec, open := c.spec.Pulls[number]; open {
				spec.Labels = p.Labels
				c.spec.Pulls[number] = spec
			}
		}
		if to == "" {
			c.emit("label", payload{Action: "deleted", Label: &github.Label{Name: &from}})
			return
		}
		was := changes{Name: former[string]{from}}
		c.emit("label", payload{Action: "edited", Label: &github.Label{Name: &to}, Changes: was})
	})
}

func (c *change) syncPulls() {
	for _, number := range sortedKeys(c.pulls) {
		if _, open := c.spec.Pulls[number]; !open && !c.pulls[number].closed {
			c.pulls[number].closed = true
			c.announcePull(c.pulls[number], payload{Action: "closed"})
		}
	}
	for _, number := range sortedKeys(c.spec.Pulls) {
		old := c.pulls[number]
		p := &pullRequest{Pull: c.spec.Pulls[number].withDefaults(number, c.spec.DefaultBranch), number: number}
		if old != nil && !old.closed && reflect.DeepEqual(old.Pull, p.Pull) {
			continue
		}
		c.pulls[number] = p
		pushed := old == nil || old.Rev != p.Rev || !maps.Equal(old.Files, p.Files) || !maps.Equal(old.Renamed, p.Renamed)
		if pushed {
			message := fmt.Sprintf("%s pull %d rev %d", c.name, number, p.Rev)
			c.git.refs[p.ref()] = c.git.commit(c.git.refs[p.ref()], message, p.over(c.spec.Branches[p.Base]))
		}
		for _, event := range pullEvents(old, p, pushed) {
			c.announcePull(p, event)
		}
	}
}

// pullEvents has one event for each thing that differs, as on GitHub.
func pullEvents(old, now *pullRequest, pushed bool) (events []payload) {
	if old == nil || old.closed {
		return []payload{{Action: either(old == nil, "opened", "reopened")}}
	}
	if pushed {
		events = append(events, payload{Action: "synchronize"})
	}
	labelEvents := func(action string, labels, except []string) {
		for _, label := range labels {
			if !slices.Contains(except, label) {
				events = append(events, payload{Action: action, Label: &github.Label{Name: &label}})
			}
		}
	}
	labelEvents("labeled", now.Labels, old.Labels)
	labelEvents("unlabeled", old.Labels, now.Labels)
	if old.Draft != now.Draft {
		events = append(events, payload{Action: either(now.Draft, "converted_to_draft", "ready_for_review")})
	}
	if old.Title != now.Title || old.Base != now.Base || events == nil {
		events = append(events, payload{Action: "edited"})
	}
	return events
}

func (c *change) announcePull(p *pullRequest, event payload) {
	p.updated = time.Now()
	event.Number, event.PullRequest = p.number, c.server.pullJSON(c.repository, p)
	c.emit("pull_request", event)
}
