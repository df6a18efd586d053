package kubetest

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// An OIDC is an identity provider, and a way into the cluster that takes only its ID tokens.
// A refresh token works once, as with most providers.
type OIDC struct {
	issuer, gate *httptest.Server
	mu           sync.Mutex
	// users is by refresh token and by ID token.
	users    map[string]string
	lastUser string
}

// OIDC starts an identity provider, all of whose users have every permission.
func (c *Cluster) OIDC(t testing.TB) *OIDC {
	t.Helper()
	server, err := url.Parse(c.Config.Host)
	require.NoError(t, err)
	proxy := httputil.NewSingleHostReverseProxy(server)
	proxy.Transport, err = rest.TransportFor(c.Config)
	require.NoError(t, err)
	o := &OIDC{users: map[string]string{}}
	o.issuer = httptest.NewServer(http.HandlerFunc(o.issue))
	o.gate = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !o.admits(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")) {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		r.Header.Del("Authorization")
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(o.issuer.Close)
	t.Cleanup(o.gate.Close)
	return o
}

func (o *OIDC) admits(idToken string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.lastUser = o.users[idToken]
	return o.lastUser != ""
}

// LastUser returns who made the last request to the cluster.
func (o *OIDC) LastUser() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.lastUser
}

func (o *OIDC) issue(w http.ResponseWriter, r *http.Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	answer := map[string]string{"token_endpoint": o.issuer.URL + "/token"}
	if r.URL.Path == "/token" {
		spent := r.FormValue("refresh_token")
		user := o.users[spent]
		if user == "" {
			http.Error(w, `{"error": "invalid_grant"}`, http.StatusBadRequest)
			return
		}
		id, refresh := idToken(time.Now().Add(time.Hour)), rand.Text()
		delete(o.users, spent)
		o.users[id], o.users[refresh] = user, user
		answer = map[string]string{"access_token": rand.Text(), "id_token": id, "refresh_token": refresh}
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func idToken(expiry time.Time) string {
	claims := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"exp": %d}`, expiry.Unix()))
	return "e30." + claims + "." + rand.Text()
}

// Kubeconfig returns one with the oidc auth provider, whose ID token has expired.
func (o *OIDC) Kubeconfig(t testing.TB, user string) []byte {
	t.Helper()
	o.mu.Lock()
	defer o.mu.Unlock()
	refresh := rand.Text()
	o.users[refresh] = user
	provider := &api.AuthProviderConfig{Name: "oidc", Config: map[string]string{
		"idp-issuer-url": o.issuer.URL, "client-id": "test", "refresh-token": refresh, "id-token": idToken(time.Unix(1, 0)),
	}}
	kubeconfig, err := clientcmd.Write(api.Config{
		Clusters:       map[string]*api.Cluster{user: {Server: o.gate.URL, InsecureSkipTLSVerify: true}},
		AuthInfos:      map[string]*api.AuthInfo{user: {AuthProvider: provider}},
		Contexts:       map[string]*api.Context{user: {Cluster: user, AuthInfo: user}},
		CurrentContext: user,
	})
	require.NoError(t, err)
	return kubeconfig
}
