package render

import (
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
)

// This file tells a repository that has gone from one that the credential can no longer see.

// isListOf reports whether pull requests are those of a record's repository, not of another that has taken its name.
// An empty list may name no repository. Then the organisation's list must tell, once no event is changing it.
func (b *recordBuilder) isListOf(
	origin desired.Origin, list fact.PullList, lists func() map[fact.Repos]fact.RepoList, unsettled bool,
) bool {
	pull, repo := origin.Pull, origin.Pull.Repo.Get()
	if len(list.Open) > 0 {
		return list.Open[0].RepoID == pull.RepoID
	}
	if list.RepoID != "" {
		return list.RepoID == pull.RepoID
	}
	keys := []fact.Repos{{Access: repo.Access, Org: repo.Owner}}
	if i := slices.IndexFunc(origin.Listed, func(l desired.Listed) bool { return l.RepoID == pull.RepoID }); i >= 0 &&
		repo.Forge != fact.GitHub {
		keys = listsOf(origin.Listed[i], lists())
	}
	return repo.IsID() || !slices.ContainsFunc(keys, func(key fact.Repos) bool {
		w := b.e.graph.watched[key]
		if w == nil || w.state.Err != nil {
			return false
		}
		repos, _ := w.state.Value.(fact.RepoList)
		i, listed := repos.Find(pull.RepoID)
		return unsettled || !listed || !strings.EqualFold(repos[i].Name, repo.Name)
	})
}

// listsOf returns the lists that a repository came from or, if the set has been edited since, that may have taken over.
func listsOf(repo desired.Listed, lists map[fact.Repos]fact.RepoList) []fact.Repos {
	var same, similar []fact.Repos
	for key := range lists {
		if key.Org != repo.Org || key.Access.Forge != repo.Forge || !key.Access.MayBeOn(repo.Host) {
			continue
		}
		if similar = append(similar, key); key.Variant() == repo.List {
			same = append(same, key)
		}
	}
	if same != nil {
		return same
	}
	return similar
}

// repoLists returns the organisations' lists that the set reads.
func (b *recordBuilder) repoLists() map[fact.Repos]fact.RepoList {
	lists := map[fact.Repos]fact.RepoList{}
	for key, w := range b.e.graph.watched {
		if repos, isList := key.(fact.Repos); isList && len(w.readers) > 0 {
			lists[repos], _ = w.state.Value.(fact.RepoList)
		}
	}
	return lists
}

// isUnlisted reports whether a row's repository has vanished with no word that it was deleted.
func (b *recordBuilder) isUnlisted(origin desired.Origin, lists map[fact.Repos]fact.RepoList) bool {
	return slices.ContainsFunc(origin.Listed, func(repo desired.Listed) bool {
		if b.deleted[repo.Forge.At(repo.Host)][repo.RepoID] {
			return false
		}
		// Under continueOnRepoNotFoundError, lost access can show in the pull requests before it shows in the list.
		w := b.e.graph.watched[fact.Pulls{Repo: origin.Pull.Repo.Get()}]
		if w != nil && origin.Pull.RepoID == repo.RepoID {
			if list, _ := w.state.Value.(fact.PullList); list.Missing {
				return true
			}
		}
		return slices.ContainsFunc(listsOf(repo, lists), func(key fact.Repos) bool {
			_, listed := lists[key].Find(repo.RepoID)
			return !listed
		})
	})
}

// hasRecordsOf reports whether any Application, or any removal that is held, comes from a repository.
func (b *recordBuilder) hasRecordsOf(repo fact.RepoID) bool {
	for _, record := range b.stored {
		if slices.ContainsFunc(record.Origin.Listed, func(listed desired.Listed) bool { return listed.RepoID == repo }) {
			return true
		}
	}
	return false
}

// hasPullsOf reports whether any Application comes from a pull request of a repository, whatever read it.
func (b *recordBuilder) hasPullsOf(repo fact.Repo) bool {
	for _, record := range b.stored {
		if from := record.Origin.Pull.Repo.Get(); from.Forge == repo.Forge && from.FullName() == repo.FullName() {
			return true
		}
	}
	return false
}
