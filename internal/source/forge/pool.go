package forge

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/budget"
)

// Options say how the forges other than GitHub are reached.
type Options struct {
	Guards
	// Getenv reads the variables that have tokens. It may be nil.
	Getenv func(name string) string
	// Personal says that a person runs a command, whose token then stands in for any credential that is missing.
	Personal bool
	// ReadsAnonymously, if set, reports whether the controller is known to have no token for a namespace's
	// generators that name none.
	ReadsAnonymously func(namespace string) bool
	// Workers is how many processes may read with one credential.
	Workers int

	Transport *http.Transport
	Metrics   *metrics.Metrics
	Clock     clock.Clock
}

// A Pool is the source of the facts of all forges but GitHub, with a client for each credential.
// It is safe for concurrent use.
type Pool struct {
	options Options
	inputs  *inputs.Store
	kinds   map[fact.Forge]*Kind

	mu      sync.Mutex
	clients map[credential]*client
}

// A credential is a token, a password or nothing, at one API, and the certificates that the server may have.
type credential struct {
	api, username, token string
	authorities          string
	insecure             bool
}

// NewPool returns a Pool that finds the Secrets of sets in store.
func NewPool(options Options, store *inputs.Store, kinds ...*Kind) *Pool {
	options.Clock = clock.OrReal(options.Clock)
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	p := &Pool{options: options, inputs: store, kinds: map[fact.Forge]*Kind{}, clients: map[credential]*client{}}
	for _, kind := range kinds {
		p.kinds[kind.forge()] = kind
	}
	return p
}

// topicHost is the Host of a forge's topics. Its API is often asked under another name than its webhooks give.
func topicHost(forge fact.Forge) string { return "forge " + string(forge) }

// Reader implements source.Source.
func (p *Pool) Reader(key fact.Key) *source.Reader {
	if repo, isOfForge := RepoOf(key); isOfForge && p.kinds[repo.Forge] != nil {
		return NewReader(p, key, topicHost(repo.Forge))
	}
	return nil
}

// Topics implements source.Source.
func (p *Pool) Topics(event *fact.Event) []source.Topic {
	if p.kinds[event.Forge] == nil {
		return nil
	}
	return append(source.EventTopics(topicHost(event.Forge), event), everyList(topicHost(event.Forge)))
}

// Uses implements Credentials.
func (*Pool) Uses(access fact.Access, change inputs.Change) bool {
	return change.Ref == inputs.Ref{Kind: inputs.KindSecret, Namespace: access.Namespace, Name: access.TokenSecret} ||
		change.Ref == inputs.Ref{Kind: inputs.KindConfigMap, Namespace: access.Namespace, Name: access.CAMap}
}

// Open implements Credentials.
func (p *Pool) Open(access fact.Access, _ string) (API, Getter, error) {
	c, err := p.client(access)
	if err != nil {
		return nil, nil, err
	}
	return c.kind.API, c, nil
}

// IdleClientLife is how long a client is kept unused. Tokens that are rotated often would otherwise pile up.
const IdleClientLife = 2 * time.Hour

func (p *Pool) client(access fact.Access) (*client, error) {
	kind := p.kinds[access.Forge]
	if kind == nil {
		return nil, fmt.Errorf("the forge %q is unknown to this release", string(access.Forge))
	}
	base, err := kind.base(access)
	if err = cmp.Or(p.options.Allow(access), err); err != nil {
		return nil, err
	}
	cred := credential{api: base.String(), username: access.Username, insecure: access.Insecure}
	if cred.token, _, err = p.token(kind, access); err != nil {
		return nil, err
	}
	if cred.authorities, err = p.authorities(access); err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.clients[cred]
	if c == nil {
		if c, err = p.newClient(kind, base, cred, access); err != nil {
			return nil, err
		}
		p.dropIdleClients()
		p.clients[cred] = c
	}
	c.lastUsed = p.options.Clock.Now()
	return c, nil
}

func (p *Pool) dropIdleClients() {
	for cred, idle := range p.clients {
		if p.options.Clock.Since(idle.lastUsed) > IdleClientLife {
			delete(p.clients, cred)
			idle.network.CloseIdleConnections()
			p.options.Metrics.ForgeQuota.DeleteLabelValues(string(idle.kind.forge()), idle.label)
		}
	}
}

func (p *Pool) newClient(kind *Kind, base *url.URL, cred credential, access fact.Access) (*client, error) {
	o := p.options
	network, err := trusting(o.Transport, cred)
	if err != nil {
		return nil, fmt.Errorf("the ConfigMap %s/%s, under the key %q: %w", access.Namespace, access.CAMap, access.CAKey, err)
	}
	c := &client{kind: kind, base: base, credential: cred, network: network, label: "anonymous"}
	if access.TokenSecret != "" {
		c.label = access.Namespace + "/" + access.TokenSecret
	} else if cred.token != "" {
		c.label = kind.Variable + "_TOKEN"
	}
	l := &limits{forge: string(kind.forge()), label: c.label, metrics: o.Metrics, clock: o.Clock}
	l.hourly, l.workers = kind.HourlyQuota, o.Workers
	l.Budget = budget.New(budget.Config{
		Forge: kind.forge().String(), Rules: l, Next: OnlyTo{base, c}, Clock: o.Clock, Workers: o.Workers,
		Spending: o.Metrics.Spending, Credential: c.label,
	})
	c.http = &http.Client{Transport: l}
	return c, nil
}
