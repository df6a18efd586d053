package plan

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

// brakeWindow is how long a deletion counts towards the brake.
const brakeWindow = 10 * time.Minute

// An Entry is a record and its place in the queue.
type Entry struct {
	*desired.Record
	Sequence uint64
	// Done says that the Application has agreed with a desired record, so that a further write is a repair.
	Done bool
}

// A Ledger holds what the worker has said of one set, and decides its deletions. The zero value is empty.
type Ledger struct {
	Entries map[desired.Key]Entry
	Summary desired.Summary

	summarySequence, lastRemoval uint64
	wanted                       int
	// calmSize is the size of the set when nothing was last waiting to go. New Applications must not dilute a mass deletion.
	// A writer that starts on waiting removals cannot tell which are new, and takes the size without them, which errs towards holding.
	calmSize int
	// created holds the Applications made before the first sweep, when no calm size may have been seen.
	created map[desired.Key]bool

	// released holds the deletions that have passed the holds, and recent says when each did.
	released map[desired.Key]types.UID
	recent   []time.Time
	// hold is the result of the last sweep, or nil before the first.
	hold *Hold
}

// PutRecord takes a record from the queue.
func (l *Ledger) PutRecord(record *desired.Record, sequence uint64) {
	if l.Entries == nil {
		l.Entries = map[desired.Key]Entry{}
	}
	if l.Wants(record.Key) {
		l.wanted--
	}
	if l.Entries[record.Key] = (Entry{Record: record, Sequence: sequence}); record.State.Wanted() {
		l.wanted++
	} else {
		l.lastRemoval = sequence
	}
	delete(l.released, record.Key)
}

// PutSummary takes a summary from the queue.
func (l *Ledger) PutSummary(summary desired.Summary, sequence uint64) {
	if l.Summary, l.summarySequence = summary, sequence; summary.Known && (len(l.Entries) == l.wanted || l.calmSize == 0) {
		l.calmSize = l.wanted
	}
}

// MarkDone sets Done, if the record is a desired one.
func (l *Ledger) MarkDone(key desired.Key) {
	if entry := l.Entries[key]; l.Wants(key) {
		entry.Done = true
		l.Entries[key] = entry
	}
}

// Created notes that an Application is about to be created.
func (l *Ledger) Created(key desired.Key) {
	if l.hold != nil {
		return
	}
	if l.created == nil {
		l.created = map[desired.Key]bool{}
	}
	l.created[key] = true
}

// Forget drops a removal that has been carried out, unless a later record has taken its place.
func (l *Ledger) Forget(key desired.Key, sequence uint64) {
	if l.Entries[key].Sequence == sequence {
		delete(l.Entries, key)
		delete(l.released, key)
	}
}

// Wants reports whether a row gives the Application.
func (l *Ledger) Wants(key desired.Key) bool {
	entry, recorded := l.Entries[key]
	return recorded && entry.State.Wanted()
}

// Current reports whether the worker has caught up with the set, and serves it.
func (l *Ledger) Current(set *argo.Set) bool {
	return l.Summary.Revision == set.Revision && !l.Summary.Refused
}

// CanSweep reports whether every row is known and every record has arrived. A broken row may be a doomed Application's replacement.
func (l *Ledger) CanSweep(set *argo.Set) bool {
	return l.Current(set) && l.Summary.Known && l.Summary.Count == l.wanted && l.lastRemoval < l.summarySequence
}

// A Verdict is what to do about an Application that a set owns.
type Verdict int

// Verdicts.
const (
	Stay Verdict = iota
	// Undecided waits for a Sweep.
	Undecided
	// DeleteAtOnce is for a pull request that has ended.
	DeleteAtOnce
	// DeleteAfterWrites waits for the set's other writes, any of which may be its replacement.
	DeleteAfterWrites
)

// Verdict applies the deletion rules to one Application that the set owns.
func (l *Ledger) Verdict(rules *Rules, key desired.Key, live *Live) Verdict {
	entry, recorded := l.Entries[key]
	switch {
	case l.Wants(key) || !rules.Deletable(live):
		return Stay
	case !l.Current(rules.Set) || entry.Sequence > l.summarySequence:
		return Undecided
	case recorded && entry.State == desired.Closed:
		return DeleteAtOnce
	case l.CanSweep(rules.Set) && l.released[key] == live.UID && live.UID != "":
		return DeleteAfterWrites
	}
	return Undecided
}

// Owned is an Application that a set owns.
type Owned struct {
	desired.Key
	Live *Live
}

// Sweep decides together on all of a set's Applications that may have to go, and returns those that may be deleted.
// It decides nothing while the set is incomplete.
func (l *Ledger) Sweep(rules *Rules, owned []Owned, now time.Time) (release []Owned) {
	if !l.CanSweep(rules.Set) {
		return nil
	}
	before := l.Hold(rules.Set)
	wantedSomewhere := map[string]bool{}
	for key, entry := range l.Entries {
		wantedSomewhere[key.Name] = wantedSomewhere[key.Name] || entry.State.Wanted()
	}
	var free []Owned
	held := map[string][]Owned{}
	size, strays := 0, 0
	for _, app := range owned {
		entry, recorded := l.Entries[app.Key]
		verdict := l.Verdict(rules, app.Key, app.Live)
		if !app.Live.Terminating() && verdict != DeleteAfterWrites && (verdict == Undecided || !l.created[app.Key]) {
			size++
		}
		switch {
		case verdict == DeleteAfterWrites:
			release = append(release, app)
		case verdict != Undecided:
		case wantedSomewhere[app.Name]:
			held[heldMoved] = append(held[heldMoved], app)
		case recorded && entry.State == desired.Unlisted:
			held[heldUnlisted] = append(held[heldUnlisted], app)
		case recorded:
			free = append(free, app)
		case before.Count > 0:
			held[heldByBrake] = append(held[heldByBrake], app) // the record that said why it was held may have been lost
		case l.Summary.Waiting > 0: // it may be the last good preview of a pull request that waits for its check
		default:
			free, strays = append(free, app), strays+1
		}
	}
	if l.created = nil; l.calmSize > 0 {
		size = min(size, l.calmSize+strays)
	}
	if before.Reason == heldByBrake || l.brakes(rules.settings, len(free), size, now) {
		held[heldByBrake], free = append(held[heldByBrake], free...), nil
	}
	for range free {
		l.recent = append(l.recent, now)
	}
	if l.hold = newHold(rules, held); l.hold.Count > 0 && l.hold.ID == rules.Set.Annotations[argo.ApprovedAnnotation] {
		l.hold, free = &Hold{}, append(free, l.hold.Applications...)
	}
	release = append(release, free...)
	l.released = make(map[desired.Key]types.UID, len(release))
	for _, app := range release {
		l.released[app.Key] = app.Live.UID
	}
	return release
}

func (l *Ledger) brakes(settings Settings, more, size int, now time.Time) bool {
	for len(l.recent) > 0 && now.Sub(l.recent[0]) > brakeWindow {
		l.recent = l.recent[1:]
	}
	deletions := len(l.recent) + more
	return deletions > settings.BrakeCount && deletions*100 > (size+len(l.recent))*settings.BrakePercent
}

// Hold returns the held deletions. Until the first sweep they are those in the set's status, so a hold outlives a restart.
func (l *Ledger) Hold(set *argo.Set) Hold {
	if l.hold == nil {
		return HoldOf(set)
	}
	return *l.hold
}
