// Package bench measures the whole of deltaset. It holds benchmarks only.
package bench

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func TestMain(m *testing.M) {
	defer proctest.RemoveBinary()
	kubetest.Main(m)
}

const (
	secret    = "bench"
	pullsEach = 10
	// rest lets what follows an event, such as its Kubernetes Event, end before the next begins.
	rest = 50 * time.Millisecond
)

// An installation is a running deltaset with one small set, "live", whose events are timed.
type installation struct {
	b                  *testing.B
	cluster            *kubetest.Cluster
	github             *fakegithub.Server
	process            *proctest.Process
	namespace, dataDir string
	webhook            string
	changes            watch.Interface
	applications       int
}

func newInstallation(b *testing.B) *installation {
	github, err := fakegithub.New()
	require.NoError(b, err)
	b.Cleanup(github.Close)
	s := &installation{b: b, cluster: kubetest.Start(b), github: github, dataDir: b.TempDir()}
	s.namespace = s.cluster.Namespace(b)
	s.cluster.Apply(b, s.namespace, fmt.Sprintf(`
apiVersion: v1
kind: Secret
metadata: {name: argocd-secret}
stringData: {webhook.github.secret: %s, token: %s}`, secret, fakegithub.Token))
	s.process = proctest.Start(b, "serve", "--kubeconfig", s.cluster.Kubeconfig, "--namespace", s.namespace, "--data-dir", s.dataDir)
	s.webhook = s.process.WebhookURL(b)
	s.addRepos("live", 1)
	s.addSet("live", "live")
	s.settle()
	current := s.cluster.Get(b, s.namespace, "Application", "live-0-1")
	s.changes, err = s.cluster.Resource(b, s.namespace, "Application").Watch(b.Context(),
		metav1.ListOptions{FieldSelector: "metadata.name=live-0-1", ResourceVersion: current.GetResourceVersion()})
	require.NoError(b, err)
	return s
}

func (s *installation) addRepos(org string, count int) {
	for i := range count {
		repo := fakegithub.Repo{Branches: map[string]fakegithub.Files{"main": {"app.yaml": ""}}, Pulls: map[int]fakegithub.Pull{}}
		for number := 1; number <= pullsEach; number++ {
			repo.Pulls[number] = fakegithub.Pull{}
		}
		s.github.Set(fmt.Sprintf("%s/%s-%d", org, org, i), repo)
	}
	s.applications += count * pullsEach
}

func (s *installation) addSet(name, org string) {
	s.cluster.Apply(s.b, s.namespace, fmt.Sprintf(`
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: %s}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - scmProvider: {github: {organization: %[2]s, api: '%[3]s', tokenRef: {secretName: argocd-secret, key: token}}}
      - pullRequest: {github: {owner: %[2]s, repo: '{{.repository}}', api: '%[3]s', tokenRef: {secretName: argocd-secret, key: token}}}
  template:
    metadata: {name: '{{.repository}}-{{.number}}'}
    spec:
      project: default
      source: {repoURL: '{{.url}}', targetRevision: '{{.head_sha}}', path: deploy}
      destination: {name: in-cluster, namespace: '{{.repository}}'}`, name, org, s.github.API()))
}

func (s *installation) allCreated() bool {
	return int(s.process.Metric(s.b, "deltaset_writes_total", "outcome=created")) >= s.applications
}

// settle waits for every Application, and then until the process is idle.
func (s *installation) settle() {
	for !s.allCreated() {
		time.Sleep(500 * time.Millisecond)
	}
	for before, now := -1, 0; now != before; time.Sleep(3 * time.Second) {
		before, now = now, s.cluster.Counts(s.b, s.namespace).Writes+s.github.Counts().Total()
	}
}

func (s *installation) push(repo string) fakegithub.Delivery {
	return s.github.Edit(repo, func(r *fakegithub.Repo) { r.Pulls[1] = fakegithub.Pull{Rev: r.Pulls[1].Rev + 1} })[0]
}

func (s *installation) post(delivery fakegithub.Delivery) {
	status, err := delivery.Post(s.b.Context(), s.webhook, secret)
	require.NoError(s.b, err)
	require.Equal(s.b, 202, status)
}

// timeEvents returns the times from a webhook to the changed Application, for as long as more says.
func (s *installation) timeEvents(more func(done int) bool) (times []time.Duration) {
	for more(len(times)) {
		delivery := s.push("live/live-0")
		began := time.Now()
		s.post(delivery)
		require.Equal(s.b, watch.Modified, (<-s.changes.ResultChan()).Type)
		times = append(times, time.Since(began))
		time.Sleep(rest)
	}
	require.NotEmpty(s.b, times)
	return times
}

func (s *installation) timeIdle() []time.Duration {
	return s.timeEvents(func(done int) bool { return done < 51 })
}

func percentile(times []time.Duration, p int) float64 {
	slices.Sort(times)
	return times[(len(times)-1)*p/100].Seconds() * 1000
}

func (s *installation) compare(idle, loaded []time.Duration) {
	s.b.ReportMetric(percentile(idle, 50), "alone-p50-ms")
	s.b.ReportMetric(percentile(loaded, 50), "p50-ms")
	s.b.ReportMetric(percentile(loaded, 99), "p99-ms")
	s.b.ReportMetric(percentile(loaded, 50)/percentile(idle, 50), "slowdown")
	s.b.ReportMetric(percentile(loaded, 99)/percentile(idle, 50), "p99/alone")
	s.b.ReportMetric(float64(len(loaded)), "events")
	for _, meaningless := range []string{"ns/op", "B/op", "allocs/op"} {
		s.b.ReportMetric(0, meaningless)
	}
}

// The allocations are those of the deltaset process, with its embedded NATS.
func BenchmarkPullRequestEvent(b *testing.B) {
	s := newInstallation(b)
	s.addRepos("big", 99)
	s.addSet("big", "big")
	s.settle()
	bytes, objects := s.process.Metric(b, "go_memstats_alloc_bytes_total"), s.process.Metric(b, "go_memstats_mallocs_total")
	s.github.ResetRequests()
	times := s.timeEvents(func(int) bool { return b.Loop() })
	b.ReportMetric(float64(s.github.Counts().Total())/float64(len(times)), "requests/op")
	b.ReportMetric(percentile(times, 50)*1e6, "ns/op")
	b.ReportMetric((s.process.Metric(b, "go_memstats_alloc_bytes_total")-bytes)/float64(len(times)), "B/op")
	b.ReportMetric((s.process.Metric(b, "go_memstats_mallocs_total")-objects)/float64(len(times)), "allocs/op")
	floor := percentile(s.timeFloor(), 50)
	b.ReportMetric(floor, "floor-ms")
	b.ReportMetric(percentile(times, 50)/floor, "p50/floor")
}

// timeFloor stops deltaset, and times the one write that no controller can avoid through the same watch.
func (s *installation) timeFloor() (times []time.Duration) {
	s.process.Stop(s.b)
	applications := s.cluster.Resource(s.b, s.namespace, "Application")
	for i := range 51 {
		patch := fmt.Appendf(nil, `{"spec": {"source": {"targetRevision": "floor-%d"}}}`, i)
		began := time.Now()
		_, err := applications.Patch(s.b.Context(), "live-0-1", types.MergePatchType, patch, metav1.PatchOptions{})
		require.NoError(s.b, err)
		require.Equal(s.b, watch.Modified, (<-s.changes.ResultChan()).Type)
		times = append(times, time.Since(began))
		time.Sleep(rest)
	}
	return times
}

func BenchmarkEventAmong1000Sets(b *testing.B) {
	s := newInstallation(b)
	alone := s.timeIdle()
	for i := range 999 {
		name := fmt.Sprint("team", i)
		s.addRepos(name, 1)
		s.addSet(name, name)
	}
	s.settle()
	s.compare(alone, s.timeIdle())
	b.ReportMetric(s.process.Metric(b, "process_resident_memory_bytes")/(1<<20), "MiB")
}

// inBackground runs work, and returns a function that is true until that has ended.
func inBackground(work func()) func(int) bool {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	return func(int) bool {
		select {
		case <-done:
			return false
		default:
			return true
		}
	}
}

func BenchmarkEventDuringColdStart(b *testing.B) {
	s := newInstallation(b)
	s.addRepos("big", 500)
	alone := s.timeIdle()
	s.addSet("big", "big")
	s.compare(alone, s.timeEvents(inBackground(func() {
		for !s.allCreated() {
			time.Sleep(500 * time.Millisecond)
		}
	})))
}

func BenchmarkEventDuringReplay(b *testing.B) {
	const repos, eventsEach = 500, 10
	s := newInstallation(b)
	s.addRepos("big", repos)
	s.addSet("big", "big")
	s.settle()
	var senders sync.WaitGroup
	for lane := range 10 {
		senders.Go(func() {
			for i := lane; i < repos*eventsEach; i += 10 {
				s.post(s.push(fmt.Sprint("big/big-", i%repos)))
			}
		})
	}
	senders.Wait()
	s.settle()
	alone := s.timeIdle()
	s.compare(alone, s.timeEvents(inBackground(func() {
		proctest.Output(b, "replay", "--data-dir", s.dataDir, "--sequence", fmt.Sprint("1-", repos*eventsEach))
	})))
}
