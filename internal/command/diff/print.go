package diff

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

// marks are those of a unified diff. Every line starts with one, or with # if it is a remark.
var marks = map[string]string{Create: "+", Update: "!", Move: "!", Replace: "-", Delete: "-", Recreate: "-"}

// Summary counts the changes in words. "To delete" counts every Application that would go, whatever comes after it.
func Summary(changes []Change) string {
	count := func(matches func(Change) bool) (n int) {
		for _, c := range changes {
			if matches(c) {
				n++
			}
		}
		return n
	}
	action := func(action string) int { return count(func(c Change) bool { return c.Action == action }) }
	kept := count(func(c Change) bool { return c.Action == Replace && c.KeepsWorkloads })
	deletions := tallies(
		tally{action(Recreate), "deleted and made again"},
		tally{action(Replace) - kept, "replaced"},
		tally{kept, "replaced with workloads kept"})
	states := tallies(
		tally{count(func(c Change) bool { return c.Held != "" && !c.Paused() }), "held for approval"},
		tally{count(Change.Paused), "paused"},
		tally{count(func(c Change) bool { return c.Waits != "" }), "left waiting"})
	return fmt.Sprintf("%d to create, %d to update, %d to delete", action(Create), action(Update), count(Change.Deletes)) +
		optional(" (of which %s)", deletions) +
		optional(", %s", tallies(tally{action(Move), "to move"})) +
		optional("; %s", states)
}

type tally struct {
	count int
	what  string
}

// tallies lists those that are not zero.
func tallies(all ...tally) string {
	var words []string
	for _, t := range all {
		if t.count > 0 {
			words = append(words, fmt.Sprint(t.count, " ", t.what))
		}
	}
	return strings.Join(words, ", ")
}

// optional formats a value, unless it is empty.
func optional(format, value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf(format, value)
}

// PrintText prints the changes for a terminal or a log. Deletions come last, since the end is what stays in view.
func PrintText(out io.Writer, changes []Change, colour bool) {
	printLine := func(line string) {
		line = printable(line)
		if code := map[byte]int{'-': 31, '+': 32, '!': 33}[line[0]]; colour && code != 0 {
			line = fmt.Sprintf("\x1b[%dm%s\x1b[0m", code, line)
		}
		fmt.Fprintln(out, line)
	}
	deletions, others := inOrder(changes)
	for _, c := range slices.Concat(others, deletions) {
		printLine(title(c))
		for _, field := range c.Fields {
			for _, line := range field.Lines() {
				printLine(line)
			}
		}
	}
	for _, line := range advice(slices.Concat(others, deletions)) {
		printLine("# " + line)
	}
	fmt.Fprintln(out, Summary(changes))
}

// inOrder parts the deletions from the other changes, and sorts each by set and name.
func inOrder(changes []Change) (deletions, others []Change) {
	sorted := slices.SortedFunc(slices.Values(changes), func(a, b Change) int {
		return cmp.Or(
			cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Set, b.Set),
			cmp.Compare(a.Target, b.Target), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Action, b.Action))
	})
	for _, c := range sorted {
		if c.Deletes() {
			deletions = append(deletions, c)
		} else {
			others = append(others, c)
		}
	}
	return deletions, others
}

func shownName(c Change) string { return desired.Key{Target: c.Target, Name: c.Name}.String() }

func title(c Change) string { return heading(c, c.Namespace+"/"+shownName(c)) }

// heading says what the change does to its subject, which is one Application or several.
func heading(c Change, subject string) string {
	line := marks[c.Action] + " " + c.Action + " " + subject +
		optional(" (set %s)", c.Set) +
		optional(", from set %s", c.From) +
		optional(", by %s", strings.Join(c.ReplacedBy, " and "))
	if c.Step > 0 {
		line += fmt.Sprint(", step ", c.Step)
	} else if c.Step == argo.NoStep {
		line += ", in no step: never synced"
	}
	if c.Action == Recreate {
		line += ", deleted and made again"
	}
	if c.KeepsWorkloads {
		line += ", workloads kept"
	}
	return line + optional(", waits: %s", string(c.Waits)) + optional(", held: %s", string(c.Held))
}

// advice returns each distinct sentence once, with the Applications that it is about.
func advice(changes []Change) (sentences []string) {
	for _, group := range groupBy(changes, func(c Change) string { return c.Advice }) {
		if c := group[0]; c.Advice != "" {
			sentences = append(sentences, andMore(c.Namespace+"/"+shownName(c), len(group)-1)+": "+c.Advice)
		}
	}
	return sentences
}

func andMore(name string, more int) string {
	return name + optional(" and %s", tallies(tally{more, "more"}))
}

// groupBy keeps the order of the items, and gives the groups in the order of their first.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, found := index[k]; !found {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// printable quotes what follows the mark if need be, so that no value starts a line or holds a control character.
func printable(line string) string {
	if strings.ContainsFunc(line, unicode.IsControl) {
		return line[:2] + strconv.Quote(line[2:])
	}
	return line
}
