package k8s

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	kjson "sigs.k8s.io/json"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/inputs"
)

// fetchTimeout is short, since a webhook may be waiting for its secret.
const fetchTimeout = 5 * time.Second

var inputResources = map[string]schema.GroupVersionResource{
	argo.KindSet:         setsResource,
	argo.KindProject:     argoResource("appprojects"),
	inputs.KindSecret:    {Version: "v1", Resource: "secrets"},
	inputs.KindConfigMap: {Version: "v1", Resource: "configmaps"},
}

// A feed is one kind of input in one namespace.
type feed struct{ kind, namespace string }

func (c *Cluster) feeds(secretsOnly bool) []feed {
	own := c.namespaces.Own
	if secretsOnly {
		return []feed{{inputs.KindSecret, own}}
	}
	feeds := []feed{{argo.KindProject, own}, {inputs.KindConfigMap, own}}
	watched := c.namespaces.Watched()
	if !slices.Contains(watched, own) && watched[0] != metav1.NamespaceAll {
		feeds = append(feeds, feed{inputs.KindSecret, own})
	}
	for _, namespace := range watched {
		feeds = append(feeds, feed{inputs.KindSecret, namespace}, feed{argo.KindSet, namespace})
	}
	return feeds
}

// requires reports whether nothing can be served without a feed. A team's namespace concerns only that team.
func (c *Cluster) requires(f feed) bool {
	return f.namespace == c.namespaces.Own || f.namespace == metav1.NamespaceAll
}

// An input is an object as the store wants it.
type input struct {
	unstructured.Unstructured
	// nameOnly says that the content was dropped, since nothing used it.
	nameOnly bool
}

func (c *Cluster) collectionOf(f feed, store *inputs.Store) collection[*input] {
	of := collection[*input]{client: c.rest, resource: inputResources[f.kind], namespace: f.namespace}
	if f.kind == inputs.KindSecret {
		of.fields = "type!=helm.sh/release.v1" // they are many and large
	}
	of.decode = func(decoder kjson.Decoder) (*input, error) {
		in := &input{}
		if err := decoder.Decode(&in.Object); err != nil {
			return nil, err
		}
		in.SetKind(f.kind) // the items of a list may lack it
		in.SetManagedFields(nil)
		isBookmark := in.GetName() == ""
		if isBookmark || store.Wants(inputs.RefOf(&in.Unstructured), in.GetLabels()) {
			return in, nil
		}
		named := &input{nameOnly: true}
		named.SetKind(f.kind)
		named.SetNamespace(in.GetNamespace())
		named.SetName(in.GetName())
		named.SetResourceVersion(in.GetResourceVersion())
		return named, nil
	}
	return of
}

func (c *Cluster) put(store *inputs.Store, in *input) {
	ref := inputs.RefOf(&in.Unstructured)
	switch isOwn := ref.Namespace == c.namespaces.Own && ref.Kind != argo.KindSet; {
	case !isOwn && !c.namespaces.serves(ref.Namespace):
	case in.nameOnly:
		store.PutName(ref)
	default:
		if err := store.Put(&in.Unstructured); err != nil {
			c.log.Error().Err(err).Str("namespace", ref.Namespace).Msg("passing over an unreadable object")
		}
	}
}

// fetcher lists by name, which takes no right beyond those of a watch.
func (c *Cluster) fetcher(ctx context.Context, store *inputs.Store) inputs.Fetcher {
	return func(ref inputs.Ref) (*unstructured.Unstructured, error) {
		ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
		defer cancel()
		one := c.collectionOf(feed{ref.Kind, ref.Namespace}, store)
		one.fields = fields.OneTermEqualSelector("metadata.name", ref.Name).String()
		found, _, err := one.list(ctx, metav1.ListOptions{})
		if len(found) == 0 {
			return nil, err
		}
		return &found[0].Unstructured, nil
	}
}

// Load reads the inputs into store once. Until ctx ends, store fetches the Secrets and ConfigMaps that are asked for.
// A team's namespace that is forbidden is no error: store knows it as unreadable.
func (c *Cluster) Load(ctx context.Context, store *inputs.Store) error {
	store.FetchWith(c.fetcher(ctx, store))
	for _, f := range c.feeds(false) {
		of := c.collectionOf(f, store)
		listed, _, err := of.list(ctx, metav1.ListOptions{})
		if err != nil && (c.requires(f) || !apierrors.IsForbidden(err)) {
			return fmt.Errorf("listing %s: %w; `deltaset doctor` checks the CRDs and permissions", of.resource.Resource, err)
		}
		for _, in := range listed {
			c.put(store, in)
		}
		store.SetListed(f.kind, f.namespace, err)
	}
	return nil
}

// Watch keeps store up to date until ctx ends. It returns once store is complete, but for the teams' namespaces that
// cannot be read, which store knows as unreadable until they can. A receiver needs only the Secrets.
func (c *Cluster) Watch(ctx context.Context, store *inputs.Store, secretsOnly bool) error {
	store.FetchWith(c.fetcher(ctx, store))
	start := func(kind string, of collection[*input], listed func(error)) {
		w := &watcher[*input]{
			collection: of, listed: listed, log: c.log,
			put: func(in *input) { c.put(store, in) },
			remove: func(name types.NamespacedName) {
				store.Delete(inputs.Ref{Kind: kind, Namespace: name.Namespace, Name: name.Name})
			},
		}
		w.start(ctx, &c.running)
	}
	var followed sync.Map
	c.follow = func(resource schema.GroupVersionResource) {
		if _, already := followed.LoadOrStore(resource, true); !already {
			kind := resource.String() // the store only announces these, so any kind that it does not know will do
			of := c.collectionOf(feed{kind, c.namespaces.Own}, store)
			of.resource = resource
			start(kind, of, func(error) {})
		}
	}
	var settled []chan struct{}
	for _, f := range c.feeds(secretsOnly) {
		done := make(chan struct{})
		settle := sync.OnceFunc(func() { close(done) })
		settled = append(settled, done)
		start(f.kind, c.collectionOf(f, store), func(err error) {
			if err == nil || !c.requires(f) {
				store.SetListed(f.kind, f.namespace, err)
				settle()
			}
		})
	}
	return awaitAll(ctx, settled)
}
