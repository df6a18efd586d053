package ingest

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/testing/fakeforge"
	"github.com/deltaset/deltaset/queue"
)

// A forgeReceiver has the secrets new and old for every forge, and keeps its events.
type forgeReceiver struct {
	Config
	events []queue.Event
}

func newForgeReceiver() *forgeReceiver {
	r := &forgeReceiver{}
	r.Config = configOf(r)
	r.OtherSecrets = func(key string) []string {
		if strings.HasSuffix(key, "username") {
			return []string{fakeforge.Username}
		} else if strings.HasSuffix(key, "uuid") {
			return []string{"{NEW}", "old"} // as Bitbucket's pages show it
		}
		return []string{"new", "old"}
	}
	return r
}

func (r *forgeReceiver) Publish(_ context.Context, event queue.Event) (bool, error) {
	r.events = append(r.events, event)
	return false, nil
}

func (r *forgeReceiver) answer(req *http.Request) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	Handler(r.Config).ServeHTTP(answer, req)
	return answer
}

const anyURL = "http://127.0.0.1/api/webhook"

func pushOn(t *testing.T, kind fact.Forge) fakeforge.Delivery {
	server := fakeforge.New(t, kind, fakeforge.Options{})
	server.Set("acme/shop", fakeforge.Repo{Branches: map[string]fakeforge.Commit{"main": {}}})
	return server.Edit("acme/shop", func(r *fakeforge.Repo) { r.Branches["main"] = fakeforge.Commit{Rev: 1} }).Deliveries[0]
}

func TestEachForgeIsToldByItsHeadersAndKeepsItsDeliveryID(t *testing.T) {
	for _, kind := range fakeforge.Forges {
		r, push := newForgeReceiver(), pushOn(t, kind)
		for _, secret := range []string{"new", "old"} {
			require.Equal(t, http.StatusAccepted, r.answer(push.Request(anyURL, secret)).Code, kind)
		}
		require.Equal(t, kind, r.events[0].Forge)
		require.Equal(t, r.events[0].Delivery, r.events[1].Delivery, "so that the queue drops a repeat")
	}
}

func TestADeliveryWithNoIDGetsOne(t *testing.T) {
	r, push := newForgeReceiver(), pushOn(t, fact.GitLab)
	push.Header.Del("Idempotency-Key")
	push.Header.Set("X-Gitlab-Event-UUID", "shared-by-chained-events")
	for range 2 {
		require.Equal(t, http.StatusAccepted, r.answer(push.Request(anyURL, "new")).Code)
	}
	require.NotEqual(t, r.events[0].Delivery, r.events[1].Delivery)
}

func TestAzureDevOpsIsKnownByItsBodyWhereTheHeaderIsMissing(t *testing.T) {
	r, push := newForgeReceiver(), pushOn(t, fact.AzureDevOps)
	push.Header.Del("X-Vss-Activityid")
	require.Equal(t, http.StatusAccepted, r.answer(push.Request(anyURL, "new")).Code)
	push.Body = bytes.Replace(push.Body, []byte(`"tfs"`), []byte(`"rm"`), 1)
	require.Equal(t, http.StatusBadRequest, r.answer(push.Request(anyURL, "new")).Code)

	behindAProxy := hook{}.request(anyURL)
	behindAProxy.SetBasicAuth("proxy", "login")
	require.Equal(t, http.StatusAccepted, r.answer(behindAProxy).Code)
	require.Equal(t, fact.GitHub, r.events[1].Forge)
}

func TestAnUnusedEventAndAPingAreAnsweredWell(t *testing.T) {
	r, note, ping := newForgeReceiver(), pushOn(t, fact.GitLab), pushOn(t, fact.BitbucketServer)
	note.Header.Set("X-Gitlab-Event", "Note Hook")
	ping.Header.Set("X-Event-Key", "diagnostics:ping")
	unsigned := func() *http.Request {
		req := ping.Request(anyURL, "")
		req.Header = ping.Header
		return req
	}
	for _, req := range []*http.Request{note.Request(anyURL, "new"), ping.Request(anyURL, "new"), unsigned()} {
		require.Equal(t, http.StatusOK, r.answer(req).Code)
	}
	require.Equal(t, http.StatusUnauthorized, r.answer(note.Request(anyURL, "guess")).Code)
	require.Equal(t, http.StatusUnauthorized, r.answer(ping.Request(anyURL, "guess")).Code)
	r.OtherSecrets = nil
	require.Equal(t, http.StatusUnauthorized, r.answer(unsigned()).Code)
	require.Empty(t, r.events)
}

func TestOneForgesSecretDoesNotVouchForAnothersHost(t *testing.T) {
	r, push := newForgeReceiver(), pushOn(t, fact.GitLab)
	push.Body = bytes.Replace(push.Body, []byte("git@gitlab.example.com"), []byte("git@github.com"), 1)
	answer := r.answer(push.Request(anyURL, "new"))
	require.Equal(t, http.StatusUnauthorized, answer.Code)
	require.Contains(t, answer.Body.String(), "the secret of GitLab does not vouch for a repository on github.com")
}

func TestAPushIsRelayedWithItsProofAndNoOtherLogin(t *testing.T) {
	for _, kind := range fakeforge.Forges {
		argo, r := newForgeReceiver(), newForgeReceiver()
		var login string
		target := serve(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			login = req.Header.Get("Authorization")
			Handler(argo.Config).ServeHTTP(w, req)
		}))
		var wait func()
		r.Forward, wait = Relay(target, http.DefaultTransport, r.Metrics, r.Log)
		req := pushOn(t, kind).Request(anyURL, "new")
		if kind != fact.AzureDevOps {
			req.SetBasicAuth("proxy", "login")
		}
		require.Equal(t, http.StatusAccepted, r.answer(req).Code)
		wait()
		require.Len(t, argo.events, 1, kind)
		require.Equal(t, kind == fact.AzureDevOps, login != "", kind)
	}
}
