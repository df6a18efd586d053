package plan

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/desired"
)

// A departure is what the sweeps have found of an Application that its set no longer gives.
type departure struct {
	uid types.UID
	// noticed is the time of the first of them.
	noticed              time.Time
	delayPassed, overdue bool

	wentToTarget, awaitsCopy bool
	replacement              replacement

	// counted says that it has passed the brake.
	counted bool
	// held has no Reason unless it is held.
	held HeldApplication
	// approved are the reasons for which it has been released.
	approved      []Reason
	keepWorkloads bool
}

// sweepResult is what the last sweep found of a set as a whole.
type sweepResult struct {
	departures map[desired.Key]*departure
	// hold is nil before the first sweep.
	hold                                            *Hold
	braked, anyUnlisted, anyReplaced, othersReading bool
	// watched holds what the departing Applications deploy.
	watched map[placedDeployment]bool
	next    time.Time
}

// Swept reports whether Sweep has run.
func (l *Ledger) Swept() bool { return l.hold != nil }

// NextSweep returns when time alone will change a decision, or the zero time.
func (l *Ledger) NextSweep() time.Time { return l.next }

// Departing reports whether the set owns Applications that it no longer gives, and may delete.
func (l *Ledger) Departing() bool { return len(l.departures) > 0 }

// Departs reports whether an Application is one of those.
func (l *Ledger) Departs(key desired.Key) bool { return l.departures[key] != nil }

// IsApproved reports whether a person has released an Application's deletion.
func (l *Ledger) IsApproved(key desired.Key) bool {
	return l.Departs(key) && len(l.departures[key].approved) > 0
}

// AwaitsOthers reports whether a deletion waits for another set's reads, or for a replacement that any set may drop.
func (l *Ledger) AwaitsOthers() bool { return l.othersReading || l.anyReplaced }

// MayBeReplacedBy reports whether an Application, which may be nil, bears on one that is departing.
func (l *Ledger) MayBeReplacedBy(target string, live *Live) bool {
	return live != nil && l.watched[placedDeployment{target, live.Spec.deploys}]
}

// Hold returns the held deletions. Until the first sweep they are those in the status, so a hold outlives a restart.
func (m Member) Hold() *Hold { return cmp.Or(m.hold, &m.statusHold) }

// CanSweep reports whether every record has arrived, and there is more to go by than that reads are under way.
func (m Member) CanSweep() bool {
	return m.Current(m.Set) && m.allArrived() && (m.Summary.Known || m.Summary.Unknown > 0 || m.Departing())
}

// Decide applies Rules.Decide, as of the last sweep, to an Application that the set owns and does not want.
func (m Member) Decide(ns Namespace, app Owned) Decision { return m.Rules.Decide(m.situation(ns, app)) }

func (m Member) situation(ns Namespace, app Owned) Situation {
	entry := m.Entries[app.Key]
	s := Situation{
		Owned: app, Braked: m.braked, anyUnlisted: m.anyUnlisted, othersReading: m.othersReading,
		current: m.Current(m.Set) && entry.Sequence <= m.summarySequence, complete: m.Complete(m.Set),
		awaitsChecks: m.Summary.Waiting > 0, givenByAnother: len(Givers(ns, app.Key)) > 0,
	}
	if entry.Record != nil {
		s.record, s.complete = entry.State, s.complete && !entry.Provisional
	}
	if d := m.departures[app.Key]; d != nil && d.uid == app.Live.UID {
		s.departure = *d
	}
	return s
}

// Sweep makes the decisions that depend on time, or on more than one Application: the delay, replacements, the brake
// and approvals. owned is all that the set owns. It is for a set that CanSweep.
func (m Member) Sweep(ns Namespace, owned []Owned, now time.Time) {
	leaving := m.trackDepartures(ns, owned, now)
	m.examineNamespace(ns, leaving, now)
	m.applyBrake(ns, owned, leaving, now)
	m.updateHold(ns, leaving, now)
	if m.takeApprovals() {
		m.updateHold(ns, leaving, now)
	}
}

// trackDepartures returns the Applications that may have to be deleted, and says how long each has waited.
func (m Member) trackDepartures(ns Namespace, owned []Owned, now time.Time) (leaving []Owned) {
	departures := map[desired.Key]*departure{}
	m.next, m.braked, m.anyUnlisted = time.Time{}, false, false
	for _, app := range owned {
		if m.Wants(app.Key) {
			continue
		}
		d := m.departures[app.Key]
		if d == nil || d.uid != app.Live.UID {
			rowWent := m.Entries[app.Key].Record != nil || m.Summary.Known
			d = &departure{uid: app.Live.UID, noticed: now}
			if !m.Swept() {
				d.restore(&m.statusHold, app.Key, rowWent)
			}
			if !rowWent && !d.delayPassed {
				continue
			}
		}
		// A pause may end, and the workloads must then still stay.
		if action := m.Decide(ns, app).Action; (action == Stay || action == Move) && !d.keepWorkloads {
			continue
		}
		d.delayPassed = d.delayPassed || m.hasPassed(d.noticed.Add(m.settings.DeletionDelay), now)
		d.overdue = m.hasPassed(d.noticed.Add(patience), now)
		m.braked, m.anyUnlisted = m.braked || d.held.Reason == Brake, m.anyUnlisted || d.held.Reason == Unlisted
		departures[app.Key], leaving = d, append(leaving, app)
	}
	for key, d := range m.departures {
		// Only now, so that a restart does not count again what it finds still to delete.
		if live := ns.Application(key); d.counted && departures[key] != d && (live == nil || live.Terminating()) {
			m.recentDeletions(now)[now.Unix()]++
		}
	}
	m.departures = departures
	return leaving
}

// restore takes up what an earlier writer left in the status.
func (d *departure) restore(hold *Hold, key desired.Key, rowWent bool) {
	d.held = hold.find(key, d.uid, rowWent)
	i, found := slices.BinarySearchFunc(hold.Released, key, ReleasedApplication.Compare)
	switch {
	case found && hold.Released[i].UID == d.uid:
		d.approved, d.keepWorkloads = hold.Released[i].Reasons, hold.Released[i].KeepWorkloads
	case rowWent && i == maxHeldListed && d.held.Reason == "": // the status may omit how it was released
		d.held = HeldApplication{Key: key, Reason: Brake}
	}
	d.delayPassed = d.held.Reason != "" || len(d.approved) > 0
}

// hasPassed asks for another sweep at a time that has not.
func (l *Ledger) hasPassed(deadline, now time.Time) bool {
	if deadline.After(now) && (l.next.IsZero() || deadline.Before(l.next)) {
		l.next = deadline
	}
	return !deadline.After(now)
}

// examineNamespace finds what the rest of the namespace says of the Applications that are leaving.
func (m Member) examineNamespace(ns Namespace, leaving []Owned, now time.Time) {
	m.othersReading, m.anyReplaced, m.watched = false, false, nil
	if len(leaving) == 0 {
		return
	}
	for other := range ns.Members() {
		m.othersReading = m.othersReading || other.Ledger != m.Ledger && other.Reading()
	}
	groups := findGroups(ns, leaving, now)
	m.watched = map[placedDeployment]bool{}
	for _, app := range leaving {
		// Kubernetes gives times in whole seconds.
		d, from := m.departures[app.Key], m.Entries[app.Key].since.Add(-m.settings.DeletionDelay).Truncate(time.Second)
		d.wentToTarget, d.awaitsCopy = m.copyElsewhere(ns, app.Key, from)
		place, wasReplaced := placedDeployment{app.Target, app.Live.Spec.deploys}, d.replacement.exists()
		d.replacement, m.watched[place] = replacement{}, true // it may have workloads by the time that it is due
		if app.Live.hasWorkloads() {
			d.replacement = groups[place].replacementOf(app.Live, from)
		}
		if wasReplaced && !d.replacement.exists() && d.held.Reason == "" { // the replacement's row may come back
			d.noticed, d.delayPassed = now, m.hasPassed(now.Add(m.settings.DeletionDelay), now)
		}
		m.anyReplaced = m.anyReplaced || d.replacement.exists()
	}
}

func (m Member) updateHold(ns Namespace, leaving []Owned, now time.Time) {
	var held []HeldApplication
	var released []ReleasedApplication
	for _, app := range leaving {
		d, decision := m.departures[app.Key], m.Decide(ns, app)
		if d.keepWorkloads || len(d.approved) > 0 && !app.OutOfSight { // its target may never come back
			released = append(released, ReleasedApplication{app.Key, app.Live.UID, d.approved, d.keepWorkloads})
		}
		if decision.Action != Held {
			d.held = HeldApplication{}
			continue
		}
		if d.held.Reason != decision.Reason {
			d.held = HeldApplication{Key: app.Key, Reason: decision.Reason, Since: metav1.Unix(now.Unix(), 0)}
		}
		d.held.UID, d.held.AwaitsCopy = app.Live.UID, decision.Reason == Moved && d.awaitsCopy
		if decision.Reason == Replaced && !app.OutOfSight {
			d.held.ReplacedBy, d.held.OnlyResources = firstFew(d.replacement.names), firstFew(d.replacement.onlyOld)
		}
		held = append(held, d.held)
	}
	m.hold = newHold(held, m.describeBrake(), cmp.Or(m.Hold().Since, metav1.NewTime(now)))
	slices.SortFunc(released, func(a, b ReleasedApplication) int { return a.Compare(b.Key) })
	m.hold.Released = released
}

// takeApprovals reports whether the set's annotation releases any held deletion.
func (m Member) takeApprovals() (released bool) {
	approvals := approvalsOf(m.Set)
	for _, app := range m.hold.Applications {
		if approved, keepWorkloads := approvals.cover(m.hold, app); approved {
			d := m.departures[app.Key]
			d.approved, d.keepWorkloads = append(slices.Clip(d.approved), app.Reason), d.keepWorkloads || keepWorkloads
			d.held, released = HeldApplication{}, true
		}
	}
	return released
}
