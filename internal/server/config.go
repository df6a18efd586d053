package server

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/rs/zerolog"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/server/connect"
	"github.com/deltaset/deltaset/queue"
	"github.com/deltaset/deltaset/render"
)

// Roles says which stages a process runs.
type Roles struct{ Receiver, Worker, Writer bool }

// AllRoles are those of `deltaset serve`.
var AllRoles = Roles{true, true, true}

// Config has the flags of `deltaset serve`, whose help describes them.
type Config struct {
	Roles
	Kube     connect.Kube
	GitHub   connect.GitHub
	Settings plan.Settings
	Render   render.Options
	Queue    queue.Options

	Listen, AdminListen, MetricsAddr, ProbeAddr string
	ForwardURL, ForwardCA                       string
	SetsDir, OutDir, HistorySize, Version       string
	WebListen                                   string
	WebHosts, SecretFiles, SetLabels            []string
	RedeliveryInterval, LeaseDuration           time.Duration
	DryRun, LeaderElection, OtherForgeSecrets   bool
	Shards, Parallel, MaxResources              int
	Log                                         zerolog.Logger
}

// validate refuses flags that make no sense together, or that would be unsafe.
func (o *Config) validate() error {
	size, err := resource.ParseQuantity(o.HistorySize)
	o.Queue.HistoryBytes = size.Value()
	if err != nil || size.Value() < 1<<20 || o.Queue.HistoryAge < time.Second {
		return errors.New("--history-size must be 1Mi or more, and --history-age 1s or more")
	}
	forward, err := url.Parse(o.ForwardURL)
	served := o.Kube.Namespaces
	tenants := slices.ContainsFunc(slices.Concat(served.Also, served.Only), func(n string) bool { return n != served.Own })
	switch external := o.Queue.URL != ""; {
	case o.ForwardURL != "" && (err != nil || forward.Host == ""):
		return errors.New("--forward-url must be an address such as https://argocd-server/api/webhook")
	case o.Roles != AllRoles && !external:
		return errors.New("a stage on its own needs --nats-url; `deltaset serve` runs all three with an embedded queue")
	case (o.SetsDir == "") != (o.OutDir == ""):
		return errors.New("give both --sets and --out")
	case o.SetsDir != "" && (external || o.LeaderElection):
		return errors.New("--sets works with the embedded queue only, since Leases need a cluster")
	case o.DryRun && external:
		return errors.New("--dry-run works with the embedded queue only, " +
			"since it may take no Lease and must not change another deltaset's records")
	case o.Shards < 1 || o.Shards > maxShards || o.LeaseDuration < time.Second:
		return fmt.Errorf("--shards must be from 1 to %d, and --lease-duration 1s or more", maxShards)
	case o.Render.GitInterval < time.Second:
		return errors.New("--requeue-after must be 1s or more")
	case tenants && o.Worker && o.GitHub.ProvidersEnabled && len(o.GitHub.AllowedProviders) == 0:
		return errors.New("sets in other namespaces could send Secrets to any host; " +
			"as in Argo CD, give --allowed-scm-providers or --enable-scm-providers=false")
	}
	return nil
}

const maxShards = 64
