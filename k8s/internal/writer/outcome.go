package writer

import (
	"errors"
	"fmt"

	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/queue"
)

// cause returns the event behind the job's record, unless the record was carried out before and this is a repair.
func (j *job) cause() desired.Cause {
	if j.entry.Record == nil || j.entry.Done {
		return desired.Cause{}
	}
	return j.entry.Cause
}

// wrote tells the log, the metrics, the history and the set's Events of a write, which left the Application so.
func (j *job) wrote(outcome string, entry history.Entry, now *plan.Live, err error) error {
	if err != nil {
		return err
	}
	w, set, cause := j.w, j.rules.Set, j.cause()
	if cause.Live() {
		w.Metrics.EventToWrite.Observe(w.Clock.Since(cause.Received).Seconds())
	}
	entry.Set, entry.Application, entry.Cause = set.Key(), j.key.String(), j.why
	w.remember(entry, j.live, now)
	w.Queue.ReportStep(history.Step{
		Delivery: cause.Delivery, Verb: history.Wrote, What: entry.Application, Set: entry.Set,
		Began: j.began, Took: w.Clock.Since(j.began),
	})
	j.report(outcome, "", w.Log.Info()).Msg(outcome)
	if outcome == queue.Deleted {
		outcome = "Deleted" // as Argo CD spells it
	}
	w.Sets.Event(set, outcome, fmt.Sprintf("%s Application %q", outcome, j.key))
	return nil
}

func (j *job) report(result, detail string, log *zerolog.Event) *zerolog.Event {
	set, name, delivery := j.rules.Set.Key(), j.key.String(), j.cause().Delivery
	j.w.Metrics.Writes.WithLabelValues(j.t.label(), result).Inc()
	j.w.Queue.Report(queue.Outcome{Delivery: delivery, Set: set, Application: name, Result: result, Detail: detail})
	return log.Str("delivery", delivery).Str("set", set).Str("application", name)
}

// settle records how a job ended.
func (j *job) settle(err error) {
	w, s := j.w, j.s
	w.mu.Lock()
	defer w.mu.Unlock()
	old, hadFailed := s.failures[j.key]
	if s.notices[j.key] != j.notice {
		delete(s.notices, j.key)
		if j.notice != "" {
			s.notices[j.key] = j.notice
		}
		w.scheduleStatus(s)
	}
	switch {
	case outdated(err) || errors.Is(err, errTooEarly):
		return
	case err == nil:
		delete(s.failures, j.key)
		if s.ledger.Entries[j.key].Sequence == j.entry.Sequence {
			j.markDone()
		}
	case !hadFailed || old.err.Error() != err.Error():
		reason := argo.DeleteError
		if s.ledger.Wants(j.key) && j.rules.MayUpdate {
			reason = argo.UpdateError
		} else if s.ledger.Wants(j.key) {
			reason = argo.CreateError
		}
		s.failures[j.key] = failure{reason, err}
		detail := w.Inputs.Redactor().Text(err.Error())
		j.report(queue.Failed, detail, w.Log.Warn().Err(err)).Msg("a write failed, and will be tried again")
	}
	if hadFailed || err != nil || len(s.unwritten[j.key.Target]) <= len(s.failures) {
		w.scheduleStatus(s)
	}
}

func (j *job) markDone() {
	j.s.unwritten.Delete(j.key.Target, j.key.Name)
	if j.deleted || j.s.ledger.Wants(j.key) {
		j.s.ledger.MarkDone(j.key)
	}
	if j.deleted && j.t.live[objectName{j.live.Namespace, j.live.Name}] == nil {
		j.w.enqueue(j.s, j.key, false) // the watch may never tell of it, and its record must expire
	}
}
