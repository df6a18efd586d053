package k8s

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
)

type statusState struct {
	reviewDue bool
	// conditions are those of the last review.
	conditions []argo.Condition
	// resourcesStale says that Applications came, went or changed their health since resourcesAt.
	resourcesStale bool
	resourcesAt    time.Time
	commentedAt    time.Time
	shownLabels    []string
}

const (
	maxMessageBytes = 2000
	// During a bulk change, the list of resources is written only this often.
	busyResourcesInterval = 30 * time.Second
)

// statusPatch returns the patch, if any, that brings a set's status up to date.
func (w *writer) statusPatch(s *setState) []byte {
	set := s.set()
	if set.DeletionTimestamp != nil {
		return nil
	}
	if s.resourcesAt.IsZero() {
		s.conditions, s.resourcesAt = set.Status.Conditions, time.Now()
	}
	status := map[string]any{}
	conditions, atRest := w.conditions(s)
	w.logChanges(s, conditions)
	if s.conditions = conditions; !slices.EqualFunc(conditions, set.Status.Conditions, sameCondition) {
		status["conditions"], status["health"] = conditions, healthOf(conditions)
	}
	if s.resourcesStale {
		// Each write makes the API server and every watcher go through the whole list.
		pause := time.Duration(min(len(s.ledger.Entries), 5000)) * 2 * time.Millisecond
		if !atRest {
			pause = busyResourcesInterval
		}
		if left := pause - time.Since(s.resourcesAt); left > 0 && (len(status) == 0 || !atRest) {
			w.reviews.AddAfter(s.uid, left)
		} else {
			s.resourcesStale, s.resourcesAt = false, time.Now()
			if resources, count := w.resources(s); count != set.Status.ResourcesCount || !slices.Equal(resources, set.Status.Resources) {
				status["resources"], status["resourcesCount"] = resources, count
			}
		}
	}
	if len(status) == 0 {
		return nil
	}
	patch, _ := json.Marshal(map[string]any{"metadata": map[string]any{"uid": set.UID}, "status": status})
	return patch
}

func sameCondition(a, b argo.Condition) bool {
	a.LastTransitionTime = b.LastTransitionTime
	return a == b
}

func (w *writer) logChanges(s *setState, conditions []argo.Condition) {
	for _, c := range conditions {
		isNews := c.Status == "True" && c.Type != argo.ParametersGenerated && c.Type != argo.ResourcesUpToDate
		if isNews && !slices.ContainsFunc(s.conditions, func(old argo.Condition) bool { return sameCondition(old, c) }) {
			w.Log.Warn().Str("set", s.set().Key()).Str("condition", c.Type).Msgf("%.*s", maxMessageBytes, c.Message)
		}
	}
}

func (w *writer) resources(s *setState) (resources []argo.Resource, count int) {
	set := s.set()
	owned := w.targets[""].owned[objectName{set.Namespace, set.Name}]
	for _, name := range slices.Sorted(maps.Keys(owned)) {
		if w.MaxResources > 0 && len(resources) == w.MaxResources {
			break
		}
		resources = append(resources, argo.Resource{
			Group: argo.Group, Version: "v1alpha1", Kind: argo.KindApplication, Namespace: set.Namespace, Name: name,
			Status: owned[name].Status.Sync.Status, Health: argo.Health{Status: owned[name].Status.Health.Status},
		})
	}
	return resources, len(owned)
}

// conditions returns a set's conditions. While it is neither in error nor at rest, Argo CD's three stay as they are.
func (w *writer) conditions(s *setState) (conditions []argo.Condition, atRest bool) {
	set, summary := s.set(), s.ledger.Summary
	paused, current := plan.Paused(&set.ObjectMeta), summary.Revision == set.Revision
	add := func(kind string, holds bool, reason, message string) {
		c := argo.Condition{Type: kind, Status: "False", Reason: reason, Message: message, LastTransitionTime: metav1.Now()}
		if holds {
			c.Status = "True"
		}
		if i := slices.IndexFunc(s.conditions, func(old argo.Condition) bool { return old.Type == kind && old.Status == c.Status }); i >= 0 {
			c.LastTransitionTime = s.conditions[i].LastTransitionTime
		}
		conditions = append(conditions, c)
	}
	const upToDate, generated = "All applications have been generated successfully", "Successfully generated parameters for all Applications"
	reason, message := w.firstError(s)
	atRest = current && (summary.Known || summary.Unknown > 0) && (paused || s.writesEndedOrFail())
	switch {
	case current && reason != "":
		add(argo.ErrorOccurred, true, reason, message)
		add(argo.ResourcesUpToDate, false, argo.ErrorOccurred, message)
		if summary.Unknown > 0 {
			add(argo.ParametersGenerated, false, argo.ErrorOccurred, message)
		} else {
			add(argo.ParametersGenerated, true, argo.ParametersGenerated, generated)
		}
	case atRest:
		add(argo.ErrorOccurred, false, "ApplicationSetUpToDate", upToDate)
		add(argo.ResourcesUpToDate, true, "ApplicationSetUpToDate", upToDate)
		add(argo.ParametersGenerated, true, argo.ParametersGenerated, generated)
	default:
		conditions = slices.DeleteFunc(slices.Clone(s.conditions), func(c argo.Condition) bool {
			return c.Type != argo.ErrorOccurred && c.Type != argo.ResourcesUpToDate && c.Type != argo.ParametersGenerated
		})
	}
	if hold := s.ledger.Hold(set); hold.Count > 0 {
		add(argo.DeletionsHeld, true, hold.Reason, hold.Message)
	}
	if paused {
		add(argo.Paused, true, argo.Paused, "Nothing is written or deleted until the annotation "+argo.PausedAnnotation+" is removed")
	}
	warnings := summary.Warnings
	if value, given := set.Annotations[argo.ReportAnnotation]; given && value != "comment" {
		warnings = append(slices.Clip(warnings), fmt.Sprintf("%s: %.50q is unknown; use comment", argo.ReportAnnotation, value))
	}
	if len(warnings) > 0 {
		add(argo.Warning, true, argo.Warning, fmt.Sprintf("%.*s", maxMessageBytes, strings.Join(warnings, "; ")))
	}
	slices.SortFunc(conditions, func(a, b argo.Condition) int { return strings.Compare(a.Type, b.Type) })
	return conditions, atRest
}

// firstError returns the worker's gravest error or, failing that, the writer's, and says how many more there are.
func (w *writer) firstError(s *setState) (reason, message string) {
	problems, count := slices.Clip(s.ledger.Summary.Problems), s.ledger.Summary.ProblemCount+len(s.failures)
	for _, name := range slices.Sorted(maps.Keys(s.unwritten)) {
		t := w.targets[name]
		if t == nil {
			t = &target{}
		}
		err := t.admits(name, s.set().Namespace)
		if err == nil && t.trouble != nil {
			err = fmt.Errorf("the target %s cannot be reached: %w", t.label(), t.trouble)
		}
		if err != nil {
			problems, count = append(problems, desired.Problem{Reason: argo.UpdateError, Message: err.Error()}), count+1
		}
	}
	if len(s.failures) > 0 {
		key := slices.MinFunc(slices.Collect(maps.Keys(s.failures)), func(a, b desired.Key) int { return strings.Compare(a.String(), b.String()) })
		problems = append(problems, desired.Problem{Reason: s.failures[key].reason, Message: fmt.Sprintf("%s: %v", key, s.failures[key].err)})
	}
	if len(problems) == 0 {
		return "", ""
	}
	if message = fmt.Sprintf("%.*s", maxMessageBytes, problems[0].Message); count > 1 {
		message += fmt.Sprintf(" (and %d more)", count-1)
	}
	return problems[0].Reason, message
}

func healthOf(conditions []argo.Condition) argo.Health {
	for _, c := range conditions {
		if c.Type == argo.ErrorOccurred && c.Status == "True" {
			return argo.Health{Status: "Degraded", Message: c.Message}
		} else if c.Type == argo.ErrorOccurred {
			return argo.Health{Status: "Healthy", Message: c.Message}
		}
	}
	return argo.Health{Status: "Unknown", Message: "The set has not been evaluated yet"}
}
