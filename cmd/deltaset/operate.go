package main

import (
	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/deltaset/deltaset/internal/command/appcreate"
	"github.com/deltaset/deltaset/internal/command/approve"
	"github.com/deltaset/deltaset/internal/server/connect"
)

func approveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "approve SET [APPLICATION...]",
		Short: "Show a set's held deletions, and release some or all",
		Long: `Show the deletions that are held for a set, given as NAME or NAMESPACE/NAME, and release those named, or all.
The approval is for exactly the Applications shown, and for the reason shown.`,
		Example: "  deltaset approve fleet\n  deltaset approve fleet cart europe:search --keep-workloads",
		Args:    needsArgument("name a set"),
	}
	o, flags := &approve.Options{Console: cmd}, cmd.Flags()
	addKubeFlags(flags, &o.Kube)
	flags.BoolVarP(&o.Yes, "yes", "y", false, "Ask nothing")
	flags.BoolVar(&o.KeepWorkloads, "keep-workloads", false,
		"Take Argo CD's finalizers off first, so that the workloads keep running")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return approve.Run(cmd.Context(), o, args[0], args[1:]) }
	return cmd
}

func appCommand() *cobra.Command {
	var kube connect.Kube
	var o appcreate.Options
	var secret, dir string
	create := &cobra.Command{
		Use:   "create",
		Short: "Register deltaset's GitHub App, and store its credentials",
		Long: `Register a GitHub App with the least permissions that deltaset needs, through a page that you open
in a browser. Its id, key and webhook secret are stored in a new Kubernetes Secret or, with --dir, as files.
Only the account that owns the App can install it, unless it is public.`,
		Example: "  deltaset app create --org acme --webhook-url https://deltaset.example.com",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.Store, o.Transport, o.Out = appcreate.Folder(dir), connect.NewTransport(), cmd.OutOrStdout()
			if dir == "" {
				cluster, err := kube.Connect(zerolog.Nop())
				if err != nil {
					return err
				}
				o.Store = appcreate.Secret(cluster.Client(), kube.Namespaces.Own, secret)
			}
			return appcreate.Run(cmd.Context(), o)
		},
	}
	flags := create.Flags()
	addKubeFlags(flags, &kube)
	flags.StringVar(&o.WebhookURL, "webhook-url", "", "deltaset's public address (required)")
	flags.StringVar(&o.Organization, "org", "", "The organisation that owns and installs the App (default: the page asks)")
	flags.BoolVar(&o.Public, "public", false, "Let any account install the App, to serve several with it")
	flags.StringVar(&o.Name, "name", "", "The App's name, which you can change on GitHub's page")
	flags.BoolVar(&o.Comments, "comments", false, "Also allow comments on pull requests, for deltaset.io/report")
	flags.BoolVar(&o.Checks, "checks", false, "Also allow reading checks and statuses, for waitForCheck")
	flags.StringVar(&o.API, "github-api-url", "", "The API of a GitHub Enterprise")
	flags.StringVar(&o.Listen, "page-listen", "", "The loopback address of the page (default: any free port)")
	flags.StringVar(&secret, "secret", "deltaset-github-app", "The name of the Secret")
	flags.StringVar(&dir, "dir", "", "Store the credentials as files in this folder, with no cluster")
	app := &cobra.Command{Use: "app", Short: "Set up the GitHub App"}
	app.AddCommand(create)
	return app
}
