package k8s

import (
	"context"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/guard"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/queue"
)

// A review does what costs time in proportion to a set, so it is batched and stays off the path of an event.
const (
	reviewers   = 2
	reviewDelay = 100 * time.Millisecond
)

func (w *writer) scheduleReview(s *setState) {
	if !s.reviewDue {
		s.reviewDue = true
		w.reviews.AddAfter(s.uid, reviewDelay)
	}
}

// review decides a set's deletions, and brings its status, metadata, metrics and comments up to date.
func (w *writer) review(ctx context.Context, uid types.UID) error {
	w.mu.Lock()
	s := w.sets[uid]
	if s != nil {
		s.reviewDue = false
	}
	if s == nil || s.rules == nil || !w.caughtUp || !w.targets[""].synced || ctx.Err() != nil {
		w.mu.Unlock()
		return nil
	}
	set := s.set()
	var status, metadata []byte
	err := guard.Run(w.Log, func() error {
		w.sweep(s)
		status, metadata = w.statusPatch(s), w.metadataPatch(s)
		w.observe(s)
		w.comment(s)
		return nil
	})
	w.mu.Unlock()
	switch {
	case err != nil || w.DryRun:
	case status != nil: // a new status brings a new version, and with it another review
		err = w.Sets.Patch(ctx, set, status, "status")
	case metadata != nil:
		err = w.Sets.Patch(ctx, set, metadata)
	}
	if err == nil || apierrors.IsNotFound(err) {
		return nil
	}
	if !apierrors.IsConflict(err) && ctx.Err() == nil {
		w.Log.Warn().Err(err).Str("set", set.Key()).Msg("could not update the set")
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	s.resourcesStale = true
	return err
}

func (w *writer) sweep(s *setState) {
	set := s.set()
	if !s.sweepDue || !s.ledger.CanSweep(set) || plan.Paused(&set.ObjectMeta) || set.DeletionTimestamp != nil {
		return
	}
	// A hold in the status may be about a target that has not been listed yet.
	if !w.targetsSynced(set) && plan.HoldOf(set).Count > 0 && s.ledger.Hold(set).Applications == nil {
		return
	}
	s.sweepDue = false
	before := s.ledger.Hold(set)
	for _, app := range s.ledger.Sweep(s.rules, w.owned(s), time.Now()) {
		if len(s.unwritten[app.Target]) > 0 {
			s.sweepDue = true
		} else if _, failed := s.failures[app.Key]; !failed {
			w.enqueue(s, app.Key, false)
		}
	}
	if hold := s.ledger.Hold(set); hold.ID != before.ID {
		for _, app := range hold.Applications {
			if entry := s.ledger.Entries[app.Key]; entry.Record != nil {
				w.queue.Report(queue.Outcome{Delivery: entry.Cause.Delivery, Set: set.Key(), Application: app.String(), Result: queue.Held})
			}
		}
	}
}

func (w *writer) targetsSynced(set *argo.Set) bool {
	for name, t := range w.targets {
		if !t.synced && t.admits(name, set.Namespace) == nil {
			return false
		}
	}
	return true
}

// metadataPatch takes away the finalizers and the refresh annotation that have done their work.
func (w *writer) metadataPatch(s *setState) []byte {
	set := s.set()
	if _, asked := set.Annotations[argo.RefreshAnnotation]; asked && s.ledger.Summary.Refreshed && s.writesEndedOrFail() {
		return plan.MetadataPatch(&set.ObjectMeta, "annotations", map[string]any{argo.RefreshAnnotation: nil})
	}
	terminating := set.DeletionTimestamp != nil
	if !terminating && !slices.Contains(set.Finalizers, targetsFinalizer) || plan.Paused(&set.ObjectMeta) {
		return nil
	}
	inTargets, toDisown := !w.targetsSynced(set), false
	for _, app := range w.owned(s) {
		inTargets = inTargets || app.Target != "" && !app.Live.Terminating()
		toDisown = toDisown || app.Target == "" && !app.Live.Terminating() && !s.rules.MayDelete
	}
	if !terminating {
		for key := range s.ledger.Entries {
			inTargets = inTargets || key.Target != ""
		}
		inTargets = inTargets || !s.ledger.CanSweep(set)
	}
	// Argo CD's controller takes its own finalizer off a set that is being deleted, and nothing else would.
	kept := slices.DeleteFunc(slices.Clone(set.Finalizers), func(name string) bool {
		return name == targetsFinalizer && !inTargets || name == argo.ResourcesFinalizer && terminating
	})
	if len(kept) == len(set.Finalizers) || terminating && toDisown {
		return nil
	}
	return plan.MetadataPatch(&set.ObjectMeta, "finalizers", kept)
}

// writesEndedOrFail reports whether each target has either nothing left to write, or a write that fails.
func (s *setState) writesEndedOrFail() bool {
	failing := map[string]bool{}
	for key := range s.failures {
		if s.unwritten[key.Target][key.Name] {
			failing[key.Target] = true
		}
	}
	return len(failing) == len(s.unwritten)
}

func (w *writer) observe(s *setState) {
	set, m := s.set(), w.Metrics
	status := "Unknown"
	for _, c := range s.conditions {
		if c.Type == argo.ResourcesUpToDate {
			status = c.Reason
		}
	}
	labels := []string{set.Namespace, set.Name}
	for _, key := range m.SetLabelKeys {
		labels = append(labels, set.Labels[key])
	}
	if shown := append(slices.Clone(labels), status); !slices.Equal(shown, s.shownLabels) {
		if s.shownLabels != nil {
			m.ForgetSet(set.Namespace, set.Name)
		}
		s.shownLabels = shown
		m.SetInfo.WithLabelValues(set.Namespace, set.Name, status).Set(1)
		if len(m.SetLabelKeys) > 0 {
			m.SetLabels.WithLabelValues(labels...).Set(1)
		}
	}
	owned := 0
	for _, t := range w.targets {
		owned += len(t.owned[objectName{set.Namespace, t.hub.Mark(set)}])
	}
	m.SetOwned.WithLabelValues(set.Namespace, set.Name).Set(float64(owned))
	m.Held.WithLabelValues(set.Namespace, set.Name).Set(float64(s.ledger.Hold(set).Count))
	m.Frozen.WithLabelValues(set.Namespace, set.Name).Set(float64(s.ledger.Summary.ProblemCount))
	if w.DryRun {
		w.countDifferences(s)
	}
}
