package render

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
)

// A recordBuilder turns the rows at the top of a set into records, one for each name.
type recordBuilder struct {
	e *Evaluator

	// rootKeys are those of the set's own generators, with which the keys of all rows begin.
	rootKeys map[string]bool
	results  map[string]*result
	// changedRows wait to be rendered; touched names wait for a new record.
	changedRows map[string]*result
	touched     map[desired.Key]bool
	// claims holds the rows that rendered to each name. More than one is an error.
	claims map[desired.Key][]*result

	// unknown holds the unknown rows and those that did not render; pending counts those that are no error.
	unknown map[string]*result
	pending int
	// firstReads says that rows have been pending ever since the revision began.
	firstReads bool
	invalid    map[desired.Key]desired.Problem
	waiting    map[desired.Key]bool
	// unmatched holds the Applications of a rollout that no step fits.
	unmatched map[desired.Key]bool

	registry  *argo.Registry
	validator cell

	// stored is what the writer has been told, less the removals that are final.
	stored  map[desired.Key]*storedRecord
	changes []desired.Record
	// heads is the commit that each pull request shows, kept only under waitForCheck.
	heads map[pullID]string
	unclaimedRecords
	confirmations
}

type pullID struct {
	repo   fact.SharedRepo
	number int
}

// A storedRecord has a fingerprint in place of its Application, which is only ever compared.
type storedRecord struct {
	desired.Record
	fingerprint fingerprint
}

func newStoredRecord(record desired.Record, of fingerprint) *storedRecord {
	record.Application = nil
	return &storedRecord{record, of}
}

func (b *recordBuilder) init(e *Evaluator, stored []desired.Record) {
	*b = recordBuilder{
		e: e, results: map[string]*result{}, changedRows: map[string]*result{}, touched: map[desired.Key]bool{},
		claims: map[desired.Key][]*result{}, unknown: map[string]*result{}, invalid: map[desired.Key]desired.Problem{},
		waiting: map[desired.Key]bool{}, unmatched: map[desired.Key]bool{}, stored: map[desired.Key]*storedRecord{},
	}
	b.initUnclaimed()
	b.confirmations = confirmations{inherited: map[string]*storedRecord{}, doubted: map[desired.Key]bool{}}
	for _, record := range stored {
		if record.State.Wanted() || record.MayChange() {
			kept := newStoredRecord(record, fingerprintOf(record.Application))
			b.stored[record.Key], b.inherited[record.Row], b.touched[record.Key] = kept, kept, true
		}
	}
	b.validator = cell{graph: &e.graph, compute: func() {
		value, _ := read(&b.validator, fact.Registry{})
		b.registry = value.Registry
		for name := range b.claims {
			b.touched[name] = true
		}
	}}
	b.validator.invalidate()
}

// startRevision seeds heads, so that adding waitForCheck leaves previews where they are.
func (b *recordBuilder) startRevision() {
	b.heads, b.rootKeys, b.due, b.firstReads = nil, map[string]bool{}, true, true
	if b.e.policy.WaitForCheck != "" {
		b.heads = map[pullID]string{}
		for _, record := range b.stored {
			b.rememberHead(&record.Record)
		}
	}
}

func (b *recordBuilder) rememberHead(record *desired.Record) {
	switch pull := record.Origin.Pull; {
	case b.heads == nil || pull.Head == "":
	case record.State.Wanted():
		b.heads[pullID{pull.Repo, pull.Number}] = pull.Head
	case record.State == desired.Closed:
		delete(b.heads, pullID{pull.Repo, pull.Number})
	}
}

// put is the sink of a generator at the top. Rendering waits for the flush, when the rows have stopped changing.
func (b *recordBuilder) put(key string, r *row, template *argo.Application) {
	if old := b.results[key]; old != nil {
		if old.isRendered() {
			b.claims[old.name] = slices.DeleteFunc(b.claims[old.name], func(other *result) bool { return other == old })
			b.touched[old.name] = true
		}
		was := old.asRow()
		if isPending(was.err) {
			b.pending--
		}
		b.recheckPullsOf(was)
		b.e.noteChange(was, !was.hasParams() || old.renderErr != nil)
		delete(b.results, key)
		delete(b.unknown, key)
		delete(b.changedRows, key)
	}
	if r == nil {
		return
	}
	res := &result{key: key, row: r, template: template}
	b.results[key] = res
	b.recheckPullsOf(r)
	b.e.noteChange(r, !r.hasParams())
	switch {
	case r.hasParams():
		b.changedRows[key] = res
	case r.err != nil:
		b.unknown[key] = res
		if isPending(r.err) {
			b.pending++
		}
	}
}

func (b *recordBuilder) flush(unsettled bool) []desired.Record {
	if b.e.refusal != nil || b.registry == nil || b.e.abandoned() {
		return nil
	}
	maps.Copy(b.touched, b.doubted)
	b.renderKeptAgain()
	for _, res := range b.changedRows {
		if b.e.abandoned() {
			return nil
		}
		if res.renderErr = b.e.render(res); res.renderErr != nil {
			b.unknown[res.key], res.name.Name = res, b.nameOnly(res)
			b.e.noteChange(res.row, true)
			continue
		}
		if !b.e.options.Explain {
			res.dropJoinedRow()
		}
		b.claims[res.name] = append(b.claims[res.name], res)
		b.touched[res.name] = true
	}
	b.doubted, b.unconfirmed = map[desired.Key]bool{}, nil
	for name := range b.touched {
		if b.e.abandoned() {
			return nil
		}
		b.updateRecord(name)
	}
	// Neighbours then have most in common, and the writer holds that once.
	slices.SortFunc(b.changes, func(x, y desired.Record) int { return strings.Compare(x.Row, y.Row) })
	b.changedRows, b.touched = map[string]*result{}, map[desired.Key]bool{}
	b.removeUnclaimed(unsettled)
	b.firstReads = b.firstReads && b.pending+len(b.doubted) > 0
	changes := b.changes
	b.changes = nil
	return changes
}

// renderKeptAgain is for the rows whose Application was stored, then kept, and may now be desired again.
func (b *recordBuilder) renderKeptAgain() {
	for name := range b.touched {
		if record := b.stored[name]; record == nil || record.State != desired.Apply {
			for _, res := range slices.Clone(b.claims[name]) {
				if res.application == nil {
					b.put(res.key, res.withParams(b.e.set.Spec.GoTemplate), res.template)
				}
			}
		}
	}
}

// updateRecord writes the record of a name from the rows that claim it.
func (b *recordBuilder) updateRecord(name desired.Key) {
	b.e.notesChanged = b.e.notesChanged || b.invalid[name].Pull.Number != 0
	delete(b.invalid, name)
	delete(b.waiting, name)
	delete(b.unmatched, name)
	claims := b.claims[name]
	if len(claims) == 0 {
		delete(b.claims, name)
		b.markUnclaimed(name)
		return
	}
	b.clearUnclaimed(name)
	first := slices.MinFunc(claims, func(a, b *result) int { return strings.Compare(a.key, b.key) })
	r, content := first.asRow(), fingerprint{}
	record := desired.Record{Key: name, State: desired.Keep, Row: first.key, Origin: r.origin, Rollout: first.rollout}
	if first.rollout != nil && b.e.fitsNoStep(first.rollout.Labels) {
		b.unmatched[name] = true
	}
	if public, err := b.validate(claims); err != nil {
		text, pull := fmt.Sprintf("%s: %v", name, b.e.blameGoSyntax(targetField, err)), record.Origin.Pull
		b.invalid[name] = desired.Problem{Reason: argo.ValidationError, Message: text, Pull: pull, Public: public}
		b.e.noteChange(r, true)
	} else if r.waiting {
		b.waiting[name] = true
	} else {
		record.State, record.Application, content = desired.Apply, first.application, first.fingerprint
	}
	if !b.changeConfirmed(&record, content) {
		return
	}
	b.store(record, content)
	if record.State == desired.Apply {
		first.application = nil
	}
}

func (b *recordBuilder) validate(claims []*result) (public string, err error) {
	switch only := claims[0]; {
	case len(claims) > 1:
		err = fmt.Errorf("%d rows give this name; make spec.template.metadata.name differ between them", len(claims))
		return "another row gives the same Application name", err
	case only.name.Target != "":
		return "", nil // the projects and clusters are another Argo CD's
	default:
		return "the project or the destination is invalid", b.registry.Check(only.project, only.destination)
	}
}

// store passes a record on, unless it says nothing new.
func (b *recordBuilder) store(record desired.Record, content fingerprint) {
	if old := b.stored[record.Key]; old != nil {
		origin := old.Origin
		origin.Commit, origin.BranchHead = record.Origin.Commit, record.Origin.BranchHead
		sameState := old.State == record.State && old.Provisional == record.Provisional
		sameContent := sameState && old.fingerprint == content && reflect.DeepEqual(old.Rollout, record.Rollout)
		if sameContent && old.Row == record.Row && reflect.DeepEqual(origin, record.Origin) {
			return
		}
	}
	if record.State.Wanted() || record.MayChange() {
		b.stored[record.Key] = newStoredRecord(record, content)
	} else {
		delete(b.stored, record.Key)
	}
	b.rememberHead(&record)
	b.changes = append(b.changes, record)
}
