// Package render turns an ApplicationSet into records of Applications, doing work in proportion to what changed.
//
// It reads nothing itself. An Evaluator asks for facts, is told when they change, and yields the records that
// changed in turn. A first evaluation is the same code with an empty memory.
package render

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// Options are the controller's settings that affect rows. The zero value has Argo CD's defaults.
type Options struct {
	NewGlobbing      bool
	ProgressiveSyncs bool
	// NoSubmodules leaves every submodule an empty directory, and NoSignatures overrules projects that demand them.
	NoSubmodules, NoSignatures bool
	// GitInterval is how often git and decision generators look again unless they say otherwise.
	GitInterval time.Duration
	// MaxRows bounds the rows that a set's generators hold together, at all levels.
	MaxRows int
	// Explain keeps a row for every pull request that was left out.
	Explain bool
	// ArgoHasToken tells Check that Argo CD's controller can read what generators without credentials read.
	ArgoHasToken bool
}

// DefaultMaxRows is the limit that a zero Options.MaxRows stands for.
const DefaultMaxRows = 150_000

// Facts is where an Evaluator gets its facts.
type Facts interface {
	// Watch returns a fact's state and has its changes reported until Release. The fact is checked
	// at the shortest interval that it was watched with; zero asks for no checks.
	Watch(key fact.Key, every time.Duration) fact.State
	Release(key fact.Key)
}

// An Evaluator holds the rows of one set. It is for one goroutine at a time.
type Evaluator struct {
	options Options
	graph   graph
	records recordBuilder

	// These belong to one revision of the set.
	set      *argo.Set
	engine   *tmpl.Engine
	policy   pullPolicy
	roots    []node
	refusal  error
	warnings map[string]bool
	// goSyntax holds the texts with Go template syntax, if the set lacks goTemplate.
	goSyntax []placedText
	// seesLabelOrder says that the order in which a bulk read gives labels will not do.
	seesLabelOrder bool

	rowWarnings rowWarnings
	// noting holds the pull request generators that have notes.
	noting       map[*pullGenerator]bool
	notesChanged bool

	rowCount int
	work     Work

	checkpoint func() error
	// interruption is the first error of checkpoint.
	interruption error
}

// Work counts the expensive steps of a Flush.
type Work struct{ RowsRendered, FilesParsed int }

// Changes is the result of a Flush.
type Changes struct {
	Records []desired.Record
	Summary desired.Summary
	Work    Work
	// NotesChanged says that the Note of some Row may have changed.
	NotesChanged bool
}

// New returns an Evaluator that starts from the records that an earlier one left. Call Use next.
func New(options Options, facts Facts, stored []desired.Record) *Evaluator {
	options.MaxRows = cmp.Or(options.MaxRows, DefaultMaxRows)
	options.GitInterval = cmp.Or(options.GitInterval, 3*time.Minute)
	e := &Evaluator{options: options, graph: graph{facts: facts, watched: map[fact.Key]*watch{}}}
	e.rowWarnings, e.noting = rowWarnings{}, map[*pullGenerator]bool{}
	e.records.init(e, stored)
	return e
}

// SetCheckpoint has checkpoint called often during Use and Flush, on their goroutine. It may wait, to let other
// work run. Once it returns an error, the work ends within moments, and Flush returns that error and no changes.
func (e *Evaluator) SetCheckpoint(checkpoint func() error) { e.checkpoint = checkpoint }

// Use gives the Evaluator the current form of its set. It does nothing unless the revision has changed.
func (e *Evaluator) Use(set *argo.Set) {
	if e.set != nil && e.set.Revision == set.Revision {
		return
	}
	for _, root := range e.roots {
		root.close()
	}
	e.set, e.roots, e.warnings, e.goSyntax = set, nil, map[string]bool{}, nil
	if refusals := refusals(set); len(refusals) > 0 {
		e.refusal = e.fault(refusals[0].Field, refusals[0].Message)
		return
	}
	_, warnings := annotationFaults(set)
	for _, warning := range append(warnings, e.strategy().Warnings()...) {
		e.warn(warning.Error())
	}
	// Both were tried by refusals.
	e.engine, _ = tmpl.New(set.Spec.GoTemplate, set.Spec.GoTemplateOptions, e.warn)
	e.policy, _ = parsePullPolicy(set)
	e.seesLabelOrder = maySeeLabelOrder(set)
	e.engine.SetCheckpoint(e.interrupted)
	e.refusal = nil
	e.records.startRevision()
	e.findGoSyntax()
	for _, warning := range pastedTexts(set) {
		e.warn(warning.Error())
	}
	for i, generator := range set.Spec.Generators {
		e.buildRoot(i, generator)
	}
}

// Update tells the Evaluator the new state of a fact that it watches.
func (e *Evaluator) Update(key fact.Key, state fact.State) {
	e.graph.update(key, state)
	e.records.factChanged(key)
}

// Flush brings the rows up to date and returns the records that changed. While unsettled, the caller is still
// reading facts that one event may have changed together, so a row that is gone might yet turn up elsewhere.
// After an error the Evaluator is of no further use.
func (e *Evaluator) Flush(unsettled bool) (Changes, error) {
	e.graph.run()
	if e.interruption == nil && e.tooManyRows() {
		return Changes{}, fmt.Errorf("the generators give over %d rows; narrow them, split the set, or raise --max-rows",
			e.options.MaxRows)
	}
	changes := Changes{Records: e.records.flush(unsettled)}
	if e.interruption != nil {
		return Changes{}, e.interruption
	}
	changes.Summary = e.records.summary()
	changes.Work, e.work = e.work, Work{}
	changes.NotesChanged, e.notesChanged = e.notesChanged, false
	e.graph.releaseUnread()
	return changes, nil
}

// Pending reports whether, as of the last Flush, any row waits for the first read of a fact.
func (e *Evaluator) Pending() bool { return e.records.pending > 0 }

func (e *Evaluator) tooManyRows() bool { return e.rowCount > e.options.MaxRows }

func (e *Evaluator) interrupted() error {
	if e.interruption == nil && e.checkpoint != nil {
		e.interruption = e.checkpoint()
	}
	return e.interruption
}

// abandoned reports that Flush is going to fail, so that no more work is worth doing.
func (e *Evaluator) abandoned() bool { return e.tooManyRows() || e.interrupted() != nil }

const maxWarnings = 10

func (e *Evaluator) warn(message string) {
	if len(e.warnings) < maxWarnings {
		e.warnings[message] = true
	}
}

func isPending(err error) bool { return errors.Is(err, fact.ErrPending) }
