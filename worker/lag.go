package worker

import (
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/queue"
)

// A doubt is a fresh event with which a read disagreed. GitHub's API can lag behind its webhooks.
type doubt struct {
	event *queue.Event
	looks int
}

const (
	// Looks come after 1, 3, 7 and 15 seconds. After the last, the API is believed.
	maxLooks = 4
	freshFor = time.Minute
)

func (s *factStore) watchForLag(e *entry, events []*queue.Event) {
	for _, event := range events {
		if _, affected := requestFor(e, event); !affected {
			continue // this read only followed from the event
		}
		known := slices.ContainsFunc(e.doubted, func(d doubt) bool { return d.event == event })
		if !known && isLive(event) && time.Since(event.Received) < freshFor && len(e.doubted) < maxEventsKept {
			e.doubted = append(e.doubted, doubt{event: event})
		}
	}
	e.doubted = slices.DeleteFunc(e.doubted, func(d doubt) bool { return d.looks >= maxLooks || !disagrees(e, d.event) })
	if len(e.doubted) == 0 || e.lag != nil {
		return
	}
	newest := e.doubted[len(e.doubted)-1]
	s.after(&e.lag, time.Second<<newest.looks, func() {
		again := request{priority: github.Live}
		for i := range e.doubted {
			d := &e.doubted[i]
			asked, _ := requestFor(e, d.event)
			asked.events = []*queue.Event{d.event}
			again.add(asked)
			d.looks++
		}
		if len(again.events) > 0 {
			s.ask(e, again)
		}
	})
}

func disagrees(e *entry, event *queue.Event) bool {
	switch value := e.last.(type) {
	case fact.PullList:
		i, open := value.Find(event.Pull)
		if event.Pull == 0 || !open {
			return event.Pull != 0 && !event.Gone
		}
		pull := value.Open[i]
		return !pull.Updated.After(event.Updated) && (event.Gone || pull.Head != event.Commit || pull.Updated.Before(event.Updated))
	case fact.BranchList:
		commit, exists := value[strings.TrimPrefix(event.Ref, "refs/heads/")]
		return event.Ref != "" && (exists == event.Gone || event.Commit != "" && commit != event.Commit)
	case *fact.Snapshot:
		return event.Kind == "push" && (event.Gone || value.Tip != event.Commit && value.Commit != event.Commit)
	case fact.RepoList:
		_, listed := value.Find(fact.NumberedRepo(event.RepoID))
		return event.Kind == "repository" && (event.DeletesRepo() && listed || event.Action == "created" && !listed)
	case fact.Answer:
		_, isCheck := e.key.(fact.Check)
		return isCheck && event.Passed && !bool(value)
	}
	return false
}
