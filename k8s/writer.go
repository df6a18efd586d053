package k8s

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/report"
	"github.com/deltaset/deltaset/queue"
)

// WriterConfig is where a writer writes, and with which settings.
type WriterConfig struct {
	Inputs       *inputs.Store
	Applications Applications
	Sets         Sets
	Settings     plan.Settings
	// Comments, if set, is told what became of the pull requests of the sets that ask for it.
	Comments Comments
	// Confirm, if set, checks that the writer still holds its Lease.
	Confirm func(context.Context) error
	// DryRun writes nothing, and logs and counts the differences that last.
	DryRun bool
	// Parallel is the number of writes to one target at a time, beside those for live events.
	Parallel int
	// MaxResources bounds the list in a set's status. Zero is no bound.
	MaxResources int
	Metrics      *metrics.Metrics
	Log          zerolog.Logger
}

// Comments keeps the comments on pull requests. Its methods never wait.
type Comments interface {
	Update(set *argo.Set, pulls map[report.Pull]report.State)
	Forget(set *argo.Set)
}

type writer struct {
	WriterConfig
	queue   *queue.Queue
	reviews workqueue.TypedRateLimitingInterface[types.UID]
	running sync.WaitGroup

	mu sync.Mutex
	// caughtUp is false while stored records are being read. Acting on part of them could undo a later one.
	caughtUp bool
	inheritance
	sets   map[types.UID]*setState
	byName map[objectName]*setState
	// wanting finds the sets that have a record of an Application, whoever owns it.
	wanting map[objectName][]*setState
	targets map[string]*target
}

type objectName struct{ namespace, name string }

// RunWriter makes the Applications agree with the records in the queue until ctx ends or the queue fails. The inputs must be complete.
func RunWriter(ctx context.Context, config WriterConfig, q *queue.Queue) error {
	ctx, cancel := context.WithCancel(ctx)
	w := &writer{
		WriterConfig: config, queue: q, inheritance: inheritance{started: time.Now()}, reviews: newWorkqueue[types.UID](),
		sets: map[types.UID]*setState{}, byName: map[objectName]*setState{}, wanting: map[objectName][]*setState{}, targets: map[string]*target{},
	}
	w.mu.Lock()
	w.startTarget(ctx, "", targetSpec{}, config.Applications)
	w.syncTargets(ctx)
	w.mu.Unlock()
	for range reviewers {
		w.running.Go(func() { work(w.reviews, func(uid types.UID) error { return w.review(ctx, uid) }) })
	}
	unsubscribe := config.Inputs.Subscribe(func(change inputs.Change) {
		w.mu.Lock()
		defer w.mu.Unlock()
		switch change.Kind {
		case argo.KindSet:
			w.setChanged(objectName{change.Namespace, change.Name}, change.Set)
		case inputs.KindSecret:
			w.syncTargets(ctx)
		}
	})
	defer func() {
		unsubscribe()
		cancel()
		w.reviews.ShutDown()
		w.running.Wait()
		for name := range w.byName {
			w.Metrics.ForgetSet(name.namespace, name.name)
		}
	}()
	return q.Follow(ctx, w.update, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.caughtUp = true
		w.enqueueEverySet()
	})
}

func newWorkqueue[T comparable]() workqueue.TypedRateLimitingInterface[T] {
	return workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[T](50*time.Millisecond, 30*time.Second))
}

// work takes items until the queue shuts down, and puts back those that fail.
func work[T comparable](items workqueue.TypedRateLimitingInterface[T], do func(T) error) {
	for {
		item, stopped := items.Get()
		if stopped {
			return
		}
		if do(item) != nil {
			items.AddRateLimited(item)
		} else {
			items.Forget(item)
		}
		items.Done(item)
	}
}

func (w *writer) update(u queue.Update) {
	w.mu.Lock()
	defer w.mu.Unlock()
	s := w.stateOf(types.UID(u.Set))
	wasInherited := !s.inheritedAt.IsZero()
	w.noteAge(s, u)
	if u.Summary != nil {
		wasCurrent := s.rules != nil && s.ledger.Current(s.rules.Set)
		if s.ledger.PutSummary(*u.Summary, u.Sequence); wasCurrent && !wasInherited {
			for _, record := range s.removals {
				w.enqueue(s, record.Key, record.Cause.Live())
			}
			w.scheduleReview(s)
		} else {
			w.enqueueAll(s)
		}
		s.removals = nil
		return
	}
	record := u.Record
	s.ledger.PutRecord(record, u.Sequence)
	if s.sweepDue = s.sweepDue || s.ledger.Hold(s.set()).Count > 0; record.State.Wanted() {
		w.enqueue(s, record.Key, record.Cause.Live())
	} else {
		s.removals = append(s.removals, record)
		if pull := record.Origin.Pull; pull.Number != 0 {
			s.ended[report.Pull{Repo: pull.Repo, Number: pull.Number}] = record.State
		}
	}
}

func (w *writer) enqueueEverySet() {
	for _, s := range w.byName {
		w.enqueueAll(s)
	}
}

func (w *writer) enqueueAll(s *setState) {
	if s.rules == nil {
		return
	}
	for key := range s.ledger.Entries {
		w.enqueue(s, key, false)
	}
	for _, app := range w.owned(s) {
		w.enqueue(s, app.Key, false)
	}
	s.sweepDue, s.resourcesStale = true, true
	w.scheduleReview(s)
}

// fewWrites is how many writes of one set may wait in the lane for live events. More than that is a bulk change.
const fewWrites = 16

func (w *writer) enqueue(s *setState, key desired.Key, live bool) {
	if s.rules == nil || !w.caughtUp {
		return // enqueueAll follows
	}
	app := objectName{s.set().Namespace, key.Name}
	entry, recorded := s.ledger.Entries[key]
	if recorded && !slices.Contains(w.wanting[app], s) {
		w.wanting[app] = append(w.wanting[app], s)
	}
	s.markUnwritten(key, recorded && entry.State == desired.Apply)
	t := w.targets[key.Target]
	switch {
	case t == nil || t.admits(key.Target, app.namespace) != nil:
		w.scheduleReview(s)
	case live && t.urgent.Len() < fewWrites:
		t.urgent.Add(item{s.uid, key.Name})
	default:
		t.bulk.Add(item{s.uid, key.Name})
	}
}
