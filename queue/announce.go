package queue

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/nats-io/nats.go"
)

const (
	changesSubject  = "deltaset.changed"
	namesPerMessage = 1000
)

// Announce tells the open pages, shortly, that there is something new of a set, or of no set in particular.
// Nothing is stored, so an announcement may be lost.
func (q *Queue) Announce(set string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.unsent.changed[set] = true
}

func (q *Queue) sendAnnouncements(changed map[string]bool) {
	for sets := range slices.Chunk(slices.Collect(maps.Keys(changed)), namesPerMessage) {
		data, _ := json.Marshal(sets)
		_ = q.conn.Publish(changesSubject, data) // a page also looks again now and then
	}
}

// Announcements returns at once, and calls each for what any stage announces until ctx ends.
func (q *Queue) Announcements(ctx context.Context, each func(sets []string)) error {
	subscription, err := q.conn.Subscribe(changesSubject, func(msg *nats.Msg) {
		var sets []string
		if json.Unmarshal(msg.Data, &sets) == nil {
			each(sets)
		}
	})
	if err == nil {
		context.AfterFunc(ctx, func() { _ = subscription.Unsubscribe() }) // it fails only on a closed connection
	}
	return err
}
