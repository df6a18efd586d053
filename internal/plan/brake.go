package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

const (
	// brakeWindow is how long a deletion counts towards the brake.
	brakeWindow = 10 * time.Minute
	// emptiedFrom is how many Applications with workloads a set may not lose, if they are its last.
	emptiedFrom = 3
)

// A brake stops a mass deletion.
type brake struct {
	// baseline is the size of the set when nothing was last waiting to go, so that new Applications dilute nothing.
	baseline int
	// created holds what was made between a place coming into sight and the next count, when there is no true baseline.
	created map[desired.Key]bool
	// recent counts the deletions of each second, in Unix time. It is nil until it has been read from the status.
	recent map[int64]int
}

func (m Member) recentDeletions(now time.Time) map[int64]int {
	if m.brake.recent == nil {
		m.brake.recent = map[int64]int{}
		_ = json.Unmarshal([]byte(m.Set.Condition(argo.RecentDeletions).Message), &m.brake.recent) // none, no count
	}
	oldest := now.Add(-brakeWindow).Unix()
	maps.DeleteFunc(m.brake.recent, func(second int64, _ int) bool { return second < oldest })
	return m.brake.recent
}

// RecentDeletions returns the message of that condition, by which the brake's count outlives a restart,
// and the time after which it is outdated. It is empty if there are none.
func (m Member) RecentDeletions(now time.Time) (data string, lasts time.Duration) {
	recent := m.recentDeletions(now)
	if len(recent) == 0 {
		return "", 0
	}
	encoded, _ := json.Marshal(recent) // it has only numbers
	return string(encoded), brakeWindow + time.Second
}

// A tally is what the brake weighs. sizes, and how many of the deletions have no record, are by target.
type tally struct {
	// admitted have passed the brake. due ask to, and replaced will unless their workloads stay.
	admitted, replaced int
	due                []*departure
	withWorkloads      int
	sizes, unrecorded  map[string]int
	// later says that more will ask, once they have waited.
	later bool
}

// applyBrake counts the deletions that are due or, if they are too many, has them all held.
func (m Member) applyBrake(ns Namespace, owned, leaving []Owned, now time.Time) {
	t := m.tally(ns, owned, leaving)
	for _, count := range m.recentDeletions(now) {
		t.admitted += count
	}
	if m.Summary.Known && !t.later {
		defer func() { m.brake.created = nil }()
	}
	if len(t.due) > 0 && m.stops(t) {
		m.braked = true
		return
	}
	for _, d := range t.due {
		d.counted = true
	}
}

func (m Member) tally(ns Namespace, owned, leaving []Owned) tally {
	t := tally{sizes: map[string]int{}, unrecorded: map[string]int{}}
	for _, app := range owned {
		d, isNew := m.departures[app.Key], m.brake.created[app.Key] && m.Wants(app.Key)
		if !app.Live.Terminating() && !isNew && (d == nil || !d.counted && len(d.approved) == 0) {
			t.sizes[app.Target]++
		}
	}
	for _, app := range leaving {
		d, decision := m.departures[app.Key], m.Decide(ns, app)
		if app.Live.hasWorkloads() && decision.Reason != PullClosed && !d.replacement.takesAll {
			t.withWorkloads++
		}
		switch {
		case d.counted:
			t.admitted++
		case decision.Reason == Uncounted:
			t.due = append(t.due, d)
			if m.Entries[app.Key].Record == nil {
				t.unrecorded[app.Target]++
			}
		case decision == Decision{Wait, Replaced}:
			t.replaced, t.later = t.replaced+1, true
		case decision.Action == Wait:
			t.later = true
		}
	}
	return t
}

func (m Member) stops(t tally) bool {
	if m.ownBrake == nil && m.wanted() == 0 && t.withWorkloads >= emptiedFrom {
		return true
	}
	size, baseline := 0, m.brake.baseline
	for target, there := range t.sizes {
		// Their records may have expired while the target was away, and the set may have grown elsewhere since.
		if target != "" && m.tooMany(t.unrecorded[target], there) {
			return true
		}
		size, baseline = size+there, baseline+t.unrecorded[target]
	}
	if m.brake.baseline > 0 {
		size = min(size, baseline)
	}
	return m.tooMany(t.admitted+t.replaced+len(t.due), t.admitted+size)
}

func (r *Rules) tooMany(deletions, size int) bool {
	switch own := r.ownBrake; {
	case own == nil:
		return deletions > r.settings.BrakeCount && deletions*100 > size*r.settings.BrakePercent
	case own.Percent:
		return deletions*100 > size*own.Limit
	default:
		return !own.Off && deletions > own.Limit
	}
}

func (m Member) describeBrake() string {
	switch {
	case m.ownBrake != nil:
		return fmt.Sprintf("%s is %.20s", argo.BrakeAnnotation, m.Set.Annotations[argo.BrakeAnnotation])
	case m.wanted() == 0:
		return "the set would lose all its Applications"
	}
	return fmt.Sprintf("more than %d, and more than %d%% of the set", m.settings.BrakeCount, m.settings.BrakePercent)
}
