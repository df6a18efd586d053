// Package plan decides what to write and what to delete. It reads and writes nothing, and is told the time.
package plan

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
)

// Live is an Application as a cluster holds it, less what deltaset has no use for. It is not changed once shared.
type Live struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              Spec `json:"spec"`
	Status            struct {
		Sync struct {
			Status string `json:"status,omitempty"`
		} `json:"sync"`
		Health struct {
			Status string `json:"status,omitempty"`
		} `json:"health"`
		Resources Resources `json:"resources,omitempty"`
	} `json:"status,omitzero"`
	progress progress
}

// SameButStatus reports whether two versions of an Application call for the same action.
func (l *Live) SameButStatus(other *Live) bool {
	return l.UID == other.UID && bytes.Equal(l.Spec.Raw, other.Spec.Raw) && l.Terminating() == other.Terminating() &&
		maps.Equal(l.Labels, other.Labels) && maps.Equal(l.Annotations, other.Annotations) &&
		slices.Equal(l.Finalizers, other.Finalizers) && reflect.DeepEqual(l.OwnerReferences, other.OwnerReferences)
}

// Terminating reports whether the Application is being deleted.
func (l *Live) Terminating() bool { return l.DeletionTimestamp != nil }

// Paused reports whether a set or an Application is paused.
func Paused(meta *metav1.ObjectMeta) bool { return isOn(meta.Annotations[argo.PausedAnnotation]) }

// IsProtected reports whether a set or an Application is protected.
func IsProtected(meta *metav1.ObjectMeta) bool {
	return isOn(meta.Annotations[argo.ProtectedAnnotation])
}

// isOn takes a misspelt value for "true", since that is the safe side.
func isOn(value string) bool { return value != "" && value != "false" }

// Ownership is how a place marks a set's Applications. In the set's own cluster it is empty, and they have Argo CD's
// controller reference and nothing else. In a target they have labels, and it is the name of this installation there.
type Ownership string

// Owner returns the SetName of the set that owns an Application, or "". other says that somebody else owns it.
func (o Ownership) Owner(live *Live) (setName string, other bool) {
	controller := metav1.GetControllerOfNoCopy(live)
	switch {
	case o == "" && controller != nil && controller.APIVersion == argo.APIVersion && controller.Kind == argo.KindSet:
		return controller.Name, false
	case o != "" && controller == nil && live.Labels[argo.HubLabel] == string(o):
		return live.Labels[argo.SetLabel], false
	}
	return "", controller != nil || live.Labels[argo.HubLabel] != ""
}

// SetName is what a set's Applications carry of its name. Ownership goes by name, not by UID.
func (o Ownership) SetName(set *argo.Set) string { return o.carried(set.Name) }

func (o Ownership) carried(setName string) string {
	const longestLabel = 63
	if o == "" || len(setName) <= longestLabel {
		return setName
	}
	return fmt.Sprintf("%.46s-%.8x", setName, sha256.Sum256([]byte(setName)))
}

// Owns reports whether an Application, which may be nil, belongs to a set.
func (o Ownership) Owns(set *argo.Set, live *Live) bool {
	if live == nil {
		return false
	}
	owner, _ := o.Owner(live)
	return owner == o.SetName(set)
}

// OwnerReference is Argo CD's controller reference to a set.
func OwnerReference(set *argo.Set) metav1.OwnerReference {
	return metav1.OwnerReference{
		APIVersion: argo.APIVersion, Kind: argo.KindSet, Name: set.Name, UID: set.UID,
		Controller: new(true), BlockOwnerDeletion: new(true),
	}
}

func refersTo(set string) func(metav1.OwnerReference) bool {
	return func(ref metav1.OwnerReference) bool { return ref.Kind == argo.KindSet && ref.Name == set }
}

// Disown returns the patch that lets an Application outlive its set.
func (o Ownership) Disown(set *argo.Set, live *Live) []byte {
	if o != "" {
		return MetadataPatch(&live.ObjectMeta, "labels", map[string]any{argo.SetLabel: nil, argo.HubLabel: nil})
	}
	others := slices.DeleteFunc(slices.Clone(live.OwnerReferences), refersTo(set.Name))
	return MetadataPatch(&live.ObjectMeta, "ownerReferences", others)
}

// MetadataPatch returns a merge patch of one field that holds only for the version of the object that was seen.
func MetadataPatch(seen *metav1.ObjectMeta, field string, value any) []byte {
	metadata := map[string]any{"uid": seen.UID, "resourceVersion": seen.ResourceVersion, field: value}
	patch, _ := json.Marshal(map[string]any{"metadata": metadata})
	return patch
}
