package render

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/tmpl"
)

// This file names what Argo CD 3.5.1 would read differently. It follows docs/compatibility.md.

func (c *checker) portableMetadata() {
	c.portableAnnotations(c.set.Annotations, annotationsField)
	eachTemplate(c.set, func(template *argo.Application, field string, _ argo.Place) {
		c.portableAnnotations(template.Metadata.Annotations, field+"."+annotationsField)
		for _, finalizer := range template.Metadata.Finalizers {
			if strings.Contains(finalizer, "-delete-finalizer.argocd.argoproj.io") {
				add(&c.Caveats, field+".metadata.finalizers", "Argo CD adds %s again at each update; remove it", finalizer)
			}
		}
	})
	for _, finalizer := range c.set.Finalizers {
		if strings.HasPrefix(finalizer, argo.AnnotationPrefix) {
			add(&c.Extensions, "metadata.finalizers", "Argo CD never removes %s, so the set could not be deleted; "+
				"stop using targets, and wait until deltaset has removed it", finalizer)
		}
	}
	if c.set.Condition(argo.DeletionsHeld).Status == "True" {
		add(&c.Extensions, "status.conditions", "Argo CD would carry out the held deletions at once; "+
			"mend their cause, or approve them")
	}
	if len(c.set.Spec.IgnoreApplicationDifferences) > 0 {
		add(&c.Caveats, "spec.ignoreApplicationDifferences",
			"Argo CD loses an ignored field when the template lacks its parent, or changes another entry of its list")
	}
}

const ignoredAnnotation = "Argo CD ignores this annotation"

func (c *checker) portableAnnotations(annotations map[string]string, prefix string) {
	effects := argo.IgnoredByArgo()
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		switch effect, ours := effects[key]; {
		case key == argo.TargetAnnotation && annotations[key] == "":
		case ours:
			add(&c.Extensions, prefix+key, "%s, and %s", ignoredAnnotation, effect)
		case strings.HasPrefix(key, argo.AnnotationPrefix) && strings.Contains(key, "{{"):
			add(&c.Extensions, prefix+key, ignoredAnnotation)
		}
	}
}

func (c *checker) portablePatch() {
	if c.set.Spec.TemplatePatch == nil {
		return
	}
	effects := argo.IgnoredByArgo()
	for _, key := range slices.Sorted(maps.Keys(effects)) {
		if strings.Contains(*c.set.Spec.TemplatePatch, key) {
			add(&c.Extensions, patchField, "Argo CD ignores %s, and %s", key, effects[key])
		}
	}
	if operations, _ := c.patch.find("operation"); len(operations) > 0 {
		add(&c.Extensions, patchField, "Argo CD would start this operation, which deltaset drops; remove it")
	}
	for _, root := range c.roots {
		source := root.template.Spec.Source
		if source == nil || source.Helm == nil || source.Helm.ValuesObject == nil {
			continue
		}
		var values map[string]any
		_ = json.Unmarshal(source.Helm.ValuesObject.Raw, &values) // anything but a map has no keys to share
		for _, key := range slices.Sorted(maps.Keys(values)) {
			patched, _ := c.patch.find("spec", "source", "helm", "valuesObject", key)
			if slices.ContainsFunc(patched, func(node *yaml.Node) bool { return isSameCollection(values[key], node) }) {
				add(&c.Extensions, patchField,
					"Argo CD fails where the patch and the template both fill valuesObject.%s; keep it in one of them", key)
			}
		}
	}
}

func isSameCollection(value any, node *yaml.Node) bool {
	_, isMap := value.(map[string]any)
	_, isList := value.([]any)
	return isMap && node.Kind == yaml.MappingNode || isList && node.Kind == yaml.SequenceNode
}

func (c *checker) portableTemplate(usage tmpl.Usage, field string) {
	for _, key := range usage.Keys {
		if name, _, _ := strings.Cut(key, "."); slices.Contains(c.scopes, name) {
			add(&c.Extensions, field, "Argo CD has no scope %q, unless a generator gives a parameter of that name", name)
		}
		if key == "repository_id" && !c.set.Spec.GoTemplate && c.hasMatrixOfRepositories() {
			add(&c.Extensions, field, "in a matrix, Argo CD prints a memory address for {{repository_id}}; set goTemplate: true")
		}
	}
	for _, function := range []string{"keys", "values"} {
		if slices.Contains(usage.Functions, function) && !slices.Contains(usage.Functions, "sortAlpha") {
			add(&c.Caveats, field, "Argo CD gives the result of %s in an order that changes; pass it to sortAlpha", function)
		}
	}
}

func (c *checker) hasMatrixOfRepositories() bool {
	isSCM := func(g argo.Generator) bool { return g.SCMProvider != nil }
	return slices.ContainsFunc(argo.AllGenerators(c.set.Spec.Generators), func(g argo.Generator) bool {
		return g.Matrix != nil && slices.ContainsFunc(argo.AllGenerators(g.Matrix.Generators), isSCM)
	})
}

func (c *checker) portableGenerator(g argo.Generator, field string, depth int) {
	c.portableCredentials(g, field)
	c.portablePaging(g, field)
	for _, k := range kindsOf(g) {
		if depth > 1 && (k.name == "matrix" || k.name == "merge") {
			add(&c.Extensions, field+"."+k.name, "Argo CD nests a matrix or merge only one deep")
		}
	}
	if g.Matrix != nil {
		c.portableMatrix(g.Matrix.Generators, field+".matrix")
		winnerLast := slices.Clone(g.Matrix.Generators)
		slices.Reverse(winnerLast)
		c.portableValues(winnerLast, field+".matrix")
	}
	if g.Merge != nil {
		c.portableValues(g.Merge.Generators, field+".merge")
	}
}

const plainCollision = "two children give {{%s}}, which Argo CD refuses without goTemplate unless the values are equal"

func (c *checker) portableMatrix(children []argo.Generator, field string) {
	if len(children) > 2 {
		add(&c.Extensions, field, "Argo CD takes exactly two children in a matrix")
	}
	if len(children) < 2 {
		return
	}
	c.portablePullText(children[0], children[1], field+".generators[1]")
	if c.set.Spec.GoTemplate {
		return
	}
	certain := c.certainCollisions(children)
	for _, key := range certain {
		add(&c.Extensions, field, plainCollision, key)
	}
	if children[0].List != nil && children[1].List != nil {
		return // portableRow sees their values
	}
	second := c.e.paramsOf(children[1])
	for _, key := range slices.Sorted(maps.Keys(c.e.paramsOf(children[0]).keys)) {
		isScoped := strings.HasPrefix(key, "scm.") || strings.HasPrefix(key, "pr.")
		if second.keys[key] != nil && !isScoped && len(certain) == 0 {
			add(&c.Caveats, field, plainCollision, key)
		}
	}
}

func (c *checker) portableRow(root root, r *row) {
	for _, key := range slices.Sorted(slices.Values(r.hidden)) {
		if !c.set.Spec.GoTemplate {
			add(&c.Extensions, root.field, plainCollision, key)
		}
	}
}

// portablePullText finds where Argo CD renders a text again after it has put a pull request's words in it.
func (c *checker) portablePullText(outer, inner argo.Generator, field string) {
	isOfPulls := func(g argo.Generator) bool { return g.PullRequest != nil }
	if !slices.ContainsFunc(argo.AllGenerators([]argo.Generator{outer}), isOfPulls) {
		return
	}
	for _, text := range templatesIn(inner, field+".") {
		rest := strings.TrimPrefix(text.field, field)
		if !strings.Contains(rest, ".values.") && !strings.HasPrefix(rest, ".matrix.generators[1]") {
			continue
		}
		for _, read := range c.e.engine.Reads(text.text) {
			if key := read.Path[0]; key == "title" || key == "branch" {
				add(&c.Caveats, text.field, "Argo CD would run a pull request's %s as a template here, if it had braces; "+
					"read it in spec.template instead", key)
			}
		}
	}
}

// portableValues takes children in the order in which each overrides those before it.
func (c *checker) portableValues(children []argo.Generator, field string) {
	hasOwnValues := func(g argo.Generator) bool {
		inPolled := func(k kind) bool { return k.polled != nil && len(k.polled.Values) > 0 }
		return g.Clusters != nil && len(g.Clusters.Values) > 0 || slices.ContainsFunc(kindsOf(g), inPolled)
	}
	for i, child := range children {
		followsValues := slices.ContainsFunc(argo.AllGenerators(children[:i]), hasOwnValues)
		if !c.set.Spec.GoTemplate || child.List == nil || !followsValues {
			continue
		}
		if values := c.e.paramsOf(child).keys["values"]; values != nil && len(values.keys) > 0 {
			add(&c.Extensions, field, "Argo CD panics when it merges a list element's values over a generator's, "+
				"and stops updating the set; give the element's key another name")
		}
	}
}

// portableCredentials finds the generators that deltaset may be serving with its own App or token.
func (c *checker) portableCredentials(g argo.Generator, field string) {
	anonymous := func(access argo.GitHubAccess, field, effect string) {
		if access.TokenRef == nil && access.AppSecretName == "" && !c.e.options.ArgoHasToken {
			add(&c.Extensions, field, "no credentials are named, and Argo CD has neither deltaset's App nor its token: "+
				"reading anonymously, it would %s; add a tokenRef or an appSecretName, or give Argo CD's controller "+
				"a GITHUB_TOKEN and pass --argocd-has-token", effect)
		}
	}
	if spec := g.SCMProvider; spec != nil && spec.GitHub != nil {
		const effect = "delete the Applications of every private repository"
		anonymous(spec.GitHub.GitHubAccess, field+".scmProvider.github", effect)
	}
	if spec := g.PullRequest; spec != nil && spec.GitHub != nil {
		effect := "stop updating the set if the repository is private"
		if spec.ContinueOnRepoNotFoundError {
			effect = "delete every preview of a private repository"
		}
		anonymous(spec.GitHub.GitHubAccess, field+".pullRequest.github", effect)
	}
	// Argo CD reads git through its repo server, which takes no GITHUB_TOKEN. It can read what it deploys from.
	if g.Git != nil && mayBeOnGitHub.MatchString(g.Git.RepoURL) && !c.deploysFrom(g.Git.RepoURL) {
		url := fact.Git{URL: g.Git.RepoURL}.PublicURL()
		add(&c.Caveats, field+".git.repoURL", "Argo CD cannot read git with deltaset's App or token, and would stop "+
			"updating the set; if %s is private, see that a repository Secret covers it", url)
	}
}

// portablePaging finds the lists of which Argo CD reads only the first page.
func (c *checker) portablePaging(g argo.Generator, field string) {
	onePage := func(isRead bool, provider, page string) {
		if isRead {
			add(&c.Caveats, field+provider, "Argo CD reads only %s, and would delete the Applications of the rest", page)
		}
	}
	if spec := g.SCMProvider; spec != nil {
		onePage(spec.Gitea != nil, ".scmProvider.gitea", "30 repositories, and 30 branches of each")
		onePage(spec.Bitbucket != nil && spec.Bitbucket.AllBranches, ".scmProvider.bitbucket", "10 branches of a repository")
	}
	if spec := g.PullRequest; spec != nil {
		onePage(spec.Gitea != nil, ".pullRequest.gitea", "the newest 30 pull requests")
		onePage(spec.AzureDevOps != nil, ".pullRequest.azuredevops", "the newest 101 pull requests of the whole project")
	}
}

var mayBeOnGitHub = regexp.MustCompile(`(?i)github|\bghe\b|^{{`)

func (c *checker) deploysFrom(url string) bool {
	isSame := func(source argo.Source) bool {
		return strings.EqualFold(strings.TrimSuffix(source.RepoURL, ".git"), strings.TrimSuffix(url, ".git"))
	}
	return slices.ContainsFunc(c.roots, func(r root) bool {
		spec := r.template.Spec
		return spec.Source != nil && isSame(*spec.Source) || slices.ContainsFunc(spec.Sources, isSame)
	})
}
