package workspace

import (
	"fmt"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
)

// PrintWarnings prints the sets' warnings, and what the command lacks beside. It returns an error if that is one.
func (w *Workspace) PrintWarnings() error {
	for _, object := range w.Objects {
		if suspect := object.Suspect(); suspect != nil && isSet(object) {
			w.say("%s:%d: warning: %s", object.File, suspect.Line, suspect.Cause)
		}
	}
	for _, result := range w.Results {
		for _, warning := range result.Summary.Warnings {
			w.say("%s: warning: %s", w.placeOf(result.Set, warning), warning)
		}
	}
	return w.printCommandGaps()
}

// PrintProblems prints the warnings and the errors, and returns an error if there are any of those.
// Call it once every side has been evaluated, since one side may be the only one to read a checkout.
func (w *Workspace) PrintProblems() error {
	err, failed := w.PrintWarnings(), 0
	for _, result := range w.Results {
		summary := result.Summary
		for _, problem := range summary.Problems {
			fmt.Fprintf(w.ErrOrStderr(), "%s: error: %s\n", w.placeOf(result.Set, problem.Message), problem.Message)
		}
		if more := summary.ProblemCount - len(summary.Problems); more > 0 {
			fmt.Fprintf(w.ErrOrStderr(), "%s: and %d more errors\n", w.placeOf(result.Set, ""), more)
		}
		failed += min(summary.ProblemCount, 1)
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d sets have errors, so the result is incomplete", failed, len(w.Results))
	}
	return err
}

// placeOf returns the file and line of the field that a message begins with, or else the set's name.
func (w *Workspace) placeOf(set *argo.Set, message string) string {
	field, _, _ := strings.Cut(message, ": ")
	if object := w.objectOf(set); object != nil {
		return fmt.Sprintf("%s:%d: %s", object.File, object.Line(field), set.Name)
	}
	return set.Key()
}
