package k8s

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/report"
)

// comment tells the commenter what has become of each of a set's pull requests.
func (w *writer) comment(s *setState) {
	set := s.set()
	if w.Comments == nil || w.DryRun || set.Annotations[argo.ReportAnnotation] != "comment" {
		clear(s.ended)
		return
	}
	if !s.ledger.Current(set) || plan.Paused(&set.ObjectMeta) {
		return
	}
	// Gathering costs time in proportion to the set, and GitHub takes one write a second anyway.
	if left := time.Duration(len(s.ledger.Entries))*200*time.Microsecond - time.Since(s.commentedAt); left > 0 {
		w.reviews.AddAfter(s.uid, left)
		return
	}
	s.commentedAt = time.Now()
	pulls, unfinished := map[report.Pull]report.State{}, map[report.Pull]bool{}
	edit := func(origin desired.Pull, change func(*report.State)) {
		if pull := (report.Pull{Repo: origin.Repo, Number: origin.Number}); pull.Number != 0 {
			state := pulls[pull]
			change(&state)
			pulls[pull] = state
		}
	}
	for _, problem := range s.ledger.Summary.Problems {
		edit(problem.Pull, func(state *report.State) { state.Errors = append(state.Errors, problem.Public) })
	}
	for key, entry := range s.ledger.Entries {
		var live *plan.Live
		if t := w.targets[key.Target]; t != nil && t.hub.Owns(set, t.live[objectName{set.Namespace, key.Name}]) {
			live = t.live[objectName{set.Namespace, key.Name}]
		}
		origin := entry.Origin.Pull
		_, failed := s.failures[key]
		switch {
		case !entry.State.Wanted() && live != nil && !live.Terminating(), s.unwritten[key.Target][key.Name] && !failed:
			unfinished[report.Pull{Repo: origin.Repo, Number: origin.Number}] = true
		case failed:
			edit(origin, func(state *report.State) { state.Errors = append(state.Errors, key.Name+" could not be written") })
		case entry.State.Wanted():
			edit(origin, func(state *report.State) { state.Previews = append(state.Previews, preview(entry.Record, live)) })
		}
	}
	for pull, why := range s.ended {
		if _, has := pulls[pull]; !has && !unfinished[pull] {
			pulls[pull] = report.State{Ended: why}
		}
		if !unfinished[pull] {
			delete(s.ended, pull)
		}
	}
	for pull, state := range pulls {
		slices.SortFunc(state.Previews, func(a, b report.Preview) int { return strings.Compare(a.Name, b.Name) })
		slices.Sort(state.Errors)
		state.Errors = slices.Compact(state.Errors)
		if pulls[pull] = state; unfinished[pull] {
			delete(pulls, pull)
		}
	}
	w.Comments.Update(set, pulls)
}

func preview(record *desired.Record, live *plan.Live) report.Preview {
	var app struct{ Metadata argo.Metadata }
	_ = json.Unmarshal(record.Application, &app) // a kept record has none
	p := report.Preview{Name: record.String(), Commit: record.Origin.Pull.Head, URL: app.Metadata.Annotations[argo.URLAnnotation]}
	if live != nil {
		p.Sync, p.Health = live.Status.Sync.Status, live.Status.Health.Status
	}
	return p
}
