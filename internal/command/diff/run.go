// Package diff says, field by field, what the writer would do to Applications, and prints that for people and for CI.
package diff

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/command/workspace"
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
	o.Compare(paths, o.Against)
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
	var deleted []*argo.Set
	if len(o.Against) > 0 {
		deleted, err = loadOtherSide(ctx, w, o.Against)
	} else if others := len(w.Store.Sets()) - len(w.Sets); others > 0 && o.FailOnDelete {
		fmt.Fprintf(o.ErrOrStderr(), "note: %d of the cluster's sets are in no file, and are taken to stay; "+
			"to see the deletion of a set, pass the earlier files with --against\n", others)
	}
	var changes []Change
	if err == nil {
		changes, err = forecast(ctx, w, deleted)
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
	matters := func(c Change) bool { return !o.FailOnDelete || c.Deletes() && !c.KeepsWorkloads }
	if err == nil && slices.ContainsFunc(changes, matters) {
		return command.ErrFindings
	}
	return err
}
