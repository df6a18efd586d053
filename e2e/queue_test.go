package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// requireRecovery requires that webhooks are refused while the queue is broken, and that all goes on once it is mended.
func (tr *traffic) requireRecovery(breakQueue, mendQueue func()) {
	tr.Helper()
	process := tr.receivers[0]
	tr.flow(10)
	breakQueue()
	refused := tr.change()
	for _, delivery := range refused {
		require.Equal(tr, http.StatusServiceUnavailable, tr.offer(process.WebhookURL(tr), delivery))
	}
	proctest.Eventually(tr, func(c assert.TestingT) { assert.False(c, process.Ready(tr)) })
	process.WaitLog(tr, "the queue is not ready")

	mendQueue()
	process.WaitReady(tr)
	for _, delivery := range refused {
		tr.insist(delivery)
	}
	tr.flow(10)
	tr.requireIntact()
}

func TestExternalQueueAwayAndWiped(t *testing.T) {
	tr := newInstallation(t).startTraffic(3)
	nats := tr.useNATS(1)
	tr.serve()
	tr.requireRecovery(nats.servers[0].Kill, func() { nats.start(0) })

	js := nats.connect()
	tr.requireNoWrite(func() {
		for _, stream := range []string{"DELTASET_EVENTS", "DELTASET_OUTCOMES", "DELTASET_DESIRED"} {
			require.NoError(t, js.DeleteStream(t.Context(), stream))
		}
	})
}

func TestReplay(t *testing.T) {
	for _, queue := range []string{"running", "stopped", "external"} {
		t.Run(queue, func(t *testing.T) {
			s := newInstallation(t)
			if queue == "external" {
				s.useNATS(1)
			}
			process := s.serve()
			s.applyPreviews()
			s.waitCondition("previews", argo.ResourcesUpToDate, "")
			opened := s.pushPull("shop", 1)
			s.deliver(opened)
			s.waitApps("shop-1")

			// The event says "opened", but GitHub says what is true.
			s.closePull("shop", 1)
			if queue == "stopped" {
				process.Stop(t)
			}
			id := opened[len(opened)-1].ID
			replay := append([]string{"replay", "--delivery", id}, s.queue...)
			require.Contains(t, proctest.Output(t, append(replay, "--dry-run")...), "would be replayed: 1")
			require.Len(t, s.events(), len(opened))
			proctest.Output(t, replay...)
			if queue == "stopped" {
				s.serve()
			}
			s.waitApps()
			proctest.Eventually(t, func(c assert.TestingT) {
				events := s.events()
				assert.Equal(c, id, events[len(events)-1].ReplayOf)
				assert.NotEmpty(c, events[len(events)-1].Outcomes)
			})
		})
	}
}
