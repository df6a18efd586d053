package main

import (
	"context"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/worker"
)

// owned returns the set's live Application of that name, or nil if it has none or no cluster can tell.
func (e explainer) owned(ctx context.Context, set *argo.Set, name desired.Key) *plan.Live {
	if e.cluster == nil {
		return nil
	}
	place, err := e.live(ctx, placeName{name.Target, set.Namespace})
	if err != nil || !place.Hub.Owns(set, place.Live[name.Name]) {
		return nil
	}
	return place.Live[name.Name]
}

func whyPaused(set *argo.Set, live *plan.Live) string {
	switch {
	case plan.Paused(&set.ObjectMeta):
		return "the set has the annotation " + argo.PausedAnnotation
	case live != nil && plan.Paused(&live.ObjectMeta):
		return "the live Application has the annotation " + argo.PausedAnnotation
	case live != nil && live.Terminating():
		return "the live Application is being deleted, and waits for its finalizers"
	}
	return ""
}

// whyUnwritten says what, if anything, keeps the writer from an Application that has rendered well.
func (e explainer) whyUnwritten(ctx context.Context, result worker.Result, name desired.Key) string {
	rules, owned := plan.NewRules(result.Set, e.settings), e.owned(ctx, result.Set, name)
	if why := whyPaused(result.Set, owned); why != "" || e.cluster == nil {
		return why
	}
	if owned != nil && !rules.MayUpdate {
		return "--policy or spec.syncPolicy.applicationsSync forbids updates"
	}
	place, err := e.live(ctx, placeName{name.Target, result.Set.Namespace})
	if i := slices.IndexFunc(result.Records, func(record desired.Record) bool { return record.Key == name }); i >= 0 && err == nil {
		_, err = rules.Plan(&result.Records[i], place.Live[name.Name], place.Hub)
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func isHeld(set *argo.Set, name desired.Key) bool {
	hold := plan.HoldOf(set)
	_, names := hold.Describe()
	return hold.Count > 0 && slices.Contains(names, name.String())
}

// whyLeft says why an Application that no row gives is still there.
func (e explainer) whyLeft(ctx context.Context, result worker.Result, name desired.Key) string {
	switch paused := whyPaused(result.Set, e.owned(ctx, result.Set, name)); {
	case isHeld(result.Set, name):
		why, _ := plan.HoldOf(result.Set).Describe()
		return "no row gives it, and its deletion waits for `deltaset approve`: " + why
	case result.Summary.Unknown > 0:
		return "no row gives it now, but it stays while rows are unknown: " + result.Summary.Problems[0].Message
	case paused != "":
		return "no row gives it, but " + paused
	case !plan.NewRules(result.Set, e.settings).MayDelete:
		return "no row gives it, but --policy or spec.syncPolicy.applicationsSync forbids deletions"
	}
	return "no row gives it any more, so it is due to be deleted once the set's other Applications are written"
}
