package argo

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	strictjson "sigs.k8s.io/json"
)

// Set is an ApplicationSet. It is never changed after DecodeSet.
type Set struct {
	metav1.ObjectMeta
	Spec   SetSpec
	Status SetStatus

	// Revision changes with whatever affects the rows: the spec, the pull request policy, and MetadataFaults.
	Revision string
	// Unreadable lists the parts of the spec that deltaset does not understand.
	Unreadable []FieldError
}

// SetSpec is an ApplicationSet's spec.
type SetSpec struct {
	GoTemplate           bool        `json:"goTemplate,omitempty"`
	GoTemplateOptions    []string    `json:"goTemplateOptions,omitempty"`
	Generators           []Generator `json:"generators"`
	Template             Application `json:"template"`
	TemplatePatch        *string     `json:"templatePatch,omitempty"`
	ApplyNestedSelectors bool        `json:"applyNestedSelectors,omitempty"`
	SyncPolicy           struct {
		PreserveResourcesOnDeletion bool    `json:"preserveResourcesOnDeletion,omitempty"`
		ApplicationsSync            *string `json:"applicationsSync,omitempty"`
	} `json:"syncPolicy,omitzero"`
	Strategy        Strategy `json:"strategy,omitzero"`
	PreservedFields struct {
		Annotations []string `json:"annotations,omitempty"`
		Labels      []string `json:"labels,omitempty"`
	} `json:"preservedFields,omitzero"`
	IgnoreApplicationDifferences []IgnoreRule `json:"ignoreApplicationDifferences,omitempty"`
}

// IgnoreRule selects fields that keep their live values, in one Application or in all.
type IgnoreRule struct {
	Name              string   `json:"name,omitempty"`
	JSONPointers      []string `json:"jsonPointers,omitempty"`
	JQPathExpressions []string `json:"jqPathExpressions,omitempty"`
}

// SetStatus is the part of a set's status that deltaset keeps.
type SetStatus struct {
	Conditions        []Condition    `json:"conditions"`
	Resources         []Resource     `json:"resources"`
	ResourcesCount    int            `json:"resourcesCount"`
	ApplicationStatus []RolloutEntry `json:"applicationStatus"`
	Health            Health         `json:"health,omitzero"`
}

// Condition is one of a set's conditions.
type Condition struct {
	Type               string      `json:"type"`
	Status             string      `json:"status"`
	Reason             string      `json:"reason"`
	Message            string      `json:"message"`
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitzero"`
}

// Resource is an Application as its set's status lists it.
type Resource struct {
	Group     string `json:"group,omitempty"`
	Version   string `json:"version,omitempty"`
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	Status    string `json:"status,omitempty"`
	Health    Health `json:"health"`
}

// Degraded is the health of what needs a person, and Suspended that of a paused set.
const (
	Degraded  = "Degraded"
	Suspended = "Suspended"
)

// Health is the health of an Application or a set.
type Health struct {
	Status  string `json:"status,omitempty"`
	Message string `json:"message,omitempty"`
}

// A FieldError is a fault in one field of a set, named by its path, as in spec.generators[0].git.
type FieldError struct{ Field, Message string }

func (e FieldError) Error() string { return e.Field + ": " + e.Message }

var typeMismatch = regexp.MustCompile(`^json: cannot unmarshal (\S+) into Go struct field \w*\.?(\S+) of type (.*)`)

// DecodeSet reads an ApplicationSet from JSON. A fault in the spec is no error here: the set is
// returned with Unreadable filled in, so that the fault can be shown in its status.
func DecodeSet(data []byte) (*Set, error) {
	var object struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     JSON              `json:"spec"`
		Status   SetStatus         `json:"status"`
	}
	if err := json.Unmarshal(data, &object); err != nil {
		return nil, err
	}
	set := &Set{ObjectMeta: object.Metadata, Status: object.Status}
	set.ManagedFields = nil
	affectsRows := fmt.Appendf(nil, "%s\n%s", object.Spec.Raw, set.Annotations[PullRequestsAnnotation])
	if set.Reports() && set.Annotations[PullRequestsAnnotation] != "" { // its paths are then read for more pull requests
		affectsRows = append(affectsRows, "\nreports"...)
	}
	for _, fault := range set.MetadataFaults() {
		affectsRows = fmt.Appendf(affectsRows, "\n%v", fault)
	}
	set.Revision = fmt.Sprintf("%.8x", sha256.Sum256(affectsRows))
	spec, _ := object.Spec.MarshalJSON()
	unknown, err := strictjson.UnmarshalStrict(spec, &set.Spec, strictjson.DisallowUnknownFields)
	if err != nil {
		set.Unreadable = append(set.Unreadable, wrongType(err))
	}
	for _, field := range unknown {
		named, _ := errors.AsType[strictjson.FieldError](field) // strict errors always name their field
		set.Unreadable = append(set.Unreadable, FieldError{
			Field:   "spec." + named.FieldPath(),
			Message: "unknown field; correct its spelling or remove it (deltaset knows the fields of Argo CD 3.5.1)",
		})
	}
	return set, nil
}

// embeddedType is a step in the decoder's path that is no field, which its capital shows.
var embeddedType = regexp.MustCompile(`\b[A-Z]\w*\.`)

func wrongType(err error) FieldError {
	match := typeMismatch.FindStringSubmatch(err.Error())
	if match == nil {
		return FieldError{"spec", err.Error()}
	}
	field := embeddedType.ReplaceAllString(match[2], "")
	wanted := "an object"
	switch goType := match[3]; {
	case goType == "string":
		wanted = "a string; put the value in quotes"
	case goType == "bool":
		wanted = "true or false; use templatePatch to template it"
	case strings.HasPrefix(goType, "int"):
		wanted = "a whole number; use templatePatch to template it"
	case strings.HasPrefix(goType, "[]"):
		wanted = "a list"
	}
	return FieldError{"spec." + field, fmt.Sprintf("found %s, want %s", match[1], wanted)}
}

// Key names the set within its cluster.
func (s *Set) Key() string { return s.Namespace + "/" + s.Name }

// Condition returns the set's condition of that type, or the zero Condition.
func (s *Set) Condition(kind string) Condition { return FindCondition(s.Status.Conditions, kind) }

// FindCondition returns the condition of that type, or the zero Condition.
func FindCondition(conditions []Condition, kind string) Condition {
	for _, c := range conditions {
		if c.Type == kind {
			return c
		}
	}
	return Condition{}
}
