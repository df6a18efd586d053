// Package server connects the stages of one process, starts them, and waits for them to stop.
package server

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/deltaset/deltaset/internal/files"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/manifest"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/k8s"
	"github.com/deltaset/deltaset/queue"
	"github.com/deltaset/deltaset/worker"
)

type server struct {
	Config
	metrics *metrics.Metrics
	running sync.WaitGroup

	// These come from a cluster or from files. cluster is nil for files.
	cluster      *k8s.Cluster
	store        *inputs.Store
	resources    worker.Resources
	applications k8s.Applications
	sets         k8s.Sets

	q           *queue.Queue
	started     atomic.Bool
	awaitRelays func()
}

// Run serves until ctx ends, and returns once all that it started has stopped.
func Run(ctx context.Context, config Config) (err error) {
	s := &server{Config: config, awaitRelays: func() {}}
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		if ctx.Err() != nil {
			err = nil
		}
		cancel()
		s.running.Wait()
		s.awaitRelays()
		if s.cluster != nil {
			s.cluster.Wait()
		}
		if s.q != nil {
			s.q.Close()
			s.Log.Info().Msg("stopped")
		}
	}()
	// A receiver whose secret is in a file needs no cluster.
	needsCluster := s.SetsDir == "" && (s.Worker || s.Writer || len(s.SecretFiles) == 0 || s.OtherForgeSecrets)
	if needsCluster {
		if s.cluster, err = s.Kube.Connect(s.Log); err != nil {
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
	} else if s.SetsDir != "" {
		err = s.watchFiles(ctx)
	}
	if err != nil {
		return err
	}
	if s.Receiver && !s.hasWebhookSecret() {
		return errNoSecret
	}
	s.Queue.Log = s.Log
	if s.q, err = queue.Open(ctx, s.Queue); err != nil {
		return err
	}
	if err := errors.Join(s.startStages(ctx), s.serveWebhooks(ctx), s.servePage(ctx)); err != nil {
		return err
	}
	s.started.Store(true)
	s.Log.Info().Str("version", s.Version).Bool("dryRun", s.DryRun).Msg("started")
	<-ctx.Done()
	return nil
}

func (s *server) watchCluster(ctx context.Context) (err error) {
	s.store, s.resources = inputs.NewStore(s.Kube.Namespaces.Own, false), s.cluster
	if s.applications, err = s.cluster.Applications(); err != nil {
		return err
	}
	if s.sets, err = s.cluster.Sets(ctx); err != nil {
		return err
	}
	return s.cluster.Watch(ctx, s.store, !s.Worker && !s.Writer)
}

func (s *server) watchFiles(ctx context.Context) error {
	setsDir, _ := filepath.Abs(s.SetsDir)
	outDir, _ := filepath.Abs(s.OutDir)
	if rel, err := filepath.Rel(setsDir, outDir); err == nil && filepath.IsLocal(rel) {
		return errors.New("--out must not be inside --sets, which is read every second")
	}
	objects, err := manifest.Load([]string{s.SetsDir}, strings.NewReader(""))
	if err != nil {
		return err
	}
	s.store = inputs.NewStore(s.Kube.NamespaceOf(objects), true)
	in := &files.Inputs{Store: s.store}
	folder, err := files.NewFolder(s.OutDir, s.store, s.Log)
	if err = errors.Join(err, in.Replace(objects)); err != nil {
		return err
	}
	s.resources, s.sets, s.applications = in, in, folder
	s.running.Go(func() { folder.Follow(ctx) })
	s.running.Go(func() {
		in.Follow(ctx, s.SetsDir, s.Log, func() {
			if !s.DryRun {
				folder.Collect(s.Settings)
			}
		})
	})
	return nil
}
