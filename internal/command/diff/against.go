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

// againstFiles compares with what other files hold or give, as if a cluster held that.
func againstFiles(ctx context.Context, w *workspace.Workspace, against []string) ([]Change, error) {
	before, apps, err := otherSide(ctx, w, against)
	if err != nil {
		return nil, fmt.Errorf("--against: %w", err)
	}
	// `render` prints no owners. Where some are given, as by `kubectl get`, an Application without one is kept by hand.
	hasOwners := slices.ContainsFunc(apps, func(app *plan.Live) bool { return len(app.OwnerReferences) > 0 })
	allKnown := !slices.ContainsFunc(w.Results, func(result worker.Result) bool { return !result.Summary.Known })
	var ofRemovedSets []Change
	w.Cluster = nil
	for _, app := range apps {
		key := desired.Key{Target: app.Annotations[argo.TargetAnnotation], Name: app.Name}
		place := workspace.Place{Target: key.Target, Namespace: app.Namespace}
		if w.Live[place].ByName == nil {
			w.Live[place] = workspace.Applications{ByName: map[string]*plan.Live{}}
		}
		w.Live[place].ByName[app.Name] = app
		owner := &argo.Set{ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace}}
		owner.Name, _ = plan.Ownership("").Owner(app)
		stays := slices.ContainsFunc(w.Sets, func(set *argo.Set) bool { return set.Key() == owner.Key() })
		if giver := w.Giver(app.Namespace, key); giver != nil { // which set it came from is no difference
			app.OwnerReferences = []metav1.OwnerReference{plan.OwnerReference(giver)}
		} else if !stays && allKnown && (owner.Name != "" || !hasOwners) {
			rules := w.Rules(cmp.Or(before.Store.Set(owner.Namespace, owner.Name), owner))
			situation := plan.Situation{Owned: plan.Owned{Live: app}, SetDeleted: true, Collectable: key.Target == ""}
			ofRemovedSets = appendDeletion(ofRemovedSets, rules, key, rules.Decide(situation))
		}
	}
	slices.SortFunc(ofRemovedSets, byName)
	changes, err := compareSets(ctx, w)
	return append(changes, ofRemovedSets...), err
}

// otherSide returns the Applications that --against holds or gives.
func otherSide(
	ctx context.Context, w *workspace.Workspace, against []string,
) (before *workspace.Workspace, apps []*plan.Live, err error) {
	var paths, repos []string
	for _, given := range against {
		if _, err := os.Stat(given); err != nil && strings.Contains(given, "=") {
			repos = append(repos, given)
		} else {
			paths = append(paths, given)
		}
	}
	before = new(*w)
	if len(paths) > 0 {
		w.Kube.Overrides.Context.Namespace = w.Store.Namespace
		before, err = workspace.Open(ctx, w.Options, paths, false)
	}
	if err == nil {
		err = before.Evaluate(ctx, repos...)
	}
	if err != nil {
		return nil, nil, err
	}
	add := func(encoded []byte, owners ...metav1.OwnerReference) {
		app := &plan.Live{TypeMeta: metav1.TypeMeta{APIVersion: argo.APIVersion, Kind: argo.KindApplication}}
		err = errors.Join(err, json.Unmarshal(encoded, app))
		app.UID, app.OwnerReferences = types.UID(app.Name), append(app.OwnerReferences, owners...)
		apps = append(apps, app)
	}
	for _, object := range before.Objects {
		// Among sets, an Application is one that somebody keeps by hand.
		if encoded, _ := object.MarshalJSON(); object.GetKind() == argo.KindApplication && len(before.Sets) == 0 {
			add(encoded)
		}
	}
	for _, result := range before.Results {
		for _, record := range result.Records {
			if record.State == desired.Apply {
				add(record.Application, plan.OwnerReference(result.Set))
			}
		}
	}
	return before, apps, errors.Join(err, before.PrintProblems())
}
