package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// traffic is a seeded stream of changes on GitHub. It never uses a name twice, so an Application
// that is created twice was either deleted by mistake or revived.
type traffic struct {
	*installation
	random       *rand.Rand
	serial       int
	pulls, files []int
	accepted     []string

	mu        sync.Mutex
	creations map[string]int
}

func (s *installation) startTraffic(seed uint64) *traffic {
	tr := &traffic{installation: s, random: rand.New(rand.NewPCG(seed, 0)), creations: map[string]int{}}
	watcher, err := s.kube.Resource(s, s.namespace, argo.KindApplication).Watch(s.Context(), metav1.ListOptions{ResourceVersion: "0"})
	require.NoError(s, err)
	go func() {
		for event := range watcher.ResultChan() {
			if event.Type == watch.Added {
				tr.mu.Lock()
				tr.creations[event.Object.(metav1.Object).GetName()]++
				tr.mu.Unlock()
			}
		}
	}()
	s.applyServices()
	s.applyPreviews()
	s.applyFleet()
	return tr
}

// change makes one change. Files are removed too seldom to reach the brake.
func (tr *traffic) change() []fakegithub.Delivery {
	tr.serial++
	repo := func(pull int) string { return []string{"shop", "cart"}[pull%2] }
	file := func(number int) string { return fmt.Sprint("file-", number) }
	version := fmt.Sprint("version: v", tr.serial)
	switch roll := tr.random.IntN(20); {
	case roll < 4 && len(tr.pulls) > 0:
		pull := tr.take(&tr.pulls)
		return tr.closePull(repo(pull), pull)
	case roll < 8 && len(tr.pulls) > 0:
		pull := tr.pulls[tr.random.IntN(len(tr.pulls))]
		return tr.pushPull(repo(pull), pull)
	case roll < 14:
		tr.pulls = append(tr.pulls, tr.serial)
		return tr.pushPull(repo(tr.serial), tr.serial)
	case roll < 15 && len(tr.files) > 0:
		return tr.pushFiles("", file(tr.take(&tr.files)))
	case roll < 17:
		return tr.pushFiles(version, "base")
	default:
		tr.files = append(tr.files, tr.serial)
		return tr.pushFiles(version, file(tr.serial))
	}
}

func (tr *traffic) take(from *[]int) int {
	i := tr.random.IntN(len(*from))
	taken := (*from)[i]
	*from = slices.Delete(*from, i, i+1)
	return taken
}

// offer posts a delivery once, and returns the status.
func (tr *traffic) offer(url string, delivery fakegithub.Delivery) int {
	status := tr.post(url, delivery)
	if status/100 == 2 {
		tr.accepted = append(tr.accepted, delivery.ID)
	}
	return status
}

// insist repeats a delivery until a receiver accepts it, as redelivery would.
func (tr *traffic) insist(delivery fakegithub.Delivery) {
	tr.Helper()
	proctest.Eventually(tr, func(c assert.TestingT) {
		assert.Equal(c, http.StatusAccepted, tr.offer(tr.receivers[rand.IntN(len(tr.receivers))].WebhookURL(tr), delivery))
	})
}

func (tr *traffic) flow(changes int) {
	tr.Helper()
	for range changes {
		for _, delivery := range tr.change() {
			tr.insist(delivery)
		}
	}
}

// requireIntact requires that the end state is a fresh evaluation's, and that nothing was lost, deleted or revived on the way.
func (tr *traffic) requireIntact() {
	tr.Helper()
	tr.waitFresh()
	tr.requireStored(tr.accepted)
	live := tr.kube.Applications(tr, tr.namespace)
	proctest.Eventually(tr, func(c assert.TestingT) {
		tr.mu.Lock()
		defer tr.mu.Unlock()
		for name := range live {
			assert.Contains(c, tr.creations, name, "the watch is behind")
		}
	})
	tr.mu.Lock()
	defer tr.mu.Unlock()
	for name, times := range tr.creations {
		require.Equal(tr, 1, times, "how often %s was created", name)
	}
}

// requireNoWrite requires that a disturbance leads to no write. A change for each set shows that it is served again.
func (tr *traffic) requireNoWrite(disturb func()) {
	tr.Helper()
	want := tr.counts()
	disturb()
	tr.serial++
	for _, delivery := range slices.Concat(tr.addRepo(fmt.Sprint("acme/repo-", tr.serial)), tr.pushPull("shop", tr.serial), tr.pushFiles("version: v0", fmt.Sprint("file-", tr.serial))) {
		tr.insist(delivery)
	}
	tr.waitFresh()
	for set := range tr.sets {
		tr.refresh(set)
	}
	want.Writes += 3
	require.Equal(tr, want, tr.counts())
}
