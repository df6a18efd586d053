// Command deltaset turns Argo CD ApplicationSets into Applications, doing work in proportion to what changed.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/deltaset/deltaset/internal/command"
)

// version is set by a release build.
var version string

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	if os.Getenv("GOGC") == "" {
		go paceGC(ctx)
	}
	os.Exit(execute(ctx, newRoot()))
}

// execute returns the exit status: 0, 1 for findings, and 2 for an error.
func execute(ctx context.Context, root *cobra.Command) int {
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, command.ErrFindings):
		return 1
	default:
		root.PrintErrln("deltaset:", err)
		return 2
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:     "deltaset",
		Short:   "Turn Argo CD ApplicationSets into Applications, one change at a time",
		Version: buildVersion(), SilenceUsage: true, SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return readEnvironment(cmd.Flags()) },
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(stageCommands()...)
	root.AddCommand(renderCommand(), validateCommand(), diffCommand(), explainCommand(), clustersCommand(),
		statusCommand(), historyCommand(), uiCommand(), eventsCommand(), replayCommand(),
		approveCommand(), appCommand(), doctorCommand(), demoCommand())
	return root
}

func buildVersion() string {
	if info, known := debug.ReadBuildInfo(); known && version == "" {
		return info.Main.Version
	}
	return version
}
