package writer

import (
	"cmp"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/plan"
)

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func (w *writer) updateMetrics(s *setState, concerns []inspect.Concern) {
	set, m := s.rules.Set, w.Metrics
	status := cmp.Or(argo.FindCondition(s.conditions, argo.ResourcesUpToDate).Reason, "Unknown")
	labels := []string{set.Namespace, set.Name}
	for _, key := range m.SetLabelKeys {
		labels = append(labels, set.Labels[key])
	}
	if shown := append(slices.Clone(labels), status); !slices.Equal(shown, s.shownLabels) {
		if s.shownLabels != nil {
			m.ForgetSetInfo(set.Namespace, set.Name)
		}
		s.shownLabels = shown
		m.SetInfo.WithLabelValues(set.Namespace, set.Name, status).Set(1)
		if len(m.SetLabelKeys) > 0 {
			m.SetLabels.WithLabelValues(labels...).Set(1)
		}
	}
	m.SetOwned.WithLabelValues(set.Namespace, set.Name).Set(float64(w.countOwned(s)))
	m.Paused.WithLabelValues(set.Namespace, set.Name).Set(oneIf(plan.Paused(&set.ObjectMeta)))
	m.NeedsPerson.WithLabelValues(set.Namespace, set.Name).Set(oneIf(inspect.Set{Concerns: concerns}.NeedsPerson()))
	m.Held.WithLabelValues(set.Namespace, set.Name).Set(float64(s.member().Hold().Count))
	m.Frozen.WithLabelValues(set.Namespace, set.Name).Set(float64(s.ledger.Summary.ProblemCount))
	if w.DryRun {
		m.Differences.WithLabelValues(set.Namespace, set.Name).Set(float64(w.lastingDifferences(s)))
	}
}

func (w *writer) updateRolloutMetrics(set *argo.Set, status *plan.RolloutStatus) {
	m := w.Metrics
	m.RolloutStep.WithLabelValues(set.Namespace, set.Name).Set(float64(status.Step))
	for _, name := range []string{argo.Waiting, argo.Progressing, argo.Healthy} {
		m.RolloutApplications.WithLabelValues(set.Namespace, set.Name, name).Set(float64(status.Counts[name]))
	}
	if status.LastProgress.IsZero() {
		m.RolloutProgress.DeleteLabelValues(set.Namespace, set.Name)
	} else {
		m.RolloutProgress.WithLabelValues(set.Namespace, set.Name).Set(float64(status.LastProgress.Unix()))
	}
}
