// Package command has what the commands beneath it share.
package command

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/terminal"
	"github.com/deltaset/deltaset/queue"
)

// A Console is a command's standard streams.
type Console interface {
	InOrStdin() io.Reader
	OutOrStdout() io.Writer
	ErrOrStderr() io.Writer
}

var (
	// ErrFindings ends a command that has printed what it found wrong or different.
	ErrFindings = errors.New("see the findings")
	// ErrNoSets ends a command that was given nothing to work on.
	ErrNoSets = errors.New("found no ApplicationSet; name its file, a folder, or - for standard input")
)

// PrintJSON prints a value for people and programs alike.
func PrintJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// PrintField prints a text, unless it is empty, beside its label.
func PrintField(out io.Writer, label, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintf(out, "  %-12s %s\n", label, strings.TrimRight(terminal.Line(line), " "))
		label = ""
	}
}

// FirstNames joins at most so many names, and says how many more there are.
func FirstNames(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// LocalTime returns "" for the zero time.
func LocalTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(time.DateTime)
}

// VisitQueue opens the queue of a deltaset that is running or has stopped.
func VisitQueue(ctx context.Context, o queue.Options) (*queue.Queue, error) {
	o.Visit = true
	return queue.Open(ctx, o)
}
