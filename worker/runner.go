package worker

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/queue"
	"github.com/deltaset/deltaset/render"
	"github.com/deltaset/deltaset/worker/internal/facts"
)

const (
	// fenceInterval is how soon an idle worker notices that another one wrote its set, as when --shards changes.
	fenceInterval = 10 * time.Second
	// refusalPause is how long a set that panicked or grew too large rests, unless it is edited.
	refusalPause = 3 * time.Minute
)

var (
	errSetGone     = errors.New("the set was deleted")
	errInterrupted = errors.New("the evaluation was interrupted")
)

// A runner evaluates one set and stores its records. Its one write in flight takes whatever has accumulated.
type runner struct {
	w    *worker
	uid  string
	set  atomic.Pointer[argo.Set]
	view *facts.View
	stop context.CancelCauseFunc
	log  zerolog.Logger
	// interrupt ends the evaluation under way, if there is one.
	interrupt atomic.Pointer[context.CancelFunc]
	// stored is the summary that the writer has.
	stored *desired.Summary
	// revision is the last one that was evaluated, and notesChanged is as in a summary.
	revision     string
	notesChanged time.Time
	// snapshots takes requests for one, which are served while there is nothing to evaluate.
	snapshots chan chan *snapshot
	stopped   <-chan struct{}
}

func wantsRefresh(set *argo.Set) bool {
	_, wants := set.Annotations[argo.RefreshAnnotation]
	return wants
}

func (r *runner) use(set *argo.Set) {
	old := r.set.Load()
	if wantsRefresh(set) && !wantsRefresh(old) {
		r.view.Refresh()
	}
	r.set.Store(set)
	if interrupt := r.interrupt.Load(); interrupt != nil && set.Revision != old.Revision {
		(*interrupt)()
	}
	if set.Revision != old.Revision || wantsRefresh(set) != wantsRefresh(old) || set.Reports() != old.Reports() {
		r.view.WakeUp()
	}
}

func (r *runner) run(ctx context.Context) {
	for failures := 0; ctx.Err() == nil; {
		began := r.w.clock.Now()
		err := r.serve(ctx)
		if r.w.clock.Since(began) > time.Minute {
			failures = 0
		}
		if err != nil && ctx.Err() == nil && !errors.Is(err, errInterrupted) {
			r.log.Warn().Err(err).Msg("could not store the set's records; claiming it again")
			clock.Sleep(ctx, r.w.clock, facts.Backoff(failures))
			failures++
		}
	}
	r.view.ReleaseAll()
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
	evaluator := render.New(r.w.Render, r.view, records)
	r.view.StartOver()
	if r.view.Revising == "" { // or it is that of an evaluation that was interrupted
		r.view.Revising = desired.ByStart
		if len(records) == 0 {
			r.view.Revising = desired.ByNewSet
		}
	}
	var verify <-chan time.Time
	if r.w.shard.Confirm != nil {
		verify = r.w.clock.Tick(fenceInterval)
	}
	for {
		began := r.w.clock.Now()
		set, changes, err := r.evaluate(ctx, evaluator)
		if errors.Is(err, errInterrupted) {
			return err // the next claim starts from what is stored, with a new evaluator
		}
		if err != nil {
			return r.refuse(ctx, claim, set, err)
		}
		changes.Summary.Refreshed = wantsRefresh(set) && changes.Settled
		r.markNotes(set, &changes.Changes)
		took := r.w.clock.Since(began)
		if err := r.store(ctx, claim, changes); err != nil {
			return err
		}
		r.report(set, changes, began, took)
		r.w.Metrics.RowsRendered.Add(float64(changes.Work.RowsRendered))
		r.w.Metrics.FilesParsed.Add(float64(changes.Work.FilesParsed))
		r.w.Metrics.Reconcile.WithLabelValues(set.Namespace, set.Name).Observe(r.w.clock.Since(began).Seconds())
		summary := changes.Summary // and not the records, which may be many
		taken := func() *snapshot { return &snapshot{set, summary, evaluator.Snapshot()} }
		if err := r.wait(ctx, claim, verify, taken); err != nil {
			return err
		}
	}
}

// evaluate evaluates the set as it is now. It gives up if the set gets a new revision meanwhile, or ctx ends.
func (r *runner) evaluate(ctx context.Context, evaluator *render.Evaluator) (*argo.Set, facts.Evaluation, error) {
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	r.interrupt.Store(&interrupt) // before the set is loaded, so that no edit can fall between the two
	set := r.set.Load()
	if r.revision != "" && r.revision != set.Revision {
		r.view.Revising = desired.ByEdit
	}
	r.revision = set.Revision
	evaluator.SetCheckpoint(busyCores.takeTurns(ctx))
	changes, err := r.view.Evaluate(evaluator, set)
	if ctx.Err() != nil {
		return set, facts.Evaluation{}, errInterrupted
	}
	if !changes.Summary.FirstReads {
		r.view.Revising = ""
	}
	return set, changes, err
}

// markNotes has the writer ask again what to tell the authors of pull requests.
func (r *runner) markNotes(set *argo.Set, changes *render.Changes) {
	if changes.NotesChanged || r.notesChanged.IsZero() {
		r.notesChanged = r.w.clock.Now()
	}
	if set.Reports() {
		changes.Summary.NotesChanged = r.notesChanged
	}
}

// report tells the open pages of an evaluation, and the history of its events.
func (r *runner) report(set *argo.Set, changes facts.Evaluation, began time.Time, took time.Duration) {
	r.w.queue.Announce(set.Key())
	what := fmt.Sprintf("rows: %d, records changed: %d", changes.Work.RowsRendered, len(changes.Records))
	reported := map[*fact.Event]bool{}
	for _, event := range changes.Events {
		if !reported[event] {
			r.w.queue.ReportStep(history.Step{
				Delivery: event.Delivery, Verb: history.Rendered, What: what, Set: set.Key(), Began: began, Took: took,
			})
		}
		reported[event] = true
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

func (r *runner) wait(ctx context.Context, claim *queue.Claim, verify <-chan time.Time, take func() *snapshot) error {
	for {
		select {
		case <-r.view.Wake:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case taken := <-r.snapshots:
			taken <- take()
		case <-verify:
			if err := claim.Verify(ctx); errors.Is(err, queue.ErrFenced) {
				return err
			}
		}
	}
}

func (r *runner) store(ctx context.Context, claim *queue.Claim, changes facts.Evaluation) error {
	removes := false
	for i := range changes.Records {
		record := &changes.Records[i]
		record.Cause, removes = causeOf(record, changes.Events), removes || !record.State.Wanted()
		if record.Cause.Delivery == "" {
			record.Cause.Trigger = changes.Trigger
		}
		r.log.Debug().Str("delivery", record.Cause.Delivery).Stringer("application", record.Key).
			Str("state", string(record.State)).Msg("storing a record")
	}
	summary := &changes.Summary
	// A rollout starts nothing between a record and the summary that says that its event has no more.
	changesRollout := summary.Rolls && (len(changes.Records) > 0 || r.stored == nil || r.stored.MidEvent)
	summary.MidEvent = changesRollout && changes.MidEvent
	if r.stored != nil && !removes && (!summary.Rolls || len(changes.Records) == 0) {
		// That reads are under way is not worth a write while the records stand as they were.
		unchanged := *summary
		unchanged.Known = summary.Known || r.stored.Known && len(changes.Records) == 0
		if reflect.DeepEqual(&unchanged, r.stored) {
			summary = nil
		}
	}
	if summary != nil {
		if first := firstProblem(summary); first != "" && first != firstProblem(r.stored) {
			r.log.Warn().Int("errors", summary.ProblemCount).Str("first", first).Msg("rows are frozen")
		}
		r.stored = summary
	}
	return claim.Store(ctx, changes.Records, summary)
}

func firstProblem(summary *desired.Summary) string {
	if summary == nil || len(summary.Problems) == 0 {
		return ""
	}
	return summary.Problems[0].Message
}

// causeOf picks, of the events that were evaluated together, the latest that could have led to a record.
func causeOf(record *desired.Record, events []*fact.Event) desired.Cause {
	var likeliest *fact.Event
	for _, event := range slices.Backward(events) {
		pull := record.Origin.Pull
		if event.Pull != 0 && event.Pull == pull.Number && event.ID() == pull.RepoID {
			likeliest = event
			break
		}
		if likeliest == nil && (event.Pull == 0 || len(events) == 1 && (pull.Number == 0 || pull.RepoID == event.ID())) {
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
	r.view.ReleaseAll()
	summary := render.Refusal(set, why)
	if err := claim.Store(ctx, nil, &summary); err != nil {
		return err
	}
	for rested := r.w.clock.After(refusalPause); r.set.Load().Revision == set.Revision; {
		select {
		case <-r.view.Wake:
		case taken := <-r.snapshots:
			taken <- &snapshot{set, summary, slices.Values([]render.Row{})}
		case <-rested:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
	return nil
}
