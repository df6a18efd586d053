package k8s

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"github.com/rs/zerolog"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	kjson "sigs.k8s.io/json"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/k8s/internal/writer"
)

// application is decoded directly, since the status that it skips is most of an Application.
type application struct{ plan.Live }

// decodeApplication skips managedFields too.
func decodeApplication(decoder kjson.Decoder) (*application, error) {
	app := &application{}
	var wire struct {
		*plan.Live
		Metadata struct {
			*metav1.ObjectMeta
			ManagedFields skipped `json:"managedFields"`
		} `json:"metadata"`
		Status    plan.ReportedStatus `json:"status"`
		Operation *plan.Operation     `json:"operation"`
	}
	wire.Live, wire.Metadata.ObjectMeta = &app.Live, &app.ObjectMeta
	err := decoder.Decode(&wire)
	app.SetStatus(&wire.Status, wire.Operation)
	return app, err
}

// shareWith drops the copies of what another Application has too, as those of one set mostly do.
func (a *application) shareWith(other *application) {
	share(&a.TypeMeta, other.TypeMeta)
	share(&a.Namespace, other.Namespace)
	share(&a.Labels, other.Labels)
	share(&a.Annotations, other.Annotations)
	share(&a.Finalizers, other.Finalizers)
	share(&a.OwnerReferences, other.OwnerReferences)
}

func share[T any](own *T, other T) {
	if reflect.DeepEqual(*own, other) {
		*own = other
	}
}

func (a *application) DeepCopyObject() runtime.Object {
	copied := *a
	copied.ObjectMeta, copied.Spec.Raw = *a.DeepCopy(), slices.Clone(a.Spec.Raw)
	return &copied
}

const applicationsResource = "applications"

type apiApplications struct {
	client     *rest.RESTClient
	namespaces []string
	running    *sync.WaitGroup
	log        zerolog.Logger
}

// Applications returns the Applications of the namespaces that are served.
func (c *Cluster) Applications() (Applications, error) {
	return newAPIApplications(c.config, c.namespaces.Watched(), &c.running, c.log)
}

func newAPIApplications(
	config *rest.Config, namespaces []string, running *sync.WaitGroup, log zerolog.Logger,
) (*apiApplications, error) {
	version, scheme := argoResource("").GroupVersion(), runtime.NewScheme()
	scheme.AddKnownTypeWithName(version.WithKind(argo.KindApplication), &application{})
	metav1.AddToGroupVersion(scheme, version)
	config = rest.CopyConfig(config)
	config.GroupVersion, config.APIPath = &version, "/apis"
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.WarningHandler = rest.NoWarnings{} // the name of Argo CD's finalizer draws one on every write
	client, err := rest.RESTClientFor(config)
	return &apiApplications{client, namespaces, running, log}, err
}

func (a *apiApplications) in(namespace string) collection[*application] {
	return collection[*application]{
		client: a.client, resource: argoResource(applicationsResource), namespace: namespace, decode: decodeApplication,
	}
}

func (a *apiApplications) Watch(ctx context.Context, put, remove func(*plan.Live)) error {
	var listed []chan struct{}
	for _, namespace := range a.namespaces {
		done := make(chan struct{})
		finish := sync.OnceFunc(func() { close(done) })
		listed = append(listed, done)
		a.WatchNamespace(ctx, namespace, put, remove, func(err error) {
			if err == nil {
				finish()
			}
		})
	}
	return awaitAll(ctx, listed)
}

func (a *apiApplications) Namespaces() []string { return a.namespaces }

func (a *apiApplications) WatchNamespace(
	ctx context.Context, namespace string, put, remove func(*plan.Live), listed func(error),
) {
	previous := &application{}
	w := &watcher[*application]{
		collection: a.in(namespace), listed: listed, log: a.log,
		put: func(app *application) {
			app.shareWith(previous)
			previous = app
			put(&app.Live)
		},
		remove: func(name types.NamespacedName) {
			remove(&plan.Live{ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: name.Name}})
		},
	}
	w.start(ctx, a.running)
}

func (a *apiApplications) request(verb *rest.Request, namespace string) *rest.Request {
	return verb.Namespace(namespace).Resource(applicationsResource).Timeout(callTimeout)
}

func (a *apiApplications) Get(ctx context.Context, namespace, name string) (*plan.Live, error) {
	var app application
	err := a.request(a.client.Get(), namespace).Name(name).Do(ctx).Into(&app)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return &app.Live, err
}

func (a *apiApplications) Create(ctx context.Context, app *plan.Live) error {
	body, err := json.Marshal(app)
	if err != nil {
		return err
	}
	return a.request(a.client.Post(), app.Namespace).Body(body).Do(ctx).Error()
}

func (a *apiApplications) Patch(ctx context.Context, seen *plan.Live, patch []byte) (*plan.Live, error) {
	var app application
	result := a.request(a.client.Patch(types.MergePatchType), seen.Namespace).Name(seen.Name).Body(patch).Do(ctx)
	return &app.Live, result.Into(&app)
}

func (a *apiApplications) Delete(ctx context.Context, seen *plan.Live) error {
	options := metav1.NewRVDeletionPrecondition(seen.ResourceVersion)
	options.Preconditions.UID = &seen.UID
	return a.request(a.client.Delete(), seen.Namespace).Name(seen.Name).Body(options).Do(ctx).Error()
}

// LiveApplications lists, once, the Applications of a namespace in the set's own cluster or in a target.
func (c *Cluster) LiveApplications(
	ctx context.Context, store *inputs.Store, targetName, namespace string,
) (_ map[string]*plan.Live, _ plan.Hub, err error) {
	config, spec := c.config, writer.TargetSpec{}
	if targetName != "" {
		spec = writer.TargetSpecs(store)[targetName]
		config, err = spec.Config()
	}
	if err = cmp.Or(spec.Admits(targetName, namespace), err); err != nil {
		return nil, "", err
	}
	apps, err := newAPIApplications(config, nil, nil, c.log)
	if err != nil {
		return nil, "", err
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	listed, _, err := apps.in(namespace).list(ctx, metav1.ListOptions{})
	live := make(map[string]*plan.Live, len(listed))
	for _, app := range listed {
		live[app.Name] = &app.Live
	}
	return live, plan.Hub(spec.Ownership), err
}
