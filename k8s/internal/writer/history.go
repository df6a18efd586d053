package writer

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/plan"
)

const maxValueRunes, maxFieldsBytes = 2000, 128 << 10

// remember adds to the history. Either version of the Application may be nil.
func (w *writer) remember(entry history.Entry, before, after *plan.Live) {
	if w.DryRun {
		return
	}
	entry.Time = w.Clock.Now()
	w.Queue.Remember(entry.Set, func() []byte {
		redactor, size := w.Inputs.Redactor(), 0
		for _, field := range plan.Differences(before, after, before != nil && after != nil) {
			field = shortened(redactor, field)
			encoded, _ := json.Marshal(field) // it is decoded JSON
			if size += len(encoded); size > maxFieldsBytes {
				entry.FieldsOmitted++
			} else {
				entry.Fields = append(entry.Fields, field)
			}
		}
		encoded, _ := json.Marshal(entry)
		return encoded
	})
}

// shortened hides Secrets first, since part of one would no longer be found. Of long texts it keeps what differs.
func shortened(redactor *inputs.Redactor, field history.Field) history.Field {
	field.Before, field.After = redactor.Value(field.Before), redactor.Value(field.After)
	before, _ := field.Before.(string)
	after, _ := field.After.(string)
	if max(len(before), len(after)) <= maxValueRunes {
		return field
	}
	same := 0
	for line := range strings.Lines(before) {
		if !strings.HasSuffix(line, "\n") || !strings.HasPrefix(after[same:], line) {
			break
		}
		same += len(line)
	}
	cut := func(value any) any {
		text, isText := value.(string)
		if !isText {
			return value
		}
		kept := fmt.Sprintf("%.*s", maxValueRunes, text[same:])
		if len(kept) < len(text)-same {
			kept += "…"
		}
		if same > 0 {
			kept = "…\n" + kept
		}
		return kept
	}
	field.Before, field.After = cut(field.Before), cut(field.After)
	return field
}

// causeOf returns why an Application is written now, which need not be why its record changed.
func (w *writer) causeOf(s *setState, key desired.Key) history.Cause {
	entry, live := s.ledger.Entries[key], w.namespaceOf(s).Application(key)
	switch {
	case s.rules.Set.DeletionTimestamp != nil:
		return history.Cause{Trigger: desired.BySetDeletion}
	case entry.Record == nil && live != nil && live.CreationTimestamp.Time.Before(w.started):
		return history.Cause{Trigger: desired.ByStart}
	case entry.Record == nil || entry.Done:
		return history.Cause{Trigger: desired.ByDrift}
	}
	cause := history.CauseOf(entry.Record)
	if entry.Sequence <= w.earlierThrough && entry.State.Wanted() { // an earlier writer may have carried it out
		cause.Trigger = desired.ByStart
	}
	return cause
}

// rememberHolds follows a sweep, which had the hold before.
func (w *writer) rememberHolds(s *setState, before *plan.Hold, wasSwept bool) {
	hold := s.member().Hold()
	if hold.ID == before.ID && len(hold.Released) <= len(before.Released) {
		return
	}
	add := func(key desired.Key, action history.Action, detail string, cause history.Cause) {
		w.remember(history.Entry{
			Set: s.rules.Set.Key(), Application: key.String(), Action: action, Detail: detail, Cause: cause,
		}, nil, nil)
	}
	wasHeld, known := map[desired.Key]plan.Reason{}, before.Remembered()
	for _, app := range before.Applications {
		wasHeld[app.Key] = app.Reason
		if s.ledger.Wants(app.Key) {
			add(app.Key, history.Released, "its row is back", history.CauseOf(s.ledger.Entries[app.Key].Record))
		}
	}
	isUnlisted := !wasSwept && before.Count > len(before.Applications) // a status lists only the first
	for _, app := range hold.Applications {
		if reason, listed := wasHeld[app.Key]; reason != app.Reason && (listed || !isUnlisted) {
			add(app.Key, history.Held, app.Reason.Words(), w.causeOf(s, app.Key))
		}
	}
	for _, app := range hold.Released {
		if _, isKnown := known[app.Key]; wasHeld[app.Key] != "" || !isKnown && wasSwept {
			add(app.Key, history.Released, "", history.Cause{Trigger: desired.ByApproval})
		}
	}
}

// rememberCollected follows the end of an Application that the garbage collector took along with its set.
func (w *writer) rememberCollected(t *target, gone *plan.Live) {
	owner := t.ownerName(gone)
	_, wasDeleted := w.deletedSets[owner]
	if s := w.byName[owner]; s != nil {
		wasDeleted = s.rules.Set.DeletionTimestamp != nil && !s.rules.Set.Spec.Strategy.DeletesInReverse()
	}
	if wasDeleted && t.name == "" {
		w.remember(history.Entry{
			Set: owner.namespace + "/" + owner.name, Application: gone.Name, Action: history.Deleted,
			Detail: "by the garbage collector", Cause: history.Cause{Trigger: desired.BySetDeletion},
		}, gone, nil)
	}
}
