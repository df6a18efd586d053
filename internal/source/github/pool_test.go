package github

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/forge"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/clocktest"
)

var shop = fact.Repo{Owner: "acme", Name: "shop"}

// A fixture is a GitHub with the private repository acme/shop, and the options of a pool that has a token for it.
type fixture struct {
	*fakegithub.Server
	t       *testing.T
	options Options
	store   *inputs.Store
}

func newFixture(t *testing.T, options ...fakegithub.Option) *fixture {
	t.Parallel()
	hub, err := fakegithub.New(options...)
	require.NoError(t, err)
	t.Cleanup(hub.Close)
	hub.Set("acme/shop", fakegithub.Repo{Private: true, Branches: map[string]fakegithub.Files{"main": {"deploy/a #1.yaml": "a"}}})
	return &fixture{hub, t, Options{
		API: hub.API(), Token: fakegithub.Token, Transport: hub.Transport(), Metrics: metrics.New(prometheus.NewRegistry()),
	}, inputs.NewStore("argocd", false)}
}

func (f *fixture) useClock() *clocktest.Clock {
	now := clocktest.New()
	f.options.Clock = now
	return now
}

func (f *fixture) useApp() {
	f.options.Token, f.options.AppID, f.options.AppKeyFile = "", fakegithub.AppID, filepath.Join(f.t.TempDir(), "key.pem")
	require.NoError(f.t, os.WriteFile(f.options.AppKeyFile, f.AppKey(), 0o600))
}

func (f *fixture) pool() *Pool { return NewPool(f.options, f.store) }

func (f *fixture) own(pool *Pool) *Client {
	c, err := pool.Client(fact.Access{API: f.API(), Namespace: "argocd"}, "acme")
	require.NoError(f.t, err)
	return c
}

func (f *fixture) client() *Client { return f.own(f.pool()) }

func (f *fixture) putSecret(namespace, name, secretType string, values map[string]any) {
	secret := &unstructured.Unstructured{Object: map[string]any{"kind": inputs.KindSecret, "stringData": values}}
	secret.SetNamespace(namespace)
	secret.SetName(name)
	secret.SetLabels(map[string]string{argo.SecretTypeLabel: secretType})
	require.NoError(f.t, f.store.Put(secret))
}

func (f *fixture) answerWith(status int, body string, header ...string) {
	f.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
		return true
	})
}

func (f *fixture) read(c *Client, priority source.Priority) error {
	_, err := reading(c, nil).repos(source.WithTurn(f.t.Context(), source.Turn{Priority: priority}), fact.Repos{Org: "acme"})
	return err
}

func TestAddressesOfAnAPI(t *testing.T) {
	for api, want := range map[string]string{
		"":                            "https://api.github.com/",
		"https://api.github.com":      "https://api.github.com/",
		"https://git.example":         "https://git.example/api/v3/",
		"https://git.example/api/v3":  "https://git.example/api/v3/",
		"http://git.example:8080/hub": "http://git.example:8080/hub/api/v3/",
		"https://api.corp.ghe.com/":   "https://api.corp.ghe.com/",
	} {
		base, err := BaseURL(api)
		require.NoError(t, err)
		require.Equal(t, want, base.String())
	}
	for _, api := range []string{"git.example", "ftp://git.example", "https://ann:hunter2@git.example", "https://ann:hunter2@git.example:port"} {
		_, err := BaseURL(api)
		require.ErrorContains(t, err, "the api must be")
		require.NotContains(t, err.Error(), "hunter2")
	}
}

func TestWhichCredentialASetGets(t *testing.T) {
	f := newFixture(t)
	f.useApp()
	f.putSecret("team", "plain", "", map[string]any{"token": "plain-token\n", "empty": ""})
	f.putSecret("team", "labelled", "scm-creds", map[string]any{"token": "labelled-token"})
	f.putSecret("argocd", "app-zero", "repo-creds", map[string]any{"githubAppID": "0", "githubAppPrivateKey": "key"})
	api, otherAPI := f.API(), "http://127.0.0.2/api/v3"
	ref := func(namespace, name, key string) fact.Access {
		return fact.Access{API: api, Namespace: namespace, TokenSecret: name, TokenKey: key}
	}
	withToken := func(o *Options) { o.AppID, o.Token = 0, "own-token" }
	personal := func(o *Options) { withToken(o); o.Personal = true }
	strict := func(o *Options) { o.StrictTokenRefs = true }
	allow := func(api string) func(*Options) { return func(o *Options) { o.AllowedProviders = []string{api} } }
	for name, c := range map[string]struct {
		access        fact.Access
		adjust        func(*Options)
		want, refusal string
	}{
		"the App at home":                {access: ref("argocd", "", ""), want: "app 42, acme"},
		"no App in another namespace":    {access: ref("team", "", ""), want: "anonymous"},
		"no App on another host":         {access: fact.Access{API: otherAPI, Namespace: "argocd"}, want: "anonymous"},
		"the token at home":              {access: ref("argocd", "", ""), adjust: withToken, want: "GITHUB_TOKEN"},
		"no token in another namespace":  {access: ref("team", "", ""), adjust: withToken, refusal: "serves only the namespace argocd"},
		"no token on another host":       {access: fact.Access{API: otherAPI, Namespace: "argocd"}, adjust: withToken, refusal: "serves only"},
		"a person's token stands in":     {access: ref("team", "missing", "token"), adjust: personal, want: "GITHUB_TOKEN"},
		"but not on another host":        {access: fact.Access{API: otherAPI, Namespace: "team"}, adjust: personal, want: "anonymous"},
		"a tokenRef":                     {access: ref("team", "plain", "token"), want: "team/plain"},
		"another namespace's Secret":     {access: ref("argocd", "plain", "token"), refusal: "argocd/plain was not found"},
		"an empty token":                 {access: ref("team", "plain", "empty"), refusal: "has no token"},
		"strict mode":                    {access: ref("team", "plain", "token"), adjust: strict, refusal: "needs the label"},
		"strict mode with the label":     {access: ref("team", "labelled", "token"), adjust: strict, want: "team/labelled"},
		"an App without an id":           {access: fact.Access{API: api, Namespace: "team", AppSecret: "app-zero"}, refusal: "numeric githubAppID"},
		"an allowed provider":            {access: ref("team", "", ""), adjust: allow(api), want: "anonymous"},
		"allowed providers match wholly": {access: ref("team", "", ""), adjust: allow(api + "/"), refusal: "is not allowed"},
		"an omitted api is allowed":      {access: fact.Access{Namespace: "team"}, adjust: allow(api), want: "anonymous"},
		"providers disabled":             {access: ref("argocd", "", ""), adjust: func(o *Options) { o.ProvidersDisabled = true }, refusal: "disabled"},
	} {
		options := f.options
		if c.adjust != nil {
			c.adjust(&options)
		}
		client, err := NewPool(options, f.store).Client(c.access, "acme")
		if c.refusal != "" {
			require.ErrorContains(t, err, c.refusal, name)
			require.NotContains(t, err.Error(), "plain-token", name)
			continue
		}
		require.NoError(t, err, name)
		require.Equal(t, c.want, client.auth.label, name)
	}
}

func TestOneCredentialHasOneClient(t *testing.T) {
	f := newFixture(t)
	f.useApp()
	pool := f.pool()
	client := func(account, secret, token string) *Client {
		f.putSecret("argocd", secret, "", map[string]any{secret: token})
		c, err := pool.Client(fact.Access{API: f.API(), Namespace: "argocd", TokenSecret: secret, TokenKey: secret}, account)
		require.NoError(t, err)
		return c
	}
	require.Same(t, client("acme", "", ""), client("ACME", "", ""))
	require.NotSame(t, client("acme", "", ""), client("other", "", ""))
	require.Same(t, client("acme", "a", "one"), client("other", "b", "one"))
	require.NotSame(t, client("acme", "a", "one"), client("acme", "a", "two"))
}

// A read is one reading of a fact with a client.
type read struct {
	*Client
	forge.Read
}

func remembering(c *Client, memory forge.Read, last fact.Value, items ...string) read {
	memory.Last, memory.Items = last, items
	return read{c, memory}
}

// reading starts a read that remembers nothing.
func reading(c *Client, last fact.Value, items ...string) read {
	return remembering(c, forge.NewRead(c), last, items...)
}

func (r read) repos(ctx context.Context, key fact.Repos) (fact.RepoList, error) {
	return forge.ReadRepos(ctx, r.Client, r.Read, key)
}

func (r read) branches(ctx context.Context, key fact.Branches) (fact.BranchList, error) {
	return forge.ReadBranches(ctx, r.Client, r.Read, key)
}

func (r read) hasPath(ctx context.Context, key fact.Path) (fact.Answer, error) {
	return forge.ReadPath(ctx, r.Client, r.Read, key)
}

func (r read) pulls(ctx context.Context, key fact.Pulls) (fact.PullList, error) {
	return forge.ReadPulls(ctx, r.Client, r.Read, key)
}
