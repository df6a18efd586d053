package render

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// A paramTree holds every parameter that the rows of a generator can have. Without goTemplate it has one level.
type paramTree struct {
	keys map[string]*paramTree
	// open lists the prefixes after which any key may come. The empty one admits all.
	open []string
}

// anyKey ends a key in a sample row to say that only its start is known.
const anyKey = "\x00"

func newParamTree() *paramTree { return &paramTree{keys: map[string]*paramTree{}} }

func (t *paramTree) child(key string) *paramTree {
	if t.keys[key] == nil {
		t.keys[key] = newParamTree()
	}
	return t.keys[key]
}

func (t *paramTree) addRow(params map[string]any) {
	for key, value := range params {
		key, _, templated := strings.Cut(key, "{{") // a matrix fills in keys too
		if start, isOpen := strings.CutSuffix(key, anyKey); isOpen || templated {
			t.open = append(t.open, start)
		} else {
			t.child(key).addRow(asMap(value))
		}
	}
}

func (t *paramTree) add(other *paramTree) {
	t.open = append(t.open, other.open...)
	for key, inner := range other.keys {
		t.child(key).add(inner)
	}
}

func union(trees ...*paramTree) *paramTree {
	all := newParamTree()
	for _, tree := range trees {
		if tree != nil {
			all.add(tree)
		}
	}
	return all
}

// lacks returns the level of a path at which no row has the key, or -1, and the keys that rows have there.
func (t *paramTree) lacks(path []string) (level int, others []string) {
	for level, key := range path {
		if slices.ContainsFunc(t.open, func(start string) bool { return strings.HasPrefix(key, start) }) {
			break
		}
		if t.keys[key] == nil {
			return level, slices.Sorted(maps.Keys(t.keys))
		}
		t = t.keys[key]
	}
	return -1, nil
}

// paramsOf returns what the templates of a generator's rows can read, its scopes included.
func (e *Evaluator) paramsOf(g argo.Generator) *paramTree {
	tree := newParamTree()
	for _, r := range (position{e: e}).sampleRows(g) {
		tree.addRow(r.params)
		for _, name := range []string{"scm", "pr"} {
			if scope := r.scope(name); scope != nil {
				tree.addRow(position{e: e}.fromDecoded(map[string]any{name: scope}))
			}
		}
	}
	for _, k := range kindsOf(g) {
		for _, child := range k.children {
			tree.add(e.paramsOf(child))
			tree.add(e.childScope())
		}
	}
	return tree
}

// childScope is the scope by which the rows of a matrix or merge reach those of its children.
func (e *Evaluator) childScope() *paramTree {
	tree := newParamTree()
	tree.addRow(position{e: e}.fromDecoded(map[string]any{"generators": map[string]any{anyKey: ""}}))
	return tree
}

// paramsOfValues returns what a generator's values can read. Even in a flat list, that is one cluster.
func (e *Evaluator) paramsOfValues(g argo.Generator) *paramTree {
	if g.Clusters != nil {
		g.Clusters = &argo.ClusterGenerator{Values: g.Clusters.Values}
	}
	return e.paramsOf(g)
}

// sampleRows has each generator of an entry make rows that have all its keys. Those of children are left out.
func (at position) sampleRows(g argo.Generator) (rows []*row) {
	anything := &row{params: map[string]any{anyKey: ""}}
	add := func(r *row, values argo.Values) {
		at.addValues(r.params, values)
		rows = append(rows, r)
	}
	if g.List != nil {
		rows = append(rows, at.sampleElements(g.List, anything)...)
	}
	if spec := g.Clusters; spec != nil && spec.FlatList {
		add(&row{params: map[string]any{"clusters": nil}}, nil)
	} else if spec != nil {
		anyKeys := map[string]string{anyKey: ""}
		add(&row{params: at.clusterParams(argo.Cluster{Labels: anyKeys, Annotations: anyKeys})}, spec.Values)
	}
	// Only values can make a row fail, and they are added afterwards.
	if spec := g.SCMProvider; spec != nil {
		r, _ := (&scmGenerator{at: at, spec: &argo.SCMGenerator{}}).row(fact.Repository{}, "", "", desired.Origin{})
		add(r, spec.Values)
	}
	if spec := g.PullRequest; spec != nil {
		r, _ := (&pullGenerator{at: at, spec: &argo.PullGenerator{}}).row(&seenPull{Pull: &fact.Pull{}}, "")
		add(r, spec.Values)
	}
	if spec := g.Git; spec != nil && len(spec.Directories) > 0 {
		prefixed := &argo.GitGenerator{PathParamPrefix: spec.PathParamPrefix}
		r, _ := (&gitGenerator{table: table{at: at}, spec: prefixed}).row(nil, "dir", "")
		for key := range maps.Clone(r.params) {
			if start, isSegment := strings.CutSuffix(key, "0]"); isSegment {
				r.params[start+anyKey] = ""
			}
		}
		add(r, spec.Values)
	} else if spec != nil || g.Plugin != nil || g.Decision != nil {
		rows = append(rows, anything)
	}
	return rows
}

func (at position) sampleElements(spec *argo.ListGenerator, anything *row) (rows []*row) {
	// A list without elements waits for them, often from an overlay.
	if spec.ElementsYAML != "" || len(spec.Elements) == 0 {
		rows = append(rows, anything)
	}
	for _, raw := range spec.Elements {
		var element map[string]any
		if json.Unmarshal(raw.Raw, &element) != nil {
			return []*row{anything}
		}
		if !at.goTemplate() {
			element = tmpl.Flatten(element)
		}
		rows = append(rows, &row{params: element})
	}
	return rows
}
