package connect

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

	"golang.org/x/net/http/httpproxy"

	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/all"
	"github.com/deltaset/deltaset/internal/source/forge"
	"github.com/deltaset/deltaset/internal/source/github"
)

// GitHub says how GitHub and the other forges are reached, and what sets may ask of them.
type GitHub struct {
	github.Options
	ProvidersEnabled       bool
	CAFile, Proxy, NoProxy string
	// Network carries everything that leaves for GitHub, git hosts and plugins.
	Network *http.Transport
}

// NewTransport returns the way to the network.
func NewTransport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: 30 * time.Second} // or a dead connection would fail every read
	return transport
}

// Forges returns the clients for all forges, and checks the App's key. They are there even if only that fails.
func (o *GitHub) Forges(store *inputs.Store, m *metrics.Metrics) (forges all.Forges, _ error) {
	if (o.AppID == 0) != (o.AppKeyFile == "") {
		return forges, errors.New("give both --github-app-id and --github-app-key-file")
	}
	if _, err := github.BaseURL(o.API); err != nil {
		return forges, fmt.Errorf("--github-api-url: %w", err)
	}
	transport, err := Trusting(o.Network, "--scm-root-ca-path", o.CAFile)
	if err != nil {
		return forges, err
	}
	if o.Proxy != "" {
		proxy := (&httpproxy.Config{HTTPProxy: o.Proxy, HTTPSProxy: o.Proxy, NoProxy: o.NoProxy}).ProxyFunc()
		transport.Proxy = func(req *http.Request) (*url.URL, error) { return proxy(req.URL) }
	}
	options := o.Options
	options.Token, options.ProvidersDisabled = strings.TrimSpace(os.Getenv("GITHUB_TOKEN")), !o.ProvidersEnabled
	options.Transport, options.Metrics = transport, m
	forges.GitHub = github.NewPool(options, store)
	forges.Others = all.OtherForges(forge.Options{
		Guards: options.Guards, Getenv: os.Getenv, Personal: o.Personal, ReadsAnonymously: o.ReadsAnonymously,
		Workers: o.Workers, Transport: transport, Metrics: m,
	}, store)
	if o.AppID != 0 {
		_, err = forges.GitHub.App()
	}
	return forges, err
}

// Trusting returns a copy of a transport that also trusts the certificates in a file, if one is named.
func Trusting(base *http.Transport, flag, file string) (*http.Transport, error) {
	transport := base.Clone()
	if file == "" {
		return transport, nil
	}
	roots, err := x509.SystemCertPool()
	pem, readErr := os.ReadFile(file)
	if err != nil || readErr != nil || !roots.AppendCertsFromPEM(pem) {
		return nil, errors.Join(fmt.Errorf("%s must be a file of PEM certificates", flag), err, readErr)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	return transport, nil
}
