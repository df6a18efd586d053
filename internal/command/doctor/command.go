package doctor

import (
	"context"
	"fmt"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/server/connect"
	"github.com/deltaset/deltaset/queue"
)

// Flags are the command's own, and those that it shares with serve.
type Flags struct {
	Options
	Kube   connect.Kube
	GitHub connect.GitHub
	// History is nil if no queue was named.
	History *queue.Options
	// Inherit is given the cluster's argocd-cmd-params-cm, from which it may change the flags.
	Inherit func(parameters *inputs.Data) error
}

// Command completes the options from the flags, and prints the findings.
func Command(ctx context.Context, console command.Console, f *Flags) (err error) {
	var findings []Finding
	if f.Config, err = f.Kube.Config(); err != nil {
		fmt.Fprintln(console.ErrOrStderr(), "not checking a cluster:", err)
	} else if parameters, err := readParameters(ctx, f.Config, f.Kube.Namespaces.Own); err != nil {
		findings = append(findings, Finding{NotChecked, inputs.ParametersMap, err.Error(), "give its settings as flags"})
	} else if err := f.Inherit(parameters); err != nil {
		return err
	}
	o, namespaces := f.Options, f.Kube.Namespaces
	o.Namespace, o.Namespaces, o.Only = namespaces.Own, namespaces.Also, len(namespaces.Only) > 0
	if o.Only {
		o.Namespaces = namespaces.Only
	}
	f.GitHub.Personal = true // a token of the environment goes only to its own host
	o.Store = inputs.NewStore(o.Namespace, false)
	if o.Forges, err = f.GitHub.Forges(o.Store, metrics.New(nil)); o.Forges.GitHub == nil {
		return err
	}
	if f.GitHub.AppID != 0 {
		o.App, o.AppAPI = o.Forges.GitHub.App, f.GitHub.API
	}
	if f.History != nil {
		o.Leases, o.Queue = f.History.URL != "", func(ctx context.Context) error {
			q, err := command.VisitQueue(ctx, *f.History)
			if err == nil {
				q.Close()
			}
			return err
		}
	}
	findings = append(findings, Run(ctx, o)...)
	err = Print(console.OutOrStdout(), findings)
	if err == nil && Failed(findings) {
		return command.ErrFindings
	}
	return err
}

// readParameters returns nil if there are none.
func readParameters(ctx context.Context, config *rest.Config, namespace string) (*inputs.Data, error) {
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	ref := inputs.Ref{Kind: inputs.KindConfigMap, Namespace: namespace, Name: inputs.ParametersMap}
	object, err := fetch(ctx, client, ref)
	if object == nil {
		return nil, err
	}
	store := inputs.NewStore(namespace, false)
	err = store.Put(object)
	return store.ConfigMap(inputs.ParametersMap), err
}
