package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md")

const referenceHead = `# Commands and flags

<!-- Generated: go test ./cmd/deltaset -run TestReference -update -->

The exit status is 0, 1 for findings or differences, and 2 for an error.

Every flag is also a variable: ´--data-dir´ is ´DELTASET_DATA_DIR´. Argo CD's flags keep its variables too, shown here
without the prefix ´ARGOCD_APPLICATIONSET_CONTROLLER_´ where they have it. A flag wins over deltaset's variable, and that over Argo CD's.
A command with ´--kubeconfig´ also takes kubectl's other connection flags, such as ´--server´, which have no variables.
`

func TestReference(t *testing.T) {
	const path = "../../docs/reference.md"
	page := &reference{shownFor: map[string]string{}}
	page.WriteString(strings.ReplaceAll(referenceHead, "´", "`"))
	page.stages()
	page.commands(newRoot())
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(page.String()), 0o600))
	}
	require.Equal(t, page.String(), read(t, path), "run: go test ./cmd/deltaset -run TestReference -update")
}

type reference struct {
	strings.Builder
	// shownFor has the first command of each flag's row, to which later ones only refer.
	shownFor map[string]string
}

func (r *reference) stages() {
	stages := stageCommands()
	r.WriteString("\n## serve, receiver, worker, writer\n\n")
	for _, stage := range stages {
		fmt.Fprintf(r, "- `%s`: %s.\n", "deltaset "+stage.Name(), stage.Short)
	}
	r.example(stages[0].Example)
	r.flags(stages[0])
	var idle []string
	for _, f := range idleFlags {
		idle = append(idle, "`--"+f.name+"`")
	}
	fmt.Fprintf(r, "\nThese flags of Argo CD, and their variables, are accepted and have no effect: %s.\n", strings.Join(idle, ", "))
}

func (r *reference) commands(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		isStage := slices.ContainsFunc(stageCommands(), func(stage *cobra.Command) bool { return stage.Name() == cmd.Name() })
		if cmd.Runnable() && !isStage {
			fmt.Fprintf(r, "\n## %s\n\n`%s`: %s.\n", strings.TrimPrefix(cmd.CommandPath(), "deltaset "), strings.TrimSuffix(cmd.UseLine(), " [flags]"), cmd.Short)
			long := strings.ReplaceAll(cmd.Long, howItIsReached, "See [how deltaset is reached](looking-inside.md#reaching-deltaset).")
			if long != "" {
				fmt.Fprintf(r, "\n%s\n", strings.TrimPrefix(long, cmd.Short+".\n"))
			}
			r.example(cmd.Example)
			r.flags(cmd)
		}
		r.commands(cmd)
	}
}

func (r *reference) example(text string) {
	if text != "" {
		fmt.Fprintf(r, "\n```sh%s\n```\n", strings.ReplaceAll("\n"+text, "\n  ", "\n"))
	}
}

func (r *reference) flags(cmd *cobra.Command) {
	var rows []string
	shared := map[string][]string{}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		code := func(text string) string { return strings.ReplaceAll("`"+text+"`", "``", "") }
		kind, usage := pflag.UnquoteUsage(f)
		name, value := strings.TrimSpace("--"+f.Name+" "+kind), f.DefValue
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		if slices.Contains([]string{"false", "0", "[]"}, value) {
			value = ""
		}
		row := fmt.Sprintf("| %s | %s | %s | %s |", code(name), code(value), strings.NewReplacer("|", `\|`, "*", `\*`).Replace(usage),
			code(strings.TrimPrefix(annotation(f, argoVariable), argoPrefix)))
		switch {
		case f.Hidden:
		case r.shownFor[row] != "" && f.Name != "output":
			shared[r.shownFor[row]] = append(shared[r.shownFor[row]], code("--"+f.Name))
		default:
			r.shownFor[row] = strings.TrimPrefix(cmd.CommandPath(), "deltaset ")
			rows = append(rows, row)
		}
	})
	if table := "\n| Flag | Default | Meaning | Argo CD's variable |\n|---|---|---|---|\n" + strings.Join(rows, "\n") + "\n"; len(rows) > 0 {
		if cmd.Name() != "serve" { // only the stages' flags have variables of Argo CD
			table = strings.NewReplacer(" Argo CD's variable |", "", "|---|\n", "|\n", "|  |\n", "|\n").Replace(table)
		}
		r.WriteString(table)
	}
	for _, first := range slices.Sorted(maps.Keys(shared)) {
		fmt.Fprintf(r, "\nAs for `%s`: %s.\n", first, strings.Join(shared[first], ", "))
	}
}
