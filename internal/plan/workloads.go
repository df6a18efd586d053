package plan

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
)

// Resources names what an Application's status lists, as KIND.GROUP/NAMESPACE/NAME, with a space between two.
// Every Application is held in memory, so it is one string.
type Resources string

// SomeResources stands for those of an Application whose status cannot be seen.
const SomeResources Resources = "?"

// UnmarshalJSON reads status.resources, or the string that Resources is encoded as.
func (r *Resources) UnmarshalJSON(data []byte) error {
	var listed []struct{ Group, Kind, Namespace, Name string }
	if json.Unmarshal(data, &listed) != nil {
		*r = SomeResources
		_ = json.Unmarshal(data, (*string)(r)) // anything else stays unknown
		return nil
	}
	names := make([]string, len(listed))
	for i, resource := range listed {
		kind := strings.TrimSuffix(resource.Kind+"."+resource.Group, ".")
		names[i] = kind + "/" + strings.TrimPrefix(resource.Namespace+"/"+resource.Name, "/")
	}
	*r = Resources(strings.Join(names, " "))
	return nil
}

func (r Resources) all() iter.Seq[string] { return strings.FieldsSeq(string(r)) }

// Argo CD's finalizers. Each may be followed by a slash and more.
var hookFinalizers = []string{"pre-delete-finalizer.argocd.argoproj.io", "post-delete-finalizer.argocd.argoproj.io"}

func isHookFinalizer(finalizer string) bool {
	name, _, _ := strings.Cut(finalizer, "/")
	return slices.Contains(hookFinalizers, name)
}

func isResourcesFinalizer(finalizer string) bool {
	name, _, _ := strings.Cut(finalizer, "/")
	return name == argo.ResourcesFinalizer
}

// hasWorkloads reports whether deleting the Application would delete something.
func (l *Live) hasWorkloads() bool {
	return l.Status.Resources != "" && slices.ContainsFunc(l.Finalizers, isResourcesFinalizer)
}

// KeepWorkloads returns the patch, if any, after which deleting an Application deletes nothing else and runs no hook.
func KeepWorkloads(live *Live) []byte {
	return withoutFinalizers(live, func(name string) bool { return isResourcesFinalizer(name) || isHookFinalizer(name) })
}

// BeforeDelete returns the patch, if any, without which deleting an Application would hang:
// Argo CD cannot clean up in a cluster that it no longer knows.
func BeforeDelete(live *Live, registry *argo.Registry) []byte {
	var spec struct{ Destination argo.Destination }
	if json.Unmarshal(live.Spec.Raw, &spec) != nil || registry.CheckDestination(spec.Destination) == nil {
		return nil
	}
	return withoutFinalizers(live, func(name string) bool { return name == argo.ResourcesFinalizer })
}

func withoutFinalizers(live *Live, unwanted func(string) bool) []byte {
	if !slices.ContainsFunc(live.Finalizers, unwanted) {
		return nil
	}
	return MetadataPatch(&live.ObjectMeta, "finalizers", slices.DeleteFunc(slices.Clone(live.Finalizers), unwanted))
}
