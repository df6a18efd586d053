// Package command has what the commands beneath it share.
package command

import (
	"context"
	"encoding/json"
	"errors"
	"io"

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

// VisitQueue opens the queue of a deltaset that is running or has stopped.
func VisitQueue(ctx context.Context, o queue.Options) (*queue.Queue, error) {
	o.Visit = true
	return queue.Open(ctx, o)
}
