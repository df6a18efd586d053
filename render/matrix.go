package render

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"dario.cat/mergo"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// startMatrix chains one product for each child after the first, so each child sees all those before it.
func startMatrix(at position, spec *argo.MatrixGenerator) node {
	if len(spec.Generators) < 2 {
		return at.failed(errors.New("a matrix needs two or more generators"))
	}
	for index := len(spec.Generators) - 1; index > 0; index-- {
		p := &product{at: at, index: index, spec: spec.Generators[index], inners: map[string]*innerGenerator{}}
		at.out = p.putOuter
	}
	next := at.out
	at.out = func(key string, r *row) {
		if r.hasParams() {
			first := *r
			first.children = []map[string]any{r.params}
			r = &first
		}
		next(key, r)
	}
	// Closing the first child takes away the outer rows, which closes everything else.
	return at.startChild(0, spec.Generators[0])
}

// A product runs one child of a matrix for each outer row.
type product struct {
	at     position
	index  int
	spec   argo.Generator
	inners map[string]*innerGenerator
}

// An innerGenerator is the child as it runs for one outer row, for as long as its filled-in spec stays the same.
type innerGenerator struct {
	outer *row
	spec  argo.Generator
	node  node
	rows  map[string]*row
}

func (p *product) putOuter(key string, outer *row) {
	if p.at.e.abandoned() {
		return
	}
	var spec argo.Generator
	if outer.hasParams() {
		var err error
		if spec, err = p.at.e.fillIn(p.spec, outer); err != nil {
			outer = p.at.failing(outer, fmt.Errorf("generators[%d].%w", p.index, err))
		}
	}
	g := p.inners[key]
	if g != nil && outer.hasParams() && g.outer.untrusted == outer.untrusted && reflect.DeepEqual(g.spec, spec) {
		g.outer = outer
		for innerKey, inner := range g.rows {
			if p.at.e.abandoned() {
				return
			}
			p.at.out(innerKey, p.join(outer, inner))
		}
		return
	}
	if g != nil {
		g.node.close()
		delete(p.inners, key)
	}
	if !outer.hasParams() {
		p.at.out(key, outer)
		return
	}
	p.at.out(key, nil)
	g = &innerGenerator{outer: outer, spec: spec, rows: map[string]*row{}}
	p.inners[key] = g
	at := p.at
	at.key, at.untrusted = key, at.untrusted || outer.untrusted
	at.onlyJoined = spec.PullRequest != nil && spec.Selector == nil
	if at.outer = outer; p.at.outer != nil {
		at.outer = placed(p.at.outer, outer)
	}
	at.out = func(innerKey string, inner *row) {
		if inner == nil {
			delete(g.rows, innerKey)
			p.at.out(innerKey, nil)
			return
		}
		g.rows[innerKey] = inner
		p.at.out(innerKey, p.join(g.outer, inner))
	}
	g.node = at.startChild(p.index, spec)
}

func (p *product) join(outer, inner *row) *row {
	joined := placed(outer, inner)
	if !inner.hasParams() {
		return joined
	}
	if err := joined.joinParams(p.at.goTemplate()); err != nil {
		return p.at.failing(joined, err)
	}
	return joined
}

// placed returns an inner row as it is beneath an outer one, but for its parameters.
func placed(outer, inner *row) *row {
	joined := *inner
	joined.outer, joined.inner, joined.pull = outer, inner, cmp.Or(outer.pull, inner.pull)
	joined.lacksPullParams = false
	joined.origin = desired.Origin{
		Listed: append(slices.Clip(outer.origin.Listed), inner.origin.Listed...),
		Pull:   cmp.Or(outer.origin.Pull, inner.origin.Pull),
		Repo:   cmp.Or(outer.origin.Repo, inner.origin.Repo),
		File:   cmp.Or(outer.origin.File, inner.origin.File),
		Commit: cmp.Or(inner.origin.Commit, outer.origin.Commit),

		BranchHead: cmp.Or(outer.origin.BranchHead, inner.origin.BranchHead),
	}
	return &joined
}

// joinParams gives a row the parameters of its outer and inner one.
func (r *row) joinParams(goTemplate bool) (err error) {
	outer, inner := r.outer, r.inner.withPullParams(goTemplate)
	r.scopes = outer.scopes
	r.fill(inner.scopes)
	r.children = append(slices.Clip(outer.children), inner.params)
	r.untrusted, r.waiting = outer.untrusted || inner.untrusted, outer.waiting || inner.waiting
	r.hidden = slices.Concat(outer.hidden, inner.hidden)
	if goTemplate {
		r.hidden = appendHidden(r.hidden, "", outer.params, inner.params)
		r.params, err = override(inner.params, outer.params)
		return err
	}
	r.params = make(map[string]any, len(outer.params)+len(inner.params))
	for _, params := range []map[string]any{inner.params, outer.params} {
		for key, value := range params {
			if _, isText := value.(string); !isText {
				value = fmt.Sprint(value)
			}
			if other, taken := r.params[key]; taken && other != value {
				r.hidden = append(r.hidden, key)
			}
			r.params[key] = value
		}
	}
	return nil
}

func appendHidden(hidden []string, path string, winner, loser map[string]any) []string {
	for key, lost := range loser {
		won, collides := winner[key]
		if !collides {
			continue
		}
		if wonMap, lostMap := asMap(won), asMap(lost); wonMap != nil && lostMap != nil {
			hidden = appendHidden(hidden, path+key+".", wonMap, lostMap)
		} else if !reflect.DeepEqual(won, lost) {
			hidden = append(hidden, path+key)
		}
	}
	return hidden
}

func asMap(value any) map[string]any {
	texts, isTexts := value.(map[string]string)
	if !isTexts {
		params, _ := value.(map[string]any)
		return params
	}
	params := make(map[string]any, len(texts))
	for key, text := range texts {
		params[key] = text
	}
	return params
}

// override merges deeply into a copy of base. Argo CD's results are those of mergo, corner cases included.
func override(base, winner map[string]any) (map[string]any, error) {
	merged := tmpl.Clone(base)
	if merged == nil {
		merged = map[string]any{}
	}
	widen(merged, winner)
	err := mergo.Merge(&merged, winner, mergo.WithOverride)
	return merged, err
}

// widen lets maps of strings take values of any type, where mergo would otherwise panic.
func widen(base, winner map[string]any) {
	for key, value := range winner {
		if inner, isMap := value.(map[string]any); isMap {
			if target := asMap(base[key]); target != nil {
				base[key] = target
				widen(target, inner)
			}
		}
	}
}
