package plan

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

const delay = 30 * time.Second

func (b *books) delayed() *books {
	b.settings.DeletionDelay = delay
	return b.after(time.Hour)
}

func (b *books) after(duration time.Duration) *books {
	b.now = b.now.Add(duration)
	return b
}

func (b *books) annotate(key, value string) *books {
	b.Set.Annotations[key] = value
	b.Rules = NewRules(b.Set, b.settings)
	return b
}

// runs gives an Application a path, a health, and Deployments of those names.
func (b *books) runs(i int, path, health string, deployments ...string) *books {
	var resources []string
	for _, name := range deployments {
		resources = append(resources, fmt.Sprintf(`{"group": "apps", "kind": "Deployment", "namespace": "shop", "name": %q}`, name))
	}
	text := fmt.Sprintf(`{"metadata": {"finalizers": [%q]}, "spec": {"source": {"path": %q}}, "status": {"health": {"status": %q}, "resources": [%s]}}`,
		argo.ResourcesFinalizer+"/background", path, health, strings.Join(resources, ","))
	if err := json.Unmarshal([]byte(text), b.live[key(i)]); err != nil {
		panic(err)
	}
	return b
}

func (b *books) approve(keepWorkloads bool, numbers ...int) *books {
	b.writeStatus()
	var chosen []HeldApplication
	for _, i := range numbers {
		chosen = append(chosen, b.Hold().find(key(i), b.live[key(i)].UID, false))
	}
	return b.annotate(argo.ApprovedAnnotation, Approval(b.Set, chosen, keepWorkloads))
}

func TestDeletionWaitsForTheDelayFromItsLastRemoval(t *testing.T) {
	b := newBooks(2).delayed()
	require.Equal(t, deleted(0), b.remove(0, 1))
	require.Equal(t, b.now.Add(delay), b.NextSweep())
	require.Equal(t, deleted(0), b.after(delay-1).record(desired.Apply, 0, 1).remove(0, 1))
	require.Equal(t, deleted(0), b.after(delay-1).carryOut())
	require.Equal(t, deleted(1), b.after(1).carryOut())
}

func TestDelayDoesNotLetNewNamesDiluteAMassRename(t *testing.T) {
	b := newBooks(30).delayed().record(desired.Apply, 30, 60).record(desired.Removed, 0, 30).summarise().restart(true)
	require.Equal(t, held(0), b.create(30, 60).carryOut())
	require.Equal(t, held(30), b.after(delay).carryOut())
	require.Equal(t, held(30), b.restart(false).carryOut(), "a hold does not wait again")
}

func TestDeletionWaitsForAnotherSetsFirstReads(t *testing.T) {
	b, other := newBooks(3), newBooks(0)
	other.Set.Name, b.others = "other", []Member{other.Member}
	other.summarise(unknown, func(s *desired.Summary) { s.FirstReads = true })
	require.Equal(t, deleted(0), b.remove(0, 2))
	require.Equal(t, held(2), b.after(patience).carryOut())
	require.Equal(t, RowsUnknown, b.Hold().Reason)
	require.Equal(t, [2]int{1, 1}, b.approve(false, 0).carryOut())
	other.summarise(unknown, func(s *desired.Summary) { s.Unknown = 1 })
	require.Equal(t, deleted(1), b.carryOut(), "failed reads do not count")
}

func TestOnlyAProvisionalRemovalIsOfferedWhileRowsFail(t *testing.T) {
	failing := func(s *desired.Summary) { s.Known, s.Unknown = false, 1 }
	b := newBooks(2).create(2, 3)
	b.PutRecord(&desired.Record{Key: key(0), State: desired.Removed, Provisional: true}, b.sequence, b.now)
	require.Equal(t, held(0), b.summarise(failing).carryOut())
	require.Equal(t, held(1), b.after(patience).carryOut())
	require.Equal(t, deleted(1), b.approve(false).carryOut())
	require.Contains(t, b.live, key(2), "it has no record, so it may be one of the unknown rows")
}

func TestHoldKeepsItsReasonThroughAnOutage(t *testing.T) {
	b := newBooks(30)
	require.Equal(t, held(25), b.remove(0, 25))
	before := *b.Hold()
	b.restart(true).summarise(func(s *desired.Summary) { s.Known, s.Unknown = false, 1 }).carryOut()
	b.after(time.Hour).carryOut()
	require.Equal(t, before, *b.Hold())
}

func TestReplacement(t *testing.T) {
	// app-0 becomes app-1.
	rename := func() *books {
		b := newBooks(1).runs(0, "apps/a", "Healthy", "web", "worker").delayed()
		b.record(desired.Apply, 1, 2).create(1, 2).runs(1, "./apps/a/", "").remove(0, 1)
		require.Equal(t, deleted(0), b.after(delay).carryOut())
		return b
	}
	for name, c := range map[string]struct {
		happen func(*books)
		want   [2]int
		lost   []string
	}{
		"every resource":    {func(b *books) { b.runs(1, "apps/a", "Degraded", "web", "worker", "more") }, deleted(1), nil},
		"none, and healthy": {func(b *books) { b.runs(1, "apps/a", "Healthy", "own") }, deleted(1), []string{"app-0"}},
		"none, not healthy": {func(b *books) { b.runs(1, "apps/a", "Progressing", "own") }, held(0), nil},
		"healthy and empty": {func(b *books) { b.runs(1, "apps/a", "Healthy") }, held(0), nil},
		"some":              {func(b *books) { b.runs(1, "apps/a", "Healthy", "web") }, held(1), nil},
		"ten minutes":       {func(b *books) { b.after(patience) }, held(1), nil},
		"another path":      {func(b *books) { b.runs(1, "apps/b", "").carryOut(); b.after(delay) }, deleted(1), []string{"app-0"}},
		"it goes too":       {func(b *books) { b.remove(1, 2); b.after(delay) }, deleted(2), []string{"app-0"}},
		"its row flickers": {func(b *books) {
			b.remove(1, 2)
			b.record(desired.Apply, 1, 2).summarise().after(delay)
		}, held(0), nil},
		"some, and it goes too": {func(b *books) {
			b.runs(1, "apps/a", "Healthy", "web").carryOut()
			b.remove(1, 2)
			b.after(delay)
		}, [2]int{1, 1}, []string{"app-1"}},
		"a late restart":    {func(b *books) { b.after(time.Hour).restart(false).carryOut(); b.after(delay) }, held(0), nil},
		"the queue is lost": {func(b *books) { b.after(time.Hour).restart(true).carryOut(); b.after(delay) }, held(0), nil},
		"it is undone": {func(b *books) {
			b.runs(1, "apps/a", "Healthy", "web").after(time.Hour).record(desired.Apply, 0, 1).remove(1, 2)
			b.after(delay)
		}, deleted(1), nil},
	} {
		t.Run(name, func(t *testing.T) {
			b := rename()
			c.happen(b)
			require.Equal(t, c.want, b.carryOut())
			require.Equal(t, c.lost, b.withWorkloads)
		})
	}

	b := rename()
	b.runs(1, "apps/a", "Healthy", "web").carryOut()
	require.Equal(t, "it is replaced by app-1, which does not list Deployment.apps/shop/worker", b.Hold().Applications[0].Detail())
	require.Equal(t, deleted(1), b.runs(1, "apps/a", "Healthy", "web", "worker").carryOut(), "the hold ends with its cause")
}

func TestOnlyANewApplicationIsWaitedFor(t *testing.T) {
	for age, want := range map[time.Duration][2]int{delay: deleted(0), delay + time.Second: deleted(1)} {
		b := newBooks(1).runs(0, "a", "Healthy", "web").delayed()
		b.record(desired.Apply, 1, 2).summarise().create(1, 2).runs(1, "a", "Degraded", "own").after(age).remove(0, 1)
		require.Equal(t, want, b.after(delay).carryOut())
	}
}

func TestWhatAnOlderApplicationListsIsNotDeletedEither(t *testing.T) {
	for resource, want := range map[string][2]int{"worker": deleted(1), "own": held(1)} {
		b := newBooks(2).runs(0, "a", "Healthy", "web", "worker").runs(1, "a", "Healthy", "web", resource).after(time.Hour)
		require.Equal(t, want, b.remove(0, 1))
		require.Empty(t, b.withWorkloads)
	}
}

func TestReplacementIsWaitedForWhenTheRemovalComesLate(t *testing.T) {
	b := newBooks(1).runs(0, "a", "Healthy", "web").delayed()
	b.record(desired.Apply, 1, 2).summarise(unknown).create(1, 2).runs(1, "a", "").after(time.Hour).remove(0, 1)
	require.Equal(t, deleted(0), b.after(delay).carryOut())
}

func TestReplacementThatIsNotYetCreatedIsWaitedFor(t *testing.T) {
	b, other := newBooks(1).runs(0, "a", "Healthy", "web"), newBooks(0)
	other.Set.Name, b.others = "other", []Member{other.Member}
	other.PutRecord(&desired.Record{Key: key(1), State: desired.Apply, Application: []byte(`{"spec": {"source": {"path": "a"}}}`)}, 1, b.now)
	require.Equal(t, deleted(0), b.remove(0, 1))
	require.Equal(t, held(1), b.after(patience).carryOut())
}

func TestMassRenameIsBrakedOnlyWhereWorkloadsWouldGo(t *testing.T) {
	for resource, want := range map[string][2]int{"old": deleted(1), "own": held(1)} {
		b := newBooks(30).after(time.Hour).record(desired.Apply, 30, 60).create(30, 60)
		for i := range 30 {
			b.runs(i, fmt.Sprint(i), "Healthy", "old").runs(i+30, fmt.Sprint(i), "")
		}
		require.Equal(t, held(0), b.remove(0, 30))
		require.Equal(t, want, b.runs(30, "0", "Healthy", resource).carryOut(), "the first replacement to be ready")
	}
}

func TestEmptiedSetIsHeldFromThreeWithWorkloads(t *testing.T) {
	withWorkloads := func(size, count int) *books {
		b := newBooks(size)
		for i := range count {
			b.runs(i, fmt.Sprint(i), "Healthy", "web")
		}
		return b
	}
	require.Equal(t, held(4), withWorkloads(4, 3).remove(0, 4))
	require.Equal(t, deleted(4), withWorkloads(4, 2).remove(0, 4))
	require.Equal(t, deleted(3), withWorkloads(4, 4).remove(0, 3))
	require.Equal(t, deleted(3), withWorkloads(3, 3).annotate(argo.BrakeAnnotation, "off").remove(0, 3))
	require.Equal(t, deleted(3), withWorkloads(3, 3).record(desired.Closed, 0, 3).summarise().carryOut())
}

func TestOwnBrakeTakesThePlaceOfTheFlags(t *testing.T) {
	for _, c := range []struct {
		brake string
		want  [2]int
	}{{"3", deleted(3)}, {"3", held(4)}, {"0", held(1)}, {"10%", deleted(4)}, {"10%", held(5)}, {"off", deleted(40)}, {"30", deleted(30)}, {"of", held(1)}} {
		require.Equal(t, c.want, newBooks(40).annotate(argo.BrakeAnnotation, c.brake).remove(0, c.want[0]+c.want[1]), c.brake)
	}
}

func TestApprovalOfSome(t *testing.T) {
	b := newBooks(4).annotate(argo.ProtectedAnnotation, "true")
	for i := range 4 {
		b.runs(i, fmt.Sprint(i), "Healthy", "web")
	}
	require.Equal(t, held(4), b.remove(0, 4))
	require.Equal(t, [2]int{2, 2}, b.approve(true, 0).approve(false, 1).carryOut(), "two approvals before the writer looks")
	require.Equal(t, deleted(2), b.approve(true, 2).approve(false).carryOut())
	require.Equal(t, []string{"app-1", "app-3"}, b.withWorkloads)
}

func TestApprovalOfOneReasonReleasesNoOther(t *testing.T) {
	b := newBooks(2).annotate(argo.ProtectedAnnotation, "true").record(desired.Unlisted, 0, 1).summarise()
	require.Equal(t, held(1), b.carryOut())
	require.Equal(t, held(1), b.approve(false).carryOut())
	require.Equal(t, Protected, b.Hold().Reason)
	require.Equal(t, deleted(1), b.approve(false).carryOut())
}

func TestMovedCannotBeApprovedBeforeTheCopyExists(t *testing.T) {
	b, far := newBooks(1), desired.Key{Target: "far", Name: key(0).Name}
	b.PutRecord(&desired.Record{Key: far, State: desired.Apply}, b.sequence, b.now)
	require.Equal(t, held(1), b.remove(0, 1))
	require.True(t, b.Hold().Applications[0].AwaitsCopy)
	require.Equal(t, held(1), b.approve(false).carryOut())
	b.live[far] = &Live{ObjectMeta: b.live[key(0)].ObjectMeta}
	require.Equal(t, held(1), b.carryOut(), "the early approval is void")
	require.Equal(t, deleted(1), b.approve(false).carryOut())
}

func TestApprovalToKeepWorkloadsOutlivesARestart(t *testing.T) {
	for count, want := range map[int][2]int{30: deleted(29), maxHeldListed + 5: {maxHeldListed - 1, 5}} {
		b := newBooks(count + 10)
		for i := range count {
			b.runs(i, fmt.Sprint(i), "Healthy", "web")
		}
		require.Equal(t, held(count), b.remove(0, count))
		ns, owned := b.approve(true).namespace()
		b.Sweep(ns, owned, b.now)
		delete(b.live, key(0)) // the writer gets no further
		require.Equal(t, want, b.restart(true).carryOut())
		require.Empty(t, b.withWorkloads)
	}
}

func TestApprovalReleasesNoLaterHoldOfTheSameApplication(t *testing.T) {
	for _, numbers := range [][]int{nil, {0}} {
		b := newBooks(2).runs(0, "a", "Healthy", "web", "db").runs(1, "a", "Healthy", "web").annotate(argo.ProtectedAnnotation, "true")
		require.Equal(t, held(1), b.remove(0, 1))
		require.Equal(t, held(1), b.approve(false, numbers...).carryOut())
		require.Equal(t, held(0), b.record(desired.Apply, 0, 1).summarise().carryOut(), "the person thinks again")
		require.Equal(t, held(1), b.after(time.Hour).remove(0, 1))
		require.Equal(t, Protected, b.Hold().Reason)
	}
}

func TestHoldOutOfSightGoesOnToItsNextReason(t *testing.T) {
	b := newBooks(2).annotate(argo.ProtectedAnnotation, "true").record(desired.Unlisted, 0, 1).summarise()
	require.Equal(t, held(1), b.carryOut())
	ns, owned := b.approve(false).namespace()
	owned[0].OutOfSight = true
	b.Sweep(ns, owned, b.now)
	require.Equal(t, key(0), b.Hold().Applications[0].Key)
	require.Equal(t, Protected, b.Hold().Reason)
}

func TestBrakeDoesNotCountAMoveThatItHadPassed(t *testing.T) {
	b, other := newBooks(10), newBooks(0)
	other.Set.Name, b.others = "other", []Member{other.Member}
	ns, owned := b.record(desired.Removed, 0, 3).summarise().namespace()
	b.Sweep(ns, owned, b.now)
	other.record(desired.Apply, 0, 3).summarise()
	require.Equal(t, deleted(0), b.carryOut())
	data, _ := b.RecentDeletions(b.now)
	require.Empty(t, data)
}

func TestApprovalToKeepWorkloadsOutlivesAPause(t *testing.T) {
	b := newBooks(2).runs(0, "a", "Healthy", "web").annotate(argo.BrakeAnnotation, "0")
	require.Equal(t, held(1), b.remove(0, 1))
	ns, owned := b.approve(true).namespace()
	b.Sweep(ns, owned, b.now)
	b.live[key(0)].Annotations = map[string]string{argo.PausedAnnotation: "true"}
	require.Equal(t, deleted(0), b.annotate(argo.BrakeAnnotation, "off").carryOut())
	b.live[key(0)].Annotations = nil
	require.Equal(t, deleted(1), b.carryOut())
	require.Empty(t, b.withWorkloads)
}
