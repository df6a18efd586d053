package plan

import "github.com/deltaset/deltaset/internal/desired"

// An Action is what becomes of an Application that its set no longer gives.
type Action int

// The actions.
const (
	Stay Action = iota
	// Wait ends by itself, and Held when a person approves.
	Wait
	Held
	// Move leaves the Application to the other set that gives it, which takes it over with one patch.
	Move
	// Disown lets it outlive its set.
	Disown
	// Collect leaves it to the cluster's garbage collector.
	Collect
	Delete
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
	RowsUnknown       Reason = "RowsUnknown"
	WritesPending     Reason = "WritesPending"
	RowGone           Reason = "RowGone"
	Moved             Reason = "Moved"
	Unlisted          Reason = "RepositoryUnlisted"
	Brake             Reason = "Brake"
	ChecksPending     Reason = "ChecksPending"
	Uncounted         Reason = "Uncounted"
)

// A Decision is an action, and why it is taken.
type Decision struct {
	Action Action
	Reason Reason
}

// Owned is an Application that a set owns, with what only the caller knows of it.
type Owned struct {
	desired.Key
	Live *Live
	// GivenByAnother says that another set of its namespace gives that name, for the same target.
	GivenByAnother bool
	// WritesPending says that the set has others to write there, any of which may be its replacement.
	WritesPending bool
	// NewerThanRecords says that the set may have got it after the records were stored, so they cannot speak for it.
	NewerThanRecords bool
}

// A Situation is all that bears on an Application that its set no longer gives.
type Situation struct {
	Owned
	// SetDeleted says that the set is going or gone. Orphaned says that this is with --cascade=orphan,
	// and Collectable that a garbage collector can see the Application.
	SetDeleted, Orphaned, Collectable bool
	// Braked says that the brake is on.
	Braked bool

	// record is the removal that the worker has stored, if any.
	record desired.State
	// current says that the records are of the set's present revision, and complete that every row is known too.
	current, complete bool
	// released says that it has passed the brake, or has been approved.
	released                             bool
	inOtherTarget, anyHeld, awaitsChecks bool
}

// Decide is the one place that says what becomes of such an Application. The first rule that fits wins.
func (r *Rules) Decide(s Situation) Decision {
	switch {
	case s.Live.Terminating():
		return Decision{Stay, Terminating}
	case s.SetDeleted && s.Collectable && (r.MayDelete || r.Set.DeletionTimestamp == nil):
		return Decision{Collect, SetDeleted} // only a set that is still in sight can let go first
	case Paused(&r.Set.ObjectMeta):
		return Decision{Stay, SetPaused}
	case s.SetDeleted && (!r.MayDelete || s.Orphaned || Paused(&s.Live.ObjectMeta)):
		return Decision{Disown, SetDeleted}
	case s.SetDeleted && s.Braked:
		return Decision{Held, Brake}
	case s.SetDeleted:
		return Decision{Delete, SetDeleted}
	case Paused(&s.Live.ObjectMeta):
		return Decision{Stay, ApplicationPaused}
	case s.GivenByAnother && (r.MayDelete || r.MayUpdate) && s.rowIsGone():
		return Decision{Move, GivenByAnother}
	case !r.MayDelete:
		return Decision{Stay, Policy}
	}
	return s.deletion()
}

func (s Situation) rowIsGone() bool {
	return s.current && !s.NewerThanRecords && (s.record != "" || s.complete)
}

func (s Situation) deletion() Decision {
	switch {
	case s.record == desired.Closed && s.rowIsGone():
		return Decision{Delete, PullClosed}
	case !s.complete || s.released && s.NewerThanRecords:
		return Decision{Wait, RowsUnknown}
	case s.released && s.WritesPending:
		return Decision{Wait, WritesPending}
	case s.released:
		return Decision{Delete, RowGone}
	case s.inOtherTarget:
		return Decision{Held, Moved}
	case s.record == desired.Unlisted:
		return Decision{Held, Unlisted}
	case s.record == "" && s.anyHeld: // the record that said why it was held may have been lost
		return Decision{Held, Brake}
	case s.record == "" && s.awaitsChecks: // it may be the last good preview of a pull request
		return Decision{Wait, ChecksPending}
	case s.Braked:
		return Decision{Held, Brake}
	}
	return Decision{Wait, Uncounted}
}
