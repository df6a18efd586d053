package argo

import (
	"fmt"
	"math"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

// Strategy says in which order a set's Applications are synced and deleted.
type Strategy struct {
	Type        string `json:"type,omitempty"`
	RollingSync *struct {
		Steps []Step `json:"steps,omitempty"`
	} `json:"rollingSync,omitempty"`
	DeletionOrder string `json:"deletionOrder,omitempty"`
}

// A Step is the Applications that are synced together.
type Step struct {
	MatchExpressions []matchExpression   `json:"matchExpressions,omitempty"`
	MaxUpdate        *intstr.IntOrString `json:"maxUpdate,omitempty"`
}

type matchExpression struct {
	Key      string   `json:"key,omitempty"`
	Operator string   `json:"operator,omitempty"`
	Values   []string `json:"values,omitempty"`
}

// NoStep is the step of an Application that none fits. The others count from 1.
const NoStep = -1

// Rolls reports whether the strategy is RollingSync, be it without steps.
func (s Strategy) Rolls() bool { return s.Type == "RollingSync" && s.RollingSync != nil }

// Steps returns none unless the strategy Rolls.
func (s Strategy) Steps() []Step {
	if !s.Rolls() {
		return nil
	}
	return s.RollingSync.Steps
}

// DeletesInReverse reports whether a deleted set's Applications go last step first.
func (s Strategy) DeletesInReverse() bool {
	return len(s.Steps()) > 0 && strings.EqualFold(s.DeletionOrder, "Reverse")
}

// StepOf returns the first step that fits an Application's labels, or NoStep.
func (s Strategy) StepOf(labels map[string]string) int {
	for i, step := range s.Steps() {
		if !slices.ContainsFunc(step.MatchExpressions, func(e matchExpression) bool { return !e.fits(labels) }) {
			return i + 1
		}
	}
	return NoStep
}

func (e matchExpression) fits(labels map[string]string) bool {
	value, has := labels[e.Key]
	switch listed := has && slices.Contains(e.Values, value); e.Operator {
	case "In":
		return listed
	case "NotIn":
		return !listed
	}
	return !has
}

// Limit returns how many of a step's Applications may be under way at a time.
func (s Step) Limit(applications int) int {
	if s.MaxUpdate == nil {
		return math.MaxInt
	}
	limit, _ := intstr.GetScaledValueFromIntOrPercent(s.MaxUpdate, applications, false) // Warnings has the error
	if s.MaxUpdate.Type == intstr.String && s.MaxUpdate.StrVal != "0%" {
		return max(limit, 1)
	}
	return limit
}

// Warnings lists what Argo CD accepts in the steps, though it is hardly meant.
func (s Strategy) Warnings() (warnings []FieldError) {
	for i, step := range s.Steps() {
		warn := func(field, format string, args ...any) {
			field = fmt.Sprintf("spec.strategy.rollingSync.steps[%d].%s", i, field)
			warnings = append(warnings, FieldError{field, fmt.Sprintf(format, args...)})
		}
		for j, e := range step.MatchExpressions {
			if e.Operator != "In" && e.Operator != "NotIn" {
				warn(fmt.Sprintf("matchExpressions[%d].operator", j),
					"%q is unknown, and fits only Applications without the label %q; use In or NotIn", e.Operator, e.Key)
			}
		}
		if step.MaxUpdate == nil {
			continue
		}
		if limit, err := intstr.GetScaledValueFromIntOrPercent(step.MaxUpdate, 100, false); err != nil || limit < 0 {
			warn("maxUpdate", "%q counts as %d; use a whole number without quotes, or a percentage such as 25%%",
				step.MaxUpdate, max(step.Limit(0), 0))
		}
	}
	return warnings
}

// A RolloutEntry is one Application in a set's status.applicationStatus.
type RolloutEntry struct {
	Application        string      `json:"application"`
	Step               string      `json:"step"`
	Status             string      `json:"status"`
	Message            string      `json:"message"`
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitzero"`
	TargetRevisions    []string    `json:"targetRevisions"`
}

// Statuses of a RolloutEntry. The last two are also an Application's health.
const (
	Waiting     = "Waiting"
	Pending     = "Pending"
	Progressing = "Progressing"
	Healthy     = "Healthy"
)

// SyncsAutomatically reports whether automated sync is on.
func (s Spec) SyncsAutomatically() bool {
	return s.SyncPolicy != nil && s.SyncPolicy.Automated != nil && ptr.Deref(s.SyncPolicy.Automated.Enabled, true)
}

// WithoutAutomatedSync turns automated sync off, and reports whether it pruned. It changes nothing that s points to.
func (s Spec) WithoutAutomatedSync() (_ Spec, pruned bool) {
	if s.SyncPolicy == nil || s.SyncPolicy.Automated == nil {
		return s, false
	}
	pruned = s.SyncsAutomatically() && ptr.Deref(s.SyncPolicy.Automated.Prune, false)
	s.SyncPolicy = new(*s.SyncPolicy)
	s.SyncPolicy.Automated = new(*s.SyncPolicy.Automated)
	s.SyncPolicy.Automated.Enabled = new(false)
	return s, pruned
}
