package fakegithub

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var gitRoute = regexp.MustCompile(`^/([^/]+)/([^/]+?)(?:\.git)?/*(/info/refs|/git-upload-pack)$`)

func isGit(r *http.Request) bool {
	_, isREST := restPath(r)
	return !isREST && gitRoute.MatchString(r.URL.Path)
}

func (s *Server) serveGit(w http.ResponseWriter, r *http.Request) {
	match := gitRoute.FindStringSubmatch(r.URL.Path)
	at, service := address{hostname(r), match[1], match[2]}, match[3]

	s.mu.Lock()
	who := s.identify(r)
	repo := s.visible(at, who)
	var dir string
	var current address
	var err error
	if repo != nil {
		dir, current = filepath.Join(s.dir, strconv.FormatInt(repo.id, 10)), repo.address
		err = repo.git.export(dir, repo.spec.DefaultBranch)
	}
	s.mu.Unlock()

	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	case repo == nil && who.signedIn():
		http.Error(w, "Repository not found.", http.StatusNotFound)
	case repo == nil: // a caller who is not signed in cannot tell private from missing
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		http.Error(w, "Invalid username or token.", http.StatusUnauthorized)
	case current.key() != at.key():
		w.Header().Set("Location", strings.TrimSuffix(s.htmlURL(current)+".git"+service+"?"+r.URL.RawQuery, "?"))
		w.WriteHeader(redirectStatus(r))
	default:
		runBackend(w, r, dir, service)
	}
}

func runBackend(w http.ResponseWriter, r *http.Request, dir, service string) {
	binary, err := exec.LookPath("git")
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	body, err := io.ReadAll(r.Body) // package cgi refuses a chunked body
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	r = r.Clone(r.Context())
	r.URL.Path, r.TransferEncoding = service, nil
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	backend := cgi.Handler{
		Path: binary, Dir: dir,
		Args:   []string{"-c", "uploadpack.allowFilter=true", "-c", "uploadpack.allowAnySHA1InWant=true", "http-backend"},
		Env:    []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1"},
		Stderr: io.Discard, Logger: log.New(io.Discard, "", 0), // a client may hang up
	}
	backend.ServeHTTP(w, r)
}
