// Package github reads facts from GitHub's REST and GraphQL APIs, with one client and one budget for each credential.
package github

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/forge"
)

// Options are deltaset's own credential, and the operator's guards on those of sets.
type Options struct {
	// API is the GitHub of the App and the Token. Empty means github.com.
	API        string
	AppID      int64
	AppKeyFile string
	// Token serves where there is no App.
	Token string
	// Personal says that a person runs a command, whose App or Token then stands in for any credential that is missing.
	Personal bool
	// ReadsAnonymously, if set, reports whether the controller is known to have no credential for a namespace's
	// generators that name none. Nothing stands in for those.
	ReadsAnonymously func(namespace string) bool

	forge.Guards

	// Workers is how many processes may read with one credential, and so share GitHub's secondary limits.
	Workers int

	Transport http.RoundTripper
	Metrics   *metrics.Metrics
	Clock     clock.Clock
}

// A Pool is the source of GitHub's facts, with a client for each credential. It is safe for concurrent use.
type Pool struct {
	options Options
	inputs  *inputs.Store

	mu      sync.Mutex
	clients map[credential]*Client
	// secretHosts are the hosts that only an App's Secret names, and not the set.
	secretHosts sync.Map
}

// A credential is a token, an installation of an App, or nothing, at one API.
type credential struct {
	api   string
	token string

	appID, installationID int64
	appKey                string
	// account is whose installation to look up, when its id is not given.
	account string

	// label names it in metrics.
	label string
}

// NewPool returns a Pool that finds the Secrets of sets in store.
func NewPool(options Options, store *inputs.Store) *Pool {
	options.Clock = clock.OrReal(options.Clock)
	return &Pool{options: options, inputs: store, clients: map[credential]*Client{}}
}

// Client returns the client with which a generator reads an account's repositories.
func (p *Pool) Client(access fact.Access, account string) (*Client, error) {
	if err := p.options.Allow(access); err != nil {
		return nil, err
	}
	cred, _, err := p.credentialFor(access, account)
	if err != nil {
		return nil, err
	}
	if cred.api != "" && access.API == "" {
		p.secretHosts.Store(fact.WebHost(cred.api), true)
	}
	return p.client(cred)
}

func (p *Pool) credentialFor(access fact.Access, account string) (credential, forge.Viewer, error) {
	o := p.options
	cred, err := p.named(access, account)
	isMissing := o.Personal && errors.Is(err, forge.ErrNoSecret)
	viewer := forge.AsController
	switch {
	case !isMissing && (err != nil || access.AppSecret != "" || cred.token != ""):
		return cred, viewer, err
	case !isMissing && o.ReadsAnonymously != nil && o.ReadsAnonymously(access.Namespace):
		return anonymous(access.API), viewer, nil
	case SameAPI(p.options.API, access.API) && p.Serves(access.Namespace):
		if o.AppID == 0 {
			viewer = forge.StandInToken
		} else if isMissing {
			viewer = forge.StandInApp
		}
		cred, err = p.own(account)
		return cred, viewer, err
	case isMissing:
		return cred, viewer, fmt.Errorf("%w, or %s", err, p.Cure(access))
	case o.Token != "" && !o.Personal:
		// Argo CD would use the token here. Reading without it would make the private repositories vanish.
		return cred, viewer, fmt.Errorf("GITHUB_TOKEN serves only the namespace %s and the host of --github-api-url; "+
			"add a tokenRef or an appSecretName", p.inputs.Namespace)
	}
	return anonymous(access.API), forge.Anonymous, nil
}

// Cure says how a person gives a command a credential that stands in for that of an access.
func (p *Pool) Cure(access fact.Access) string {
	const cure = "set GITHUB_TOKEN, or pass --github-app-id and --github-app-key-file"
	if SameAPI(p.options.API, access.API) {
		return cure
	}
	return cure + ", with the API of " + fact.WebHost(access.API) + " as --github-api-url"
}

func anonymous(api string) credential { return credential{api: api, label: "anonymous"} }

func (p *Pool) named(access fact.Access, account string) (credential, error) {
	if access.AppSecret == "" {
		token, err := p.options.Guards.Token(p.inputs, access)
		return credential{api: access.API, token: token, label: access.Namespace + "/" + access.TokenSecret}, err
	}
	secret, err := forge.Secret(p.inputs, p.inputs.Namespace, access.AppSecret)
	if err != nil {
		return credential{}, err
	}
	return appCredential(secret.Values, access.API, account)
}

func appCredential(values map[string]string, api, account string) (credential, error) {
	cred := credential{api: cmp.Or(api, values["githubAppEnterpriseBaseUrl"]), appKey: values["githubAppPrivateKey"]}
	id := func(key string) (int64, error) {
		return strconv.ParseInt(cmp.Or(strings.TrimSpace(values[key]), "0"), 10, 64)
	}
	var appErr, installationErr error
	cred.appID, appErr = id("githubAppID")
	cred.installationID, installationErr = id("githubAppInstallationID")
	if appErr != nil || installationErr != nil || cred.appID <= 0 || cred.appKey == "" {
		return cred, errors.New("the App's Secret needs githubAppPrivateKey, a numeric githubAppID and, " +
			"if it has one, a numeric githubAppInstallationID")
	}
	cred.label = fmt.Sprintf("app %d, installation %d", cred.appID, cred.installationID)
	if cred.installationID == 0 {
		cred.account, cred.label = account, fmt.Sprintf("app %d, %s", cred.appID, account)
	}
	return cred, nil
}

// Serves reports whether deltaset has a credential of its own that the sets of a namespace may use.
func (p *Pool) Serves(namespace string) bool {
	return (p.options.AppID != 0 || p.options.Token != "") && (p.options.Personal || namespace == p.inputs.Namespace)
}

func (p *Pool) ownToken() credential {
	return credential{api: p.options.API, token: p.options.Token, label: "GITHUB_TOKEN"}
}

func (p *Pool) own(account string) (credential, error) {
	o := p.options
	if o.AppID == 0 {
		return p.ownToken(), nil
	}
	key, err := os.ReadFile(o.AppKeyFile) // each time, so that a new key takes effect
	if err != nil {
		return credential{}, fmt.Errorf("--github-app-key-file: %w", err)
	}
	label := fmt.Sprintf("app %d, %s", o.AppID, account)
	return credential{api: o.API, appID: o.AppID, appKey: string(key), account: account, label: label}, nil
}

// BaseURL returns the root of the REST API for an address as people give it. The empty address is github.com.
func BaseURL(api string) (*url.URL, error) {
	base := forge.ParseAPI(cmp.Or(api, "https://api.github.com"))
	if base == nil {
		return nil, errors.New("the api must be an address such as https://github.example.com/api/v3, with no password in it")
	}
	base.Path = strings.TrimSuffix(base.Path, "/") + "/"
	if !strings.HasSuffix(base.Path, "/api/v3/") && !strings.Contains("."+base.Host, ".api.") {
		base.Path += "api/v3/"
	}
	return base, nil
}

// SameAPI reports whether two addresses, as people give them, are valid and name one API.
func SameAPI(a, b string) bool {
	first, firstErr := BaseURL(a)
	second, secondErr := BaseURL(b)
	return firstErr == nil && secondErr == nil && strings.EqualFold(first.String(), second.String())
}

func (p *Pool) client(cred credential) (*Client, error) {
	base, err := BaseURL(cred.api)
	if err != nil {
		return nil, err
	}
	// One credential has one budget, in however many Secrets and letter cases it comes.
	key := cred
	key.api, key.account, key.label = base.String(), strings.ToLower(cred.account), ""
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.clients[key]
	if c == nil {
		for other, idle := range p.clients {
			if p.options.Clock.Since(idle.lastUsed) > forge.IdleClientLife {
				delete(p.clients, other)
				p.options.Metrics.ForgetCredential(idle.auth.label)
			}
		}
		c = newClient(cred, base, p.options)
		p.clients[key] = c
	}
	c.lastUsed = p.options.Clock.Now()
	return c, nil
}

// forgetTokens makes installations get new tokens, after an event said that their access changed.
func (p *Pool) forgetTokens(account string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for cred, c := range p.clients {
		if cred.account == "" || strings.EqualFold(cred.account, account) {
			c.auth.stale.Store(true)
		}
	}
}
