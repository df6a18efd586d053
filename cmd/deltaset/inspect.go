package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/deltaset/deltaset/internal/command/history"
	"github.com/deltaset/deltaset/internal/command/running"
	"github.com/deltaset/deltaset/internal/command/status"
	"github.com/deltaset/deltaset/internal/server/connect"
	"github.com/deltaset/deltaset/queue"
)

const howItIsReached = `deltaset is reached at --web-url, or through the queue of --data-dir or --nats-url, or else
by a port-forward to one of its pods. With no flag for any of these, a folder ./data counts as --data-dir.`

// addWayFlags adds the flags that lead to a running deltaset. What it returns reads them, once they have their values.
func addWayFlags(flags *pflag.FlagSet, kube *connect.Kube, q *queue.Options) func() running.Way {
	way := running.Way{Kube: kube}
	flags.StringVar(&way.URL, "web-url", "", "The address of a running deltaset's page, in place of a port-forward")
	flags.StringVar(&way.Pod, "pod", "", "The pod to forward a port to (default: one of the chart's)")
	return func() running.Way {
		_, err := os.Stat(filepath.Join(q.DataDir, "jetstream"))
		namesCluster := slices.ContainsFunc([]string{"kubeconfig", "context", "namespace", "pod"}, func(name string) bool {
			return flags.Changed(name) && annotation(flags.Lookup(name), inherited) == "" // a variable may be meant for serve
		})
		if way.Queue = namedQueue(flags, *q); way.Queue == nil && err == nil && !namesCluster {
			way.Queue = q
		}
		return way
	}
}

// addOnlyWayFlags is for the commands that have no other use for a cluster or a queue.
func addOnlyWayFlags(flags *pflag.FlagSet) func() running.Way {
	var kube connect.Kube
	var q queue.Options
	addKubeFlags(flags, &kube)
	addQueueFlags(flags, &q)
	return addWayFlags(flags, &kube, &q)
}

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [SET]",
		Short: "Say how the sets are doing, and whether a person is needed",
		Long: `Show each set's Applications and health, and what is wrong or waiting, with since when and the next step.
SET is NAME or NAMESPACE/NAME. The exit status is 1 if a person is needed, or if a stage does not answer.
` + howItIsReached,
		Example: "  deltaset status\n  deltaset status previews -o json\n  deltaset status --quota",
		Args:    cobra.MaximumNArgs(1),
	}
	way, output := addOnlyWayFlags(cmd.Flags()), addOutputFlag(cmd.Flags(), "text", "json")
	quota := cmd.Flags().Bool("quota", false, "Show instead what is left of each credential's quota, and what spent it")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch asJSON := output.value == "json"; {
		case !*quota:
			return status.Sets(cmd.Context(), cmd.OutOrStdout(), way(), strings.TrimSpace(strings.Join(args, "")), asJSON)
		case len(args) == 0:
			return status.Quotas(cmd.Context(), cmd.OutOrStdout(), way(), asJSON)
		}
		return errors.New("--quota takes no set, since sets share credentials; it shows what each has spent")
	}
	return cmd
}

func historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history [APPLICATION]",
		Short: "List what was done to Applications, and why",
		Long: `List each write, with the fields that it changed and its cause, also of Applications that are gone.
APPLICATION is NAME, NAMESPACE/NAME, TARGET:NAME or NAMESPACE/TARGET:NAME.
` + howItIsReached,
		Example: "  deltaset history shop-pr-12\n  deltaset history --set fleet --deleted --since 2d",
		Args:    cobra.MaximumNArgs(1),
	}
	o, flags := history.Options{}, cmd.Flags()
	way, output := addOnlyWayFlags(flags), addOutputFlag(flags, "text", "json")
	flags.StringVar(&o.Set, "set", "", "Only the writes of this set, as NAME or NAMESPACE/NAME")
	flags.Func("since", "Only writes from this `time` on: "+timeUsage, setTime(&o.Since))
	flags.BoolVar(&o.Deleted, "deleted", false, "Only deletions")
	limit := flags.Uint("limit", 1000, "Only the newest so many; 0 shows all")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o.Application, o.Limit, o.JSON = strings.Join(args, ""), int(*limit), output.value == "json"
		return history.Run(cmd.Context(), cmd, way(), o)
	}
	return cmd
}

func uiCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Open the page of a running deltaset",
		Long:  "Keep a port of loopback open to the page, and open that in a browser.\n" + howItIsReached,
		Args:  cobra.NoArgs,
	}
	way := addOnlyWayFlags(cmd.Flags())
	port := cmd.Flags().Uint16("local-port", 0, "The port of loopback to use (default: any free one)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		way := way()
		way.Port = int(*port)
		return running.UI(cmd.Context(), cmd.OutOrStdout(), way)
	}
	return cmd
}
