package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/command/diff"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

var (
	firstSeed = flag.Uint64("first-seed", 1, "the first seed of TestReorganisations")
	seedCount = flag.Uint64("seeds", usualSeeds, "how many seeds TestReorganisations runs, all at once")
)

const usualSeeds, reorganisationRounds, reorganisationDelay = 12, 8, 2 * time.Second

// A reorganisation is the history of one seed, in a namespace of its own.
type reorganisation struct {
	*installation
	random *rand.Rand
	layout layout
	// apps and liveSets are as they were when the writer was last at rest.
	apps     map[string]*unstructured.Unstructured
	liveSets map[string]*argo.Set
	// deletions has a deletion for each UID that has gone since. occurred has, for all seeds, what was seen to hold.
	deletions, occurred *sync.Map
	// failedOnDelete says that this round's diff did.
	failedOnDelete bool
	// approved has the Applications that have been released, which a later rule may yet hold.
	approved []types.UID
}

// TestReorganisations finds that diff says exactly what the writer then does, and that Applications keep their UIDs.
func TestReorganisations(t *testing.T) {
	t.Parallel()
	kube, occurred := kubetest.StartWithCollector(t), &sync.Map{}
	var seeds sync.WaitGroup // they mostly wait, so -parallel is not to limit them
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		seeds.Go(func() {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
				s := &installation{T: t, kube: kube, namespace: kube.Namespace(t), queue: []string{"--data-dir", t.TempDir()}}
				r := &reorganisation{installation: s, random: rand.New(rand.NewPCG(seed, 0)), deletions: &sync.Map{}, occurred: occurred}
				r.run()
			})
		})
	}
	seeds.Wait()
	if *firstSeed != 1 || *seedCount < usualSeeds { // other seeds need not lead to everything
		return
	}
	for _, outcome := range []string{
		"create", "update", "move", "delete", "recreate", "replace Replaced", "delete Protected", "delete Brake",
		"delete SetPaused", "move SetPaused", "ApplicationPaused", "replacement lists all", "replacement lists none",
		"replacement lists some", "approved some", "approved all", "kept workloads", "against", "rename in two steps",
	} {
		if _, found := occurred.Load(outcome); !found {
			t.Errorf("no seed led to %q", outcome)
		}
	}
}

func (r *reorganisation) saw(outcome string) { r.occurred.Store(strings.TrimSpace(outcome), true) }

func (r *reorganisation) run() {
	r.putSecret(r.namespace, argo.MainSecret, "webhook.github.secret", webhookSecret)
	r.watchDeletions()
	r.serve("--deletion-delay", reorganisationDelay.String())
	first := layout{}
	for !unambiguous(nil, first, nil) {
		for _, name := range []string{"red", "green", "blue"} {
			first[name] = &listSet{suffix: "a", policy: "sync", brake: oneOf(r.random, "", "", "1"), protected: r.random.IntN(4) == 0}
			first[name].addRows(r.random, 2+r.random.IntN(4))
		}
	}
	r.play(first)
	for round := 1; round < reorganisationRounds; round++ {
		if round > reorganisationRounds/2 && len(r.apps) > 0 && r.random.IntN(2) == 0 {
			name := oneOf(r.random, sortedKeys(r.apps)...)
			r.Log("pause the Application", name)
			r.patchApp(name, fmt.Sprintf("{metadata: {annotations: {%s: 'true'}}}", argo.PausedAnnotation))
		}
		r.play(r.draw(round))
	}
}

// draw makes one to three edits, and starts over until diff can be asked about them.
func (r *reorganisation) draw(round int) layout {
	owners, asFiled := map[string]string{}, r.asFiled(r.layout)
	for name, app := range r.apps {
		owners[name] = ownerOf(app)
	}
	for {
		next, edits := layout{}, []string{}
		for name, set := range r.layout {
			next[name] = set.clone()
		}
		for count := 1 + r.random.IntN(3); len(edits) < count && len(next) > 0; {
			edits = append(edits, next.edit(r.random))
		}
		if unambiguous(r.layout, next, owners) && (!r.needsAgainst(next) || asFiled && r.asFiled(next)) {
			r.Logf("round %d: %s", round, strings.Join(edits, ", "))
			return next
		}
	}
}

// needsAgainst reports whether a deleted set owns an Application, or would take one. Files alone cannot show that.
func (r *reorganisation) needsAgainst(next layout) bool {
	isDeleted := func(set string) bool { return next[set] == nil }
	return slices.ContainsFunc(sortedKeys(r.apps), func(name string) bool {
		owner := ownerOf(r.apps[name])
		return isDeleted(owner) || next[owner].row(name) == nil && slices.ContainsFunc(r.layout.givers()[name], isDeleted)
	})
}

// asFiled reports whether the present files tell all that bears on the next, as --against has to assume.
func (r *reorganisation) asFiled(next layout) bool {
	for name, app := range r.apps {
		set, fields := r.layout[ownerOf(app)], fieldsOf(app)
		row := set.row(name)
		if row == nil || set.paused || isPaused(app) || len(resourcesOf(app)) == 0 || hasFinalizer(app) == set.preserves ||
			fields["spec.source.targetRevision"] != fmt.Sprint("v", row.Revision) || isProtected(app) != row.Protected {
			return false
		}
	}
	for name, set := range r.layout {
		counts := next[name] != nil && next[name].brake != "" && r.liveSets[name].Condition(argo.RecentDeletions).Status != ""
		if counts || set.paused && len(set.rows) > 0 {
			return false
		}
	}
	return len(r.apps) > 0
}

func (r *reorganisation) play(next layout) {
	changes := r.predict(next)
	givenBefore, before, began := r.layout.givers(), r.apps, time.Now()
	r.land(next)
	r.refreshAll()
	written := time.Now()
	r.await(changes)
	// Nothing that waits may go once the delay has passed, and what is new now must not pass for a later replacement.
	time.Sleep(time.Until(written.Add(reorganisationDelay + time.Second)))
	gone := r.settle(changes)

	givenAfter := next.givers()
	for name, app := range before {
		owner := next[ownerOf(app)]
		if went, deleted := gone[name]; deleted && owner != nil {
			require.Empty(r, givenAfter[name], "%s is given, and lost its UID", name)
			require.True(r, owner.mayDelete() && !owner.paused && !isPaused(app), "%s was to stay", name)
			require.True(r, !owner.protected && !isProtected(app) || slices.Contains(r.approved, app.GetUID()), "%s was protected", name)
			require.False(r, givenBefore[name] != nil && went.at.Sub(began) < reorganisationDelay, "%s went early", name)
		}
	}
	for name, sets := range givenAfter {
		require.True(r, r.apps[name] != nil || next[sets[0]].paused, "%s is given, and missing", name)
	}
	pending := slices.DeleteFunc(changes, func(c diff.Change) bool { return c.Held == "" && c.Waits == "" })
	r.approveSome(r.deploy(pending))
}

// predict asks diff. Only --against shows what goes with a set; otherwise the two ways must agree.
func (r *reorganisation) predict(next layout) []diff.Change {
	ask := func(flags ...string) (changes []diff.Change) {
		flags = append(flags, r.file(next), "-o", "json", "--fail-on-delete", "--deletion-delay", reorganisationDelay.String())
		result := proctest.Run(r, r.args("diff", flags...)...)
		require.Contains(r, []int{0, 1}, result.Status, result.Stderr)
		require.NoError(r, json.Unmarshal([]byte(result.Stdout), &changes))
		r.failedOnDelete = result.Status == 1
		require.False(r, r.failedOnDelete && !slices.ContainsFunc(changes, diff.Change.Deletes), "a false alarm")
		return changes
	}
	if !r.asFiled(next) {
		return ask()
	}
	changes := ask("--against", r.file(r.layout))
	if !r.needsAgainst(next) {
		require.ElementsMatch(r, ask(), changes, "the cluster (A) and --against (B) disagree")
		r.saw("against")
	}
	return changes
}

func (r *reorganisation) file(sets layout) string {
	path := filepath.Join(r.TempDir(), "sets.yaml")
	require.NoError(r, os.WriteFile(path, []byte(sets.manifests()), 0o600))
	return path
}

// land deletes sets, and then applies the others in random order. A slow machine may stretch that past the delay, so
// meanwhile there is a set whose first read gets no answer: deletions wait for it, and all other writes go ahead.
func (r *reorganisation) land(next layout) {
	sets := r.kube.Resource(r, r.namespace, argo.KindSet)
	for _, name := range sortedKeys(r.layout) {
		if next[name] == nil {
			r.deleteSet(name)
		}
	}
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(r, err)
	defer silent.Close()
	generator := fmt.Sprintf(`{git: {repoURL: "http://%s/silent.git", revision: main, files: [{path: a}]}}`, silent.Addr())
	r.kube.Apply(r, r.namespace, setManifest("reading", generator, "never", "main", ""))
	names := sortedKeys(next)
	for _, i := range r.random.Perm(len(names)) {
		manifest := []byte(next.manifest(names[i]))
		_, err := sets.Patch(r.Context(), names[i], types.ApplyPatchType, manifest, metav1.PatchOptions{FieldManager: "test"})
		require.NoError(r, err)
	}
	r.kube.Delete(r, r.namespace, argo.KindSet, "reading")
	r.layout = next
}

// deploy plays Argo CD: each new Application lists all, some or none of the resources of one that it replaces.
func (r *reorganisation) deploy(pending []diff.Change) []diff.Change {
	for _, name := range sortedKeys(r.apps) {
		if len(resourcesOf(r.apps[name])) > 0 || strings.HasPrefix(name, "idle") {
			continue
		}
		resources := []string{fmt.Sprint(name, "-", r.random.Int()), fmt.Sprint(name, "-", r.random.Int())}
		if i := slices.IndexFunc(pending, func(c diff.Change) bool { return slices.Contains(c.ReplacedBy, name) }); i >= 0 {
			copy(resources[:r.random.IntN(3)], resourcesOf(r.apps[pending[i].Name]))
		}
		const status = "{status: {health: {status: Healthy}, resources: [{kind: Service, name: %s}, {kind: Service, name: %s}]}}"
		r.patchApp(name, fmt.Sprintf(status, resources[0], resources[1]))
	}
	for i, c := range pending {
		if c.Action == diff.Replace && !c.Paused() && c.Held != "Protected" {
			pending[i] = r.onceDeployed(c)
		}
	}
	r.settle(pending)
	return slices.DeleteFunc(pending, func(c diff.Change) bool { return c.Deletes() && r.apps[c.Name] == nil })
}

// onceDeployed returns what becomes of a replaced Application, by what the new ones list.
func (r *reorganisation) onceDeployed(c diff.Change) diff.Change {
	old, set := resourcesOf(r.apps[c.Name]), r.layout[c.Set]
	onlyOld, exist := slices.Clone(old), true
	for _, name := range c.ReplacedBy {
		exist = exist && r.apps[name] != nil
		onlyOld = slices.DeleteFunc(onlyOld, func(resource string) bool { return slices.Contains(resourcesOf(r.apps[name]), resource) })
	}
	switch {
	case len(onlyOld) == 0:
		c.Held, c.Waits, c.KeepsWorkloads = "", "", true
		r.saw("replacement lists all")
	case !exist: // its set is paused
	case len(onlyOld) < len(old):
		c.Held, c.Waits = "Replaced", ""
		r.saw("replacement lists some")
	case set.brake != "" || len(set.rows) == 0 || c.Held == "Brake":
		c.Held, c.Waits = "", unlessBraked
	default:
		c.Held, c.Waits = "", ""
		r.saw("replacement lists none")
	}
	return c
}

// approveSome releases all, some or none of each set's held deletions.
func (r *reorganisation) approveSome(pending []diff.Change) {
	for _, set := range sortedKeys(r.layout) {
		held := sortedKeys(r.holds(r.liveSets[set]))
		if len(held) == 0 || r.random.IntN(2) == 0 {
			continue
		}
		keep, chosen := r.random.IntN(2) == 0, held[:1+r.random.IntN(len(held))]
		args := []string{set, "--yes", fmt.Sprint("--keep-workloads=", keep)}
		if len(chosen) < len(held) {
			args = append(args, chosen...)
			r.saw("approved some")
		} else {
			r.saw("approved all")
		}
		r.Log("approve", args)
		proctest.Output(r, r.args("approve", args...)...)
		for i, c := range pending {
			if !c.Deletes() || !slices.Contains(chosen, c.Name) {
				continue
			}
			r.approved = append(r.approved, r.apps[c.Name].GetUID())
			pending[i].Held, pending[i].Waits, pending[i].KeepsWorkloads = "", "", keep
			if c.Held == "Protected" && c.Action == diff.Replace && !keep { // the next rule has its turn
				c.Held, c.Waits = "", "Replaced"
				pending[i] = r.onceDeployed(c)
			}
		}
	}
	r.settle(pending)
}

func (r *reorganisation) patchApp(name, patch string) {
	r.kube.Patch(r, r.namespace, argo.KindApplication, name, patch)
	r.apps = maps.Clone(r.apps)
	r.apps[name] = r.kube.Get(r, r.namespace, argo.KindApplication, name)
}

// deleteSet uses Argo CD's cascade, but for a set that would race the collector to let go of its Applications.
func (r *reorganisation) deleteSet(name string) {
	for _, other := range r.layout {
		if other.takesFrom == name && len(r.layout[name].rows) > 0 && r.liveSets[name].Status.ResourcesCount == 0 {
			r.saw("rename in two steps")
		}
	}
	if r.layout[name].mayDelete() {
		r.prune(name)
		return
	}
	r.kube.AwaitCollector(r)
	r.kube.Delete(r, r.namespace, argo.KindSet, name)
}
