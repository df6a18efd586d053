package plan

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

// Sweep makes the decisions that depend on all of a set's deletions together: the brake, and the approval of a hold.
// It does nothing unless the ledger is Complete.
func (l *Ledger) Sweep(rules *Rules, owned []Owned, now time.Time) {
	if !l.Complete(rules.Set) {
		return
	}
	var held, uncounted []HeldApplication
	released, size, unrecorded := map[desired.Key]types.UID{}, 0, 0
	for _, app := range owned {
		if uid, passed := l.released[app.Key]; passed && uid == app.Live.UID {
			released[app.Key] = uid
			continue
		}
		isNew := l.brake.created[app.Key] && l.Wants(app.Key)
		if !app.Live.Terminating() && !isNew {
			size++
		}
		if l.Wants(app.Key) {
			continue
		}
		switch decision := l.Decide(rules, app); {
		case decision.Action == Held:
			held = append(held, HeldApplication{app.Key, app.Live.UID, decision.Reason})
		case decision.Reason == Uncounted:
			uncounted = append(uncounted, HeldApplication{app.Key, app.Live.UID, Brake})
			if l.Entries[app.Key].Record == nil {
				unrecorded++
			}
		}
	}
	if !l.brake.admits(rules.settings, len(uncounted), size, unrecorded, now) {
		held, uncounted = append(held, uncounted...), nil
	}
	l.hold = newHold(held, rules.settings, cmp.Or(l.Hold(rules).Since, metav1.NewTime(now)))
	if l.hold.Count > 0 && l.hold.ID == rules.Set.Annotations[argo.ApprovedAnnotation] {
		l.hold, uncounted = &Hold{}, append(uncounted, held...)
	}
	for _, app := range uncounted {
		released[app.Key] = app.UID
	}
	l.released = released
}

// brakeWindow is how long a deletion counts towards the brake.
const brakeWindow = 10 * time.Minute

// A brake stops a mass deletion.
type brake struct {
	// baseline is the size of the set when nothing was last waiting to go, so that new Applications dilute nothing.
	baseline int
	// created holds what was made between a place coming into sight and the next sweep, when there is no true baseline.
	created map[desired.Key]bool
	recent  []time.Time
}

// admits counts more deletions, unless they are too many. The baseline lacks the unrecorded ones among them.
func (b *brake) admits(settings Settings, more, size, unrecorded int, now time.Time) bool {
	b.created = nil
	b.recent = slices.DeleteFunc(b.recent, func(deleted time.Time) bool { return now.Sub(deleted) > brakeWindow })
	if b.baseline > 0 {
		size = min(size, b.baseline+unrecorded)
	}
	deletions := len(b.recent) + more
	if deletions > settings.BrakeCount && deletions*100 > (size+len(b.recent))*settings.BrakePercent {
		return false
	}
	b.recent = append(b.recent, slices.Repeat([]time.Time{now}, more)...)
	return true
}

// Forecast returns what a running writer would decide, were these its set's records, of each owned Application
// that they do not give. Unless a record or the set's hold says otherwise, such an Application's row has just gone.
func Forecast(rules *Rules, records []desired.Record, summary desired.Summary, owned []Owned) map[desired.Key]Decision {
	l := NewLedger()
	for _, app := range owned {
		l.PutRecord(&desired.Record{Key: app.Key, State: desired.Removed}, 1)
	}
	for _, held := range rules.statusHold.Applications {
		if held.Reason == Unlisted {
			l.PutRecord(&desired.Record{Key: held.Key, State: desired.Unlisted}, 1)
		}
	}
	for _, record := range records {
		l.PutRecord(&record, 1)
	}
	l.PutSummary(summary, 2)
	l.brake.baseline = len(owned)
	l.Sweep(rules, owned, time.Time{})
	decisions := map[desired.Key]Decision{}
	for _, app := range owned {
		if !l.Wants(app.Key) {
			decisions[app.Key] = l.Decide(rules, app)
		}
	}
	return decisions
}
