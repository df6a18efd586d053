package kubetest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"
)

var (
	// A test's own context ends before its cleanups, which use these methods too.
	background    = context.Background()
	createOptions = metav1.CreateOptions{FieldManager: "kubetest"}
	patchOptions  = metav1.PatchOptions{FieldManager: "kubetest"}
)

// Namespace creates a namespace that holds only the AppProject "default".
func (c *Cluster) Namespace(t testing.TB) string {
	t.Helper()
	name := "test-" + rand.String(10)
	c.Apply(t, name, `
apiVersion: v1
kind: Namespace
metadata: {name: `+name+`}
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: default}
spec: {}`)
	return name
}

// Apply creates each object of a YAML stream, or merge-patches it if it exists.
// A namespace other than "" replaces the objects' own.
func (c *Cluster) Apply(t testing.TB, namespace, documents string) {
	t.Helper()
	require.NoError(t, c.applyYAML(namespace, documents))
}

// ApplyObjects is Apply for decoded objects, which it leaves unchanged.
func (c *Cluster) ApplyObjects(t testing.TB, namespace string, objects ...map[string]any) {
	t.Helper()
	for _, object := range objects {
		document, err := json.Marshal(object)
		require.NoError(t, err)
		c.Apply(t, namespace, string(document))
	}
}

// Patch merge-patches an object, or its subresource, with YAML or JSON.
func (c *Cluster) Patch(t testing.TB, namespace, kind, name, patch string, subresource ...string) {
	t.Helper()
	data, err := yaml.ToJSON([]byte("---\n" + patch)) // the marker keeps YAML in braces from being taken for JSON
	require.NoError(t, err)
	client := c.Resource(t, namespace, kind)
	_, err = client.Patch(background, name, types.MergePatchType, data, patchOptions, subresource...)
	require.NoError(t, err)
}

// Delete asks for an object's deletion, which its finalizers may delay.
func (c *Cluster) Delete(t testing.TB, namespace, kind, name string) {
	t.Helper()
	require.NoError(t, c.Resource(t, namespace, kind).Delete(background, name, metav1.DeleteOptions{}))
}

// Get returns an object, or nil if there is none.
func (c *Cluster) Get(t testing.TB, namespace, kind, name string) *unstructured.Unstructured {
	t.Helper()
	object, err := c.Resource(t, namespace, kind).Get(background, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	require.NoError(t, err)
	return object
}

// Applications reads a namespace's Applications, leaving out those being deleted.
func (c *Cluster) Applications(t testing.TB, namespace string) map[string]*unstructured.Unstructured {
	t.Helper()
	list, err := c.Client.Resource(applications).Namespace(namespace).List(background, metav1.ListOptions{})
	require.NoError(t, err)
	byName := map[string]*unstructured.Unstructured{}
	for _, app := range list.Items {
		if app.GetDeletionTimestamp() == nil {
			byName[app.GetName()] = &app
		}
	}
	return byName
}

// Resource returns a client for a kind, such as "Secret". A kind without namespaces ignores the one given.
func (c *Cluster) Resource(t testing.TB, namespace, kind string) dynamic.ResourceInterface {
	t.Helper()
	client, err := c.resource(namespace, schema.GroupVersion{}.WithKind(kind))
	require.NoError(t, err)
	return client
}

// resource waits a little for an unknown kind, whose CRD may be new.
func (c *Cluster) resource(namespace string, kind schema.GroupVersionKind) (_ dynamic.ResourceInterface, err error) {
	var mapping *meta.RESTMapping
	_ = poll(20*time.Second, func(context.Context) (bool, error) { // err says more than the timeout
		mapping, err = c.mapping(kind)
		if meta.IsNoMatchError(err) {
			c.mapper.Reset()
			return false, nil
		}
		return true, nil
	})
	if err != nil {
		return nil, err
	}
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		return c.Client.Resource(mapping.Resource), nil
	}
	return c.Client.Resource(mapping.Resource).Namespace(namespace), nil
}

func (c *Cluster) mapping(kind schema.GroupVersionKind) (_ *meta.RESTMapping, err error) {
	if kind.Version == "" {
		if kind, err = c.mapper.KindFor(schema.GroupVersionResource{Resource: strings.ToLower(kind.Kind)}); err != nil {
			return nil, err
		}
	}
	return c.mapper.RESTMapping(kind.GroupKind(), kind.Version)
}

func (c *Cluster) applyYAML(namespace, documents string) error {
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(documents))
	for {
		var object *unstructured.Unstructured // stays nil for an empty document
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if object == nil {
			continue
		}
		if err := c.apply(cmp.Or(namespace, object.GetNamespace()), object); err != nil {
			return fmt.Errorf("apply %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
}

// apply tries the patch first, since a patch need not be valid as a new object.
func (c *Cluster) apply(namespace string, object *unstructured.Unstructured) error {
	client, err := c.resource(namespace, object.GroupVersionKind())
	if err != nil {
		return err
	}
	object.SetNamespace("")
	patch, err := object.MarshalJSON()
	if err != nil {
		return err
	}
	_, err = client.Patch(background, object.GetName(), types.MergePatchType, patch, patchOptions)
	if apierrors.IsNotFound(err) {
		_, err = client.Create(background, object, createOptions)
	}
	if err != nil || object.GetKind() != "CustomResourceDefinition" {
		return err
	}
	kind, _, err := unstructured.NestedString(object.Object, "spec", "names", "kind")
	if kind != "" {
		_, err = c.resource("", schema.GroupVersion{}.WithKind(kind)) // waits until it is served
	}
	return err
}
