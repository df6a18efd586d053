package main

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"time"

	"github.com/go-logr/zerologr"
	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/klog/v2"

	"github.com/deltaset/deltaset/queue"
	"github.com/deltaset/deltaset/render"
)

// roles says which stages a process runs.
type roles struct{ receiver, worker, writer bool }

type serveOptions struct {
	roles
	kube   kubeOptions
	github githubOptions
	policy policyOptions
	render render.Options
	queue  queue.Options

	listen, adminListen, metricsAddr, probeAddr string
	secretFiles                                 []string
	forwardURL, forwardCA                       string
	redeliveryInterval                          time.Duration
	historySize                                 string

	setsDir, outDir string

	dryRun, leaderElection bool
	shards                 int
	leaseDuration          time.Duration
	parallel, maxResources int
	setLabels              []string
	logFormat, logLevel    string
	debug                  bool
}

func stageCommands() []*cobra.Command {
	return []*cobra.Command{
		stageCommand("serve", "Run the receiver, the worker and the writer in one process", roles{true, true, true}, `  deltaset serve --namespace argocd --data-dir /var/lib/deltaset
  deltaset serve --sets ./sets --out ./applications --webhook-secret-file ./secret`),
		stageCommand("receiver", "Run only the receiver, which stores webhooks in an external NATS", roles{receiver: true}, ""),
		stageCommand("worker", "Run only a worker, which turns events into records in an external NATS", roles{worker: true}, ""),
		stageCommand("writer", "Run only the writer, which turns the records in an external NATS into Applications", roles{writer: true}, ""),
	}
}

func stageCommand(name, short string, stages roles, example string) *cobra.Command {
	o := &serveOptions{roles: stages}
	cmd := &cobra.Command{
		Use: name, Short: short, Example: example, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			log, err := o.logger(cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			klog.SetLogger(zerologr.New(new(log.Level(zerolog.Disabled)))) // what matters of it reaches us as errors
			if o.debug || o.logLevel == "debug" {
				klog.SetLogger(zerologr.New(&log))
			}
			if idle := givenIdleFlags(cmd.Flags()); idle != "" {
				log.Info().Msg("these flags of Argo CD have no effect in deltaset: " + idle)
			}
			return (&server{serveOptions: o, log: log}).run(cmd.Context())
		},
	}
	o.addFlags(cmd.Flags())
	return cmd
}

// addFlags gives all stages the same flags, so that one list of arguments serves them all.
func (o *serveOptions) addFlags(flags *pflag.FlagSet) {
	o.kube.addFlags(flags)
	o.kube.addNamespaceFlags(flags)
	o.github.addFlags(flags)
	o.policy.addFlags(flags)
	addRenderFlags(flags, &o.render)
	addQueueFlags(flags, &o.queue)
	addIdleFlags(flags)

	flags.StringVar(&o.listen, "listen", ":7000", "Where POST /api/webhook is served")
	flags.Func("webhook-addr", "Argo CD's name for --listen", func(address string) error { return flags.Set("listen", address) })
	flags.StringVar(&o.adminListen, "admin-listen", ":8080", "Where /healthz, /readyz and /metrics are served")
	flags.StringVar(&o.metricsAddr, "metrics-addr", "", "Argo CD's flag: a further address like --admin-listen")
	flags.StringVar(&o.probeAddr, "probe-addr", "", "Argo CD's flag: a further address like --admin-listen")
	flags.StringSliceVar(&o.secretFiles, "webhook-secret-file", nil, "A file with the webhook secret, in place of argocd-secret. Give two while it is rotated")
	flags.StringVar(&o.forwardURL, "forward-url", "", "Relay each verified push to this address, such as argocd-server's /api/webhook")
	flags.StringVar(&o.forwardCA, "forward-ca-file", "", "A further certificate authority for --forward-url, as PEM")
	flags.DurationVar(&o.redeliveryInterval, "redelivery-interval", 5*time.Minute, "How often the GitHub App looks for failed deliveries; 0 never does")

	flags.IntVar(&o.queue.Replicas, "nats-replicas", 1, "Copies of each stream in an external NATS cluster")
	flags.DurationVar(&o.queue.HistoryAge, "history-age", queue.DefaultHistoryAge, "How long events and their outcomes are kept")
	flags.StringVar(&o.historySize, "history-size", "1Gi", "How much disk events and their outcomes may take together")
	flags.IntVar(&o.shards, "shards", 1, "How many shares the sets are divided into among the workers")
	flags.DurationVar(&o.leaseDuration, "lease-duration", 15*time.Second, "How long after a worker or writer has died another takes over")
	flags.BoolVar(&o.leaderElection, "enable-leader-election", false, "Write only under a Lease, even with the embedded queue")

	flags.StringVar(&o.setsDir, "sets", "", "Read sets, Secrets and the rest from this folder, with no cluster")
	flags.StringVar(&o.outDir, "out", "", "With --sets, keep one YAML file for each Application in this folder")
	flags.BoolVar(&o.dryRun, "dry-run", false, "Write nothing to a cluster or to GitHub; log and count the differences that last")
	flags.IntVar(&o.policy.BrakeCount, "brake-count", 20, "Hold a set's deletions once more than this many fall within ten minutes, and --brake-percent is passed too")
	flags.IntVar(&o.policy.BrakePercent, "brake-percent", 50, "The share of a set that deletions must also pass to be held")
	flags.IntVar(&o.parallel, "concurrent-application-updates", 4, "Writes to one cluster at a time, beside those for live events")
	flags.IntVar(&o.maxResources, "max-resources-status-count", 5000, "Applications listed in a set's status; 0 lists all")
	flags.StringSliceVar(&o.setLabels, "metrics-applicationset-labels", nil, "Labels of sets to show in argocd_appset_labels")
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

func (o *serveOptions) logger(out io.Writer) (zerolog.Logger, error) {
	level, err := zerolog.ParseLevel(o.logLevel)
	if err != nil || o.logFormat != "json" && o.logFormat != "text" {
		return zerolog.Logger{}, errors.New("--loglevel takes debug, info, warn or error, and --logformat takes json or text")
	}
	if o.debug {
		level = zerolog.DebugLevel
	}
	if o.logFormat == "text" {
		out = zerolog.ConsoleWriter{Out: out, NoColor: !isTerminal(out), TimeFormat: time.DateTime}
	}
	return zerolog.New(out).Level(level).With().Timestamp().Logger(), nil
}

// validate refuses flags that make no sense together, or that would be unsafe.
func (o *serveOptions) validate() error {
	size, err := resource.ParseQuantity(o.historySize)
	if o.queue.HistoryBytes = size.Value(); err != nil || size.Value() < 1<<20 || o.queue.HistoryAge < time.Second {
		return errors.New("--history-size must be 1Mi or more, and --history-age 1s or more")
	}
	forward, err := url.Parse(o.forwardURL)
	tenants := slices.ContainsFunc(slices.Concat(o.kube.namespaces.Also, o.kube.namespaces.Only), func(name string) bool { return name != o.kube.namespaces.Own })
	switch external := o.queue.URL != ""; {
	case o.forwardURL != "" && (err != nil || forward.Host == ""):
		return errors.New("--forward-url must be an address such as https://argocd-server/api/webhook")
	case o.roles != roles{true, true, true} && !external:
		return errors.New("a stage on its own needs --nats-url; `deltaset serve` runs all three with an embedded queue")
	case (o.setsDir == "") != (o.outDir == ""):
		return errors.New("give both --sets and --out")
	case o.setsDir != "" && (external || o.leaderElection):
		return errors.New("--sets works with the embedded queue only, since Leases need a cluster")
	case o.dryRun && external:
		return errors.New("--dry-run works with the embedded queue only, since it may take no Lease and must not change another deltaset's records")
	case o.shards < 1 || o.shards > maxShards || o.leaseDuration < time.Second:
		return fmt.Errorf("--shards must be from 1 to %d, and --lease-duration 1s or more", maxShards)
	case o.policy.BrakeCount < 0 || o.policy.BrakePercent < 0 || o.policy.BrakePercent > 100:
		return errors.New("--brake-count must be 0 or more, and --brake-percent from 0 to 100")
	case o.render.GitInterval < time.Second:
		return errors.New("--requeue-after must be 1s or more")
	case tenants && o.worker && o.github.providersEnabled && len(o.github.AllowedProviders) == 0:
		return errors.New("sets in other namespaces could send Secrets to any host; as in Argo CD, give --allowed-scm-providers or --enable-scm-providers=false")
	}
	return nil
}

const maxShards = 64
