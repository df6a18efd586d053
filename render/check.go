package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// refusals lists what makes deltaset leave a whole set alone.
func refusals(set *argo.Set, options Options) []argo.FieldError {
	freezing, _ := annotationFaults(set)
	faults := slices.Concat(set.Unreadable, freezing)
	refuse := func(field, format string, args ...any) {
		faults = append(faults, argo.FieldError{Field: field, Message: fmt.Sprintf(format, args...)})
	}
	if set.Spec.Generators == nil && len(set.Unreadable) == 0 {
		refuse("spec.generators", "missing; add a list of generators")
	}
	if options.ProgressiveSyncs && set.Spec.Strategy.Type == "RollingSync" {
		refuse("spec.strategy.type",
			"RollingSync is not supported; remove the strategy, or leave this namespace to Argo CD's controller")
	}
	if _, err := tmpl.New(set.Spec.GoTemplate, set.Spec.GoTemplateOptions, nil); err != nil {
		refuse("spec.goTemplateOptions", "%v", err)
	}
	if _, err := parsePullPolicy(set); err != nil {
		refuse(annotationsField+argo.PullRequestsAnnotation, "%v", err)
	}
	eachGenerator(set.Spec.Generators, "spec", 0, func(g argo.Generator, field string, depth int) {
		if depth == maxDepth+1 {
			refuse(field, "generators nest over %d deep; flatten them, since a matrix takes any number of children", maxDepth)
		}
		var other argo.OtherProviders
		if g.SCMProvider != nil {
			other, field = g.SCMProvider.OtherProviders, field+".scmProvider"
		} else if g.PullRequest != nil {
			other, field = g.PullRequest.OtherProviders, field+".pullRequest"
		}
		for name, given := range map[string]*argo.JSON{
			"gitlab": other.GitLab, "gitea": other.Gitea, "bitbucket": other.Bitbucket, "bitbucketServer": other.BitbucketServer,
			"azureDevOps": other.AzureRepos, "azuredevops": other.AzurePulls, "awsCodeCommit": other.AWSCodeCommit,
		} {
			if given != nil {
				refuse(field+"."+name,
					"the provider %s is not supported, only github; leave this namespace to Argo CD's controller", name)
			}
		}
	})
	return faults
}

// Findings is what can be said of a set without reading any fact.
type Findings struct {
	Errors, Warnings []argo.FieldError
	// Extensions are the uses of deltaset's additions, which Argo CD would misread.
	Extensions []argo.FieldError
}

// Check examines a set offline.
func Check(set *argo.Set, options Options) Findings {
	c := checker{set: set, Findings: Findings{Errors: refusals(set, options)}}
	c.annotations()
	eachGenerator(set.Spec.Generators, "spec", 0, c.generator)
	if engine, err := tmpl.New(set.Spec.GoTemplate, set.Spec.GoTemplateOptions, nil); err == nil {
		_, _ = tmpl.Rewrite(set.Spec, func(text string, at *tmpl.Place) (string, error) {
			if strings.Contains(text, "{{") {
				c.template(engine, text, "spec."+at.Field())
			}
			return text, nil
		})
	}
	return c.Findings
}

type checker struct {
	Findings
	set *argo.Set
	// collisions are the parameters that two children of a matrix are sure to give different values.
	collisions []string
	// scopes are the names that stand for a scope, unless a row has a parameter of that name.
	scopes []string
}

func add(list *[]argo.FieldError, field, format string, args ...any) {
	finding := argo.FieldError{Field: field, Message: fmt.Sprintf(format, args...)}
	if !slices.Contains(*list, finding) {
		*list = append(*list, finding)
	}
}

func (c *checker) annotations() {
	allowed := map[string][]string{
		argo.PausedAnnotation: {"true", "false"}, argo.ReportAnnotation: {"comment"},
		argo.PullRequestsAnnotation: nil, argo.ApprovedAnnotation: nil,
	}
	for key, value := range c.set.Annotations {
		values, known := allowed[key]
		switch field := annotationsField + key; {
		case !strings.HasPrefix(key, "deltaset.io/"):
		case !known:
			add(&c.Errors, field, "a set takes no such annotation; %s and %s belong in the template",
				argo.TargetAnnotation, argo.URLAnnotation)
		case values != nil && !slices.Contains(values, value):
			add(&c.Errors, field, "%q is unknown; use %s", value, strings.Join(values, " or "))
		default:
			add(&c.Extensions, field, "Argo CD ignores this annotation")
		}
	}
	c.target(&c.set.Spec.Template, "spec.template")
	if patch := c.set.Spec.TemplatePatch; patch != nil && strings.Contains(*patch, argo.TargetAnnotation) {
		add(&c.Extensions, "spec.templatePatch",
			"Argo CD ignores %s, and would create the Application in its own cluster", argo.TargetAnnotation)
	}
}

func (c *checker) target(template *argo.Application, field string) {
	if template != nil && template.Metadata.Annotations[argo.TargetAnnotation] != "" {
		field += "." + annotationsField + argo.TargetAnnotation
		add(&c.Extensions, field, "Argo CD would create the Application in its own cluster")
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
		field := field + "." + k.name
		c.target(k.template, field+".template")
		switch k.name {
		case "scmProvider":
			c.scopes = append(c.scopes, "scm")
		case "pullRequest":
			c.scopes = append(c.scopes, "pr")
		case "matrix", "merge":
			c.scopes = append(c.scopes, "generators")
			c.combination(k, field, depth)
		}
	}
	if g.Merge != nil && len(g.Merge.MergeKeys) == 0 {
		add(&c.Errors, field+".merge", "a merge needs one or more mergeKeys")
	}
}

func (c *checker) combination(k kind, field string, depth int) {
	if len(k.children) < 2 {
		add(&c.Errors, field, "a %s needs two or more generators", k.name)
	}
	if depth > 1 {
		add(&c.Extensions, field, "Argo CD nests a matrix or merge only one deep")
	}
	if k.name != "matrix" {
		return
	}
	if len(k.children) > 2 {
		add(&c.Extensions, field, "Argo CD takes exactly two children in a matrix")
	}
	var earlier []string
	for _, child := range k.children {
		keys := c.fixedKeys(child)
		for _, key := range keys {
			if slices.Contains(earlier, key) {
				c.collisions = append(c.collisions, key)
				if !c.set.Spec.GoTemplate {
					add(&c.Extensions, field,
						"two children give {{%s}}, which Argo CD refuses without goTemplate unless the values are equal", key)
				}
			}
		}
		earlier = append(earlier, keys...)
	}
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

func (c *checker) template(engine *tmpl.Engine, text, field string) {
	usage, err := engine.Inspect(text)
	if err != nil {
		add(&c.Errors, field, "%v", err)
	}
	for _, key := range usage.Keys {
		name, _, _ := strings.Cut(key, ".")
		switch {
		case !c.set.Spec.GoTemplate && strings.HasPrefix(strings.TrimLeft(key, "- "), "."):
			// Helm values may hold such a template on purpose, for the chart to render.
			add(&c.Warnings, field, "{{%s}} is left as it is without goTemplate; set goTemplate: true, or drop the dot", key)
		case slices.Contains(c.collisions, key) && !strings.HasPrefix(field, "spec.generators"):
			add(&c.Warnings, field, "%s", tmpl.Collision(key, c.set.Spec.GoTemplate))
		case slices.Contains(c.scopes, name):
			add(&c.Extensions, field, "Argo CD has no scope %q, unless a generator gives a parameter of that name", name)
		}
	}
	for _, function := range usage.Functions {
		if tmpl.Unrepeatable(function) {
			add(&c.Warnings, field,
				"%s depends on the clock or on chance, so the Application changes whenever its row is rendered again", function)
		}
	}
}
