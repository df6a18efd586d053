// Package bench measures the whole of deltaset. It holds benchmarks only.
package bench

import (
	"fmt"
	"slices"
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

// An installation is a running deltaset, with its cluster and its GitHub.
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

// emptyInstallation has no set yet.
func emptyInstallation(b *testing.B, cluster *kubetest.Cluster) *installation {
	github, err := fakegithub.New()
	require.NoError(b, err)
	b.Cleanup(github.Close)
	s := &installation{b: b, cluster: cluster, github: github, dataDir: b.TempDir()}
	s.namespace = s.cluster.Namespace(b)
	s.cluster.Apply(b, s.namespace, fmt.Sprintf(`
apiVersion: v1
kind: Secret
metadata: {name: argocd-secret}
stringData: {webhook.github.secret: %s, token: %s}`, secret, fakegithub.Token))
	s.process = proctest.Start(b, "serve", "--kubeconfig", s.cluster.Kubeconfig, "--namespace", s.namespace, "--data-dir", s.dataDir)
	s.webhook = s.process.WebhookURL(b)
	return s
}

// newInstallation has one small set, "live", whose events are timed.
func newInstallation(b *testing.B) *installation {
	s := emptyInstallation(b, kubetest.Start(b))
	s.addRepos("live", 1)
	s.addSet("live", "live")
	s.settle()
	s.watch("metadata.name=live-0-1")
	return s
}

// watch follows the later changes of the Applications that a field selector matches.
func (s *installation) watch(selector string) {
	applications := s.cluster.Resource(s.b, s.namespace, "Application")
	now, err := applications.List(s.b.Context(), metav1.ListOptions{FieldSelector: selector, Limit: 1})
	require.NoError(s.b, err)
	s.changes, err = applications.Watch(s.b.Context(), metav1.ListOptions{FieldSelector: selector, ResourceVersion: now.GetResourceVersion()})
	require.NoError(s.b, err)
}

// timeChange returns how long after act began the watch showed the Application changed.
func (s *installation) timeChange(application string, act func()) time.Duration {
	began := time.Now()
	act()
	change := <-s.changes.ResultChan()
	took := time.Since(began)
	require.Equal(s.b, watch.Modified, change.Type)
	require.Equal(s.b, application, change.Object.(metav1.Object).GetName())
	return took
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

func (s *installation) awaitCreation() {
	for int(s.process.Metric(s.b, "deltaset_writes_total", "outcome=created")) < s.applications {
		time.Sleep(100 * time.Millisecond)
	}
}

// settle waits for every Application, and then until the process is idle.
func (s *installation) settle() {
	s.awaitCreation()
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
		times = append(times, s.timeChange("live-0-1", func() { s.post(delivery) }))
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

// timeFloor stops deltaset, and times the one write that no controller can avoid through the same watch.
func (s *installation) timeFloor(application string, pause time.Duration) (times []time.Duration) {
	s.process.Stop(s.b)
	applications := s.cluster.Resource(s.b, s.namespace, "Application")
	for i := range 51 {
		patch := fmt.Appendf(nil, `{"spec": {"source": {"targetRevision": "floor-%d"}}}`, i)
		times = append(times, s.timeChange(application, func() {
			_, err := applications.Patch(s.b.Context(), application, types.MergePatchType, patch, metav1.PatchOptions{})
			require.NoError(s.b, err)
		}))
		time.Sleep(pause)
	}
	return times
}
