package git

import (
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/testing/gittest"
)

// A repo is a real repository, served over HTTP at url.
type repo struct {
	t        testing.TB
	dir, url string
	auth     Auth
	reader   *Reader
	backend  http.Handler
	// onlyProtocol0 makes the server deaf to a request for protocol 2.
	onlyProtocol0 atomic.Bool
	// intercept may answer a request in place of git.
	intercept func(w http.ResponseWriter, body string) (answered bool)
	// These count since the start of the last read. bytes are those of fetches, and received those of every answer.
	requests, fetches, filtered, bytes, received atomic.Int64
}

func inBothProtocols(t *testing.T, test func(*testing.T, *repo)) {
	for _, protocol := range []string{"0", "2"} {
		t.Run("protocol"+protocol, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			r.onlyProtocol0.Store(protocol == "0")
			test(t, r)
		})
	}
}

func newRepo(t testing.TB, initOptions ...string) *repo {
	binary, err := exec.LookPath("git")
	require.NoError(t, err)
	root := t.TempDir()
	r := &repo{t: t, dir: filepath.Join(root, "repo"), reader: NewReader(&http.Transport{})}
	require.NoError(t, os.Mkdir(r.dir, 0o755))
	r.git(append([]string{"init", "--initial-branch=main"}, initOptions...)...)
	r.git("config", "uploadpack.allowFilter", "true")
	r.git("config", "gc.auto", "0")
	r.backend = &cgi.Handler{
		Path: binary, Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: append([]string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"}, gittest.Environment...),
	}
	r.url = serve(t, r.ServeHTTP) + "/repo"
	return r
}

func serve(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func (r *repo) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	data, _ := io.ReadAll(request.Body)
	body := string(data)
	request.Body = io.NopCloser(strings.NewReader(body))
	r.requests.Add(1)
	if isFetch(body) {
		r.fetches.Add(1)
		w = countingResponse{w, &r.bytes}
	}
	if isFiltered(body) {
		r.filtered.Add(1)
	}
	if r.onlyProtocol0.Load() {
		request.Header.Del("Git-Protocol")
	}
	if r.intercept == nil || !r.intercept(w, body) {
		r.backend.ServeHTTP(countingResponse{w, &r.received}, request)
	}
}

func isFetch(body string) bool    { return strings.Contains(body, "want ") }
func isFiltered(body string) bool { return strings.Contains(body, "filter blob:limit") }

// editAnswers serves the repository at another URL, with each answer passed through edit.
func (r *repo) editAnswers(edit func(answer string) string) (url string) {
	return serve(r.t, func(w http.ResponseWriter, request *http.Request) {
		answer := httptest.NewRecorder()
		r.ServeHTTP(answer, request)
		_, _ = io.WriteString(w, edit(answer.Body.String()))
	}) + "/repo"
}

type countingWriter struct {
	io.Writer
	count *atomic.Int64
}

func (w countingWriter) Write(p []byte) (int, error) {
	w.count.Add(int64(len(p)))
	return w.Writer.Write(p)
}

type countingResponse struct {
	http.ResponseWriter
	count *atomic.Int64
}

func (w countingResponse) Write(p []byte) (int, error) {
	return countingWriter{w.ResponseWriter, w.count}.Write(p)
}

func (r *repo) git(args ...string) string {
	return r.gitWithInput("", args...)
}

func (r *repo) gitWithInput(input string, args ...string) string {
	command := exec.Command("git", args...)
	command.Dir, command.Env, command.Stdin = r.dir, gittest.Environment, strings.NewReader(input)
	output, err := command.CombinedOutput()
	require.NoError(r.t, err, string(output))
	return strings.TrimSpace(string(output))
}

type files = map[string]string

func write(t testing.TB, dir string, content files) {
	for name, text := range content {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
}

func (r *repo) commit(content files) string {
	write(r.t, r.dir, content)
	r.git("add", "--all")
	r.git("commit", "--allow-empty", "--message=change")
	return r.git("rev-parse", "HEAD")
}

func (r *repo) read(revision string, previous *fact.Snapshot, announced ...string) *fact.Snapshot {
	for _, count := range []*atomic.Int64{&r.requests, &r.fetches, &r.filtered, &r.bytes, &r.received} {
		count.Store(0)
	}
	snapshot, err := r.reader.Read(r.t.Context(), r.url, revision, r.auth, previous, nil, announced...)
	require.NoError(r.t, err)
	return snapshot
}

// follow reads HEAD after previous, and requires that it equals the work tree.
func (r *repo) follow(previous *fact.Snapshot, announced ...string) *fact.Snapshot {
	snapshot := r.read("HEAD", previous, announced...)
	onDisk, err := Checkout(r.t.Context(), r.dir)
	require.NoError(r.t, err)
	require.Equal(r.t, onDisk, snapshot)
	return snapshot
}

func (r *repo) fail(url, revision string, auth Auth) error {
	snapshot, err := r.reader.Read(r.t.Context(), url, revision, auth, nil, nil)
	require.Error(r.t, err)
	require.Nil(r.t, snapshot)
	return err
}

func at(snapshot *fact.Snapshot, path string) fact.Entry {
	found := fact.Entry{Object: snapshot.Root}
	for name := range strings.SplitSeq(path, "/") {
		parent := found.Object
		found = fact.Entry{}
		for _, entry := range parent.Entries {
			if entry.Name == name {
				found = entry
			}
		}
	}
	return found
}
