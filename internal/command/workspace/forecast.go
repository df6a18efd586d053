package workspace

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/k8s"
	"github.com/deltaset/deltaset/worker"
)

// A Place is one namespace of one target.
type Place struct{ Target, Namespace string }

// List returns the Applications of a place.
func (w *Workspace) List(ctx context.Context, place Place) (plan.Applications, error) {
	if w.Cluster == nil {
		return w.Live[place], nil
	}
	listed := w.invocation().listed
	if _, done := listed[place]; !done {
		live, ownership, err := w.Cluster.LiveApplications(ctx, w.Store, place.Target, place.Namespace)
		if err != nil {
			return plan.Applications{}, err
		}
		listed[place] = plan.Applications{Ownership: plan.Ownership(ownership), ByName: live}
	}
	return listed[place], nil
}

// Rules returns how the writer would write a set.
func (w *Workspace) Rules(set *argo.Set) *plan.Rules { return plan.NewRules(set, w.settings) }

// Forecast returns what the writer would do in a namespace, from which some sets may be deleted.
// After an error, the outcomes are those of the places that could be listed.
func (w *Workspace) Forecast(ctx context.Context, namespace string, deleted ...*argo.Set) ([]plan.Outcome, error) {
	sets, names := w.evaluations(namespace), append(k8s.Targets(w.Store, namespace), "")
	for _, set := range sets {
		for _, record := range set.Records {
			names = append(names, record.Target)
		}
	}
	for place := range w.Live {
		names = append(names, place.Target)
	}
	var err error
	targets := map[string]plan.Applications{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		apps, listErr := w.List(ctx, Place{name, namespace})
		targets[name], err = apps, cmp.Or(err, listErr)
	}
	if outcomes := w.forecasts[namespace]; outcomes != nil {
		return outcomes, err
	}
	for _, set := range deleted {
		sets = append(sets, plan.Evaluation{Rules: w.Rules(set), Deleted: true})
	}
	outcomes := plan.Forecast(sets, targets, time.Now())
	if slices.ContainsFunc(outcomes, func(o plan.Outcome) bool { return !o.Given || o.Err != nil || o.From != "" }) {
		others, othersErr := w.evaluateOthers(ctx, namespace, deleted)
		if err = cmp.Or(err, othersErr); len(others) > 0 {
			outcomes = plan.Forecast(append(sets, others...), targets, time.Now())
		}
	}
	w.forecasts[namespace] = outcomes
	return outcomes, err
}

func (w *Workspace) evaluations(namespace string) (sets []plan.Evaluation) {
	for _, result := range w.Results {
		if set := result.Set; set.Namespace == namespace {
			unchanged := w.Cluster != nil && w.isUnchanged(set) && !w.readsCheckout(&result)
			sets = append(sets, plan.Evaluation{
				Rules: w.Rules(set), Records: result.Records, Summary: result.Summary, Unchanged: unchanged,
			})
		}
	}
	return sets
}

// evaluateOthers evaluates the cluster's sets that no file stands for, since they may take or let go of an Application.
func (w *Workspace) evaluateOthers(ctx context.Context, namespace string, gone []*argo.Set) ([]plan.Evaluation, error) {
	others := *w
	others.Sets = slices.DeleteFunc(w.Store.Sets(), func(set *argo.Set) bool {
		isGone := slices.ContainsFunc(gone, func(other *argo.Set) bool { return other.Name == set.Name })
		return set.Namespace != namespace || isGone || w.Set(set.Namespace, set.Name) != nil
	})
	if len(others.Sets) == 0 {
		return nil, nil
	}
	if err := others.Evaluate(ctx); err != nil {
		return nil, err
	}
	for _, result := range others.Results {
		if !result.Summary.Known {
			w.say("warning: rows of the cluster's set %s are unknown here, so a move to or from it may not be shown",
				result.Set.Key())
		}
	}
	return others.evaluations(namespace), nil
}

// Set returns one of Sets, or nil.
func (w *Workspace) Set(namespace, name string) *argo.Set {
	for _, set := range w.Sets {
		if set.Namespace == namespace && set.Name == name {
			return set
		}
	}
	return nil
}

// Giver returns the first set that gives an Application, or nil.
func (w *Workspace) Giver(namespace string, key desired.Key) *argo.Set {
	for _, result := range w.Results {
		if _, gives := Find(result, key); gives && result.Set.Namespace == namespace {
			return result.Set
		}
	}
	return nil
}

// Find returns a set's record of an Application.
func Find(result worker.Result, key desired.Key) (desired.Record, bool) {
	if i, found := slices.BinarySearchFunc(result.Records, key, desired.Record.Compare); found {
		return result.Records[i], true
	}
	return desired.Record{}, false
}
