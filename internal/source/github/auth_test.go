package github

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/clocktest"
)

func (f *fixture) requestsTo(pathEnd string) (count int) {
	for _, request := range f.Requests() {
		if strings.HasSuffix(request.Path, pathEnd) {
			count++
		}
	}
	return count
}

func TestATokenIsKeptUntilItIsRevokedOrExpires(t *testing.T) {
	f := newFixture(t)
	f.useApp()
	now := f.useClock()
	c := f.client()
	requireTokensAfterTwoReads := func(want int) {
		t.Helper()
		now.Step(youngTokenAge)
		require.NoError(t, f.read(c, source.Live))
		require.NoError(t, f.read(c, source.Live))
		require.Equal(t, want, f.requestsTo("/access_tokens"))
	}
	requireTokensAfterTwoReads(1)
	f.RevokeTokens()
	requireTokensAfterTwoReads(2)

	f.RevokeTokens()
	f.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodPost {
			return false
		}
		recorder := httptest.NewRecorder()
		f.Answer(recorder, r)
		var token map[string]any
		_ = json.Unmarshal(recorder.Body.Bytes(), &token)
		token["expires_at"] = time.Now()
		return json.NewEncoder(w).Encode(token) == nil
	})
	requireTokensAfterTwoReads(4)
}

// stepping moves a clock whenever something waits on it, until do has ended.
func stepping(now *clocktest.Clock, step time.Duration, do func() error) error {
	done := make(chan error)
	go func() { done <- do() }()
	for {
		select {
		case err := <-done:
			return err
		case <-time.After(time.Millisecond):
			if now.HasWaiters() {
				now.Step(step)
			}
		}
	}
}

func TestANewTokenThatIsRefusedIsWaitedFor(t *testing.T) {
	now := clocktest.New()
	f := newFixture(t, fakegithub.WithClock(now))
	f.useApp()
	f.options.Clock = now
	f.SetLimits(fakegithub.Limits{TokenDelay: 5 * time.Second})
	c := f.client()
	require.NoError(t, stepping(now, youngTokenRetry, func() error { return f.read(c, source.Live) }))
	require.Equal(t, 1, f.requestsTo("/access_tokens"))

	f.Fail(map[string]int{"/orgs/acme/repos": http.StatusUnauthorized})
	require.ErrorContains(t, stepping(now, youngTokenRetry, func() error { return f.read(c, source.Live) }), "401")
	require.Equal(t, 2, f.requestsTo("/access_tokens"), "one that stays refused is replaced once")
}

func TestNoTokenIsAskedForBeforeRetryAfter(t *testing.T) {
	f := newFixture(t)
	f.useApp()
	now := f.useClock()
	f.SetLimits(fakegithub.Limits{TokenRetryAfter: 2 * time.Minute})
	pool, until := f.pool(), now.Now().Add(2*time.Minute)
	c := f.own(pool)
	for range 2 {
		var limit *source.LimitError
		require.ErrorAs(t, f.read(c, source.Live), &limit)
		require.Equal(t, until, limit.Until)
		pool.forgetTokens("acme")
		now.Step(time.Minute)
	}
	require.Equal(t, 1, f.requestsTo("/access_tokens"))
	f.SetLimits(fakegithub.Limits{})
	require.NoError(t, f.read(c, source.Live))
}

func TestARotatedKeyFileTakesEffect(t *testing.T) {
	f := newFixture(t)
	f.useApp()
	now := f.useClock()
	pool := f.pool()
	require.NoError(t, f.read(f.own(pool), source.Live))
	now.Step(youngTokenAge)
	key := f.RotateKey()
	f.RevokeTokens()
	require.ErrorContains(t, f.read(f.own(pool), source.Live), "check its key")
	require.NoError(t, os.WriteFile(f.options.AppKeyFile, key[:100], 0o600))
	require.ErrorContains(t, f.read(f.own(pool), source.Live), "private key is unreadable")
	require.NoError(t, os.WriteFile(f.options.AppKeyFile, key, 0o600))
	require.NoError(t, f.read(f.own(pool), source.Live))
}

func TestASuspendedInstallationIsAnErrorUntilItReturns(t *testing.T) {
	f := newFixture(t)
	f.useApp()
	pool := f.pool()
	c := f.own(pool)
	require.NoError(t, f.read(c, source.Live))
	f.Suspend()
	require.ErrorContains(t, f.read(c, source.Live), "403")
	pool.forgetTokens("ACME")
	require.ErrorContains(t, f.read(c, source.Live), "not suspended")
	f.Unsuspend()
	pool.forgetTokens("ACME")
	require.NoError(t, f.read(c, source.Live))
}

func TestAMissingInstallationIsNotAMissingRepository(t *testing.T) {
	f := newFixture(t)
	f.useApp()
	for path, want := range map[string]string{"/installation$": "not installed", "/access_tokens$": "refused the App a token"} {
		f.Fail(map[string]int{path: http.StatusNotFound})
		_, err := reading(f.client(), nil).pulls(t.Context(), fact.Pulls{Repo: shop})
		require.ErrorContains(t, err, want)
	}
	f.Fail(map[string]int{"/orgs/acme/installation$": http.StatusNotFound})
	require.NoError(t, f.read(f.client(), source.Live), "the account may be a user")
}

func TestAnAppInASecretLooksUpItsInstallationUnlessItIsGiven(t *testing.T) {
	f := newFixture(t)
	for id, lookups := range map[string]int{"7": 0, "": 1} {
		f.ResetRequests()
		f.putSecret("argocd", "app", "repo-creds", map[string]any{
			"githubAppID": "42\n", "githubAppInstallationID": id, "githubAppPrivateKey": string(f.AppKey()), "githubAppEnterpriseBaseUrl": f.URL(),
		})
		c, err := f.pool().Client(fact.Access{Namespace: "team", AppSecret: "app"}, "acme")
		require.NoError(t, err)
		require.NoError(t, f.read(c, source.Live))
		require.Equal(t, lookups, f.requestsTo("/installation"))

		token, err := f.pool().GitToken(t.Context(), f.store.Secret("argocd", "app").Values, "acme")
		require.NoError(t, err)
		require.NotEmpty(t, token)
	}
}

func TestOurOwnGitTokenStaysInItsNamespaceAndOnItsHost(t *testing.T) {
	f := newFixture(t)
	f.useApp()
	ask := func(namespace, host string) (token, origin string) {
		token, origin, err := f.pool().OwnGitToken(t.Context(), namespace, host, "acme")
		require.NoError(t, err)
		return token, origin
	}
	token, origin := ask("argocd", "127.0.0.1")
	require.NotEmpty(t, token)
	require.Equal(t, f.URL(), origin)
	for _, place := range [][2]string{{"team", "127.0.0.1"}, {"argocd", "127.0.0.2"}} {
		token, _ = ask(place[0], place[1])
		require.Empty(t, token, place)
	}
	f.Fail(map[string]int{"/installation$": http.StatusNotFound})
	token, _ = ask("argocd", "127.0.0.1")
	require.Empty(t, token)
}

func TestARedirectTakesNoCredentialElsewhere(t *testing.T) {
	f := newFixture(t)
	var reached atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer elsewhere.Close()
	f.options.Transport = elsewhere.Client().Transport
	withToken := f.client()
	f.useApp()
	installed := f.client()
	require.NoError(t, f.read(installed, source.Live))
	app, err := f.pool().App()
	require.NoError(t, err)

	f.answerWith(http.StatusTemporaryRedirect, "", "Location", elsewhere.URL)
	_, _, err = app.Apps.Get(t.Context(), "")
	for _, err := range []error{err, f.read(withToken, source.Live), f.read(installed, source.Live), f.read(f.client(), source.Live)} {
		require.ErrorContains(t, err, "refusing a redirect")
	}
	require.False(t, reached.Load())
}

func TestErrorsHoldNoToken(t *testing.T) {
	f := newFixture(t)
	for _, f.options.Token = range []string{"hunter2", "hunter2\nsecond line"} {
		err := f.read(f.client(), source.Live)
		require.Error(t, err)
		require.NotContains(t, err.Error(), "hunter2")
	}
	f.options.Token = fakegithub.Token
	f.answerWith(http.StatusForbidden, `{"message": "Resource not accessible"}`, "X-Accepted-GitHub-Permissions", "metadata=read")
	require.EqualError(t, f.read(f.client(), source.Live), "GitHub answered 403 Resource not accessible; grant the permission metadata=read")
}
