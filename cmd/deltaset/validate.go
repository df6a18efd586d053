package main

import (
	"github.com/spf13/cobra"

	"github.com/deltaset/deltaset/internal/command/validate"
	"github.com/deltaset/deltaset/render"
)

func validateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate FILE...",
		Short: "Check sets offline, and give the file and line of each fault",
		Long:  "Check the sets in files, folders or standard input (-) offline. The exit status is 1 if there are errors.",
		Args:  needsArgument("name a file, a folder, or - for standard input"),
	}
	var options render.Options
	addRenderFlags(cmd.Flags(), &options)
	portable := cmd.Flags().Bool("portable", false, "Also fail on deltaset's extensions, which Argo CD would misread")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error { return validate.Run(cmd, paths, options, *portable) }
	return cmd
}
