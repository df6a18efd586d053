package writer

import (
	"context"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/plan"
)

// targetsFinalizer keeps a set until its Applications in other clusters, which no garbage collector reaches, are gone.
const targetsFinalizer = "deltaset.io/targets"

func (j *job) addFinalizer(ctx context.Context) error {
	if j.key.Target == "" || slices.Contains(j.rules.Set.Finalizers, targetsFinalizer) {
		return nil
	}
	meta, err := j.confirmSets(ctx, j.rules.Set)
	if err != nil || slices.Contains(meta.Finalizers, targetsFinalizer) {
		return err
	}
	patch := plan.MetadataPatch(meta, "finalizers", append(meta.Finalizers, targetsFinalizer))
	return j.w.Sets.Patch(ctx, j.rules.Set, patch)
}

// metadataPatch adds the finalizer for deletionOrder: Reverse, and takes away the finalizers and the refresh
// annotation that have done their work.
func (w *writer) metadataPatch(s *setState) []byte {
	set := s.rules.Set
	if _, asked := set.Annotations[argo.RefreshAnnotation]; asked && s.ledger.Summary.Refreshed && s.writesEndedOrFail() {
		return plan.MetadataPatch(&set.ObjectMeta, "annotations", map[string]any{argo.RefreshAnnotation: nil})
	}
	terminating := set.DeletionTimestamp != nil
	inReverse := set.Spec.Strategy.DeletesInReverse()
	if inReverse && s.rollout != nil && !terminating && !slices.Contains(set.Finalizers, argo.ResourcesFinalizer) {
		return plan.MetadataPatch(&set.ObjectMeta, "finalizers", append(slices.Clip(set.Finalizers), argo.ResourcesFinalizer))
	}
	if !terminating && !slices.Contains(set.Finalizers, targetsFinalizer) || plan.Paused(&set.ObjectMeta) {
		return nil
	}
	owned := w.owned(s)
	if _, waits := s.rules.NextToDelete(owned); waits && !s.orphaned {
		return nil
	}
	inTargets := !w.targetsSynced(set) || !terminating && !s.ledger.Complete(set)
	for _, app := range owned {
		if app.Target == "" && w.decide(s, app).Action == plan.Disown {
			return nil
		}
		inTargets = inTargets || app.Target != "" && !app.Live.Terminating()
	}
	for key, entry := range s.ledger.Entries {
		inTargets = inTargets || !terminating && key.Target != "" && (entry.State.Wanted() || w.targetOf(s, key) != nil)
	}
	// Argo CD's controller takes its own finalizer off a set that is being deleted, and nothing else would.
	kept := slices.DeleteFunc(slices.Clone(set.Finalizers), func(name string) bool {
		return name == targetsFinalizer && !inTargets || name == argo.ResourcesFinalizer && terminating
	})
	if len(kept) == len(set.Finalizers) {
		return nil
	}
	return plan.MetadataPatch(&set.ObjectMeta, "finalizers", kept)
}
