package plan

import (
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

// An Entry is a record and its place in the queue.
type Entry struct {
	*desired.Record
	Sequence uint64
	// Done says that the record has been carried out, so that a further write is a repair.
	Done bool
	// since is, for a removal, the earliest time at which its row may have gone. It is zero if that is not known.
	since time.Time
	// deploys is zero until a sweep has needed it.
	deploys deployment
}

// A Ledger holds what the worker has said of one set, and what has been decided of its deletions.
type Ledger struct {
	Entries map[desired.Key]Entry
	Summary desired.Summary

	summarySequence, lastRecord, lastRemoval uint64
	// states counts the entries by their state. targets has every target that one has named.
	states  map[desired.State]int
	targets []string

	// unknownSince is when every row was last known, if some are not now.
	unknownSince time.Time

	compressor desired.Compressor
	brake      brake
	sweepResult
}

// NewLedger returns an empty Ledger.
func NewLedger() *Ledger {
	created := map[desired.Key]bool{}
	return &Ledger{Entries: map[desired.Key]Entry{}, states: map[desired.State]int{}, brake: brake{created: created}}
}

// PutRecord takes a record from the queue, with the time at which it was stored.
func (l *Ledger) PutRecord(record *desired.Record, sequence uint64, stored time.Time) {
	old, recorded := l.Entries[record.Key]
	entry := Entry{Record: l.compressor.Compress(record, len(l.Entries)), Sequence: sequence}
	switch {
	case record.State.Wanted():
		delete(l.departures, record.Key)
	case recorded && !old.State.Wanted():
		entry.since = old.since
	case l.Summary.Known:
		entry.since = stored
	default:
		entry.since = l.unknownSince
	}
	if recorded {
		l.states[old.State]--
	}
	l.Entries[record.Key] = entry
	l.states[record.State]++
	l.lastRecord = sequence
	if !slices.Contains(l.targets, record.Target) {
		l.targets = append(l.targets, record.Target)
	}
	if !record.State.Wanted() {
		l.lastRemoval = sequence
	}
}

// PutSummary takes a summary from the queue, with the time at which it was stored.
func (l *Ledger) PutSummary(summary desired.Summary, sequence uint64, stored time.Time) {
	if l.Summary.Known {
		l.unknownSince = stored
	}
	l.Summary, l.summarySequence = summary, sequence
	if summary.Known && l.brake.baseline == 0 {
		l.brake.baseline = l.wanted() // which are new is not known yet, and this errs towards holding
	}
	l.updateBaseline()
}

// Forget drops a removal that has been carried out, unless a later record has taken its place.
func (l *Ledger) Forget(key desired.Key, sequence uint64) {
	if entry, recorded := l.Entries[key]; recorded && entry.Sequence == sequence {
		l.states[entry.State]--
		delete(l.Entries, key)
		l.updateBaseline()
	}
}

func (l *Ledger) updateBaseline() {
	if l.Summary.Known && l.allArrived() && l.states[desired.Closed]+l.states[desired.Removed] == 0 {
		l.brake.baseline = len(l.Entries)
	}
}

// MarkDone sets Done, if there is a record.
func (l *Ledger) MarkDone(key desired.Key) {
	if entry, recorded := l.Entries[key]; recorded {
		entry.Done = true
		l.Entries[key] = entry
	}
}

// Created is told of an Application that is about to be created.
func (l *Ledger) Created(key desired.Key) {
	if l.brake.created != nil {
		l.brake.created[key] = true
	}
}

// ExpectUnrecorded is told that a place has come into sight, which may have Applications of no record.
func (l *Ledger) ExpectUnrecorded() {
	if l.brake.created == nil {
		l.brake.created = map[desired.Key]bool{}
	}
}

func (l *Ledger) wanted() int { return l.states[desired.Apply] + l.states[desired.Keep] }

// Wants reports whether a row gives the Application.
func (l *Ledger) Wants(key desired.Key) bool {
	entry, recorded := l.Entries[key]
	return recorded && entry.State.Wanted()
}

// Records reports whether there is a record of that name, for any target.
func (l *Ledger) Records(name string) bool {
	return slices.ContainsFunc(l.targets, func(target string) bool {
		return l.Entries[desired.Key{Target: target, Name: name}].Record != nil
	})
}

// Current reports whether the worker has caught up with the set, and serves it.
func (l *Ledger) Current(set *argo.Set) bool {
	return l.Summary.Revision == set.Revision && !l.Summary.Refused
}

// Complete reports whether every row of the set is known and every record has arrived.
func (l *Ledger) Complete(set *argo.Set) bool {
	return l.Current(set) && l.Summary.Known && l.allArrived()
}

// betweenEvents reports whether the records hold all that the last event changed, or else nothing of it.
func (l *Ledger) betweenEvents() bool { return l.lastRecord < l.summarySequence && !l.Summary.MidEvent }

func (l *Ledger) allArrived() bool {
	return l.Summary.Count == l.wanted() && l.lastRemoval < l.summarySequence
}
