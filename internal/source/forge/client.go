package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// A client calls one forge with one credential, within its budget.
type client struct {
	kind *Kind
	base *url.URL
	credential
	// label names the credential in metrics.
	label   string
	http    *http.Client
	network *http.Transport
	// login is whose token this is, once a comment has needed to know.
	login atomic.Pointer[string]
	// lastUsed is guarded by the pool.
	lastUsed time.Time
}

// RoundTrip signs a request that is known to go to the API.
func (c *client) RoundTrip(req *http.Request) (*http.Response, error) {
	signed := req.Clone(req.Context())
	c.kind.Authorize(signed, c.username, c.token)
	return c.network.RoundTrip(signed)
}

// Get implements Getter. The path may be a whole address, as a link to a page is.
func (c *client) Get(ctx context.Context, path, etag string, into any) (Reply, error) {
	resp, err := c.send(ctx, http.MethodGet, path, etag, nil, into)
	if err != nil {
		return Reply{}, err
	}
	reply := Reply{ETag: resp.header.Get("ETag"), Unchanged: resp.status == http.StatusNotModified}
	reply.Next = cmp.Or(resp.header.Get("X-Next-Page"), resp.header.Get("X-Ms-Continuationtoken"))
	if reply.Next == "" && strings.Contains(strings.Join(resp.header.Values("Link"), ","), `rel="next"`) {
		reply.Next = More
	}
	reply.Total, _ = strconv.Atoi(resp.header.Get("X-Total-Count")) // most forges send none
	return reply, nil
}

type response struct {
	status int
	header http.Header
	// method is that of the last request, which a redirect may have changed.
	method string
}

func (c *client) send(ctx context.Context, method, path, etag string, payload []byte, into any) (response, error) {
	address, err := c.base.Parse(path)
	if err != nil {
		return response{}, err
	}
	req, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(payload))
	if err != nil {
		return response{}, err
	}
	req.Header = http.Header{"Accept": {"application/json"}, "User-Agent": {"deltaset"}}
	if etag != "" {
		req.Header.Set("If-None-Match", etag)
	}
	if payload != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	resp, err := c.http.Do(req)
	if failed, isRequest := errors.AsType[*url.Error](err); isRequest { // as every error of Do is
		return response{}, failed.Err
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body) // the budget has it in memory
	got := response{resp.StatusCode, resp.Header, resp.Request.Method}
	switch {
	case got.status == http.StatusNotModified && etag != "", got.status == http.StatusNoContent:
	case got.status != http.StatusOK && got.status != http.StatusCreated:
		return got, c.refusal(got.status, body)
	default:
		if err := json.Unmarshal(body, into); err != nil {
			return got, fmt.Errorf("the answer is not %s's; check the api address: %.200w", c.kind.forge(), err)
		}
	}
	return got, nil
}

// refusal reads the errors of all five forges. A body that is none of theirs leaves the status to speak.
func (c *client) refusal(status int, body []byte) *Refusal {
	type message struct{ Message string }
	var said struct {
		Message, TypeKey string
		Error            message
		Errors           []message
	}
	_ = json.Unmarshal(body, &said)
	text := cmp.Or(said.Message, said.Error.Message, append(said.Errors, message{})[0].Message)
	if c.token != "" {
		text = strings.ReplaceAll(text, c.token, "TOKEN") // Gitea quotes one that it does not know
	}
	if status == http.StatusNonAuthoritativeInfo { // Azure DevOps's page to sign in
		status = http.StatusUnauthorized
	}
	refusal := Refused(status, fmt.Sprintf("%s answered %d %.200s%s", c.kind.forge(), status,
		cmp.Or(text, http.StatusText(status)), cures[status]))
	if status == http.StatusNotFound {
		refusal = NotFound(c.kind.forge())
	}
	refusal.Code = cmp.Or(said.TypeKey, text)
	return refusal
}

var cures = map[int]string{
	http.StatusUnauthorized: "; give the generator a credential that is valid and has access",
	http.StatusForbidden:    "; grant the credential access",
}
