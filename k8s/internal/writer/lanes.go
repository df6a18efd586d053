package writer

import (
	"context"
	"time"

	"k8s.io/client-go/util/workqueue"

	"github.com/deltaset/deltaset/internal/clock"
)

// For this long after a live event, other writes go one at a time, and rest as long as they take.
// An API server that they keep busy would make the next event wait too.
const makeWayFor = 250 * time.Millisecond

func newWorkqueue[T comparable](c clock.Clock) workqueue.TypedRateLimitingInterface[T] {
	backoff := workqueue.NewTypedItemExponentialFailureRateLimiter[T](50*time.Millisecond, 30*time.Second)
	return workqueue.NewTypedRateLimitingQueueWithConfig(backoff, workqueue.TypedRateLimitingQueueConfig[T]{Clock: c})
}

// work takes items until the queue shuts down.
func work[T comparable](items workqueue.TypedRateLimitingInterface[T], do func(T) error) {
	for open := true; open; {
		open = workOnce(items, do)
	}
}

// workOnce takes an item, and puts it back if it fails. It reports whether the queue is still open.
func workOnce[T comparable](items workqueue.TypedRateLimitingInterface[T], do func(T) error) bool {
	item, stopped := items.Get()
	if stopped {
		return false
	}
	defer items.Done(item)
	if do(item) != nil {
		items.AddRateLimited(item)
	} else {
		items.Forget(item)
	}
	return true
}

// writeBulk works on the writes that no event waits for. While events come, only the first such writer goes on.
func (w *writer) writeBulk(ctx context.Context, t *target, isFirst bool) {
	var took time.Duration
	reconcile := func(it item) error {
		began := w.Clock.Now()
		defer func() { took = w.Clock.Since(began) }()
		return w.reconcile(ctx, t, it)
	}
	for workOnce(t.bulk, reconcile) {
		left := w.makingWay(t)
		if isFirst && left > 0 {
			clock.Sleep(ctx, nil, min(took, left)) // it is the server's work that it waits out
		}
		for !isFirst && left > 0 && clock.Sleep(ctx, w.Clock, left) {
			left = w.makingWay(t)
		}
	}
}

// makingWay returns how much longer a target's other writes make way for live events.
func (w *writer) makingWay(t *target) time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	return t.lastUrgent.Add(makeWayFor).Sub(w.Clock.Now())
}
