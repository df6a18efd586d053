package render

import (
	"fmt"
	"maps"
	"reflect"
	"strings"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// A row has parameters, or is unknown (it stands for rows that cannot be told now), or is dropped by a filter.
// All three travel the same way, so "unknown" can never be mistaken for "empty".
// A row is not changed once it has been passed on.
type row struct {
	params map[string]any
	scopes
	// hidden lists the keys for which a later child of a matrix had another value.
	hidden []string
	origin desired.Origin
	// untrusted marks a row in which a pull request's text has an opening brace.
	untrusted bool
	// waiting marks a pull request none of whose commits is known to have passed its check.
	waiting bool
	// oneOfBranches marks the row of an scmProvider that gives all branches.
	oneOfBranches bool
	// lacksPullParams marks a pull request's row that only a matrix reads. The parameters are most of it, and are made
	// when they are joined.
	lacksPullParams bool
	// warning is in the set's status for as long as a table has the row.
	warning *string
	// outer and inner are the two that a matrix has joined. With inner alone, the row stands in for that one.
	outer, inner *row

	// err makes the row unknown. It is fact.ErrPending while a first read is under way.
	err error
	// standsFor is then how the keys of the rows that cannot be told begin.
	standsFor string

	// dropped names what left the row out; byFilter says that this depends on the row alone.
	dropped  string
	byFilter bool
	// unconcerned marks a dropped pull request that is none of the set's business, as when no path matches.
	unconcerned bool
}

// scopes holds the parameters of single generators, as they were before any collision.
type scopes struct {
	scm, pr  map[string]any
	pull     *fact.Pull
	children []map[string]any
}

func (r *row) hasParams() bool { return r != nil && r.err == nil && r.dropped == "" }

// withoutParams returns what is worth keeping of a row that gives no Application.
func (r *row) withoutParams() *row {
	kept := &row{origin: r.origin, waiting: r.waiting, scopes: scopes{pull: r.pull}, outer: r.outer, inner: r.inner}
	if r.outer == nil {
		kept.inner = r // its generator holds it anyway
	}
	return kept
}

// failing returns an unknown row in the place of one that has parameters.
func (at position) failing(r *row, err error) *row {
	failed, unknown := r.withoutParams(), at.unknownRow(err)
	failed.err, failed.standsFor = unknown.err, unknown.standsFor
	return failed
}

func (r *row) data() tmpl.Data { return tmpl.Data{Params: r.params, Scope: r.scope, Hidden: r.hidden} }

func (s *scopes) scope(name string) any {
	switch {
	case name == "scm" && s.scm != nil:
		return s.scm
	case name == "pr" && s.pr != nil:
		params := maps.Clone(s.pr)
		maps.Copy(params, pullExtras(s.pull))
		return params
	case name == "generators" && s.children != nil:
		return s.children
	}
	return nil
}

// fill takes from other the scopes that s lacks.
func (s *scopes) fill(other scopes) {
	if s.scm == nil {
		s.scm = other.scm
	}
	if s.pr == nil {
		s.pr, s.pull = other.pr, other.pull
	}
}

// equal overlooks the commit, or every push would change every row of its repository.
func (r *row) equal(other *row) bool {
	if r == other || r == nil || other == nil {
		return r == other
	}
	a, b := *r.withPullParams(true), *other.withPullParams(true)
	a.origin.Commit, b.origin.Commit = "", ""
	a.pull, b.pull = nil, nil // what templates see of it is in the origin's digest
	a.err, b.err = nil, nil
	a.outer, a.inner, b.outer, b.inner = nil, nil, nil, nil
	return fmt.Sprint(r.err) == fmt.Sprint(other.err) && reflect.DeepEqual(a, b)
}

// A sink receives a row under its key. A nil row takes the key away, whether or not it is there.
type sink func(key string, r *row)

const keySeparator = " > "

// subkey extends a key. A row of a matrix has its outer row's key as a prefix, so keys are unique in a set.
func subkey(key string, parts ...any) string {
	return key + keySeparator + strings.ReplaceAll(fmt.Sprint(parts...), ">", ">>")
}

func unknownKey(key string) string { return key + keySeparator + "?" }

// A table remembers the rows that it has passed on, and passes on only differences.
type table struct {
	at   position
	rows map[string]*row
}

func (t *table) put(key string, r *row) {
	old := t.rows[key]
	if t.at.e.abandoned() || old.equal(r) {
		return
	}
	t.at.e.rowWarnings.count(old, -1)
	t.at.e.rowWarnings.count(r, +1)
	t.at.e.rowCount -= len(t.rows)
	if r == nil {
		delete(t.rows, key)
	} else if t.rows == nil {
		t.rows = map[string]*row{key: r}
	} else {
		t.rows[key] = r
	}
	t.at.e.rowCount += len(t.rows)
	t.at.out(key, r)
}

func (t *table) replace(rows map[string]*row) {
	for key := range t.rows {
		if rows[key] == nil {
			t.put(key, nil)
		}
	}
	for key, r := range rows {
		t.put(key, r)
	}
}

// A node is a running generator. Closing it takes its rows away.
type node interface{ close() }

// A leaf is a node whose rows come from one computation over facts.
type leaf struct {
	cell
	table
	// onClose, if set, takes away the rows that the computation passes on by other means.
	onClose func()
}

// newLeaf runs compute whenever one of its facts changes. When compute fails, its rows stay beside an unknown row.
func newLeaf(at position, compute func(*leaf) (map[string]*row, error)) *leaf {
	l := &leaf{table: table{at: at}}
	l.cell = cell{graph: &at.e.graph, rank: leafRank, every: at.every, compute: func() {
		if l.at.e.abandoned() {
			return
		}
		if rows, err := compute(l); err != nil {
			l.put(unknownKey(l.at.key), l.at.unknownRow(err))
		} else {
			l.replace(rows)
		}
	}}
	l.invalidate()
	return l
}

func (l *leaf) close() {
	l.stop()
	l.replace(nil)
	if l.onClose != nil {
		l.onClose()
	}
}
