package plan

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

var rolloutSeeds = flag.Int("rollout-seeds", 30, "how many seeds TestRandomRollouts plays")

// A release is what a sync applies: a commit of the Application's branch, and the path in its spec.
type release struct {
	commit int
	path   string
}

// A workload is what the application controller knows of one Application, and what has truly happened to it.
type workload struct {
	branch  string
	twoRefs bool
	// changedAt has the commits that change its manifests.
	changedAt []int
	// shown is what it was last compared to, and applied what runs.
	shown, applied release
	health         string
	drifted        bool
	failed         map[release]bool
	// proved and started are the test's own record, which the writer never sees.
	proved, started map[release]bool
}

// A randomWorld is a fleet with an application controller that is late, works in any order, and fails.
type randomWorld struct {
	*fleet
	random    *rand.Rand
	limits    []int
	workloads map[string]*workload
	head      int
	path      string
	// unstored has the Applications whose records the worker has yet to store for the new path.
	unstored []string
	reliable bool
}

func newRandomWorld(t *testing.T, seed uint64) *randomWorld {
	w := &randomWorld{random: rand.New(rand.NewPCG(seed, 0)), workloads: map[string]*workload{}, head: 1}
	var maxUpdates []string
	for _, step := range "abc" {
		size := 1 + w.random.IntN(4)
		choice := w.random.IntN(4)
		maxUpdates = append(maxUpdates, []string{"null", "1", "2", "50%"}[choice])
		w.limits = append(w.limits, []int{size, 1, 2, max(size/2, 1)}[choice])
		for i := range size {
			load := &workload{branch: "main", twoRefs: w.chance(4), health: "Missing", failed: map[release]bool{}, proved: map[release]bool{}, started: map[release]bool{}}
			if w.chance(6) {
				load.branch = "other"
			}
			w.workloads[fmt.Sprintf("%c%d", step, i)] = load
		}
	}
	w.fleet = newFleet(t, maxUpdates...)
	w.onWrite = w.judge
	w.editSpecs()
	return w
}

func (w *randomWorld) chance(oneIn int) bool { return w.random.IntN(oneIn) == 0 }

func pick[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

func (w *randomWorld) editSpecs() {
	w.path, w.unstored = fmt.Sprint("v", len(w.stored)), slices.Sorted(maps.Keys(w.workloads))
	w.random.Shuffle(len(w.unstored), func(i, j int) { w.unstored[i], w.unstored[j] = w.unstored[j], w.unstored[i] })
}

func (w *randomWorld) storeNext() {
	name := w.unstored[0]
	spec := onBranch(w.workloads[name].branch, w.path)
	if w.workloads[name].twoRefs {
		spec.Source, spec.Sources = nil, []argo.Source{{RepoURL: "oci://charts.example.com", Chart: "shop", TargetRevision: "1.0.0"}, *spec.Source}
	}
	w.storeRecord(name, spec)
	if w.unstored = w.unstored[1:]; len(w.unstored) == 0 || w.chance(3) {
		midEvent := len(w.unstored) > 0
		w.storeSummary(func(s *desired.Summary) { s.MidEvent = midEvent })
	}
}

func (w *randomWorld) commit(changesAll bool) {
	w.head++
	for _, name := range slices.Sorted(maps.Keys(w.workloads)) {
		if load := w.workloads[name]; changesAll || !w.chance(3) {
			load.changedAt = append(load.changedAt, w.head)
		}
	}
}

func pathOf(spec argo.Spec) string { return spec.SyncedSources()[len(spec.SyncedSources())-1].Path }

func (w *randomWorld) asked(name string) release {
	type request struct {
		argo.Spec
		revisions
	}
	sync := as[struct{ Sync request }](w, w.apps[name]["operation"]).Sync
	commit, err := strconv.Atoi(sync.all()[len(sync.all())-1])
	require.NoError(w, err, "the operation is not pinned")
	return release{commit, pathOf(sync.Spec)}
}

// reconcile compares an Application, often with a cached commit.
func (w *randomWorld) reconcile(name string) {
	load, live := w.workloads[name], w.latest[name]
	load.shown.path = pathOf(live.Spec.Decoded())
	if live.Annotations[argo.RefreshApplicationAnnotation] != "" || load.shown.commit == 0 || w.chance(3) {
		load.shown.commit = w.head
	}
	sync := synced
	if load.drifted || load.shown.path != load.applied.path || slices.ContainsFunc(load.changedAt, func(commit int) bool {
		return commit > load.applied.commit && commit <= load.shown.commit
	}) {
		sync = outOfSync
	}
	if !w.reliable && w.chance(15) {
		sync = "Unknown"
	}
	revisions := []string{strconv.Itoa(load.shown.commit)}
	if load.twoRefs {
		revisions = []string{"1.0.0", revisions[0]}
	}
	w.compare(name, sync, load.health, revisions...)
	w.noteProof(name)
}

func (w *randomWorld) noteProof(name string) {
	load, live := w.workloads[name], w.latest[name]
	if live.Status.Sync.Status == synced && live.Status.Health.Status == argo.Healthy && w.apps[name]["operation"] == nil && !load.failed[load.shown] {
		load.proved[load.shown] = true
	}
}

func (w *randomWorld) operate(name string) {
	load, asked, phase := w.workloads[name], w.asked(name), "Succeeded"
	if !w.latest[name].progress.last.running {
		phase = "Running"
	} else if !w.reliable && w.chance(12) {
		phase, load.failed[asked] = "Failed", true
	}
	if phase == "Running" && (w.reliable || !w.chance(10)) { // so that a failure is mostly that of a PostSync hook
		load.applied, load.drifted, load.health = asked, false, argo.Progressing
	}
	w.run(name, phase)
	w.noteProof(name)
}

func (w *randomWorld) control(name string) {
	switch load := w.workloads[name]; {
	case w.apps[name]["operation"] != nil && w.chance(2):
		w.operate(name)
	case !w.reliable && w.chance(40):
		load.health, load.drifted = pick(w.random, []string{"Degraded", load.health}), w.chance(2)
	case load.health != argo.Healthy && load.health != "Missing" && w.chance(2):
		load.health = argo.Healthy
	default:
		w.reconcile(name)
	}
}

// isAtRest reports whether only its periodic look would bring the controller to an Application.
func (w *randomWorld) isAtRest(name string) bool {
	load, live := w.workloads[name], w.latest[name]
	return w.apps[name]["operation"] == nil && len(w.annotations(name)) == 0 && load.shown.path == pathOf(live.Spec.Decoded()) &&
		load.health == live.Status.Health.Status && load.health != argo.Progressing
}

func (w *randomWorld) step() {
	w.now = w.now.Add(time.Duration(w.random.IntN(700)) * time.Millisecond)
	switch n := w.random.IntN(100); {
	case n < 30 && len(w.apps) > 0:
		names := w.names()
		if busy := slices.DeleteFunc(slices.Clone(names), w.isAtRest); len(busy) > 0 && !w.chance(10) {
			w.control(pick(w.random, busy))
		} else if w.chance(3) {
			w.control(pick(w.random, names))
		}
	case n < 60 && len(w.watched) > 0:
		w.readWatch()
	case n < 85 && len(w.jobs) > 0:
		w.job(pick(w.random, slices.Sorted(maps.Keys(w.jobs))))
	case n < 92 && w.read < len(w.stored):
		w.readQueue()
	case n < 98 && len(w.unstored) > 0:
		w.storeNext()
	case w.chance(10):
		w.writeStatus()
	}
	switch n := w.random.IntN(1500); {
	case n < 10:
		w.restart()
	case w.reliable:
	case n < 13:
		w.commit(false)
	case n < 14 && len(w.unstored) == 0:
		w.editSpecs()
	}
}

// judge checks a start against what has truly happened.
func (w *randomWorld) judge(write *RolloutWrite) {
	if write.Refresh {
		return
	}
	name := write.Key.Name
	load, asked, underWay := w.workloads[name], w.asked(name), 0
	require.Equal(w, load.shown, asked, "%s syncs something other than was compared", name)
	require.False(w, load.started[asked], "%s is started twice for %v", name, asked)
	load.started[asked] = true
	for otherName, other := range w.workloads {
		if otherName[0] < name[0] {
			require.True(w, slices.ContainsFunc(slices.Collect(maps.Keys(other.proved)), func(proved release) bool {
				return proved.path == asked.path && (proved.commit == asked.commit || other.branch != load.branch)
			}), "%s starts on %v, but %s has proved only %v", name, asked, otherName, other.proved)
			require.NotEqual(w, "Degraded", w.cache[otherName].Status.Health.Status, "%s starts after %s", name, otherName)
		}
		unproved := other.started[other.shown] && !other.proved[other.shown] && other.shown.path == asked.path
		if otherName[0] == name[0] && (w.apps[otherName]["operation"] != nil || unproved) {
			underWay++
		}
	}
	require.LessOrEqual(w, underWay, w.limits[name[0]-'a'], "%s starts beyond maxUpdate", name)
}

func (w *randomWorld) isDone() bool {
	for _, load := range w.workloads {
		if !load.proved[release{w.head, w.path}] {
			return false
		}
	}
	return true
}

func TestRandomRollouts(t *testing.T) {
	lastStepStarts := 0
	for seed := range uint64(*rolloutSeeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := newRandomWorld(t, seed)
			for range 1500 {
				w.step()
			}
			lastStepStarts += len(w.workloads["c0"].started)

			w.reliable = true
			w.commit(true)
			for steps := 0; !w.isDone(); steps++ {
				if w.step(); steps > 20_000 {
					t.Fatalf("a good commit is not rolled out: %+v", w.rollout.Status().Condition())
				}
			}
		})
	}
	require.Greater(t, lastStepStarts, *rolloutSeeds/2, "the faults let too few rollouts reach the last step to judge it")
}
