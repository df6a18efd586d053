package main

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/net/http/httpproxy"

	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/github"
)

// githubOptions say how GitHub is reached, and what sets may ask of it.
type githubOptions struct {
	github.Options
	providersEnabled       bool
	caFile, proxy, noProxy string
	// transport carries everything that leaves for GitHub, git hosts and plugins.
	transport *http.Transport
}

func newTransport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: 30 * time.Second} // or a dead connection would fail every read
	return transport
}

func (o *githubOptions) addAppFlags(flags *pflag.FlagSet) {
	o.transport, o.providersEnabled = newTransport(), true
	flags.Int64Var(&o.AppID, "github-app-id", 0, "The GitHub App for generators that name no credentials. Without one, GITHUB_TOKEN serves them")
	flags.StringVar(&o.AppKeyFile, "github-app-key-file", "", "The App's private key. It is read again when it changes")
	flags.StringVar(&o.API, "github-api-url", "", "The GitHub Enterprise API that the App or GITHUB_TOKEN belongs to")
}

func (o *githubOptions) addFlags(flags *pflag.FlagSet) {
	o.addAppFlags(flags)
	flags.BoolVar(&o.providersEnabled, "enable-scm-providers", true, "Allow scmProvider and pullRequest generators")
	flags.StringSliceVar(&o.AllowedProviders, "allowed-scm-providers", nil, "The only api addresses that generators may name")
	flags.BoolVar(&o.StrictTokenRefs, "token-ref-strict-mode", false, "Require the label argocd.argoproj.io/secret-type=scm-creds on the Secret of a tokenRef")
	flags.StringVar(&o.caFile, "scm-root-ca-path", "", "Further certificate authorities for GitHub's API, as PEM")
	flags.StringVar(&o.proxy, "scm-proxy-url", "", "A proxy for GitHub's API, in place of HTTPS_PROXY")
	flags.StringVar(&o.noProxy, "scm-no-proxy", "", "Hosts that bypass --scm-proxy-url")
	asInArgo(flags, "enable-scm-providers", "ENABLE_SCM_PROVIDERS", "enable.scm.providers")
	asInArgo(flags, "allowed-scm-providers", "ALLOWED_SCM_PROVIDERS", "allowed.scm.providers")
	asInArgo(flags, "token-ref-strict-mode", "TOKENREF_STRICT_MODE", "enable.tokenref.strict.mode")
	asInArgo(flags, "scm-root-ca-path", "SCM_ROOT_CA_PATH", "")
	asInArgo(flags, "scm-proxy-url", "SCM_PROXY_URL", "")
	asInArgo(flags, "scm-no-proxy", "SCM_NO_PROXY", "")
}

func (o *githubOptions) pool(store *inputs.Store, m *metrics.Metrics) (*github.Pool, error) {
	if (o.AppID == 0) != (o.AppKeyFile == "") {
		return nil, errors.New("give both --github-app-id and --github-app-key-file")
	}
	if _, err := github.BaseURL(o.API); err != nil {
		return nil, fmt.Errorf("--github-api-url: %w", err)
	}
	transport, err := trusting(o.transport, "--scm-root-ca-path", o.caFile)
	if err != nil {
		return nil, err
	}
	if o.proxy != "" {
		proxy := (&httpproxy.Config{HTTPProxy: o.proxy, HTTPSProxy: o.proxy, NoProxy: o.noProxy}).ProxyFunc()
		transport.Proxy = func(req *http.Request) (*url.URL, error) { return proxy(req.URL) }
	}
	options := o.Options
	options.Token, options.ProvidersDisabled = strings.TrimSpace(os.Getenv("GITHUB_TOKEN")), !o.providersEnabled
	options.Transport, options.Metrics = transport, m
	pool := github.NewPool(options, store)
	if o.AppID == 0 {
		return pool, nil
	}
	_, err = pool.App()
	return pool, err
}

// trusting returns a copy of a transport that also trusts the certificates in a file, if one is named.
func trusting(base *http.Transport, flag, file string) (*http.Transport, error) {
	transport := base.Clone()
	if file == "" {
		return transport, nil
	}
	roots, err := x509.SystemCertPool()
	pem, readErr := os.ReadFile(file)
	if err = errors.Join(err, readErr); err != nil || !roots.AppendCertsFromPEM(pem) {
		return nil, errors.Join(fmt.Errorf("%s must be a file of PEM certificates", flag), err)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	return transport, nil
}
