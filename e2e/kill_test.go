package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func TestKillsLoseNothing(t *testing.T) {
	tr := newInstallation(t).startTraffic(1)
	for range 8 {
		process := tr.serve()
		url := process.WebhookURL(t)
		// The kill lands somewhere in the work for the last few webhooks. What is refused is never sent again.
		tr.flow(tr.random.IntN(20))
		time.AfterFunc(time.Duration(tr.random.IntN(30_000))*time.Microsecond, process.Kill)
		for range 5 {
			for _, delivery := range tr.change() {
				tr.offer(url, delivery)
			}
		}
		require.Equal(t, -1, process.Wait(t).Status)
	}
	tr.requireStored(tr.accepted)

	process := tr.serve()
	tr.flow(10)
	tr.requireIntact()
	tr.requireNoWrite(func() {
		process.Stop(t)
		process = tr.serve()
	})
	tr.requireNoWrite(func() {
		process.Kill()
		tr.loseQueue()
		tr.serve()
	})
}

func TestNoStartWithoutWebhookSecret(t *testing.T) {
	s := newInstallation(t)
	s.kube.Delete(t, s.namespace, "Secret", argo.MainSecret)
	result := proctest.Run(t, s.args("serve", s.queue...)...)
	require.Equal(t, 2, result.Status)
	require.Contains(t, result.Stderr, "webhook.github.secret")
}

func TestKillRevivesNoReplacedRecord(t *testing.T) {
	s := newInstallation(t)
	s.pushPull("shop", 1)
	s.applyPreviews()
	process := s.serve()
	s.waitApps("shop-1")
	s.deliver(s.closePull("shop", 1))
	s.waitApps()
	s.deliver(s.pushPull("shop", 2))
	s.waitApps("shop-2")
	s.refresh("previews")
	process.Kill()

	// With GitHub away, the writer goes by the stored records alone. Its repair shows that it has read them.
	s.github.Fail(map[string]int{".": http.StatusBadGateway})
	s.kube.Delete(t, s.namespace, argo.KindApplication, "shop-2")
	s.serve()
	s.waitCondition("previews", argo.ErrorOccurred, "502")
	s.waitApps("shop-2")
	require.Equal(t, kubetest.Counts{Writes: 5, Deletions: 2}, s.counts())
}
