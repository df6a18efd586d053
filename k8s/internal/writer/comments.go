package writer

import (
	"encoding/json"
	"maps"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/report"
)

// A pullSnapshot is what has become of a set's pull requests.
type pullSnapshot struct {
	states map[report.Pull]report.State
	// written have a preview. Those of an unfinished pull request wait for its other writes.
	written    map[*desired.Record]*plan.Live
	unfinished map[report.Pull]bool
}

func pullOf(origin desired.Pull) report.Pull {
	return report.Pull{Repo: origin.Repo, Number: origin.Number}
}

// snapshotPulls returns nil unless the set's comments are due.
func (w *writer) snapshotPulls(s *setState) *pullSnapshot {
	set := s.rules.Set
	if w.Comments == nil || w.DryRun || set.Annotations[argo.ReportAnnotation] != "comment" {
		clear(s.ended)
		return nil
	}
	if !s.ledger.Current(set) || plan.Paused(&set.ObjectMeta) {
		return nil
	}
	// Gathering costs time in proportion to the set, and GitHub takes one write a second anyway.
	if left := time.Duration(len(s.ledger.Entries))*200*time.Microsecond - w.Clock.Since(s.commentedAt); left > 0 {
		w.statusAfter(s, left)
		return nil
	}
	s.commentedAt = w.Clock.Now()
	p := &pullSnapshot{map[report.Pull]report.State{}, map[*desired.Record]*plan.Live{}, map[report.Pull]bool{}}
	for _, problem := range s.ledger.Summary.Problems {
		p.addError(problem.Pull, problem.Public)
	}
	for key, entry := range s.ledger.Entries {
		var live *plan.Live
		if t := w.targets[key.Target]; t != nil {
			live = t.ownedBy(set)[key.Name]
		}
		_, failed := s.failures[key]
		switch {
		case !entry.State.Wanted() && live != nil && !live.Terminating(), s.unwritten[key.Target][key.Name] && !failed:
			p.unfinished[pullOf(entry.Origin.Pull)] = true
		case failed:
			p.addError(entry.Origin.Pull, key.Name+" could not be written")
		case entry.State.Wanted():
			p.written[entry.Record] = live
		}
	}
	for pull, why := range s.ended {
		if _, hasErrors := p.states[pull]; !hasErrors {
			p.states[pull] = report.State{Ended: why}
		}
	}
	maps.DeleteFunc(s.ended, func(pull report.Pull, _ desired.State) bool { return !p.unfinished[pull] })
	return p
}

func (p *pullSnapshot) addError(origin desired.Pull, text string) {
	p.states[pullOf(origin)] = report.State{Errors: append(p.states[pullOf(origin)].Errors, text)}
}

func (w *writer) comment(s *setState, set *argo.Set, p *pullSnapshot) {
	if p == nil {
		return
	}
	for record, live := range p.written {
		pull := pullOf(record.Origin.Pull)
		state := p.states[pull]
		p.states[pull] = report.State{Errors: state.Errors, Previews: append(state.Previews, preview(record, live))}
	}
	maps.DeleteFunc(p.states, func(of report.Pull, _ report.State) bool { return of.Number == 0 || p.unfinished[of] })
	w.Comments.Update(set, p.states)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.sets[s.uid] != s { // it went meanwhile
		w.Comments.Forget(set)
	}
}

func preview(record *desired.Record, live *plan.Live) report.Preview {
	var app struct{ Metadata argo.Metadata }
	_ = json.Unmarshal(record.Application, &app) // a kept record has none
	p := report.Preview{Name: record.String(), Commit: record.Origin.Pull.Head}
	p.URL = app.Metadata.Annotations[argo.URLAnnotation]
	if live != nil {
		p.Sync, p.Health = live.Status.Sync.Status, live.Status.Health.Status
	}
	return p
}
