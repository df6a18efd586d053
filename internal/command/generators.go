package command

import "github.com/deltaset/deltaset/internal/argo"

// AllGenerators returns generators with those in their matrices and merges, at any depth, parents first.
func AllGenerators(generators []argo.Generator) (all []argo.Generator) {
	for _, g := range generators {
		all = append(all, g)
		if g.Matrix != nil {
			all = append(all, AllGenerators(g.Matrix.Generators)...)
		}
		if g.Merge != nil {
			all = append(all, AllGenerators(g.Merge.Generators)...)
		}
	}
	return all
}
