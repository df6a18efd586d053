package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// A realGitea is the program itself, with the administrator dev.
type realGitea struct {
	*testing.T
	// token has only the scopes that docs/forges.md names.
	url, token, adminToken string
	// api is another way to it, as a Service is in a cluster, which counts the requests.
	api string

	mu       sync.Mutex
	requests []string
}

const giteaConfig = `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[1]d
ROOT_URL = http://localhost:%[1]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[api]
MAX_RESPONSE_ITEMS = 2
[cron.update_checker]
ENABLED = false
`

func startGitea(t *testing.T) *realGitea {
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	port, dir := free.Addr().(*net.TCPAddr).Port, t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "custom/conf"), 0o750))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "custom/conf/app.ini"), fmt.Appendf(nil, giteaConfig, port), 0o600))
	command := func(args string) proctest.Command {
		return proctest.Command{Program: kubetest.Tool(t, "gitea"), Args: append([]string{"-w", dir}, strings.Fields(args)...), Env: []string{"USER=gitea"}}
	}
	run := func(args string) (token string) {
		result := command(args).Run(t)
		require.Zero(t, result.Status, result.Stdout+result.Stderr)
		return regexp.MustCompile(`\b[0-9a-f]{40}\b`).FindString(result.Stdout)
	}
	run("migrate")
	g := &realGitea{T: t, url: fmt.Sprint("http://localhost:", port)}
	g.adminToken = run("admin user create --admin --username dev --random-password --email dev@example.com --must-change-password=false --access-token")
	g.token = run("admin user generate-access-token --username dev --token-name deltaset --scopes read:organization,read:repository,write:issue,read:user")
	require.NoError(t, free.Close())
	command("web").Launch(t)
	proctest.Eventually(t, func(c assert.TestingT) {
		if connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", free.Addr().String()); assert.NoError(c, err) {
			_ = connection.Close()
		}
	})
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: free.Addr().String()})
	counter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		g.requests = append(g.requests, r.Method+" "+r.URL.Path)
		g.mu.Unlock()
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(counter.Close)
	g.api = counter.URL
	return g
}

func (g *realGitea) takeRequests() (requests []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	requests, g.requests = g.requests, nil
	return requests
}

// call acts as a person would, past the counter. The route is METHOD /path.
func (g *realGitea) call(route, body string, args ...any) (answer json.RawMessage) {
	g.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(g.Context(), method, g.url+"/api/v1"+path, strings.NewReader(fmt.Sprintf(body, args...)))
	require.NoError(g, err)
	request.Header = http.Header{"Authorization": {"token " + g.adminToken}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(g, err)
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	require.NoError(g, err)
	require.Less(g, response.StatusCode, http.StatusMultipleChoices, "%s: %s", route, answer)
	return answer
}

// push commits a new file to a branch, which it makes from another if need be, and returns the commit.
func (g *realGitea) push(repo, from, branch, file string) string {
	g.Helper()
	var made struct{ Commit struct{ SHA string } }
	answer := g.call("POST /repos/"+repo+"/contents/"+file, `{"branch": %q, "new_branch": %q, "content": "e30K"}`, from, branch)
	require.NoError(g, json.Unmarshal(answer, &made))
	return made.Commit.SHA
}
