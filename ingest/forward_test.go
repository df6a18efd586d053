package ingest

import (
	"io"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/require"
)

func TestVerifiedPushesAreRelayedUnchangedAfterTheAnswer(t *testing.T) {
	t.Parallel()
	answered, relayed := make(chan struct{}), make(chan hook, 10)
	target := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		select {
		case <-answered:
		case <-req.Context().Done():
			return
		}
		relayed <- hook{id: req.Header.Get("X-GitHub-Delivery"), kind: req.Header.Get("X-GitHub-Event"), body: string(body), header: map[string]string{
			"Content-Type": req.Header.Get("Content-Type"), "X-Hub-Signature-256": req.Header.Get("X-Hub-Signature-256"), "Cookie": req.Header.Get("Cookie"),
		}}
	}))
	config := configOf(openQueue(t, ""))
	config.Forward = Forwarder(target, http.DefaultTransport, config.Metrics, config.Log)
	url := serve(t, Handler(config))

	require.Equal(t, http.StatusUnauthorized, status(t, hook{header: map[string]string{"X-Hub-Signature-256": "sha256=00"}}.request(url)))
	require.Equal(t, http.StatusAccepted, status(t, hook{kind: "create"}.request(url)))
	sent := hook{id: "push", kind: "push", body: asForm(push), header: map[string]string{"Content-Type": formType, "Cookie": "private"}}
	req := sent.request(url)
	require.Equal(t, http.StatusAccepted, status(t, req))
	close(answered)

	require.Eventually(t, func() bool { return testutil.ToFloat64(config.Metrics.Forwards.WithLabelValues("relayed")) > 0 }, patience, time.Millisecond)
	sent.header["Cookie"], sent.header["X-Hub-Signature-256"] = "", req.Header.Get("X-Hub-Signature-256")
	require.Equal(t, sent, <-relayed)
	require.Empty(t, relayed)
}

func TestARelayThatIsBehindDropsPushesAndFollowsNoRedirect(t *testing.T) {
	var followed atomic.Bool
	elsewhere := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { followed.Store(true) }))
	release := make(chan struct{})
	target := serve(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		<-release
		http.Redirect(w, req, elsewhere, http.StatusTemporaryRedirect)
	}))
	config := configOf(nil)
	forward, wait := Relay(target, http.DefaultTransport, config.Metrics, config.Log)
	for range 2 {
		forward(http.Header{}, make([]byte, maxForwardBytes/2))
	}
	close(release)
	count := func(outcome string) int {
		return int(testutil.ToFloat64(config.Metrics.Forwards.WithLabelValues(outcome)))
	}
	require.Equal(t, 1, count("dropped"))
	wait()
	require.Equal(t, 1, count("failed"))
	require.False(t, followed.Load())
}
