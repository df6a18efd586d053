// Package files stands in for a cluster: sets and their inputs come from manifests, and Applications go to a folder.
package files

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/manifest"
)

const pollInterval = time.Second

var readKinds = []string{
	argo.KindSet, argo.KindProject, inputs.KindSecret, inputs.KindConfigMap, inputs.KindKnownClusters,
}

// Inputs is the objects of some manifests.
type Inputs struct {
	Store *inputs.Store

	mu      sync.Mutex
	objects map[inputs.Ref]manifest.Object
}

// GuessNamespace returns Argo CD's namespace: that of its known clusters, the one that all its objects name,
// or else argocd.
func GuessNamespace(objects []manifest.Object) string {
	var named []string
	for _, object := range objects {
		kind, namespace := object.GetKind(), object.GetNamespace()
		if kind == inputs.KindKnownClusters && namespace != "" {
			return namespace
		}
		isArgos := kind == argo.KindSet || kind == argo.KindProject || object.GetLabels()[argo.SecretTypeLabel] != ""
		if isArgos && namespace != "" && !slices.Contains(named, namespace) {
			named = append(named, namespace)
		}
	}
	if len(named) == 1 {
		return named[0]
	}
	return "argocd"
}

// Replace makes the store hold these objects in place of those of the call before. On an error, no object is removed.
func (in *Inputs) Replace(objects []manifest.Object) error {
	in.mu.Lock()
	previous := in.objects
	in.mu.Unlock()
	current, err := in.index(objects)
	if err != nil {
		return err
	}
	in.mu.Lock()
	in.objects = current
	in.mu.Unlock()
	// The sets come last, so that they find what they refer to.
	for _, sets := range []bool{false, true} {
		for ref, object := range current {
			old, had := previous[ref]
			if (ref.Kind == argo.KindSet) != sets || had && reflect.DeepEqual(old.Object, object.Object) {
				continue
			}
			if putErr := in.Store.Put(object.Unstructured); putErr != nil {
				err = errors.Join(err, fmt.Errorf("%s:%d: %w", object.File, object.Line("metadata"), putErr))
			}
		}
	}
	for ref := range previous {
		if _, still := current[ref]; !still {
			in.Store.Delete(ref)
		}
	}
	return err
}

func (in *Inputs) index(objects []manifest.Object) (map[inputs.Ref]manifest.Object, error) {
	byRef := map[inputs.Ref]manifest.Object{}
	for _, object := range objects {
		object.SetNamespace(cmp.Or(object.GetNamespace(), in.Store.Namespace))
		if object.GetKind() == inputs.KindKnownClusters { // there is one, and it holds under any --namespace
			object.SetNamespace(in.Store.Namespace)
			object.SetName(inputs.KnownClustersName)
		}
		ref := inputs.RefOf(object.Unstructured)
		if ref.Kind == argo.KindSet {
			// What `kubectl get` adds belongs to another life of the set.
			delete(object.Object, "status")
			object.SetGeneration(0)
			object.SetDeletionTimestamp(nil)
			object.SetUID(types.UID(fmt.Sprintf("%.16x", sha256.Sum256([]byte(ref.Namespace+"/"+ref.Name)))))
		}
		other, twice := byRef[ref]
		isRead := slices.Contains(readKinds, ref.Kind)
		switch {
		case ref.Kind == argo.KindSet && ref.Name == "":
			return nil, fmt.Errorf("%s:%d: the ApplicationSet has no metadata.name; add one",
				object.File, object.Line("metadata"))
		case twice && isRead && !reflect.DeepEqual(other.Object, object.Object):
			return nil, fmt.Errorf("%s:%d: %s %s is also defined, differently, at %s:%d; keep one",
				object.File, object.Line("metadata.name"), ref.Kind, ref.Name, other.File, other.Line("metadata.name"))
		}
		byRef[ref] = object
	}
	return byRef, nil
}

// Follow reads a folder again every second until ctx ends. While any file is broken, the last good state stays.
// after is called once the same sets have been read twice running, since a save can hide one for a moment.
func (in *Inputs) Follow(ctx context.Context, dir string, log zerolog.Logger, after func()) {
	var lastErr, lastNames string
	for clock.Sleep(ctx, nil, pollInterval) {
		objects, err := manifest.Load([]string{dir}, io.MultiReader())
		var names strings.Builder
		for _, object := range objects {
			fmt.Fprintln(&names, inputs.RefOf(object.Unstructured))
		}
		steady := names.String() == lastNames
		lastNames = names.String()
		if err == nil && steady {
			if err = in.Replace(objects); err == nil {
				after()
			}
		}
		if err != nil && err.Error() != lastErr {
			log.Error().Err(err).Msg("keeping the sets as they were until this is mended")
		}
		lastErr = fmt.Sprint(err)
	}
}

// List returns the objects of a resource in Argo CD's namespace.
func (in *Inputs) List(_ context.Context, of schema.GroupVersionResource) ([]*unstructured.Unstructured, error) {
	var found []*unstructured.Unstructured
	in.mu.Lock()
	defer in.mu.Unlock()
	for ref, object := range in.objects {
		plural, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
		if plural == of && ref.Namespace == in.Store.Namespace {
			found = append(found, object.Unstructured)
		}
	}
	slices.SortFunc(found, func(a, b *unstructured.Unstructured) int { return strings.Compare(a.GetName(), b.GetName()) })
	return found, nil
}

// Metadata returns a set's metadata as it was last read.
func (in *Inputs) Metadata(_ context.Context, set *argo.Set) (*metav1.ObjectMeta, error) {
	current := in.Store.Set(set.Namespace, set.Name)
	if current == nil || current.Revision != set.Revision {
		return nil, apierrors.NewNotFound(schema.GroupResource{Resource: "applicationsets"}, set.Name)
	}
	return &current.ObjectMeta, nil
}

// Patch leaves the user's files alone. The writer logs what the status would show.
func (*Inputs) Patch(context.Context, *argo.Set, []byte, ...string) error { return nil }

// Event does nothing. The writer logs every write.
func (*Inputs) Event(*argo.Set, string, string) {}
