package diff

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command/workspace"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
)

// forecast puts the writer's decisions into words, for the workspace's sets and for those that are deleted.
func forecast(ctx context.Context, w *workspace.Workspace, deleted []*argo.Set) (changes []Change, err error) {
	var namespaces []string
	for _, set := range slices.Concat(w.Sets, deleted) {
		namespaces = append(namespaces, set.Namespace)
	}
	for _, namespace := range slices.Compact(slices.Sorted(slices.Values(namespaces))) {
		here := slices.DeleteFunc(slices.Clone(deleted), func(set *argo.Set) bool { return set.Namespace != namespace })
		outcomes, listErr := w.Forecast(ctx, namespace, here...)
		if listErr != nil {
			return nil, listErr
		}
		// The cluster's other sets count only where they take from these.
		outcomes = slices.DeleteFunc(slices.Clone(outcomes), func(o plan.Outcome) bool {
			set := o.Set.Set
			return w.Set(namespace, set.Name) == nil && !slices.Contains(here, set) && w.Set(namespace, o.From) == nil
		})
		changes = append(changes, describe(outcomes)...)
		for _, o := range outcomes {
			if o.Err != nil {
				err = errors.Join(err, fmt.Errorf("%s: %s: %w", o.Set.Set.Name, o.Key, o.Err))
			}
		}
	}
	return changes, err
}

// describe has one Change for each Application of which anything becomes, and one for each write that is paused.
func describe(outcomes []plan.Outcome) (changes []Change) {
	written, goesWithSet := map[desired.Key]bool{}, map[desired.Key]plan.Outcome{}
	for _, o := range outcomes {
		if o.Decision.Reason == plan.SetDeleted && o.Decision.Action != plan.Disown {
			goesWithSet[o.Key] = o
		}
	}
	for _, o := range outcomes {
		if o.After != nil && o.Paused == "" && !written[o.Key] {
			changes, written[o.Key] = append(changes, write(o, goesWithSet[o.Key])), true
		}
	}
	for _, o := range outcomes {
		if o.After == nil || o.Paused == "" {
			continue
		}
		if deletion := goesWithSet[o.Key]; deletion.Set != nil && !written[o.Key] { // a pause does not save the old one
			gone := removal(deletion)
			gone.Advice = renameAdvice(o.Set.Set.Name, gone.Set)
			changes = append(changes, gone)
		}
		changes, written[o.Key] = append(changes, write(o, plan.Outcome{})), true
	}
	for _, o := range outcomes {
		if o.Given || written[o.Key] {
			continue
		}
		if c := removal(o); c.Action != "" {
			changes = append(changes, c)
		}
	}
	return changes
}

func newChange(action string, o plan.Outcome) Change {
	return Change{Action: action, Set: o.Set.Set.Name, Namespace: o.Set.Set.Namespace, Name: o.Name, Target: o.Target}
}

// write is given the earlier deletion of the same Application, or the zero Outcome.
func write(o, deletion plan.Outcome) Change {
	c, before, showOwners := newChange(Create, o), o.Before, false
	switch {
	case deletion.Set != nil:
		c.Action, c.From, before = Recreate, deletion.Set.Set.Name, deletion.Before
		c.Advice = renameAdvice(c.Set, c.From)
	case o.From != "":
		c.Action, c.From = Move, o.From
	case before != nil:
		c.Action, showOwners = Update, true
	}
	if c.Advice == "" && before != nil && !before.Spec.Decoded().SyncsAutomatically() &&
		o.After.Spec.Decoded().SyncsAutomatically() {
		c.Advice = "Automated sync is turned on, so Argo CD syncs whatever is OutOfSync at once, in no order of steps."
	}
	c.Step = o.Step
	c.Held, c.Fields = o.Paused, plan.Differences(before, o.After, showOwners)
	return c
}

func renameAdvice(to, from string) string {
	return fmt.Sprintf("Kubernetes deletes a set's Applications with it, and their workloads too. To keep them, "+
		"take two steps: add the set %s with the annotation %s: %s, and delete %[3]s only once it owns nothing.",
		to, argo.TakesFromAnnotation, from)
}

// removal has no Action for an Application that simply stays.
func removal(o plan.Outcome) Change {
	c, decision, set := newChange(Delete, o), o.Decision, &o.Set.Set.ObjectMeta
	switch {
	case decision.Action == plan.Move:
		c.Action, c.Set, c.From, c.Waits = Move, o.GivenBy, c.Set, plan.WritesPending
	case decision.Action == plan.Held:
		c.Held = decision.Reason
	// What a pause keeps back is shown, since taking the pause off will look like no change of rows.
	case decision.Reason.IsPause() && o.Set.MayDelete:
		c.Held = decision.Reason
	case decision.Action == plan.Wait:
		c.Waits = decision.Reason
	case decision.Action == plan.Collect && (plan.IsProtected(set) || plan.Paused(set)):
		c.Advice = "The set " + c.Set + " is protected or paused. Only the chart's admission policy can refuse to delete it."
	case decision.Action == plan.Stay, decision.Action == plan.Disown:
		return Change{}
	}
	if len(o.ReplacedBy) > 0 {
		c.Action, c.ReplacedBy, c.KeepsWorkloads = Replace, o.ReplacedBy, decision.Action == plan.DeleteAlone
	}
	if decision == (plan.Decision{Action: plan.Wait, Reason: plan.Replaced}) {
		c.Advice = "A replaced Application waits for the new one. Its workloads stay if the new one lists them all, " +
			"and are deleted if it lists none and is healthy. Otherwise the deletion is held."
	}
	return c
}
