// Package gittest makes real git repositories with submodules and signed commits, and serves them on loopback.
package gittest

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Environment gives git an author, and none of the machine's settings.
var Environment = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test",
	"GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_EMAIL=test@example.com",
}

// A Server is one git host.
type Server struct {
	URL string

	t     testing.TB
	root  string
	mu    sync.Mutex
	repos map[string]*Repo
}

// NewServer returns a Server that has no repository yet, and ends with the test.
func NewServer(t testing.TB) *Server {
	binary, err := exec.LookPath("git")
	require.NoError(t, err)
	s := &Server{t: t, root: t.TempDir(), repos: map[string]*Repo{}}
	backend := &cgi.Handler{
		Path: binary, Args: []string{"-c", "uploadpack.allowFilter=true", "http-backend"}, Stderr: io.Discard,
		Env: append([]string{"GIT_PROJECT_ROOT=" + s.root, "GIT_HTTP_EXPORT_ALL=1"}, Environment...),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if status := s.admit(request); status != http.StatusOK {
			w.WriteHeader(status)
			return
		}
		backend.ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

func (s *Server) admit(request *http.Request) (status int) {
	body, _ := io.ReadAll(request.Body)
	request.Body = io.NopCloser(bytes.NewReader(body))
	name, _, _ := strings.Cut(request.URL.Path[1:], "/")
	_, password, isBasic := request.BasicAuth()
	if !isBasic {
		password = strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer ")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	repo := s.repos[name]
	if repo == nil {
		return http.StatusNotFound
	}
	repo.requests = append(repo.requests, Request{password, string(body)})
	if repo.password != "" && repo.password != password {
		return http.StatusUnauthorized
	}
	return http.StatusOK
}

// A Repo is a repository with the branch main, and a work tree in Dir.
type Repo struct {
	URL, Dir string

	server   *Server
	password string
	requests []Request
}

// A Request is what a client sent.
type Request struct{ Password, Body string }

// NewRepo adds an empty repository.
func (s *Server) NewRepo(name string) *Repo {
	r := &Repo{URL: s.URL + "/" + name, Dir: filepath.Join(s.root, name), server: s}
	require.NoError(s.t, os.Mkdir(r.Dir, 0o750))
	r.Git("init", "--initial-branch=main", "--template=")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.repos[name] = r
	return r
}

// Demand makes the repository private or, for the empty password, public.
func (r *Repo) Demand(password string) {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.password = password
}

// TakeRequests returns the requests since the last call.
func (r *Repo) TakeRequests() (requests []Request) {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	requests, r.requests = r.requests, nil
	return requests
}

// TakeFetches is TakeRequests for the bodies of those that ask for objects.
func (r *Repo) TakeFetches() (fetches []string) {
	for _, request := range r.TakeRequests() {
		if strings.Contains(request.Body, "want ") {
			fetches = append(fetches, request.Body)
		}
	}
	return fetches
}

// Git runs git in the work tree, and returns what it prints less the last line's end.
func (r *Repo) Git(args ...string) string { return r.gitWithInput("", args...) }

func (r *Repo) gitWithInput(input string, args ...string) string {
	command := exec.Command("git", args...)
	command.Dir, command.Env, command.Stdin = r.Dir, Environment, strings.NewReader(input)
	output, err := command.CombinedOutput()
	require.NoError(r.server.t, err, string(output))
	return strings.TrimSuffix(string(output), "\n")
}

// Files are contents by path.
type Files = map[string]string

// Commit commits files and all that is staged, and returns the commit's id.
func (r *Repo) Commit(files Files) string {
	for name, text := range files {
		require.NoError(r.server.t, os.MkdirAll(filepath.Dir(filepath.Join(r.Dir, name)), 0o750))
		require.NoError(r.server.t, os.WriteFile(filepath.Join(r.Dir, name), []byte(text), 0o600))
	}
	r.Git("add", "--all")
	r.Git("commit", "--allow-empty", "--message=change")
	return r.Git("rev-parse", "HEAD")
}

// Pin stages a submodule at a commit, without checking it out.
func (r *Repo) Pin(path, url, commit string) {
	require.NoError(r.server.t, os.MkdirAll(filepath.Join(r.Dir, path), 0o750))
	r.Git("config", "--file=.gitmodules", fmt.Sprintf("submodule.%s.path", path), path)
	r.Git("config", "--file=.gitmodules", fmt.Sprintf("submodule.%s.url", path), url)
	r.Git("update-index", "--add", "--cacheinfo", "160000,"+commit+","+path)
}
