package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/transport"
)

const (
	advertisementPath = "/info/refs"
	maxRedirects      = 10
	// maxTrailingBytes is how much of an answer's rest is read so that its connection can be used again.
	maxTrailingBytes = 4 << 10
)

// An httpConnection stands in for go-git's session, which cannot carry protocol 2.
type httpConnection struct {
	transport http.RoundTripper
	auth      Auth
	// address is the URL that the credentials are for. current is where it redirects to, and has no login.
	address *url.URL
	current string
}

func (c *httpConnection) advertisement(ctx context.Context) (io.ReadCloser, error) {
	target := c.current + advertisementPath + "?service=" + transport.UploadPackServiceName
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "*/*")
	body, from, err := c.do(request)
	if err != nil {
		return nil, err
	}
	from.RawQuery, from.Fragment = "", ""
	current, isRepository := strings.CutSuffix(withoutUser(&from), advertisementPath)
	if !isRepository {
		_ = body.Close()
		return nil, errors.New("redirected to a page that is no repository: check the URL and the repository Secret")
	}
	c.current = current
	return body, nil
}

func (c *httpConnection) send(ctx context.Context, message []byte, _ bool) (io.ReadCloser, error) {
	target := c.current + "/" + transport.UploadPackServiceName
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target, bytes.NewReader(message))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/x-git-upload-pack-result")
	request.Header.Set("Content-Type", "application/x-git-upload-pack-request")
	body, _, err := c.do(request)
	return body, err
}

// canSkipAdvertisement is false after a redirect: the old URL may come to name another repository.
func (c *httpConnection) canSkipAdvertisement() bool { return c.current == withoutUser(c.address) }

func (c *httpConnection) close() {}

func (c *httpConnection) do(request *http.Request) (body io.ReadCloser, from url.URL, err error) {
	request.Header.Set("User-Agent", capability.DefaultAgent())
	request.Header.Set("Git-Protocol", wantedProtocol)
	if sameOrigin(c.address, request.URL) {
		c.authorize(request)
	}
	client := &http.Client{Transport: c.transport, CheckRedirect: c.checkRedirect}
	response, err := client.Do(request)
	if err != nil {
		return nil, from, err
	}
	if err := statusError(response.StatusCode); err != nil {
		_ = response.Body.Close()
		return nil, from, err
	}
	return drainingBody{response.Body}, *response.Request.URL, nil
}

func (c *httpConnection) authorize(request *http.Request) {
	inURL := c.address.User
	switch {
	case c.auth.BearerToken != "":
		request.Header.Set("Authorization", "Bearer "+c.auth.BearerToken)
	case c.auth.Username != "" || c.auth.Password != "":
		request.SetBasicAuth(cmp.Or(c.auth.Username, inURL.Username(), "x-access-token"), c.auth.Password)
	case inURL != nil:
		password, _ := inURL.Password()
		request.SetBasicAuth(inURL.Username(), password)
	}
}

// checkRedirect, like git, lets only the request for the advertisement be redirected.
func (c *httpConnection) checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case via[0].Method != http.MethodGet:
		return http.ErrUseLastResponse
	case len(via) >= maxRedirects:
		return fmt.Errorf("redirected %d times: use the repository's new URL", maxRedirects)
	case via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("redirected from https to http: use the repository's new URL")
	case c.auth.ClientCert != "" && !strings.EqualFold(next.URL.Host, c.address.Host):
		return errors.New("redirected to a host that the client certificate is not for: use the repository's new URL")
	}
	// net/http would pass the credentials on to another port or a subdomain. Once dropped, they stay so.
	if !sameOrigin(c.address, next.URL) || via[len(via)-1].Header.Get("Authorization") == "" {
		next.Header.Del("Authorization")
	}
	return nil
}

// sameOrigin also holds for the step from http to https on one host's default ports.
func sameOrigin(from, to *url.URL) bool {
	before, after := schemeAndPort(from), schemeAndPort(to)
	isUpgrade := before == "http:80" && after == "https:443"
	return strings.EqualFold(from.Hostname(), to.Hostname()) && (before == after || isUpgrade)
}

func statusError(status int) error {
	switch status {
	case http.StatusUnauthorized:
		return transport.ErrAuthenticationRequired
	case http.StatusForbidden:
		return transport.ErrAuthorizationFailed
	case http.StatusNotFound:
		return transport.ErrRepositoryNotFound
	case http.StatusRequestTimeout, http.StatusTooManyRequests,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return fmt.Errorf("the server is unavailable: %d %s", status, http.StatusText(status))
	}
	if status >= http.StatusMultipleChoices {
		return &refusal{status: status}
	}
	return nil
}

type drainingBody struct{ io.ReadCloser }

func (b drainingBody) Close() error {
	_, _ = io.CopyN(io.Discard, b.ReadCloser, maxTrailingBytes)
	return b.ReadCloser.Close()
}
