package queue

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// pruneInterval is long because pruning reads a whole set.
const pruneInterval = 10 * time.Minute

// An inventory lists the records that a set had, up to a sequence. Any other record that old has been replaced, and
// is there only because a crash brought it back. So one inventory does the job of all earlier empty messages.
// Waiting would not: a replaced record stays on disk for as long as half of its block is in use.
type inventory struct {
	Through uint64 `json:"through"`
	// Gaps holds each record's sequence less the one before it, so that a large set fits in a message.
	Gaps []uint64 `json:"gaps"`
}

// expireRevived applies the inventories among the messages to the records before them.
// A later write cannot make an inventory false, so all of them count.
func expireRevived(messages []message) {
	type listing struct {
		through   uint64
		sequences map[uint64]bool
	}
	listings := map[string][]listing{}
	for i, m := range slices.Backward(messages) {
		if m.inventory != nil {
			listed, sequence := listing{m.inventory.Through, map[uint64]bool{}}, uint64(0)
			for _, gap := range m.inventory.Gaps {
				sequence += gap
				listed.sequences[sequence] = true
			}
			listings[m.Set] = append(listings[m.Set], listed)
		}
		omits := func(l listing) bool { return m.Sequence <= l.through && !l.sequences[m.Sequence] }
		if m.ofApplication && slices.ContainsFunc(listings[m.Set], omits) {
			messages[i].Record, messages[i].expired = nil, true
		}
	}
}

func (q *Queue) pruneLater(set string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.toPrune[set] = true
}

func (q *Queue) pruneSets(ctx context.Context) {
	q.mu.Lock()
	sets := q.toPrune
	q.toPrune = map[string]bool{}
	q.mu.Unlock()
	for set := range sets {
		if err := q.prune(ctx, set); err != nil && ctx.Err() == nil {
			q.options.Log.Warn().Err(err).Str("uid", set).Msg("a set's expired records stay for now")
			q.pruneLater(set)
		}
	}
}

// prune stores an inventory of a set, and then deletes its expired messages and earlier inventories.
// It needs no claim, since it changes no record and no fence.
func (q *Queue) prune(ctx context.Context, set string) error {
	s, err := q.current()
	if err != nil {
		return err
	}
	messages, err := q.readSet(ctx, set, 0)
	if err != nil {
		return err
	}
	var obsolete []message
	for _, m := range messages {
		if m.expired || m.inventory != nil {
			obsolete = append(obsolete, m)
		}
	}
	if len(obsolete) == 0 {
		return nil
	}
	last := obsolete[len(obsolete)-1]
	data, _ := json.Marshal(storedDesired{Format: format, Inventory: takeInventory(messages, last.Sequence)})
	// A subject of its own keeps a slow process from replacing a newer inventory.
	subject := desiredSubject + set + ".inventory." + rand.Text()
	// This fails if the set has been forgotten since it was read, or the stream has gone back to an older state.
	stillThere := jetstream.WithExpectLastSequenceForSubject(last.Sequence, last.subject)
	if _, err := q.js.Publish(ctx, subject, data, stillThere); err != nil {
		return err
	}
	for _, m := range obsolete {
		err := s.desired.DeleteMsg(ctx, m.Sequence)
		if err != nil && !errors.Is(err, jetstream.ErrMsgDeleteUnsuccessful) { // a later record may have replaced it
			return err
		}
	}
	return nil
}

func takeInventory(messages []message, through uint64) *inventory {
	// A record can be replaced while the set is being read, and then both messages are there.
	latest := map[string]uint64{}
	for _, m := range messages {
		latest[m.subject] = m.Sequence
	}
	taken, previous := &inventory{Through: through}, uint64(0)
	for _, m := range messages {
		if m.ofApplication && !m.expired && m.Sequence == latest[m.subject] && m.Sequence <= through {
			taken.Gaps = append(taken.Gaps, m.Sequence-previous)
			previous = m.Sequence
		}
	}
	return taken
}
