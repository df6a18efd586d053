package github

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	gogithub "github.com/google/go-github/v53/github"
	"golang.org/x/time/rate"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

const pageSize = 100

// A Client calls GitHub with one credential, within its budget. It is the forge.API of GitHub.
type Client struct {
	rest *gogithub.Client
	auth *authenticator
	bulk *bulkReader
	// login is whose token this is, once a comment has needed to know.
	login        atomic.Pointer[string]
	commentReads *rate.Limiter
	// lastUsed is guarded by the pool.
	lastUsed time.Time
}

func newClient(cred credential, base *url.URL, options Options) *Client {
	next := forge.OnlyTo{Base: base, Next: options.Transport}
	auth := &authenticator{credential: cred, base: base, next: next, clock: options.Clock}
	limits := newLimits(auth, cred.label, options)
	c := &Client{rest: restClient(base, limits), auth: auth}
	c.bulk, c.commentReads = newBulkReader(c, limits), rate.NewLimiter(commentReadRate, commentReadBurst)
	return c
}

// Get implements forge.Getter.
func (c *Client) Get(ctx context.Context, path, etag string, into any) (forge.Reply, error) {
	req, err := c.rest.NewRequest(http.MethodGet, path, nil)
	if err != nil {
		return forge.Reply{}, err
	}
	if etag != "" {
		req.Header.Set("If-None-Match", etag)
	}
	resp, err := c.rest.Do(ctx, req, into)
	switch status := statusOf(resp); {
	case status == http.StatusNotModified && etag != "":
		return forge.Reply{Unchanged: true}, nil
	case status == http.StatusNotFound && !strings.Contains(err.Error(), "No commit found"):
		return forge.Reply{}, forge.NotFound(fact.GitHub)
	case err != nil:
		return forge.Reply{}, failureOf(resp, err)
	}
	reply := forge.Reply{ETag: resp.Header.Get("ETag")}
	if resp.NextPage != 0 {
		reply.Next = forge.More
	}
	return reply, nil
}

func restClient(base *url.URL, transport http.RoundTripper) *gogithub.Client {
	client := gogithub.NewClient(&http.Client{Transport: transport})
	client.BaseURL, client.UserAgent = base, "deltaset"
	return client
}
