// Package github reads facts from GitHub's REST and GraphQL APIs, with one client and one budget for each credential.
package github

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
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
