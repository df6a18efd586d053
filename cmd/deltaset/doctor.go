package main

import (
	"github.com/spf13/cobra"

	"github.com/deltaset/deltaset/internal/command/doctor"
	"github.com/deltaset/deltaset/queue"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check an installation, and name the cure for each fault",
		Long: `Check the CRDs, the permissions, the webhook secrets, the generators' credentials, the GitHub App, the queue,
the sets, the targets, and whether Argo CD's own ApplicationSet controller still runs. Run in deltaset's pod, it takes
deltaset's own settings from the environment; those that are left come from argocd-cmd-params-cm.
The exit status is 1 if a check fails, as for a set that is in error, refused or paused. A warning leaves it 0.`,
		Args: cobra.NoArgs,
	}
	var f doctor.Flags
	var history queue.Options
	flags := cmd.Flags()
	addKubeFlags(flags, &f.Kube)
	addNamespaceFlags(flags, &f.Kube)
	addGitHubFlags(flags, &f.GitHub)
	addQueueFlags(flags, &history)
	addRenderFlags(flags, &f.Render)
	flags.StringVar(&f.ServiceAccount, "service-account", "", "Check the permissions of this ServiceAccount, not your own")
	flags.BoolVar(&f.DryRun, "dry-run", false, "Check only the permissions that serve --dry-run needs")
	flags.BoolVar(&f.Portable, "portable", false,
		"Also fail on whatever makes it unsafe to go back to Argo CD's controller: extensions, holds and pauses")
	addArgoTokenFlag(flags, &f.Render)
	secretFiles := flags.StringSlice("webhook-secret-file", nil,
		"As for serve: the webhook secret is not in argocd-secret")
	f.Inherit = inheritParameters(flags)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		f.WebhookSecretFiles, f.History = len(*secretFiles) > 0, namedQueue(flags, history)
		return doctor.Command(cmd.Context(), cmd, &f)
	}
	return cmd
}
