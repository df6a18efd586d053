package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command/diff"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/k8s"
	"github.com/deltaset/deltaset/worker"
)

type diffOptions struct {
	evaluateOptions
	policy       policyOptions
	against      []string
	failOnDelete bool
	output       *choice
}

func diffCommand() *cobra.Command {
	var o diffOptions
	cmd := &cobra.Command{
		Use:   "diff [FILE...]",
		Short: "Show what would be created, updated and deleted",
		Long: `Compare what the sets in the files give with the cluster's Applications or, with --against, with other files.
With no files, compare every set in the cluster, under the settings in argocd-cmd-params-cm.
The exit status is 0 for no difference, 1 for differences, and 2 for an error.`,
		Example: `  deltaset diff
  deltaset diff sets/ --against ../main/sets/ -o markdown
  deltaset diff sets/ --repo https://github.com/acme/fleet=. --against https://github.com/acme/fleet=../main`,
		RunE: o.run,
	}
	o.addFlags(cmd.Flags())
	o.policy.addFlags(cmd.Flags())
	o.output = addOutputFlag(cmd.Flags(), "text", "json", "markdown")
	cmd.Flags().StringArrayVar(&o.against, "against", nil, "Compare with the sets and Applications in this file or folder, or with URL=DIR, another checkout of a repository")
	cmd.Flags().BoolVar(&o.failOnDelete, "fail-on-delete", false, "Exit with 1 only if something would be deleted")
	return cmd
}

func (o *diffOptions) run(cmd *cobra.Command, paths []string) error {
	w, err := o.open(cmd, paths, len(o.against) == 0)
	settings, policyErr := o.policy.settings()
	if err = errors.Join(err, policyErr); err != nil {
		return err
	}
	if len(w.sets) == 0 && len(o.against) == 0 {
		return errNoSets
	}
	results, err := o.evaluate(cmd.Context(), w, o.repos, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	var changes []diff.Change
	if len(o.against) == 0 {
		changes, err = againstCluster(cmd.Context(), w, results, settings)
	} else {
		changes, err = o.againstFiles(cmd, w, results, settings)
	}
	if err = errors.Join(err, w.printProblems(cmd.ErrOrStderr(), results)); err != nil && len(changes) == 0 {
		return err
	}
	switch out := cmd.OutOrStdout(); o.output.value {
	case "json":
		err = errors.Join(err, printJSON(out, append([]diff.Change{}, changes...)))
	case "markdown":
		diff.PrintMarkdown(out, changes)
	default:
		diff.PrintText(out, changes, isTerminal(out) && os.Getenv("NO_COLOR") == "")
	}
	if err == nil && slices.ContainsFunc(changes, func(c diff.Change) bool { return !o.failOnDelete || c.Action == diff.Delete }) {
		return errFindings
	}
	return err
}

func targetsOf(result worker.Result, others ...string) []string {
	for _, record := range result.Records {
		others = append(others, record.Target)
	}
	return slices.Compact(slices.Sorted(slices.Values(append(others, ""))))
}

func againstCluster(ctx context.Context, w workspace, results []worker.Result, settings plan.Settings) (changes []diff.Change, err error) {
	for _, result := range results {
		for _, target := range targetsOf(result, k8s.Targets(w.store, result.Set.Namespace)...) {
			place, listErr := w.live(ctx, placeName{target, result.Set.Namespace})
			if listErr != nil {
				return nil, listErr
			}
			more, planErr := diff.Set(plan.NewRules(result.Set, settings), result.Records, result.Summary.Known, place)
			changes, err = append(changes, more...), errors.Join(err, planErr)
		}
	}
	return changes, err
}

func (o *diffOptions) againstFiles(cmd *cobra.Command, w workspace, results []worker.Result, settings plan.Settings) (changes []diff.Change, err error) {
	places, err := o.otherSide(cmd, w)
	if err != nil {
		return nil, err
	}
	// `render` prints no owners. Where some are given, as by `kubectl get`, an Application without one is kept by hand.
	allKnown, hasOwners := true, false
	for _, live := range places {
		for _, app := range live {
			hasOwners = hasOwners || len(app.OwnerReferences) > 0
		}
	}
	for _, result := range results {
		allKnown = allKnown && result.Summary.Known
		for _, target := range targetsOf(result) {
			// Which set an Application came from is no difference.
			live, taken := places[placeName{target, result.Set.Namespace}], map[string]*plan.Live{}
			for _, record := range result.Records {
				if app := live[record.Name]; app != nil && record.Target == target {
					app.OwnerReferences, taken[app.Name] = []metav1.OwnerReference{plan.OwnerReference(result.Set)}, app
					delete(live, app.Name)
				}
			}
			more, planErr := diff.Set(plan.NewRules(result.Set, settings), result.Records, false, diff.Place{Target: target, Live: taken})
			changes, err = append(changes, more...), errors.Join(err, planErr)
		}
	}
	byName := func(a, b placeName) int { return strings.Compare(a.target+"/"+a.namespace, b.target+"/"+b.namespace) }
	for _, place := range slices.SortedFunc(maps.Keys(places), byName) {
		for _, name := range slices.Sorted(maps.Keys(places[place])) {
			owner, _ := plan.Hub("").Owner(places[place][name])
			set := w.store.Set(place.namespace, owner)
			if allKnown && (owner != "" || !hasOwners) && (set == nil || plan.NewRules(set, settings).Deletable(places[place][name])) {
				changes = append(changes, diff.Change{Action: diff.Delete, Set: owner, Namespace: place.namespace, Name: name, Target: place.target})
			}
		}
	}
	return changes, err
}

// otherSide returns the Applications that --against holds or gives.
func (o *diffOptions) otherSide(cmd *cobra.Command, w workspace) (map[placeName]map[string]*plan.Live, error) {
	var paths, repos []string
	for _, against := range o.against {
		if _, err := os.Stat(against); err != nil && strings.Contains(against, "=") {
			repos = append(repos, against)
		} else {
			paths = append(paths, against)
		}
	}
	if len(paths) > 0 {
		o.kube.overrides.Context.Namespace = w.store.Namespace
		var err error
		if w, err = o.open(cmd, paths, false); err != nil {
			return nil, err
		}
	}
	results, err := o.evaluate(cmd.Context(), w, append(slices.Clone(o.repos), repos...), cmd.ErrOrStderr())
	if err == nil {
		err = w.printProblems(cmd.ErrOrStderr(), results)
	}
	if err != nil {
		return nil, fmt.Errorf("--against: %w", err)
	}
	places := map[placeName]map[string]*plan.Live{}
	add := func(encoded []byte, owners ...metav1.OwnerReference) {
		app := &plan.Live{}
		err = errors.Join(err, json.Unmarshal(encoded, app))
		name := placeName{app.Annotations[argo.TargetAnnotation], app.Namespace}
		if app.APIVersion, app.Kind, app.OwnerReferences = argo.APIVersion, argo.KindApplication, append(app.OwnerReferences, owners...); places[name] == nil {
			places[name] = map[string]*plan.Live{}
		}
		places[name][app.Name] = app
	}
	for _, object := range w.objects {
		// Among sets, an Application is one that somebody keeps by hand.
		if encoded, _ := object.MarshalJSON(); object.GetKind() == argo.KindApplication && len(w.sets) == 0 {
			add(encoded)
		}
	}
	for _, result := range results {
		for _, record := range result.Records {
			if record.State == desired.Apply {
				add(record.Application, plan.OwnerReference(result.Set))
			}
		}
	}
	return places, err
}
