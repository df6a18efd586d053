package workspace

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/manifest"
)

// sides returns the objects of each side of a comparison between files.
func (o *Options) sides() (sides [][]manifest.Object) {
	for _, paths := range o.invocation().sides {
		// An entry may be URL=DIR, and a side that names only such has the same files. Open reports any other error.
		if objects, err := o.load(paths); err == nil || len(objects) > 0 {
			sides = append(sides, objects)
		}
	}
	return sides
}

func isSet(object manifest.Object) bool { return object.GetKind() == argo.KindSet }

func isKnownClusters(object manifest.Object) bool {
	return object.GetKind() == inputs.KindKnownClusters
}

func isClusterSecret(object manifest.Object) bool {
	return object.GetKind() == inputs.KindSecret && object.GetLabels()[argo.SecretTypeLabel] == "cluster"
}

func isClusters(object manifest.Object) bool {
	return isKnownClusters(object) || isClusterSecret(object)
}

func isParameters(object manifest.Object) bool {
	return object.GetKind() == inputs.KindConfigMap && object.GetName() == inputs.ParametersMap
}

func only(objects []manifest.Object, keep func(manifest.Object) bool) []manifest.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(object manifest.Object) bool { return !keep(object) })
}

// borrow adds to the objects what only the other side says of the installation. The known clusters stand for the
// cluster, so a side's own cluster Secrets are read over them.
func (w *Workspace) borrow() {
	all := slices.Concat(w.sides()...)
	take := func(what string, is func(manifest.Object) bool) {
		if others := only(all, is); len(others) > 0 && !slices.ContainsFunc(w.Objects, is) {
			w.say("note: the %s in %s serve both sides, since the other has none", what, others[0].File)
			w.Objects = append(w.Objects, others...)
		}
	}
	take("settings", isParameters)
	if !slices.ContainsFunc(w.Objects, isSet) {
		return
	}
	take("clusters", isKnownClusters)
	if !slices.ContainsFunc(w.Objects, isKnownClusters) {
		take("clusters", isClusterSecret)
	}
}

// warnOfHiddenRemovals names the cluster Secrets whose absence from this side the known clusters make up for.
func (w *Workspace) warnOfHiddenRemovals() {
	for _, secret := range only(slices.Concat(w.sides()...), isClusterSecret) {
		name := secret.GetName()
		listed := slices.ContainsFunc(w.Store.Registry().Clusters, func(c argo.Cluster) bool { return c.Secret == name })
		if listed && w.Store.Secret(w.Store.Namespace, name) == nil {
			w.say("warning: the cluster Secret %s is on one side only, but the other side's %s list it, so it counts on "+
				"both; to see its removal, take it out of that list", name, inputs.KindKnownClusters)
		}
	}
}

// isUnchanged reports whether a set, and whatever files give it, is the same on both sides of the comparison.
func (w *Workspace) isUnchanged(set *argo.Set) bool {
	sides := w.sides()
	if len(sides) == 0 {
		live := w.inCluster[set.Key()]
		hasOtherClusters := usesClusters(set.Spec.Generators) && slices.ContainsFunc(w.Objects, isClusterSecret)
		return live != nil && live.Revision == set.Revision && !hasOtherClusters
	}
	isThisSet := func(object manifest.Object) bool {
		namespace := cmp.Or(object.GetNamespace(), w.Store.Namespace)
		return isSet(object) && object.GetName() == set.Name && namespace == set.Namespace
	}
	for _, side := range sides {
		sets, clusters := only(side, isThisSet), only(side, isClusters)
		if len(sets) == 0 {
			return false
		}
		encoded, _ := sets[0].MarshalJSON() // it was decoded from JSON
		other, err := argo.DecodeSet(encoded)
		sameClusters := len(clusters) == 0 || slices.EqualFunc(clusters, only(w.Objects, isClusters), sameContent)
		if err != nil || other.Revision != set.Revision || usesClusters(set.Spec.Generators) && !sameClusters {
			return false
		}
	}
	return true
}

// sameContent overlooks the namespace, which only the objects of a side that has been opened are sure to have.
func sameContent(a, b manifest.Object) bool {
	first, second := a.DeepCopy(), b.DeepCopy()
	second.SetNamespace(first.GetNamespace())
	return reflect.DeepEqual(first, second)
}
