package main

import (
	"github.com/spf13/cobra"

	"github.com/deltaset/deltaset/internal/command/clusters"
	"github.com/deltaset/deltaset/internal/server/connect"
)

func clustersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clusters",
		Short: "Print Argo CD's clusters without their credentials, for use with no connection",
		Long: `Print the name, server, project, labels and annotations of each cluster that Argo CD knows.
Labels and annotations that may hold a credential, or that change by themselves, are left out and named.
Given beside the sets, the file serves render, diff, explain and serve --sets in place of the cluster Secrets.`,
		Example: "  deltaset clusters > clusters.yaml\n  deltaset diff sets/ clusters.yaml --against ../main/sets/",
		Args:    cobra.NoArgs,
	}
	var kube connect.Kube
	addKubeFlags(cmd.Flags(), &kube)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return clusters.Run(cmd.Context(), cmd, &kube) }
	return cmd
}
