package k8s

import (
	"context"
	"sync"
	"time"

	"github.com/rs/zerolog"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/cache"

	"github.com/deltaset/deltaset/internal/clock"
)

// A watcher passes on a collection's objects and their changes, one call at a time. Unlike an informer it keeps only
// their names, and tells when the collection can no longer be read, and when it can again.
type watcher[T object] struct {
	collection[T]
	put    func(T)
	remove func(types.NamespacedName)
	// listed is called with nil after each whole list has been passed on. It is called with an error when the first
	// list fails, or a later one is forbidden: the objects are then unknown, and none is removed.
	listed func(error)
	log    zerolog.Logger

	names map[types.NamespacedName]bool
	// readable says that listed was last called with nil, and failing that the last attempt failed.
	readable, failing bool
}

// start keeps the watcher running until ctx ends.
func (w *watcher[T]) start(ctx context.Context, running *sync.WaitGroup) {
	w.log = w.log.With().Str("resource", w.resource.Resource).Str("namespace", w.namespace).Logger()
	source := &cache.ListWatch{ListWithContextFunc: w.listObjects, WatchFuncWithContext: w.watch}
	options := cache.ReflectorOptions{Name: w.namespace, TypeDescription: w.resource.Resource}
	reflector := cache.NewReflectorWithOptions(source, nil, w, options)
	backoff := wait.Backoff{Duration: 250 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 10, Cap: 20 * time.Second}
	delay := backoff.DelayWithReset(clock.OrReal(nil), 2*time.Minute)
	running.Go(func() {
		watching, stopped := context.WithCancel(context.Background())
		go func() {
			defer stopped()
			for again := true; again; again = clock.Sleep(ctx, nil, delay()) {
				if err := reflector.ListAndWatchWithContext(ctx); err != nil && ctx.Err() == nil {
					w.failed(err)
				}
			}
		}()
		<-ctx.Done()
		clock.Sleep(watching, nil, time.Second) // no longer: client-go sleeps out its backoff while a server is down
	})
}

func (w *watcher[T]) failed(err error) {
	w.failing = true
	if apierrors.IsForbidden(err) {
		w.log.Warn().Err(err).Msg("cannot watch this namespace, so what depends on it is left as it is; " +
			"restore the namespace and its Role, or stop serving it (`deltaset doctor` checks the permissions)")
	} else {
		w.log.Warn().Err(err).Msg("cannot watch; `deltaset doctor` checks the CRDs and permissions")
	}
	if !w.readable || apierrors.IsForbidden(err) {
		w.readable = false
		w.listed(err)
	}
}

func nameOf(o any) types.NamespacedName {
	return types.NamespacedName{Namespace: o.(object).GetNamespace(), Name: o.(object).GetName()}
}

// The methods below are for the reflector, which calls Replace first.

func (w *watcher[T]) Replace(objects []any, _ string) error {
	before := w.names
	w.names = make(map[types.NamespacedName]bool, len(objects))
	for _, o := range objects {
		w.names[nameOf(o)] = true
		w.put(o.(T))
	}
	for name := range before {
		if !w.names[name] {
			w.remove(name)
		}
	}
	if w.failing {
		w.log.Info().Msg("watching again")
	}
	w.readable, w.failing = true, false
	w.listed(nil)
	return nil
}

func (w *watcher[T]) Add(o any) error {
	w.names[nameOf(o)] = true
	w.put(o.(T))
	return nil
}

func (w *watcher[T]) Update(o any) error { return w.Add(o) }

func (w *watcher[T]) Delete(o any) error {
	delete(w.names, nameOf(o))
	w.remove(nameOf(o))
	return nil
}

func (*watcher[T]) Resync() error { return nil }

// awaitAll waits until each channel is closed, or ctx ends.
func awaitAll(ctx context.Context, channels []chan struct{}) error {
	for _, done := range channels {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
