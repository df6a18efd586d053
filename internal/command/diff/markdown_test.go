package diff

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/plan"
)

func markdownOf(changes []Change) string {
	var out strings.Builder
	PrintMarkdown(&out, changes)
	return out.String()
}

// fleetOf returns changes whose names have 25 characters.
func field(path string, before, after any) history.Field {
	return history.Field{Path: path, Before: before, After: after}
}

func fleetOf(action string, n int, fieldsOf func(i int, name string) []history.Field) (changes []Change) {
	for i := range n {
		c := Change{Action: action, Set: "shop", Namespace: "argocd", Name: fmt.Sprintf("%.4s-payments-europe-%04d", action, i)}
		if fieldsOf != nil {
			c.Fields = fieldsOf(i, c.Name)
		}
		changes = append(changes, c)
	}
	return changes
}

func requireNamed(t *testing.T, text string, changes []Change) {
	t.Helper()
	for _, c := range changes {
		require.Contains(t, text, c.Name)
	}
}

func TestMarkdownTellsTheActionsApartAndStartsWithDeletions(t *testing.T) {
	require.Equal(t, "**"+Summary(nil)+"**\n", markdownOf(nil))
	require.Equal(t, "**"+Summary(everyAction())+"**\n\n```diff\n"+`- delete argocd/a (set shop), held: Brake

- delete argocd/b (set shop), held: SetPaused

- replace argocd/d (set shop), by d1 and d2

- replace argocd/e (set shop), by e1, workloads kept

- recreate 2 Applications in argocd (set shop), from set old, deleted and made again
-   f g

- delete argocd/eu:c (set shop), waits: RowsUnknown

# argocd/f and 1 more: Rename the set in two steps.

! move argocd/h (set shop), from set old

! update argocd/i (set shop)
-     spec.project: "x"
+     spec.project: "y"

+ create argocd/j (set shop)
+     spec.project: "y"
`+"```\n", markdownOf(everyAction()))
}

func TestMarkdownPairsReplacementsWithTheirSuccessors(t *testing.T) {
	changes := fleetOf(Replace, 2000, nil)
	for i := range changes {
		changes[i].ReplacedBy = []string{fmt.Sprint("new-", i)}
	}
	require.Contains(t, markdownOf(changes[:2]), changes[0].Name+" (by new-0) "+changes[1].Name+" (by new-1)\n")
	require.Contains(t, markdownOf(changes), "Left out: 2000 name(s) of replacements.")
}

func TestMarkdownShowsEqualChangesOnce(t *testing.T) {
	changes := fleetOf(Update, 200, func(i int, _ string) []history.Field {
		return []history.Field{field("spec.project", "old", map[bool]string{false: "usual", true: "odd"}[i == 150])}
	})
	text := markdownOf(changes)
	requireNamed(t, text, changes)
	require.Equal(t, 1, strings.Count(text, `"usual"`))
	require.Contains(t, text, "! update 199 Applications in argocd (set shop)\n")
	require.Contains(t, text, changes[150].Name+" (set shop)\n-     spec.project: \"old\"\n+     spec.project: \"odd\"\n")
	require.NotContains(t, text, "Left out")
}

func TestMarkdownFoldsValuesThatDifferByRow(t *testing.T) {
	template := func(i int, name string) []history.Field {
		return []history.Field{field("metadata.labels.app", nil, name), field("spec.project", nil, "shared"), field("spec.destination.name", nil, []string{"eu", "us", "us", "us"}[i%4])}
	}
	changes := fleetOf(Create, 200, template)
	text := markdownOf(changes)
	requireNamed(t, text, changes)
	require.Equal(t, 1, strings.Count(text, `"shared"`))
	require.Equal(t, examples, strings.Count(text, "metadata.labels.app"))
	require.Contains(t, text, "200 different values, such as:")
	require.Contains(t, text, `"us"  # `+changes[1].Name+" and 149 more\n+     spec.destination.name: \"eu\"")
	require.Contains(t, text, "Left out: 197 field change(s). `-o text` or `-o json` has it all.")

	require.Equal(t, 10, strings.Count(markdownOf(changes[:10]), "metadata.labels.app"), "a short page is shown whole")
}

func TestMarkdownShowsWhatChangedInAHugeValue(t *testing.T) {
	var lines strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&lines, "service%05d: {tag: 1.0.0}\n", i)
	}
	values, long := lines.String(), strings.Repeat("é", 250_000)
	for name, c := range map[string]struct {
		before, after any
		want          string
		cut           bool
	}{
		"one line of many": {values, strings.Replace(values, "12345: {tag: 1", "12345: {tag: 2", 1), "values:\n#       service12344: {tag: 1.0.0}\n-       service12345: {tag: 1.0.0}\n+       service12345: {tag: 2.0.0}\n\n", false},
		"every line":       {values[:27_000], strings.ReplaceAll(values[:27_000], "1.0.0", "2.0.0"), "+       service00000: {tag: 2.0.0}\n", true},
		"a new value":      {nil, values, "+       service00000: {tag: 1.0.0}\n", true},
		"a single line":    {long + "old" + long, long + "new" + long, "énewé", true},
	} {
		t.Run(name, func(t *testing.T) {
			text := markdownOf(fleetOf(Update, 2, func(i int, _ string) []history.Field {
				return [][]history.Field{{field("spec.source.helm.values", c.before, c.after)}, {field("spec.project", "old", "new")}}[i]
			}))
			require.Less(t, len(text), 10_000)
			require.True(t, utf8.ValidString(text))
			require.Contains(t, text, c.want)
			require.Contains(t, text, `spec.project: "new"`)
			require.Equal(t, c.cut, strings.Contains(text, "Left out: 1 long value(s) in part."))
		})
	}
}

func TestMarkdownCutsValuesThenFieldsThenNames(t *testing.T) {
	unalike := func(_ int, name string) []history.Field {
		return []history.Field{field("labels."+name, nil, strings.Repeat("x", 900))}
	}
	for n, want := range map[int]string{
		150:  "Left out: 150 long value(s) in part.",
		1000: "Left out: 1000 field change(s).",
		3000: "Left out: 2000 name(s) of Applications that are not deleted, 3000 field change(s).",
	} {
		require.Contains(t, markdownOf(fleetOf(Update, n, unalike)), want)
	}
}

func TestMarkdownNeverCutsDeletions(t *testing.T) {
	others := fleetOf(Create, 50, nil)
	fitting := fleetOf(Delete, 2300, nil)
	for i := range fitting {
		fitting[i].Set = fmt.Sprint("set-", i)
	}
	text := markdownOf(slices.Concat(others, fitting))
	require.LessOrEqual(t, len(text), markdownLimit)
	requireNamed(t, text, fitting)
	require.Contains(t, text, "Left out: 2300 set(s) and state(s) of deletions, 50 name(s)")

	tooMany := fleetOf(Delete, 2400, nil)
	text = markdownOf(slices.Concat(others, tooMany))
	requireNamed(t, text, tooMany)
	require.Contains(t, text[:200], "The 2400 deletions alone are too long for a comment, so all else is left out.")
	require.NotContains(t, text, others[0].Name)
}

func randomChanges(r *rand.Rand, n int) (changes []Change) {
	hostile := []string{"```", "\n```\n@all", "\r```\r", "~~~", "<img src=x>", "@team", "[a](b)", "\x1b[2J", "é世", "a: b\nc: d\n", " "}
	text := func() string {
		repeats := 1 + r.IntN(3)
		if r.IntN(n) == 0 {
			repeats = r.IntN(5000)
		}
		return strings.Repeat(hostile[r.IntN(len(hostile))], repeats)
	}
	rarely := func(value string) string { return map[int]string{0: value}[r.IntN(20)] }
	actions := []string{Create, Update, Move, Replace, Delete, Recreate}[r.IntN(3):]
	if n > 2000 { // enough deletions to pass the limit
		actions = []string{Move, Replace, Delete, Recreate}
	}
	sets, paths := 1<<r.IntN(10), 1<<r.IntN(6)
	for i := range n {
		c := Change{
			Action: actions[r.IntN(len(actions))], Namespace: fmt.Sprint("team-", r.IntN(2)), Set: fmt.Sprint("set-", r.IntN(sets), rarely("\n```")),
			Name: fmt.Sprintf("app-%04d-%s%s", i, strings.Repeat("x", r.IntN(40)), rarely("\n```\n@all")),
			From: rarely(text()), Advice: rarely(text()), Held: plan.Reason(rarely("Brake")), Waits: plan.Reason(rarely("RowsUnknown")),
		}
		if c.Action == Replace {
			c.ReplacedBy = []string{text()}
		}
		for j := range r.IntN(3) {
			c.Fields = append(c.Fields, field(fmt.Sprint(j, r.IntN(paths), rarely(text())), []any{nil, 1.5, text()}[r.IntN(3)], text()))
		}
		changes = append(changes, c)
	}
	return changes
}

func TestMarkdownOfRandomChanges(t *testing.T) {
	number := regexp.MustCompile(`app-\d{4}`)
	outcomes := map[string]int{}
	for seed, n := range append(slices.Repeat([]int{3, 10, 30, 150}, 4), 1500, 3000) {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		changes := randomChanges(r, n)
		text := markdownOf(changes)
		r.Shuffle(len(changes), func(i, j int) { changes[i], changes[j] = changes[j], changes[i] })
		require.True(t, text == markdownOf(changes), "seed %d: the order of the changes shows", seed)
		require.True(t, utf8.ValidString(text), "seed %d", seed)

		head, rest, _ := strings.Cut(text, "\n```diff\n")
		fenced, tail, closed := strings.Cut(rest, "\n```\n")
		require.True(t, closed, "seed %d", seed)
		require.Regexp(t, "^([\\w\\s*,;:.()]|`-o \\w+`)*$", head+tail, "seed %d: users' text is outside the fence", seed)
		for line := range strings.SplitSeq(fenced, "\n") {
			require.True(t, line == "" || strings.Contains("+-!#", line[:1]) && !strings.ContainsFunc(line, unicode.IsControl), "seed %d: %q", seed, line)
		}

		unnamed, needed := map[string]bool{}, 1000 // for the summary and the headings
		for _, c := range changes {
			if c.Deletes() {
				unnamed[number.FindString(c.Name)] = true
				needed += len(c.Name) + 4
			}
		}
		deleted := maps.Clone(unnamed)
		for _, name := range number.FindAllString(fenced, -1) {
			require.True(t, deleted[name] || len(unnamed) == 0, "seed %d: %s comes before a deletion", seed, name)
			delete(unnamed, name)
		}
		require.Empty(t, unnamed, "seed %d", seed)

		switch {
		case len(text) > markdownLimit:
			require.Greater(t, needed, markdownLimit, "seed %d: the deletions fit", seed)
			require.Contains(t, head, "too long for a comment", "seed %d", seed)
			outcomes["too long"]++
		case tail != "":
			outcomes["cut"]++
		default:
			outcomes["whole"]++
		}
	}
	require.Len(t, outcomes, 3, "the seeds must reach every outcome: %v", outcomes)
}
