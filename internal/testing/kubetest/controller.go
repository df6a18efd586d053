package kubetest

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
)

var applications = schema.GroupVersionResource{Group: "argoproj.io", Version: "v1alpha1", Resource: "applications"}

// Counts says what has happened to a namespace's Applications, whoever did it.
type Counts struct {
	Writes    int // creations, changes and deletions; a request that changes nothing is not seen
	Deletions int
}

// Counts waits until every write so far has been counted.
func (c *Cluster) Counts(t testing.TB, namespace string) (counts Counts) {
	t.Helper()
	require.NoError(t, poll(timeout, func(context.Context) (current bool, _ error) {
		live := map[types.UID]string{}
		for _, app := range c.Applications(t, namespace) {
			live[app.GetUID()] = app.GetResourceVersion()
		}
		c.controller.with(namespace, func(n *namespaceState) { counts, current = n.Counts, maps.Equal(live, n.versions) })
		return current, nil
	}), "the Applications keep changing")
	return counts
}

// HoldFinalizers makes a namespace's deleted Applications linger until release is called.
func (c *Cluster) HoldFinalizers(t testing.TB, namespace string) (release func()) {
	c.controller.with(namespace, func(n *namespaceState) { n.held = true })
	return func() {
		t.Helper()
		c.controller.with(namespace, func(n *namespaceState) { n.held = false })
		list, err := c.controller.client.Namespace(namespace).List(background, metav1.ListOptions{})
		require.NoError(t, err)
		for _, app := range list.Items {
			c.controller.finalize(background, &app)
		}
	}
}

// controller stands in for Argo CD's application controller. It is no informer,
// whose backoff would keep it away long after a Resume.
type controller struct {
	client     dynamic.NamespaceableResourceInterface
	mu         sync.Mutex
	namespaces map[string]*namespaceState
}

type namespaceState struct {
	Counts
	versions map[types.UID]string // of the Applications not being deleted
	held     bool
}

func (c *controller) with(namespace string, do func(*namespaceState)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.namespaces[namespace] == nil {
		c.namespaces[namespace] = &namespaceState{versions: map[types.UID]string{}}
	}
	do(c.namespaces[namespace])
}

// follow returns on any failure, to be called again.
func (c *controller) follow(ctx context.Context) {
	list, err := c.client.List(ctx, metav1.ListOptions{})
	if err != nil {
		return
	}
	listed := map[types.UID]bool{}
	for _, app := range list.Items {
		listed[app.GetUID()] = true
		c.observe(ctx, &app, false)
	}
	c.forgetAllBut(listed)

	events, err := c.client.Watch(ctx, metav1.ListOptions{ResourceVersion: list.GetResourceVersion()})
	if err != nil {
		return
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		app, isObject := event.Object.(*unstructured.Unstructured)
		if !isObject || event.Type == watch.Error {
			return
		}
		c.observe(ctx, app, event.Type == watch.Deleted)
	}
}

func (c *controller) observe(ctx context.Context, app *unstructured.Unstructured, gone bool) {
	deleting, held := app.GetDeletionTimestamp() != nil, false
	c.with(app.GetNamespace(), func(n *namespaceState) {
		held = n.held
		if gone || deleting {
			n.forget(app.GetUID())
		} else if n.versions[app.GetUID()] != app.GetResourceVersion() {
			n.versions[app.GetUID()] = app.GetResourceVersion()
			n.Writes++
		}
	})
	if deleting && !gone && !held {
		go c.finalize(ctx, app) // the server drops a watcher that falls behind
	}
}

func (c *controller) forgetAllBut(listed map[types.UID]bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, n := range c.namespaces {
		for uid := range n.versions {
			if !listed[uid] {
				n.forget(uid)
			}
		}
	}
}

func (n *namespaceState) forget(uid types.UID) {
	if _, known := n.versions[uid]; known {
		delete(n.versions, uid)
		n.Writes++
		n.Deletions++
	}
}

// finalize names the uid, so that it spares a new Application of the same name.
// If it fails, the Application is gone or the server is, and the next list tries again.
func (c *controller) finalize(ctx context.Context, app *unstructured.Unstructured) {
	if app.GetDeletionTimestamp() != nil {
		patch := fmt.Appendf(nil, `{"metadata":{"uid":%q,"finalizers":null}}`, app.GetUID())
		_, _ = c.client.Namespace(app.GetNamespace()).Patch(ctx, app.GetName(), types.MergePatchType, patch, patchOptions)
	}
}
