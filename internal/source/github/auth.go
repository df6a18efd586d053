package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/budget"
)

// errNotInstalled means that the App has no installation on an account.
var errNotInstalled = errors.New("the GitHub App is not installed on the account; install it there")

// A new token can be refused until GitHub has replicated it. A replacement would start that wait again.
const youngTokenAge, youngTokenRetry = 10 * time.Second, 500 * time.Millisecond

// authenticator adds a credential to requests.
type authenticator struct {
	credential
	base  *url.URL
	next  http.RoundTripper
	clock clock.Clock

	// stale asks for a new token, without waiting for a renewal that is under way.
	stale        atomic.Bool
	mu           sync.Mutex
	installation *ghinstallation.Transport
	// latest is the last token that the installation gave.
	latest     string
	youngUntil time.Time
	// failure answers every call until retryAt.
	failure error
	retryAt time.Time
}

func (a *authenticator) RoundTrip(req *http.Request) (*http.Response, error) {
	for replaced := false; ; {
		token, err := a.currentToken(req.Context())
		if err != nil {
			return nil, err
		}
		signed := req.Clone(req.Context())
		if token != "" {
			signed.Header.Set("Authorization", "Bearer "+token)
		}
		if req.GetBody != nil {
			signed.Body, _ = req.GetBody() // it is in memory
		}
		resp, err := a.next.RoundTrip(signed)
		if err != nil || resp.StatusCode != http.StatusUnauthorized || a.appID == 0 {
			return resp, err
		}
		young := a.refused(token)
		if young && !clock.Sleep(req.Context(), a.clock, youngTokenRetry) || !young && replaced {
			return resp, nil
		}
		replaced = replaced || !young
		_ = resp.Body.Close()
	}
}

// refused reports whether a token is worth waiting for. Any other was revoked, which the library never notices.
func (a *authenticator) refused(token string) (young bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	young = token == a.latest && a.clock.Now().Before(a.youngUntil)
	if token == a.latest && !young {
		a.installation = nil
	}
	return young
}

func (a *authenticator) isYoung() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.clock.Now().Before(a.youngUntil)
}

func (a *authenticator) currentToken(ctx context.Context) (token string, err error) {
	if a.appID == 0 {
		return a.token, nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	_, limited := errors.AsType[*source.LimitError](a.failure)
	if !limited && a.stale.Swap(false) {
		a.installation, a.failure = nil, nil
	}
	if a.failure != nil && a.clock.Now().Before(a.retryAt) {
		return "", a.failure
	}
	if a.installation == nil {
		a.installation, err = a.findInstallation(ctx)
	}
	if err == nil {
		token, err = a.installation.Token(ctx)
	}
	switch {
	case err == nil && token != a.latest:
		a.latest, a.youngUntil, a.failure = token, a.clock.Now().Add(youngTokenAge), nil
	case err != nil && !errors.Is(ctx.Err(), context.Canceled): // one reader's cancellation must not fail the others
		a.fail(err)
		err = a.failure
	}
	return token, err
}

// fail keeps the reason why there is no token: for as long as GitHub says, or else for the reads that wait here now.
func (a *authenticator) fail(err error) {
	a.installation, a.failure, a.retryAt = nil, err, a.clock.Now().Add(time.Second)
	if limit, limited := errors.AsType[*source.LimitError](err); limited {
		a.failure, a.retryAt = limit, limit.Until
	} else if answer, refused := errors.AsType[*ghinstallation.HTTPError](err); refused && answer.Response != nil {
		_ = answer.Response.Body.Close()
		a.failure = fmt.Errorf("GitHub refused the App a token (%s); check its key, this machine's clock, "+
			"and that the installation is not suspended", answer.Response.Status)
	}
}

// appRequests carries the requests of the App itself, which have no budget, and turns a limit into its error.
type appRequests struct{ *authenticator }

func (a appRequests) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := a.next.RoundTrip(req)
	if err != nil || !isLimit(resp, nil) {
		return resp, err
	}
	_ = resp.Body.Close()
	wait, _ := budget.RetryAfter(resp.Header)
	return nil, &source.LimitError{Forge: "GitHub", Until: a.clock.Now().Add(cmp.Or(wait, time.Minute))}
}

func (a *authenticator) findInstallation(ctx context.Context) (*ghinstallation.Transport, error) {
	signer, err := newSigner(a.base, a.appID, a.appKey, appRequests{a})
	if err != nil {
		return nil, err
	}
	id := a.installationID
	if id == 0 {
		apps := restClient(a.base, signer).Apps
		found, resp, err := apps.FindOrganizationInstallation(ctx, url.PathEscape(a.account))
		if statusOf(resp) == http.StatusNotFound {
			found, resp, err = apps.FindUserInstallation(ctx, url.PathEscape(a.account))
		}
		if statusOf(resp) == http.StatusNotFound {
			return nil, errNotInstalled
		}
		if err != nil {
			err = failureOf(nil, err) // with no status, which is not that of the read that needs the token
			return nil, fmt.Errorf("finding the App's installation; check its key and this machine's clock: %w", err)
		}
		id = found.GetID()
	}
	return ghinstallation.NewFromAppsTransport(signer, id), nil
}

func newSigner(base *url.URL, appID int64, key string, next http.RoundTripper) (*ghinstallation.AppsTransport, error) {
	signer, err := ghinstallation.NewAppsTransport(next, appID, []byte(key))
	if err != nil {
		return nil, errors.New("the App's private key is unreadable; use the PEM file that GitHub gave")
	}
	signer.BaseURL = strings.TrimSuffix(base.String(), "/")
	return signer, nil
}
