package explain

import (
	"fmt"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command/workspace"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/worker"
)

// rollout returns an Application's step and, from the status of the cluster's set, how far it and the rollout are.
func (e *explainer) rollout(result worker.Result, app desired.Key) (text string) {
	record, _ := workspace.Find(result, app)
	switch step := e.Rules(result.Set).StepOf(&record); step {
	case 0:
		return ""
	case argo.NoStep:
		return "no step fits its labels, so it is never synced"
	default:
		text = fmt.Sprintf("step %d of %d", step, len(result.Set.Spec.Strategy.Steps()))
	}
	live := e.InCluster(result.Set)
	if live == nil {
		return text
	}
	for _, entry := range live.Status.ApplicationStatus {
		if entry.Application == app.String() {
			text += fmt.Sprintf(", %s since %s", entry.Status, entry.LastTransitionTime.Local().Format(time.DateTime))
		}
	}
	if progress := live.Condition(argo.RolloutProgressing); progress.Status == "True" {
		text += "\n" + progress.Message
	}
	return text
}
