package render

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/prometheus/common/model"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/provider"
	"github.com/deltaset/deltaset/internal/tmpl"
	"github.com/deltaset/deltaset/internal/yamltext"
)

// pullPolicy is the set's annotation deltaset.io/pull-requests.
type pullPolicy struct {
	Drafts         string   `json:"drafts"`
	Forks          string   `json:"forks"`
	ExcludeLabels  []string `json:"excludeLabels"`
	ExcludeAuthors []string `json:"excludeAuthors"`
	Paths          []string `json:"paths"`
	IdleFor        string   `json:"idleFor"`
	Limit          *int     `json:"limit"`
	WaitForCheck   string   `json:"waitForCheck"`

	idle time.Duration
}

const policyKeys = "drafts, forks, excludeLabels, excludeAuthors, paths, idleFor, limit and waitForCheck"

func parsePullPolicy(set *argo.Set) (p pullPolicy, err error) {
	text := yamltext.FromJSON([]byte(set.Annotations[argo.PullRequestsAnnotation]))
	var given map[string]any
	if err := tmpl.ParseYAML(text, &given); err != nil {
		return p, fmt.Errorf("want YAML with any of the keys %s: %w", policyKeys, yamltext.Explain(text, err))
	}
	if _, err := yaml.YAMLToJSONStrict(text); err != nil {
		return p, err
	}
	for key, value := range given {
		encoded, _ := json.Marshal(map[string]any{key: value})
		unknown, err := strictjson.UnmarshalStrict(encoded, &p, strictjson.DisallowUnknownFields)
		switch {
		case len(unknown) > 0:
			return p, yamltext.Explain(text, fmt.Errorf("unknown key %q; the keys are %s", key, policyKeys))
		case value == nil || value == "":
			return p, fmt.Errorf("%s has no value; give one or remove the key", key)
		case err != nil:
			return p, fmt.Errorf("%s cannot be %v; limit takes a number, paths and the exclude keys take a list, "+
				"and the others take text", key, value)
		}
	}
	return p, p.validate()
}

func (p *pullPolicy) validate() error {
	for key, value := range map[string]string{"drafts": p.Drafts, "forks": p.Forks} {
		if value != "" && value != "skip" && value != "include" {
			return fmt.Errorf("%s is %q; use skip or include", key, value)
		}
	}
	if p.Limit != nil && *p.Limit < 1 {
		return errors.New("limit must be 1 or more; remove it to have none")
	}
	if p.Paths != nil && len(p.Paths) == 0 {
		return errors.New("paths is empty; name a pattern or remove the key")
	}
	if p.IdleFor != "" {
		idle, err := model.ParseDuration(p.IdleFor)
		p.idle = time.Duration(idle)
		if err != nil || idle <= 0 {
			return fmt.Errorf("idleFor is %q; use a length of time such as 14d or 36h", p.IdleFor)
		}
	}
	templated := func(pattern string) bool { return strings.Contains(pattern, "{{") }
	return checkPathPatterns(slices.DeleteFunc(slices.Clone(p.Paths), templated))
}

// unservedKeys finds what a set asks for that the forge of one of its generators cannot give.
func (p *pullPolicy) unservedKeys(set *argo.Set, spec *argo.PullGenerator, field string) (faults []argo.FieldError) {
	from, _ := provider.OfPulls(spec.PullProviders, set.Namespace) // the generator reports its own faults
	check := func(annotation, key string, isUsed bool) {
		if why := from.Lacks(key); isUsed && why != "" {
			message := fmt.Sprintf("%s cannot be served on %s, which %s reads: %s; remove it, or give that generator "+
				"a set of its own", key, from.Repo.Forge, field, why)
			faults = append(faults, argo.FieldError{Field: annotationsField + annotation, Message: message})
		}
	}
	check(argo.PullRequestsAnnotation, "excludeLabels", len(p.ExcludeLabels) > 0)
	check(argo.PullRequestsAnnotation, "idleFor", p.IdleFor != "")
	check(argo.ReportAnnotation, "comment", set.Reports())
	return faults
}

// checkPathPatterns refuses patterns that would silently match nothing.
func checkPathPatterns(patterns []string) error {
	for _, pattern := range patterns {
		switch {
		case strings.Contains(pattern, "{{") || strings.Contains(pattern, "<no value>"):
			return fmt.Errorf("the paths pattern %q has a placeholder that no outer row of a matrix fills", pattern)
		case pattern == "" || strings.HasPrefix(pattern, "!") || !doublestar.ValidatePattern(pattern):
			return fmt.Errorf("the paths pattern %q is not a glob such as services/cart/**", pattern)
		}
	}
	return nil
}

// withPaths returns a copy of g in which every pull request generator has the policy's paths.
func withPaths(g argo.Generator, paths []string) argo.Generator {
	copied := viaJSON[argo.Generator](g)
	eachGenerator([]argo.Generator{copied}, "", 0, func(g argo.Generator, _ string, _ int) {
		if g.PullRequest != nil {
			g.PullRequest.Paths = paths
		}
	})
	return copied
}

func byPolicy(key, format string, args ...any) string {
	return argo.PullRequestsAnnotation + ": " + key + ": " + fmt.Sprintf(format, args...)
}

func (p *pullPolicy) rejects(pull *fact.Pull) string {
	among := func(names []string, name string) bool {
		return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
	}
	switch {
	case pull.Draft && p.Drafts == "skip":
		return byPolicy("drafts", "it is a draft")
	case pull.Fork && p.Forks == "skip":
		return byPolicy("forks", "it comes from a fork")
	case among(p.ExcludeAuthors, pull.Author):
		return byPolicy("excludeAuthors", "it is by %s", pull.Author)
	}
	for _, label := range pull.Labels {
		if among(p.ExcludeLabels, label) {
			return byPolicy("excludeLabels", "it has the label %q", label)
		}
	}
	return ""
}

// rejectsForNow applies the rules that can remove a pull request which has not changed.
func (p *pullPolicy) rejectsForNow(c *cell, pull *fact.Pull, taken int) (string, error) {
	if p.idle > 0 {
		idle, err := read(c, fact.Deadline{Unix: pull.Updated.Add(p.idle).Unix()})
		if idle || err != nil {
			return byPolicy("idleFor", "it was last updated on %s", pull.Updated.UTC().Format(time.DateTime)), err
		}
	}
	if p.Limit != nil && taken >= *p.Limit {
		return byPolicy("limit", "%d older pull requests have a preview", taken), nil
	}
	return "", nil
}

func rejectsFiles(patterns []string, files fact.FileList) string {
	for _, pattern := range patterns {
		pattern = strings.Trim(strings.TrimPrefix(pattern, "./"), "/")
		if files.CutOff || slices.ContainsFunc(files.Paths, func(path string) bool {
			return doublestar.MatchUnvalidated(pattern, path) || strings.HasPrefix(path, pattern+"/")
		}) {
			return ""
		}
	}
	return byPolicy("paths", "it changes no file that matches %q", patterns)
}
