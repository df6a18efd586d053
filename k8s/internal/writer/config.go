package writer

import (
	"context"

	"github.com/rs/zerolog"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/report"
	"github.com/deltaset/deltaset/queue"
)

// Config is what k8s.WriterConfig describes, with the queue and a way to reach targets.
type Config struct {
	Queue        *queue.Queue
	Inputs       *inputs.Store
	Applications Applications
	Connect      func(target *rest.Config, namespaces []string, log zerolog.Logger) (Applications, error)
	Sets         Sets
	Comments     Comments
	Confirm      func(context.Context) error

	Settings               plan.Settings
	DryRun                 bool
	Parallel, MaxResources int

	Metrics *metrics.Metrics
	Clock   clock.Clock
	Log     zerolog.Logger
}

// Applications is a place that holds Applications. A write that finds another version than the one it was
// planned for fails with Kubernetes' error for a conflict, a name that is taken, or an object that is gone.
type Applications interface {
	// Watch reports every Application, returns, and goes on reporting changes until ctx ends.
	Watch(ctx context.Context, put, remove func(*plan.Live)) error
	// Get returns nil for an Application that does not exist.
	Get(ctx context.Context, namespace, name string) (*plan.Live, error)
	Create(ctx context.Context, app *plan.Live) error
	Patch(ctx context.Context, seen *plan.Live, patch []byte) (*plan.Live, error)
	Delete(ctx context.Context, seen *plan.Live) error
}

// Namespaced is Applications whose namespaces are watched apart, so that one that cannot be read stops no other.
type Namespaced interface {
	// Namespaces returns those to watch. "" is all of them.
	Namespaces() []string
	// WatchNamespace returns at once, and reports until ctx ends. It calls listed with nil when it has reported every
	// Application, and with an error when they are unknown.
	WatchNamespace(ctx context.Context, namespace string, put, remove func(*plan.Live), listed func(error))
}

// Sets is the place that holds the sets.
type Sets interface {
	// Metadata reads a set's metadata, past any cache.
	Metadata(ctx context.Context, set *argo.Set) (*metav1.ObjectMeta, error)
	// Patch applies a merge patch to a set or to a subresource of it.
	Patch(ctx context.Context, set *argo.Set, patch []byte, subresource ...string) error
	// Event records what was done, and never waits.
	Event(set *argo.Set, reason, message string)
}

// A Warner is Sets that takes Warning Events too. Warn never waits.
type Warner interface {
	Warn(set *argo.Set, reason, message string)
}

// Comments keeps the comments on pull requests. Forget is for a set that is gone or no longer reports, and never waits.
type Comments interface {
	Update(set *argo.Set, pulls map[report.Pull]report.State)
	Forget(set *argo.Set)
}
