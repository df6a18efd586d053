package workspace

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/source/all"
	"github.com/deltaset/deltaset/internal/source/forge"
	"github.com/deltaset/deltaset/internal/source/git"
	"github.com/deltaset/deltaset/worker"
)

// forgeClients are those of one evaluation.
type forgeClients struct {
	all.Forges
	tokenHasOneRepository func() bool
}

// A view is an answer of a forge that depends on who asks: an account's repositories, or that one was not found.
// Any other read either succeeds whole or fails.
type view struct {
	access  fact.Access
	account string
	// what is the answer in words, and hides reports whether it leaves out the repository owner/name.
	what  string
	hides func(repo string) bool
}

func viewOf(key fact.Key, value fact.Value) (view, bool) {
	switch value := value.(type) {
	case fact.RepoList:
		list := key.(fact.Repos)
		return view{list.Access, list.Org, list.String() + " were listed", func(repo string) bool {
			isListed := func(r fact.Repository) bool { return strings.EqualFold(r.FullName(), repo) }
			return list.Covers(path.Dir(repo)) && !slices.ContainsFunc(value, isListed)
		}}, true
	case fact.PullList:
		missing := key.(fact.Pulls).Repo
		hides := func(repo string) bool { return repo == missing.FullName() }
		return view{missing.Access, missing.Owner, missing.FullName() + " was not found when read", hides}, value.Missing
	}
	return view{}, false
}

// credentialGaps finds the answers that the controller, with its own credential, may have had differently.
func (w *Workspace) credentialGaps(
	ctx context.Context, from forgeClients, result *worker.Result,
) (gaps []gap, err error) {
	var apps existing
	for _, key := range result.Read {
		v, dependsOnViewer := viewOf(key, w.observed.get(key))
		if !dependsOnViewer {
			continue
		}
		credentials := from.Of(v.access.Forge)
		viewer, token := credentials.Viewer(v.access, v.account), credentials.Variable(v.access)
		switch {
		case viewer == forge.AsController:
		case viewer == forge.Anonymous:
			gaps = append(gaps, gapf(anyRow, "%s anonymously, which hides private repositories; %s; "+
				"or pass --github-anonymous if the controller has no credential either", v.what, credentials.Cure(v.access)))
		case viewer == forge.StandInToken && v.access.Forge == fact.GitHub && from.tokenHasOneRepository():
			gaps = append(gaps, gapf(anyRow, "%s with GITHUB_TOKEN, which was issued for one repository, "+
				"as a workflow's own is; %s", v.what, standInCure(v, token)))
		default:
			if apps.byKey == nil && w.invocation().comparing && w.Rules(result.Set).MayDelete {
				if apps, err = w.existingFor(ctx, result); err != nil {
					return nil, err
				}
			}
			gaps = append(gaps, standInGap(result.Set, apps, v, viewer, token))
		}
	}
	return gaps, nil
}

func standInCure(v view, token string) string {
	app := ""
	if v.access.Forge == fact.GitHub {
		app = "--github-app-id and --github-app-key-file, "
	}
	return "use the controller's credential: the Secret that the generator names, " +
		app + "or a " + token + " that sees as much"
}

// standInGap says whose view an answer is. It is a warning unless an Application shows that the controller sees more.
func standInGap(set *argo.Set, apps existing, v view, viewer forge.Viewer, token string) gap {
	who, cure := token, standInCure(v, token)
	if viewer == forge.StandInApp {
		who = "the App of --github-app-id"
	}
	for _, key := range apps.ungiven {
		live := apps.byKey[key]
		sources := sourcesOf(live, v.access)
		if i := slices.IndexFunc(sources, v.hides); i >= 0 && !isKnownToGo(set, key, live) {
			return gapf(anyRow, "%s cannot see %s, from which the Application %s comes; %s", who, sources[i], key, cure)
		}
	}
	return gapf(noneKnown, "%s with %s, so this is its view; if the controller sees other repositories, %s",
		v.what, who, cure)
}

// isKnownToGo reports whether the controller no longer gives an Application either.
func isKnownToGo(set *argo.Set, key desired.Key, live *plan.Live) bool {
	return live.Terminating() || plan.HoldOf(set).Lists(key)
}

// sourcesOf returns, as owner/name, the repositories that an Application deploys from on the host of an access.
func sourcesOf(live *plan.Live, access fact.Access) (repos []string) {
	type source struct{ RepoURL string }
	var spec struct {
		Source         source
		Sources        []source
		SourceHydrator struct{ DrySource source }
	}
	_ = json.Unmarshal(live.Spec.Raw, &spec) // one that does not decode names none
	for _, from := range append(spec.Sources, spec.Source, spec.SourceHydrator.DrySource) {
		if host, repo := git.Locate(from.RepoURL); host == fact.WebHost(access.API) || access.Forge != fact.GitHub {
			repos = append(repos, repo)
		}
	}
	return repos
}
