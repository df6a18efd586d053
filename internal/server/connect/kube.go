package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/rs/zerolog"
	"github.com/spf13/pflag"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/deltaset/deltaset/internal/files"
	"github.com/deltaset/deltaset/internal/manifest"
	"github.com/deltaset/deltaset/k8s"
)

// kubeOptions say which cluster to use, and which of its namespaces.
type kubeOptions struct {
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
	namespaces k8s.Namespaces
}

func (o *kubeOptions) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "Path of a kubeconfig file")
	kubectl := pflag.NewFlagSet("", pflag.ContinueOnError)
	clientcmd.BindOverrideFlags(&o.overrides, kubectl, clientcmd.RecommendedConfigOverrideFlags(""))
	kubectl.VisitAll(func(flag *pflag.Flag) {
		switch flag.Name {
		case "namespace":
			flag.Usage = "Argo CD's namespace (default: that of the pod, the context or the files, or else argocd)"
		case "context":
			flag.Usage = "The kubeconfig context to use"
		default:
			flag.Hidden = true
			annotate(flag, kubectlFlag, "yes")
		}
		flags.AddFlag(flag)
	})
}

func (o *kubeOptions) addNamespaceFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&o.namespaces.Also, "applicationset-namespaces", nil, "Also serve the sets of these namespaces: names, globs or /regular expressions/")
	flags.StringSliceVar(&o.namespaces.Only, "only-namespaces", nil, "Serve the sets of just these namespaces, and leave the rest to Argo CD")
	asInArgo(flags, "applicationset-namespaces", "NAMESPACES", "namespaces")
}

// config also settles Argo CD's namespace.
func (o *kubeOptions) config() (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = o.kubeconfig
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &o.overrides)
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster is configured; give --kubeconfig, or see --help for how to work from files")
	}
	if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	namespace, given, err := loader.Namespace()
	if namespace == "default" && !given {
		namespace = ""
	}
	o.namespaces.Own = cmp.Or(namespace, "argocd")
	config.QPS, config.UserAgent = -1, "deltaset/"+buildVersion() // the API server's own fairness does the throttling
	return config, err
}

func (o *kubeOptions) connect(log zerolog.Logger) (*k8s.Cluster, error) {
	config, err := o.config()
	if err != nil {
		return nil, err
	}
	return k8s.Connect(config, o.namespaces, log)
}

// namespaceOf returns Argo CD's namespace where there is no cluster.
func (o *kubeOptions) namespaceOf(objects []manifest.Object) string {
	return cmp.Or(o.overrides.Context.Namespace, files.GuessNamespace(objects))
}
