package main

import (
	"github.com/spf13/cobra"

	"github.com/deltaset/deltaset/internal/command/doctor"
	"github.com/deltaset/deltaset/internal/server/connect"
	"github.com/deltaset/deltaset/queue"
)

func doctorCommand() *cobra.Command {
	var kube connect.Kube
	var app connect.GitHub
	var history queue.Options
	var o doctor.Options
	var secretFiles []string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check an installation, and name the cure for each fault",
		Long: `Check the CRDs, the permissions, the webhook secret, the GitHub App, the queue, the sets, and whether
Argo CD's own ApplicationSet controller still runs. Run in deltaset's pod, it takes deltaset's own settings from the
environment. The exit status is 1 if a check fails.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.WebhookSecretFiles = len(secretFiles) > 0
			return doctor.Command(cmd.Context(), cmd, o, &kube, &app, namedQueue(cmd.Flags(), history))
		},
	}
	flags := cmd.Flags()
	addKubeFlags(flags, &kube)
	addNamespaceFlags(flags, &kube)
	addAppFlags(flags, &app)
	addQueueFlags(flags, &history)
	flags.StringVar(&o.ServiceAccount, "service-account", "", "Check the permissions of this ServiceAccount, not your own")
	flags.BoolVar(&o.DryRun, "dry-run", false, "Check only the permissions that serve --dry-run needs")
	flags.StringSliceVar(&secretFiles, "webhook-secret-file", nil,
		"As for serve: the webhook secret is not in argocd-secret")
	return cmd
}
