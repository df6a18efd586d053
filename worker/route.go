package worker

import (
	"maps"
	"path"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source/git"
	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/queue"
)

// A topic is a repository by name or by id, an account's list of repositories, or all of an account's facts.
type topic struct {
	host, repo, list, account string
	repoID                    fact.RepoID
}

func topicsOf(key fact.Key) []topic {
	switch k := key.(type) {
	case fact.Repos:
		host := fact.WebHost(k.Access.API)
		return []topic{{host: host, list: k.Org}, {host: host, account: k.Org}}
	case fact.Git:
		host, name := git.Locate(k.URL)
		return []topic{{host: host, repo: name}, {host: host, account: path.Dir(name)}}
	}
	repo, isRepo := repoOf(key)
	if !isRepo {
		return nil
	}
	host := fact.WebHost(repo.API)
	return []topic{{host: host, repo: repo.FullName()}, {host: host, account: repo.Owner}}
}

// learnID files a fact under its repository's id, so that events find it after a rename.
func (s *factStore) learnID(e *entry) {
	if list, isPulls := e.last.(fact.PullList); isPulls && len(list.Open) > 0 {
		s.file(e, topic{host: e.topics[0].host, repoID: list.Open[0].RepoID})
	}
}

func isLive(event *queue.Event) bool { return event.ReplayOf == "" }

// route asks for the reads that an event calls for. They all begin before any ends.
func (s *factStore) route(event *queue.Event) {
	if event.DeletesRepo() {
		s.noteDeletion(*event)
	}
	if event.Repo == "" {
		s.GitHub.ForgetTokens(event.Account)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if e := s.entries[fact.Deleted{}]; e != nil && event.DeletesRepo() {
		s.ask(e, request{events: []*queue.Event{event}})
	}
	reads := 0
	for e := range s.concerned(event) {
		asked, affected := requestFor(e, event)
		if !affected {
			continue
		}
		if asked.events, asked.together = []*queue.Event{event}, event.Pull == 0; isLive(event) {
			asked.priority = github.Live
		}
		s.ask(e, asked)
		reads++
	}
	result := queue.Read
	if reads == 0 {
		result = queue.Unused
	}
	s.report(queue.Outcome{Delivery: event.Delivery, Result: result})
	s.Log.Debug().Str("delivery", event.Delivery).Int("reads", reads).Msg("routed an event")
}

func (s *factStore) concerned(event *queue.Event) map[*entry]bool {
	found := map[*entry]bool{}
	add := func(t topic) {
		t.host = event.Host
		maps.Copy(found, s.byTopic[t])
	}
	if event.Repo == "" {
		add(topic{account: strings.ToLower(event.Account)})
		return found
	}
	names := []string{strings.ToLower(event.Repo), strings.ToLower(event.FormerRepo)}
	for _, name := range names {
		add(topic{repo: name})
	}
	for e := range found {
		s.file(e, topic{host: event.Host, repoID: fact.NumberedRepo(event.RepoID)})
	}
	if event.RepoID != 0 {
		add(topic{repoID: fact.NumberedRepo(event.RepoID)})
	}
	for _, name := range names {
		if event.Kind == "repository" && name != "" {
			add(topic{list: path.Dir(name)})
		}
	}
	return found
}

// requestFor says which part of a fact an event may have changed.
func requestFor(e *entry, event *queue.Event) (asked request, affected bool) {
	whole := request{whole: true}
	if key, isList := e.key.(fact.Repos); isList && event.Repo != "" {
		owner, name := path.Split(event.Repo)
		return request{names: []string{name}, whole: event.DeletesRepo() || !strings.EqualFold(owner, key.Org+"/")}, true
	}
	if event.Kind == "repository" || event.Repo == "" {
		return whole, canChange(e) || e.state.Err != nil
	}
	switch key := e.key.(type) {
	case fact.Pulls:
		if event.Pull != 0 {
			return request{pulls: []int{event.Pull}}, true
		}
		return whole, event.Kind == "label"
	case fact.Branches:
		branch, isBranch := strings.CutPrefix(event.Ref, "refs/heads/")
		return request{names: []string{branch}}, isBranch && (key.Default == "" || key.Default == branch)
	case fact.Git:
		return whole, event.Ref != "" && git.Follows(key.Revision, event.Ref, event.IsDefaultBranch)
	case fact.Check:
		return whole, event.Check == key.Name && event.Commit == key.Commit
	}
	return whole, false
}

// canChange is false for what is fixed by a commit id, and for what is not read from outside.
func canChange(e *entry) bool {
	switch key := e.key.(type) {
	case fact.Path, fact.PullFiles, fact.Registry, fact.Deleted, fact.Deadline:
		return false
	case fact.Git:
		snapshot, _ := e.last.(*fact.Snapshot)
		return snapshot == nil || snapshot.Commit != key.Revision
	}
	return true
}

// checkSiblings follows a check that found a change which no event announced. The same commit may have moved
// a row from this fact to another.
func (s *factStore) checkSiblings(e *entry) {
	if _, isGit := e.key.(fact.Git); !isGit {
		return
	}
	for sibling := range s.byTopic[e.topics[0]] {
		if _, isGit := sibling.key.(fact.Git); isGit && sibling != e && canChange(sibling) {
			s.ask(sibling, request{whole: true, together: true})
		}
	}
}

// checkLists reads the lists that have a repository which turned out to be gone or changed.
func (s *factStore) checkLists(e *entry) {
	for list := range s.byTopic[topic{host: e.topics[1].host, list: e.topics[1].account}] {
		s.ask(list, request{whole: true, priority: github.Initial, together: true})
	}
}

func (s *factStore) noteDeletion(event queue.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	deleted := fact.DeletedRepos{}
	maps.Copy(deleted, s.deleted)
	deleted[event.Host] = map[fact.RepoID]bool{fact.NumberedRepo(event.RepoID): true}
	maps.Copy(deleted[event.Host], s.deleted[event.Host])
	s.deleted = deleted
}

// inputChanged reads again the facts that were read with, or from, a Kubernetes object.
func (s *factStore) inputChanged(change inputs.Change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.entries {
		if s.uses(e.key, change) && (canChange(e) || e.state.Err != nil || e.key == fact.Key(fact.Registry{})) {
			s.ask(e, request{whole: true, priority: github.Initial, together: true})
		}
	}
}
