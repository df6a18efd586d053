package render

import (
	"errors"
	"fmt"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
)

// maxDepth is how deep matrix and merge generators may nest.
const maxDepth = 10

// apiInterval is how often generators that ask an API look again unless they say otherwise.
const apiInterval = 30 * time.Minute

// A position is where in a set a generator runs, and where its rows go.
type position struct {
	e *Evaluator
	// key prefixes the keys of its rows; field is its path in the set.
	key, field string
	depth      int
	every      time.Duration
	// untrusted says that its spec was filled in from an untrusted row.
	untrusted bool
	// overrides says that it is within a later child of a merge, whose records do not tell where its rows came from.
	overrides bool
	// onlyJoined says that it is a pull request generator whose rows go straight to a matrix.
	onlyJoined bool
	// outer is the row of a matrix for which it runs, joined with those of the matrices around that.
	outer *row
	out   sink
}

func (at position) unknownRow(err error) *row {
	if !isPending(err) {
		err = fmt.Errorf("%s: %w", at.field, at.e.blameGoSyntax(at.field, err))
	}
	return &row{err: err, standsFor: at.key}
}

// failed stands in for a generator that cannot start, and gives one unknown row.
func (at position) failed(err error) node {
	return newLeaf(at, func(*leaf) (map[string]*row, error) { return nil, err })
}

// A kind is one generator of an entry, which at the top of a set may hold several.
type kind struct {
	name     string
	template *argo.Application
	polled   *argo.Polled
	children []argo.Generator
	start    func(position) node
}

// kindsOf is the one list of all generators.
func kindsOf(g argo.Generator) (kinds []kind) {
	if spec := g.List; spec != nil {
		kinds = append(kinds, kind{"list", spec.Template, nil, nil, starter(spec, startList)})
	}
	if spec := g.Clusters; spec != nil {
		kinds = append(kinds, kind{"clusters", spec.Template, nil, nil, starter(spec, startClusters)})
	}
	if spec := g.Git; spec != nil {
		kinds = append(kinds, kind{"git", spec.Template, &spec.Polled, nil, starter(spec, startGit)})
	}
	if spec := g.SCMProvider; spec != nil {
		kinds = append(kinds, kind{"scmProvider", spec.Template, &spec.Polled, nil, starter(spec, startSCM)})
	}
	if spec := g.Decision; spec != nil {
		kinds = append(kinds, kind{"clusterDecisionResource", spec.Template, &spec.Polled, nil, starter(spec, startDecision)})
	}
	if spec := g.PullRequest; spec != nil {
		kinds = append(kinds, kind{"pullRequest", spec.Template, &spec.Polled, nil, starter(spec, startPulls)})
	}
	if spec := g.Plugin; spec != nil {
		kinds = append(kinds, kind{"plugin", spec.Template, &spec.Polled, nil, starter(spec, startPlugin)})
	}
	if spec := g.Matrix; spec != nil {
		kinds = append(kinds, kind{"matrix", spec.Template, nil, spec.Generators, starter(spec, startMatrix)})
	}
	if spec := g.Merge; spec != nil {
		kinds = append(kinds, kind{"merge", spec.Template, nil, spec.Generators, starter(spec, startMerge)})
	}
	return kinds
}

func starter[Spec any](spec Spec, start func(position, Spec) node) func(position) node {
	return func(at position) node { return start(at, spec) }
}

// eachGenerator visits every entry of a tree of generators with its field and depth, parents first.
func eachGenerator(generators []argo.Generator, field string, depth int, visit func(argo.Generator, string, int)) {
	for i, g := range generators {
		field := fmt.Sprintf("%s.generators[%d]", field, i)
		visit(g, field, depth)
		for _, k := range kindsOf(g) {
			eachGenerator(k.children, field+"."+k.name, depth+1, visit)
		}
	}
}

func (e *Evaluator) buildRoot(index int, g argo.Generator) {
	field := fmt.Sprintf("spec.generators[%d]", index)
	if len(e.policy.Paths) > 0 {
		g = withPaths(g, e.policy.Paths)
	}
	kinds := kindsOf(g)
	if len(kinds) == 0 {
		e.warn(field + " names no generator, so it gives no rows")
	}
	for _, k := range kinds {
		template, err := overlay(k.template, e.set.Spec.Template)
		out := func(key string, r *row) { e.records.put(key, r, template) }
		at := position{e: e, key: fmt.Sprintf("%s[%d]", k.name, index), field: field, out: out}
		e.records.rootKeys[at.key] = true
		if err != nil {
			e.roots = append(e.roots, at.failed(err))
			continue
		}
		e.roots = append(e.roots, at.start(k, g))
	}
}

// startChild runs a child of a matrix or merge.
func (at position) startChild(index int, g argo.Generator) node {
	at.field, at.depth = fmt.Sprintf("%s.generators[%d]", at.field, index), at.depth+1
	if at.untrusted && g.Matrix == nil && g.Merge == nil {
		g = unmaskSpec(g)
	}
	kinds := kindsOf(g)
	if len(kinds) != 1 {
		return at.failed(errors.New("a child of a matrix or merge must name exactly one generator"))
	}
	return at.start(kinds[0], g)
}

func (at position) start(k kind, g argo.Generator) node {
	if g.Selector != nil {
		var err error
		if at.out, err = selecting(at, g.Selector); err != nil {
			return at.failed(err)
		}
	}
	at.field += "." + k.name
	at.every = at.e.interval(k)
	if k.name == "plugin" {
		at.every = at.e.shortestInterval()
	}
	return k.start(at)
}

func (e *Evaluator) interval(k kind) time.Duration {
	switch {
	case k.polled == nil:
		return 0
	case k.polled.RequeueAfterSeconds != nil:
		const longest = 10 * 365 * 24 * 60 * 60 // keeps the duration from overflowing
		return time.Duration(max(0, min(*k.polled.RequeueAfterSeconds, longest))) * time.Second
	case k.name == "git" || k.name == "clusterDecisionResource":
		return e.options.GitInterval
	}
	return apiInterval
}

// shortestInterval is how often Argo CD would run the whole set, and so ask its plugins.
func (e *Evaluator) shortestInterval() (shortest time.Duration) {
	eachGenerator(e.set.Spec.Generators, "spec", 0, func(g argo.Generator, _ string, _ int) {
		for _, k := range kindsOf(g) {
			if every := e.interval(k); every > 0 && (shortest == 0 || every < shortest) {
				shortest = every
			}
		}
	})
	return shortest
}

func (at position) goTemplate() bool { return at.e.set.Spec.GoTemplate }

func prefix(text string, length int) string { return text[:min(len(text), length)] }
