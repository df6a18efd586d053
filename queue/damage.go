package queue

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nats-io/nats.go/jetstream"
)

// damagePhrases are how JetStream says that it has met damage, which it does only in its log.
var damagePhrases = []string{"corrupt record", "corrupt message", "for consumer: corrupt state"}

func (e *embedded) markLoggedDamage(line string) {
	has := func(words string) bool { return strings.Contains(line, words) }
	if i := slices.IndexFunc(streamNames, has); i >= 0 && slices.ContainsFunc(damagePhrases, has) {
		e.markDamaged(streamNames[i])
	}
}

// markDamaged has the next restart repair a stream. The mark is a file, since JetStream may cut off the damage
// and then run out of memory, which would leave no other trace.
func (e *embedded) markDamaged(stream string) {
	if err := os.WriteFile(e.damageMark(stream), nil, 0o600); err != nil {
		e.log.Error().Err(err).Str("stream", stream).Msg("cannot mark a damaged stream for repair; check the disk")
	}
}

func (e *embedded) markedDamaged(stream string) bool {
	_, err := os.Stat(e.damageMark(stream))
	return err == nil
}

func (e *embedded) damageMark(stream string) string { return filepath.Join(e.dir, stream+".damaged") }

// repair must run while the server is stopped.
func (e *embedded) repair() error {
	for _, stream := range streamNames {
		damaged, err := repairStream(e.dir, stream, e.markedDamaged(stream))
		if err == nil && e.markedDamaged(stream) {
			err = os.Remove(e.damageMark(stream))
		}
		switch log := e.log.With().Str("stream", stream).Logger(); {
		case err != nil:
			return fmt.Errorf("checking the stream %s: %w; mend the disk, or start on an empty --data-dir, "+
				"which costs only the history of events", stream, err)
		case damaged && stream == desiredStream:
			log.Error().Msg("the stream was damaged, and is rebuilt from the sets; check the disk")
		case damaged:
			log.Error().Msg("the stream was damaged, and the history may have a gap; check the disk")
		}
	}
	return nil
}

// shortened returns the streams that end sooner than they did: JetStream has cut off a damaged block.
// A replicated stream is left out, since a former leader may have answered.
func (s *streams) shortened(before map[string]uint64) (names []string) {
	for _, stream := range []jetstream.Stream{s.events, s.outcomes, s.desired} {
		info := stream.CachedInfo()
		if info.Config.Replicas <= 1 && info.State.LastSeq < before[info.Config.Name] {
			names = append(names, info.Config.Name)
		}
	}
	return names
}

func (s *streams) lastSequences() map[string]uint64 {
	last := map[string]uint64{}
	for _, stream := range []jetstream.Stream{s.events, s.outcomes, s.desired} {
		last[stream.CachedInfo().Config.Name] = stream.CachedInfo().State.LastSeq
	}
	return last
}
