package forge

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
)

// Guards are the operator's limits on where sets may read, and with which Secrets.
type Guards struct {
	ProvidersDisabled bool
	AllowedProviders  []string
	StrictTokenRefs   bool
}

// Allow returns why an access is not allowed, or nil.
func (g Guards) Allow(access fact.Access) error {
	switch {
	case g.ProvidersDisabled:
		return errors.New("scm providers are disabled; start deltaset with --enable-scm-providers")
	case access.API != "" && len(g.AllowedProviders) > 0 && !slices.Contains(g.AllowedProviders, access.API):
		return fmt.Errorf("the api %q is not allowed; use one of %q, or add it to --allowed-scm-providers",
			access.API, g.AllowedProviders)
	}
	return nil
}

// ErrNoSecret marks the error of a Secret that does not exist.
var ErrNoSecret = errors.New("was not found; create it")

// Secret returns a Secret that a set names.
func Secret(store *inputs.Store, namespace, name string) (*inputs.Data, error) {
	secret, err := store.FetchSecret(namespace, name)
	if err == nil && secret == nil {
		err = fmt.Errorf("the Secret %s/%s %w", namespace, name, ErrNoSecret)
	}
	return secret, err
}

// Token returns the token or password that an access names, or "" if it names none.
func (g Guards) Token(store *inputs.Store, access fact.Access) (string, error) {
	namespace, name := access.Namespace, access.TokenSecret
	if name == "" && access.TokenKey == "" {
		return "", nil
	}
	secret, err := Secret(store, namespace, name)
	if err != nil {
		return "", err
	}
	if g.StrictTokenRefs && secret.Labels[argo.SecretTypeLabel] != "scm-creds" {
		return "", fmt.Errorf("under --token-ref-strict-mode the Secret %s/%s needs the label %s=scm-creds",
			namespace, name, argo.SecretTypeLabel)
	}
	token := strings.TrimSpace(secret.Values[access.TokenKey])
	if token == "" {
		// Reading without it would hide the private repositories, which looks like their deletion.
		return "", fmt.Errorf("the Secret %s/%s has no token under the key %q; add it", namespace, name, access.TokenKey)
	}
	return token, nil
}

// OnlyTo refuses requests that leave an API, so that no redirect or link can carry a credential elsewhere.
type OnlyTo struct {
	Base *url.URL
	Next http.RoundTripper
}

// RoundTrip implements http.RoundTripper.
func (o OnlyTo) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme != o.Base.Scheme || !strings.EqualFold(req.URL.Host, o.Base.Host) {
		return nil, fmt.Errorf("refusing a redirect from %s to %s; correct the api address", o.Base.Host, req.URL.Host)
	}
	return o.Next.RoundTrip(req)
}
