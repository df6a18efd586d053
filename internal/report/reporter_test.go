package report

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

var web = newSet("web", "")

func newSet(name, policy string) *argo.Set {
	return &argo.Set{ObjectMeta: metav1.ObjectMeta{Namespace: "argocd", Name: name, Annotations: map[string]string{argo.PullRequestsAnnotation: policy}}}
}

func healthIs(health string) State {
	return State{Previews: []Preview{{Name: "web-1", Commit: "0123456789abcdef", Sync: "Synced", Health: health}}}
}

type rig struct {
	*Reporter
	t       *testing.T
	hub     *fakegithub.Server
	options github.Options
	logged  sync.Map
}

func newRig(t *testing.T, asApp bool) *rig {
	hub, err := fakegithub.New()
	require.NoError(t, err)
	t.Cleanup(hub.Close)
	for _, name := range []string{"acme/web", "acme/api"} {
		hub.Set(name, fakegithub.Repo{Branches: map[string]fakegithub.Files{"main": {"a": "a"}}, Pulls: map[int]fakegithub.Pull{1: {}, 2: {}}})
	}
	r := &rig{t: t, hub: hub, options: github.Options{API: hub.API(), Token: fakegithub.Token, Transport: hub.Transport(), Metrics: metrics.New(prometheus.NewRegistry())}}
	if asApp {
		r.options.AppID, r.options.AppKeyFile = fakegithub.AppID, filepath.Join(t.TempDir(), "key")
		require.NoError(t, os.WriteFile(r.options.AppKeyFile, hub.AppKey(), 0o600))
	}
	r.start()
	return r
}

// start puts a Reporter with no memory in place.
func (r *rig) start() {
	r.Reporter = New(github.NewPool(r.options, inputs.NewStore("argocd", true)).Commenter, nil, zerolog.New(r))
	r.writeGap, r.backoff = time.Millisecond, 10*time.Millisecond
	var running sync.WaitGroup
	ctx, reporter := r.t.Context(), r.Reporter
	running.Go(func() { reporter.Run(ctx) })
	r.t.Cleanup(running.Wait)
}

func (r *rig) Write(line []byte) (int, error) {
	r.logged.Store(string(line), true)
	return len(line), nil
}

func (r *rig) pull(name string, number int) Pull {
	return Pull{fact.NewRepo(fact.Access{API: r.hub.API(), Namespace: "argocd"}, "acme", name), number}
}

func (r *rig) await(condition func() bool) {
	r.t.Helper()
	require.Eventually(r.t, condition, time.Minute, time.Millisecond)
}

func (r *rig) awaitLog(text string) {
	r.t.Helper()
	r.await(func() (found bool) {
		for line := range r.logged.Range {
			found = found || strings.Contains(line.(string), text)
		}
		return found
	})
}

func (r *rig) settle() {
	r.t.Helper()
	r.await(func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		return len(r.backlogs) == 0
	})
}

// show gives a state to acme/web#1, and waits until nothing is pending.
func (r *rig) show(set *argo.Set, state State) {
	r.t.Helper()
	r.Update(set, map[Pull]State{r.pull("web", 1): state})
	r.settle()
}

func (r *rig) only(repo string, number int) fakegithub.Comment {
	r.t.Helper()
	comments := r.hub.Comments(repo, number)
	require.Len(r.t, comments, 1)
	return comments[0]
}

func (r *rig) writes() (count int) {
	for _, request := range r.hub.Requests() {
		if request.Method != http.MethodGet && strings.Contains(request.Path, "/comments") {
			count++
		}
	}
	return count
}

// hold stops the requests for acme/web's comments that have a method, until release is called.
func (r *rig) hold(method string) (arrived func() bool, release func()) {
	var seen atomic.Bool
	gate, release := context.WithCancel(r.t.Context())
	r.hub.Intercept(func(_ http.ResponseWriter, req *http.Request) bool {
		if req.Method == method && strings.Contains(req.URL.Path, "acme/web/issues") {
			seen.Store(true)
			<-gate.Done()
		}
		return false
	})
	return seen.Load, release
}
