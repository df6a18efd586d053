package fakegithub_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	fake "github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/clocktest"
)

const shopPath = "/repos/acme/shop"

// quota gives the resource, limit, used and remaining.
func (r reply) quota() string {
	var values []string
	for _, name := range []string{"Resource", "Limit", "Used", "Remaining"} {
		values = append(values, r.header.Get("X-RateLimit-"+name))
	}
	return strings.Join(values, " ")
}

func limited(t *testing.T, limits fake.Limits) (*fake.Server, *clocktest.Clock) {
	clock := clocktest.New()
	s, _ := withRepos(t, map[string]fake.Repo{"shop": shop()}, fake.WithClock(clock))
	s.SetLimits(limits)
	return s, clock
}

func newToken(t *testing.T, s *fake.Server) string {
	t.Helper()
	app, _ := clients(t, s)
	token, _, err := app.Apps.CreateInstallationToken(t.Context(), fake.InstallationID, nil)
	require.NoError(t, err)
	return token.GetToken()
}

func TestHourlyQuota(t *testing.T) {
	s, clock := limited(t, fake.Limits{Calls: 2})
	token := newToken(t, s)
	first := get(t, s, token, shopPath)
	require.Equal(t, "core 2 1 1", first.quota())
	require.Equal(t, "core 2 1 1", send(t, s, token, http.MethodGet, shopPath, nil, first.header.Get("ETag")).quota())
	require.Equal(t, "core 2 2 0", get(t, s, token, "/repos/acme/missing").quota())

	refused := get(t, s, newToken(t, s), shopPath)
	require.Equal(t, 403, refused.status, "an installation's tokens share their quota")
	require.Equal(t, "core 2 2 0", refused.quota())
	require.Equal(t, fmt.Sprint(clock.Now().Add(time.Hour).Unix()), refused.header.Get("X-RateLimit-Reset"))
	require.Equal(t, fake.Counts{Billed: 4, NotModified: 1, Refused: 1}, s.Counts())
	require.Equal(t, "core 2 1 1", get(t, s, fake.Token, shopPath).quota())
	clock.Step(time.Hour)
	require.Equal(t, "core 2 1 1", get(t, s, token, shopPath).quota())
}

func TestRequestsAMinute(t *testing.T) {
	s, clock := limited(t, fake.Limits{PerMinute: 2})
	etag := get(t, s, fake.Token, shopPath).header.Get("ETag")
	again := func() reply { return send(t, s, fake.Token, http.MethodGet, shopPath, nil, etag) }
	clock.Step(20 * time.Second)
	require.Equal(t, 304, again().status)
	refused := again()
	require.Equal(t, 403, refused.status)
	require.Contains(t, refused.body, "secondary rate limit")
	require.Equal(t, "40", refused.header.Get("Retry-After"))
	require.Equal(t, "core 1000000 1 999999", refused.quota())
	clock.Step(40 * time.Second)
	require.Equal(t, []int{304, 403}, []int{again().status, again().status})
	require.Equal(t, fake.Counts{Billed: 1, NotModified: 2, Refused: 2}, s.Counts())
}

func TestTokenLimits(t *testing.T) {
	s, clock := limited(t, fake.Limits{TokenDelay: 3 * time.Second, TokenLife: time.Minute, ETagsByToken: true})
	token, other := newToken(t, s), newToken(t, s)
	require.Equal(t, 401, get(t, s, token, shopPath).status)
	clock.Step(3 * time.Second)
	etag := get(t, s, token, shopPath).header.Get("ETag")
	require.Equal(t, 304, send(t, s, token, http.MethodGet, shopPath, nil, etag).status)
	require.Equal(t, 200, send(t, s, other, http.MethodGet, shopPath, nil, etag).status)
	clock.Step(57 * time.Second)
	require.Equal(t, 401, get(t, s, token, shopPath).status)

	s.SetLimits(fake.Limits{TokenRetryAfter: 7 * time.Second})
	app, _ := clients(t, s)
	_, response, err := app.Apps.CreateInstallationToken(t.Context(), fake.InstallationID, nil)
	require.ErrorContains(t, err, "403")
	require.Equal(t, "7", response.Header.Get("Retry-After"))
	require.Equal(t, 2, s.Counts().Refused)
}
