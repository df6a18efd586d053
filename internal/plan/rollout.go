package plan

import (
	"bytes"
	"cmp"
	"container/heap"
	"iter"
	"maps"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

// maxTurns bounds the starts that wait to be written, so that a large step opens as quickly as a small one.
const maxTurns = 32

// A Rollout decides which Applications of one set are synced when. A change of one Application only moves counts,
// so it costs the same in a set of any size.
type Rollout struct {
	set   Member
	apps  map[desired.Key]*rollingApp
	steps []*rolloutStep
	// inherited has the entries of an earlier controller, until their Applications are seen.
	inherited map[string]argo.RolloutEntry
	// turns counts the Applications whose turn it is, and due those that Advance has yet to tell of.
	turns int
	due   []desired.Key
}

type rolloutStep struct {
	argo.Step
	members, finished, proved int
	// entries and underWay are those that maxUpdate counts.
	entries, underWay int
	ready             readyQueue
	// behind holds those that are ready, but differ in a revision from an earlier step.
	behind    map[*rollingApp]bool
	followers followers
}

// NewRollout starts from the entries in the set's status. Put each Application next.
func NewRollout(set Member, now time.Time) *Rollout {
	r := &Rollout{apps: map[desired.Key]*rollingApp{}, inherited: map[string]argo.RolloutEntry{}}
	for _, entry := range set.Set.Status.ApplicationStatus {
		r.inherited[entry.Application] = entry
	}
	r.Use(set, now)
	return r
}

// Use takes the latest version of the set. After an edit, every spec must be Checked again.
func (r *Rollout) Use(set Member, now time.Time) {
	edited := r.set.Rules == nil || r.set.Set.Revision != set.Set.Revision
	if r.set = set; !edited {
		return
	}
	r.steps, r.turns = nil, 0
	for _, step := range set.Set.Spec.Strategy.Steps() {
		r.steps = append(r.steps, &rolloutStep{Step: step, behind: map[*rollingApp]bool{}, followers: followers{}})
	}
	for _, a := range r.apps {
		a.check, a.following, a.queueIndex = unchecked, following{}, -1
		r.place(a, now)
	}
}

// Put takes what is now known of an Application.
func (r *Rollout) Put(key desired.Key, observed Observed, now time.Time) {
	a, known := r.apps[key]
	if !known {
		a = &rollingApp{key: key, step: argo.NoStep, queueIndex: -1, entry: r.inherited[key.String()]}
		r.apps[key] = a
		r.count(a, 1)
	}
	if !known || a.Observed != observed {
		r.update(a, now, func() { a.observe(observed) })
	}
	if observed.Live != nil {
		delete(r.inherited, key.String())
	}
	if !a.wanted() && a.entry.Status == "" {
		delete(r.apps, key)
	}
}

// Keys returns those of the Applications that were Put, and are wanted or exist.
func (r *Rollout) Keys() iter.Seq[desired.Key] { return maps.Keys(r.apps) }

// Checked takes the result of Rules.SpecIsWritten, unless the record or the spec has changed meanwhile.
func (r *Rollout) Checked(record *desired.Record, live *Live, written bool, now time.Time) {
	a, check := r.apps[record.Key], specUnwritten
	if written {
		check = specWritten
	}
	if a != nil && a.check != check && a.Record == record && a.Live != nil && bytes.Equal(a.Live.Spec.Raw, live.Spec.Raw) {
		r.update(a, now, func() { a.check = check })
	}
}

// update keeps the counts right across a change of an Application.
func (r *Rollout) update(a *rollingApp, now time.Time, change func()) {
	r.count(a, -1)
	if step := r.stepOf(a); step != nil {
		delete(step.behind, a)
		if a.queueIndex >= 0 {
			heap.Remove(&step.ready, a.queueIndex)
		}
	}
	change()
	r.place(a, now)
}

// StepOf returns the step of a record's Application, or 0 if the record, which may be nil, is of no rollout.
func (r *Rules) StepOf(record *desired.Record) int {
	if record == nil || !record.State.Wanted() || record.Rollout == nil {
		return 0
	}
	return r.Set.Spec.Strategy.StepOf(record.Rollout.Labels)
}

func (r *Rollout) place(a *rollingApp, now time.Time) {
	a.step = cmp.Or(r.set.StepOf(a.Record), argo.NoStep)
	a.assess(now)
	r.count(a, 1)
	r.follow(a)
	if step := r.stepOf(a); step != nil && a.ready && a.turn == noTurn {
		heap.Push(&step.ready, a)
	}
}

func (r *Rollout) stepOf(a *rollingApp) *rolloutStep {
	if a.step == argo.NoStep {
		return nil
	}
	return r.steps[a.step-1]
}

func (r *Rollout) count(a *rollingApp, sign int) {
	add := func(count *int, applies bool) {
		if applies {
			*count += sign
		}
	}
	add(&r.turns, a.turn == turnGiven)
	if !a.wanted() || len(r.steps) == 0 {
		return
	}
	// As in Argo CD, maxUpdate counts an Application that no step fits in the first.
	step := r.steps[max(a.step, 1)-1]
	add(&step.entries, a.entry.Status != "")
	add(&step.underWay, a.isUnderWay())
	if a.step != argo.NoStep {
		add(&step.members, true)
		add(&step.finished, a.finished)
		add(&step.proved, a.finished && a.check == specWritten)
	}
}

func (s *rolloutStep) room() int { return s.Limit(s.entries) - s.underWay }

// whyClosed returns what, of the set as a whole, keeps a step from starting anything, or "".
func (r *Rollout) whyClosed(step int) string {
	switch set := r.set; {
	case Paused(&set.Set.ObjectMeta) || set.Set.DeletionTimestamp != nil:
		return "the set is paused"
	case !set.MayUpdate:
		return "the policy forbids updates, and so syncs"
	case !set.Current(set.Set) || !set.betweenEvents():
		return "the set is being evaluated"
	case step > 1 && !set.Complete(set.Set):
		return "some rows are not known, and may belong to an earlier step"
	}
	return ""
}

// openSteps returns how many steps, from the first, may start Applications.
func (r *Rollout) openSteps() (open int) {
	for i, step := range r.steps {
		if r.whyClosed(i+1) != "" {
			break
		}
		if open++; step.proved < step.members {
			break
		}
	}
	return open
}

// Advance gives turns, and returns the Applications for which Next now has a write.
func (r *Rollout) Advance(now time.Time) (due []desired.Key) {
	for _, step := range r.steps[:r.openSteps()] {
		for len(step.ready) > 0 && step.ready[0].mayStart() && step.room() > 0 && r.turns < maxTurns {
			if a := heap.Pop(&step.ready).(*rollingApp); r.isBehind(a) {
				step.behind[a] = true
				r.refreshDiffering(a)
			} else {
				r.update(a, now, func() { a.turn = turnGiven })
				r.due = append(r.due, a.key)
			}
		}
	}
	due, r.due = r.due, nil
	return due
}

// Next returns the write that is due for an Application, or nil. It is the one place that lets a sync start.
// later says to ask again: a refresh must wait, or a start that may not have arrived cannot be sent again yet.
func (r *Rollout) Next(key desired.Key, now time.Time) (write *RolloutWrite, later bool) {
	a := r.apps[key]
	switch {
	case a == nil || a.Live == nil:
	case a.turn == turnGiven || a.turn == patchSent:
		if a.mayStart() && a.step != argo.NoStep && a.step <= r.openSteps() && r.stepOf(a).room() >= 0 && !r.isBehind(a) {
			r.update(a, now, func() { a.turn = patchSent })
			return &RolloutWrite{Key: key, Live: a.Live, Step: a.step, record: a.Record, change: a.change()}, false
		}
		if a.turn == patchSent {
			return nil, true
		}
		r.update(a, now, func() { a.turn = noTurn })
	case a.refreshDue && !Paused(&a.Live.ObjectMeta):
		if r.whyClosed(1) != "" {
			return nil, true
		}
		return &RolloutWrite{Key: key, Live: a.Live, Refresh: true}, false
	}
	return nil, false
}

// Wrote is told of a write that succeeded.
func (r *Rollout) Wrote(write *RolloutWrite, now time.Time) {
	switch a := r.apps[write.Key]; {
	case a == nil:
	case write.Refresh:
		a.refreshDue = false
	case a.turn == patchSent && a.Live.ResourceVersion == write.Live.ResourceVersion:
		r.update(a, now, func() { a.turn = patchWritten })
	}
}

// A readyQueue is a heap of Applications in the order of their names.
type readyQueue []*rollingApp

func (q readyQueue) Len() int           { return len(q) }
func (q readyQueue) Less(i, j int) bool { return q[i].entry.Application < q[j].entry.Application }

func (q readyQueue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].queueIndex, q[j].queueIndex = i, j
}

func (q *readyQueue) Push(item any) {
	a := item.(*rollingApp)
	a.queueIndex, *q = len(*q), append(*q, a)
}

func (q *readyQueue) Pop() any {
	a := (*q)[len(*q)-1]
	a.queueIndex, *q = -1, (*q)[:len(*q)-1]
	return a
}
