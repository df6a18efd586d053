package diff

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command/workspace"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/worker"
)

// loadOtherSide puts what other files hold or give in the cluster's place. It returns the sets that only they have.
func loadOtherSide(ctx context.Context, w *workspace.Workspace, against []string) (deleted []*argo.Set, err error) {
	before, err := openOtherSide(ctx, w, against)
	var apps []*plan.Live
	switch {
	case err != nil:
	case len(before.Sets) > 0: // among sets, an Application is one that somebody keeps by hand
		apps, err = givenApplications(before, w)
	default:
		apps, err = listedApplications(before, w)
	}
	if err != nil {
		return nil, fmt.Errorf("--against: %w", err)
	}
	// `render` prints no owners. Where some are given, as by `kubectl get`, an Application without one is kept by hand.
	hasOwners := slices.ContainsFunc(apps, func(app *plan.Live) bool { return len(app.OwnerReferences) > 0 })
	allKnown := !slices.ContainsFunc(w.Results, func(result worker.Result) bool { return !result.Summary.Known })
	w.Cluster = nil
	for _, app := range apps {
		key := desired.Key{Target: app.Annotations[argo.TargetAnnotation], Name: app.Name}
		place := workspace.Place{Target: key.Target, Namespace: app.Namespace}
		if w.Live[place].ByName == nil {
			w.Live[place] = plan.Applications{ByName: map[string]*plan.Live{}}
		}
		w.Live[place].ByName[app.Name], app.UID = app, cmp.Or(app.UID, types.UID(app.Name))
		if !hasOwners {
			app.Status.Resources = cmp.Or(app.Status.Resources, plan.SomeResources)
		}
		ownerName, _ := plan.Ownership("").Owner(app)
		owner := w.Set(app.Namespace, ownerName)
		if ownerName == "" {
			owner = w.Giver(app.Namespace, key) // which set it came from is not known, and so no difference
		}
		isListed := func(set *argo.Set) bool { return set.Namespace == app.Namespace && set.Name == ownerName }
		if owner != nil {
			app.OwnerReferences = []metav1.OwnerReference{plan.OwnerReference(owner)}
		} else if (ownerName != "" || !hasOwners && allKnown) && !slices.ContainsFunc(deleted, isListed) {
			nameOnly := &argo.Set{ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace, Name: ownerName}}
			deleted = append(deleted, cmp.Or(before.Set(app.Namespace, ownerName), nameOnly))
		}
	}
	return deleted, nil
}

func openOtherSide(ctx context.Context, w *workspace.Workspace, against []string) (_ *workspace.Workspace, err error) {
	var paths, repos []string
	for _, given := range against {
		if _, err := os.Stat(given); err != nil && strings.Contains(given, "=") {
			repos = append(repos, given)
		} else {
			paths = append(paths, given)
		}
	}
	before := new(*w)
	if len(paths) > 0 {
		w.Kube.Overrides.Context.Namespace = w.Store.Namespace
		before, err = workspace.Open(ctx, w.Options, paths, false)
	}
	if err == nil {
		err = before.Evaluate(ctx, repos...)
	}
	if err != nil {
		return nil, err
	}
	return before, before.PrintProblems()
}

func decode(encoded []byte) (*plan.Live, error) {
	app := &plan.Live{TypeMeta: metav1.TypeMeta{APIVersion: argo.APIVersion, Kind: argo.KindApplication}}
	return app, json.Unmarshal(encoded, app)
}

func listedApplications(before, after *workspace.Workspace) (apps []*plan.Live, err error) {
	for _, object := range before.Objects {
		if encoded, _ := object.MarshalJSON(); object.GetKind() == argo.KindApplication {
			app, decodeErr := decode(encoded)
			app.Namespace = cmp.Or(app.Namespace, after.Store.Namespace)
			apps, err = append(apps, app), errors.Join(err, decodeErr)
		}
	}
	return apps, err
}

// givenApplications returns what the other side's sets would have made. Each is taken to have workloads.
func givenApplications(before, after *workspace.Workspace) (apps []*plan.Live, err error) {
	type name struct {
		namespace string
		desired.Key
	}
	owners, warned := map[name]worker.Result{}, map[[2]*argo.Set]bool{}
	for _, result := range before.Results {
		for _, record := range result.Records {
			app := name{result.Set.Namespace, record.Key}
			other, isShared := owners[app]
			switch pair := [2]*argo.Set{other.Set, result.Set}; {
			case record.State != desired.Apply, isShared && slices.Contains(other.Set.TakesFrom(), result.Set.Name):
			case !isShared || slices.Contains(result.Set.TakesFrom(), other.Set.Name):
				owners[app] = result
			default:
				if risk(after, result.Set, record.Key) > risk(after, other.Set, record.Key) {
					owners[app] = result
				}
				if !warned[pair] {
					fmt.Fprintf(after.ErrOrStderr(), "warning: --against: %s and %s both give %s, and only the cluster "+
						"knows which owns it; the worse case is shown\n", other.Set.Name, result.Set.Name, record.Key)
				}
				warned[pair] = true
			}
		}
	}
	for app, owner := range owners {
		record, _ := workspace.Find(owner, app.Key)
		live, decodeErr := decode(record.Application)
		live.OwnerReferences = []metav1.OwnerReference{plan.OwnerReference(owner.Set)}
		live.Status.Resources = plan.SomeResources
		apps, err = append(apps, live), errors.Join(err, decodeErr)
	}
	return apps, err
}

// risk ranks what an Application has to fear from its owner: nothing, the end of its row, or the deletion of the set.
func risk(after *workspace.Workspace, owner *argo.Set, key desired.Key) int {
	i := slices.IndexFunc(after.Results, func(result worker.Result) bool { return result.Set.Key() == owner.Key() })
	if i < 0 {
		return 2
	}
	if _, gives := workspace.Find(after.Results[i], key); !gives {
		return 1
	}
	return 0
}
