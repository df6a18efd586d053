package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// A placedText is a template and its field in the set.
type placedText struct{ field, text string }

// templatesIn returns the strings and keys of a part of a set that hold a placeholder.
func templatesIn[T any](part T, prefix string) (texts []placedText) {
	_, _ = tmpl.Rewrite(part, func(text string, at *tmpl.Place) (string, error) {
		if strings.Contains(text, "{{") {
			texts = append(texts, placedText{prefix + at.Field(), text})
		}
		return text, nil
	})
	return texts
}

// parameters finds the reads of parameters that none of the generators which render a text can give.
func (c *checker) parameters() {
	var texts []placedText
	given := map[placedText]*paramTree{}
	for _, root := range c.roots {
		rendered := templatesIn(root.template, "")
		for i, text := range rendered {
			rendered[i].field = root.fieldOf(text.field)
		}
		if patch := c.set.Spec.TemplatePatch; patch != nil {
			rendered = append(rendered, placedText{patchField, *patch})
		}
		params := c.e.paramsOf(root.generator)
		for _, text := range rendered {
			if given[text] == nil {
				texts, given[text] = append(texts, text), newParamTree()
			}
			given[text].add(params)
		}
	}
	for _, text := range texts {
		c.reads(text, given[text])
	}
	for i, g := range c.set.Spec.Generators {
		c.generatorParameters(withPaths(g, c.e.policy.Paths), fmt.Sprintf("spec.generators[%d]", i), nil)
	}
}

// generatorParameters checks a generator's own texts. outer is what earlier children of matrices give, or nil.
func (c *checker) generatorParameters(g argo.Generator, field string, outer *paramTree) {
	for _, k := range kindsOf(g) {
		earlier := outer
		for i, child := range k.children {
			c.generatorParameters(child, fmt.Sprintf("%s.%s.generators[%d]", field, k.name, i), earlier)
			if k.name == "matrix" {
				earlier = union(earlier, c.e.paramsOf(child), c.e.childScope())
			}
		}
	}
	g.Matrix, g.Merge, g.Selector = nil, nil, nil
	for _, text := range templatesIn(g, "") {
		kind, rest, _ := strings.Cut(text.field, ".")
		text.field = field + "." + text.field
		switch {
		case strings.HasPrefix(rest, "template."):
		case strings.HasPrefix(rest, "values.") && kind != "clusterDecisionResource":
			c.reads(text, union(outer, c.e.paramsOfValues(g)))
		case outer != nil:
			c.reads(text, outer)
		}
	}
}

var (
	parameterName = regexp.MustCompile(`^[a-zA-Z][\w./\[\]-]*$`)
	// Without goTemplate, an unknown placeholder stays as it is. In these fields another program may be meant to read it.
	freeText = regexp.MustCompile(`^spec\.templatePatch|` +
		`\.(helm|kustomize|directory|plugin|info|annotations|values|list)\b`)
	// These are mostly single values, where a misspelling is likelier than such a placeholder.
	singleValue = regexp.MustCompile(`\.helm\.(parameters|valueFiles|releaseName)|\.kustomize\.(images|name)|` +
		`^spec\.generators\S*\.(clusters|git|scmProvider|pullRequest)\.values\.`)
)

func (c *checker) reads(text placedText, given *paramTree) {
	if !c.set.Spec.GoTemplate {
		c.goSyntaxIn(text, given)
	}
	for _, read := range c.e.engine.Reads(text.text) {
		level, others := given.lacks(read.Path)
		plain := !c.set.Spec.GoTemplate
		if level < 0 || plain && !parameterName.MatchString(read.Path[0]) {
			continue
		}
		nearest := argo.Nearest(read.Path[level], others)
		certain := !read.Optional && !c.changesParameters
		if plain && freeText.MatchString(text.field) {
			certain = nearest != "" && singleValue.MatchString(text.field)
		}
		message := "no generator gives " + c.spell(read.Path[:level+1]) + "; " + c.cure(read.Path[:level], nearest, others)
		if certain {
			add(&c.Errors, text.field, "%s", message)
		} else if nearest != "" || plain && strings.HasPrefix(read.Path[0], "values.") {
			add(&c.Warnings, text.field, "%s", message)
		}
	}
}

func (c *checker) cure(parent []string, nearest string, others []string) string {
	const most = 20
	if nearest != "" {
		return "did you mean " + c.spell(append(slices.Clip(parent), nearest)) + "?"
	}
	// The keys of a scope repeat the others.
	others = slices.DeleteFunc(others, func(key string) bool {
		return strings.HasPrefix(key, "scm.") || strings.HasPrefix(key, "pr.")
	})
	list := strings.Join(others[:min(len(others), most)], ", ")
	if len(others) > most {
		list += fmt.Sprintf(" and %d more", len(others)-most)
	}
	switch {
	case len(parent) == 0 && len(others) == 0:
		return "add it to one"
	case len(parent) == 0:
		return "add it to one, or use one of " + list
	case len(others) == 0:
		return c.spell(parent) + " has no keys"
	}
	return c.spell(parent) + " has " + list
}

// spell writes a parameter as the set's templates do.
func (c *checker) spell(path []string) string {
	if c.set.Spec.GoTemplate {
		return "." + strings.Join(path, ".")
	}
	return "{{" + path[0] + "}}"
}
