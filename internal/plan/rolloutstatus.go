package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inspect"
)

// maxNamed is how many Applications the condition RolloutProgressing names.
const maxNamed = 3

// A RolloutStatus is where a rollout stands.
type RolloutStatus struct {
	// Step is the first that is unfinished, or 0.
	Step int
	// Waits are the first few Applications that it waits for, of Unfinished in all.
	Waits      []RolloutWait
	Unfinished int
	// LastProgress is the latest transition in that step and those before it.
	LastProgress time.Time
	// Counts has the number of entries of each status.
	Counts map[string]int

	entries []rankedEntry
}

// A RolloutWait is an Application that a rollout waits for, and why.
type RolloutWait struct {
	argo.RolloutEntry
	Cause string
	rank  int
}

// Step returns the first step that is unfinished, or 0.
func (r *Rollout) Step() int {
	return 1 + slices.IndexFunc(r.steps, func(s *rolloutStep) bool { return s.finished < s.members })
}

// Steps returns how far each step has come.
func (r *Rollout) Steps() (steps []inspect.Step) {
	for _, step := range r.steps {
		steps = append(steps, inspect.Step{Applications: step.members, Finished: step.finished, UnderWay: step.underWay})
	}
	return steps
}

// Describe returns an Application's step, how far it is there and, if the rollout waits for it, why.
func (r *Rollout) Describe(key desired.Key) string {
	a := r.apps[key]
	if a == nil || !a.wanted() {
		return ""
	}
	text := DescribeStep(a.step, len(r.steps), a.entry)
	if a.step == r.Step() && !a.finished {
		text += ": " + r.waitFor(a).Cause
	}
	return text
}

// DescribeStep takes the zero entry where there is none.
func DescribeStep(step, steps int, entry argo.RolloutEntry) string {
	switch {
	case step == argo.NoStep:
		return "no step fits its labels, so it is never synced"
	case entry.Status == "":
		return fmt.Sprintf("step %d of %d", step, steps)
	}
	since := entry.LastTransitionTime.Local().Format(time.DateTime + " MST")
	return fmt.Sprintf("step %d of %d, %s since %s", step, steps, entry.Status, since)
}

// Status takes time in proportion to the set. It returns nil while some Application's step is still being read.
func (r *Rollout) Status() *RolloutStatus {
	s := &RolloutStatus{Step: r.Step(), Counts: map[string]int{}}
	if len(r.steps) == 0 {
		return s
	}
	reading := !r.set.Summary.Known && r.set.Summary.Unknown == 0
	for _, a := range r.apps {
		if a.Record == nil && reading {
			return nil
		}
		if a.entry.Status != "" {
			s.Counts[a.entry.Status]++
			s.entries = append(s.entries, rankedEntry{a.entry, a.entryRank()})
		}
		if since := a.entry.LastTransitionTime.Time; a.step > 0 && a.step <= s.Step && since.After(s.LastProgress) {
			s.LastProgress = since
		}
		takesRoom := s.Step == 1 && a.step == argo.NoStep && a.wanted() && a.isUnderWay() && r.steps[0].room() <= 0
		if a.step == s.Step && !a.finished || takesRoom {
			s.addWait(r.waitFor(a))
		}
	}
	return s
}

func (s *RolloutStatus) addWait(wait RolloutWait) {
	s.Unfinished++
	i, _ := slices.BinarySearchFunc(s.Waits, wait, func(a, b RolloutWait) int {
		return cmp.Or(a.rank-b.rank, strings.Compare(a.Application, b.Application))
	})
	s.Waits = slices.Insert(s.Waits, i, wait)
	s.Waits = s.Waits[:min(len(s.Waits), maxNamed)]
}

// Ranks of causes: what may need a person is named before what ends by itself.
const (
	stuck = iota
	moving
	queued
)

func (r *Rollout) waitFor(a *rollingApp) RolloutWait {
	wait := RolloutWait{RolloutEntry: a.entry}
	wait.Application = a.key.String()
	switch {
	case a.step == argo.NoStep:
		wait.Cause = "no step fits it, yet it counts against the first step's maxUpdate"
	case a.TargetDown:
		wait.Cause = "its target is down"
	case a.Record.State == desired.Keep:
		wait.Cause = "its row is invalid, or waits for a check"
	case a.Live == nil:
		wait.Cause = "it is missing"
	case a.Live.Terminating():
		wait.Cause = "it is being deleted"
	case Paused(&a.Live.ObjectMeta) && a.entry.Status == argo.Waiting:
		wait.Cause = "it is paused"
	case a.mayStart() && a.turn != patchWritten:
		wait.Cause, wait.rank = r.whyNotStarted(a)
	default:
		wait.Cause, wait.rank = a.whyNotProved()
	}
	return wait
}

func (r *Rollout) whyNotStarted(a *rollingApp) (cause string, rank int) {
	step := r.stepOf(a)
	if why := r.whyClosed(a.step); why != "" {
		return why, moving
	} else if step.Limit(step.entries) <= 0 {
		return "its step has maxUpdate: 0, so sync it by hand", moving
	}
	var own, earlier string
	for d := range r.disagreements(a) {
		if earlier == "" || d.earlier.revision < earlier { // any would do, if it is the same each time
			own, earlier = d.own, d.earlier.revision
		}
	}
	switch {
	case earlier != "":
		return fmt.Sprintf("it is at revision %.12s, and an earlier step at %.12s", own, earlier), moving
	case a.turn == noTurn:
		return "it waits for room under maxUpdate", queued
	}
	return "its sync is being started", queued
}

func (a *rollingApp) whyNotProved() (cause string, rank int) {
	p, health := &a.Live.progress, cmp.Or(a.Live.Status.Health.Status, "Unknown")
	because := strings.TrimSuffix(": "+p.message, ": ")
	switch {
	case a.check == specUnwritten:
		return "its spec has not been written", stuck
	case a.isSyncing() || a.turn == patchWritten:
		if !p.last.running {
			because = "" // it is the last sync's
		}
		return "its sync is running" + because, moving
	case !a.isCompared() && !a.is("Unknown"):
		return "it has not been compared yet", moving
	case !a.isCompared():
		return "it cannot be compared" + because, stuck
	case a.hasFailed():
		return "its sync failed" + because, stuck
	case a.entry.Status == argo.Waiting:
		return "the set is paused, or being evaluated", queued
	case a.is(outOfSync) && health != "Degraded":
		return "it is OutOfSync after its sync", stuck
	case health == argo.Progressing:
		return "its health is " + health, moving
	}
	return "its health is " + health, stuck
}

// Condition returns RolloutProgressing, which begins with Argo CD's words.
func (s *RolloutStatus) Condition() argo.Condition {
	c := argo.Condition{Type: argo.RolloutProgressing}
	if s.Step == 0 {
		c.Status, c.Reason, c.Message = "False", "ApplicationSetRolloutComplete", "ApplicationSet Rollout has completed"
		return c
	}
	var waits []string
	for _, wait := range s.Waits {
		since := wait.LastTransitionTime.UTC().Format(time.RFC3339)
		state := strings.TrimSpace(wait.Status + " since " + since)
		waits = append(waits, fmt.Sprintf("%s (%s): %s", wait.Application, state, wait.Cause))
	}
	if more := s.Unfinished - len(s.Waits); more > 0 {
		waits = append(waits, fmt.Sprintf("and %d more", more))
	}
	return progressing("ApplicationSet is performing rollout of step %d. %s", s.Step, strings.Join(waits, "; "))
}

func progressing(format string, args ...any) argo.Condition {
	return argo.Condition{
		Type: argo.RolloutProgressing, Status: "True", Reason: "ApplicationSetModified",
		Message: fmt.Sprintf(format, args...),
	}
}

// A rankedEntry is left out of a status that would be too large before those of a lower rank.
type rankedEntry struct {
	argo.RolloutEntry
	rank int
}

// entryRank is highest for the entries that either controller rebuilds as they were.
func (a *rollingApp) entryRank() int {
	switch {
	case a.finished && a.is(synced) && a.Live.Status.Health.Status == argo.Healthy:
		return 2
	case a.entry.Status == argo.Waiting:
		return 1
	}
	return 0
}

// Entries returns status.applicationStatus, in at most that many bytes. It is never nil.
func (s *RolloutStatus) Entries(maxBytes int) []argo.RolloutEntry {
	slices.SortFunc(s.entries, func(a, b rankedEntry) int {
		return cmp.Or(a.rank-b.rank, strings.Compare(a.Application, b.Application))
	})
	entries := make([]argo.RolloutEntry, 0, len(s.entries))
	for _, entry := range s.entries {
		encoded, _ := json.Marshal(entry.RolloutEntry)
		if maxBytes -= len(encoded) + 1; maxBytes < 0 {
			break
		}
		entries = append(entries, entry.RolloutEntry)
	}
	slices.SortFunc(entries, func(a, b argo.RolloutEntry) int { return strings.Compare(a.Application, b.Application) })
	return entries
}
