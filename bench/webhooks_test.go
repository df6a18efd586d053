package bench

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/ingest"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/queue"
)

const senders = 32

// sendAll makes b.N sends from 32 senders, and reports their rate and 99th percentile.
func sendAll(b *testing.B, send func(ctx context.Context, id string) error) {
	times := make([]time.Duration, b.N)
	var running sync.WaitGroup
	b.ResetTimer()
	for lane := range senders {
		running.Go(func() {
			for i := lane; i < b.N; i += senders {
				began := time.Now()
				assert.NoError(b, send(b.Context(), fmt.Sprint("delivery-", i)))
				times[i] = time.Since(began)
			}
		})
	}
	running.Wait()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "stored/s")
	b.ReportMetric(percentile(times, 99), "p99-ms")
}

func BenchmarkWebhooks(b *testing.B) {
	q, err := queue.Open(b.Context(), queue.Options{DataDir: b.TempDir()})
	require.NoError(b, err)
	defer q.Close()
	receiver := httptest.NewServer(ingest.Handler(ingest.Config{Queue: q, Secrets: func() []string { return []string{secret} }, Metrics: metrics.New(nil)}))
	defer receiver.Close()
	github, err := fakegithub.New()
	require.NoError(b, err)
	defer github.Close()
	github.Set("acme/shop", fakegithub.Repo{Branches: map[string]fakegithub.Files{"main": {"app.yaml": ""}}})
	opened := github.Edit("acme/shop", func(r *fakegithub.Repo) { r.Pulls[1] = fakegithub.Pull{} })[0]
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: senders}}
	sendAll(b, func(ctx context.Context, id string) error {
		req, err := fakegithub.Delivery{ID: id, Event: opened.Event, Body: opened.Body}.Request(ctx, receiver.URL+"/api/webhook", secret)
		if err != nil {
			return err
		}
		resp, err := client.Do(req)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if answer, _ := io.ReadAll(resp.Body); string(answer) != "stored\n" {
			return fmt.Errorf("%s: %s", resp.Status, answer)
		}
		return nil
	})
}

// BenchmarkBareJetStream is the bound on BenchmarkWebhooks: publishes of an event's size, each synced to disk.
func BenchmarkBareJetStream(b *testing.B) {
	s, err := server.NewServer(&server.Options{DontListen: true, NoSigs: true, JetStream: true, StoreDir: b.TempDir(), SyncAlways: true})
	require.NoError(b, err)
	s.Start()
	defer s.Shutdown()
	conn, err := nats.Connect("", nats.InProcessServer(s))
	require.NoError(b, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	require.NoError(b, err)
	_, err = js.CreateStream(b.Context(), jetstream.StreamConfig{Name: "BARE"})
	require.NoError(b, err)
	event := make([]byte, 300)
	sendAll(b, func(ctx context.Context, id string) error {
		_, err := js.Publish(ctx, "BARE", event, jetstream.WithMsgID(id))
		return err
	})
}
