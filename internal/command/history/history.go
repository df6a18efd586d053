// Package history lists what deltaset has done to Applications, and why.
package history

import (
	"context"
	"fmt"
	"io"

	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/command/running"
	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/terminal"
)

// Options are the flags of `deltaset history`.
type Options struct {
	history.Query
	Limit int
	JSON  bool
}

// Run prints the newest entries, oldest first.
func Run(ctx context.Context, console command.Console, way running.Way, o Options) error {
	connection, err := way.Open(ctx)
	if err != nil {
		return err
	}
	defer connection.Close()
	entries, more, err := connection.History(ctx, o.Query, o.Limit)
	if err != nil {
		return err
	}
	if more {
		fmt.Fprintf(console.ErrOrStderr(), "note: these are the newest %d; --limit 0 shows all\n", o.Limit)
	}
	out := console.OutOrStdout()
	if o.JSON {
		return command.PrintJSON(out, inspect.History{Entries: append([]history.Entry{}, entries...)})
	}
	for _, entry := range entries {
		printEntry(out, entry, o.Application != "")
	}
	if len(entries) == 0 {
		fmt.Fprintln(out, "No such write is recorded. --history-age and --history-size say how long one is kept.")
	}
	return nil
}

// printEntry shows the whole of a created or deleted Application only if it was asked for.
func printEntry(out io.Writer, entry history.Entry, isNamed bool) {
	fmt.Fprintln(out, command.LocalTime(entry.Time), entry.Action, terminal.Line(entry.Application), "of", entry.Set)
	command.PrintField(out, "cause", entry.Cause.String())
	command.PrintField(out, "detail", entry.Detail)
	if !isNamed && (entry.Action == history.Created || entry.Action == history.Deleted) {
		return
	}
	for _, field := range entry.Fields {
		for _, line := range field.Lines() {
			fmt.Fprintln(out, " ", terminal.Line(line))
		}
	}
	if entry.FieldsOmitted > 0 {
		fmt.Fprintln(out, "  fields that were not kept:", entry.FieldsOmitted)
	}
}
