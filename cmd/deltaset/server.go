package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/rs/zerolog"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/deltaset/deltaset/ingest"
	"github.com/deltaset/deltaset/internal/files"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/manifest"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/k8s"
	"github.com/deltaset/deltaset/queue"
	"github.com/deltaset/deltaset/worker"
)

// A server connects the stages of one process.
type server struct {
	*serveOptions
	log     zerolog.Logger
	metrics *metrics.Metrics
	running sync.WaitGroup

	// These come from a cluster or from files. cluster is nil for files.
	cluster      *k8s.Cluster
	store        *inputs.Store
	resources    worker.Resources
	applications k8s.Applications
	sets         k8s.Sets

	q       *queue.Queue
	started atomic.Bool
}

func (s *server) run(ctx context.Context) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		if ctx.Err() != nil {
			err = nil
		}
		cancel()
		s.running.Wait()
		if s.q != nil {
			s.q.Close()
			s.log.Info().Msg("stopped")
		}
	}()
	// A receiver whose secret is in a file needs no cluster.
	needsCluster := s.setsDir == "" && (s.worker || s.writer || len(s.secretFiles) == 0)
	if needsCluster {
		if s.cluster, err = s.kube.connect(s.log); err != nil {
			return err
		}
	}
	if err := s.validate(); err != nil {
		return err
	}
	if err := s.serveAdmin(ctx); err != nil {
		return err
	}
	if needsCluster {
		err = s.watchCluster(ctx)
	} else if s.setsDir != "" {
		err = s.watchFiles(ctx)
	}
	if err != nil {
		return err
	}
	if s.receiver && len(s.webhookSecrets()) == 0 {
		return errNoSecret
	}
	s.queue.Log = s.log
	if s.q, err = queue.Open(ctx, s.queue); err != nil {
		return err
	}
	if err := errors.Join(s.startStages(ctx), s.serveWebhooks(ctx)); err != nil {
		return err
	}
	s.started.Store(true)
	s.log.Info().Str("version", buildVersion()).Bool("dryRun", s.dryRun).Msg("started")
	<-ctx.Done()
	return nil
}

var errNoSecret = errors.New("there is no webhook secret; set webhook.github.secret in the Secret argocd-secret, or give a --webhook-secret-file that can be read")

func (s *server) watchCluster(ctx context.Context) (err error) {
	s.store, s.resources = inputs.NewStore(s.kube.namespaces.Own, false), s.cluster
	if s.applications, err = s.cluster.Applications(); err != nil {
		return err
	}
	if s.sets, err = s.cluster.Sets(ctx); err != nil {
		return err
	}
	return s.cluster.Watch(ctx, s.store, !s.worker && !s.writer)
}

func (s *server) watchFiles(ctx context.Context) error {
	setsDir, _ := filepath.Abs(s.setsDir)
	outDir, _ := filepath.Abs(s.outDir)
	if rel, err := filepath.Rel(setsDir, outDir); err == nil && filepath.IsLocal(rel) {
		return errors.New("--out must not be inside --sets, which is read every second")
	}
	objects, err := manifest.Load([]string{s.setsDir}, strings.NewReader(""))
	if err != nil {
		return err
	}
	s.store = inputs.NewStore(s.kube.namespaceOf(objects), true)
	in := &files.Inputs{Store: s.store}
	folder, err := files.NewFolder(s.outDir, s.store, s.log)
	if err = errors.Join(err, in.Replace(objects)); err != nil {
		return err
	}
	s.resources, s.sets, s.applications = in, in, folder
	s.running.Go(func() {
		in.Follow(ctx, s.setsDir, s.log, func() {
			if !s.dryRun && (s.policy.Policy == "" || s.policy.Policy == "sync" || s.policy.Policy == "create-delete") {
				folder.Collect(s.policy.BrakeCount)
			}
		})
	})
	return nil
}

// webhookSecrets reads the secrets anew each time, so that a rotation needs no restart.
func (s *server) webhookSecrets() (secrets []string) {
	if len(s.secretFiles) == 0 {
		return s.store.WebhookSecrets()
	}
	for _, file := range s.secretFiles {
		if text, err := readText(file); err == nil && text != "" { // the second file exists only during a rotation
			secrets = append(secrets, text)
		}
	}
	return secrets
}

func readText(file string) (string, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return strings.TrimSpace(string(data)), err
}

func (s *server) ready() error {
	switch {
	case !s.started.Load():
		return errors.New("starting")
	case s.receiver && len(s.webhookSecrets()) == 0:
		return errNoSecret
	}
	return s.q.Ready()
}

func (s *server) serveAdmin(ctx context.Context) error {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	s.metrics = metrics.New(registry, s.setLabels...)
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
	for _, address := range slices.Compact(slices.Sorted(slices.Values([]string{s.adminListen, s.metricsAddr, s.probeAddr}))) {
		if address != "" && address != "0" { // "0" is how Argo CD switches one off
			if err := s.serveHTTP(ctx, "admin", address, mux); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *server) serveWebhooks(ctx context.Context) error {
	if !s.receiver {
		return nil
	}
	config := ingest.Config{Queue: s.q, Secrets: s.webhookSecrets, Metrics: s.metrics, Log: s.log}
	if s.forwardURL != "" {
		transport, err := trusting(s.github.transport, "--forward-ca-file", s.forwardCA)
		if err != nil {
			return err
		}
		config.Forward = ingest.Forwarder(s.forwardURL, transport, s.metrics, s.log)
	}
	return s.serveHTTP(ctx, "webhooks", s.listen, ingest.Handler(config))
}

// serveHTTP serves until ctx ends, and then lets the requests under way finish.
func (s *server) serveHTTP(ctx context.Context, name, address string, handler http.Handler) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("serving %s: %w; choose another address with --listen or --admin-listen", name, err)
	}
	s.log.Info().Stringer(name, listener.Addr()).Msg("listening")
	web := &http.Server{
		Handler: handler, MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 20 * time.Second, WriteTimeout: 40 * time.Second, IdleTimeout: 2 * time.Minute,
	}
	go func() { _ = web.Serve(listener) }() // it ends only through Shutdown
	s.running.Go(func() {
		<-ctx.Done()
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		_ = web.Shutdown(grace) // a request that is cut off was not answered, so GitHub counts it as failed
	})
	return nil
}
