package plan

import (
	"cmp"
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
	released, sizes, unrecorded := map[desired.Key]types.UID{}, map[string]int{}, map[string]int{}
	for _, app := range owned {
		if uid, passed := l.released[app.Key]; passed && uid == app.Live.UID {
			released[app.Key] = uid
			continue
		}
		isNew := l.brake.created[app.Key] && l.Wants(app.Key)
		if !app.Live.Terminating() && !isNew {
			sizes[app.Target]++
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
				unrecorded[app.Target]++
			}
		}
	}
	if !l.brake.admits(rules.settings, len(uncounted), sizes, unrecorded, now) {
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
