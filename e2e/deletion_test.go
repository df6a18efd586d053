package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func TestGitHubOutageDeletesNothing(t *testing.T) {
	s := newInstallation(t)
	s.pushPull("shop", 1)
	s.pushPull("shop", 2)
	s.applyPreviews()
	s.applyFleet()
	process := s.serve()
	s.waitApps("base", "shop-1", "shop-2")

	s.github.Fail(map[string]int{".": http.StatusBadGateway})
	s.deliver(s.closePull("shop", 2))
	s.deliver(s.pushFiles("version: v1", "new"))
	s.waitCondition("previews", argo.ErrorOccurred, "502")
	s.waitCondition("fleet", argo.ErrorOccurred, "502")

	// With no facts and no records, the live Applications are all that is left.
	process.Kill()
	s.loseQueue()
	s.github.Fail(map[string]int{".": http.StatusNotFound})
	s.serve()
	s.waitCondition("previews", argo.ErrorOccurred, "404")
	require.Equal(t, kubetest.Counts{Writes: 3}, s.counts())

	s.github.Fail(nil)
	s.waitApps("base", "new", "shop-1")
	require.Equal(t, kubetest.Counts{Writes: 5, Deletions: 1}, s.counts())
}

func TestLostAccessIsHeld(t *testing.T) {
	s := newInstallation(t)
	s.addRepo("acme/blog")
	s.applyServices()
	process := s.serve()
	s.waitApps("blog", "cart", "shop")

	deleted := s.github.Delete("acme/cart") // until its event arrives, this looks the same as lost access
	s.refresh("services")
	s.waitCondition("services", argo.DeletionsHeld, "Applications: cart")
	process.Kill()
	process = s.serve()
	s.refresh("services")
	require.Zero(t, s.counts().Deletions)
	s.deliver(deleted)
	s.waitApps("blog", "shop")

	s.github.Hide("acme/blog")
	s.refresh("services")
	s.waitCondition("services", argo.DeletionsHeld, "Applications: blog")
	process.Kill()
	s.loseQueue()
	s.serve()
	s.deliver(s.addRepo("acme/wiki"))
	s.waitApps("blog", "shop", "wiki")
	s.refresh("services")
	s.waitCondition("services", argo.DeletionsHeld, "Applications: blog")

	s.github.Reveal("acme/blog")
	s.refresh("services")
	require.Empty(t, s.liveSet("services").Condition(argo.DeletionsHeld).Status)
	require.Equal(t, kubetest.Counts{Writes: 5, Deletions: 1}, s.counts())
}

func TestBrakeHoldsUntilApproved(t *testing.T) {
	s := newInstallation(t)
	var many []string
	for i := range 21 {
		many = append(many, fmt.Sprint("app-", i))
	}
	s.pushFiles("version: v1", many...)
	s.applyFleet()
	process := s.serve()
	s.waitApps(append([]string{"base"}, many...)...)

	s.deliver(s.pushFiles("", many...))
	s.waitCondition("fleet", argo.DeletionsHeld, "21 deletions are held: 21 by the brake")
	process.Kill()
	process = s.serve()
	s.deliver(s.pushFiles("version: v1", "new"))
	s.waitApps(append([]string{"base", "new"}, many...)...)
	s.refresh("fleet")
	require.Equal(t, 21.0, process.Metric(t, "deltaset_held_deletions", "name=fleet"))

	refused := proctest.Command{Args: s.args("approve", "fleet"), Stdin: "no\n"}.Run(t)
	require.Equal(t, 2, refused.Status)
	require.Contains(t, refused.Stdout, "app-20")
	s.refresh("fleet")
	require.Zero(t, s.counts().Deletions)

	s.approve("fleet")
	s.waitApps("base", "new")
}

func TestProtectedSetIsReleasedOneApplicationAtATime(t *testing.T) {
	s := newInstallation(t)
	s.pushFiles("version: v1", "cart", "feed", "shop")
	s.applyFleet()
	s.annotate(argo.KindSet, "fleet", argo.ProtectedAnnotation, new("true"))
	s.serve()
	s.waitApps("base", "cart", "feed", "shop")
	s.deliver(s.pushFiles("", "cart", "feed", "shop"))
	s.waitCondition("fleet", argo.DeletionsHeld, "3 because they or their set have the annotation")

	mistyped := proctest.Run(t, s.args("approve", "fleet", "cart", "fed", "--yes")...)
	require.Equal(t, 2, mistyped.Status)
	require.Contains(t, mistyped.Stderr, `"fed" is not among the held deletions`)

	s.kube.HoldFinalizers(t, s.namespace)
	proctest.Output(t, s.args("approve", "fleet", s.namespace+"/cart", "--yes")...)
	proctest.Output(t, s.args("approve", "fleet", "feed", "--keep-workloads", "--yes")...)
	s.waitApps("base", "shop")
	s.waitCondition("fleet", argo.DeletionsHeld, "Applications: shop")
	require.NotNil(t, s.kube.Get(t, s.namespace, argo.KindApplication, "cart"), "it waits for its workloads to go")
	require.Nil(t, s.kube.Get(t, s.namespace, argo.KindApplication, "feed"))
}

func TestBrakesCountOutlivesARestart(t *testing.T) {
	s := newInstallation(t)
	s.pushFiles("version: v1", "cart", "feed")
	s.applyFleet()
	s.annotate(argo.KindSet, "fleet", argo.BrakeAnnotation, new("1"))
	process := s.serve()
	s.waitApps("base", "cart", "feed")
	s.deliver(s.pushFiles("", "cart"))
	s.waitCondition("fleet", argo.RecentDeletions, ":1}")
	process.Kill()
	s.loseQueue()
	s.serve()
	s.deliver(s.pushFiles("", "feed"))
	s.waitCondition("fleet", argo.DeletionsHeld, "1 by the brake (deltaset.io/brake is 1)")
	s.waitApps("base", "feed")
}

func TestPauses(t *testing.T) {
	s := newInstallation(t)
	s.pushFiles("version: v0", "doomed", "pinned", "spared")
	s.applyFleet()
	s.applyServices()
	s.serve()
	s.waitApps("base", "doomed", "pinned", "spared", "cart", "shop")
	s.annotate(argo.KindApplication, "pinned", argo.PausedAnnotation, new("true"))
	s.annotate(argo.KindApplication, "spared", argo.PausedAnnotation, new("true"))
	s.annotate(argo.KindSet, "fleet", argo.PausedAnnotation, new("true"))
	s.waitCondition("fleet", argo.Paused, "")
	want := s.counts()

	s.deliver(s.pushFiles("version: v1", "base", "pinned", "new"))
	s.deliver(s.pushFiles("", "doomed", "spared"))
	s.deliver(s.addRepo("acme/blog"))
	s.waitApps("base", "doomed", "pinned", "spared", "cart", "shop", "blog")
	s.refresh("services")
	want.Writes++
	require.Equal(t, want, s.counts())

	s.annotate(argo.KindSet, "fleet", argo.PausedAnnotation, nil)
	s.waitApps("base", "new", "pinned", "spared", "cart", "shop", "blog")
	s.refresh("fleet")
	require.Equal(t, kubetest.Counts{Writes: want.Writes + 3, Deletions: 1}, s.counts(), "base, new and doomed")

	s.annotate(argo.KindApplication, "pinned", argo.PausedAnnotation, nil)
	s.annotate(argo.KindApplication, "spared", argo.PausedAnnotation, nil)
	s.waitFresh()
}

func TestBrokenSetsStopNothingElse(t *testing.T) {
	s := newInstallation(t)
	s.pushFiles("version: v0", "garbled", "doomed")
	s.applyFleet()
	s.applyPreviews()
	const one = "{list: {elements: [{a: b}]}}"
	s.applySet("broken", one, "broken", "main")
	process := s.serve()
	s.waitApps("base", "broken", "doomed", "garbled")

	s.applySet("broken", one, "{{ unclosed", "main")
	s.applySet("runaway", one, "runaway", "{{range 1000000000}}{{range 1000000000}}{{end}}{{end}}")
	s.applySet("greedy", one, "greedy", `{{repeat 2000000000 "ab"}}`)
	s.deliver(s.pushFiles("{ not yaml", "garbled"))
	s.deliver(s.pushFiles("", "doomed")) // for all that anyone knows, the garbled file is its replacement
	want := []string{"base", "broken", "doomed", "garbled"}
	for round := 1; round <= 2; round++ {
		for _, set := range []string{"broken", "runaway", "greedy", "fleet"} {
			s.waitCondition(set, argo.ErrorOccurred, "")
		}
		s.deliver(s.pushPull("shop", round))
		s.deliver(s.pushFiles("version: v0", fmt.Sprint("new-", round)))
		want = append(want, fmt.Sprint("shop-", round), fmt.Sprint("new-", round))
		s.waitApps(want...)
		process.Stop(t)
		process = s.serve()
	}
	require.Zero(t, s.counts().Deletions)

	s.deliver(s.pushFiles("version: v1", "garbled"))
	s.waitApps("base", "broken", "garbled", "new-1", "new-2", "shop-1", "shop-2")
}
