package server

import (
	"context"
	"sync"
	"time"

	"github.com/deltaset/deltaset/ingest"
	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/command/doctor"
	"github.com/deltaset/deltaset/internal/report"
	"github.com/deltaset/deltaset/internal/source/all"
	"github.com/deltaset/deltaset/k8s"
	"github.com/deltaset/deltaset/worker"
)

// A stage runs until ctx ends or the queue fails. confirm is nil unless it runs under a Lease.
type stage func(ctx context.Context, confirm func(context.Context) error) error

func (s *server) startStages(ctx context.Context) error {
	if !s.Worker && !s.Writer {
		return nil
	}
	external := s.Queue.URL != ""
	if external {
		s.GitHub.Workers = s.Shards
		s.Log.Info().Msg("an external NATS must have sync_interval: always, or a power cut can lose accepted webhooks")
	}
	forges, err := s.GitHub.Forges(s.store, s.metrics)
	if err != nil {
		return err
	}
	if s.Worker {
		sources := all.Config{Inputs: s.store, Forges: forges, Transport: s.GitHub.Network, Resources: s.resources}
		config := worker.Config{
			Inputs: s.store, Sources: all.Sources(sources), Render: s.Render, Metrics: s.metrics, Log: s.Log,
		}
		for index := range s.Shards {
			shard := worker.Shard{Index: index, Count: s.Shards}
			s.start(ctx, shard.Name(), external, func(ctx context.Context, confirm func(context.Context) error) error {
				shard.Confirm = confirm
				return worker.Run(ctx, config, s.q, shard)
			})
		}
	}
	if s.Writer {
		s.start(ctx, "deltaset-writer", (external || s.LeaderElection) && !s.DryRun, s.writerStage(forges))
		if s.cluster != nil && !s.DryRun && len(s.Kube.Namespaces.Only) == 0 {
			s.running.Go(func() { s.warnOfArgo(ctx) })
		}
	}
	return nil
}

// writerStage also does what writes to a forge, since there is one writer however many receivers there are.
func (s *server) writerStage(forges all.Forges) stage {
	return func(ctx context.Context, confirm func(context.Context) error) error {
		var beside sync.WaitGroup
		defer beside.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		comments := report.New(forges.Commenter, nil, s.Log)
		beside.Go(func() { comments.Run(ctx) })
		if s.GitHub.AppID != 0 && s.RedeliveryInterval > 0 && !s.DryRun {
			recovery := ingest.Recovery{
				App: forges.GitHub.App, Ready: s.ready, Interval: s.RedeliveryInterval, Metrics: s.metrics, Log: s.Log,
			}
			beside.Go(func() { recovery.Run(ctx) })
		}
		return k8s.RunWriter(ctx, k8s.WriterConfig{
			Inputs: s.store, Applications: s.applications, Sets: s.sets, Settings: s.Settings, Comments: comments,
			Confirm: confirm, DryRun: s.DryRun, Parallel: s.Parallel, MaxResources: s.MaxResources,
			Metrics: s.metrics, Log: s.Log,
		}, s.q)
	}
}

// start keeps a stage running, under the Lease of that name if leased.
func (s *server) start(ctx context.Context, name string, leased bool, run stage) {
	log, leader := s.Log.With().Str("stage", name).Logger(), s.metrics.Leader.WithLabelValues(name)
	keepRunning := func(ctx context.Context, confirm func(context.Context) error) {
		leader.Set(1)
		defer leader.Set(0)
		log.Info().Msg("leading")
		for ctx.Err() == nil {
			streams, release, err := s.q.UntilReset(ctx)
			if err == nil {
				err = run(streams, confirm)
				release()
			}
			if ctx.Err() == nil {
				log.Warn().Err(err).Msg("lost the queue; starting again")
			}
			clock.Sleep(ctx, nil, time.Second)
		}
	}
	s.running.Go(func() {
		if !leased {
			keepRunning(ctx, nil)
		} else if err := s.cluster.Lead(ctx, name, s.LeaseDuration, keepRunning); err != nil {
			log.Error().Err(err).Msg("cannot take a Lease")
		}
	})
}

func (s *server) warnOfArgo(ctx context.Context) {
	for ctx.Err() == nil {
		switch evidence, err := doctor.ArgoController(ctx, s.cluster.Client(), s.store.Namespace); {
		case evidence != "":
			s.Log.Warn().Msg("Argo CD's own ApplicationSet controller is running too, and the two will fight; " +
				"set its replicas to 0: " + evidence)
		case err != nil:
			s.Log.Debug().Err(err).Msg("cannot tell whether Argo CD's own ApplicationSet controller is running")
		}
		clock.Sleep(ctx, nil, 5*time.Minute)
	}
}
