package workspace

import (
	"context"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/k8s"
	"github.com/deltaset/deltaset/worker"
)

// A Place is one namespace of one target.
type Place struct{ Target, Namespace string }

// Applications are those of one Place, by name.
type Applications struct {
	Ownership plan.Ownership
	ByName    map[string]*plan.Live
}

func (w *Workspace) list(ctx context.Context, place Place) (Applications, error) {
	if _, listed := w.Live[place]; !listed && w.Cluster != nil {
		live, ownership, err := w.Cluster.LiveApplications(ctx, w.Store, place.Target, place.Namespace)
		if err != nil {
			return Applications{}, err
		}
		w.Live[place] = Applications{plan.Ownership(ownership), live}
	}
	return w.Live[place], nil
}

// Rules returns how the writer would write a set.
func (w *Workspace) Rules(set *argo.Set) *plan.Rules { return plan.NewRules(set, w.settings) }

// Forecast returns what the writer would decide of the Applications that a set owns and no longer gives.
func (w *Workspace) Forecast(ctx context.Context, result worker.Result) (map[desired.Key]plan.Decision, error) {
	set := result.Set
	if w.forecasts[set] != nil {
		return w.forecasts[set], nil
	}
	for _, target := range append(k8s.Targets(w.Store, set.Namespace), "") {
		if _, err := w.list(ctx, Place{target, set.Namespace}); err != nil {
			return nil, err
		}
	}
	var owned []plan.Owned
	for place, apps := range w.Live {
		for name, live := range apps.ByName {
			key := desired.Key{Target: place.Target, Name: name}
			if place.Namespace == set.Namespace && apps.Ownership.Owns(set, live) {
				_, stillGiven := Find(result, key)
				byAnother := !stillGiven && w.Giver(set.Namespace, key) != nil
				owned = append(owned, plan.Owned{Key: key, Live: live, GivenByAnother: byAnother})
			}
		}
	}
	w.forecasts[set] = plan.Forecast(w.Rules(set), result.Records, result.Summary, owned)
	return w.forecasts[set], nil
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

// Seen returns an Application as the writer of a set would find it.
func (w *Workspace) Seen(ctx context.Context, set *argo.Set, key desired.Key) (plan.Seen, error) {
	apps, err := w.list(ctx, Place{key.Target, set.Namespace})
	seen := plan.Seen{Live: apps.ByName[key.Name], Ownership: apps.Ownership}
	for _, other := range w.Results {
		if other.Set != set && other.Set.Namespace == set.Namespace && apps.Ownership.Owns(other.Set, seen.Live) {
			decisions, err := w.Forecast(ctx, other)
			seen.Moving = decisions[key].Action == plan.Move
			return seen, err
		}
	}
	return seen, err
}
