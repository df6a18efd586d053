package ingest

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sync/semaphore"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/all"
)

const (
	forwardTimeout  = 10 * time.Second
	maxForwardBytes = 64 << 20
	// forwardOverhead stands for a connection, so that the bound on bytes also bounds their number.
	forwardOverhead = 256 << 10
)

// Forwarder is Relay without its wait.
//
// Deprecated: use Relay.
func Forwarder(url string, via http.RoundTripper, m *metrics.Metrics, log zerolog.Logger) func(http.Header, []byte) {
	forward, _ := Relay(url, via, m, log)
	return forward
}

// Relay returns a Config.Forward that relays pushes to url unchanged, once each, and drops them when too many wait.
// wait returns once those under way have ended, and none is relayed after it.
func Relay(
	url string, transport http.RoundTripper, m *metrics.Metrics, log zerolog.Logger,
) (forward func(http.Header, []byte), wait func()) {
	room := semaphore.NewWeighted(maxForwardBytes)
	wait = func() { _ = room.Acquire(context.Background(), maxForwardBytes) } // only a context could fail it
	return func(header http.Header, body []byte) {
		log := log.With().Str("delivery", header.Get("X-GitHub-Delivery")).Logger()
		size := int64(len(body)) + forwardOverhead
		if !room.TryAcquire(size) {
			m.Forwards.WithLabelValues("dropped").Inc()
			log.Warn().Msg("dropped a push, since --forward-url is behind")
			return
		}
		header = header.Clone()
		go func() {
			defer room.Release(size)
			outcome := "relayed"
			if err := relay(transport, url, header, body); err != nil {
				outcome = "failed"
				log.Warn().Err(err).Msg("could not relay a push to --forward-url")
			}
			m.Forwards.WithLabelValues(outcome).Inc()
		}()
	}, wait
}

var relayedHeader = regexp.MustCompile(
	`^(X-(Github|Hub|Gitea|Gogs|Gitlab|Vss)-|(X-Hook-Uuid|X-Event-Key|Content-Type|User-Agent)$)`)

func relay(transport http.RoundTripper, url string, header http.Header, body []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), forwardTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	hasLogin := all.WebhookOf(header).Forge == fact.AzureDevOps // any other's is a proxy's, and not for Argo CD
	for name, values := range header {
		if relayedHeader.MatchString(name) || name == "Authorization" && hasLogin {
			req.Header[name] = values
		}
	}
	resp, err := transport.RoundTrip(req) // no redirect is followed
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return fmt.Errorf("it answered %s", resp.Status)
	}
	return nil
}
