package git

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/net/http/httpproxy"
)

// maxClones bounds the transports that rotated certificates leave behind.
const maxClones = 256

// transports keeps one pool of connections for each combination of TLS and proxy settings.
type transports struct {
	base   *http.Transport
	mu     sync.Mutex
	clones map[Auth]*http.Transport
}

func (t *transports) get(auth Auth) (*http.Transport, error) {
	settings := Auth{
		CA: auth.CA, ClientCert: auth.ClientCert, ClientKey: auth.ClientKey,
		Insecure: auth.Insecure, Proxy: auth.Proxy, NoProxy: auth.NoProxy,
	}
	if settings == (Auth{}) {
		return t.base, nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if clone, ok := t.clones[settings]; ok {
		return clone, nil
	}
	clone := t.base.Clone()
	if err := errors.Join(setTLS(clone, settings), setProxy(clone, settings)); err != nil {
		return nil, err
	}
	if len(t.clones) >= maxClones {
		for _, old := range t.clones {
			old.CloseIdleConnections()
		}
		clear(t.clones)
	}
	t.clones[settings] = clone
	return clone, nil
}

func setTLS(t *http.Transport, auth Auth) error {
	t.TLSClientConfig = cmp.Or(t.TLSClientConfig, &tls.Config{})
	config := t.TLSClientConfig
	config.ClientSessionCache = nil // A resumed session would carry another Auth's certificate.
	config.InsecureSkipVerify = config.InsecureSkipVerify || auth.Insecure
	if auth.CA != "" {
		roots := config.RootCAs
		if roots == nil {
			var err error
			if roots, err = x509.SystemCertPool(); err != nil {
				return err
			}
		}
		config.RootCAs = roots.Clone()
		if !config.RootCAs.AppendCertsFromPEM([]byte(auth.CA)) {
			return errors.New("the host's entry in argocd-tls-certs-cm holds no PEM certificate")
		}
	}
	if auth.ClientCert != "" || auth.ClientKey != "" {
		certificate, err := tls.X509KeyPair([]byte(auth.ClientCert), []byte(auth.ClientKey))
		if err != nil {
			return fmt.Errorf("the repository Secret's client certificate: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return nil
}

func setProxy(t *http.Transport, auth Auth) error {
	if auth.Proxy == "" && auth.NoProxy == "" {
		return nil
	}
	config := httpproxy.FromEnvironment()
	config.NoProxy = auth.NoProxy
	if auth.Proxy != "" {
		// httpproxy would go direct in silence.
		if _, err := parseProxy(auth.Proxy); err != nil {
			return err
		}
		config.HTTPProxy, config.HTTPSProxy = auth.Proxy, auth.Proxy
	}
	proxyFor := config.ProxyFunc()
	t.Proxy = func(request *http.Request) (*url.URL, error) { return proxyFor(request.URL) }
	return nil
}

func parseProxy(raw string) (*url.URL, error) {
	if !strings.Contains(raw, "://") {
		raw = "http://" + raw
	}
	u, err := url.Parse(raw)
	if err != nil || u.Host == "" {
		return nil, errors.New("the repository Secret's proxy is not a URL")
	}
	return u, nil
}
