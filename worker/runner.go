package worker

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/queue"
	"github.com/deltaset/deltaset/render"
)

const (
	// fenceInterval is how soon an idle worker notices that another one wrote its set, as when --shards changes.
	fenceInterval = 10 * time.Second
	// refusalPause is how long a set that panicked or grew too large rests, unless it is edited.
	refusalPause = 3 * time.Minute
)

var errSetGone = errors.New("the set was deleted")

// A runner evaluates one set and stores its records. It has one write in flight, which takes whatever has accumulated.
type runner struct {
	w      *worker
	uid    string
	set    atomic.Pointer[argo.Set]
	reader *reader
	stop   context.CancelCauseFunc
	log    zerolog.Logger
	// stored is the summary that the writer has.
	stored *desired.Summary
}

func newRunner(w *worker, set *argo.Set) *runner {
	r := &runner{w: w, uid: string(set.UID), reader: newReader(w.facts), log: w.Log.With().Str("set", set.Key()).Logger()}
	r.set.Store(set)
	return r
}

func wantsRefresh(set *argo.Set) bool {
	_, wants := set.Annotations[argo.RefreshAnnotation]
	return wants
}

func (r *runner) use(set *argo.Set) {
	old := r.set.Load()
	if wantsRefresh(set) && !wantsRefresh(old) {
		r.w.facts.refresh(r.reader)
	}
	r.set.Store(set)
	if set.Revision != old.Revision || wantsRefresh(set) != wantsRefresh(old) {
		r.reader.wakeUp()
	}
}

func (r *runner) run(ctx context.Context) {
	for failures := 0; ctx.Err() == nil; failures++ {
		began := time.Now()
		err := r.serve(ctx)
		if time.Since(began) > time.Minute {
			failures = 0
		}
		if err != nil && ctx.Err() == nil {
			r.log.Warn().Err(err).Msg("could not store the set's records; claiming it again")
			select {
			case <-time.After(backoff(failures)):
			case <-ctx.Done():
			}
		}
	}
	r.reader.releaseAll()
	set := r.set.Load()
	r.w.Metrics.Reconcile.DeleteLabelValues(set.Namespace, set.Name)
	if errors.Is(context.Cause(ctx), errSetGone) {
		if err := r.w.queue.Forget(context.WithoutCancel(ctx), r.uid); err != nil {
			r.log.Warn().Err(err).Msg("the records of the deleted set stay until the next start")
		}
	}
}

// serve evaluates the set for as long as one claim holds. Its facts stay held in between, so a new claim reads nothing.
func (r *runner) serve(ctx context.Context) error {
	claim, records, err := r.claim(ctx)
	if err != nil {
		return err
	}
	r.stored = nil
	evaluator := render.New(r.w.Render, r.reader, records)
	r.reader.startOver()
	var verify <-chan time.Time
	if r.w.shard.Confirm != nil {
		verify = time.Tick(fenceInterval)
	}
	for {
		began := time.Now()
		set := r.set.Load()
		changes, news, err := r.reader.evaluate(evaluator, set)
		if err != nil {
			return r.refuse(ctx, claim, set, err)
		}
		changes.Summary.Refreshed = wantsRefresh(set) && !news.unsettled && !evaluator.Pending()
		if err := r.store(ctx, claim, changes, news.events); err != nil {
			return err
		}
		r.w.Metrics.RowsRendered.Add(float64(changes.Work.RowsRendered))
		r.w.Metrics.FilesParsed.Add(float64(changes.Work.FilesParsed))
		r.w.Metrics.Reconcile.WithLabelValues(set.Namespace, set.Name).Observe(time.Since(began).Seconds())
		if err := r.wait(ctx, claim, verify); err != nil {
			return err
		}
	}
}

func (r *runner) claim(ctx context.Context) (*queue.Claim, []desired.Record, error) {
	r.w.claims <- struct{}{}
	defer func() { <-r.w.claims }()
	confirm := r.w.shard.Confirm
	if confirm == nil {
		confirm = context.Context.Err
	}
	return r.w.queue.Claim(ctx, r.uid, confirm)
}

func (r *runner) wait(ctx context.Context, claim *queue.Claim, verify <-chan time.Time) error {
	for {
		select {
		case <-r.reader.wake:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-verify:
			if err := claim.Verify(ctx); errors.Is(err, queue.ErrFenced) {
				return err
			}
		}
	}
}

func (r *runner) store(ctx context.Context, claim *queue.Claim, changes render.Changes, events []*queue.Event) error {
	removes := false
	for i := range changes.Records {
		record := &changes.Records[i]
		record.Cause, removes = causeOf(record, events), removes || !record.State.Wanted()
		r.log.Debug().Str("delivery", record.Cause.Delivery).Stringer("application", record.Key).Str("state", string(record.State)).Msg("storing a record")
	}
	summary := &changes.Summary
	if r.stored != nil && !removes {
		// That reads are under way is not worth a write while the records stand as they were.
		unchanged := *summary
		unchanged.Known = summary.Known || r.stored.Known && len(changes.Records) == 0
		if reflect.DeepEqual(&unchanged, r.stored) {
			summary = nil
		}
	}
	if summary != nil {
		if len(summary.Problems) > 0 && (r.stored == nil || len(r.stored.Problems) == 0 || r.stored.Problems[0] != summary.Problems[0]) {
			r.log.Warn().Int("errors", summary.ProblemCount).Str("first", summary.Problems[0].Message).Msg("rows are frozen")
		}
		r.stored = summary
	}
	return claim.Store(ctx, changes.Records, summary)
}

// causeOf picks, of the events that were evaluated together, the latest that could have led to a record.
func causeOf(record *desired.Record, events []*queue.Event) desired.Cause {
	var likeliest *queue.Event
	for _, event := range slices.Backward(events) {
		pull := record.Origin.Pull
		if event.Pull != 0 && event.Pull == pull.Number && (*fact.Event)(event).ID() == pull.RepoID {
			likeliest = event
			break
		}
		if likeliest == nil && (event.Pull == 0 || len(events) == 1 && (pull.Number == 0 || pull.RepoID == (*fact.Event)(event).ID())) {
			likeliest = event
		}
	}
	if likeliest == nil {
		return desired.Cause{}
	}
	return desired.Cause{Delivery: likeliest.Delivery, Received: likeliest.Received, Replay: likeliest.ReplayOf != ""}
}

// refuse shows why a set cannot be evaluated, and lets it rest.
func (r *runner) refuse(ctx context.Context, claim *queue.Claim, set *argo.Set, why error) error {
	r.log.Error().Err(why).Msg("leaving the set's Applications alone")
	r.reader.releaseAll()
	summary := render.Refusal(set, why)
	if err := claim.Store(ctx, nil, &summary); err != nil {
		return err
	}
	for rested := time.After(refusalPause); r.set.Load().Revision == set.Revision; {
		select {
		case <-r.reader.wake:
		case <-rested:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
	return nil
}

func backoff(failures int) time.Duration {
	return min(250*time.Millisecond<<min(failures, 8), 30*time.Second)
}
