package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/deltaset/deltaset/ingest"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/server/connect"
	"github.com/deltaset/deltaset/internal/web"
)

func (s *server) ready() error {
	switch {
	case !s.started.Load():
		return errors.New("starting")
	case s.Receiver && !s.hasWebhookSecret():
		return errNoSecret
	}
	return s.q.Ready()
}

func (s *server) serveAdmin(ctx context.Context) error {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	s.metrics = metrics.New(registry, s.SetLabels...)
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if err := s.ready(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	addresses := slices.Sorted(slices.Values([]string{s.AdminListen, s.MetricsAddr, s.ProbeAddr}))
	for _, address := range slices.Compact(addresses) {
		if address != "" && address != "0" { // "0" is how Argo CD switches one off
			if err := s.serveHTTP(ctx, "admin", address, mux); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *server) serveWebhooks(ctx context.Context) error {
	if !s.Receiver {
		return nil
	}
	config := ingest.Config{
		Queue: s.q, Secrets: s.webhookSecrets, OtherSecrets: s.otherSecrets, Metrics: s.metrics, Log: s.Log,
	}
	if s.ForwardURL != "" {
		transport, err := connect.Trusting(s.GitHub.Network, "--forward-ca-file", s.ForwardCA)
		if err != nil {
			return err
		}
		config.Forward, s.awaitRelays = ingest.Relay(s.ForwardURL, transport, s.metrics, s.Log)
	}
	return s.serveHTTP(ctx, "webhooks", s.Listen, ingest.Handler(config))
}

// DefaultWebListen is on loopback, so that only a port-forward or a proxy in the pod reaches it.
const DefaultWebListen = "127.0.0.1:" + web.DefaultPort

func (s *server) servePage(ctx context.Context) error {
	if s.WebListen == "" || s.WebListen == "0" {
		return nil
	}
	handler, err := web.Handler(ctx, s.q, s.WebHosts)
	if err == nil {
		err = s.serveHTTP(ctx, "web", s.WebListen, handler)
	}
	if err != nil && s.WebListen == DefaultWebListen { // several stages on one machine must still start
		s.Log.Warn().Err(err).Msg("this process serves no page")
		return nil
	}
	return err
}

// serveHTTP serves until ctx ends, and then lets the requests under way finish.
func (s *server) serveHTTP(ctx context.Context, name, address string, handler http.Handler) error {
	socket, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("serving %s: %w; choose another address with --listen, --admin-listen or --web-listen",
			name, err)
	}
	s.Log.Info().Stringer(name, socket.Addr()).Msg("listening")
	site, limited := newHTTPServer(handler, socket.(*net.TCPListener))
	s.running.Go(func() { _ = site.Serve(limited) }) // it ends only through Shutdown
	s.running.Go(func() {
		<-ctx.Done()
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		_ = site.Shutdown(grace) // a request that is cut off was not answered, so GitHub counts it as failed
	})
	return nil
}
