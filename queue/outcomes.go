package queue

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/inspect"
)

// An Outcome is one thing that came of an event.
type Outcome struct {
	Delivery string `json:"delivery"`
	// Set is namespace/name. It and Application are empty for what a worker says of the event as a whole.
	Set         string `json:"set,omitempty"`
	Application string `json:"application,omitempty"`
	// Result is created, updated, deleted, held or failed for an Application, and unused, read or failed for an event.
	Result string `json:"result"`
	Detail string `json:"detail,omitempty"`
}

// Results of an Outcome.
const (
	Created = "created"
	Updated = "updated"
	Deleted = "deleted"
	Held    = "held"
	Failed  = "failed"
	Unused  = "unused"
	Read    = "read"
)

const (
	outcomeInterval    = 500 * time.Millisecond
	outcomesPerMessage = 300
	maxWaitingOutcomes = 100_000
	maxDetailBytes     = 300
	// clockSkew is how far a receiver's clock may be ahead of NATS's.
	clockSkew = 5 * time.Second
)

type storedOutcomes struct {
	Format   int            `json:"format"`
	Outcomes []Outcome      `json:"outcomes"`
	Steps    []history.Step `json:"steps,omitempty"`
}

// Report keeps an outcome for the history. It is stored shortly, and is lost if that fails.
func (q *Queue) Report(outcome Outcome) {
	outcome.Detail = outcome.Detail[:min(len(outcome.Detail), maxDetailBytes)]
	q.mu.Lock()
	defer q.mu.Unlock()
	if outcome.Delivery != "" && len(q.unsent.outcomes) < maxWaitingOutcomes {
		q.unsent.outcomes, q.unsent.changed[outcome.Set] = append(q.unsent.outcomes, outcome), true
	}
}

// ReportStep is Report for a step of an event.
func (q *Queue) ReportStep(step history.Step) {
	step.What = step.What[:min(len(step.What), maxDetailBytes)]
	q.mu.Lock()
	defer q.mu.Unlock()
	if step.Delivery != "" && len(q.unsent.steps) < maxWaitingOutcomes {
		q.unsent.steps, q.unsent.changed[step.Set] = append(q.unsent.steps, step), true
	}
}

func (q *Queue) storeOutcomes(ctx context.Context, outcomes []Outcome, steps []history.Step) {
	for from := 0; from < max(len(outcomes), len(steps)); from += outcomesPerMessage {
		data, _ := json.Marshal(storedOutcomes{
			format, inspect.Page(outcomes, from, outcomesPerMessage), inspect.Page(steps, from, outcomesPerMessage),
		})
		if _, err := q.js.Publish(ctx, outcomeSubject, data); err != nil {
			err = q.unreadyOnFailure(err)
			q.options.Log.Warn().Err(err).Msg("the history lacks what came of some events")
			return
		}
	}
}

// Outcomes calls each for the outcomes stored since a time and, with follow, for new ones until ctx ends.
func (q *Queue) Outcomes(ctx context.Context, since time.Time, follow bool, each func(Outcome)) error {
	return q.scanOutcomes(ctx, since, follow, "", func(stored storedOutcomes) {
		for _, outcome := range stored.Outcomes {
			each(outcome)
		}
	})
}

// OutcomesOf returns what came of some events, by delivery.
func (q *Queue) OutcomesOf(ctx context.Context, events []Event) (map[string][]Outcome, error) {
	byDelivery, since := map[string][]Outcome{}, time.Now()
	for _, event := range events {
		byDelivery[event.Delivery] = []Outcome{}
		if event.Received.Before(since) {
			since = event.Received
		}
	}
	err := q.Outcomes(ctx, since.Add(-clockSkew), false, func(outcome Outcome) {
		if found, wanted := byDelivery[outcome.Delivery]; wanted {
			byDelivery[outcome.Delivery] = append(found, outcome)
		}
	})
	return byDelivery, err
}

// Trace returns what came of one event, and the steps that it took.
func (q *Queue) Trace(ctx context.Context, event Event) (outcomes []Outcome, steps []history.Step, err error) {
	quoted, _ := json.Marshal(event.Delivery)
	err = q.scanOutcomes(ctx, event.Received.Add(-clockSkew), false, string(quoted), func(stored storedOutcomes) {
		outcomes = append(outcomes, slices.DeleteFunc(stored.Outcomes, func(o Outcome) bool {
			return o.Delivery != event.Delivery
		})...)
		steps = append(steps, slices.DeleteFunc(stored.Steps, func(s history.Step) bool {
			return s.Delivery != event.Delivery
		})...)
	})
	return outcomes, steps, err
}

// scanOutcomes decodes only the messages that contain a text.
func (q *Queue) scanOutcomes(
	ctx context.Context, since time.Time, follow bool, containing string, each func(storedOutcomes),
) error {
	s, err := q.current()
	if err != nil {
		return err
	}
	reading := scan{since: since, each: func(msg jetstream.Msg, meta *jetstream.MsgMetadata) {
		var stored storedOutcomes
		if !bytes.Contains(msg.Data(), []byte(containing)) {
			return
		}
		if err := errors.Join(json.Unmarshal(msg.Data(), &stored), checkFormat(stored.Format)); err != nil {
			q.options.Log.Error().Err(err).Uint64("sequence", meta.Sequence.Stream).Msg("passing over unreadable outcomes")
			return
		}
		each(stored)
	}}
	return q.scanHistory(ctx, s.outcomes, reading, follow)
}
