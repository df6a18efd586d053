package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/deltaset/deltaset/internal/command/doctor"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/queue"
)

func doctorCommand() *cobra.Command {
	var kube kubeOptions
	var app githubOptions
	var history queue.Options
	var o doctor.Options
	var secretFiles []string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check an installation, and name the cure for each fault",
		Long: `Check the CRDs, the permissions, the webhook secret, the GitHub App, the queue, the sets, and whether Argo CD's own
ApplicationSet controller still runs. Run in deltaset's pod, it takes deltaset's own settings from the environment.
The exit status is 1 if a check fails.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if o.Config, err = kube.config(); err != nil {
				cmd.PrintErrln("not checking a cluster:", err)
			}
			o.Namespace, o.Namespaces = kube.namespaces.Own, kube.namespaces.Also
			if o.Only = len(kube.namespaces.Only) > 0; o.Only {
				o.Namespaces = kube.namespaces.Only
			}
			o.WebhookSecretFiles, o.Leases = len(secretFiles) > 0, history.URL != ""
			pool, err := app.pool(inputs.NewStore(o.Namespace, false), metrics.New(nil))
			if pool == nil {
				return err
			}
			if app.AppID != 0 {
				o.App = pool.App
			}
			if namesQueue(cmd.Flags()) {
				o.Queue = func(ctx context.Context) error {
					q, err := visitQueue(ctx, history)
					if err == nil {
						q.Close()
					}
					return err
				}
			}
			findings := doctor.Run(cmd.Context(), o)
			if err = doctor.Print(cmd.OutOrStdout(), findings); err == nil && doctor.Failed(findings) {
				return errFindings
			}
			return err
		},
	}
	flags := cmd.Flags()
	kube.addFlags(flags)
	kube.addNamespaceFlags(flags)
	app.addAppFlags(flags)
	addQueueFlags(flags, &history)
	flags.StringVar(&o.ServiceAccount, "service-account", "", "Check the permissions of this ServiceAccount, not your own")
	flags.BoolVar(&o.DryRun, "dry-run", false, "Check only the permissions that serve --dry-run needs")
	flags.StringSliceVar(&secretFiles, "webhook-secret-file", nil, "As for serve: the webhook secret is not in argocd-secret")
	return cmd
}
