package k8s

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/rs/zerolog"
	"k8s.io/client-go/rest"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/k8s/internal/writer"
	"github.com/deltaset/deltaset/queue"
)

// WriterConfig is where a writer writes, and with which settings.
type WriterConfig struct {
	Inputs       *inputs.Store
	Applications Applications
	Sets         Sets
	Settings     plan.Settings
	// Comments, if set, is told what became of the pull requests of the sets that ask for it.
	Comments Comments
	// Confirm, if set, checks that the writer still holds its Lease.
	Confirm func(context.Context) error
	// DryRun writes nothing, and logs and counts the differences that last.
	DryRun bool
	// Parallel is the number of writes to one target at a time, beside those for live events.
	Parallel int
	// MaxResources bounds the list in a set's status. Zero is no bound.
	MaxResources int
	Metrics      *metrics.Metrics
	// clock is nil for the machine's.
	clock clock.Clock
	Log   zerolog.Logger
}

type (
	// Applications is a place that holds Applications.
	Applications interface{ writer.Applications }
	// Sets is the place that holds the sets.
	Sets interface{ writer.Sets }
	// Comments keeps the comments on pull requests.
	Comments interface{ writer.Comments }
)

// RunWriter makes the Applications agree with the records in the queue until ctx ends or the queue fails.
// The inputs must be complete.
func RunWriter(ctx context.Context, c WriterConfig, q *queue.Queue) error {
	var watches sync.WaitGroup
	defer watches.Wait()
	return writer.Run(ctx, writer.Config{
		Queue: q, Inputs: c.Inputs, Applications: c.Applications, Sets: c.Sets, Comments: c.Comments, Confirm: c.Confirm,
		Settings: c.Settings, DryRun: c.DryRun, Parallel: c.Parallel, MaxResources: c.MaxResources,
		Metrics: c.Metrics, Clock: clock.OrReal(c.clock), Log: c.Log,
		Connect: func(config *rest.Config, namespaces []string, log zerolog.Logger) (writer.Applications, error) {
			return newAPIApplications(config, namespaces, &watches, log)
		},
	})
}

// Targets returns the names of the targets that the sets of a namespace may use.
func Targets(store *inputs.Store, namespace string) []string {
	specs := writer.TargetSpecs(store)
	maps.DeleteFunc(specs, func(name string, spec writer.TargetSpec) bool { return spec.Admits(name, namespace) != nil })
	return slices.Sorted(maps.Keys(specs))
}
