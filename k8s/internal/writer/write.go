package writer

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/guard"
	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/queue"
)

var (
	errOutdated = errors.New("the set or the Application may have changed since it was seen")
	errTooEarly = errors.New("waiting for the worker to confirm an old record, or for another write to end")
)

// outdated reports whether a write failed only because what it was planned on has changed.
func outdated(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || errors.Is(err, errOutdated)
}

func outdatedIfGone(err error) error {
	if apierrors.IsNotFound(err) {
		return errOutdated
	}
	return err
}

// A job is everything needed to act on one Application, as of one moment.
type job struct {
	w *writer
	// t is nil if the set has no such target.
	t     *target
	s     *setState
	key   desired.Key
	rules *plan.Rules
	entry plan.Entry
	live  *plan.Live
	// alone says that no other job had the Application, and reread that live comes from past the cache.
	alone, reread bool
	awaitsWorker  bool
	rolls         bool
	deleted       bool
	// notice says why the Application is left as it is, where that is no error.
	notice string
	// These are for the history.
	began    time.Time
	why      history.Cause
	decision plan.Decision
}

func (w *writer) reconcile(ctx context.Context, lane *target, it item) error {
	w.countJob(it, 1)
	defer w.countJob(it, -1)
	defer w.releaseBatch(it)
	j := w.newJob(lane, it)
	if j == nil || ctx.Err() != nil {
		return nil
	}
	run := func() error { return j.run(ctx) }
	err := guard.Run(w.Log, run)
	if outdated(err) {
		// The cache is behind, and may stay so. Plan once more on what is really there, and on the latest record.
		live, getErr := lane.apps.Get(ctx, j.rules.Set.Namespace, it.Name)
		if again := w.newJob(lane, it); getErr == nil && again != nil {
			again.live, again.reread = live, j.alone && again.entry.Sequence == j.entry.Sequence
			j = again
			err = guard.Run(w.Log, run)
		}
	}
	if ctx.Err() == nil && j.t != nil {
		j.settle(err)
	}
	return err
}

func (w *writer) countJob(it item, change int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.jobs[it] += change
	if w.jobs[it] == 0 {
		delete(w.jobs, it)
	}
}

// newJob returns nil if there is nothing to do for now. enqueueAll follows when that ends.
func (w *writer) newJob(lane *target, it item) *job {
	w.mu.Lock()
	defer w.mu.Unlock()
	s := w.sets[it.set]
	if s == nil || s.rules == nil || !w.knows(lane, s.rules.Set.Namespace) {
		return nil
	}
	set, t, entry := s.rules.Set, w.targetOf(s, it.Key), s.ledger.Entries[it.Key]
	if plan.Paused(&set.ObjectMeta) || set.DeletionTimestamp == nil && !s.ledger.Current(set) || t != nil && t != lane {
		return nil
	}
	return &job{
		w: w, t: t, s: s, key: it.Key, rules: s.rules, entry: entry, live: lane.live[objectName{set.Namespace, it.Name}],
		alone: w.jobs[it] == 1, awaitsWorker: w.awaitsWorker(s, entry.Sequence), rolls: s.rollout != nil,
		began: w.Clock.Now(), why: w.causeOf(s, it.Key),
	}
}

func (j *job) run(ctx context.Context) error {
	set, record := j.rules.Set, j.entry.Record
	switch {
	case j.t == nil:
		if j.endsWithoutTarget() {
			j.expire(ctx)
		}
	case set.DeletionTimestamp != nil:
		if j.t.Ownership.Owns(set, j.live) {
			return j.remove(ctx)
		}
	case record != nil && record.State == desired.Apply:
		return j.apply(ctx)
	case j.t.Ownership.Owns(set, j.live):
		return j.remove(ctx)
	case record == nil || record.State.Wanted():
	// The record must not expire while there may be an Application that the cache has yet to show.
	case !j.alone:
		return errTooEarly
	case !j.reread && !j.entry.Done:
		return errOutdated
	default:
		j.expire(ctx)
	}
	j.differs("", nil)
	return nil
}

func (j *job) apply(ctx context.Context) error {
	seen := j.see()
	change, err := j.rules.Plan(j.entry.Record, seen, j.w.Clock.Now())
	j.checkSpec(seen, err == nil && change.None())
	switch {
	case err != nil:
		j.differs("", nil)
		return err
	case change.None():
		j.differs("", nil)
		return j.roll(ctx)
	case j.w.DryRun && change.Create != nil:
		j.differs("create", nil)
		return nil
	case j.w.DryRun:
		j.differs("update", change.Patch)
		return nil
	case j.awaitsWorker:
		return errTooEarly
	}
	if err := j.addFinalizer(ctx); err != nil {
		return err
	}
	if change.Create != nil {
		if err := j.confirmLease(ctx); err != nil {
			return err
		}
		j.w.mu.Lock()
		j.s.ledger.Created(j.key)
		j.w.mu.Unlock()
		err := j.t.apps.Create(ctx, change.Create)
		return j.wrote(queue.Created, history.Entry{Action: history.Created}, change.Create, err)
	}
	entry := history.Entry{Action: history.Updated}
	if change.Adopts { // or a stale cache would undo --cascade=orphan, or take what the former set gives again
		var from *argo.Set
		if entry.Detail = "the set adopts it"; seen.From.Rules != nil {
			from, j.why = seen.From.Set, history.CauseOf(j.entry.Record)
			entry = history.Entry{Action: history.Moved, Detail: "from the set " + from.Key()}
		}
		if _, err := j.confirmSets(ctx, from, j.rules.Set); err != nil {
			return err
		}
	}
	return j.patch(ctx, change.Patch, entry)
}

func (j *job) see() plan.Seen {
	j.w.mu.Lock()
	defer j.w.mu.Unlock()
	seen := j.s.member().See(j.w.namespaceOf(j.s), j.key, j.live)
	seen.Ownership = j.t.Ownership // the target may have been removed meanwhile
	switch {
	case seen.TakenBy != "":
		j.notice = "left to the set " + seen.TakenBy + ", which takes them from this one; drop their rows, or delete this set"
	case seen.Moving && j.rules.Paused(seen) != "":
		j.notice = "not moved here while they, or the set that owns them, are paused"
	}
	return seen
}

func (j *job) patch(ctx context.Context, patch []byte, entry history.Entry) error {
	patched, err := j.t.apps.Patch(ctx, j.live, patch)
	return j.wrote(queue.Updated, entry, patched, outdatedIfGone(err))
}

// confirmSets reads those sets that are not nil past the cache, and returns the metadata of the last.
func (j *job) confirmSets(ctx context.Context, sets ...*argo.Set) (meta *metav1.ObjectMeta, err error) {
	for _, set := range sets {
		if set == nil {
			continue
		}
		if meta, err = j.w.Sets.Metadata(ctx, set); err != nil {
			return nil, outdatedIfGone(err)
		}
		if !sameForWriting(meta, &set.ObjectMeta) {
			return nil, errOutdated
		}
	}
	return meta, nil
}

func (j *job) confirmLease(ctx context.Context) error {
	if j.w.Confirm == nil {
		return nil
	}
	return j.w.Confirm(ctx)
}
