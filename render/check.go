package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/provider"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// refusals lists what makes deltaset leave a whole set alone.
func refusals(set *argo.Set) []argo.FieldError {
	freezing, _ := annotationFaults(set)
	faults := slices.Concat(set.Unreadable, freezing)
	refuse := func(field, format string, args ...any) {
		faults = append(faults, argo.FieldError{Field: field, Message: fmt.Sprintf(format, args...)})
	}
	if set.Spec.Generators == nil && len(set.Unreadable) == 0 {
		refuse("spec.generators", "missing; add a list of generators")
	}
	if _, err := tmpl.New(set.Spec.GoTemplate, set.Spec.GoTemplateOptions, nil); err != nil {
		refuse("spec.goTemplateOptions", "%v", err)
	}
	policy, err := parsePullPolicy(set)
	if err != nil {
		refuse(annotationsField+argo.PullRequestsAnnotation, "%v", err)
	}
	eachGenerator(set.Spec.Generators, "spec", 0, func(g argo.Generator, field string, depth int) {
		if depth == maxDepth+1 {
			refuse(field, "generators nest over %d deep; flatten them, since a matrix takes any number of children", maxDepth)
		}
		if g.SCMProvider != nil && g.SCMProvider.AWSCodeCommit != nil {
			refuse(field+".scmProvider.awsCodeCommit",
				"the provider awsCodeCommit is not supported; leave this namespace to Argo CD's controller")
		}
		if g.PullRequest != nil {
			faults = append(faults, policy.unservedKeys(set, g.PullRequest, field)...)
		}
	})
	return faults
}

// Findings is what can be said of a set without reading any fact.
type Findings struct {
	Errors, Warnings []argo.FieldError
	// Extensions are the uses of deltaset's additions, which Argo CD would misread.
	Extensions []argo.FieldError
	// Caveats are what Argo CD may read differently, depending on things that the set does not show.
	Caveats []argo.FieldError
	// Applications are those that the set's text alone decides, as its lists do.
	Applications []desired.Key
}

// Check examines a set offline.
func Check(set *argo.Set, options Options) Findings {
	c := checker{set: set, e: New(options, unknownFacts{}, nil), Findings: Findings{Errors: refusals(set)}}
	_, unknown := annotationFaults(set)
	c.Errors = append(c.Errors, unknown...)
	eachGenerator(set.Spec.Generators, "spec", 0, c.generator)
	c.Warnings = append(c.Warnings, set.Spec.Strategy.Warnings()...)
	c.Warnings = append(c.Warnings, pastedTexts(set)...)
	c.ownMetadata()
	c.portableMetadata()
	engine, err := tmpl.New(set.Spec.GoTemplate, set.Spec.GoTemplateOptions, nil)
	if err != nil {
		return c.Findings
	}
	c.e.set, c.e.engine = set, engine
	c.e.policy, _ = parsePullPolicy(set) // refusals has its error
	c.roots, c.patch = rootsOf(set), outlinePatch(set, engine)
	eachGenerator(set.Spec.Generators, "spec", 0, c.portableGenerator)
	for _, text := range templatesIn(set.Spec, "spec.") {
		c.template(text)
	}
	c.patchAnnotations()
	c.portablePatch()
	// What is left of a spec that did not decode would only give more errors for the same fault.
	if len(set.Unreadable) == 0 {
		c.parameters()
		c.constantParts()
		c.patchSyntax()
		c.knownRows()
		c.reportGoSyntax()
	}
	return c.Findings
}

type checker struct {
	Findings
	set *argo.Set
	// e is never run. It lends the set, its engine and its policy to the generators that make sample rows.
	e     *Evaluator
	roots []root
	patch patchOutline
	// collisions are the parameters that two children of a matrix are sure to give different values.
	collisions []string
	// scopes are the names that stand for a scope, unless a row has a parameter of that name.
	scopes []string
	// changesParameters says that some template may add keys to its row.
	changesParameters bool
	// goSyntax has a warning for each text that seems to want goTemplate.
	goSyntax []argo.FieldError
}

func add(list *[]argo.FieldError, field, format string, args ...any) {
	finding := argo.FieldError{Field: field, Message: fmt.Sprintf(format, args...)}
	if !slices.Contains(*list, finding) {
		*list = append(*list, finding)
	}
}

func (c *checker) generator(g argo.Generator, field string, depth int) {
	kinds := kindsOf(g)
	switch {
	case len(kinds) != 1 && depth > 0:
		add(&c.Errors, field, "a child of a matrix or merge must name exactly one generator")
	case len(kinds) == 0:
		add(&c.Warnings, field, "no generator is named, so it gives no rows")
	}
	for _, k := range kinds {
		switch k.name {
		case "scmProvider":
			c.scopes = append(c.scopes, "scm")
		case "pullRequest":
			c.scopes = append(c.scopes, "pr")
		case "matrix", "merge":
			c.scopes = append(c.scopes, "generators")
			if len(k.children) < 2 {
				add(&c.Errors, field+"."+k.name, "a %s needs two or more generators", k.name)
			}
		}
	}
	c.provider(g, field)
	if g.Matrix != nil {
		c.collisions = append(c.collisions, c.certainCollisions(g.Matrix.Generators)...)
	}
	if g.Merge != nil && len(g.Merge.MergeKeys) == 0 {
		add(&c.Errors, field+".merge", "a merge needs one or more mergeKeys")
	}
}

// provider finds the fields that a generator's forge lacks.
func (c *checker) provider(g argo.Generator, field string) {
	if spec := g.SCMProvider; spec != nil && spec.AWSCodeCommit == nil && len(c.set.Unreadable) == 0 {
		if _, err := provider.OfSCM(spec.SCMProviders, ""); err != nil {
			add(&c.Errors, field+".scmProvider", "%v", err)
		}
	}
	if spec := g.PullRequest; spec != nil && len(c.set.Unreadable) == 0 {
		if _, err := provider.OfPulls(spec.PullProviders, ""); err != nil {
			add(&c.Errors, field+".pullRequest", "%v", err)
		}
	}
}

func (c *checker) certainCollisions(children []argo.Generator) (collisions []string) {
	var earlier []string
	for _, child := range children {
		keys := c.fixedKeys(child)
		for _, key := range keys {
			if slices.Contains(earlier, key) {
				collisions = append(collisions, key)
			}
		}
		earlier = append(earlier, keys...)
	}
	return collisions
}

// fixedKeys returns the parameters that a generator always gives and that others commonly give too.
func (c *checker) fixedKeys(child argo.Generator) (keys []string) {
	eachGenerator([]argo.Generator{child}, "", 0, func(g argo.Generator, _ string, _ int) {
		switch {
		case g.SCMProvider != nil, g.PullRequest != nil && c.set.Spec.GoTemplate:
			keys = append(keys, "branch", "labels")
		case g.PullRequest != nil:
			keys = append(keys, "branch")
		case g.Git != nil && g.Git.PathParamPrefix == "":
			keys = append(keys, "path", "path.path", "path.basename", "path.basenameNormalized", "path.segments")
		}
	})
	return keys
}

func (c *checker) template(text placedText) {
	field := text.field
	usage, err := c.e.engine.Inspect(text.text)
	if err != nil {
		add(&c.Errors, field, "%v", err)
	}
	c.changesParameters = c.changesParameters || usage.ChangesParameters()
	c.portableTemplate(usage, field)
	for _, key := range usage.Keys {
		if slices.Contains(c.collisions, key) && !strings.HasPrefix(field, "spec.generators") {
			add(&c.Warnings, field, "%s", tmpl.Collision(key, c.set.Spec.GoTemplate))
		}
	}
	for _, function := range usage.Functions {
		if tmpl.Unrepeatable(function) {
			add(&c.Warnings, field,
				"%s depends on the clock or on chance, so the Application changes whenever its row is rendered again", function)
		}
	}
}
