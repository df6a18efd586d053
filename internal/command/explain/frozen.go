package explain

import (
	"context"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command/workspace"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/worker"
)

// outcome returns what the writer would do with one of a set's Applications. It has no Set if nothing is known.
func (e *explainer) outcome(ctx context.Context, set *argo.Set, name desired.Key) (plan.Outcome, error) {
	outcomes, err := e.Forecast(ctx, set.Namespace)
	for _, o := range outcomes {
		if o.Key == name && o.Set.Set == set {
			return o, err
		}
	}
	return plan.Outcome{}, err
}

// whyUnwritten says what, if anything, keeps the writer from an Application that has rendered well.
func (e *explainer) whyUnwritten(ctx context.Context, result worker.Result, name desired.Key) string {
	set := result.Set
	apps, err := e.List(ctx, workspace.Place{Target: name.Target, Namespace: set.Namespace})
	live := apps.ByName[name.Name]
	owned := apps.Ownership.Owns(set, live)
	switch {
	case plan.Paused(&set.ObjectMeta):
		return plan.SetPaused.Words()
	case err != nil:
		return err.Error()
	case owned && plan.Paused(&live.ObjectMeta):
		return plan.ApplicationPaused.Words()
	case owned && live.Terminating():
		return plan.Terminating.Words()
	case owned && !e.Rules(set).MayUpdate:
		return plan.PolicyForbids + "updates"
	}
	e.needsEveryRow = e.needsEveryRow || live != nil && !owned
	switch o, _ := e.outcome(ctx, set, name); { // only this place matters
	case o.Err != nil:
		return o.Err.Error()
	case o.TakenBy != "":
		return "the set " + o.TakenBy + " gives it too, and takes it from this one"
	case o.Paused != "":
		return "it moves here once neither it nor the set that owns it is paused"
	}
	return ""
}

func (e *explainer) ownsOrHolds(ctx context.Context, set *argo.Set, name desired.Key) bool {
	// What cannot be listed is not known to be owned.
	apps, _ := e.List(ctx, workspace.Place{Target: name.Target, Namespace: set.Namespace})
	return apps.Ownership.Owns(set, apps.ByName[name.Name]) || plan.HoldOf(set).Lists(name)
}

// whyLeft says what the writer would decide of an Application that no row gives.
func (e *explainer) whyLeft(ctx context.Context, result worker.Result, name desired.Key) string {
	e.needsEveryRow = true
	o, err := e.outcome(ctx, result.Set, name)
	outcomes, _ := e.Forecast(ctx, result.Set.Namespace)
	taker := slices.IndexFunc(outcomes, func(o plan.Outcome) bool { return o.Key == name && o.From != "" })
	switch decision := o.Decision; {
	case taker >= 0 && outcomes[taker].Paused != "":
		return "no row gives it, and only a pause keeps it from moving to the set " + outcomes[taker].Set.Set.Name
	case taker >= 0:
		return "no row gives it, and it moves to the set " + outcomes[taker].Set.Set.Name
	case (decision.Action == plan.Held || o.Set == nil) && plan.HoldOf(result.Set).Lists(name):
		return "no row gives it, and its deletion waits for `deltaset approve`: " + plan.HoldOf(result.Set).Why
	case err != nil:
		return "no row gives it, and what becomes of it is not known: " + err.Error()
	case result.Summary.Unknown > 0:
		return "no row gives it now, but it stays while rows are unknown: " + result.Summary.Problems[0].Message
	case o.Set == nil:
		return "no row gives it any more, and the set owns no such Application in what was read"
	case decision.Action == plan.Held:
		return "no row gives it, and its deletion will be held for approval: " + string(decision.Reason)
	case decision.Action == plan.Move:
		return "no row gives it, and it is kept for the set " + o.GivenBy + ", which cannot write it yet"
	case decision.Action == plan.Stay || decision.Action == plan.DeleteAlone:
		return decision.Words()
	case decision.Reason == plan.Replaced:
		return "no row gives it, and it waits for the resources and health of " + strings.Join(o.ReplacedBy, ", ")
	}
	return "no row gives it any more, so it is due to be deleted once the set's other Applications are written"
}
