package k8s

import (
	"errors"
	"fmt"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/queue"
)

// cause returns the event behind the job's record, unless the record was carried out before and this is a repair.
func (j *job) cause() desired.Cause {
	if j.entry.Record == nil || j.entry.Done {
		return desired.Cause{}
	}
	return j.entry.Cause
}

// wrote tells the log, the metrics, the history and the set's Events of a write.
func (j *job) wrote(outcome string, err error) error {
	if err != nil {
		return err
	}
	w, set, cause := j.w, j.rules.Set, j.cause()
	if cause.Live() {
		w.Metrics.EventToWrite.Observe(time.Since(cause.Received).Seconds())
	}
	w.Metrics.Writes.WithLabelValues(j.t.label(), outcome).Inc()
	w.queue.Report(queue.Outcome{Delivery: cause.Delivery, Set: set.Key(), Application: j.key.String(), Result: outcome})
	w.Log.Info().Str("delivery", cause.Delivery).Str("set", set.Key()).Stringer("application", j.key).Msg(outcome)
	if outcome == queue.Deleted {
		outcome = "Deleted" // as Argo CD spells it
	}
	w.Sets.Event(set, outcome, fmt.Sprintf("%s Application %q", outcome, j.key))
	return nil
}

// settle notes how a job ended.
func (j *job) settle(err error) {
	w, s := j.w, j.s
	w.mu.Lock()
	defer w.mu.Unlock()
	old, hadFailed := s.failures[j.key]
	switch {
	case outdated(err) || errors.Is(err, errAwaitingWorker):
		return
	case err == nil:
		delete(s.failures, j.key)
		if s.ledger.Entries[j.key].Sequence == j.entry.Sequence {
			s.markUnwritten(j.key, false)
			s.ledger.MarkDone(j.key)
		}
	case !hadFailed || old.err.Error() != err.Error():
		reason := argo.DeleteError
		if s.ledger.Wants(j.key) && j.rules.MayUpdate {
			reason = argo.UpdateError
		} else if s.ledger.Wants(j.key) {
			reason = argo.CreateError
		}
		s.failures[j.key] = failure{reason, err}
		set, delivery := j.rules.Set.Key(), j.cause().Delivery
		w.Metrics.Writes.WithLabelValues(j.t.label(), queue.Failed).Inc()
		w.queue.Report(queue.Outcome{Delivery: delivery, Set: set, Application: j.key.String(), Result: queue.Failed, Detail: err.Error()})
		w.Log.Warn().Err(err).Str("delivery", delivery).Str("set", set).Stringer("application", j.key).Msg("a write failed, and will be tried again")
	}
	if hadFailed || err != nil || len(s.unwritten[j.key.Target]) <= len(s.failures) {
		w.scheduleReview(s)
	}
}
