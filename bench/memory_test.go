package bench

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

const (
	// Memory is sampled every second for settleTime and then sampleTime. Only the latter counts.
	settleTime, sampleTime = 10 * time.Second, 10 * time.Second
	// statusInterval changes each of 1,000 Applications every 50 s. Argo CD's own refresh comes every 3 minutes.
	statusInterval = 50 * time.Millisecond
	// maxGrowth is how much real-sized Applications and unrelated Secrets may add, in percent.
	maxGrowth = 25
)

// BenchmarkMemory compares the resident memory of two installations of 1,000 Applications. In one they are bare. In the
// other they have 20 to 100 KB of status that keeps changing, beside 100 MB of unrelated Secrets. The two run side by
// side, since a process gives memory back for minutes after its start. Then both are restarted and compared again.
func BenchmarkMemory(b *testing.B) {
	bare, loaded := newThousand(b), newThousand(b)
	names := slices.Sorted(maps.Keys(loaded.cluster.Applications(b, loaded.namespace)))
	require.Len(b, names, 1000)
	loaded.addUnrelatedSecrets(200, 500_000)
	loaded.addStatuses(names, 20_000, 100_000)
	changes := 0
	change := func() {
		paced := time.After(statusInterval)
		changes++
		loaded.patchStatus(names[changes*37%len(names)], map[string]any{"reconciledAt": time.Now().Format(time.RFC3339Nano)})
		<-paced
	}
	compare := func(when string) {
		settled := settledMiB(change, bare, loaded)
		growth := 100 * (settled[1]/settled[0] - 1)
		b.ReportMetric(settled[0], when+"-bare-MiB")
		b.ReportMetric(settled[1], when+"-real-MiB")
		b.ReportMetric(growth, when+"-growth-%")
		assert.LessOrEqual(b, growth, float64(maxGrowth), "%s: from %.0f to %.0f MiB", when, settled[0], settled[1])
	}
	compare("running")
	loaded.restart()
	bare.restart()
	compare("restarted")
	b.ReportMetric(loaded.process.Metric(b, "go_memstats_heap_sys_bytes")/(1<<20), "restarted-peak-heap-MiB")
	require.Zero(b, loaded.process.Metric(b, "deltaset_writes_total"), "a restart and a change of status write nothing")

	// An op is one change of status, and its time is the processor's.
	const timed = 200
	reportUse := loaded.countUse()
	for range timed {
		change()
	}
	reportUse(timed, "ns/op")
}

func newThousand(b *testing.B) *installation {
	s := newInstallation(b)
	s.changes.Stop()
	s.addRepos("big", 99)
	s.addSet("big", "big")
	s.settle()
	return s
}

// settledMiB returns the median resident memory of each installation while step, which must be brief, is repeated.
func settledMiB(step func(), installations ...*installation) (medians []float64) {
	samples := map[*installation][]float64{}
	for range (settleTime + sampleTime) / time.Second {
		for began := time.Now(); time.Since(began) < time.Second; {
			step()
		}
		for _, s := range installations {
			samples[s] = append(samples[s], s.process.Metric(s.b, "process_resident_memory_bytes")/(1<<20))
		}
	}
	for _, s := range installations {
		counted := slices.Sorted(slices.Values(samples[s][settleTime/time.Second:]))
		medians = append(medians, counted[len(counted)/2])
	}
	return medians
}

// restart returns once the new process has listed the Applications and read every fact.
func (s *installation) restart() {
	s.process.Stop(s.b)
	s.process = proctest.Start(s.b, "serve", "--kubeconfig", s.cluster.Kubeconfig, "--namespace", s.namespace, "--data-dir", s.dataDir)
	for int(s.process.Metric(s.b, "argocd_appset_owned_applications")) < s.applications {
		time.Sleep(500 * time.Millisecond)
	}
	for before, now := -1, 0; now != before; time.Sleep(time.Second) {
		before, now = now, s.github.Counts().Total()
	}
}

func (s *installation) addUnrelatedSecrets(count, size int) {
	for i := range count {
		content := make([]byte, size)
		rand.Read(content)
		s.cluster.ApplyObjects(s.b, s.namespace, map[string]any{
			"apiVersion": "v1", "kind": "Secret", "metadata": map[string]any{"name": fmt.Sprint("unrelated-", i)},
			"data": map[string]any{"content": content},
		})
	}
}

// addStatuses gives the Applications sizes that are evenly spread, and checks both ends as the API server has them.
func (s *installation) addStatuses(names []string, smallest, largest int) {
	for i, name := range names {
		s.patchStatus(name, realStatus(smallest+(largest-smallest)*i/len(names)))
	}
	for name, size := range map[string]int{names[0]: smallest, names[len(names)-1]: largest} {
		encoded, err := s.cluster.Get(s.b, s.namespace, "Application", name).MarshalJSON()
		require.NoError(s.b, err)
		require.InEpsilon(s.b, size, len(encoded), 0.15)
	}
}

func (s *installation) patchStatus(name string, status map[string]any) {
	patch, err := json.Marshal(map[string]any{"status": status})
	require.NoError(s.b, err)
	options := metav1.PatchOptions{FieldManager: "argocd-application-controller"}
	_, err = s.cluster.Resource(s.b, s.namespace, "Application").Patch(s.b.Context(), name, types.MergePatchType, patch, options)
	require.NoError(s.b, err)
}

// realStatus returns a status that, with the managedFields that the API server derives from it, has about that size.
// A list is one managed field, so a tenth of the size comes from the keys of a map.
func realStatus(size int) map[string]any {
	const bytesForResource = 430
	var resources, results []any
	values := map[string]any{}
	for i := range size / bytesForResource {
		name := fmt.Sprintf("component-%04d", i)
		resources = append(resources, map[string]any{
			"group": "apps", "version": "v1", "kind": "Deployment", "namespace": "shop", "name": name,
			"status": "Synced", "health": map[string]any{"status": "Healthy"},
		})
		results = append(results, map[string]any{
			"group": "apps", "version": "v1", "kind": "Deployment", "namespace": "shop", "name": name,
			"status": "Synced", "hookPhase": "Running", "syncPhase": "Sync", "message": "deployment.apps/" + name + " configured",
		})
		values[name] = map[string]any{"replicas": 2}
	}
	source := map[string]any{"helm": map[string]any{"valuesObject": values}}
	return map[string]any{
		"sync":      map[string]any{"status": "Synced", "revision": strings.Repeat("a", 40), "comparedTo": map[string]any{"source": source}},
		"health":    map[string]any{"status": "Healthy"},
		"resources": resources, "operationState": map[string]any{"phase": "Succeeded", "syncResult": map[string]any{"resources": results}},
	}
}
