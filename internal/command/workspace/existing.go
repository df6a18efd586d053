package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/manifest"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/k8s"
	"github.com/deltaset/deltaset/worker"
)

// existing is the Applications in a set's namespace, as the controller has left them.
type existing struct {
	// byKey is nil where they are not known.
	byKey map[desired.Key]*plan.Live
	// ungiven are those of the set that no set gives, in order.
	ungiven []desired.Key
}

// existingFor takes them from the cluster, or from a side that holds Applications and no set.
func (w *Workspace) existingFor(ctx context.Context, result *worker.Result) (found existing, err error) {
	set := result.Set
	add := func(key desired.Key, live *plan.Live, owned bool) {
		found.byKey[key] = live
		if owned && w.Giver(set.Namespace, key) == nil {
			found.ungiven = append(found.ungiven, key)
		}
	}
	if w.Cluster != nil {
		found.byKey = map[desired.Key]*plan.Live{}
		for _, target := range append(k8s.Targets(w.Store, set.Namespace), "") {
			apps, err := w.List(ctx, Place{target, set.Namespace})
			if err != nil {
				return existing{}, err
			}
			for name, live := range apps.ByName {
				add(desired.Key{Target: target, Name: name}, live, apps.Ownership.Owns(set, live))
			}
		}
	} else if saved := w.savedApplications(); len(saved) > 0 {
		found.byKey = map[desired.Key]*plan.Live{}
		for _, object := range saved {
			live := &plan.Live{}
			encoded, _ := object.MarshalJSON() // it was decoded from JSON
			if json.Unmarshal(encoded, live) == nil && cmp.Or(live.Namespace, w.Store.Namespace) == set.Namespace {
				owned := len(live.OwnerReferences) == 0 || plan.Ownership("").Owns(set, live) // `render` prints no owners
				add(desired.Key{Target: live.Annotations[argo.TargetAnnotation], Name: live.Name}, live, owned)
			}
		}
	}
	slices.SortFunc(found.ungiven, desired.Key.Compare)
	return found, nil
}

func (w *Workspace) savedApplications() []manifest.Object {
	sides := w.sides()
	if len(sides) < 2 || slices.ContainsFunc(sides[1], isSet) {
		return nil
	}
	return only(sides[1], func(object manifest.Object) bool { return object.GetKind() == argo.KindApplication })
}
