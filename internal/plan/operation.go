package plan

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

// SpecIsWritten reports whether the set has nothing to change in an Application's spec, paused or not.
func (r *Rules) SpecIsWritten(record *desired.Record, seen Seen, now time.Time) bool {
	change, err := r.planUnpaused(record, seen, now)
	var patch struct{ Spec json.RawMessage }
	return err == nil && (change.None() || json.Unmarshal(change.Patch, &patch) == nil && patch.Spec == nil)
}

// A RolloutWrite starts an Application's sync, or has it refreshed.
type RolloutWrite struct {
	Key desired.Key
	// Live is the version that it holds for.
	Live    *Live
	Refresh bool
	// Step is that of a sync.
	Step int

	record *desired.Record
	change digest
}

// Patch returns the merge patch, or nil if a refresh has been asked for already.
func (w *RolloutWrite) Patch() ([]byte, error) {
	if w.Refresh && w.Live.Annotations[argo.RefreshApplicationAnnotation] != "" {
		return nil, nil
	} else if w.Refresh {
		annotations := map[string]string{argo.RefreshApplicationAnnotation: "normal"}
		return MetadataPatch(&w.Live.ObjectMeta, "annotations", annotations), nil
	}
	operation, err := w.operation()
	if err != nil {
		return nil, err
	}
	preconditions := map[string]any{"uid": w.Live.UID, "resourceVersion": w.Live.ResourceVersion}
	// As automated sync does. Argo CD merges the new state into the old, whose prune or values would then apply.
	status := map[string]any{"operationState": nil}
	return json.Marshal(map[string]any{"metadata": preconditions, "operation": operation, "status": status})
}

type syncOperation struct {
	InitiatedBy struct {
		Username  string `json:"username"`
		Automated bool   `json:"automated"`
	} `json:"initiatedBy"`
	Info  []operationInfo `json:"info"`
	Retry argo.Retry      `json:"retry"`
	Sync  struct {
		Prune       bool     `json:"prune,omitempty"`
		SyncOptions []string `json:"syncOptions,omitempty"`
		revisions
		rawSources
	} `json:"sync"`
}

// rawSources keeps the fields that deltaset does not know.
type rawSources struct {
	Source  json.RawMessage `json:"source,omitempty"`
	Sources json.RawMessage `json:"sources,omitempty"`
}

// operation is Argo CD's, pinned to what was compared. Unpinned, it would take whatever the branch holds when it runs.
func (w *RolloutWrite) operation() (op syncOperation, err error) {
	var generated argo.Application
	if err := json.Unmarshal(w.record.ApplicationJSON(), &generated); err != nil {
		return op, err
	}
	op.InitiatedBy.Username, op.InitiatedBy.Automated = "applicationset-controller", true
	op.Info = []operationInfo{
		{"Reason", "ApplicationSet RollingSync triggered a sync of this Application resource"},
		{changeInfo, w.change.String()},
	}
	op.Retry, op.Sync.Prune = argo.Retry{Limit: 5}, w.record.Rollout.Prune
	if policy := generated.Spec.SyncPolicy; policy != nil {
		if op.Sync.SyncOptions = policy.SyncOptions; policy.Retry != nil {
			op.Retry = *policy.Retry
		}
	}
	op.Retry.Refresh = op.Retry.Refresh && w.Step == 1 // a retry would move on to a commit that no step has proved

	var raw rawSources
	if err := json.Unmarshal(w.Live.Spec.Raw, &raw); err != nil {
		return op, err
	}
	spec, compared := w.Live.Spec.Decoded(), w.Live.progress.revisions
	if slices.ContainsFunc(spec.SyncedSources(), func(s argo.Source) bool { return withoutNulls(s) != s }) {
		raw = rawSources{} // this patch would drop them too, and so pin other values than were compared
	}
	if spec.SourceHydrator == nil && len(spec.Sources) > 0 {
		op.Sync.Sources, op.Sync.Revisions = raw.Sources, compared
		return op, nil
	}
	if len(compared) > 0 {
		op.Sync.Revision = compared[0]
	}
	if op.Sync.Source = raw.Source; spec.SourceHydrator != nil {
		op.Sync.Source, err = json.Marshal(spec.SyncedSources()[0])
	}
	return op, err
}
