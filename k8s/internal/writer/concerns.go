package writer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inspect"
)

// stuckAfter is how long a rollout may stand still before a person is needed. The chart's alert has the same.
const stuckAfter = time.Hour

// A trouble is the first of some errors of one kind.
type trouble struct {
	desired.Problem
	kind  inspect.ConcernKind
	count int
}

func (t trouble) String() string {
	if t.count > 1 {
		return fmt.Sprintf("%.*s (and %d more)", maxMessageBytes, t.Message, t.count-1)
	}
	return fmt.Sprintf("%.*s", maxMessageBytes, t.Message)
}

// troubles returns the worker's errors, gravest first, and then the writer's.
func (w *writer) troubles(s *setState) (found []trouble) {
	summary := s.ledger.Summary
	if len(summary.Problems) > 0 && summary.Unknown > 0 {
		found = append(found, trouble{summary.Problems[0], inspect.UnknownRowsConcern, summary.ProblemCount})
	} else if len(summary.Problems) > 0 {
		found = append(found, trouble{summary.Problems[0], inspect.ErrorConcern, summary.ProblemCount})
	}
	for _, name := range slices.Sorted(maps.Keys(s.unwritten)) {
		if err := w.whyUnreachable(s, name); err != nil {
			problem := desired.Problem{Reason: argo.UpdateError, Message: err.Error()}
			found = append(found, trouble{problem, inspect.TargetConcern, 1})
		}
	}
	if len(s.failures) > 0 {
		key := slices.MinFunc(slices.Collect(maps.Keys(s.failures)), desired.Key.Compare)
		first := desired.Problem{Reason: s.failures[key].reason, Message: fmt.Sprintf("%s: %v", key, s.failures[key].err)}
		found = append(found, trouble{first, inspect.ErrorConcern, len(s.failures)})
	}
	return found
}

func (w *writer) whyUnreachable(s *setState, name string) error {
	t, namespace := cmp.Or(w.targets[name], &target{}), s.rules.Set.Namespace
	switch err := t.Admits(name, namespace); {
	case err != nil:
		return err
	case t.trouble != nil:
		return fmt.Errorf("the target %s cannot be reached: %w", t.label(), t.trouble)
	case t.lists[namespace] != nil:
		return fmt.Errorf("the Applications in the target %s cannot be read: %w", t.label(), t.lists[namespace])
	}
	return nil
}

var nextSteps = map[inspect.ConcernKind]string{
	inspect.ErrorConcern:       "Mend the cause. The set's other Applications are still written.",
	inspect.UnknownRowsConcern: "Mend the cause. Until then those rows stay as they are, and most deletions wait.",
	inspect.TargetConcern:      "Check the cluster, and the target's Secret. Its writes wait.",
}

// concerns is what `status` shows, and what the set's health and the metric deltaset_needs_person go by.
func (w *writer) concerns(s *setState) (concerns []inspect.Concern) {
	set := s.rules.Set
	add := func(c inspect.Concern) { concerns = append(concerns, c) }
	ofCondition := func(kind string, c inspect.Concern) {
		if condition := argo.FindCondition(s.conditions, kind); condition.Status == "True" {
			c.Message, c.Since = cmp.Or(c.Message, condition.Message), cmp.Or(c.Since, condition.LastTransitionTime.Time)
			add(c)
		}
	}
	if !w.knows(w.targets[""], set.Namespace) {
		err := w.whyUnreachable(s, "")
		return []inspect.Concern{{
			Kind: inspect.TargetConcern, NeedsPerson: err != nil || !w.Inputs.KnowsSets(set.Namespace),
			Message: "its namespace has not been read, so nothing is written there", Next: "If that lasts, find out why:",
			Command: "deltaset doctor",
		}}
	}
	for _, t := range w.troubles(s) {
		ofCondition(argo.ErrorOccurred, inspect.Concern{
			Kind: t.kind, Message: t.String(), NeedsPerson: true, Next: nextSteps[t.kind],
		})
	}
	if hold := s.member().Hold(); hold.Count > 0 {
		add(inspect.Concern{
			Kind: inspect.HoldConcern, Message: hold.Why, Since: hold.Since.Truncate(time.Second), NeedsPerson: true,
			Next: "Mend the cause, or review and release them:", Command: "deltaset approve " + set.Key(),
		})
	}
	ofCondition(argo.Paused, inspect.Concern{
		Kind: inspect.PauseConcern, NeedsPerson: true, Next: "When the set may go on:",
		Command: fmt.Sprintf("kubectl -n %s annotate applicationset %s %s-", set.Namespace, set.Name, argo.PausedAnnotation),
	})
	rollout := inspect.Concern{Kind: inspect.RolloutConcern, Since: s.lastProgress}
	if rollout.NeedsPerson = w.isStuck(s); rollout.NeedsPerson {
		rollout.Next = "It has not moved for an hour. Look at those Applications in Argo CD."
	}
	ofCondition(argo.RolloutProgressing, rollout)
	if waiting := w.whatItWaitsFor(s); waiting != "" {
		add(inspect.Concern{Kind: inspect.WaitConcern, Message: waiting})
	}
	ofCondition(argo.Warning, inspect.Concern{Kind: inspect.WarningConcern})
	return concerns
}

func (w *writer) isStuck(s *setState) bool {
	return !s.lastProgress.IsZero() && w.Clock.Since(s.lastProgress) >= stuckAfter
}

// whatItWaitsFor returns what ends by itself, if anything.
func (w *writer) whatItWaitsFor(s *setState) string {
	set, summary := s.rules.Set, s.ledger.Summary
	switch {
	case set.DeletionTimestamp != nil:
		return "the set is being deleted. " + set.Condition(argo.RolloutProgressing).Message
	case !w.caughtUp || summary.Revision != set.Revision:
		return "its present revision has not been evaluated yet"
	case !summary.Known && summary.Unknown == 0:
		return "some of its rows are being read"
	case summary.Waiting > 0:
		return fmt.Sprint("pull requests whose check has not passed: ", summary.Waiting)
	}
	return ""
}

// healthOf is never Healthy while a person is needed.
func healthOf(conditions []argo.Condition, concerns []inspect.Concern) argo.Health {
	c := argo.FindCondition(conditions, argo.ErrorOccurred)
	urgent := slices.IndexFunc(concerns, func(c inspect.Concern) bool { return c.NeedsPerson })
	switch rollout := argo.FindCondition(conditions, argo.RolloutProgressing); {
	case c.Status == "True":
		return argo.Health{Status: argo.Degraded, Message: c.Message}
	case urgent >= 0 && concerns[urgent].Kind == inspect.PauseConcern:
		return argo.Health{Status: argo.Suspended, Message: concerns[urgent].Message}
	case urgent >= 0:
		return argo.Health{Status: argo.Degraded, Message: concerns[urgent].Message}
	case rollout.Status == "True":
		return argo.Health{Status: argo.Progressing, Message: rollout.Message}
	case c.Type == "":
		return argo.Health{Status: "Unknown", Message: "The set has not been evaluated yet"}
	}
	return argo.Health{Status: argo.Healthy, Message: c.Message}
}

// warn tells those who have only kubectl.
func (w *writer) warn(set *argo.Set, reason, message string) {
	if sets, warns := w.Sets.(Warner); warns && !w.DryRun {
		sets.Warn(set, reason, fmt.Sprintf("%.1000s", w.Inputs.Redactor().Text(message)))
	}
}
