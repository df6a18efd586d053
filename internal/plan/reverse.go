package plan

import (
	"cmp"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
)

// reverseStep returns the step of an Application whose set is being deleted. Those in no step count as step 0.
// ordered says that the set waits for it to be deleted: it is in a step, or must not be left to Kubernetes.
func (r *Rules) reverseStep(app Owned) (step int, ordered bool) {
	strategy, meta := r.Set.Spec.Strategy, &app.Live.ObjectMeta
	if r.Set.DeletionTimestamp == nil || !strategy.DeletesInReverse() || !r.MayDelete {
		return 0, false
	}
	step = max(strategy.StepOf(meta.Labels), 0)
	guarded := Paused(meta) || IsProtected(meta) || IsProtected(&r.Set.ObjectMeta)
	return step, step > 0 || guarded || app.Target != ""
}

// NextToDelete returns the Application for which a set with deletionOrder Reverse waits, if it is being deleted.
func (r *Rules) NextToDelete(owned []Owned) (next Owned, waits bool) {
	type candidate struct {
		Owned
		step int
	}
	var candidates []candidate
	for _, app := range owned {
		if step, ordered := r.reverseStep(app); ordered {
			candidates = append(candidates, candidate{app, step})
		}
	}
	if len(candidates) == 0 {
		return next, false
	}
	lastStepFirst := func(a, b candidate) int { return cmp.Or(b.step-a.step, a.Compare(b.Key)) }
	return slices.MinFunc(candidates, lastStepFirst).Owned, true
}

// DeletionCondition returns RolloutProgressing for a set that waits for the deletion of an Application.
func DeletionCondition(next Owned, decision Decision) argo.Condition {
	cause := "it is being deleted"
	switch decision.Reason {
	case SetPaused, ApplicationPaused:
		cause = "it or the set is paused; remove " + argo.PausedAnnotation
	case Protected:
		cause = "it or the set is protected; remove " + argo.ProtectedAnnotation
	case LaterSteps:
		cause = "a target is down, and may have Applications of a later step"
	}
	return progressing("ApplicationSet is deleting its Applications, last step first. %s: %s", next.Key, cause)
}
