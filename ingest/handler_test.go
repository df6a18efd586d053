package ingest

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/queue"
)

const patience = 30 * time.Second

var push = `{"repository": {"id": 3, "full_name": "Acme/Shop"}, "ref": "refs/heads/main", "after": "abc"}`

func newMetrics() *metrics.Metrics { return metrics.New(prometheus.NewRegistry()) }

func openQueue(t *testing.T, url string) *queue.Queue {
	q, err := queue.Open(t.Context(), queue.Options{URL: url, DataDir: t.TempDir()})
	require.NoError(t, err)
	t.Cleanup(q.Close)
	return q
}

func configOf(q Publisher) Config {
	return Config{Queue: q, Secrets: func() []string { return []string{"new", "old", ""} }, Metrics: newMetrics()}
}

func serve(t *testing.T, handler http.Handler) string {
	s := httptest.NewServer(handler)
	t.Cleanup(s.Close)
	return s.URL + "/api/webhook"
}

func sign(algorithm func() hash.Hash, secret, body string) string {
	mac := hmac.New(algorithm, []byte(secret))
	mac.Write([]byte(body))
	return fmt.Sprintf("%x", mac.Sum(nil))
}

// A hook is a signed push, unless its fields say otherwise.
type hook struct {
	id, kind, body string
	// header overrides; an empty value removes.
	header  map[string]string
	chunked bool
}

func (h hook) request(url string) *http.Request {
	body := cmp.Or(h.body, push)
	req, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	req.Header = http.Header{"X-Github-Event": {cmp.Or(h.kind, "push")}, "Content-Type": {"application/json"}}
	req.Header.Set("X-GitHub-Delivery", cmp.Or(h.id, "id"))
	req.Header.Set("X-Hub-Signature-256", "sha256="+sign(sha256.New, "new", body))
	for name, value := range h.header {
		if req.Header.Set(name, value); value == "" {
			req.Header.Del(name)
		}
	}
	if h.chunked {
		req.ContentLength = -1
	}
	return req
}

func status(t *testing.T, req *http.Request) int {
	t.Helper()
	resp, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	defer resp.Body.Close()
	return resp.StatusCode
}

func stored(t *testing.T, q *queue.Queue) (events []queue.Event) {
	t.Helper()
	require.NoError(t, q.Events(t.Context(), time.Time{}, false, func(e queue.Event) { events = append(events, e) }))
	return events
}

func TestOnlyAVerifiedEventOfAKindInUseIsStored(t *testing.T) {
	t.Parallel()
	q := openQueue(t, "")
	url := serve(t, Handler(configOf(q)))
	signed := func(signature string) map[string]string { return map[string]string{"X-Hub-Signature-256": signature} }
	padded := func(size int) string { return push + strings.Repeat(" ", size-len(push)) }
	var want, got []string
	for _, c := range []struct {
		status int
		hook
	}{
		{202, hook{id: "new-secret"}},
		{202, hook{id: "old-secret", header: signed("sha256=" + sign(sha256.New, "old", push))}},
		{202, hook{id: "form", body: asForm(push), header: map[string]string{"Content-Type": formType}}},
		{202, hook{id: "chunked", chunked: true}},
		{202, hook{id: "just-under-a-head", body: padded(headBytes - 1)}},
		{202, hook{id: "a-head", body: padded(headBytes)}},
		{202, hook{id: "largest", body: padded(maxBodyBytes)}},
		{401, hook{id: "unsigned", header: signed("")}},
		{401, hook{id: "no-digits", header: signed("sha256=")}},
		{401, hook{id: "sha1-only", header: map[string]string{"X-Hub-Signature-256": "", "X-Hub-Signature": "sha1=" + sign(sha1.New, "new", push)}}},
		{401, hook{id: "wrong-secret", header: signed("sha256=" + sign(sha256.New, "wrong", push))}},
		{401, hook{id: "empty-secret", header: signed("sha256=" + sign(sha256.New, "", push))}},
		{401, hook{id: "other-body", kind: "ping", header: signed("sha256=" + sign(sha256.New, "new", "{}"))}},
		{200, hook{id: "ping", kind: "ping"}},
		{200, hook{id: "unknown", kind: "not_yet_invented", body: "?"}},
		{400, hook{id: "malformed", body: "{"}},
		{400, hook{id: "no id"}},
		{413, hook{id: "too-large", body: padded(maxBodyBytes + 1), header: map[string]string{"Expect": "100-continue"}}},
		{413, hook{id: "too-large-chunked", body: padded(maxBodyBytes + 1), chunked: true}},
	} {
		require.Equal(t, c.status, status(t, c.request(url)), c.id)
		if c.status == http.StatusAccepted {
			want = append(want, c.id)
		}
	}
	require.Equal(t, http.StatusAccepted, status(t, hook{id: "new-secret"}.request(url)), "a duplicate")
	for _, event := range stored(t, q) {
		require.Equal(t, "abc", event.Commit)
		require.NotZero(t, event.Received)
		got = append(got, event.Delivery)
	}
	require.Equal(t, want, got)
}

func TestWithoutASecretNothingIsAccepted(t *testing.T) {
	config := configOf(nil)
	config.Secrets = func() []string { return nil }
	require.Equal(t, http.StatusServiceUnavailable, status(t, hook{}.request(serve(t, Handler(config)))))
}

func TestTheAnswerIs503WhileTheQueueIsAway(t *testing.T) {
	t.Parallel()
	nats, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true, JetStream: true, StoreDir: t.TempDir(), JetStreamMaxStore: 1 << 40,
	})
	require.NoError(t, err)
	nats.Start()
	t.Cleanup(nats.Shutdown)
	require.True(t, nats.ReadyForConnections(patience))
	url := serve(t, Handler(configOf(openQueue(t, nats.ClientURL()))))
	require.Equal(t, http.StatusAccepted, status(t, hook{id: "a"}.request(url)))
	nats.Shutdown()
	require.Equal(t, http.StatusServiceUnavailable, status(t, hook{id: "b"}.request(url)))
	require.Equal(t, http.StatusOK, status(t, hook{kind: "ping"}.request(url)))
}

// hurried brings a read deadline forward to now.
type hurried struct{ http.ResponseWriter }

func (h hurried) SetReadDeadline(time.Time) error {
	return http.NewResponseController(h.ResponseWriter).SetReadDeadline(time.Now())
}

func TestASlowClientIsCutOff(t *testing.T) {
	handler := Handler(configOf(nil))
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	req := hook{chunked: true}.request(serve(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { handler.ServeHTTP(hurried{w}, req) })))
	body, never := io.Pipe()
	context.AfterFunc(ctx, func() { _ = never.Close() })
	req.Body = body
	require.Equal(t, http.StatusRequestTimeout, status(t, req.WithContext(ctx)))
}

const formType = "application/x-www-form-urlencoded"

func asForm(payload string) string { return "payload=" + url.QueryEscape(payload) }
