package k8s

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/queue"
)

func TestMain(m *testing.M) { kubetest.Main(m) }

const patience = time.Minute

// A harness is the real writer on JetStream and an API server, with the test in the worker's place.
type harness struct {
	*testing.T
	kube      *kubetest.Cluster
	namespace string
	// name is the set's.
	name    string
	cluster *Cluster
	// inputs changes only on load, so a test decides how stale the writer's view of the set is.
	inputs *inputs.Store
	queue  *queue.Queue
	claim  *queue.Claim
	apps   *faultyApplications
	// comments and clock are for the next start.
	clock    clock.Clock
	comments Comments
	// beforeSetPatch, if set at the next start, is called before each write to a set.
	beforeSetPatch func(context.Context, *argo.Set)
	// wanted has the path of each desired Application.
	wanted map[string]string
	server string
	stop   func()
}

func newHarness(t *testing.T, syncPolicy string) *harness {
	t.Parallel()
	h := &harness{T: t, kube: kubetest.Shared(t), server: argo.LocalServer, stop: func() {}}
	h.namespace = h.kube.Namespace(t)
	var err error
	h.cluster, err = Connect(h.kube.Config, Namespaces{Own: h.namespace}, zerolog.Nop())
	require.NoError(t, err)
	h.inputs = inputs.NewStore(h.namespace, false)
	h.queue, err = queue.Open(t.Context(), queue.Options{DataDir: t.TempDir()})
	require.NoError(t, err)
	t.Cleanup(h.queue.Close)
	t.Cleanup(func() { h.stop() })
	h.addSet("set", syncPolicy).start(0)
	return h
}

func (h *harness) addSet(name, syncPolicy string) *harness {
	h.name, h.wanted = name, map[string]string{}
	// The finalizer keeps a deleted set in sight, as the garbage collector's would for a moment.
	h.kube.Apply(h, h.namespace, `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: `+name+`, finalizers: [example.com/hold]}
spec: {generators: [], template: {}, syncPolicy: {`+syncPolicy+`}}`)
	h.load()
	var err error
	h.claim, _, err = h.queue.Claim(h.Context(), string(h.set().UID), context.Context.Err)
	require.NoError(h, err)
	return h
}

// another returns the harness of a second set, for the same writer.
func (h *harness) another(name, syncPolicy string) *harness { return new(*h).addSet(name, syncPolicy) }

// hookedSets lets a test hold up the writes to a set.
type hookedSets struct {
	Sets
	before func(context.Context, *argo.Set)
}

func (s hookedSets) Patch(ctx context.Context, set *argo.Set, patch []byte, subresource ...string) error {
	if s.before != nil {
		s.before(ctx, set)
	}
	return s.Sets.Patch(ctx, set, patch, subresource...)
}

func (h *harness) load()          { require.NoError(h, h.cluster.Load(h.Context(), h.inputs)) }
func (h *harness) set() *argo.Set { return h.inputs.Set(h.namespace, h.name) }

// start replaces the writer with one that stops after that many writes or, for 0, never.
func (h *harness) start(writes int) {
	h.stop()
	ctx, cancel := context.WithCancel(context.Background())
	apps, err := h.cluster.Applications()
	require.NoError(h, err)
	sets, err := h.cluster.Sets(ctx)
	require.NoError(h, err)
	h.apps = &faultyApplications{Applications: apps, t: h.T, writesLeft: writes, reread: map[string]int{}, stop: cancel, stopped: ctx.Done()}
	config := WriterConfig{
		Inputs: h.inputs, Applications: h.apps, Sets: hookedSets{sets, h.beforeSetPatch}, Comments: h.comments, clock: h.clock, Parallel: 4, Metrics: metrics.New(nil),
		Settings: plan.Settings{PolicyOverride: true, BrakeCount: 20, BrakePercent: 50},
	}
	var running sync.WaitGroup
	running.Go(func() { _ = RunWriter(ctx, config, h.queue) }) // one that fails writes nothing, which every test notices
	h.stop = func() { cancel(); running.Wait() }
	h.await("the first list", h.apps.listed.Load)
}

// store gives Applications a path, or removes them for a desired.State. NAME@TARGET is in a target.
func (h *harness) store(changes map[string]any) { h.storeWhile(true, changes) }

func (h *harness) storeWhile(known bool, changes map[string]any) {
	var records []desired.Record
	for key, change := range changes {
		name, target, _ := strings.Cut(key, "@")
		record := desired.Record{Key: desired.Key{Target: target, Name: name}, State: desired.Apply}
		if path, isPath := change.(string); isPath {
			h.wanted[key] = path
			record.Application, _ = json.Marshal(argo.Application{
				Metadata: argo.Metadata{Name: name, Namespace: h.namespace, Finalizers: []string{argo.ResourcesFinalizer}},
				Spec:     argo.Spec{Project: "default", Destination: argo.Destination{Server: h.server}, Source: &argo.Source{Path: path}},
			})
		} else {
			record.State = change.(desired.State)
			delete(h.wanted, key)
		}
		records = append(records, record)
	}
	require.NoError(h, h.claim.Store(h.Context(), records, &desired.Summary{Revision: h.set().Revision, Count: len(h.wanted), Known: known}))
}

func (h *harness) await(what string, done func() bool) {
	h.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		require.True(h, time.Now().Before(deadline), "waited in vain for %s; the paths are %v", what, h.paths())
	}
}

func (h *harness) paths() map[string]string {
	paths := map[string]string{}
	for name, app := range h.kube.Applications(h, h.namespace) {
		paths[name] = field(app, "spec", "source", "path")
	}
	return paths
}

// revive starts a new writer if the last has stopped after its write.
func (h *harness) revive() {
	select {
	case <-h.apps.stopped:
		h.start(1)
	default:
	}
}

func (h *harness) converge() {
	h.Helper()
	h.await(fmt.Sprint(h.wanted), func() bool {
		h.revive()
		return maps.Equal(h.wanted, h.paths())
	})
}

func (h *harness) app(name string) *unstructured.Unstructured {
	return h.kube.Get(h, h.namespace, argo.KindApplication, name)
}

func (h *harness) patch(name, patch string) {
	h.kube.Patch(h, h.namespace, argo.KindApplication, name, patch)
}

func field(object *unstructured.Unstructured, path ...string) string {
	text, _, _ := unstructured.NestedString(object.Object, path...)
	return text
}

// faultyApplications can stop its writer after a write, and hold back what its watch reports.
type faultyApplications struct {
	Applications
	t       *testing.T
	stop    func()
	stopped <-chan struct{}

	writing    sync.Mutex
	writesLeft int
	reread     map[string]int

	listed   atomic.Bool
	watching sync.Mutex
	stale    bool
	withheld []sighting
}

type sighting struct {
	app  *plan.Live
	tell func(*plan.Live)
}

func (f *faultyApplications) Watch(ctx context.Context, put, remove func(*plan.Live)) error {
	through := func(tell func(*plan.Live)) func(*plan.Live) {
		return func(app *plan.Live) {
			f.watching.Lock()
			defer f.watching.Unlock()
			if f.stale {
				f.withheld = append(f.withheld, sighting{app, tell})
			} else {
				tell(app)
			}
		}
	}
	defer f.listed.Store(true)
	return f.Applications.Watch(ctx, through(put), through(remove))
}

func (f *faultyApplications) fallBehind() {
	f.watching.Lock()
	defer f.watching.Unlock()
	f.stale = true
}

// catchUp reports what was withheld or, as after a new list, only the last state of each Application.
func (f *faultyApplications) catchUp(lastOnly bool) {
	f.watching.Lock()
	defer f.watching.Unlock()
	last := map[string]int{}
	for i, s := range f.withheld {
		last[s.app.Name] = i
	}
	for i, s := range f.withheld {
		if !lastOnly || last[s.app.Name] == i {
			s.tell(s.app)
		}
	}
	f.stale, f.withheld = false, nil
}

func (f *faultyApplications) write(ctx context.Context, body []byte, do func() error) error {
	assert.NotRegexp(f.t, `"(status|operation)":`, string(body))
	f.writing.Lock()
	defer f.writing.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := do(); err != nil {
		return err
	}
	if f.writesLeft--; f.writesLeft == 0 {
		f.stop()
	}
	return ctx.Err()
}

// Get is called when a write turns out to be outdated.
func (f *faultyApplications) Get(ctx context.Context, namespace, name string) (*plan.Live, error) {
	f.writing.Lock()
	f.reread[name]++
	f.writing.Unlock()
	return f.Applications.Get(ctx, namespace, name)
}

func (f *faultyApplications) gets(name string) int {
	f.writing.Lock()
	defer f.writing.Unlock()
	return f.reread[name]
}

func (f *faultyApplications) Create(ctx context.Context, app *plan.Live) error {
	body, _ := json.Marshal(app)
	return f.write(ctx, body, func() error { return f.Applications.Create(ctx, app) })
}

func (f *faultyApplications) Patch(ctx context.Context, seen *plan.Live, patch []byte) (patched *plan.Live, err error) {
	err = f.write(ctx, patch, func() error {
		patched, err = f.Applications.Patch(ctx, seen, patch)
		return err
	})
	return patched, err
}

func (f *faultyApplications) Delete(ctx context.Context, seen *plan.Live) error {
	return f.write(ctx, nil, func() error { return f.Applications.Delete(ctx, seen) })
}
