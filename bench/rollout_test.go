package bench

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// rounds is how many times the step opens. At 5,000 Applications, each takes some ten thousand writes.
const rounds = 7

// BenchmarkRolloutStep has a set of two equal steps. All of the second are ready, and all of the first are proved but one,
// which then becomes Healthy. One watch of all the Applications stamps each event as it arrives.
//
// p50-ms runs from the arrival of that write, when deltaset can first know of it, to the arrival of the second step's
// first operation. A watch that lags would shorten that, so from-write-ms starts before the write is sent.
// floor-ms is one direct patch, from before it is sent until a watch has it.
func BenchmarkRolloutStep(b *testing.B) {
	for _, size := range []int{100, 5000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			r := newRollout(b, size)
			var fromEvent, fromWrite []time.Duration
			for round := range rounds {
				r.prepareStep(fmt.Sprint("v", round))
				sent, healthy, started := r.openStep()
				fromEvent, fromWrite = append(fromEvent, started.Sub(healthy)), append(fromWrite, started.Sub(sent))
				r.waitMetric((round+1)*len(r.second), "deltaset_writes_total", "outcome=sync-started")
			}
			floor := percentile(r.timeFloor("live-0-1", rest), 50)
			b.ReportMetric(percentile(fromEvent, 50)*1e6, "ns/op")
			b.ReportMetric(percentile(fromEvent, 50), "p50-ms")
			b.ReportMetric(percentile(fromEvent, 100), "max-ms")
			b.ReportMetric(percentile(fromWrite, 50), "from-write-ms")
			b.ReportMetric(floor, "floor-ms")
			b.ReportMetric(percentile(fromEvent, 50)/floor, "p50/floor")
		})
	}
}

type rollout struct {
	*installation
	syncer        kubetest.Syncer
	first, second []string
}

func newRollout(b *testing.B, size int) *rollout {
	r := &rollout{installation: newInstallation(b)}
	r.process.Stop(b)
	r.process = proctest.Start(b, "serve", "--kubeconfig", r.cluster.Kubeconfig, "--namespace", r.namespace, "--data-dir", r.dataDir,
		"--enable-progressive-syncs")
	r.syncer = r.cluster.Syncer(b, r.namespace)
	var rows []string
	for i := range size / 2 {
		r.first, r.second = append(r.first, fmt.Sprint("first-", i)), append(r.second, fmt.Sprint("second-", i))
		rows = append(rows, fmt.Sprintf("{step: first, i: '%d'}, {step: second, i: '%[1]d'}", i))
	}
	r.cluster.Apply(b, r.namespace, fmt.Sprintf(`
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: rolling}
spec:
  goTemplate: true
  generators: [{list: {elements: [%s]}}]
  strategy:
    type: RollingSync
    rollingSync:
      steps:
      - matchExpressions: [{key: step, operator: In, values: [first]}]
      - matchExpressions: [{key: step, operator: In, values: [second]}]
  template:
    metadata: {name: '{{.step}}-{{.i}}', labels: {step: '{{.step}}'}}
    spec:
      project: default
      source: {repoURL: 'https://git.example/deploy.git', targetRevision: main, path: '{{.step}}'}
      destination: {name: in-cluster, namespace: '{{.step}}-{{.i}}'}`, strings.Join(rows, ", ")))
	r.waitMetric(size, "deltaset_writes_total", "outcome=created")
	return r
}

// waitMetric gives up when the value has stood still for too long.
func (r *rollout) waitMetric(want int, name string, labels ...string) {
	for last, since := -1, time.Now(); last != want; time.Sleep(200 * time.Millisecond) {
		if now := int(r.process.Metric(r.b, name, labels...)); now != last {
			last, since = now, time.Now()
		}
		require.Less(r.b, time.Since(since), proctest.Patience, "%s%v is %d, not %d", name, labels, last, want)
	}
}

func inLanes(names []string, write func(name string)) {
	var lanes sync.WaitGroup
	for lane := range slices.Chunk(names, len(names)/8+1) {
		lanes.Go(func() {
			for _, name := range lane {
				write(name)
			}
		})
	}
	lanes.Wait()
}

// prepareStep brings every Application to a revision, and returns once deltaset has counted them so.
func (r *rollout) prepareStep(revision string) {
	r.syncer.SetHealth(r.first[0], "Progressing")
	inLanes(r.first, func(name string) { r.syncer.Compare(name, "Synced", revision) })
	inLanes(r.second, func(name string) {
		r.cluster.Patch(r.b, r.namespace, "Application", name, "{operation: null}") // the last round's
		r.syncer.Compare(name, "OutOfSync", revision)
	})
	r.waitMetric(len(r.second), "deltaset_rollout_applications", "status=Waiting")
	r.waitMetric(len(r.first)-1, "deltaset_rollout_applications", "status=Healthy")
	// The status that follows those counts is as large as the set, and would compete with the timed write.
	for before, now := "", "-"; now != before; time.Sleep(time.Second) {
		before, now = now, r.cluster.Get(r.b, r.namespace, "ApplicationSet", "rolling").GetResourceVersion()
	}
}

func (r *rollout) openStep() (sent, healthy, started time.Time) {
	applications := r.cluster.Resource(r.b, r.namespace, "Application")
	current, err := applications.List(r.b.Context(), metav1.ListOptions{Limit: 1})
	require.NoError(r.b, err)
	changes, err := applications.Watch(r.b.Context(), metav1.ListOptions{
		ResourceVersion: current.GetResourceVersion(), TimeoutSeconds: new(int64(proctest.Patience.Seconds())),
	})
	require.NoError(r.b, err)
	defer changes.Stop()
	var events [2]watch.Event
	var watching sync.WaitGroup
	watching.Go(func() {
		events[0] = <-changes.ResultChan()
		healthy = time.Now()
		events[1] = <-changes.ResultChan()
		started = time.Now()
	})
	time.Sleep(rest)
	sent = time.Now()
	r.syncer.SetHealth(r.first[0], "Healthy")
	watching.Wait()

	require.Equal(r.b, watch.Modified, events[1].Type)
	require.Equal(r.b, r.first[0], events[0].Object.(*unstructured.Unstructured).GetName())
	next := events[1].Object.(*unstructured.Unstructured)
	require.Contains(r.b, r.second, next.GetName())
	require.Contains(r.b, next.Object, "operation")
	return sent, healthy, started
}
