package explain

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command/workspace"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/worker"
)

const policyForbids = "--policy or spec.syncPolicy.applicationsSync forbids "

// obstacles says what stays in the writer's way.
var obstacles = map[plan.Reason]string{
	plan.SetPaused:         "the set has the annotation " + argo.PausedAnnotation,
	plan.ApplicationPaused: "the live Application has the annotation " + argo.PausedAnnotation,
	plan.Terminating:       "the live Application is being deleted, and waits for its finalizers",
	plan.Policy:            policyForbids + "deletions",
}

// whyUnwritten says what, if anything, keeps the writer from an Application that has rendered well.
func (e *explainer) whyUnwritten(ctx context.Context, result worker.Result, name desired.Key) string {
	rules := e.Rules(result.Set)
	seen, err := e.Seen(ctx, result.Set, name)
	owned := seen.Ownership.Owns(result.Set, seen.Live)
	e.needsEveryRow = e.needsEveryRow || seen.Live != nil && !owned
	switch {
	case plan.Paused(&result.Set.ObjectMeta):
		return obstacles[plan.SetPaused]
	case owned && plan.Paused(&seen.Live.ObjectMeta):
		return obstacles[plan.ApplicationPaused]
	case owned && seen.Live.Terminating():
		return obstacles[plan.Terminating]
	case owned && !rules.MayUpdate:
		return policyForbids + "updates"
	}
	if record, found := workspace.Find(result, name); found && err == nil {
		_, err = rules.Plan(&record, seen, time.Now())
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func isHeld(set *argo.Set, name desired.Key) bool {
	return slices.ContainsFunc(plan.HoldOf(set).Applications, func(h plan.HeldApplication) bool { return h.Key == name })
}

func (e *explainer) ownsOrHolds(ctx context.Context, set *argo.Set, name desired.Key) bool {
	seen, _ := e.Seen(ctx, set, name) // what cannot be listed is not known to be owned
	return seen.Ownership.Owns(set, seen.Live) || isHeld(set, name)
}

// whyLeft says what the writer would decide of an Application that no row gives.
func (e *explainer) whyLeft(ctx context.Context, result worker.Result, name desired.Key) string {
	e.needsEveryRow = true
	decisions, err := e.Forecast(ctx, result)
	decision, isLive := decisions[name]
	if !isLive {
		unseen := plan.Owned{Key: name, Live: &plan.Live{ObjectMeta: metav1.ObjectMeta{UID: "unseen"}}}
		decision = plan.Forecast(e.Rules(result.Set), result.Records, result.Summary, []plan.Owned{unseen})[name]
	}
	switch {
	case decision.Action == plan.Held && isHeld(result.Set, name):
		return "no row gives it, and its deletion waits for `deltaset approve`: " + plan.HoldOf(result.Set).Why
	case err != nil:
		return "no row gives it, and what becomes of it is not known: " + err.Error()
	case decision.Action == plan.Held:
		return "no row gives it, and its deletion will be held for approval: " + string(decision.Reason)
	case decision.Action == plan.Wait && result.Summary.Unknown > 0:
		return "no row gives it now, but it stays while rows are unknown: " + result.Summary.Problems[0].Message
	case decision.Action == plan.Move:
		return "no row gives it, and it moves to the set " + e.Giver(result.Set.Namespace, name).Name
	case decision.Action == plan.Stay:
		return "no row gives it, but " + obstacles[decision.Reason]
	}
	return "no row gives it any more, so it is due to be deleted once the set's other Applications are written"
}
