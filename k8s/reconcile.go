package k8s

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/guard"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/queue"
)

// targetsFinalizer keeps a set until its Applications in other clusters are dealt with, since no garbage collector reaches them.
const targetsFinalizer = "deltaset.io/targets"

var errSetChanged = errors.New("the set has changed since it was read")

// A job is everything needed to act on one Application, as of one moment.
type job struct {
	w     *writer
	t     *target
	s     *setState
	key   desired.Key
	rules *plan.Rules
	entry plan.Entry
	live  *plan.Live
}

// outdated reports whether a write failed only because what it was planned on has changed.
func outdated(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || errors.Is(err, errSetChanged) || errors.Is(err, errGone)
}

var errGone = errors.New("the Application has gone")

func goneIfNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return errGone
	}
	return err
}

func (w *writer) reconcile(ctx context.Context, t *target, it item) error {
	j := w.newJob(t, it)
	if j == nil || ctx.Err() != nil {
		return nil
	}
	run := func() error { return j.run(ctx) }
	err := guard.Run(w.Log, run)
	if outdated(err) {
		// The cache is behind, and may stay so. Plan once more on what is really there, and on the latest record.
		live, getErr := t.apps.Get(ctx, j.rules.Set.Namespace, it.name)
		if again := w.newJob(t, it); getErr == nil && again != nil {
			j, again.live = again, live
			err = guard.Run(w.Log, run)
		}
	}
	if ctx.Err() == nil {
		j.settle(err)
	}
	return err
}

func (w *writer) newJob(t *target, it item) *job {
	w.mu.Lock()
	defer w.mu.Unlock()
	s := w.sets[it.set]
	if s == nil || s.rules == nil {
		return nil
	}
	set, key := s.set(), desired.Key{Target: t.name, Name: it.name}
	if plan.Paused(&set.ObjectMeta) || set.DeletionTimestamp == nil && !s.ledger.Current(set) {
		return nil // enqueueAll follows when that ends
	}
	return &job{w: w, t: t, s: s, key: key, rules: s.rules, entry: s.ledger.Entries[key], live: t.live[objectName{set.Namespace, it.name}]}
}

func (j *job) run(ctx context.Context) error {
	owns := j.t.hub.Owns(j.rules.Set, j.live)
	switch {
	case j.rules.Set.DeletionTimestamp != nil:
		if owns && !j.live.Terminating() {
			return j.letGo(ctx)
		}
	case j.entry.Record != nil && j.entry.State == desired.Apply:
		return j.apply(ctx)
	case owns:
		return j.remove(ctx)
	case j.entry.Record != nil && !j.entry.State.Wanted():
		j.expire(ctx)
	}
	j.differs("", nil)
	return nil
}

func (j *job) apply(ctx context.Context) error {
	change, err := j.rules.Plan(j.entry.Record, j.live, j.t.hub)
	switch {
	case err != nil || change.None():
		j.differs("", nil)
		return err
	case j.w.DryRun && change.Create != nil:
		j.differs("create", nil)
		return nil
	case j.w.DryRun:
		j.differs("update", change.Patch)
		return nil
	case j.awaitsWorker():
		return errAwaitingWorker
	}
	if j.t.hub != "" && !slices.Contains(j.rules.Set.Finalizers, targetsFinalizer) {
		if err := j.addFinalizer(ctx); err != nil {
			return err
		}
	}
	if change.Create != nil {
		if err := j.confirmLease(ctx); err != nil {
			return err
		}
		j.w.mu.Lock()
		j.s.ledger.Created(j.key)
		j.w.mu.Unlock()
		return j.wrote(queue.Created, j.t.apps.Create(ctx, change.Create))
	}
	if change.Adopts { // or a stale cache would undo --cascade=orphan
		if _, err := j.confirmSet(ctx); err != nil {
			return err
		}
	}
	_, err = j.t.apps.Patch(ctx, j.live, change.Patch)
	return j.wrote(queue.Updated, goneIfNotFound(err))
}

func (j *job) addFinalizer(ctx context.Context) error {
	meta, err := j.confirmSet(ctx)
	if err != nil || slices.Contains(meta.Finalizers, targetsFinalizer) {
		return err
	}
	return j.w.Sets.Patch(ctx, j.rules.Set, plan.MetadataPatch(meta, "finalizers", append(meta.Finalizers, targetsFinalizer)))
}

func (j *job) confirmSet(ctx context.Context) (*metav1.ObjectMeta, error) {
	meta, err := j.w.Sets.Metadata(ctx, j.rules.Set)
	if apierrors.IsNotFound(err) || err == nil && !sameForWriting(meta, &j.rules.Set.ObjectMeta) {
		err = errSetChanged
	}
	return meta, err
}

func (j *job) confirmLease(ctx context.Context) error {
	if j.w.Confirm == nil {
		return nil
	}
	return j.w.Confirm(ctx)
}

// mayDelete asks the ledger as it is now, which may be later than the job's entry.
func (j *job) mayDelete() bool {
	j.w.mu.Lock()
	defer j.w.mu.Unlock()
	if j.s.predates(j.live) {
		return false
	}
	verdict := j.s.ledger.Verdict(j.rules, j.key, j.live)
	blocked := verdict == plan.DeleteAfterWrites && len(j.s.unwritten[j.key.Target]) > 0
	if verdict == plan.Undecided || blocked {
		j.s.sweepDue = true
		j.w.scheduleReview(j.s)
	}
	return verdict == plan.DeleteAtOnce || verdict == plan.DeleteAfterWrites && !blocked
}

func (j *job) remove(ctx context.Context) error {
	if !j.mayDelete() {
		j.differs("", nil)
		return nil
	}
	if j.w.DryRun {
		j.differs("delete", nil)
		return nil
	}
	if _, err := j.confirmSet(ctx); err != nil {
		return err
	}
	if err := j.confirmLease(ctx); err != nil || !j.mayDelete() {
		return err
	}
	if patch := plan.BeforeDelete(j.live, j.w.Inputs.Registry()); patch != nil && j.t.hub == "" {
		patched, err := j.t.apps.Patch(ctx, j.live, patch)
		if err != nil {
			return goneIfNotFound(err)
		}
		j.live = patched
		j.w.Sets.Event(j.rules.Set, "Updated", fmt.Sprintf("Removed the finalizer of Application %q, since its cluster is unknown", j.key))
	}
	return j.wrote(queue.Deleted, goneIfNotFound(j.t.apps.Delete(ctx, j.live)))
}

// letGo deals with an Application whose set is being deleted. In the set's own cluster, the garbage collector deletes.
func (j *job) letGo(ctx context.Context) error {
	j.w.mu.Lock()
	keep := !j.rules.MayDelete || plan.Paused(&j.live.ObjectMeta) || j.s.orphaned
	j.w.mu.Unlock()
	if j.w.DryRun || j.t.hub == "" && j.rules.MayDelete {
		return nil
	}
	meta, err := j.confirmSet(ctx)
	if err = errors.Join(err, j.confirmLease(ctx)); err != nil {
		return err
	}
	if keep || slices.Contains(meta.Finalizers, metav1.FinalizerOrphanDependents) {
		_, err := j.t.apps.Patch(ctx, j.live, j.t.hub.Disown(j.rules.Set, j.live))
		return j.wrote(queue.Updated, goneIfNotFound(err))
	}
	return j.wrote(queue.Deleted, goneIfNotFound(j.t.apps.Delete(ctx, j.live)))
}

func (j *job) expire(ctx context.Context) {
	// If this fails, the record is found and expired at the next start.
	if err := j.w.queue.Expire(ctx, j.entry.Sequence); err != nil {
		j.w.Log.Debug().Err(err).Stringer("application", j.key).Msg("a removal's record stays for now")
	}
	j.w.mu.Lock()
	defer j.w.mu.Unlock()
	j.s.ledger.Forget(j.key, j.entry.Sequence)
	for target := range j.w.targets {
		if _, recorded := j.s.ledger.Entries[desired.Key{Target: target, Name: j.key.Name}]; recorded {
			return
		}
	}
	j.w.unwant(j.s, j.key.Name)
}
