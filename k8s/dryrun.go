package k8s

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

// differs notes what a dry run would do to the job's Application. The empty action is nothing.
func (j *job) differs(action string, patch []byte) {
	if !j.w.DryRun {
		return
	}
	j.w.mu.Lock()
	defer j.w.mu.Unlock()
	defer j.w.scheduleReview(j.s)
	if action == "" {
		delete(j.s.differences, j.key)
		return
	}
	if old := j.s.differences[j.key]; old == nil || old.action != action {
		j.s.differences[j.key] = &difference{action: action, since: time.Now()}
	}
	// Only the names of the fields are logged: their values may be secret.
	var changed map[string]any
	_ = json.Unmarshal(patch, &changed) // no patch, no fields
	j.s.differences[j.key].fields = slices.DeleteFunc(slices.Sorted(maps.Keys(tmpl.Flatten(changed))), func(field string) bool {
		return field == "metadata.uid" || field == "metadata.resourceVersion" || field == "metadata.name"
	})
}

func (w *writer) countDifferences(s *setState) {
	count := 0
	for key, d := range s.differences {
		if left := lasting - time.Since(d.since); left > 0 {
			w.reviews.AddAfter(s.uid, left)
			continue
		}
		if count++; !d.logged {
			d.logged = true
			w.Log.Warn().Str("set", s.set().Key()).Stringer("application", key).Strs("fields", d.fields).Msg("dry run: would " + d.action)
		}
	}
	w.Metrics.Differences.WithLabelValues(s.set().Namespace, s.set().Name).Set(float64(count))
}
