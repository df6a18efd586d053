package worker

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/testing/cases"
)

var previewsRef = inputs.Ref{Kind: argo.KindSet, Namespace: cases.Namespace, Name: "previews"}

// endless gives the previews, but first spends far longer than any test waits on the rows of a matrix.
// Its evaluation has begun once it reads the git revision of that name.
func endless(name string) testSet {
	rows := `{list: {elements: [` + strings.Repeat("{a: b}, ", 5000) + `]}}`
	slow := `{list: {elements: [{c: '{{range 2000000}}{{end}}'}]}}`
	set := previews
	set.generators += ", " + matrix(rows, slow) + ", " + gitFiles(name, "none")
	return set
}

// onEvaluation returns a channel that receives when a set of endless is being evaluated.
func (h *harness) onEvaluation() <-chan struct{} {
	begun := make(chan struct{}, 1)
	h.intercept = func(_ context.Context, key fact.Key) fact.Value {
		if _, isGit := key.(fact.Git); !isGit {
			return nil
		}
		begun <- struct{}{}
		return &fact.Snapshot{Root: &fact.Object{}}
	}
	return begun
}

func TestEditInterruptsAnEvaluationAndLosesNothing(t *testing.T) {
	h := newHarness(t)
	begun := h.onEvaluation()
	h.startAcme(previews)
	before := h.stored()
	for _, name := range []string{"first", "second", "third"} {
		h.applySet(endless(name))
		<-begun
	}
	require.Equal(t, before, h.stored())

	reads, mended := h.reads.Load(), previews
	mended.revision = "mended"
	h.applySet(mended)
	h.rest() // the clock stands still, so a pause would never end
	require.Equal(t, "mended", h.revisionOf("previews", "shop-1"))
	require.Zero(t, h.requireStates("previews", previewStates(desired.Apply)).Problems)
	require.Empty(t, h.takeRemoved())
	require.Equal(t, reads, h.reads.Load())

	h.applySet(testSet{name: "previews", generators: twoStages, appName: "{{.stage}}"})
	h.rest()
	_, held := h.worker.facts.Progress()
	require.Len(t, h.worker.runners[previewsRef].view.Keys(), held, "a fact that the set no longer reads is let go")
}

func TestDeletionInterruptsAnEvaluation(t *testing.T) {
	h := newHarness(t)
	begun := h.onEvaluation()
	h.startAcme(previews)
	h.applySet(endless("first"))
	<-begun
	h.delete(previewsRef)
	h.await("the set's facts and records to go", func() bool {
		_, held := h.worker.facts.Progress()
		return held == 0 && len(h.stored()) == 0
	})
	require.Empty(t, h.takeRemoved())
}

func TestStoppingInterruptsAnEvaluation(t *testing.T) {
	h := newHarness(t)
	begun := h.onEvaluation()
	h.startAcme(previews)
	before := h.stored()
	h.applySet(endless("first"))
	<-begun
	h.stop()
	require.Equal(t, before, h.stored())
}

func TestCommandInterruptsAnEvaluation(t *testing.T) {
	h := newHarness(t)
	begun := h.onEvaluation()
	h.applySet(endless("first"))
	config := h.config
	for _, from := range h.newSources() {
		config.Sources = append(config.Sources, watchedSource{from, h})
	}
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-begun; cancel() }()
	results, err := Evaluate(ctx, config, config.Inputs.Sets(), nil)
	require.ErrorIs(t, err, context.Canceled)
	require.Equal(t, []Result{{}}, results)
}

func TestLongEvaluationWaitsForItsTurn(t *testing.T) {
	one := make(cores, 1)
	ctx, cancel := context.WithCancel(t.Context())
	checkpoint := one.takeTurns(ctx)
	for len(one) == 0 {
		require.NoError(t, checkpoint())
	}
	one <- struct{}{} // the turn ends although its evaluation reaches no checkpoint

	passed := make(chan error)
	go func() { passed <- checkpoint() }()
	select {
	case <-passed:
		t.Fatal("it ran while every core was taken")
	case <-time.After(2 * turnLength):
	}
	cancel()
	require.ErrorIs(t, <-passed, context.Canceled)
}
