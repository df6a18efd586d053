package main

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/go-logr/zerologr"
	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/klog/v2"

	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/server"
	"github.com/deltaset/deltaset/internal/terminal"
	"github.com/deltaset/deltaset/queue"
)

type serveOptions struct {
	server.Config
	policy              func() (plan.Settings, error)
	logFormat, logLevel string
	debug               bool
}

const serveExample = `  deltaset serve --namespace argocd --data-dir /var/lib/deltaset
  deltaset serve --sets ./sets --out ./applications --webhook-secret-file ./secret`

func stageCommands() []*cobra.Command {
	serve := stageCommand("serve", server.AllRoles, "Run the receiver, the worker and the writer in one process")
	serve.Example = serveExample
	return []*cobra.Command{
		serve,
		stageCommand("receiver", server.Roles{Receiver: true},
			"Run only the receiver, which stores webhooks in an external NATS"),
		stageCommand("worker", server.Roles{Worker: true},
			"Run only a worker, which turns events into records in an external NATS"),
		stageCommand("writer", server.Roles{Writer: true},
			"Run only the writer, which turns the records in an external NATS into Applications"),
	}
}

func stageCommand(name string, roles server.Roles, short string) *cobra.Command {
	o := &serveOptions{Config: server.Config{Roles: roles}}
	cmd := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return o.run(cmd.Context(), cmd.Flags(), cmd.ErrOrStderr())
		},
	}
	o.addFlags(cmd.Flags())
	return cmd
}

// addFlags gives all stages the same flags, so that one list of arguments serves them all.
func (o *serveOptions) addFlags(flags *pflag.FlagSet) {
	addKubeFlags(flags, &o.Kube)
	addNamespaceFlags(flags, &o.Kube)
	addGitHubFlags(flags, &o.GitHub)
	o.policy = addPolicyFlags(flags)
	addRenderFlags(flags, &o.Render)
	addQueueFlags(flags, &o.Queue)
	addIdleFlags(flags)

	flags.StringVar(&o.Listen, "listen", ":7000", "Where POST /api/webhook is served")
	flags.Func("webhook-addr", "Argo CD's name for --listen", func(at string) error { return flags.Set("listen", at) })
	flags.StringVar(&o.AdminListen, "admin-listen", ":8080",
		"Where /healthz, /readyz and /metrics are served; 0 serves none")
	flags.StringVar(&o.WebListen, "web-listen", server.DefaultWebListen,
		"Where the read-only page and API are served, with no login; 0 serves neither")
	flags.StringSliceVar(&o.WebHosts, "web-hosts", nil,
		"The host names under which the page and API may be asked, beside loopback's")
	flags.StringVar(&o.MetricsAddr, "metrics-addr", "", "Argo CD's flag: a further address like --admin-listen")
	flags.StringVar(&o.ProbeAddr, "probe-addr", "", "Argo CD's flag: a further address like --admin-listen")
	flags.StringSliceVar(&o.SecretFiles, "webhook-secret-file", nil,
		"A file with GitHub's webhook secret, in place of argocd-secret. Give two while it is rotated")
	flags.BoolVar(&o.OtherForgeSecrets, "other-forge-secrets", false,
		"Make a receiver that has --webhook-secret-file still read argocd-secret, for the other forges' secrets")
	flags.StringVar(&o.ForwardURL, "forward-url", "",
		"Relay each verified push to this address, such as argocd-server's /api/webhook")
	flags.StringVar(&o.ForwardCA, "forward-ca-file", "", "A further certificate authority for --forward-url, as PEM")
	flags.DurationVar(&o.RedeliveryInterval, "redelivery-interval", 5*time.Minute,
		"How often the GitHub App looks for failed deliveries; 0 never does")

	flags.IntVar(&o.Queue.Replicas, "nats-replicas", 1, "Copies of each stream in an external NATS cluster")
	flags.DurationVar(&o.Queue.HistoryAge, "history-age", queue.DefaultHistoryAge,
		"How long events, their outcomes and the history of writes are kept")
	flags.StringVar(&o.HistorySize, "history-size", "1Gi",
		"How much disk events and their outcomes may take together. The history of writes may take half as much again")
	flags.IntVar(&o.Shards, "shards", 1, "How many shares the sets are divided into among the workers")
	flags.DurationVar(&o.LeaseDuration, "lease-duration", 15*time.Second,
		"How long after a worker or writer has died another takes over")
	flags.BoolVar(&o.LeaderElection, "enable-leader-election", false,
		"Write only under a Lease, even with the embedded queue")

	flags.StringVar(&o.SetsDir, "sets", "", "Read sets, Secrets and the rest from this file or folder, with no cluster")
	flags.StringVar(&o.OutDir, "out", "", "With --sets, keep one YAML file for each Application in this folder")
	flags.BoolVar(&o.DryRun, "dry-run", false,
		"Write nothing to a cluster or to a forge; log and count the differences that last")
	flags.IntVar(&o.Parallel, "concurrent-application-updates", 4,
		"Writes to one cluster at a time, beside those for live events")
	flags.IntVar(&o.MaxResources, "max-resources-status-count", 5000, "Applications listed in a set's status; 0 lists all")
	flags.StringSliceVar(&o.SetLabels, "metrics-applicationset-labels", nil,
		"Labels of sets to show in argocd_appset_labels")
	flags.StringVar(&o.logFormat, "logformat", "json", "json or text")
	flags.StringVar(&o.logLevel, "loglevel", "info", "debug, info, warn or error")
	flags.BoolVar(&o.debug, "debug", false, "The same as --loglevel debug")

	asInArgo(flags, "enable-leader-election", "ENABLE_LEADER_ELECTION", "enable.leader.election")
	asInArgo(flags, "dry-run", "DRY_RUN", "dryrun")
	asInArgo(flags, "concurrent-application-updates", "CONCURRENT_APPLICATION_UPDATES", "")
	asInArgo(flags, "max-resources-status-count", "MAX_RESOURCES_STATUS_COUNT", "status.max.resources.count")
	asInArgo(flags, "logformat", "LOGFORMAT", "log.format")
	asInArgo(flags, "loglevel", "LOGLEVEL", "log.level")
	asInArgo(flags, "debug", "DEBUG", "debug")
}

func (o *serveOptions) run(ctx context.Context, flags *pflag.FlagSet, logTo io.Writer) error {
	level, err := zerolog.ParseLevel(o.logLevel)
	if err != nil || o.logFormat != "json" && o.logFormat != "text" {
		return errors.New("--loglevel takes debug, info, warn or error, and --logformat takes json or text")
	}
	if o.debug {
		level = zerolog.DebugLevel
	}
	if o.logFormat == "text" {
		logTo = zerolog.ConsoleWriter{Out: logTo, NoColor: !terminal.Is(logTo), TimeFormat: time.DateTime}
	}
	o.Log, o.Version = zerolog.New(logTo).Level(level).With().Timestamp().Logger(), buildVersion()
	klog.SetLogger(zerologr.New(new(o.Log.Level(zerolog.Disabled)))) // what matters of it reaches us as errors
	if level == zerolog.DebugLevel {
		klog.SetLogger(zerologr.New(&o.Log))
	}
	if idle := givenIdleFlags(flags); idle != "" {
		o.Log.Info().Msg("these flags of Argo CD have no effect in deltaset: " + idle)
	}
	if o.Settings, err = o.policy(); err != nil {
		return err
	}
	return server.Run(ctx, o.Config)
}
