package plan

import (
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/desired"
)

// An Action is what becomes of an Application that its set no longer gives.
type Action int

// The actions.
const (
	Stay Action = iota
	// Wait ends by itself, and Held when a person approves or its cause ends.
	Wait
	Held
	// Move leaves the Application to the other set that gives it, which takes it over with one patch.
	Move
	// Disown lets it outlive its set.
	Disown
	// Collect leaves it to the cluster's garbage collector.
	Collect
	Delete
	// DeleteAlone deletes it, and leaves its workloads running.
	DeleteAlone
)

// A Reason says which rule made a Decision.
type Reason string

// The reasons. Those of Held are stored in the sets' status.
const (
	Terminating       Reason = "Terminating"
	SetDeleted        Reason = "SetDeleted"
	SetPaused         Reason = "SetPaused"
	ApplicationPaused Reason = "ApplicationPaused"
	GivenByAnother    Reason = "GivenByAnother"
	Policy            Reason = "Policy"
	PullClosed        Reason = "PullClosed"
	Delay             Reason = "Delay"
	RowsUnknown       Reason = "RowsUnknown"
	WritesPending     Reason = "WritesPending"
	RowGone           Reason = "RowGone"
	Moved             Reason = "Moved"
	Unlisted          Reason = "RepositoryUnlisted"
	Protected         Reason = "Protected"
	Replaced          Reason = "Replaced"
	Brake             Reason = "Brake"
	ChecksPending     Reason = "ChecksPending"
	Uncounted         Reason = "Uncounted"
	LaterSteps        Reason = "LaterSteps"
)

// IsPause reports whether the reason is a pause, of the set or of the Application.
func (r Reason) IsPause() bool { return r == SetPaused || r == ApplicationPaused }

// patience is how long a deletion waits for rows or for a replacement before a person is asked.
const patience = 10 * time.Minute

// A Decision is an action, and why it is taken.
type Decision struct {
	Action Action
	Reason Reason
}

// Deletes reports whether the writer is to delete the Application now.
func (d Decision) Deletes() bool { return d.Action == Delete || d.Action == DeleteAlone }

// Owned is an Application that a set owns, with what only the caller knows of it.
type Owned struct {
	desired.Key
	Live *Live
	// WritesPending says that the set has others to write there, any of which may be its replacement.
	WritesPending bool
	// NewerThanRecords says that the set may have got it after the records were stored, so they cannot speak for it.
	NewerThanRecords bool
	// SweepOutdated says that the namespace has changed since the last sweep, in a way that may bear on it.
	SweepOutdated bool
	// OutOfSight says that it is held or released, and that its target cannot be listed. Live has only its UID.
	OutOfSight bool
}

// A Situation is all that bears on an Application that its set no longer gives.
type Situation struct {
	Owned
	// SetDeleted says that the set is going or gone. Orphaned says that this is with --cascade=orphan,
	// and Collectable that a garbage collector can see the Application.
	SetDeleted, Orphaned, Collectable bool
	// Next says that it is the set's NextToDelete.
	Next bool
	// Braked says that the brake is on.
	Braked bool

	// record is the removal that the worker has stored, if any.
	record desired.State
	// current says that the records are of the set's present revision, and complete that every row is known too.
	current, complete bool
	// givenByAnother says that another set of its namespace gives that name, for the same target.
	givenByAnother bool
	// othersReading says that another set of its namespace may be about to.
	othersReading             bool
	anyUnlisted, awaitsChecks bool
	departure
}

// Decide is the one place that says what becomes of such an Application. The first rule that fits wins.
func (r *Rules) Decide(s Situation) Decision {
	protected := IsProtected(&r.Set.ObjectMeta) || IsProtected(&s.Live.ObjectMeta)
	switch _, ordered := r.reverseStep(s.Owned); {
	case s.Live.Terminating():
		return Decision{Stay, Terminating}
	case ordered && !s.Orphaned:
		return r.deletionInReverse(s, protected)
	case s.SetDeleted && s.Collectable && (r.MayDelete || r.Set.DeletionTimestamp == nil):
		return Decision{Collect, SetDeleted} // only a set that is still in sight can let go first
	case Paused(&r.Set.ObjectMeta):
		return Decision{Stay, SetPaused}
	case s.SetDeleted && (!r.MayDelete || s.Orphaned || Paused(&s.Live.ObjectMeta) || protected):
		return Decision{Disown, SetDeleted}
	case s.SetDeleted && s.Braked:
		return Decision{Held, Brake}
	case s.SetDeleted:
		return Decision{Delete, SetDeleted}
	case Paused(&s.Live.ObjectMeta):
		return Decision{Stay, ApplicationPaused}
	case s.givenByAnother && r.letsGo(s):
		return Decision{Move, GivenByAnother}
	case !r.MayDelete:
		return Decision{Stay, Policy}
	}
	return s.deletion(protected)
}

// deletionInReverse waits where an ordinary set would let go, since earlier steps must outlive the Application.
func (r *Rules) deletionInReverse(s Situation, protected bool) Decision {
	switch {
	case Paused(&r.Set.ObjectMeta):
		return Decision{Stay, SetPaused}
	case Paused(&s.Live.ObjectMeta):
		return Decision{Stay, ApplicationPaused}
	case protected:
		return Decision{Stay, Protected}
	case !s.Next:
		return Decision{Stay, LaterSteps}
	}
	return Decision{Delete, SetDeleted}
}

func (s Situation) deletion(protected bool) Decision {
	switch {
	case s.record == desired.Closed && s.rowIsGone() && !protected:
		return Decision{Delete, PullClosed}
	case !s.delayPassed:
		return Decision{Wait, Delay}
	case s.awaitsRows() || s.OutOfSight && len(s.approved) == 0:
		return s.whileUnknown()
	case s.wentToTarget && (s.awaitsCopy || !s.isApproved(Moved)):
		return Decision{Held, Moved}
	case (s.record == desired.Unlisted || s.record == "" && s.anyUnlisted) && !s.isApproved(Unlisted):
		return Decision{Held, Unlisted} // without a record, the one that said so may have been lost
	case protected && !s.isApproved(Protected):
		return Decision{Held, Protected}
	}
	return s.deletionOfWorkloads()
}

// deletionOfWorkloads is for an Application that may go, if only its workloads can stay or may go too.
func (s Situation) deletionOfWorkloads() Decision {
	switch {
	case s.keepWorkloads:
		return s.whenWritten(Decision{DeleteAlone, RowGone})
	case s.replacement.takesAll:
		return s.whenWritten(Decision{DeleteAlone, Replaced})
	case s.awaitsReplacement() && !s.isApproved(Replaced):
		return s.whileReplaced()
	case s.counted || len(s.approved) > 0:
		return s.whenWritten(Decision{Delete, RowGone})
	case s.record == "" && s.awaitsChecks && s.held.Reason == "": // it may be the last good preview of a pull request
		return Decision{Wait, ChecksPending}
	case s.Braked:
		return Decision{Held, Brake}
	}
	return Decision{Wait, Uncounted}
}

// letsGo reports whether another set may have the Application, once nothing is paused.
func (r *Rules) letsGo(s Situation) bool {
	return (r.MayDelete || r.MayUpdate) && r.Set.DeletionTimestamp == nil && s.rowIsGone()
}

func (s Situation) rowIsGone() bool {
	return s.current && !s.NewerThanRecords && (s.record != "" || s.complete)
}

func (s Situation) isApproved(reason Reason) bool { return slices.Contains(s.approved, reason) }

func (s Situation) awaitsRows() bool {
	released := s.isApproved(RowsUnknown) || s.overdue && len(s.approved) > 0
	return !s.current || (!s.complete || s.othersReading) && !released
}

// A hold outlives the replacement's row: that Application may stay all the same, and share workloads with this one.
func (s Situation) awaitsReplacement() bool {
	if !s.replacement.exists() {
		return s.held.Reason == Replaced && s.Live.hasWorkloads()
	}
	return s.replacement.takesSome || !s.replacement.healthy
}

func (s Situation) whileUnknown() Decision {
	switch {
	case s.held.Reason != "":
		return Decision{Held, s.held.Reason} // or an outage would end every hold
	case s.overdue:
		return Decision{Held, RowsUnknown}
	}
	return Decision{Wait, RowsUnknown}
}

func (s Situation) whileReplaced() Decision {
	switch {
	case s.held.Reason == Brake && !s.replacement.takesSome:
		return Decision{Held, Brake}
	case s.held.Reason == Replaced || s.overdue || s.replacement.takesSome:
		return Decision{Held, Replaced}
	}
	return Decision{Wait, Replaced}
}

func (s Situation) whenWritten(then Decision) Decision {
	switch {
	case s.NewerThanRecords || s.SweepOutdated:
		return Decision{Wait, RowsUnknown}
	case s.WritesPending:
		return Decision{Wait, WritesPending}
	}
	return then
}
