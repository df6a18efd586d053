package all

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/forge"
	"github.com/deltaset/deltaset/internal/testing/fakeforge"
)

// newPool has the Secret team/forge, with the stand-in's token.
func newPool(t *testing.T, options forge.Options, environment map[string]string) *forge.Pool {
	store := inputs.NewStore("argocd", true)
	require.NoError(t, store.Put(&unstructured.Unstructured{Object: map[string]any{
		"kind": "Secret", "metadata": map[string]any{"namespace": "team", "name": "forge"}, "stringData": map[string]any{"token": fakeforge.Token + "\r\n"},
	}}))
	options.Transport, options.Metrics = &http.Transport{}, metrics.New(nil)
	options.Getenv = func(name string) string { return environment[name] }
	return OtherForges(options, store)
}

func withSecret(server *fakeforge.Server) fact.Access {
	return fact.Access{
		Forge: server.Forge, API: server.API(), Organization: fakeforge.Organization, Namespace: "team", TokenSecret: "forge", TokenKey: "token",
	}
}

func TestATokenGoesOnlyWhereItBelongs(t *testing.T) {
	server := fakeforge.New(t, fact.GitLab, fakeforge.Options{})
	server.Set("acme/shop", fakeforge.Repo{})
	named := withSecret(server)
	missing, none := named, fact.Access{Forge: fact.GitLab, API: server.API(), Namespace: "argocd"}
	missing.TokenSecret = "absent"
	tenant := none
	tenant.Namespace = "team"
	token, withHost := map[string]string{"GITLAB_TOKEN": fakeforge.Token}, map[string]string{"GITLAB_TOKEN": fakeforge.Token, "GITLAB_HOST": server.URL}
	personal := forge.Options{Personal: true}
	for name, c := range map[string]struct {
		access      fact.Access
		options     forge.Options
		environment map[string]string
		refusal     string
	}{
		"a Secret":                            {access: named},
		"the controller's token":              {access: none, environment: token},
		"not for a team":                      {access: tenant, environment: token, refusal: "GITLAB_TOKEN serves only the namespace argocd"},
		"nor in place of a Secret":            {access: missing, environment: token, refusal: "team/absent was not found"},
		"a person's token on its host":        {access: missing, options: personal, environment: withHost},
		"not on a host that a file names":     {access: none, options: personal, environment: token, refusal: "answered 401"},
		"which the error explains":            {access: missing, options: personal, environment: token, refusal: "GITLAB_HOST=" + server.URL},
		"nor in the clear":                    {access: none, options: personal, environment: map[string]string{"GITLAB_TOKEN": fakeforge.Token, "GITLAB_HOST": server.Listener.Addr().String()}, refusal: "answered 401"},
		"strict mode":                         {access: named, options: forge.Options{Guards: forge.Guards{StrictTokenRefs: true}}, refusal: "needs the label"},
		"an api that is not allowed":          {access: named, options: forge.Options{Guards: forge.Guards{AllowedProviders: []string{"https://gitlab.com"}}}, refusal: "is not allowed"},
		"providers that are disabled":         {access: named, options: forge.Options{Guards: forge.Guards{ProvidersDisabled: true}}, refusal: "are disabled"},
		"an api with a password":              {access: fact.Access{Forge: fact.GitLab, API: "https://a:secret@127.0.0.1:1"}, refusal: "with no password in it"},
		"a caRef to a ConfigMap that is gone": {access: fact.Access{Forge: fact.GitLab, API: server.API(), Namespace: "team", CAMap: "ca", CAKey: "pem"}, refusal: "no ConfigMap team/ca"},
	} {
		err := forge.Try(t.Context(), newPool(t, c.options, c.environment), fact.Repos{Access: c.access, Org: "acme"})
		if c.refusal == "" {
			require.NoError(t, err, name)
		} else {
			require.ErrorContains(t, err, c.refusal, name)
		}
	}
}

func TestNoRedirectOrLinkCarriesATokenToAnotherHost(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another host was asked") }))
	defer elsewhere.Close()
	server := fakeforge.New(t, fact.BitbucketCloud, fakeforge.Options{})
	key := fact.Repos{Access: withSecret(server), Org: "acme"}
	for _, answer := range []http.HandlerFunc{
		func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, elsewhere.URL, http.StatusFound) },
		func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"values": [], "next": %q}`, elsewhere.URL)
		},
	} {
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool { answer(w, r); return true })
		_, err := newPool(t, forge.Options{}, nil).Reader(key).Read(t.Context(), nil, nil)
		require.ErrorContains(t, err, "refusing a redirect")
	}
}

func TestAnyNameIsReadAsItself(t *testing.T) {
	names := []string{"main#2", "100%", "a%2Fb", "feature/ü+x", "main&a=b"}
	for _, kind := range fakeforge.Forges {
		server, branches := fakeforge.New(t, kind, fakeforge.Options{}), map[string]fakeforge.Commit{"main": {Files: names}}
		for _, name := range names {
			branches[name] = fakeforge.Commit{}
		}
		server.Set("acme/shop", fakeforge.Repo{Branches: branches})
		pool, repo := newPool(t, forge.Options{}, nil), fact.NewRepo(withSecret(server), "acme", "shop")
		read := func(key fact.Key, last fact.Value, items ...string) fact.Value {
			value, err := pool.Reader(key).Read(t.Context(), last, items)
			require.NoError(t, err, "%s: %s", kind, key)
			return value
		}
		all := read(fact.Branches{Repo: repo}, nil).(fact.BranchList)
		require.Len(t, all, len(branches), kind)
		require.Equal(t, all, read(fact.Branches{Repo: repo}, fact.BranchList{"main": all["main"]}, names...), kind)
		for _, name := range names {
			require.Equal(t, fact.Answer(true), read(fact.Path{Repo: repo, Commit: all["main"], Path: name}, nil), "%s: %s", kind, name)
			require.Equal(t, fact.Answer(false), read(fact.Path{Repo: repo, Commit: all["main"], Path: name + "?"}, nil), "%s: %s", kind, name)
		}
	}
}

func TestACommentIsFoundOnlyUnderItsAuthorsName(t *testing.T) {
	for _, kind := range []fact.Forge{fact.GitLab, fact.Gitea} {
		server := fakeforge.New(t, kind, fakeforge.Options{})
		server.Set("acme/shop", fakeforge.Repo{Pulls: map[int]fakeforge.Pull{1: {}}})
		for range 101 {
			server.AddComment("acme/shop", 1, "stranger", "marker of another")
		}
		repo := fact.NewRepo(withSecret(server), "acme", "shop")
		client, err := newPool(t, forge.Options{}, nil).Commenter(repo)
		require.NoError(t, err)
		var comment *source.Comment
		for _, text := range []string{"marker, first", "marker, second"} {
			comment, err = client.FindComment(t.Context(), repo, 1, source.Marks{Marker: "marker"})
			require.NoError(t, errors.Join(err, client.WriteComment(t.Context(), comment, 1, text)))
			comments := server.Comments("acme/shop", 1)
			require.Len(t, comments, 102)
			require.Equal(t, text, comments[101].Body)
		}
		server.DeleteComments("acme/shop", 1)
		require.ErrorIs(t, client.WriteComment(t.Context(), comment, 1, "marker, third"), source.ErrCommentGone)
	}
}
