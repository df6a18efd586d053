// Package fakegithub is a stand-in for GitHub on loopback: its REST API, part of
// its GraphQL API, its rate limits, git over HTTP, a GitHub App, and the webhooks
// that each change would cause.
//
// A repository is named "owner/name" on the server's default host, or
// "host/owner/name". Methods that change one return the webhooks and deliver
// nothing, so the caller may drop, repeat or reorder them. Naming a repository
// or pull request that does not exist is a bug in the caller, and panics.
package fakegithub

import (
	"context"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/deltaset/deltaset/internal/clock"
)

// The credentials that a Server knows.
const (
	Token            = "rig-personal-token"
	FineGrainedToken = "rig-fine-grained-token" // as Token, but it may not read check runs
	PluginToken      = "rig-plugin-token"
	WebhookSecret    = "rig-webhook-secret" // given to an App made from a manifest
	AppID            = 42
	InstallationID   = 7
)

const (
	loopback    = "127.0.0.1"
	dotCom      = "github.com"
	dotComAPI   = "api." + dotCom
	apiPrefix   = "/api/v3"
	graphQLPath = "/api/graphql"
)

// A Server is one GitHub. It is safe for concurrent use.
type Server struct {
	addr, host, dir string
	http            *http.Server
	rest            *http.ServeMux
	clock           clock.Clock
	token           string
	deliver         func(Delivery)

	mu         sync.Mutex
	repos      map[string]*repository // by address.key
	moved      map[string]*repository // by the key of a former address
	byNodeID   map[string]*repository
	lastRepoID int64
	lastID     int64 // of comments and check runs

	app       App
	key       func() *rsa.PrivateKey // made on first use
	tokens    map[string]issuedToken
	selection string // of the installation's repositories: "all" or "selected"
	suspended bool
	manifest  Manifest
	codes     map[string]Manifest

	hookURL, hookSecret string
	attempts            []Attempt

	limits Limits
	usage  map[usageKey]*usage
	holds  []hold

	log       []*Request
	queries   []Query
	counts    Counts
	faults    []fault
	intercept func(http.ResponseWriter, *http.Request) bool
}

// An Option configures a Server.
type Option func(*Server)

// WithHost sets the host of repositories named "owner/name". It is 127.0.0.1 otherwise.
func WithHost(host string) Option { return func(s *Server) { s.host = host } }

// WithClock sets the clock by which Limits run out, tokens age and deliveries are logged.
func WithClock(c clock.Clock) Option { return func(s *Server) { s.clock = c } }

// WithPort sets the port of loopback. It is any free one otherwise.
func WithPort(port uint16) Option {
	return func(s *Server) { s.addr = fmt.Sprint(loopback, ":", port) }
}

// WithToken sets the personal token that is accepted in place of Token.
func WithToken(token string) Option { return func(s *Server) { s.token = token } }

// WithWebhooks passes deliver the webhook of each pull request that is opened through the API, before the answer.
func WithWebhooks(deliver func(Delivery)) Option { return func(s *Server) { s.deliver = deliver } }

// New starts a Server with no repositories.
func New(options ...Option) (*Server, error) {
	s := &Server{
		addr: loopback + ":0", host: loopback, token: Token, deliver: func(Delivery) {}, app: defaultApp(), key: firstKey,
		repos: map[string]*repository{}, moved: map[string]*repository{}, byNodeID: map[string]*repository{},
		tokens: map[string]issuedToken{}, selection: "all", codes: map[string]Manifest{},
		clock: clock.OrReal(nil), usage: map[usageKey]*usage{},
	}
	for _, option := range options {
		option(s)
	}
	listener, err := net.Listen("tcp", s.addr)
	if err != nil {
		return nil, fmt.Errorf("start the GitHub stand-in: %w", err)
	}
	if s.dir, err = os.MkdirTemp("", "fakegithub-"); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	s.addr, s.rest = listener.Addr().String(), s.routes()
	s.http = &http.Server{Handler: http.HandlerFunc(s.receive), ReadHeaderTimeout: time.Minute}
	go func() { _ = s.http.Serve(listener) }() // returns only once closed
	return s, nil
}

// Close stops the server and removes its files.
func (s *Server) Close() {
	_ = s.http.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = os.RemoveAll(s.dir)
}

// URL is the web and git address of the host 127.0.0.1.
func (s *Server) URL() string { return "http://" + s.addr }

// API is the root of the REST API of the host 127.0.0.1.
func (s *Server) API() string { return s.URL() + apiPrefix }

// Transport connects to this server whatever the host, and speaks plain HTTP even for https URLs.
func (s *Server) Transport() *http.Transport {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", s.addr)
	}
	return &http.Transport{DialContext: dial, DialTLSContext: dial, MaxIdleConnsPerHost: 64}
}

// Answer serves a request with no fault, secondary limit or log entry, so that an
// interceptor can record or alter the true answer.
func (s *Server) Answer(w http.ResponseWriter, r *http.Request) {
	route, isREST := restPath(r)
	switch {
	case isGraphQL(r):
		s.adapt(graphQLResource, s.serveGraphQL)(w, r)
	case isREST:
		s.serveREST(w, r, route)
	case isGit(r):
		s.serveGit(w, r)
	case r.Method == http.MethodPost && r.URL.Path == "/api/v1/getparams.execute":
		servePlugin(w, r)
	case r.Method == http.MethodPost && manifestForm.MatchString(r.URL.Path):
		s.serveManifestForm(w, r)
	default:
		writeError(w, http.StatusNotFound)
	}
}

func hostname(r *http.Request) string {
	return strings.ToLower((&url.URL{Host: r.Host}).Hostname())
}

// apiHost is the host whose repositories an API request is about.
func apiHost(r *http.Request) string { return either(hostname(r) == dotComAPI, dotCom, hostname(r)) }

func (s *Server) webRoot(host string) string {
	if host == loopback {
		return s.URL()
	}
	return "https://" + host
}

func (s *Server) apiRoot(host string) string {
	if host == dotCom {
		return "https://" + dotComAPI
	}
	return s.webRoot(host) + apiPrefix
}

// encode is for this package's own types, which always have a JSON form.
func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

func writeError(w http.ResponseWriter, status int) {
	writeJSON(w, status, encode(failure(status).body))
}
