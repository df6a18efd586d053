package main

import (
	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/deltaset/deltaset/internal/server/connect"
	"github.com/deltaset/deltaset/queue"
)

func addKubeFlags(flags *pflag.FlagSet, o *connect.Kube) {
	o.UserAgent = "deltaset/" + buildVersion()
	flags.StringVar(&o.Kubeconfig, "kubeconfig", "", "Path of a kubeconfig file")
	kubectl := pflag.NewFlagSet("", pflag.ContinueOnError)
	clientcmd.BindOverrideFlags(&o.Overrides, kubectl, clientcmd.RecommendedConfigOverrideFlags(""))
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

func addNamespaceFlags(flags *pflag.FlagSet, o *connect.Kube) {
	flags.StringSliceVar(&o.Namespaces.Also, "applicationset-namespaces", nil,
		"Also serve the sets of these namespaces: names, globs or /regular expressions/")
	flags.StringSliceVar(&o.Namespaces.Only, "only-namespaces", nil,
		"Serve the sets of just these namespaces, and leave the rest to Argo CD")
	asInArgo(flags, "applicationset-namespaces", "NAMESPACES", "namespaces")
}

func addGitHubFlags(flags *pflag.FlagSet, o *connect.GitHub) {
	o.Network, o.ProvidersEnabled = connect.NewTransport(), true
	flags.Int64Var(&o.AppID, "github-app-id", 0,
		"The GitHub App for generators that name no credentials. Without one, GITHUB_TOKEN serves them")
	flags.StringVar(&o.AppKeyFile, "github-app-key-file", "", "The App's private key. It is read again when it changes")
	flags.StringVar(&o.API, "github-api-url", "", "The GitHub Enterprise API that the App or GITHUB_TOKEN belongs to")
	flags.BoolVar(&o.ProvidersEnabled, "enable-scm-providers", true, "Allow scmProvider and pullRequest generators")
	flags.StringSliceVar(&o.AllowedProviders, "allowed-scm-providers", nil,
		"The only api addresses that generators may name")
	flags.BoolVar(&o.StrictTokenRefs, "token-ref-strict-mode", false,
		"Require the label argocd.argoproj.io/secret-type=scm-creds on the Secret of a tokenRef")
	flags.StringVar(&o.CAFile, "scm-root-ca-path", "", "Further certificate authorities for the forges' APIs, as PEM")
	flags.StringVar(&o.Proxy, "scm-proxy-url", "", "A proxy for the forges' APIs, in place of HTTPS_PROXY")
	flags.StringVar(&o.NoProxy, "scm-no-proxy", "", "Hosts that bypass --scm-proxy-url")
	asInArgo(flags, "enable-scm-providers", "ENABLE_SCM_PROVIDERS", "enable.scm.providers")
	asInArgo(flags, "allowed-scm-providers", "ALLOWED_SCM_PROVIDERS", "allowed.scm.providers")
	asInArgo(flags, "token-ref-strict-mode", "TOKENREF_STRICT_MODE", "enable.tokenref.strict.mode")
	asInArgo(flags, "scm-root-ca-path", "SCM_ROOT_CA_PATH", "")
	asInArgo(flags, "scm-proxy-url", "SCM_PROXY_URL", "")
	asInArgo(flags, "scm-no-proxy", "SCM_NO_PROXY", "")
}

func addQueueFlags(flags *pflag.FlagSet, o *queue.Options) {
	flags.StringVar(&o.DataDir, "data-dir", "data", "Where the embedded queue keeps its files")
	flags.StringVar(&o.URL, "nats-url", "",
		"An external NATS with JetStream, in place of the embedded queue. Separate servers with commas")
	flags.StringVar(&o.CredentialsFile, "nats-credentials-file", "", "A NATS credentials file")
	flags.StringVar(&o.CAFile, "nats-ca-file", "", "The certificate authority of the NATS servers")
	flags.StringVar(&o.CertFile, "nats-cert-file", "", "A client certificate for NATS")
	flags.StringVar(&o.KeyFile, "nats-key-file", "", "The key of the client certificate")
}

// namedQueue returns the queue to visit, or nil if no flag names one.
func namedQueue(flags *pflag.FlagSet, o queue.Options) *queue.Options {
	if !flags.Changed("data-dir") && !flags.Changed("nats-url") {
		return nil
	}
	return &o
}
