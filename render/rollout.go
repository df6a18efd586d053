package render

import (
	"fmt"
	"maps"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

// strategy returns the set's, if it is heeded.
func (e *Evaluator) strategy() argo.Strategy {
	if !e.options.ProgressiveSyncs {
		return argo.Strategy{}
	}
	return e.set.Spec.Strategy
}

// prepareRollout turns an Application's automated sync off, if the set has steps. If not, it returns nil.
func (e *Evaluator) prepareRollout(app *argo.Application) *desired.Rollout {
	if len(e.strategy().Steps()) == 0 {
		return nil
	}
	rollout := &desired.Rollout{}
	if len(app.Metadata.Labels) > 0 { // an empty map would differ from the stored record's
		rollout.Labels = app.Metadata.Labels
	}
	app.Spec, rollout.Prune = app.Spec.WithoutAutomatedSync()
	return rollout
}

func (e *Evaluator) fitsNoStep(labels map[string]string) bool {
	return len(e.strategy().Steps()) > 0 && e.strategy().StepOf(labels) == argo.NoStep
}

// inNoStep has one warning for all such Applications, or none.
func inNoStep(unmatched map[desired.Key]bool) []argo.FieldError {
	if len(unmatched) == 0 {
		return nil
	}
	which := slices.MinFunc(slices.Collect(maps.Keys(unmatched)), desired.Key.Compare).String()
	if len(unmatched) > 1 {
		which += fmt.Sprintf(" and %d more", len(unmatched)-1)
	}
	return []argo.FieldError{{
		Field: "spec.strategy.rollingSync.steps",
		Message: "no step fits " + which + ", which will never be synced; " +
			"correct the labels, or add a last step with no matchExpressions",
	}}
}
