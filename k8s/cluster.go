// Package k8s watches deltaset's inputs in Kubernetes, and runs the writer on its clients.
package k8s

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/inputs"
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
	client, err := dynamic.NewForConfig(config)
	return &Cluster{config: config, client: client, namespaces: namespaces, log: log}, err
}

// Wait returns once every watch has ended, after its context did.
func (c *Cluster) Wait() { c.running.Wait() }

// Client returns the client for objects of any kind.
func (c *Cluster) Client() dynamic.Interface { return c.client }

// A feed is one kind of input in one namespace.
type feed struct {
	resource  schema.GroupVersionResource
	namespace string
	fields    string
}

func (c *Cluster) feeds(secretsOnly bool) []feed {
	own, secrets := c.namespaces.Own, schema.GroupVersionResource{Version: "v1", Resource: "secrets"}
	const notHelm = "type!=helm.sh/release.v1" // they are many and large
	if secretsOnly {
		return []feed{{secrets, own, notHelm}}
	}
	feeds := []feed{{argoResource("appprojects"), own, ""}, {secrets.GroupVersion().WithResource("configmaps"), own, ""}}
	watched := c.namespaces.Watched()
	if !slices.Contains(watched, own) && watched[0] != metav1.NamespaceAll {
		feeds = append(feeds, feed{secrets, own, notHelm})
	}
	for _, namespace := range watched {
		feeds = append(feeds, feed{secrets, namespace, notHelm}, feed{setsResource, namespace, ""})
	}
	return feeds
}

func (c *Cluster) put(store *inputs.Store, object *unstructured.Unstructured) {
	namespace := object.GetNamespace()
	if c.namespaces.serves(namespace) || namespace == c.namespaces.Own && object.GetKind() != argo.KindSet {
		if err := store.Put(object); err != nil {
			c.log.Error().Err(err).Str("namespace", namespace).Msg("passing over an unreadable object")
		}
	}
}

// Load reads the inputs into store once.
func (c *Cluster) Load(ctx context.Context, store *inputs.Store) error {
	for _, f := range c.feeds(false) {
		options := metav1.ListOptions{FieldSelector: f.fields}
		list, err := c.client.Resource(f.resource).Namespace(f.namespace).List(ctx, options)
		if err != nil {
			return fmt.Errorf("listing %s: %w; `deltaset doctor` checks the CRDs and permissions", f.resource.Resource, err)
		}
		for i := range list.Items {
			c.put(store, &list.Items[i])
		}
	}
	return nil
}

// Watch keeps store up to date until ctx ends, and returns once it is complete. A receiver needs only the Secrets.
func (c *Cluster) Watch(ctx context.Context, store *inputs.Store, secretsOnly bool) error {
	start := func(f feed) cache.InformerSynced {
		client := c.client.Resource(f.resource).Namespace(f.namespace)
		source := &cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
				options.FieldSelector = f.fields
				return client.List(ctx, options)
			},
			WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
				options.FieldSelector = f.fields
				return client.Watch(ctx, options)
			},
		}
		log := c.log.With().Str("resource", f.resource.Resource).Logger()
		return inform(ctx, &c.running, source, &unstructured.Unstructured{}, log,
			func(object *unstructured.Unstructured) { c.put(store, object) },
			func(object *unstructured.Unstructured) { store.Delete(inputs.RefOf(object)) })
	}
	var followed sync.Map
	c.follow = func(resource schema.GroupVersionResource) {
		if _, already := followed.LoadOrStore(resource, true); !already {
			start(feed{resource: resource, namespace: c.namespaces.Own})
		}
	}
	var synced []cache.InformerSynced
	for _, f := range c.feeds(secretsOnly) {
		synced = append(synced, start(f))
	}
	cache.WaitForCacheSync(ctx.Done(), synced...)
	return ctx.Err()
}

// inform runs an informer until ctx ends.
func inform[T runtime.Object](
	ctx context.Context, running *sync.WaitGroup, source cache.ListerWatcher, example T, log zerolog.Logger,
	put, remove func(T),
) cache.InformerSynced {
	informer := cache.NewSharedIndexInformer(source, example, 0, nil)
	// These fail only on an informer that has started.
	_ = informer.SetTransform(func(object any) (any, error) {
		object.(metav1.Object).SetManagedFields(nil)
		return object, nil
	})
	_ = informer.SetWatchErrorHandler(func(_ *cache.Reflector, err error) {
		if ctx.Err() == nil {
			log.Warn().Err(err).Msg("cannot watch; `deltaset doctor` checks the CRDs and permissions")
		}
	})
	handler, _ := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { put(object.(T)) },
		UpdateFunc: func(_, object any) { put(object.(T)) },
		DeleteFunc: func(object any) {
			if missed, isMissed := object.(cache.DeletedFinalStateUnknown); isMissed {
				object = missed.Obj
			}
			remove(object.(T))
		},
	})
	running.Go(func() {
		informing, stopped := context.WithCancel(context.Background())
		go func() { informer.RunWithContext(ctx); stopped() }()
		<-ctx.Done()
		clock.Sleep(informing, nil, time.Second) // no longer: client-go sleeps out its backoff while a server is down
	})
	return handler.HasSynced
}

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
