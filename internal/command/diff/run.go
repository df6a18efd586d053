// Package diff says, field by field, what the writer would do to Applications, and prints that for people and for CI.
package diff

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/command/workspace"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/terminal"
)

// Options are the flags of `deltaset diff`.
type Options struct {
	workspace.Options
	Against      []string
	FailOnDelete bool
}

// Run prints what would change, and returns command.ErrFindings if anything that matters would.
func Run(ctx context.Context, o *Options, paths []string, format string) error {
	w, err := workspace.Open(ctx, &o.Options, paths, len(o.Against) == 0)
	if err != nil {
		return err
	}
	if len(w.Sets) == 0 && len(o.Against) == 0 {
		return command.ErrNoSets
	}
	if err := w.Evaluate(ctx); err != nil {
		return err
	}
	var changes []Change
	if len(o.Against) == 0 {
		changes, err = compareSets(ctx, w)
	} else {
		changes, err = againstFiles(ctx, w, o.Against)
	}
	err = errors.Join(err, w.PrintProblems())
	switch out := o.OutOrStdout(); {
	case err != nil && len(changes) == 0:
	case format == "json":
		err = errors.Join(err, command.PrintJSON(out, append([]Change{}, changes...)))
	case format == "markdown":
		PrintMarkdown(out, changes)
	default:
		PrintText(out, changes, terminal.Is(out) && os.Getenv("NO_COLOR") == "")
	}
	if err == nil && slices.ContainsFunc(changes, func(c Change) bool { return !o.FailOnDelete || c.Action == Delete }) {
		return command.ErrFindings
	}
	return err
}

func compareSets(ctx context.Context, w *workspace.Workspace) (changes []Change, err error) {
	for _, result := range w.Results {
		set, rules := result.Set, w.Rules(result.Set)
		for _, record := range result.Records {
			seen, listErr := w.Seen(ctx, set, record.Key)
			if listErr != nil {
				return nil, listErr
			}
			change, planErr := write(rules, record, seen)
			if planErr != nil {
				err = errors.Join(err, fmt.Errorf("%s: %s: %w", set.Name, record.Key, planErr))
			}
			changes = append(changes, change...)
		}
		decisions, listErr := w.Forecast(ctx, result)
		if listErr != nil {
			return nil, listErr
		}
		written := len(changes)
		for key, decision := range decisions {
			changes = appendDeletion(changes, rules, key, decision)
		}
		slices.SortFunc(changes[written:], byName)
	}
	return changes, err
}

func newChange(action string, set *argo.Set, key desired.Key, f []Field) Change {
	return Change{Action: action, Set: set.Name, Namespace: set.Namespace, Name: key.Name, Target: key.Target, Fields: f}
}

// write returns no change or one.
func write(rules *plan.Rules, record desired.Record, seen plan.Seen) ([]Change, error) {
	if record.State != desired.Apply {
		return nil, nil
	}
	change, err := rules.Plan(&record, seen, time.Now())
	if err != nil || change.None() {
		return nil, err
	}
	if change.Create != nil {
		change.Create.OwnerReferences = nil
		encoded, _ := json.Marshal(change.Create)
		return []Change{newChange(Create, rules.Set, record.Key, fields(nil, encoded))}, nil
	}
	before, _ := json.Marshal(seen.Live)
	after, err := jsonpatch.MergePatch(before, change.Patch)
	return []Change{newChange(Update, rules.Set, record.Key, fields(before, after))}, err
}

func appendDeletion(changes []Change, rules *plan.Rules, key desired.Key, decision plan.Decision) []Change {
	switch change := newChange(Delete, rules.Set, key, nil); {
	// What a pause keeps back is shown, since taking the pause off will look like no change of rows.
	case decision.Action == plan.Held, decision.Reason == plan.SetPaused && rules.MayDelete:
		change.Held = decision.Reason
		return append(changes, change)
	case decision.Action == plan.Delete, decision.Action == plan.Collect:
		return append(changes, change)
	}
	return changes
}

func byName(a, b Change) int {
	return slices.Compare([]string{a.Target, a.Namespace, a.Name}, []string{b.Target, b.Namespace, b.Name})
}
