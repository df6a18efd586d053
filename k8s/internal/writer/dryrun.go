package writer

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/tmpl"
)

// lasting is how long Argo CD's controller gets to make the same change before a difference counts.
const lasting = 10 * time.Second

// A difference is a write that a dry run left out.
type difference struct {
	action string
	fields []string
	since  time.Time
	logged bool
}

// differs records what a dry run would do to the job's Application. The empty action is nothing.
func (j *job) differs(action string, patch []byte) {
	if !j.w.DryRun {
		return
	}
	j.w.mu.Lock()
	defer j.w.mu.Unlock()
	defer j.w.scheduleStatus(j.s)
	if action == "" {
		delete(j.s.differences, j.key)
		return
	}
	if old := j.s.differences[j.key]; old == nil || old.action != action {
		j.s.differences[j.key] = &difference{action: action, since: j.w.Clock.Now()}
	}
	// Only the names of the fields are logged: their values may be secret.
	var changed map[string]any
	_ = json.Unmarshal(patch, &changed) // no patch, no fields
	fields := slices.Sorted(maps.Keys(tmpl.Flatten(changed)))
	j.s.differences[j.key].fields = slices.DeleteFunc(fields, func(field string) bool {
		return field == "metadata.uid" || field == "metadata.resourceVersion" || field == "metadata.name"
	})
}

func (w *writer) lastingDifferences(s *setState) (count int) {
	for key, d := range s.differences {
		if left := lasting - w.Clock.Since(d.since); left > 0 {
			w.statusAfter(s, left)
			continue
		}
		if !d.logged {
			w.Log.Warn().Str("set", s.rules.Set.Key()).Stringer("application", key).Strs("fields", d.fields).
				Msg("dry run: would " + d.action)
		}
		d.logged, count = true, count+1
	}
	return count
}
