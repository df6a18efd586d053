package diff

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/plan"
)

func TestColourIsOursAlone(t *testing.T) {
	var out strings.Builder
	PrintText(&out, []Change{{Action: Update, Namespace: "argocd", Name: "shop", Fields: []history.Field{{Path: "a\x1b[2J", Before: 1, After: 2}}}}, true)
	require.Equal(t, "\x1b[33m! update argocd/shop\x1b[0m\n"+
		"\x1b[31m- \"    a\\x1b[2J: 1\"\x1b[0m\n"+
		"\x1b[32m+ \"    a\\x1b[2J: 2\"\x1b[0m\n"+
		"0 to create, 1 to update, 0 to delete\n", out.String())
}

func everyAction() []Change {
	const twoSteps = "Rename the set in two steps."
	changes := []Change{
		{Action: Delete, Name: "a", Held: plan.Brake},
		{Action: Delete, Name: "b", Held: plan.SetPaused},
		{Action: Delete, Name: "c", Target: "eu", Waits: plan.RowsUnknown},
		{Action: Replace, Name: "d", ReplacedBy: []string{"d1", "d2"}},
		{Action: Replace, Name: "e", ReplacedBy: []string{"e1"}, KeepsWorkloads: true},
		{Action: Recreate, Name: "f", From: "old", Advice: twoSteps},
		{Action: Recreate, Name: "g", From: "old", Advice: twoSteps},
		{Action: Move, Name: "h", From: "old"},
		{Action: Update, Name: "i", Fields: []history.Field{field("spec.project", "x", "y")}},
		{Action: Create, Name: "j", Fields: []history.Field{field("spec.project", nil, "y")}},
	}
	for i := range changes {
		changes[i].Namespace, changes[i].Set = "argocd", "shop"
	}
	return changes
}

func TestTextTellsTheActionsApartAndEndsWithDeletions(t *testing.T) {
	changes := everyAction()
	for range 2 {
		var out strings.Builder
		PrintText(&out, changes, false)
		require.Equal(t, `! move argocd/h (set shop), from set old
! update argocd/i (set shop)
-     spec.project: "x"
+     spec.project: "y"
+ create argocd/j (set shop)
+     spec.project: "y"
- delete argocd/a (set shop), held: Brake
- delete argocd/b (set shop), held: SetPaused
- replace argocd/d (set shop), by d1 and d2
- replace argocd/e (set shop), by e1, workloads kept
- recreate argocd/f (set shop), from set old, deleted and made again
- recreate argocd/g (set shop), from set old, deleted and made again
- delete argocd/eu:c (set shop), waits: RowsUnknown
# argocd/f and 1 more: Rename the set in two steps.
`+Summary(changes)+"\n", out.String())
		slices.Reverse(changes)
	}
}

func TestSummaryCountsEveryApplicationThatGoes(t *testing.T) {
	for want, changes := range map[string][]Change{
		"0 to create, 0 to update, 0 to delete":                                     nil,
		"0 to create, 0 to update, 0 to delete, 1 to move":                          {{Action: Move}},
		"0 to create, 0 to update, 1 to delete; 1 paused":                           {{Action: Delete, Held: plan.ApplicationPaused}},
		"0 to create, 0 to update, 1 to delete (of which 1 deleted and made again)": {{Action: Recreate}},
		"1 to create, 0 to update, 1 to delete (of which 1 replaced)":               {{Action: Create}, {Action: Replace}},
		"1 to create, 1 to update, 7 to delete (of which 2 deleted and made again, 1 replaced, 1 replaced with workloads kept), 1 to move; 1 held for approval, 1 paused, 1 left waiting": everyAction(),
	} {
		require.Equal(t, want, Summary(changes))
	}
}
