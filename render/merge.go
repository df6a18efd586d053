package render

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/nested"
)

// A merge is a keyed join of its first child, the base, with the others.
type merge struct {
	cell
	table
	keys     []string
	children []*mergeChild
	// changed holds the merge keys to join again. They wait while any override is unknown.
	changed  map[string]bool
	unknowns map[string]bool
}

type mergeChild struct {
	node       node
	mergeKeyOf map[string]string
	// byMergeKey holds rows by their own keys. More than one is an error.
	byMergeKey nested.Map[string, string, *row]
}

func startMerge(at position, spec *argo.MergeGenerator) node {
	if len(spec.Generators) < 2 || len(spec.MergeKeys) == 0 {
		return at.failed(errors.New("a merge needs two or more generators, and one or more mergeKeys"))
	}
	m := &merge{table: table{at: at}, keys: spec.MergeKeys, changed: map[string]bool{}, unknowns: map[string]bool{}}
	m.cell = cell{graph: &at.e.graph, rank: at.depth, compute: m.joinChanged}
	for index, g := range spec.Generators {
		child := &mergeChild{mergeKeyOf: map[string]string{}, byMergeKey: nested.Map[string, string, *row]{}}
		m.children = append(m.children, child)
		childAt := at
		childAt.key, childAt.overrides = subkey(at.key, "child ", index), at.overrides || index > 0
		childAt.out = func(key string, r *row) { m.putChild(child, index == 0, key, r) }
		child.node = childAt.startChild(index, g)
	}
	return m
}

func (m *merge) putChild(child *mergeChild, isBase bool, key string, r *row) {
	if old, had := child.mergeKeyOf[key]; had {
		child.byMergeKey.Delete(old, key)
		delete(child.mergeKeyOf, key)
		m.changed[old] = true
	}
	delete(m.unknowns, key)
	switch {
	case r.hasParams():
		mergeKey := m.mergeKey(r)
		child.byMergeKey.Put(mergeKey, key, r)
		child.mergeKeyOf[key], m.changed[mergeKey] = mergeKey, true
		if !m.rows[key].hasParams() {
			m.put(key, nil)
		}
	case isBase || r == nil:
		m.put(key, r)
	case r.err != nil:
		m.unknowns[key] = true
		unknown := *r
		unknown.standsFor = m.at.key // it may override any row
		m.put(key, &unknown)
	default:
		m.put(key, nil) // an override that is dropped may have been unknown
	}
	m.invalidate()
}

func (m *merge) mergeKey(r *row) string {
	values := make(map[string]any, len(m.keys))
	for _, key := range m.keys {
		values[key] = r.params[key]
	}
	encoded, _ := json.Marshal(values) // parameters come from JSON or are plain Go values
	return string(encoded)
}

func (m *merge) joinChanged() {
	if len(m.unknowns) > 0 {
		return
	}
	for mergeKey := range m.changed {
		if m.at.e.abandoned() {
			return
		}
		joined, err := m.join(mergeKey)
		var unknown *row
		if err != nil {
			unknown = m.at.unknownRow(err)
		}
		m.put(unknownKey(subkey(m.at.key, mergeKey)), unknown)
		for key := range m.children[0].byMergeKey[mergeKey] {
			m.put(key, joined)
		}
	}
	m.changed = map[string]bool{}
}

// join returns nil if the base has no row with that merge key.
func (m *merge) join(mergeKey string) (*row, error) {
	matches := make([]*row, len(m.children))
	for index, child := range m.children {
		if len(child.byMergeKey[mergeKey]) > 1 {
			return nil, fmt.Errorf("generators[%d] gives several rows for the merge key %s; "+
				"add a key that tells them apart", index, mergeKey)
		}
		for _, r := range child.byMergeKey[mergeKey] {
			matches[index] = r
		}
	}
	if matches[0] == nil {
		return nil, nil
	}
	joined := *matches[0]
	joined.outer, joined.inner = nil, matches[0] // its parameters are no longer those of a matrix
	joined.children = make([]map[string]any, len(matches))
	for index, r := range matches {
		if r == nil {
			joined.children[index] = map[string]any{}
			continue
		}
		joined.children[index] = r.params
		if index == 0 {
			continue
		}
		joined.fill(r.scopes)
		joined.hidden = slices.Concat(joined.hidden, r.hidden)
		joined.untrusted, joined.waiting = joined.untrusted || r.untrusted, joined.waiting || r.waiting
		if m.at.goTemplate() {
			var err error
			if joined.params, err = override(joined.params, r.params); err != nil {
				return nil, err
			}
			continue
		}
		params := map[string]any{}
		maps.Copy(params, joined.params)
		maps.Copy(params, r.params)
		joined.params = params
	}
	return &joined, nil
}

func (m *merge) close() {
	for _, child := range m.children {
		child.node.close()
	}
	m.stop()
	m.replace(nil)
}
