package worker

import (
	"context"
	"net/http"

	"github.com/rs/zerolog"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/github"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/all"
	"github.com/deltaset/deltaset/queue"
	"github.com/deltaset/deltaset/render"
	"github.com/deltaset/deltaset/worker/internal/facts"
)

// Config is what a worker reads from, and with which settings.
type Config struct {
	Inputs *inputs.Store
	// Sources read the facts. Without them, every source is made from Transport, Resources and Checkouts.
	Sources   []source.Source
	Transport *http.Transport
	Resources Resources
	// Checkouts maps repository URLs to local folders that stand in for them, at any revision.
	Checkouts map[string]string
	Render    render.Options
	Metrics   *metrics.Metrics
	// clock is nil for the machine's.
	clock clock.Clock
	Log   zerolog.Logger

	// Deprecated: it has no effect. GitHub is one of the Sources.
	GitHub *github.Pool
}

// Resources lists objects of any kind in Argo CD's namespace, for clusterDecisionResource.
type Resources interface {
	List(ctx context.Context, resource schema.GroupVersionResource) ([]*unstructured.Unstructured, error)
}

func (c Config) newStore(ctx context.Context, quietFailures int, report func(queue.Outcome)) *facts.Store {
	if c.Sources == nil {
		c.Sources = all.Sources(all.Config{
			Inputs: c.Inputs, Transport: c.Transport, Resources: c.Resources, Checkouts: c.Checkouts,
		})
	}
	return facts.New(ctx, facts.Config{
		Sources: c.Sources, Inputs: c.Inputs, QuietFailures: quietFailures, Report: report,
		Clock: clock.OrReal(c.clock), Log: c.Log,
	})
}
