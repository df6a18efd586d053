package render

import (
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
)

// unclaimedRecords are those that no row claims: after a restart, while their row is unknown, or because it is gone.
// Each stays as it is until the evaluator can tell that its row is gone, and why.
type unclaimedRecords struct {
	unclaimed map[desired.Key]bool
	// pullWatches watches the pull requests behind them, even where no generator does any more.
	pullWatches map[fact.Repo]*pullWatch
	// undecided are removals that wait to hear that their repository was deleted, or for every row to be known.
	undecided map[desired.Key]bool
	// due says that something happened which may decide whether one of them goes.
	due       bool
	deleted   fact.DeletedRepos
	deletions cell
	toCheck   map[fact.Repo]bool
}

type pullWatch struct {
	cell
	names map[desired.Key]bool
	list  fact.PullList
	err   error
}

func (b *recordBuilder) initUnclaimed() {
	b.unclaimedRecords = unclaimedRecords{
		unclaimed: map[desired.Key]bool{}, undecided: map[desired.Key]bool{},
		pullWatches: map[fact.Repo]*pullWatch{}, toCheck: map[fact.Repo]bool{},
	}
	b.deletions = cell{graph: &b.e.graph, compute: func() {
		b.deleted, _ = read(&b.deletions, fact.Deleted{})
		b.due = true
	}}
	b.deletions.invalidate()
}

func (b *recordBuilder) factChanged(key fact.Key) {
	switch key.(type) {
	case fact.Repos:
		b.due = true
	case fact.Pulls: // access may have come back
		b.due = b.due || len(b.undecided) > 0
	}
}

// recheckPullsOf is told of rows that come and go. An unknown or dropped one may show that a pull request ended.
func (b *recordBuilder) recheckPullsOf(r *row) {
	if repo := r.origin.Pull.Repo; !r.hasParams() && b.pullWatches[repo] != nil {
		b.toCheck[repo] = true
	}
}

func (b *recordBuilder) markUnclaimed(name desired.Key) {
	record := b.stored[name]
	if record == nil || b.unclaimed[name] || b.undecided[name] {
		return
	}
	b.due = true
	if record.MayChange() {
		b.undecided[name] = true
		return
	}
	b.unclaimed[name] = true
	if record.Origin.Pull.Number == 0 {
		return
	}
	repo := record.Origin.Pull.Repo
	w := b.pullWatches[repo]
	if w == nil {
		w = &pullWatch{names: map[desired.Key]bool{}}
		w.cell = cell{graph: &b.e.graph, every: apiInterval, compute: func() {
			w.list, w.err = read(&w.cell, fact.Pulls{Repo: repo})
			b.toCheck[repo] = true
		}}
		w.compute()
		b.pullWatches[repo] = w
	}
	w.names[name], b.toCheck[repo] = true, true
}

func (b *recordBuilder) clearUnclaimed(name desired.Key) {
	delete(b.undecided, name)
	if !b.unclaimed[name] {
		return
	}
	delete(b.unclaimed, name)
	repo := b.stored[name].Origin.Pull.Repo
	if w := b.pullWatches[repo]; w != nil {
		delete(w.names, name)
		if len(w.names) == 0 {
			w.stop()
			delete(b.pullWatches, repo)
		}
	}
}

func (b *recordBuilder) remove(removal desired.Record) {
	old := b.stored[removal.Key]
	b.clearUnclaimed(removal.Key)
	delete(b.inherited, old.Row)
	if removal.MayChange() {
		b.undecided[removal.Key] = true
	}
	removal.Row, removal.Origin = old.Row, old.Origin
	b.store(removal)
}

func (b *recordBuilder) removeUnclaimed(unsettled bool) {
	for repo := range b.toCheck {
		if w := b.pullWatches[repo]; w != nil && w.err == nil && !w.list.Missing {
			for name := range w.names {
				record := b.stored[name]
				ended := b.isListOf(record.Origin, w.list, unsettled) && b.pullEnded(record, w.list)
				// A row that this evaluator has seen can have gone only by a read of its own.
				if ended && (b.inherited[record.Row] == nil || b.e.graph.confirmed(fact.Pulls{Repo: repo})) {
					b.remove(desired.Record{Key: name, State: desired.Closed})
				}
			}
		}
		if !unsettled {
			delete(b.toCheck, repo)
		}
	}
	if !b.due || b.pending+len(b.doubted) > 0 || unsettled {
		return
	}
	if len(b.unknown) > 0 {
		b.removeProvisionally()
		return
	}
	b.due = false
	if len(b.unclaimed)+len(b.undecided) == 0 {
		return
	}
	lists := b.repoLists()
	for _, names := range []map[desired.Key]bool{b.undecided, b.unclaimed} {
		for name := range names {
			record := b.stored[name]
			switch unlisted := b.isUnlisted(record.Origin, lists); {
			case unlisted && record.State == desired.Unlisted:
			case unlisted:
				b.remove(desired.Record{Key: name, State: desired.Unlisted})
			case b.absenceConfirmed(record):
				b.remove(desired.Record{Key: name, State: desired.Removed})
			default:
				b.due = true
			}
		}
	}
}

// pullEnded reports whether a record's pull request is closed, or has changed and now fails a filter.
func (b *recordBuilder) pullEnded(record *desired.Record, list fact.PullList) bool {
	was := record.Origin.Pull
	i, open := list.Find(was.Number)
	// The records of some releases have a digest of the labels as REST orders them.
	if !open || digest(list.Open[i].WithSortedLabels()) == was.Digest || digest(*list.Open[i]) == was.Digest {
		return !open
	}
	for _, res := range b.unknown {
		if now := res.row.origin.Pull; isPending(res.row.err) && now.Repo == was.Repo && now.Number == was.Number {
			return false // another generator may be about to take it over
		}
	}
	for key := record.Row; ; {
		if res := b.results[key]; res != nil && res.row.byFilter {
			return true
		}
		end := strings.LastIndex(key, keySeparator)
		if end < 0 {
			return false
		}
		key = key[:end]
	}
}

// isListOf reports whether pull requests are those of a record's repository, not of another that has taken its name.
// An empty list may name no repository. Then the organisation's list must tell, once no event is changing it.
func (b *recordBuilder) isListOf(origin desired.Origin, list fact.PullList, unsettled bool) bool {
	pull := origin.Pull
	if len(list.Open) > 0 {
		return list.Open[0].RepoID == pull.RepoID
	}
	if list.RepoID != "" {
		return list.RepoID == pull.RepoID
	}
	w := b.e.graph.watched[fact.Repos{Access: pull.Repo.Access, Org: pull.Repo.Owner}]
	if w == nil || w.state.Err != nil {
		return true
	}
	repos, _ := w.state.Value.(fact.RepoList)
	i, listed := repos.Find(pull.RepoID)
	return !unsettled && listed && strings.EqualFold(repos[i].Name, pull.Repo.Name)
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
		if b.deleted[repo.Host][repo.RepoID] {
			return false
		}
		// Under continueOnRepoNotFoundError, lost access can show in the pull requests before it shows in the list.
		if w := b.e.graph.watched[fact.Pulls{Repo: origin.Pull.Repo}]; w != nil && origin.Pull.RepoID == repo.RepoID {
			if list, _ := w.state.Value.(fact.PullList); list.Missing {
				return true
			}
		}
		for key, list := range lists {
			if key.Org != repo.Org {
				continue
			}
			if _, listed := list.Find(repo.RepoID); !listed && key.Access.MayBeOn(repo.Host) {
				return true
			}
		}
		return false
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
