package main

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/files"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/manifest"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/plan"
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
			if !s.dryRun && plan.NewRules(&argo.Set{}, s.policy.Settings).MayDelete {
				folder.Collect(s.policy.BrakeCount)
			}
		})
	})
	return nil
}
