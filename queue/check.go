package queue

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"
)

// unreadyOnFailure makes readiness follow the fate of writes, since a full disk leaves everything else working.
func (q *Queue) unreadyOnFailure(err error) error {
	callersFault := errors.Is(err, context.Canceled) || errors.Is(err, nats.ErrMaxPayload)
	if err != nil && !callersFault {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.writeFailed, q.notReady = true, fmt.Errorf("JetStream stored nothing; check its disk and its peers: %w", err)
	}
	return err
}

// check makes sure that the streams exist and, after a failed write, that they take writes again.
func (q *Queue) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*callTimeout)
	defer cancel()
	q.mu.Lock()
	known, probe := q.streams, q.writeFailed
	q.mu.Unlock()
	found, err := q.ensureStreams(ctx, known == nil)
	for _, subject := range []string{probeEventSubject, probeDesiredSubject} {
		if err == nil && probe {
			_, err = q.js.Publish(ctx, subject, nil)
		}
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.writeFailed && !probe {
		return err // a write failed meanwhile, and the next check probes
	}
	q.notReady, q.writeFailed = err, probe && err != nil
	if found != nil {
		q.adoptLocked(found)
	}
	return err
}

// adoptLocked has the stages start anew if the streams are not those that they know, or have lost their last messages.
func (q *Queue) adoptLocked(found *streams) {
	found.last = found.lastSequences()
	if known := q.streams; known != nil && known.identity == found.identity {
		shortened := found.shortened(known.last)
		if len(shortened) == 0 {
			known.last = found.last
			return
		}
		q.options.Log.Error().Strs("streams", shortened).Msg("JetStream has lost stored messages; check its disk")
		if q.embedded != nil {
			for _, stream := range shortened {
				q.embedded.markDamaged(stream)
			}
			return // the restart that repairs them resets the stages
		}
	}
	q.resetLocked()
	found.alive, found.end = context.WithCancel(context.Background())
	q.streams = found
}

func (q *Queue) resetLocked() {
	if q.streams != nil {
		q.streams.end()
		q.streams = nil
	}
}

func (q *Queue) checkOrRestart(ctx context.Context) {
	err := q.check(ctx)
	if err == nil || ctx.Err() != nil {
		return
	}
	q.options.Log.Warn().Err(err).Msg("the queue is not ready")
	if q.embedded == nil || !q.conn.IsConnected() && q.embedded.fault() == nil {
		return
	}
	// JetStream does not come back by itself once a write to its disk has failed, or it has met damage.
	q.mu.Lock()
	q.resetLocked()
	q.mu.Unlock()
	if err := q.embedded.restart(); err != nil {
		q.options.Log.Error().Err(err).Msg("the embedded queue did not start again")
	}
}
