package explain

import (
	"cmp"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command/workspace"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/worker"
)

// rollout returns an Application's step and, from the status of the cluster's set, how far it and the rollout are.
func (e *explainer) rollout(result worker.Result, app desired.Key) (text string) {
	record, _ := workspace.Find(result, app)
	step, live := e.Rules(result.Set).StepOf(&record), cmp.Or(e.InCluster(result.Set), &argo.Set{})
	if step == 0 {
		return ""
	}
	var entry argo.RolloutEntry
	for _, shown := range live.Status.ApplicationStatus {
		if shown.Application == app.String() {
			entry = shown
		}
	}
	text = plan.DescribeStep(step, len(result.Set.Spec.Strategy.Steps()), entry)
	if progress := live.Condition(argo.RolloutProgressing); progress.Status == "True" && step != argo.NoStep {
		text += "\n" + progress.Message
	}
	return text
}
