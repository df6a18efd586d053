package queue

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/deltaset/deltaset/internal/history"
)

const (
	maxWaitingEntries = 100_000
	// historyMessageBytes is the size from which a message takes no further entry.
	historyMessageBytes = 64 << 10
)

type storedHistory[Entry any] struct {
	Format  int     `json:"format"`
	Entries []Entry `json:"entries"`
}

// A waitingEntry is encoded only when it is stored, since comparing fields would delay an event.
type waitingEntry struct {
	set    string
	encode func() []byte
}

// Remember keeps a history.Entry of a set, which encode returns as JSON. It is stored shortly, or else lost.
func (q *Queue) Remember(set string, encode func() []byte) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.unsent.changed[set] = true
	if len(q.unsent.entries) < maxWaitingEntries {
		q.unsent.entries = append(q.unsent.entries, waitingEntry{set, encode})
	}
}

// subjectOfHistory has the set's name without its namespace, since people ask by that too.
func subjectOfHistory(set string) string {
	return fmt.Sprintf("%s%x", historySubject, set[strings.Index(set, "/")+1:])
}

// ensureHistory makes the stream. Nothing else depends on it, so a NATS that has no room for it stops nothing.
func (q *Queue) ensureHistory(ctx context.Context) error {
	if q.hasHistory.Load() {
		return nil
	}
	_, err := q.ensureStream(ctx, q.marked(q.limited(historyStream, historySubject+">")), true)
	q.hasHistory.Store(err == nil)
	return err
}

// storeHistory keeps each set's entries in order, and together.
func (q *Queue) storeHistory(ctx context.Context, entries []waitingEntry) {
	var sets []string
	bySet := map[string][]waitingEntry{}
	for _, entry := range entries {
		if bySet[entry.set] == nil {
			sets = append(sets, entry.set)
		}
		bySet[entry.set] = append(bySet[entry.set], entry)
	}
	for _, set := range sets {
		for rest := bySet[set]; len(rest) > 0; {
			batch := storedHistory[json.RawMessage]{Format: format}
			for size := 0; len(rest) > 0 && size < historyMessageBytes; rest = rest[1:] {
				encoded := rest[0].encode()
				batch.Entries, size = append(batch.Entries, encoded), size+len(encoded)
			}
			data, _ := json.Marshal(batch)
			if err := q.publishHistory(ctx, subjectOfHistory(set), data); err != nil {
				q.options.Log.Warn().Err(err).Str("stream", historyStream).Msg("the history lacks some writes")
				return
			}
		}
	}
}

func (q *Queue) publishHistory(ctx context.Context, subject string, data []byte) error {
	if err := q.ensureHistory(ctx); err != nil {
		return err
	}
	_, err := q.js.Publish(ctx, subject, data)
	if errors.Is(err, jetstream.ErrNoStreamResponse) { // it has been deleted
		q.hasHistory.Store(false)
		if err = q.ensureHistory(ctx); err == nil {
			_, err = q.js.Publish(ctx, subject, data)
		}
	}
	return err
}

// History returns up to limit entries from a cursor on, newest first, and the cursor of the rest, if there may be any.
func (q *Queue) History(
	ctx context.Context, chosen history.Query, cursor string, limit int,
) (entries []history.Entry, next string, err error) {
	stream, err := q.js.Stream(ctx, historyStream)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return nil, "", nil // nothing has been written since a release that kept none
	} else if err != nil {
		return nil, "", err
	}
	search := backwards[history.Entry]{since: chosen.Since, limit: limit}
	if chosen.Set != "" {
		search.subject = subjectOfHistory(chosen.Set)
	}
	name := []byte(chosen.Name())
	search.decode = func(msg jetstream.Msg, meta *jetstream.MsgMetadata) []history.Entry {
		var stored storedHistory[history.Entry]
		if !bytes.Contains(msg.Data(), name) {
			return nil
		}
		if err := errors.Join(json.Unmarshal(msg.Data(), &stored), checkFormat(stored.Format)); err != nil {
			q.options.Log.Error().Err(err).Uint64("sequence", meta.Sequence.Stream).Msg("passing over unreadable history")
		}
		return stored.Entries
	}
	search.keep = chosen.Matches
	return search.run(ctx, stream, cursor)
}
