package worker

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/fakeforge"
)

// A forgeHistory changes a forge at random.
type forgeHistory struct {
	*forgeHarness
	*rand.Rand
	side string
}

func (h *forgeHistory) commit() fakeforge.Commit {
	return fakeforge.Commit{Rev: h.Int(), Files: pick(h.Rand, []string{"deploy/a.yaml"}, []string{"README.md"})}
}

func (h *forgeHistory) changeRepo(r *forgeRepo) {
	switch number := 1 + h.IntN(4); h.IntN(10) {
	case 0:
		p := r.Pulls[number]
		p.State = pick(h.Rand, "closed", "merged")
		r.Pulls[number] = p
	case 1:
		r.Branches["topic"], r.Branches["main"] = h.commit(), h.commit()
	case 2:
		delete(r.Branches, "topic")
	case 3:
		r.Topics = pick(h.Rand, nil, []string{"live"})
	case 4:
		r.Branches["trunk"], r.Default = h.commit(), pick(h.Rand, "main", "trunk")
	case 5:
		r.Branches["main"] = h.commit()
	default:
		r.Pulls[number] = forgePull{Commit: h.commit(), Draft: h.IntN(4) == 0, Labels: pick(h.Rand, nil, []string{"preview"})}
	}
}

func (h *forgeHistory) newSide() fakeforge.Change {
	h.side = fmt.Sprint("acme/side-", h.Uint32())
	return h.forge.Set(h.side, forgeRepo{Branches: forgeBranches{"main": h.commit()}, Pulls: map[int]forgePull{1: {}}})
}

func (h *forgeHistory) step() []fakeforge.Change {
	switch former := h.side; h.IntN(10) {
	case 0:
		h.side = fmt.Sprint("acme/side-", h.Uint32())
		return []fakeforge.Change{h.forge.Rename(former, h.side)}
	case 1:
		return []fakeforge.Change{h.forge.Delete(former), h.newSide()}
	}
	return []fakeforge.Change{h.forge.Edit(pick(h.Rand, "acme/shop", h.side), h.changeRepo)}
}

func (h *forgeHistory) play() {
	h.forge.SetLimit(0, 0) // the fresh evaluations would use it up
	h.newSide()
	previews, filtered := h.previews("{drafts: skip, paths: [deploy/**]}"), h.branches()
	previews.revision = "{{.scm.branch}} {{.sha}} {{.scm.labels}} {{.head_sha}} {{.pr.labels}}"
	filtered.generators = h.scm("allBranches: true", "filters: [{pathsExist: [deploy]}, {labelMatch: live, branchMatch: topic}]")
	h.serve(previews, filtered, h.shopPulls(""))
	var before map[string]string
	for round := range 14 {
		failing := h.IntN(4) == 0
		if failing {
			h.answerWith(pick(h.Rand, "/", "shop", "pull", "side"), http.StatusInternalServerError, "")
		}
		steps, silent := pick(h.Rand, 1, 1, 5), false
		var deliveries []fakeforge.Delivery
		for range steps {
			for _, change := range h.step() {
				deliveries, silent = append(deliveries, change.Deliveries...), silent || change.Silent
			}
		}
		h.Shuffle(len(deliveries), func(i, j int) { deliveries[i], deliveries[j] = deliveries[j], deliveries[i] })
		if h.IntN(8) == 0 {
			h.start()
		}
		h.send(deliveries)
		h.rest()
		h.forge.Intercept(nil)
		if silent { // otherwise the events alone must do
			h.pass(checks)
		}
		h.heal()
		after := h.requireFresh(round)
		for _, name := range h.takeRemoved() { // beside a read that fails, a removal is only provisional
			require.False(h, steps == 1 && !failing && before[name] != "" && after[name] != "", "round %d removed %s for a moment", round, name)
		}
		before = after
	}
}

func TestForgeContractIncrementalEqualsFresh(t *testing.T) {
	t.Parallel()
	for seed := range (*seeds + 1) / 2 {
		for i, kind := range fakeforge.Forges {
			t.Run(fmt.Sprint(string(kind), " seed ", seed), func(t *testing.T) {
				h := &forgeHistory{forgeHarness: newForgeHarness(t, kind), Rand: rand.New(rand.NewPCG(uint64(seed), uint64(i)))}
				h.play()
			})
		}
	}
}
