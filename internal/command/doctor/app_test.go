package doctor_test

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/command/appcreate"
	"github.com/deltaset/deltaset/internal/command/doctor"
	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

// withApp gives the options an App as app create registers it.
func withApp(t *testing.T, o *doctor.Options) *fakegithub.Server {
	hub, err := fakegithub.New()
	require.NoError(t, err)
	t.Cleanup(hub.Close)
	needs := appcreate.Needs(false, false)
	hub.SetApp(fakegithub.App{Slug: "previews", Permissions: needs.Permissions, Events: needs.Events})
	hub.SetHook("https://hooks.example.com/api/webhook", "secret")
	key := filepath.Join(t.TempDir(), "key")
	require.NoError(t, os.WriteFile(key, hub.AppKey(), 0o600))
	o.App = github.NewPool(github.Options{API: hub.API(), AppID: fakegithub.AppID, AppKeyFile: key, Transport: hub.Transport()}, nil).App
	return hub
}

func attempted(hub *fakegithub.Server, id string, status int) {
	hub.LogAttempt(fakegithub.Attempt{Delivery: fakegithub.Delivery{ID: id}, Status: status})
}

func TestSoundSetupUntilSetsNeedMore(t *testing.T) {
	cluster, o := inCluster(t)
	hub := withApp(t, &o)
	attempted(hub, "a", http.StatusBadGateway)
	attempted(hub, "a", http.StatusAccepted)
	o.WebhookSecretFiles, o.Queue = true, func(context.Context) error { return nil }
	cluster.Apply(t, o.Namespace, set("plain", "deltaset.io/pull-requests: 'drafts: skip'"))
	require.Regexp(t, `^(ok .*\n){11}$`, examine(t, o))

	cluster.Apply(t, o.Namespace, set("talks", "deltaset.io/report: comment"))
	out := examine(t, o)
	require.Regexp(t, `failure +App access: the App lacks the permission pull_requests: write\n`, out)
	require.Regexp(t, `ok +App installations`, out)
	cluster.Apply(t, o.Namespace, set("waits", "deltaset.io/pull-requests: 'waitForCheck: build'"))
	require.Regexp(t, `checks: read, .*statuses: read, the event check_run, the event status\n`, examine(t, o))
	hub.SetApp(fakegithub.App{Permissions: appcreate.Needs(true, true).Permissions, Events: appcreate.Needs(true, true).Events})
	require.NotContains(t, examine(t, o), "failure")
}

func TestAppFaults(t *testing.T) {
	type server = *fakegithub.Server
	installations := func(list string) func(server) {
		return func(hub server) {
			hub.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
				return strings.HasSuffix(r.URL.Path, "/app/installations") && json.NewEncoder(w).Encode(json.RawMessage(list)) == nil
			})
		}
	}
	for want, cause := range map[string]func(server){
		`failure +GitHub App: .*401.*\n.*clock`:                     func(hub server) { hub.RotateKey() },
		`failure +App access: .*contents: read.*the event push`:     func(hub server) { hub.SetApp(fakegithub.App{}) },
		`failure +App installations: suspended on acme`:             func(hub server) { hub.Suspend() },
		`failure .*nowhere\n.*/apps/previews/installations/new`:     installations(`[]`),
		`failure .*acme has not accepted the permission contents`:   installations(`[{"account": {"login": "acme"}}]`),
		`not checked +App installations: .*502`:                     func(hub server) { hub.Fail(map[string]int{"installations": 502}) },
		`failure +App webhook: it goes to example.com/hook\n`:       func(hub server) { hub.SetHook("https://example.com/hook?token=t", "s") },
		`failure +App webhook: it has no URL`:                       func(hub server) { hub.Fail(map[string]int{"hook/config": 404}) },
		`failure +App webhook: it has no secret`:                    func(hub server) { hub.SetHook("https://example.com/api/webhook", "") },
		`failure +App deliveries: 1 of the last 1 .*\n.*same .*ret`: func(hub server) { attempted(hub, "a", 401) },
		`warning +App deliveries: 1 of the last 2 .*502`:            func(hub server) { attempted(hub, "a", 502); attempted(hub, "b", 202) },
	} {
		var o doctor.Options
		cause(withApp(t, &o))
		require.Regexp(t, want, examine(t, o))
	}
}
