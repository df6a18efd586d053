// Package k8s watches deltaset's inputs in Kubernetes, and runs the writer on its clients.
package k8s

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/deltaset/deltaset/internal/argo"
)

const callTimeout = 30 * time.Second

func argoResource(plural string) schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: argo.Group, Version: "v1alpha1", Resource: plural}
}

// Namespaces says whose sets are served.
type Namespaces struct {
	// Own is Argo CD's namespace.
	Own string
	// Also holds names, globs and /regular expressions/, as in Argo CD's --applicationset-namespaces.
	Also []string
	// Only, if set, replaces Own and Also.
	Only []string
}

func (n Namespaces) patterns() []string {
	if len(n.Only) > 0 {
		return n.Only
	}
	return append([]string{n.Own}, n.Also...)
}

func (n Namespaces) serves(namespace string) bool {
	return argo.MatchesNamespace(n.patterns(), namespace)
}

// Watched returns the namespaces to list, or just "" if patterns make it necessary to list them all.
func (n Namespaces) Watched() []string {
	if strings.ContainsAny(strings.Join(n.patterns(), ""), "*?[/") {
		return []string{metav1.NamespaceAll}
	}
	return slices.Compact(slices.Sorted(slices.Values(n.patterns())))
}

// A Cluster is the cluster that holds the sets.
type Cluster struct {
	config     *rest.Config
	rest       *rest.RESTClient
	client     *dynamic.DynamicClient
	namespaces Namespaces
	log        zerolog.Logger

	// follow is set by Watch. It has changes to a kind of decision resource announced, from the first call on.
	follow  func(schema.GroupVersionResource)
	leases  leases
	running sync.WaitGroup
}

// Connect returns a Cluster. It makes no request.
func Connect(config *rest.Config, namespaces Namespaces, log zerolog.Logger) (*Cluster, error) {
	client, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(config))
	return &Cluster{config: config, rest: client, client: dynamic.New(client), namespaces: namespaces, log: log}, err
}

// Wait returns once every watch has ended, after its context did.
func (c *Cluster) Wait() { c.running.Wait() }

// Client returns the client for objects of any kind.
func (c *Cluster) Client() dynamic.Interface { return c.client }

// List returns the objects of a resource in Argo CD's namespace.
func (c *Cluster) List(ctx context.Context, of schema.GroupVersionResource) ([]*unstructured.Unstructured, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	list, err := c.client.Resource(of).Namespace(c.namespaces.Own).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	if c.follow != nil {
		c.follow(of)
	}
	objects := make([]*unstructured.Unstructured, len(list.Items))
	for i := range list.Items {
		objects[i] = &list.Items[i]
	}
	return objects, nil
}
