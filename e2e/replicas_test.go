package e2e

import (
	"fmt"
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// waitLeader returns the index of the process that holds a Lease.
func waitLeader(t *testing.T, lease string, among ...*proctest.Process) (leader int) {
	t.Helper()
	proctest.Eventually(t, func(c assert.TestingT) {
		leader = slices.IndexFunc(among, func(p *proctest.Process) bool { return p.Metric(t, "deltaset_leader", "lease="+lease) == 1 })
		assert.NotEqual(c, -1, leader, "nobody holds %s", lease)
	})
	return leader
}

func TestReplicasSurviveKillsAndPauses(t *testing.T) {
	tr := newInstallation(t).startTraffic(2)
	nats := tr.useNATS(3)
	shards := 2
	start := func(stage string) *proctest.Process {
		return tr.stage(stage, "--nats-replicas=3", "--lease-duration=3s", fmt.Sprint("--shards=", shards))
	}
	tr.receivers = []*proctest.Process{start("receiver"), start("receiver")}
	workers := []*proctest.Process{start("worker"), start("worker")}
	writers := []*proctest.Process{start("writer"), start("writer")}
	tr.flow(15)
	tr.waitFresh()

	tr.flow(5)
	victim := nats.leaderOf("DELTASET_EVENTS")
	nats.servers[victim].Kill()
	tr.flow(15)
	tr.requireIntact()
	nats.start(victim)

	disturb := func(stage, lease string, group []*proctest.Process) {
		tr.flow(5)
		killed := waitLeader(t, lease, group...)
		group[killed].Kill()
		tr.flow(15)
		tr.requireIntact()
		group[killed] = start(stage)

		// The sleeper wakes to a backlog of messages that are no longer true.
		sleeper := waitLeader(t, lease, group...)
		group[sleeper].Signal(t, syscall.SIGSTOP)
		tr.flow(20)
		waitLeader(t, lease, group[1-sleeper])
		tr.waitFresh()
		group[sleeper].Signal(t, syscall.SIGCONT)
		tr.flow(10)
		proctest.Eventually(t, func(c assert.TestingT) {
			assert.Equal(c, 1.0, group[0].Metric(t, "deltaset_leader", "lease="+lease)+group[1].Metric(t, "deltaset_leader", "lease="+lease))
		})
		tr.requireIntact()
	}
	disturb("worker", "deltaset-worker-0-of-2", workers) // the first kill leaves both shards with the worker that then sleeps
	disturb("writer", "deltaset-writer", writers)

	// As in a rolling update, old and new workers run side by side for a while.
	tr.requireNoWrite(func() {
		shards = 3
		for i, old := range workers {
			workers[i] = start("worker")
			waitLeader(t, "deltaset-worker-0-of-3", workers...)
			old.Stop(t)
		}
	})
	tr.requireIntact()
}
