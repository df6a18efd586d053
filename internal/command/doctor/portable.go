package doctor

import (
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/render"
)

const wayBackCheck = "Going back"

// failIfPortable is for what an installation can live with, but must not hand to Argo CD's controller.
func (c *checker) failIfPortable(otherwise Status) Status {
	if c.Portable {
		return Failure
	}
	return otherwise
}

// checkWayBack finds what Argo CD's controller would read differently. Unasked, it names only what would delete.
func (c *checker) checkWayBack(sets []*argo.Set) {
	before := len(c.findings)
	var relying []string
	for _, set := range sets {
		if c.Portable {
			c.checkPortable(set)
		} else if c.App != nil && set.Namespace == c.Namespace && c.reliesOnApp(set) {
			relying = append(relying, set.Key())
		}
	}
	if len(relying) > 0 {
		c.add(Warning, wayBackCheck,
			"Argo CD's controller lacks deltaset's App, and could delete the Applications of the sets that rely on it "+
				counted(relying),
			"before you go back, give each GitHub generator a tokenRef or an appSecretName, and pass doctor --portable")
	}
	if c.Portable && len(c.findings) == before {
		c.add(OK, wayBackCheck, "no set that was read uses deltaset's extensions", "")
	}
}

func (c *checker) checkPortable(set *argo.Set) {
	findings := render.Check(set, c.Render)
	for _, extension := range findings.Extensions {
		c.add(Failure, wayBackCheck, set.Key()+": "+extension.Error(), "do without this, while deltaset runs")
	}
	for _, caveat := range findings.Caveats {
		c.add(Warning, wayBackCheck, set.Key()+": "+caveat.Error(), "check whether this applies to the set")
	}
}

func (c *checker) reliesOnApp(set *argo.Set) bool {
	return slices.ContainsFunc(argo.AllGenerators(set.Spec.Generators), func(g argo.Generator) bool {
		return g.SCMProvider != nil && g.SCMProvider.GitHub != nil && c.appServes(g.SCMProvider.GitHub.GitHubAccess) ||
			g.PullRequest != nil && g.PullRequest.GitHub != nil && c.appServes(g.PullRequest.GitHub.GitHubAccess)
	})
}

// appServes counts an address that is a template, since it may turn out to be the App's.
func (c *checker) appServes(access argo.GitHubAccess) bool {
	if access.TokenRef != nil || access.AppSecretName != "" {
		return false
	}
	return isTemplate(access.API) || github.SameAPI(c.AppAPI, access.API)
}
