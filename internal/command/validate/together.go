package validate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/desired"
)

// checkTogether finds the faults between sets, and reports each on the later one.
func checkTogether(sets []*checkedSet, defaultNamespace string) {
	byNamespace := map[string][]*checkedSet{}
	for _, c := range sets {
		if c.set == nil || c.set.Name == "" {
			continue
		}
		namespace := cmp.Or(c.set.Namespace, defaultNamespace)
		earlier := byNamespace[namespace]
		if i := slices.IndexFunc(earlier, func(other *checkedSet) bool { return other.set.Name == c.set.Name }); i >= 0 {
			c.refuse("metadata.name", fmt.Sprintf("the set is also defined at %s, and one would replace the other; "+
				"rename one, or validate them apart if they are for different clusters", earlier[i].place()))
			continue
		}
		byNamespace[namespace] = append(earlier, c)
	}
	for _, together := range byNamespace {
		checkNames(together)
	}
}

func (c *checkedSet) place() string {
	return fmt.Sprintf("%s:%d", c.object.File, c.object.Line("metadata.name"))
}

// checkNames finds the Applications that two sets of one namespace give.
func checkNames(sets []*checkedSet) {
	const field = "spec.template.metadata.name"
	const cure = "only one can have an Application of a name; make the names differ or, to move them, " +
		"add the annotation " + argo.TakesFromAnnotation + " to the new set"
	givers, namers := map[desired.Key][]*checkedSet{}, map[string][]*checkedSet{}
	for _, c := range sets {
		shared := map[*checkedSet][]string{}
		for _, name := range c.Applications {
			for _, other := range givers[name] {
				shared[other] = append(shared[other], name.String())
			}
			givers[name] = append(givers[name], c)
		}
		naming := c.naming()
		for _, other := range sets {
			switch names := shared[other]; {
			case len(names) == 0 && !slices.Contains(namers[naming], other), c.takesFrom(other), other.takesFrom(c):
			case len(names) > 0:
				c.refuse(field, fmt.Sprintf("the set %s (%s) also gives %s; %s",
					other.name(), other.place(), command.FirstNames(names, 5), cure))
			default:
				c.refuse(field, fmt.Sprintf("the set %s (%s) has the same generators and the same name template; %s",
					other.name(), other.place(), cure))
			}
		}
		if naming != "" {
			namers[naming] = append(namers[naming], c)
		}
	}
}

func (c *checkedSet) takesFrom(other *checkedSet) bool {
	return slices.Contains(c.set.TakesFrom(), other.set.Name)
}

// naming returns all that decides a set's names, so that a copy shows even where no row is known. It may be empty.
func (c *checkedSet) naming() string {
	spec := c.set.Spec
	generators, _ := json.Marshal(spec.Generators) // they were decoded from JSON
	// A plugin is told which set asks, and a set whose lists are all that it has is known by its rows.
	if strings.Contains(string(generators), `"plugin":`) || !readsOutside(spec.Generators) {
		return ""
	}
	meta := spec.Template.Metadata
	rest, _ := json.Marshal([]*string{
		&meta.Name, new(meta.Annotations[argo.TargetAnnotation]), spec.TemplatePatch,
		new(c.set.Annotations[argo.PullRequestsAnnotation]),
	})
	return fmt.Sprintf("%t %s %s", spec.GoTemplate, generators, rest)
}

func readsOutside(generators []argo.Generator) bool {
	return slices.ContainsFunc(argo.AllGenerators(generators), func(g argo.Generator) bool {
		return g.Clusters != nil || g.Git != nil || g.SCMProvider != nil || g.PullRequest != nil || g.Decision != nil
	})
}
