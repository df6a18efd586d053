// Package connect turns the settings that the server and the commands share into clients.
package connect

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/rs/zerolog"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // for a kubeconfig with that auth-provider
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/deltaset/deltaset/internal/files"
	"github.com/deltaset/deltaset/internal/manifest"
	"github.com/deltaset/deltaset/k8s"
)

// Kube says which cluster to use, and which of its namespaces.
type Kube struct {
	Kubeconfig, UserAgent string
	Overrides             clientcmd.ConfigOverrides
	Namespaces            k8s.Namespaces
}

// Config also settles Argo CD's namespace.
func (o *Kube) Config() (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = o.Kubeconfig
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &o.Overrides)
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
	o.Namespaces.Own = cmp.Or(namespace, "argocd")
	config.QPS, config.UserAgent = -1, o.UserAgent // the API server's own fairness does the throttling
	if config.AuthConfigPersister != nil {
		config.AuthConfigPersister = savedIfWritable{config.AuthConfigPersister}
	}
	return config, err
}

// savedIfWritable lets refreshed tokens be used even where the kubeconfig is read-only, as one from a Secret is.
type savedIfWritable struct {
	rest.AuthProviderConfigPersister
}

func (s savedIfWritable) Persist(tokens map[string]string) error {
	_ = s.AuthProviderConfigPersister.Persist(tokens)
	return nil
}

// Connect makes no request.
func (o *Kube) Connect(log zerolog.Logger) (*k8s.Cluster, error) {
	config, err := o.Config()
	if err != nil {
		return nil, err
	}
	return k8s.Connect(config, o.Namespaces, log)
}

// NamespaceOf returns Argo CD's namespace where there is no cluster.
func (o *Kube) NamespaceOf(objects []manifest.Object) string {
	return cmp.Or(o.Overrides.Context.Namespace, files.GuessNamespace(objects))
}
