package writer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/plan"
)

const maxMessageBytes = 2000

func sameCondition(a, b argo.Condition) bool {
	a.LastTransitionTime = b.LastTransitionTime
	return a == b
}

// updateConditions leaves Argo CD's three as they are while the set is neither in error nor at rest.
func (w *writer) updateConditions(s *setState, rollout argo.Condition) (atRest bool) {
	set, summary := s.rules.Set, s.ledger.Summary
	paused, current := plan.Paused(&set.ObjectMeta), summary.Revision == set.Revision
	var conditions []argo.Condition
	add := func(kind, status, reason, message string) {
		c := argo.Condition{Type: kind, Status: status, Reason: reason, Message: message}
		c.LastTransitionTime = metav1.NewTime(w.Clock.Now())
		old := argo.FindCondition(s.conditions, kind)
		if old.Status == status {
			c.LastTransitionTime = old.LastTransitionTime
		}
		isTrouble := slices.Contains([]string{argo.ErrorOccurred, argo.DeletionsHeld, argo.Paused, argo.Warning}, kind)
		if isTrouble && status == "True" && !sameCondition(old, c) {
			w.Log.Warn().Str("set", set.Key()).Str("condition", kind).Msgf("%.*s", maxMessageBytes, message)
			if kind != argo.Warning {
				w.warn(set, kind, message)
			}
		}
		conditions = append(conditions, c)
	}
	const upToDate = "All applications have been generated successfully"
	const generated = "Successfully generated parameters for all Applications"
	reason, message := w.firstError(s)
	atRest = current && (summary.Known || summary.Unknown > 0) && (paused || s.writesEndedOrFail())
	switch {
	case current && reason != "":
		add(argo.ErrorOccurred, "True", reason, message)
		add(argo.ResourcesUpToDate, "False", argo.ErrorOccurred, message)
		if summary.Unknown > 0 {
			add(argo.ParametersGenerated, "False", argo.ErrorOccurred, message)
		} else {
			add(argo.ParametersGenerated, "True", argo.ParametersGenerated, generated)
		}
	case atRest:
		add(argo.ErrorOccurred, "False", "ApplicationSetUpToDate", upToDate)
		add(argo.ResourcesUpToDate, "True", "ApplicationSetUpToDate", upToDate)
		add(argo.ParametersGenerated, "True", argo.ParametersGenerated, generated)
	default:
		conditions = slices.DeleteFunc(slices.Clone(s.conditions), func(c argo.Condition) bool {
			return c.Type != argo.ErrorOccurred && c.Type != argo.ResourcesUpToDate && c.Type != argo.ParametersGenerated
		})
	}
	if rollout.Type != "" {
		add(rollout.Type, rollout.Status, rollout.Reason, rollout.Message)
	}
	if hold := s.member().Hold(); hold.Count > 0 {
		words, data := hold.Messages(set)
		add(argo.DeletionsHeld, "True", string(hold.Reason), words)
		add(argo.HeldApplications, "True", string(hold.Reason), data)
	} else if len(hold.Released) > 0 {
		_, data := hold.Messages(set)
		add(argo.HeldApplications, "True", "Released", data)
	}
	if data, lasts := s.member().RecentDeletions(w.Clock.Now()); data != "" {
		add(argo.RecentDeletions, "True", argo.RecentDeletions, data)
		w.statusAfter(s, lasts)
	}
	if paused {
		add(argo.Paused, "True", argo.Paused,
			"Nothing is written or deleted until the annotation "+argo.PausedAnnotation+" is removed")
	}
	warnings := slices.Concat(s.describeNotices(), summary.Warnings)
	if len(warnings) > 0 {
		add(argo.Warning, "True", argo.Warning, fmt.Sprintf("%.*s", maxMessageBytes, strings.Join(warnings, "; ")))
	}
	slices.SortFunc(conditions, func(a, b argo.Condition) int { return strings.Compare(a.Type, b.Type) })
	s.conditions = conditions
	return atRest
}

// describeNotices has a sentence for each notice, with how many Applications it is about, and the first of them.
func (s *setState) describeNotices() (sentences []string) {
	byNotice := map[string][]desired.Key{}
	for key, notice := range s.notices {
		byNotice[notice] = append(byNotice[notice], key)
	}
	for _, notice := range slices.Sorted(maps.Keys(byNotice)) {
		keys := byNotice[notice]
		first := slices.MinFunc(keys, desired.Key.Compare)
		sentences = append(sentences, fmt.Sprintf("%d Applications, such as %s, are %s", len(keys), first, notice))
	}
	return sentences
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

// firstError returns the worker's gravest error or, failing that, the writer's, and says how many more there are.
func (w *writer) firstError(s *setState) (reason, message string) {
	troubles := w.troubles(s)
	if len(troubles) == 0 {
		return "", ""
	}
	for _, other := range troubles[1:] {
		troubles[0].count += other.count
	}
	return troubles[0].Reason, troubles[0].String()
}
