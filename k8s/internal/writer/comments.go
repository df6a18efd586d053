package writer

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/report"
)

const notesTimeout, notesRetry = 3 * time.Second, 5 * time.Second

type commentState struct {
	// commentedAt is zero unless the set has comments.
	commentedAt time.Time
	// These belong to the goroutine that updates the set's status. notesChanged is as in the summary that they are of.
	notes        []inspect.PullNote
	notesChanged time.Time
}

// A pullSnapshot is what has become of a set's pull requests.
type pullSnapshot struct {
	states map[report.Pull]report.State
	// written have a preview. Those of an unfinished pull request wait for its other writes.
	written      map[*desired.Record]*plan.Live
	unfinished   map[report.Pull]bool
	notesChanged time.Time
}

func pullOf(origin desired.Pull) report.Pull {
	return report.Pull{Repo: origin.Repo.Get(), Number: origin.Number}
}

// snapshotPulls returns nil unless the set's comments are due.
func (w *writer) snapshotPulls(s *setState) *pullSnapshot {
	set := s.rules.Set
	if w.Comments == nil || w.DryRun || !set.Reports() {
		if !s.commentedAt.IsZero() {
			w.Comments.Forget(set)
		}
		clear(s.ended)
		s.commentedAt = time.Time{}
		return nil
	}
	summary := &s.ledger.Summary
	if summary.Revision != set.Revision || plan.Paused(&set.ObjectMeta) {
		return nil
	}
	// Gathering costs time in proportion to the set, and GitHub takes one write a second anyway.
	if left := time.Duration(len(s.ledger.Entries))*200*time.Microsecond - w.Clock.Since(s.commentedAt); left > 0 {
		w.statusAfter(s, left)
		return nil
	}
	s.commentedAt = w.Clock.Now()
	p := &pullSnapshot{
		map[report.Pull]report.State{}, map[*desired.Record]*plan.Live{}, map[report.Pull]bool{}, summary.NotesChanged,
	}
	for _, problem := range summary.Problems {
		p.addError(problem.Pull, problem.Public)
	}
	for key, entry := range s.ledger.Entries {
		var live *plan.Live
		if t := w.targets[key.Target]; t != nil {
			live = t.ownedBy(set)[key.Name]
		}
		_, failed := s.failures[key]
		switch {
		case summary.Refused && entry.State.Wanted():
			p.addError(entry.Origin.Pull, "the ApplicationSet cannot be evaluated")
			p.written[entry.Record] = live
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

// updateNotes asks the worker what no record says: which pull requests it has dropped, and which checks they await.
func (w *writer) updateNotes(ctx context.Context, s *setState, set *argo.Set, changed time.Time) {
	if changed.IsZero() {
		s.notes, s.notesChanged = nil, changed
	}
	if changed.Equal(s.notesChanged) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, notesTimeout)
	defer cancel()
	question := inspect.Question{Topic: inspect.AboutPulls, Set: set.Key()}
	answers, _, _ := w.Queue.Ask(ctx, inspect.Workers, question, inspect.Answer.HasSets) // any failure is tried again
	if i := slices.IndexFunc(answers, inspect.Answer.HasSets); i >= 0 {
		s.notes, s.notesChanged = answers[i].Notes, changed
	} else {
		w.statuses.AddAfter(objectName{set.Namespace, set.Name}, notesRetry)
	}
}

func (w *writer) comment(ctx context.Context, s *setState, set *argo.Set, p *pullSnapshot) {
	if p == nil {
		return
	}
	w.updateNotes(ctx, s, set, p.notesChanged)
	for record, live := range p.written {
		pull := pullOf(record.Origin.Pull)
		state := p.states[pull]
		p.states[pull] = report.State{Errors: state.Errors, Previews: append(state.Previews, preview(record, live))}
	}
	for _, note := range s.notes {
		state := p.states[pullOf(note.Pull)]
		state.Notes = append(state.Notes, note)
		p.states[pullOf(note.Pull)] = state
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
	_ = json.Unmarshal(record.ApplicationJSON(), &app) // a kept record has none
	p := report.Preview{Name: record.String(), Commit: record.Origin.Pull.Head}
	p.URL = app.Metadata.Annotations[argo.URLAnnotation]
	if live != nil {
		p.Sync, p.Health = live.Status.Sync.Status, live.Status.Health.Status
	}
	return p
}
