package k8s

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	kjson "sigs.k8s.io/json"
)

type object interface {
	runtime.Object
	metav1.Object
}

// A collection is one resource in one namespace, or in all. It lists and watches by decoding one object at a time,
// straight from the connection: client-go holds a whole list in memory, and goes over each event many times.
type collection[T object] struct {
	client    rest.Interface
	resource  schema.GroupVersionResource
	namespace string
	fields    string
	// decode reads the next object, and returns as much of it as is needed.
	decode func(kjson.Decoder) (T, error)
}

func (c collection[T]) open(ctx context.Context, options metav1.ListOptions) (io.ReadCloser, error) {
	root := "/apis"
	if c.resource.Group == "" {
		root = "/api"
	}
	options.FieldSelector = c.fields
	return c.client.Get().AbsPath(root, c.resource.Group, c.resource.Version).
		Namespace(c.namespace).Resource(c.resource.Resource).
		SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion).
		SetHeader("Accept", runtime.ContentTypeJSON).Stream(ctx)
}

// list returns an error for an answer that is cut short, since what is missing from a list counts as deleted.
func (c collection[T]) list(ctx context.Context, options metav1.ListOptions) ([]T, metav1.ListMeta, error) {
	var items []T
	var meta metav1.ListMeta
	body, err := c.open(ctx, options)
	if err != nil {
		return nil, meta, err
	}
	defer body.Close()
	decoder := kjson.NewDecoderCaseSensitivePreserveInts(body)
	err = decodeFields(decoder, map[string]func() error{
		"metadata": func() error { return decoder.Decode(&meta) },
		"items": func() error {
			return decodeElements(decoder, func() error {
				item, err := c.decode(decoder)
				items = append(items, item)
				return err
			})
		},
	})
	if err == nil && meta.ResourceVersion == "" {
		err = errors.New("it has no resourceVersion")
	}
	if err != nil {
		return nil, meta, fmt.Errorf("reading the list of %s: %w", c.resource.Resource, err)
	}
	return items, meta, nil
}

func (c collection[T]) listObjects(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	items, meta, err := c.list(ctx, options)
	list := &internalversion.List{ListMeta: meta}
	for _, item := range items {
		list.Items = append(list.Items, item)
	}
	return list, err
}

func (c collection[T]) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	options.Watch = true
	body, err := c.open(ctx, options)
	if err != nil {
		return nil, err
	}
	events := eventDecoder[T]{body, kjson.NewDecoderCaseSensitivePreserveInts(body), c.decode}
	reporter := apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "ClientWatchDecoding")
	return watch.NewStreamWatcher(events, reporter), nil
}

type eventDecoder[T object] struct {
	body    io.Closer
	decoder kjson.Decoder
	decode  func(kjson.Decoder) (T, error)
}

func (e eventDecoder[T]) Close() { _ = e.body.Close() }

// Decode counts on an event's type coming before its object, as the API server sends them. Otherwise an error event
// fails to decode, which ends the watch just the same.
func (e eventDecoder[T]) Decode() (kind watch.EventType, changed runtime.Object, err error) {
	err = decodeFields(e.decoder, map[string]func() error{
		"type": func() error { return e.decoder.Decode(&kind) },
		"object": func() (err error) {
			if kind == watch.Error {
				changed = &metav1.Status{}
				return e.decoder.Decode(changed)
			}
			changed, err = e.decode(e.decoder)
			return err
		},
	})
	if err == nil && changed == nil {
		err = errors.New("a watch event has no object")
	}
	return kind, changed, err
}

// decodeFields reads a JSON object. It has each value read by the function for its key, and skips the others.
func decodeFields(decoder kjson.Decoder, fields map[string]func() error) error {
	return decodeElements(decoder, func() error {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if decode := fields[key]; decode != nil {
			return decode()
		}
		return decoder.Decode(&skipped{})
	})
}

// decodeElements calls decode until a JSON array or object is closed. null has no elements.
func decodeElements(decoder kjson.Decoder, decode func() error) error {
	if opening, err := decoder.Token(); err != nil || opening == nil {
		return err
	}
	for decoder.More() {
		if err := decode(); err != nil {
			return err
		}
	}
	_, err := decoder.Token()
	return err
}

// skipped takes any JSON value, and keeps nothing of it.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }
