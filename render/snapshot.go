package render

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inspect"
)

// A Row tells what became of one row.
type Row struct {
	Key string
	// Params may be nil without Options.Explain. Parameters then works them out.
	Params map[string]any
	Origin desired.Origin
	// Application is the name that it rendered to, if any.
	Application desired.Key
	// Dropped names the filter that left it out; Frozen says why nothing is written for it.
	Dropped, Frozen string
	// Waits says that it is frozen only until a read or a check has ended.
	Waits bool

	row        *row
	public     string
	check      inspect.Check
	goTemplate bool
}

// Rows returns every row as of the last Flush, sorted by key.
func (e *Evaluator) Rows() []Row {
	s := e.snapshot()
	return slices.SortedFunc(s.rows, func(a, b Row) int { return strings.Compare(a.Key, b.Key) })
}

// Snapshot returns the rows as of the last Flush, in no order, and the Applications that stay without one.
// It copies little more than a pointer for each. What it returns may be used on any goroutine, at any later time.
func (e *Evaluator) Snapshot() iter.Seq[Row] {
	s, b := e.snapshot(), &e.records
	for name := range b.unclaimed {
		s.unclaimed = append(s.unclaimed, &b.stored[name].Record)
	}
	return s.rows
}

type snapshot struct {
	results   []*result
	notes     []placedNotes
	unclaimed []*desired.Record
	invalid   map[desired.Key]desired.Problem
	waiting   map[desired.Key]bool

	check      string
	goTemplate bool
}

type placedNotes struct {
	outer *row
	notes []pullNote
}

func (e *Evaluator) snapshot() *snapshot {
	b := &e.records
	s := &snapshot{
		results: make([]*result, 0, len(b.results)), invalid: maps.Clone(b.invalid), waiting: maps.Clone(b.waiting),
		check: e.policy.WaitForCheck, goTemplate: e.set != nil && e.set.Spec.GoTemplate,
	}
	for key, res := range b.results {
		if len(b.changedRows) == 0 || b.changedRows[key] == nil { // only a result that has been rendered stays as it is
			s.results = append(s.results, res)
		}
	}
	for g := range e.noting {
		s.notes = append(s.notes, placedNotes{g.at.outer, g.notes})
	}
	return s
}

func (s *snapshot) rows(yield func(Row) bool) {
	checks, left := map[pullID]inspect.Check{}, map[string]*desired.Record{}
	for _, of := range s.notes {
		for _, note := range of.notes {
			if note.dropped == "" {
				checks[pullID{note.source.Repo, note.Number}] = note.check
			} else if !yield(note.droppedRow(of.outer)) {
				return
			}
		}
	}
	for _, record := range s.unclaimed {
		left[record.Row] = record
	}
	for _, res := range s.results {
		r := s.rowOf(res)
		if pull := &r.Origin.Pull; len(checks) > 0 && r.Dropped == "" {
			r.check = checks[pullID{pull.Repo, pull.Number}]
		}
		if record := left[r.Key]; record != nil && r.Frozen != "" && r.Application.Name == "" {
			r.Application = record.Key
			delete(left, r.Key)
		}
		if !yield(r) {
			return
		}
	}
	for _, record := range left {
		r := Row{Key: record.Row, Origin: record.Origin, Application: record.Key, Waits: true, row: &row{}}
		r.Frozen = "no row gives it now, but it stays while rows are unknown"
		if !yield(r) {
			return
		}
	}
}

func (n pullNote) droppedRow(outer *row) Row {
	r := &row{dropped: n.dropped, unconcerned: n.unconcerned, origin: n.origin(), scopes: scopes{pull: n.Pull}}
	if outer != nil {
		r = placed(outer, r)
	}
	return Row{Key: n.key, Origin: r.origin, Dropped: n.dropped, row: r}
}

func (s *snapshot) rowOf(res *result) Row {
	of := res.asRow()
	r := Row{Key: res.key, Params: of.params, Origin: of.origin, Dropped: of.dropped}
	r.row, r.goTemplate = of, s.goTemplate
	switch {
	case isPending(of.err):
		r.Frozen, r.Waits = of.err.Error(), true
	case of.err != nil || res.renderErr != nil:
		problem := res.problem()
		r.Frozen, r.public = problem.Message, problem.Public
	case s.waiting[res.name]:
		r.Application, r.Waits = res.name, true
		r.Frozen = byPolicy("waitForCheck", "%q has not succeeded yet", s.check)
	case of.hasParams():
		r.Application, r.Frozen, r.public = res.name, s.invalid[res.name].Message, s.invalid[res.name].Public
	}
	return r
}

// Parameters returns those that the row was rendered with, or would have been.
func (r Row) Parameters() map[string]any {
	switch of := r.row; {
	case of == nil || of.params != nil:
		return r.Params
	case of.outer != nil && of.inner.hasParams():
		joined := *of
		_ = joined.joinParams(r.goTemplate) // the row has that error already
		return joined.params
	case of.outer == nil && of.inner != nil:
		return of.inner.params
	}
	return nil
}

// Pull returns the row's pull request, or nil.
func (r Row) Pull() *fact.Pull { return cmp.Or(r.row, &row{}).pull }

// filterOf returns the last word of the field, or the key of the policy, that has dropped a row.
func filterOf(dropped string) string {
	field, _, _ := strings.Cut(strings.TrimPrefix(dropped, argo.PullRequestsAnnotation+": "), ": ")
	return field[strings.LastIndex(field, ".")+1:]
}

// IsUnconcerned reports whether the row is a pull request that changes none of the set's paths.
func (r Row) IsUnconcerned() bool { return r.row != nil && r.row.unconcerned }

// Note returns what the author of the row's pull request should be told, and whether there is anything.
func (r Row) Note() (note inspect.PullNote, exists bool) {
	pull := r.Pull()
	if pull == nil || r.IsUnconcerned() {
		return note, false
	}
	note = inspect.PullNote{Pull: r.Origin.Pull, Updated: pull.Updated, Error: r.public, Check: r.check}
	if note.Filter = filterOf(r.Dropped); note.Filter == "selector" {
		note.Dropped = "a selector of the set leaves it out" // its values may come from anywhere
	} else {
		note.Dropped = r.Dropped
	}
	return note, !pull.Closed && note.Dropped+note.Error+note.Check.Commit != ""
}

// noteChange is told of rows that come or go. Those with trouble have a note, if they have a pull request.
func (e *Evaluator) noteChange(r *row, hasTrouble bool) {
	e.notesChanged = e.notesChanged || hasTrouble && r.pull != nil && !isPending(r.err)
}
