package main

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/deltaset/deltaset/ingest"
	"github.com/deltaset/deltaset/internal/command/doctor"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/report"
	"github.com/deltaset/deltaset/internal/source/all"
	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/k8s"
	"github.com/deltaset/deltaset/worker"
)

// A stage runs until ctx ends or the queue fails. confirm is nil unless it runs under a Lease.
type stage func(ctx context.Context, confirm func(context.Context) error) error

func (s *server) startStages(ctx context.Context) error {
	if !s.worker && !s.writer {
		return nil
	}
	pool, err := s.github.pool(s.store, s.metrics)
	settings, policyErr := s.policy.settings()
	if err = errors.Join(err, policyErr); err != nil {
		return err
	}
	external := s.queue.URL != ""
	if external {
		s.log.Info().Msg("an external NATS must have sync_interval: always, or a power cut can lose accepted webhooks")
	}
	if s.worker {
		config := worker.Config{Inputs: s.store, Sources: all.Sources(all.Config{Inputs: s.store, GitHub: pool, Transport: s.github.transport, Resources: s.resources}), Render: s.render, Metrics: s.metrics, Log: s.log}
		for index := range s.shards {
			s.start(ctx, worker.Shard{Index: index, Count: s.shards}.Name(), external, func(ctx context.Context, confirm func(context.Context) error) error {
				return worker.Run(ctx, config, s.q, worker.Shard{Index: index, Count: s.shards, Confirm: confirm})
			})
		}
	}
	if s.writer {
		s.start(ctx, "deltaset-writer", (external || s.leaderElection) && !s.dryRun, s.writerStage(pool, settings))
		if s.cluster != nil && !s.dryRun && len(s.kube.namespaces.Only) == 0 {
			s.running.Go(func() { s.warnOfArgo(ctx) })
		}
	}
	return nil
}

// writerStage also does what writes to GitHub, since there is one writer however many receivers there are.
func (s *server) writerStage(pool *github.Pool, settings plan.Settings) stage {
	return func(ctx context.Context, confirm func(context.Context) error) error {
		var beside sync.WaitGroup
		defer beside.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		comments := report.New(pool.Commenter, nil, s.log)
		beside.Go(func() { comments.Run(ctx) })
		if s.github.AppID != 0 && s.redeliveryInterval > 0 && !s.dryRun {
			beside.Go(func() {
				ingest.Recovery{App: pool.App, Ready: s.ready, Interval: s.redeliveryInterval, Metrics: s.metrics, Log: s.log}.Run(ctx)
			})
		}
		return k8s.RunWriter(ctx, k8s.WriterConfig{
			Inputs: s.store, Applications: s.applications, Sets: s.sets, Settings: settings, Comments: comments, Confirm: confirm,
			DryRun: s.dryRun, Parallel: s.parallel, MaxResources: s.maxResources, Metrics: s.metrics, Log: s.log,
		}, s.q)
	}
}

// start keeps a stage running, under the Lease of that name if leased.
func (s *server) start(ctx context.Context, name string, leased bool, run stage) {
	log, leader := s.log.With().Str("stage", name).Logger(), s.metrics.Leader.WithLabelValues(name)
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
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
			}
		}
	}
	s.running.Go(func() {
		if !leased {
			keepRunning(ctx, nil)
		} else if err := s.cluster.Lead(ctx, name, s.leaseDuration, keepRunning); err != nil {
			log.Error().Err(err).Msg("cannot take a Lease")
		}
	})
}

func (s *server) warnOfArgo(ctx context.Context) {
	for ctx.Err() == nil {
		switch evidence, err := doctor.ArgoController(ctx, s.cluster.Client(), s.store.Namespace); {
		case evidence != "":
			s.log.Warn().Msg("Argo CD's own ApplicationSet controller is running too, and the two will fight; set its replicas to 0: " + evidence)
		case err != nil:
			s.log.Debug().Err(err).Msg("cannot tell whether Argo CD's own ApplicationSet controller is running")
		}
		select {
		case <-time.After(5 * time.Minute):
		case <-ctx.Done():
		}
	}
}
