// Package status says how the sets of a running deltaset are doing, and where its quota goes.
package status

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/command/running"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/terminal"
	"github.com/deltaset/deltaset/internal/web/api"
)

// Sets prints the status of all sets, or of those of one name. It returns command.ErrFindings if a person is needed.
func Sets(ctx context.Context, out io.Writer, way running.Way, name string, asJSON bool) error {
	status, err := running.Ask(ctx, way, func(c api.Client) (inspect.Status, error) { return c.Status(ctx, name) })
	switch {
	case err != nil:
		return err
	case asJSON:
		err = command.PrintJSON(out, status)
	default:
		err = printSets(out, status)
	}
	if status.NeedPerson > 0 || status.Missing.Any() {
		return cmp.Or(err, command.ErrFindings)
	}
	return err
}

func printSets(out io.Writer, status inspect.Status) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SET\tAPPLICATIONS\tHEALTH")
	for _, set := range status.Sets {
		count := fmt.Sprint(set.Applications)
		if status.Missing.Writer {
			count = "?"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", set.Name, count, set.Health)
	}
	err := table.Flush()
	for _, set := range status.Sets {
		if len(set.Concerns)+len(set.Steps) > 0 {
			fmt.Fprintf(out, "\n%s\n", set.Name)
		}
		for _, concern := range set.Concerns {
			command.PrintField(out, string(concern.Kind), concern.Message)
			command.PrintField(out, "  since", command.LocalTime(concern.Since))
			command.PrintField(out, "  next", strings.TrimSpace(concern.Next+" "+concern.Command))
		}
		for i, step := range set.Steps {
			command.PrintField(out, fmt.Sprint("step ", i+1),
				fmt.Sprintf("%d of %d finished, %d under way", step.Finished, step.Applications, step.UnderWay))
		}
	}
	printMissing(out, status.Missing)
	fmt.Fprintf(out, "\nSets that need a person: %d of %d\n", status.NeedPerson, status.Total)
	return err
}

func printMissing(out io.Writer, missing inspect.Missing) {
	for _, sentence := range missing.Sentences() {
		fmt.Fprintf(out, "\nThis is incomplete: %s.\n", sentence)
	}
}

// Quotas returns command.ErrFindings if a stage has not said what it has spent.
func Quotas(ctx context.Context, out io.Writer, way running.Way, asJSON bool) error {
	quotas, err := running.Ask(ctx, way, func(c api.Client) (inspect.Quotas, error) { return c.Quotas(ctx) })
	switch {
	case err != nil:
		return err
	case asJSON:
		err = command.PrintJSON(out, quotas)
	default:
		err = printQuotas(out, quotas)
	}
	if quotas.Missing.Any() {
		return cmp.Or(err, command.ErrFindings)
	}
	return err
}

func printQuotas(out io.Writer, quotas inspect.Quotas) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, quota := range quotas.Quotas {
		left := fmt.Sprint(quota.Remaining)
		if quota.Limit > 0 {
			left += fmt.Sprint(" of ", quota.Limit)
		}
		left += " left as of " + command.LocalTime(quota.AsOf) + ", reset at " + command.LocalTime(quota.Reset)
		if quota.AsOf.IsZero() {
			left = "the forge names no quota"
		}
		fmt.Fprintf(table, "%s: %s\n", terminal.Line(quota.Name()), left)
		if len(quota.Spent) > 0 {
			fmt.Fprintln(table, "  LAST HOUR\tSETS\tCAUSE")
		}
		for _, spent := range quota.Spent {
			fmt.Fprintf(table, "  %d\t%s\t%s\n", spent.Amount, cmp.Or(spent.Sets, "-"), spent.Trigger)
		}
	}
	if len(quotas.Quotas) == 0 && !quotas.Missing.Any() {
		fmt.Fprintln(table, "No forge's API has been asked.")
	}
	printMissing(table, quotas.Missing)
	return table.Flush()
}
