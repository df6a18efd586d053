package facts

import (
	"maps"
	"time"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source"
)

func isLive(event *fact.Event) bool { return event.ReplayOf == "" }

func (s *Store) isNewerThan(event *fact.Event, age time.Duration) bool {
	return isLive(event) && s.Clock.Since(event.Received) < age
}

// Route asks for the reads that an event calls for, and counts them. They all begin before any ends.
func (s *Store) Route(event *fact.Event) (reads int) {
	if event.DeletesRepo() {
		s.RepoDeleted(event)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, event := range event.Parts() {
		for e := range s.concerned(event) {
			hastened := s.hasten(e, event)
			asked, changed := e.requestFor(event)
			if changed && (!hastened || e.isList()) {
				asked.together = event.Pull == 0
				// A whole account is too much to read as urgently as one repository, and so is a backlog during a start.
				if event.Repo == "" || e.last == nil && !s.isNewerThan(event, urgentFor) {
					asked.priority = min(asked.priority, source.Initial)
				}
				s.ask(e, asked)
			}
			if changed || hastened {
				reads++
			}
		}
	}
	return reads
}

func (s *Store) concerned(event *fact.Event) map[*entry]bool {
	found := map[*entry]bool{}
	for _, from := range s.Sources {
		for _, topic := range from.Topics(event) {
			s.remember(topic, event)
			for e := range s.byTopic[topic] {
				found[e] = true
				if topic.Repo != "" && event.ID() != "" { // so that events find it after a rename
					s.addTopic(e, source.Topic{Host: topic.Host, RepoID: event.ID()})
				}
			}
		}
	}
	return found
}

// requestFor says which part of a fact an event may have changed.
func (e *entry) requestFor(event *fact.Event) (asked request, changed bool) {
	if e.ChangedBy == nil || !e.canChange() {
		return asked, false
	}
	item, changed := e.ChangedBy(event, e.last)
	asked = request{whole: item == "", items: []string{item}, events: []*fact.Event{event}}
	if isLive(event) {
		asked.priority = source.Live
	}
	return asked, changed
}

// RepoDeleted takes an event that announces the deletion of a repository.
func (s *Store) RepoDeleted(event *fact.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	deleted := fact.DeletedRepos{} // the old value is shared
	maps.Copy(deleted, s.deleted)
	site := event.Forge.At(event.Host)
	deleted[site] = map[fact.RepoID]bool{event.ID(): true}
	maps.Copy(deleted[site], s.deleted[site])
	s.deleted = deleted
	if e := s.entries[fact.Deleted{}]; e != nil {
		s.answer(e, &request{events: []*fact.Event{event}, priority: source.Live})
	}
}

// InputChanged reads again the facts that were read with, or from, a Kubernetes object.
func (s *Store) InputChanged(change inputs.Change) {
	trigger := desired.ByCluster // a cluster's decision resource counts as that too
	if change.Kind == inputs.KindConfigMap || change.Kind == inputs.KindSecret && !change.IsSecretOfType("cluster") {
		trigger = desired.BySecret
	}
	s.refresh(trigger, func(e *entry) bool { return e.Uses != nil && e.Uses(change) })
}

// Refresh reads every fact again.
func (s *Store) Refresh() { s.refresh(desired.ByRefresh, func(*entry) bool { return true }) }

func (s *Store) refresh(trigger desired.Trigger, chosen func(*entry) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.entries {
		if chosen(e) && (e.Read == nil || e.canChange()) {
			s.ask(e, afresh(trigger))
		}
	}
}
