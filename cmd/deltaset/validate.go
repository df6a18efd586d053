package main

import (
	"github.com/spf13/cobra"

	"github.com/deltaset/deltaset/internal/command/validate"
)

func validateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate FILE...",
		Short: "Check sets offline, and give the file and line of each fault",
		Long:  "Check the sets in files, folders or standard input (-) offline. The exit status is 1 if there are errors.",
		Args:  needsArgument("name a file, a folder, or - for standard input"),
	}
	var o validate.Options
	flags := cmd.Flags()
	addRenderFlags(flags, &o.Render)
	flags.BoolVar(&o.Portable, "portable", false, "Also fail on what Argo CD would misread, and warn of what it might")
	addArgoTokenFlag(flags, &o.Render)
	output := addOutputFlag(flags, "text", "json", "github")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		o.Output = output.value
		return validate.Run(cmd, paths, o)
	}
	return cmd
}
