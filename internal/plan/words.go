package plan

import (
	"cmp"

	"github.com/deltaset/deltaset/internal/argo"
)

// PolicyForbids goes before the kind of write.
const PolicyForbids = "--policy or spec.syncPolicy.applicationsSync forbids "

var reasonWords = map[Reason]string{
	Terminating:       "the live Application is being deleted, and waits for its finalizers",
	SetDeleted:        "its set is deleted",
	SetPaused:         "the set has the annotation " + argo.PausedAnnotation,
	ApplicationPaused: "the live Application has the annotation " + argo.PausedAnnotation,
	GivenByAnother:    "another set gives it",
	Policy:            PolicyForbids + "deletions",
	PullClosed:        "its pull request is closed, or no longer passes the filters",
	Delay:             "--deletion-delay has not passed",
	RowsUnknown:       "rows that may give it again, in this set or another, are unknown",
	WritesPending:     "the set has other Applications to write first",
	RowGone:           "its row is gone",
	Moved:             "it is the old copy of an Application that moved to another target",
	Unlisted:          "its repository left its organisation's list, which is how lost access looks",
	Protected:         "it or its set has the annotation " + argo.ProtectedAnnotation,
	Replaced:          "another Application replaces it",
	Brake:             "too many deletions fall together for the brake",
	ChecksPending:     "it may be the last good preview of a pull request that waits for a check",
	Uncounted:         "the brake has yet to count it",
	LaterSteps:        "the Applications of later steps go first",
}

// Words gives the reason for people.
func (r Reason) Words() string { return cmp.Or(reasonWords[r], string(r)) }

// Words says what becomes of an Application that no row gives.
func (d Decision) Words() string {
	const gone = "no row gives it"
	switch d.Action {
	case Stay:
		return gone + ", but " + d.Reason.Words()
	case Wait:
		return gone + ", and its deletion waits: " + d.Reason.Words()
	case Held:
		return gone + ", and its deletion waits for `deltaset approve`: " + d.Reason.Words()
	case Move:
		return gone + ", and it is kept for another set that does"
	case Disown:
		return d.Reason.Words() + ", and it is let go"
	case DeleteAlone:
		return gone + " any more, so it is due to be deleted; its workloads stay"
	}
	return gone + " any more, so it is due to be deleted"
}
