package render

import (
	"strings"
	"sync"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
)

// unclaimedRecords are those that no row claims: after a restart, while their row is unknown, or because it is gone.
// Each stays as it is until the evaluator can tell that its row is gone, and why.
type unclaimedRecords struct {
	unclaimed map[desired.Key]bool
	// pullWatches watches the pull requests behind them, even where no generator does any more.
	pullWatches map[fact.SharedRepo]*pullWatch
	// undecided are removals that wait to hear that their repository was deleted, or for every row to be known.
	undecided map[desired.Key]bool
	// due says that something happened which may decide whether one of them goes.
	due       bool
	deleted   fact.DeletedRepos
	deletions cell
	toCheck   map[fact.SharedRepo]bool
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
		pullWatches: map[fact.SharedRepo]*pullWatch{}, toCheck: map[fact.SharedRepo]bool{},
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
			w.list, w.err = read(&w.cell, fact.Pulls{Repo: repo.Get()})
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
	b.store(removal, fingerprint{})
}

func (b *recordBuilder) removeUnclaimed(unsettled bool) {
	watchedLists := sync.OnceValue(b.repoLists)
	for repo := range b.toCheck {
		if w := b.pullWatches[repo]; w != nil && w.err == nil && !w.list.Missing {
			for name := range w.names {
				record := b.stored[name]
				ended := b.isListOf(record.Origin, w.list, watchedLists, unsettled) && b.pullEnded(record, w.list)
				// A row that this evaluator has seen can have gone only by a read of its own.
				if ended && (b.inherited[record.Row] == nil || b.e.graph.confirmed(fact.Pulls{Repo: repo.Get()})) {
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
	lists := watchedLists()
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
func (b *recordBuilder) pullEnded(record *storedRecord, list fact.PullList) bool {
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
		if res := b.results[key]; res != nil && res.asRow().byFilter {
			return true
		}
		end := strings.LastIndex(key, keySeparator)
		if end < 0 {
			return false
		}
		key = key[:end]
	}
}
