package queue

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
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
	outcomesPerMessage = 500
	maxWaitingOutcomes = 100_000
	maxDetailBytes     = 300
)

type storedOutcomes struct {
	Format   int       `json:"format"`
	Outcomes []Outcome `json:"outcomes"`
}

// Report keeps an outcome for the history. It is stored shortly, and is lost if that fails.
func (q *Queue) Report(outcome Outcome) {
	outcome.Detail = outcome.Detail[:min(len(outcome.Detail), maxDetailBytes)]
	q.mu.Lock()
	defer q.mu.Unlock()
	if outcome.Delivery != "" && len(q.outcomes) < maxWaitingOutcomes {
		q.outcomes = append(q.outcomes, outcome)
	}
}

func (q *Queue) flushOutcomes(ctx context.Context) {
	q.mu.Lock()
	waiting := q.outcomes
	q.outcomes = nil
	q.mu.Unlock()
	for batch := range slices.Chunk(waiting, outcomesPerMessage) {
		data, _ := json.Marshal(storedOutcomes{format, batch})
		if _, err := q.js.Publish(context.WithoutCancel(ctx), outcomeSubject, data); err != nil {
			err = q.unreadyOnFailure(err)
			q.options.Log.Warn().Err(err).Msg("the history lacks what came of some events")
			return
		}
	}
}

// Outcomes calls each for the outcomes stored since a time and, with follow, for new ones until ctx ends.
func (q *Queue) Outcomes(ctx context.Context, since time.Time, follow bool, each func(Outcome)) error {
	s, err := q.current()
	if err != nil {
		return err
	}
	reading := scan{since: since, each: func(msg jetstream.Msg, meta *jetstream.MsgMetadata) {
		var stored storedOutcomes
		if err := json.Unmarshal(msg.Data(), &stored); err != nil {
			q.options.Log.Error().Err(err).Uint64("sequence", meta.Sequence.Stream).Msg("passing over unreadable outcomes")
		}
		for _, outcome := range stored.Outcomes {
			each(outcome)
		}
	}}
	return q.scanHistory(ctx, s.outcomes, reading, follow)
}
