package worker

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/ingest"
	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/all"
	"github.com/deltaset/deltaset/internal/source/forge"
	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/cases"
	"github.com/deltaset/deltaset/internal/testing/clocktest"
	"github.com/deltaset/deltaset/queue"
	"github.com/deltaset/deltaset/worker/internal/facts"
)

const patience = time.Minute

type (
	repo     = fakegithub.Repo
	pull     = fakegithub.Pull
	files    = fakegithub.Files
	branches = map[string]fakegithub.Files
)

// A harness is the real receiver, queue and worker between the GitHub stand-in and a cluster in memory.
type harness struct {
	testing.TB
	github  *fakegithub.Server
	queue   *queue.Queue
	config  Config
	options github.Options
	// others is for the forges other than GitHub.
	others forge.Options

	// patience is how long await waits.
	patience time.Duration

	clock  *clocktest.Clock
	worker *worker
	stop   func()
	// intercept, if set, may answer a read in its source's place.
	intercept func(context.Context, fact.Key) fact.Value
	// reads and failedReads count what the sources were asked.
	reads, failedReads atomic.Int64

	mu       sync.Mutex
	objects  map[inputs.Ref][]byte
	unrouted map[string]bool
	// removed has, as set/name, every removal that was stored, however briefly.
	removed []string
	// deletable has those of them that the writer does not hold as lost access.
	deletable []string
	stacks    []string
}

func newHarness(t *testing.T) *harness {
	t.Parallel()
	return newSerialHarness(t)
}

func newSerialHarness(t testing.TB) *harness {
	h := &harness{TB: t, patience: patience, clock: clocktest.New(), objects: map[inputs.Ref][]byte{}, unrouted: map[string]bool{}, stop: func() {}}
	var err error
	h.github, err = fakegithub.New(fakegithub.WithHost("github.com"))
	require.NoError(t, err)
	t.Cleanup(h.github.Close)
	h.queue, err = queue.Open(t.Context(), queue.Options{DataDir: t.TempDir()})
	require.NoError(t, err)
	t.Cleanup(h.queue.Close)
	t.Cleanup(func() { h.stop() })
	h.config = Config{
		Inputs: inputs.NewStore(cases.Namespace, false), Transport: h.github.Transport(), Resources: h, Metrics: metrics.New(nil), Log: zerolog.New(h),
		clock: h.clock,
	}
	h.options = github.Options{Transport: h.config.Transport, Metrics: h.config.Metrics}
	h.others = forge.Options{Transport: h.config.Transport, Metrics: h.config.Metrics}
	h.applyObjects(cases.Standing(h.github)...)
	return h
}

// start runs a worker that remembers nothing, in the place of the last one, and waits until it is at rest.
func (h *harness) start() {
	h.stop()
	config := h.config
	for _, from := range h.newSources() {
		config.Sources = append(config.Sources, watchedSource{from, h})
	}
	ctx, cancel := context.WithCancel(context.Background())
	w := newWorker(config, h.queue, Shard{})
	var running sync.WaitGroup
	running.Go(func() { _ = w.run(ctx) }) // one that fails never comes to rest
	h.worker, h.stop = w, func() { cancel(); running.Wait() }
	h.rest()
}

func (h *harness) newSources() []source.Source {
	c := h.config
	forges := all.Forges{GitHub: github.NewPool(h.options, c.Inputs), Others: all.OtherForges(h.others, c.Inputs)}
	return all.Sources(all.Config{Inputs: c.Inputs, Forges: forges, Transport: c.Transport, Resources: c.Resources})
}

// A watchedSource tells the harness of each read.
type watchedSource struct {
	source.Source
	h *harness
}

func (s watchedSource) Reader(key fact.Key) *source.Reader {
	reader := s.Source.Reader(key)
	if reader == nil {
		return nil
	}
	read, readInBulk := reader.Read, reader.ReadInBulk
	if readInBulk != nil {
		reader.ReadInBulk = func(ctx context.Context, last fact.Value) fact.Value {
			s.h.reads.Add(1)
			return readInBulk(ctx, last)
		}
	}
	reader.Read = func(ctx context.Context, last fact.Value, items []string) (fact.Value, error) {
		s.h.reads.Add(1)
		if s.h.intercept != nil {
			if value := s.h.intercept(ctx, key); value != nil {
				return value, nil
			}
		}
		value, err := read(ctx, last, items)
		if err != nil {
			s.h.failedReads.Add(1)
		}
		return value, err
	}
	return reader
}

// Write follows the worker's log.
func (h *harness) Write(line []byte) (int, error) {
	var entry struct {
		Message, Delivery, Set, Application, Stack string
		State                                      desired.State
	}
	err := json.Unmarshal(line, &entry)
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case entry.Stack != "":
		h.stacks = append(h.stacks, entry.Stack)
	case entry.Message == "routed an event":
		h.unrouted[entry.Delivery] = false
	case entry.Message == "storing a record" && !entry.State.Wanted():
		h.removed = append(h.removed, strings.TrimPrefix(entry.Set, cases.Namespace+"/")+"/"+entry.Application)
		if entry.State != desired.Unlisted {
			h.deletable = append(h.deletable, h.removed[len(h.removed)-1])
		}
	}
	return len(line), err
}

func (h *harness) takeRemoved() (removed []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	removed, h.removed = h.removed, nil
	return removed
}

// Publish implements ingest.Publisher.
func (h *harness) Publish(ctx context.Context, event queue.Event) (bool, error) {
	h.mu.Lock()
	if _, seen := h.unrouted[event.Delivery]; !seen {
		h.unrouted[event.Delivery] = true
	}
	h.mu.Unlock()
	return h.queue.Publish(ctx, event)
}

func (h *harness) receive(request *http.Request) *httptest.ResponseRecorder {
	store, answer := h.config.Inputs, httptest.NewRecorder()
	config := ingest.Config{Queue: h, Secrets: store.WebhookSecrets, OtherSecrets: store.WebhookValues, Metrics: h.config.Metrics}
	ingest.Handler(config).ServeHTTP(answer, request)
	return answer
}

func (h *harness) post(deliveries []fakegithub.Delivery) {
	for _, delivery := range deliveries {
		request, err := delivery.Request(h.Context(), "http://127.0.0.1/api/webhook", h.config.Inputs.WebhookSecrets()[0])
		require.NoError(h, err)
		answer := h.receive(request)
		require.Less(h, answer.Code, http.StatusMultipleChoices, answer.Body.String())
	}
}

func (h *harness) deliver(deliveries []fakegithub.Delivery) {
	h.post(deliveries)
	h.rest()
}

func (h *harness) edit(name string, edit func(*repo)) { h.deliver(h.github.Edit(name, edit)) }

func (h *harness) await(what string, done func() bool) {
	for deadline := time.Now().Add(h.patience); !done(); time.Sleep(time.Millisecond) {
		require.True(h, time.Now().Before(deadline), "waited in vain for %s", what)
	}
}

// rest waits until every event is routed, every read has ended and every record is stored. Timers may still stand.
func (h *harness) rest() {
	var views []*facts.View
	h.await("the runners", func() bool {
		views = nil
		h.config.Inputs.Subscribe(func(change inputs.Change) { // under the lock that guards the runners
			if r := h.worker.runners[change.Ref]; r != nil {
				views = append(views, r.view)
			}
		})()
		return len(views) == len(h.config.Inputs.Sets())
	})
	h.await("the worker to rest", func() bool {
		before := h.reads.Load()
		if !h.quiet() {
			return false
		}
		// The fourth call gets through once two evaluations have been stored: of live changes, and of the others.
		for _, view := range slices.Repeat(views, 4) {
			select {
			case view.Wake <- struct{}{}:
			case <-time.After(patience):
				h.Fatal("a runner is stuck")
			}
		}
		return h.quiet() && h.reads.Load() == before
	})
}

func (h *harness) quiet() bool {
	h.mu.Lock()
	routed := !slices.Contains(slices.Collect(maps.Values(h.unrouted)), true)
	h.mu.Unlock()
	read, asked := h.worker.facts.Progress()
	return routed && read == asked
}

// How long it takes until each failed read is tried again, and until each fact is checked.
const retries, checks = 30 * time.Second, 30 * time.Minute

// pass lets time go by, at once.
func (h *harness) pass(duration time.Duration) {
	h.clock.Step(duration)
	h.rest()
}

// heal lets as little time pass as it can, since a periodic check would hide an event that was missed.
func (h *harness) heal() {
	h.github.Fail(nil)
	h.await("every read to succeed", func() bool {
		failed := h.failedReads.Load()
		h.pass(retries)
		return h.failedReads.Load() == failed
	})
}

func decode[T any](t testing.TB, text []byte) (value T) {
	require.NoError(t, yaml.Unmarshal(text, &value), string(text))
	return value
}

func encode(t testing.TB, value any) []byte {
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return encoded
}

func merged(t testing.TB, document, patch []byte) []byte {
	if document == nil {
		return patch
	}
	result, err := jsonpatch.MergePatch(document, patch)
	require.NoError(t, err)
	return result
}

func refOf(object map[string]any) inputs.Ref {
	u := unstructured.Unstructured{Object: object}
	if u.GetNamespace() == "" {
		u.SetNamespace(cases.Namespace)
	}
	return inputs.RefOf(&u)
}

// applyObjects creates objects or merge-patches them.
func (h *harness) applyObjects(objects ...map[string]any) {
	for _, object := range objects {
		ref, whole := refOf(object), &unstructured.Unstructured{}
		h.mu.Lock()
		document := merged(h, h.objects[ref], encode(h, object))
		h.objects[ref] = document
		h.mu.Unlock()
		require.NoError(h, whole.UnmarshalJSON(document))
		whole.SetUID(types.UID(ref.Name))
		require.NoError(h, h.config.Inputs.Put(whole))
	}
}

func (h *harness) apply(text string) { h.applyObjects(decode[map[string]any](h, []byte(text))) }

func (h *harness) delete(ref inputs.Ref) {
	h.mu.Lock()
	delete(h.objects, ref)
	h.mu.Unlock()
	h.config.Inputs.Delete(ref)
}

// List implements Resources.
func (h *harness) List(_ context.Context, resource schema.GroupVersionResource) (found []*unstructured.Unstructured, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for ref, document := range h.objects {
		if err == nil && strings.ToLower(ref.Kind)+"s" == resource.Resource {
			found = append(found, &unstructured.Unstructured{})
			err = found[len(found)-1].UnmarshalJSON(document)
		}
	}
	slices.SortFunc(found, func(a, b *unstructured.Unstructured) int { return strings.Compare(a.GetName(), b.GetName()) })
	return found, err
}

// A testSet is an ApplicationSet in short. Generators is a YAML list without its brackets, in which TOKEN stands for a tokenRef.
type testSet struct {
	name, generators, appName, revision, policy, strategy string
	plain                                                 bool
}

func (h *harness) applySet(s testSet) {
	generators := strings.ReplaceAll(s.generators, "TOKEN", "tokenRef: {secretName: github-token, key: token}")
	h.applyObjects(map[string]any{
		"apiVersion": argo.APIVersion, "kind": argo.KindSet,
		"metadata": map[string]any{"name": s.name, "annotations": map[string]string{argo.PullRequestsAnnotation: s.policy}},
		"spec": map[string]any{
			"goTemplate": !s.plain, "generators": decode[any](h, []byte("["+generators+"]")),
			"strategy": decode[any](h, []byte(s.strategy)),
			"template": argo.Application{Metadata: argo.Metadata{Name: s.appName}, Spec: argo.Spec{
				Project: "default", Destination: argo.Destination{Server: argo.LocalServer},
				Source: &argo.Source{RepoURL: "https://github.com/acme/deploy.git", TargetRevision: s.revision},
			}},
		},
	})
}

// stored returns what the queue holds, in order.
func (h *harness) stored() (updates []queue.Update) {
	ctx, cancel := context.WithTimeout(h.Context(), patience)
	defer cancel()
	err := h.queue.Follow(ctx, func(u queue.Update) { updates = append(updates, u) }, cancel)
	require.ErrorIs(h, ctx.Err(), context.Canceled, err)
	return updates
}

func (h *harness) recordsOf(set string) (records map[string]desired.Record, summary desired.Summary) {
	records = map[string]desired.Record{}
	for _, u := range h.stored() {
		if u.Set == set && u.Record != nil {
			records[u.Record.Name] = *u.Record
		} else if u.Set == set {
			summary = *u.Summary
		}
	}
	return records, summary
}

type states = map[string]desired.State

func (h *harness) requireStates(set string, want states) desired.Summary {
	h.Helper()
	records, summary := h.recordsOf(set)
	got := states{}
	for name, record := range records {
		got[name] = record.State
	}
	require.Equal(h, want, got, "%+v", summary)
	return summary
}

// revisionOf returns the targetRevision of a stored Application.
func (h *harness) revisionOf(set, name string) string {
	records, _ := h.recordsOf(set)
	require.Equal(h, desired.Apply, records[name].State)
	return decode[argo.Application](h, records[name].Application).Spec.Source.TargetRevision
}
