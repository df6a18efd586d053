package main

import (
	"context"
	"io"
	"net/http"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/deltaset/deltaset/internal/command/demo"
	"github.com/deltaset/deltaset/internal/server"
)

func demoCommand() *cobra.Command {
	// The demo's server has another way to GitHub, and no setting from the environment.
	serve := func(ctx context.Context, args []string, transport *http.Transport, logTo io.Writer) error {
		o, flags := &serveOptions{Config: server.Config{Roles: server.AllRoles}}, new(pflag.FlagSet)
		o.addFlags(flags)
		if err := flags.Parse(args); err != nil {
			return err
		}
		o.GitHub.Network = transport
		return o.run(ctx, flags, logTo)
	}
	cmd := &cobra.Command{
		Use: "demo", Short: "Run the whole pipeline against a built-in GitHub stand-in; needs only git", Args: cobra.NoArgs,
	}
	withPage := cmd.Flags().Bool("ui", false, "Open the page, and keep pull requests coming and going behind it")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return demo.Run(cmd.Context(), cmd.OutOrStdout(), serve, *withPage)
	}
	cmd.AddCommand(demoGitHubCommand())
	return cmd
}

func demoGitHubCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "github",
		Short: "Run the GitHub stand-in alone, for the tutorial",
		Long: `Serve the small organisation acme on 127.0.0.1, and print its address, token and webhook secret.
POST /api/v3/repos/acme/NAME/pulls opens a pull request, and sends a signed webhook. Nothing outlasts the process.`,
		Args: cobra.NoArgs,
	}
	port := cmd.Flags().Uint16("local-port", 0, "The port of loopback to use (default: any free one)")
	webhookURL := cmd.Flags().String("webhook-url", "http://127.0.0.1:7000/api/webhook", "Where webhooks are sent")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return demo.GitHub(cmd.Context(), cmd.OutOrStdout(), *port, *webhookURL)
	}
	return cmd
}
