package render

import (
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// fillIn renders a child of a matrix with an outer row.
func (e *Evaluator) fillIn(spec argo.Generator, outer *row) (argo.Generator, error) {
	if len(outer.params) == 0 {
		return spec, nil
	}
	// Argo CD drops the template of a nested matrix or merge before it could fail to render.
	if spec.Matrix != nil {
		spec.Matrix = &argo.MatrixGenerator{Generators: spec.Matrix.Generators}
	}
	if spec.Merge != nil {
		spec.Merge = &argo.MergeGenerator{Generators: spec.Merge.Generators, MergeKeys: spec.Merge.MergeKeys}
	}
	fill := e.filler(outer.data())
	if outer.untrusted {
		data, asItIs := outer.data(), fill
		data.Params = mask(outer.params).(map[string]any)
		data.Scope = func(name string) any { return mask(outer.scope(name)) }
		masked := e.filler(data)
		// Functions see the true text, unless the result could be taken for a template.
		fill = func(text string, at *tmpl.Place) (string, error) {
			if filled, err := asItIs(text, at); err != nil || !strings.Contains(filled, "{{") {
				return filled, err
			}
			return masked(text, at)
		}
	}
	filled, err := tmpl.Rewrite(spec, fill)
	filled.Selector = spec.Selector // Argo CD never fills in a child's own selector
	eachGenerator([]argo.Generator{filled}, "", 0, func(g argo.Generator, _ string, _ int) {
		if g.SCMProvider == nil {
			return
		}
		// Argo CD's copy has an empty list where there was none, which makes every filter a branch filter.
		for i, filter := range g.SCMProvider.Filters {
			g.SCMProvider.Filters[i].PathsExist = append([]string{}, filter.PathsExist...)
		}
	})
	return filled, err
}

func (e *Evaluator) filler(data tmpl.Data) func(string, *tmpl.Place) (string, error) {
	run := e.engine.Start(data)
	return func(text string, at *tmpl.Place) (string, error) {
		if at.IsValue {
			return run.TextIfComplete(text)
		}
		return run.Text(text)
	}
}

// A filled-in spec is rendered again: its values by the generator, its later children by a nested matrix.
// Until then a noncharacter replaces each opening brace of a pull request's text, which must never run as a template.
// One brace is enough, since a neighbour or a function can make a pair of it.
const maskedBrace = "\uFDD0"

func unmask(text string) string { return strings.ReplaceAll(text, maskedBrace, "{") }

func unmaskSpec(spec argo.Generator) argo.Generator {
	spec, _ = tmpl.Rewrite(spec, func(text string, at *tmpl.Place) (string, error) {
		if at.IsValue {
			return text, nil
		}
		return unmask(text), nil
	})
	return spec
}

func mask(params any) any {
	params, _ = tmpl.Rewrite(params, func(text string, _ *tmpl.Place) (string, error) {
		return strings.ReplaceAll(text, "{", maskedBrace), nil
	})
	return params
}
