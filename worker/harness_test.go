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
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source/github"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/cases"
	"github.com/deltaset/deltaset/queue"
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
	*testing.T
	github  *fakegithub.Server
	queue   *queue.Queue
	config  Config
	options github.Options

	worker *worker
	stop   func()

	mu       sync.Mutex
	objects  map[inputs.Ref][]byte
	unrouted map[string]bool
	// removed has, as set/name, every removal that was stored, however briefly.
	removed []string
}

func newHarness(t *testing.T) *harness {
	t.Parallel()
	h := &harness{T: t, objects: map[inputs.Ref][]byte{}, unrouted: map[string]bool{}, stop: func() {}}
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
	}
	h.options = github.Options{Transport: h.config.Transport, Metrics: h.config.Metrics}
	h.applyObjects(cases.Standing(h.github)...)
	return h
}

// start runs a worker that remembers nothing, in the place of the last one, and waits until it is at rest.
func (h *harness) start() {
	h.stop()
	h.config.GitHub = github.NewPool(h.options, h.config.Inputs)
	ctx, cancel := context.WithCancel(context.Background())
	w := newWorker(h.config, h.queue, Shard{})
	var running sync.WaitGroup
	running.Go(func() { _ = w.run(ctx) }) // one that fails never comes to rest
	h.worker, h.stop = w, func() { cancel(); running.Wait() }
	h.rest()
}

// Write follows the worker's log.
func (h *harness) Write(line []byte) (int, error) {
	var entry struct {
		Message, Delivery, Set, Application string
		State                               desired.State
	}
	err := json.Unmarshal(line, &entry)
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case entry.Message == "routed an event":
		h.unrouted[entry.Delivery] = false
	case entry.Message == "storing a record" && !entry.State.Wanted():
		h.removed = append(h.removed, strings.TrimPrefix(entry.Set, cases.Namespace+"/")+"/"+entry.Application)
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

func (h *harness) post(deliveries []fakegithub.Delivery) {
	receiver := ingest.Handler(ingest.Config{Queue: h, Secrets: h.config.Inputs.WebhookSecrets, Metrics: h.config.Metrics})
	for _, delivery := range deliveries {
		request, err := delivery.Request(h.Context(), "http://127.0.0.1/api/webhook", h.config.Inputs.WebhookSecrets()[0])
		require.NoError(h, err)
		answer := httptest.NewRecorder()
		receiver.ServeHTTP(answer, request)
		require.Less(h, answer.Code, http.StatusMultipleChoices, answer.Body.String())
	}
}

func (h *harness) deliver(deliveries []fakegithub.Delivery) {
	h.post(deliveries)
	h.rest()
}

func (h *harness) edit(name string, edit func(*repo)) { h.deliver(h.github.Edit(name, edit)) }

func (h *harness) await(what string, done func() bool) {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(time.Millisecond) {
		require.True(h, time.Now().Before(deadline), "waited in vain for %s", what)
	}
}

// rest waits until every event is routed, every read has ended and every record is stored. Timers may still stand.
func (h *harness) rest() {
	var readers []*reader
	h.await("the runners", func() bool {
		readers = nil
		h.config.Inputs.Subscribe(func(change inputs.Change) { // under the lock that guards the runners
			if r := h.worker.runners[change.Ref]; r != nil {
				readers = append(readers, r.reader)
			}
		})()
		return len(readers) == len(h.config.Inputs.Sets())
	})
	h.await("the worker to rest", func() bool {
		before, quiet := h.quiet(readers)
		if !quiet {
			return false
		}
		// The third call gets through once the evaluation that answers the first has been stored.
		for _, r := range slices.Repeat(readers, 3) {
			select {
			case r.wake <- struct{}{}:
			case <-time.After(patience):
				h.Fatal("a runner is stuck")
			}
		}
		after, quiet := h.quiet(readers)
		return quiet && maps.Equal(before, after)
	})
}

// quiet reports whether nothing is on its way to a reader. The facts' errors tell whether a read ended between two calls.
func (h *harness) quiet(readers []*reader) (errs map[*entry]bool, quiet bool) {
	h.mu.Lock()
	quiet = !slices.Contains(slices.Collect(maps.Values(h.unrouted)), true)
	h.mu.Unlock()
	s := h.worker.facts
	s.mu.Lock()
	defer s.mu.Unlock()
	errs = map[*entry]bool{}
	for _, e := range s.entries {
		errs[e], quiet = e.state.Err != nil, quiet && e.running == nil
	}
	return errs, quiet && !slices.ContainsFunc(readers, func(r *reader) bool { return len(r.changed) > 0 })
}

func retries(e *entry) *time.Timer  { return e.retry }
func checks(e *entry) *time.Timer   { return e.check }
func lagLooks(e *entry) *time.Timer { return e.lag }

// fire makes one kind of timer go off now, for every fact that has it.
func (h *harness) fire(timerOf func(*entry) *time.Timer) {
	s, fired := h.worker.facts, map[*entry]*time.Timer{}
	s.mu.Lock()
	for _, e := range s.entries {
		if timer := timerOf(e); timer != nil {
			fired[e] = timer
			timer.Reset(0)
		}
	}
	s.mu.Unlock()
	h.await("the timers", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		maps.DeleteFunc(fired, func(e *entry, timer *time.Timer) bool { return timerOf(e) != timer })
		return len(fired) == 0
	})
	h.rest()
}

func (h *harness) heal() {
	h.github.Fail(nil)
	h.await("every read to succeed", func() bool {
		h.fire(retries)
		failed, quiet := h.quiet(nil)
		return quiet && !slices.Contains(slices.Collect(maps.Values(failed)), true)
	})
	h.rest()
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
	name, generators, appName, revision, policy string
	plain                                       bool
}

func (h *harness) applySet(s testSet) {
	generators := strings.ReplaceAll(s.generators, "TOKEN", "tokenRef: {secretName: github-token, key: token}")
	h.applyObjects(map[string]any{
		"apiVersion": argo.APIVersion, "kind": argo.KindSet,
		"metadata": map[string]any{"name": s.name, "annotations": map[string]string{argo.PullRequestsAnnotation: s.policy}},
		"spec": map[string]any{
			"goTemplate": !s.plain, "generators": decode[any](h, []byte("["+generators+"]")),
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
