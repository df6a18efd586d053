// Package fakeforge is a stand-in on loopback for GitLab, Gitea, Bitbucket Server, Bitbucket Cloud or Azure DevOps:
// the calls that deltaset and Argo CD make, with the forge's paging and limits, and the webhooks of each change.
//
// A repository is named "owner/name". On Azure DevOps the owner is a project of the Organization.
package fakeforge

import (
	"context"
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/fact"
)

// The credential that a Server knows, and the one organization of Azure DevOps.
const (
	Username     = "robot"
	Token        = "the-forge-token"
	Organization = "corp"
)

// Forges are those that have a stand-in.
var Forges = []fact.Forge{fact.GitLab, fact.Gitea, fact.BitbucketServer, fact.BitbucketCloud, fact.AzureDevOps}

// Options are the ways in which servers differ.
type Options struct {
	// OldTrees is GitLab before 17.7. HugeLists makes it omit the totals, as it does above 10,000 items.
	OldTrees, HugeLists bool
	// TLS serves HTTPS with a certificate of its own.
	TLS   bool
	Clock clock.Clock `json:"-"`
}

// A dialect is what is particular to one forge.
type dialect interface {
	routes() map[string]handler
	authorized(*http.Request) bool
	// refuse returns the body of an error.
	refuse(status int, message string) answer
	// tellLimit adds the headers that tell of the rate limit.
	tellLimit(h http.Header, limit, left int, reset time.Time, wait time.Duration)
	announce(c *change) []Delivery
}

// A Server is one forge. It is safe for concurrent use.
type Server struct {
	*httptest.Server
	Forge fact.Forge
	Options
	dialect dialect
	mux     *http.ServeMux

	mu        sync.Mutex
	repos     []*repository
	lastID    int
	requests  []string
	intercept func(http.ResponseWriter, *http.Request) bool
	observe   func(route string, body []byte)

	limit, used int
	window      time.Duration
	reset       time.Time
}

// New starts a Server with no repository, which the test stops.
func New(t testing.TB, forge fact.Forge, options Options) *Server {
	options.Clock = clock.OrReal(options.Clock)
	s := &Server{Forge: forge, Options: options, mux: http.NewServeMux()}
	switch forge {
	case fact.GitLab:
		s.dialect, s.limit, s.window = gitLab{s}, 2000, time.Minute
	case fact.Gitea:
		s.dialect = gitea{s}
	case fact.BitbucketServer:
		s.dialect = bitbucketServer{s}
	case fact.BitbucketCloud:
		s.dialect, s.limit, s.window = bitbucketCloud{s}, 1000, time.Hour
	case fact.AzureDevOps:
		s.dialect = azure{s}
	}
	for route, serve := range s.dialect.routes() {
		s.mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			s.write(w, r, serve(&request{Request: r, reply: w.Header()}))
		})
	}
	s.Server = httptest.NewUnstartedServer(s)
	if options.TLS {
		s.StartTLS()
	} else {
		s.Start()
	}
	t.Cleanup(s.Close)
	return s
}

// Transport takes every request to the Server, since an scmProvider on Bitbucket Cloud names no api.
func (s *Server) Transport() *http.Transport {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", s.Listener.Addr().String())
	}
	return &http.Transport{DialContext: dial, DialTLSContext: dial, MaxIdleConnsPerHost: 64}
}

// API is the address that a generator names.
func (s *Server) API() string {
	if s.Forge == fact.BitbucketCloud {
		return s.URL + "/2.0"
	}
	return s.URL
}

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// TakeRequests returns the requests since it was last called, as METHOD /path?query.
func (s *Server) TakeRequests() (requests []string) {
	s.locked(func() { requests, s.requests = s.requests, nil })
	return requests
}

// Intercept lets a function answer before the Server does, which it says by returning true.
func (s *Server) Intercept(first func(http.ResponseWriter, *http.Request) bool) {
	s.locked(func() { s.intercept = first })
}

// Observe has a function called with the route and the body of each answer, or "error" for its route.
func (s *Server) Observe(each func(route string, body []byte)) { s.locked(func() { s.observe = each }) }

// SetLimit allows so many requests in each window, of which the first begins now.
func (s *Server) SetLimit(requests int, window time.Duration) {
	s.locked(func() { s.limit, s.window, s.reset = requests, window, time.Time{} })
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var intercept func(http.ResponseWriter, *http.Request) bool
	s.locked(func() { s.requests, intercept = append(s.requests, r.Method+" "+r.URL.RequestURI()), s.intercept })
	if intercept != nil && intercept(w, r) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Forge == fact.BitbucketCloud {
		r.URL.Path, r.URL.RawPath = strings.TrimSuffix(r.URL.Path, "/"), strings.TrimSuffix(r.URL.RawPath, "/")
	}
	switch _, route := s.mux.Handler(r); {
	case !s.dialect.authorized(r):
		s.write(w, r, s.unauthorized(r))
	case !s.admit(w.Header()):
		s.write(w, r, s.dialect.refuse(http.StatusTooManyRequests, "Too many requests"))
	case route == "":
		s.write(w, r, s.dialect.refuse(http.StatusNotFound, "404 Not Found"))
	default:
		s.mux.ServeHTTP(w, r)
	}
}

func (s *Server) unauthorized(r *http.Request) answer {
	if s.Forge == fact.AzureDevOps && r.Header.Get("X-Tfs-Fedauthredirect") != "Suppress" {
		return answer{http.StatusNonAuthoritativeInfo, json.RawMessage(`"Sign in"`)}
	}
	// Gitea quotes the token.
	return s.dialect.refuse(
		http.StatusUnauthorized,
		"unknown credential "+strings.TrimPrefix(r.Header.Get("Authorization"), "token "),
	)
}

func (s *Server) admit(header http.Header) bool {
	if s.limit == 0 {
		return true
	}
	now := s.Clock.Now()
	if !now.Before(s.reset) {
		s.used, s.reset = 0, now.Add(s.window).Truncate(time.Second)
	}
	s.used++
	var wait time.Duration
	if s.used > s.limit {
		wait = s.reset.Sub(now) + time.Second
	}
	s.dialect.tellLimit(header, s.limit, max(s.limit-s.used, 0), s.reset, wait)
	return wait == 0
}

func (s *Server) write(w http.ResponseWriter, r *http.Request, a answer) {
	if a.status == http.StatusNoContent {
		w.WriteHeader(a.status)
		return
	}
	body, _ := json.Marshal(a.body) // it is made of maps, lists and plain values
	if s.observe != nil && a.status >= http.StatusBadRequest {
		s.observe("error", body)
	} else if s.observe != nil {
		s.observe(r.Pattern, body)
	}
	w.Header().Set("Content-Type", "application/json")
	if s.Forge == fact.GitLab && a.status == http.StatusOK {
		etag := fmt.Sprintf(`W/"%x"`, sha1.Sum(body))
		if w.Header().Set("ETag", etag); r.Header.Get("If-None-Match") == etag {
			a.status, body = http.StatusNotModified, nil
		}
	}
	w.WriteHeader(a.status)
	_, _ = w.Write(body)
}

// visible returns the repositories that are wanted, and that the credential can see, the oldest first.
func (s *Server) visible(wanted func(*repository) bool) []*repository {
	return slices.DeleteFunc(slices.Clone(s.repos), func(r *repository) bool { return r.Hidden || !wanted(r) })
}

func (s *Server) ownedBy(owner string) []*repository {
	return s.visible(func(r *repository) bool { return strings.EqualFold(r.owner, owner) })
}

func (s *Server) hasOwner(owner string) bool {
	return slices.ContainsFunc(s.repos, func(r *repository) bool { return strings.EqualFold(r.owner, owner) })
}

// find takes an owner/name or an id. It finds a hidden repository too.
func (s *Server) find(name string) *repository {
	for _, r := range s.repos {
		if strings.EqualFold(r.fullName(), name) || strconv.Itoa(r.id) == name || r.owner+"/"+r.uuid() == name {
			return r
		}
	}
	return nil
}
