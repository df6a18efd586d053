package plan

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

// Observed is what is known of one Application of a rollout.
type Observed struct {
	// Record is nil if there is none, and Live unless the set owns the Application.
	Record *desired.Record
	Live   *Live
	// TargetDown says that Live may be out of date.
	TargetDown bool
}

func (o Observed) wanted() bool { return o.Record != nil && o.Record.State.Wanted() }

// A specCheck says whether a live spec is its record's. That takes the ignore rules, so a Rollout is told.
type specCheck int

const (
	unchecked specCheck = iota
	specWritten
	specUnwritten
)

// A turn is how far a start has come. It lasts until the next version of the Application, which shows the outcome.
type turn int

const (
	noTurn turn = iota
	turnGiven
	patchSent
	patchWritten
)

// A rollingApp is one Application of a rollout.
type rollingApp struct {
	key desired.Key
	Observed
	step  int
	spec  specSummary
	check specCheck
	turn  turn
	entry argo.RolloutEntry

	memory

	// finished is what the status shows, and counts as proved once the spec has been checked.
	finished, ready bool
	// progressing lasts through a time in which the Application cannot be compared, and so shows no revision.
	progressing bool
	following
	queueIndex int
}

// memory is what the Application itself cannot show.
type memory struct {
	// applied is a change that needs no sync from the rollout any more, so that a rollback by hand stays.
	applied digest
	// proof is a value of attempt.
	proof digest
	// overtaken is a change that was found Synced while a sync of something else ran, which may since have undone that.
	overtaken digest
	// earlierSync is the id of a sync that was for an earlier change, whatever its result looks like.
	earlierSync digest
}

// observe takes the latest record and version of the Application.
func (a *rollingApp) observe(now Observed) {
	old := a.Observed
	a.Observed = now
	if old.Record != now.Record {
		a.check = unchecked
	}
	switch {
	case now.Live == old.Live:
	case now.Live == nil:
		a.turn = noTurn
	case old.Live == nil || old.Live.UID != now.Live.UID:
		a.spec, a.check, a.turn, a.memory = summarize(now.Live.Spec), unchecked, noTurn, memory{}
		a.inherit()
	case old.Live.ResourceVersion != now.Live.ResourceVersion:
		a.turn = noTurn
		if before := a.spec; !bytes.Equal(old.Live.Spec.Raw, now.Live.Spec.Raw) {
			a.spec, a.check = summarize(now.Live.Spec), unchecked
			if before.destination != a.spec.destination {
				a.earlierSync = old.Live.progress.last.id // a sync's result does not name its destination
			}
		}
	}
}

// Messages of the entries, by which deltaset knows its own and reads its memory back.
const (
	waitingMessage = "Waiting to be compared, or for its turn"
	startedMessage = "Waiting for it to be synced and healthy"
	appliedMessage = "Change %x needs no other sync"
	proofMessage   = "Change %x is proved as %x"
)

// inherit reads, at the first sight of the Application, the entry that an earlier controller left.
func (a *rollingApp) inherit() {
	entry, p := a.entry, &a.Live.progress
	if n, _ := fmt.Sscanf(entry.Message, proofMessage, &a.applied, &a.proof); n > 0 { // appliedMessage begins alike
		if p.requestedChange != 0 || p.last.change != 0 {
			a.applied = 0 // the entry may be older than deltaset's own sync, which names its change
		}
		return
	}
	if entry.Message == startedMessage || !slices.Equal(entry.TargetRevisions, p.revisions) {
		return
	}
	// Argo CD takes a new spec for done if it looks before the application controller does.
	lostSpec := !a.isCompared() || a.is(outOfSync) && p.last.sources != 0 && p.last.sources != a.spec.sources
	began := p.last.id != 0 && p.last.startedAt >= entry.LastTransitionTime.Unix()
	switch {
	case entry.Status == argo.Pending && began, entry.Status == argo.Progressing && !lostSpec:
		a.applied = a.change()
	case entry.Status == argo.Healthy && !lostSpec:
		a.applied, a.proof = a.change(), a.attempt()
	case (entry.Status == argo.Waiting || entry.Status == argo.Pending) && !p.last.running && !p.last.failed:
		a.earlierSync = p.last.id
	}
}

// Values of status.sync.status.
const (
	synced    = "Synced"
	outOfSync = "OutOfSync"
)

func (a *rollingApp) is(syncStatus string) bool { return a.Live.Status.Sync.Status == syncStatus }

// change is the Application's revisions, sources and destination.
func (a *rollingApp) change() digest {
	return digestOf(a.Live.progress.revisions, a.spec.sources, a.spec.destination)
}

// attempt is the change with the last sync. A later sync ends what was known, or a rollback would pass for drift.
func (a *rollingApp) attempt() digest { return digestOf(a.change(), a.Live.progress.last.id) }

// isCompared reports whether the status is about the live spec.
func (a *rollingApp) isCompared() bool {
	return a.Live.progress.comparedTo == a.spec.comparison && (a.is(synced) || a.is(outOfSync))
}

func (a *rollingApp) isSyncing() bool { return a.Live != nil && a.Live.progress.requested }

// resultFits reports whether the last sync applied the present revisions and sources.
func (a *rollingApp) resultFits() bool {
	p := &a.Live.progress
	return p.last.sources == a.spec.sources && p.last.revisions == digestOf(p.revisions) && p.last.id != a.earlierSync
}

// hasFailed goes by the result too, since a retry in the first step may have moved on to a later commit.
func (a *rollingApp) hasFailed() bool {
	last := a.Live.progress.last
	return last.failed && (last.change == a.change() || a.resultFits())
}

// isStarted reports whether the latest sync that was asked for is of the present change.
func (a *rollingApp) isStarted() bool {
	switch p := &a.Live.progress; {
	case a.turn == patchWritten || a.hasFailed() && !p.requested:
		return true
	case p.requestedChange != 0:
		return p.requestedChange == a.change()
	case p.requested && (!p.last.running || p.last.revisions == 0):
		return true // it takes whatever is there when it runs
	case p.last.change != 0:
		return p.last.change == a.change()
	}
	return a.resultFits()
}

// assess decides where the Application stands.
func (a *rollingApp) assess(now time.Time) {
	a.finished, a.ready = false, false
	switch {
	case a.TargetDown && a.entry.Status != "": // its entry stays as it was
	case a.TargetDown || a.Live == nil:
		a.progressing = false
		a.show("", "", nil, now)
	default:
		a.assessLive(now)
	}
	if !a.mayStart() && a.turn == turnGiven {
		a.turn = noTurn
	}
}

func (a *rollingApp) assessLive(now time.Time) {
	outdated := a.check == specUnwritten || a.Live.Terminating() || a.wanted() && a.Record.State == desired.Keep
	compared, health := !outdated && a.isCompared(), a.Live.Status.Health.Status
	passes := compared && a.is(synced) && health == argo.Healthy && !a.isSyncing() && !a.hasFailed()
	change, attempt := a.change(), a.attempt()
	if compared {
		a.remember(change, attempt, passes)
	}
	status, message := argo.Waiting, waitingMessage
	applied, hasProof := a.applied == change, a.proof == attempt
	switch {
	case passes, compared && hasProof && health != "Degraded" && !a.isSyncing():
		status, a.finished = argo.Healthy, true
	case compared && (applied || a.is(synced)), !outdated && !hasProof && (applied || a.isStarted()):
		status, message = argo.Progressing, startedMessage
	default:
		a.ready = compared && !a.isSyncing() && !Paused(&a.Live.ObjectMeta)
	}
	switch {
	case hasProof:
		message = fmt.Sprintf(proofMessage, uint64(change), uint64(attempt))
	case applied:
		message = fmt.Sprintf(appliedMessage, uint64(change))
	case a.finished:
		message = "Synced and healthy"
	}
	a.progressing = status == argo.Progressing || a.progressing && a.is("Unknown")
	a.show(status, message, a.Live.progress.revisions, now)
}

// remember takes what a compared Application shows. passes says that it is proved as it stands.
func (a *rollingApp) remember(change, attempt digest, passes bool) {
	if a.applied != change {
		a.applied = 0
	}
	switch {
	case a.isSyncing() && a.isStarted():
		a.overtaken = 0
	case a.isSyncing() && a.is(synced):
		a.overtaken = change
	case a.isSyncing() || a.overtaken == change:
	case passes:
		a.applied, a.proof = change, attempt
	case a.proof == attempt || a.is(synced) || a.turn == noTurn && a.isStarted():
		a.applied = change
	}
}

func (a *rollingApp) show(status, message string, revisions []string, now time.Time) {
	since := a.entry.LastTransitionTime
	if status != a.entry.Status || !slices.Equal(revisions, a.entry.TargetRevisions) || since.IsZero() {
		since = metav1.NewTime(now.Truncate(time.Second))
	}
	if revisions == nil {
		revisions = []string{} // the schema requires the field
	}
	a.entry = argo.RolloutEntry{
		Application: a.key.String(), Step: strconv.Itoa(a.step), Status: status, Message: message,
		LastTransitionTime: since, TargetRevisions: revisions,
	}
}

// mayStart is false for one that is ready, but whose spec has yet to be checked. It keeps its place in the queue.
func (a *rollingApp) mayStart() bool { return a.ready && a.check == specWritten }

// isUnderWay reports whether the Application takes room under maxUpdate.
func (a *rollingApp) isUnderWay() bool {
	return a.turn != noTurn || a.isSyncing() || a.progressing
}
