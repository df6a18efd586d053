package plan

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

// healthyFleet has two steps with no maxUpdate, in which every Application is synced and healthy at revision 1.
func healthyFleet(t testing.TB, names ...string) *fleet {
	f := newFleet(t, "null", "null")
	for _, name := range names {
		f.storeRecord(name, onBranch("main", "v1"))
	}
	f.storeSummary()
	f.settle()
	for _, name := range names {
		f.compare(name, synced, argo.Healthy, "1")
	}
	require.Empty(t, f.settle())
	return f
}

func (f *fleet) edit(name string, spec argo.Spec) {
	f.storeRecord(name, spec)
	f.storeSummary()
	f.settle()
}

// outsideSync is a finished sync that somebody else started, at the live source.
func (f *fleet) outsideSync(name, phase, revision string, asked object) {
	result := object{"revision": revision, "source": f.apps[name]["spec"].(object)["source"]}
	f.setStatus(name, object{"operationState": object{
		"phase": phase, "startedAt": metav1.NewTime(f.now), "operation": object{"sync": asked}, "syncResult": result,
	}})
}

func (f *fleet) message() string { return f.rollout.Status().Condition().Message }

func TestAProofOutlivesDriftAndARestart(t *testing.T) {
	f := healthyFleet(t, "a", "b")
	f.compare("a", outOfSync, "Degraded", "1")
	f.edit("b", onBranch("main", "v2"))
	f.compare("b", outOfSync, argo.Healthy, "1")
	require.Empty(t, f.settle())
	require.Contains(t, f.message(), "its health is Degraded")

	f.writeStatus()
	f.restart()
	f.compare("a", outOfSync, argo.Healthy, "1")
	require.Equal(t, []string{"b"}, f.settle())
}

func TestARevertedSpecIsNoDrift(t *testing.T) {
	f := healthyFleet(t, "a")
	f.writeStatus()
	f.edit("a", onBranch("main", "v2"))
	f.compare("a", outOfSync, argo.Healthy, "1")
	require.Equal(t, []string{"a"}, f.settle())
	f.run("a", "Failed")

	f.edit("a", onBranch("main", "v1"))
	f.compare("a", outOfSync, argo.Healthy, "1")
	f.restart() // the status still has the first proof
	require.Equal(t, []string{"a"}, f.settle())
}

func TestARollbackByHandStays(t *testing.T) {
	for _, health := range []string{argo.Healthy, "Degraded"} {
		f := healthyFleet(t, "a", "b")
		f.compare("a", outOfSync, argo.Healthy, "2")
		f.settle()
		f.run("a", "Succeeded")
		f.compare("a", synced, health, "2")
		f.settle()
		f.apps["a"]["operation"] = object{"sync": object{"revision": "1", "source": onBranch("main", "v1").Source}}
		f.run("a", "Running")
		f.run("a", "Succeeded")
		f.compare("a", outOfSync, argo.Healthy, "2")
		f.compare("b", outOfSync, argo.Healthy, "2")
		for range 3 {
			require.Empty(t, f.settle(), health)
			f.writeStatus()
			f.restart()
		}
		f.settle()
		require.Contains(t, f.message(), "it is OutOfSync after its sync")

		f.compare("a", outOfSync, argo.Healthy, "3")
		require.Equal(t, []string{"a"}, f.settle())
	}
}

func TestARevertIsSyncedThoughItWasSyncedWhileTheCommitWaitedForAHook(t *testing.T) {
	f := healthyFleet(t, "a")
	f.compare("a", outOfSync, argo.Healthy, "2")
	f.settle()
	f.run("a", "Running")
	f.compare("a", synced, argo.Healthy, "3")
	f.run("a", "Succeeded")
	require.Empty(t, f.settle())
	f.compare("a", outOfSync, argo.Healthy, "3")
	require.Equal(t, []string{"a"}, f.settle())

	f.run("a", "Succeeded")
	f.compare("a", synced, argo.Healthy, "3")
	f.compare("a", outOfSync, argo.Healthy, "3")
	require.Empty(t, f.settle())
	require.Zero(t, f.rollout.Step(), "that is drift")
}

func TestRoomGoesByNameThoughSpecsAreCheckedInAnyOrder(t *testing.T) {
	f := newFleet(t, "1")
	for _, name := range []string{"a1", "a2"} {
		f.edit(name, onBranch("main", "v1"))
	}
	f.compare("a1", outOfSync, argo.Healthy, "2")
	f.compare("a2", outOfSync, argo.Healthy, "2")
	f.restart()
	f.job("a2")
	require.Equal(t, []string{"a1"}, f.settle())
}

func TestAnApplicationThatCannotBeComparedKeepsItsRoom(t *testing.T) {
	f := newFleet(t, "1")
	for _, name := range []string{"a1", "a2"} {
		f.edit(name, onBranch("main", "v1"))
		f.compare(name, outOfSync, argo.Healthy, "2")
	}
	require.Equal(t, []string{"a1"}, f.settle())
	f.run("a1", "Succeeded")
	f.compare("a1", synced, "Degraded", "2")
	f.compare("a1", "Unknown", "Degraded", "main")
	require.Empty(t, f.settle())
	f.compare("a1", synced, argo.Healthy, "2")
	require.Equal(t, []string{"a2"}, f.settle())
}

func TestASyncWhoseOperationIsRemovedHasFailed(t *testing.T) {
	f := healthyFleet(t, "a")
	f.compare("a", outOfSync, argo.Healthy, "2")
	f.settle()
	f.run("a", "Running")
	delete(f.apps["a"], "operation")
	f.compare("a", synced, argo.Healthy, "2")
	require.Empty(t, f.settle())
	require.Contains(t, f.message(), "its sync failed")
	f.compare("a", outOfSync, argo.Healthy, "3")
	require.Equal(t, []string{"a"}, f.settle())
}

func TestANewDestinationIsSyncedThoughTheLastResultFits(t *testing.T) {
	for _, restarts := range []bool{false, true} {
		f, moved := healthyFleet(t, "a"), onBranch("main", "v1")
		f.outsideSync("a", "Succeeded", "1", nil)
		f.settle()
		moved.Destination.Namespace = "other"
		f.edit("a", moved)
		if f.writeStatus(); restarts {
			f.restart()
		}
		f.compare("a", outOfSync, "Missing", "1")
		require.Equal(t, []string{"a"}, f.settle(), "restarts: %v", restarts)
	}
}

func TestWhichSyncsOfOthersCountAsStarted(t *testing.T) {
	for name, c := range map[string]struct {
		phase, revision string
		asked           object
		starts          bool
	}{
		"a failed one":      {"Failed", "2", nil, false},
		"one that is done":  {"Succeeded", "2", nil, false},
		"another revision":  {"Failed", "1", nil, true},
		"a dry run":         {"Succeeded", "2", object{"dryRun": true}, true},
		"a single resource": {"Succeeded", "2", object{"resources": []object{{"kind": "Service"}}}, true},
	} {
		f := healthyFleet(t, "a")
		f.outsideSync("a", c.phase, c.revision, c.asked)
		f.compare("a", outOfSync, argo.Healthy, "2")
		require.Equal(t, c.starts, len(f.settle()) > 0, name)
	}
}

func TestWhatArgoCDStartedOutlivesTwoRestarts(t *testing.T) {
	f := healthyFleet(t, "a")
	f.compare("a", outOfSync, argo.Healthy, "2")
	f.set.Status.ApplicationStatus = []argo.RolloutEntry{{Application: "a", Status: argo.Progressing, Message: "its own", TargetRevisions: []string{"2"}}}
	for range 2 {
		f.restart()
		require.Empty(t, f.settle())
		f.writeStatus()
	}
	f.compare("a", outOfSync, argo.Healthy, "3")
	require.Equal(t, []string{"a"}, f.settle())
}

// Argo CD's controller would never sync a revision at which it finds an Application Progressing.
func TestANewCommitWaitsForTheRunningSync(t *testing.T) {
	f := healthyFleet(t, "a")
	f.compare("a", outOfSync, argo.Healthy, "2")
	f.settle()
	f.run("a", "Running")
	f.compare("a", outOfSync, argo.Healthy, "3")
	f.settle()
	f.writeStatus()
	require.Equal(t, argo.Waiting, f.set.Status.ApplicationStatus[0].Status)
	require.Equal(t, "2", as[struct{ Sync revisions }](t, f.apps["a"]["operation"]).Sync.Revision)

	f.run("a", "Succeeded")
	f.settle()
	require.Equal(t, "3", as[struct{ Sync revisions }](t, f.apps["a"]["operation"]).Sync.Revision)
}

func TestOneRepositoryUnderTwoURLs(t *testing.T) {
	f, spec := healthyFleet(t, "a", "b"), onBranch("main", "v1")
	spec.Source.RepoURL = "git@git.example.com:Shop.git"
	f.edit("b", spec)
	f.compare("b", outOfSync, argo.Healthy, "2")
	require.Empty(t, f.settle())
	require.Contains(t, f.message(), "b (Waiting since 2001-09-09T01:49:40Z): it is at revision 2, and an earlier step at 1")
}

func TestLaterStepsWaitForEveryRow(t *testing.T) {
	f := healthyFleet(t, "a", "b")
	f.storeSummary(func(s *desired.Summary) { s.Known, s.Unknown = false, 1 })
	f.settle()
	f.compare("a", outOfSync, argo.Healthy, "2")
	f.compare("b", outOfSync, argo.Healthy, "2")
	require.Equal(t, []string{"a"}, f.settle())
	f.run("a", "Succeeded")
	f.compare("a", synced, argo.Healthy, "2")
	require.Empty(t, f.settle())
	require.Contains(t, f.message(), "some rows are not known")
	f.storeSummary()
	require.Equal(t, []string{"b"}, f.settle())
}

func TestAnEarlierStepWhoseSpecIsYetToBeWrittenIsNotProved(t *testing.T) {
	f := healthyFleet(t, "a", "b")
	f.edit("b", onBranch("main", "v2"))
	f.compare("b", outOfSync, argo.Healthy, "1")
	f.storeRecord("a", onBranch("main", "v2"))
	f.storeSummary()
	f.readQueue()
	f.readQueue()
	f.readWatch()
	f.job("b")
	require.Empty(t, f.settle())
}

func TestATurnEndsIfAnEarlierStepDegradesBeforeTheWrite(t *testing.T) {
	f := healthyFleet(t, "a", "b")
	f.compare("a", synced, argo.Healthy, "2")
	f.compare("b", outOfSync, argo.Healthy, "2")
	f.compare("a", synced, "Degraded", "2")
	require.Empty(t, f.settle())
	f.compare("a", synced, argo.Healthy, "2")
	require.Equal(t, []string{"b"}, f.settle())
}

func TestAHydratedApplicationIsPinnedToItsSyncSource(t *testing.T) {
	f := newFleet(t, "null")
	f.edit("a", as[argo.Spec](t, json.RawMessage(`{"project": "default", "destination": {"name": "x"}, "sourceHydrator": {
		"drySource": {"repoURL": "r", "targetRevision": "main", "path": "dry"}, "syncSource": {"targetBranch": "env", "path": "wet"}}}`)))
	wet := object{"repoURL": "r", "targetRevision": "env", "path": "wet"}
	f.setStatus("a", object{"sync": object{"status": outOfSync, "revision": "2", "comparedTo": object{"source": wet, "destination": object{"name": "x"}}}})
	require.Equal(t, []string{"a"}, f.settle())
	require.Equal(t, object{"revision": "2", "source": wet}, f.apps["a"]["operation"].(object)["sync"])
}

// Operations and entries hold digests, and a later release must still know them for its own.
func TestDigestsStayAsReleased(t *testing.T) {
	f := healthyFleet(t, "a")
	f.writeStatus()
	require.Equal(t, "Change 9aa0b78aca618df2 is proved as 1fe129929225b8e0", f.set.Status.ApplicationStatus[0].Message)
	f.compare("a", outOfSync, argo.Healthy, "2")
	f.settle()
	require.Equal(t, operationInfo{"Change", "11270e7632050c93"}, as[Operation](t, f.apps["a"]["operation"]).Info[1])
}

func TestEntriesThatCanBeRebuiltAreLeftOutFirst(t *testing.T) {
	f := healthyFleet(t, "a1", "a2", "a3", "b1")
	f.compare("a2", outOfSync, argo.Healthy, "1")
	f.compare("a3", synced, argo.Progressing, "2")
	f.compare("b1", outOfSync, argo.Healthy, "2")
	f.settle()
	var left []string
	for status, size := f.rollout.Status(), 1<<20; len(status.Entries(size)) > 0; {
		entries, names := status.Entries(size), ""
		for _, entry := range entries {
			names += entry.Application
		}
		left, size = append(left, names), len(as[json.RawMessage](t, entries))-2
	}
	require.Equal(t, []string{"a1a2a3b1", "a2a3b1", "a2a3", "a2"}, left)
}

func BenchmarkStatusChange(b *testing.B) {
	for _, size := range []int{100, 5000, 50_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			f := healthyFleet(b, "a", "b")
			f.compare("b", outOfSync, argo.Healthy, "2")
			for i := range size {
				name := []string{"a", "b"}[i%2]
				record := *f.member.Entries[desired.Key{Name: name}].Record
				record.Name = fmt.Sprint(name, i)
				f.rollout.Put(record.Key, Observed{Record: &record, Live: f.latest[name]}, f.now)
				f.rollout.Checked(&record, f.latest[name], true, f.now)
			}
			f.rollout.Advance(f.now) // half of them now wait for a revision
			versions := []*Live{f.latest["a"], nil}
			f.compare("a", synced, "Degraded", "1")
			versions[1] = f.latest["a"]
			for i := 0; b.Loop(); i++ {
				f.cache["a"] = versions[i%2]
				f.track("a")
				f.advance()
			}
		})
	}
}
