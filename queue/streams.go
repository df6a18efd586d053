package queue

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// format is the version of everything that deltaset stores. Raising it takes a migration, and a fixture of the old one.
const format = 1

func checkFormat(found int) error {
	if found <= format {
		return nil
	}
	return refusal{fmt.Errorf("it has format %d, and this deltaset reads up to %d: a newer deltaset wrote it; "+
		"run that version, or start on an empty queue, which costs only the history of events", found, format)}
}

const (
	eventsStream   = "DELTASET_EVENTS"
	outcomesStream = "DELTASET_OUTCOMES"
	desiredStream  = "DELTASET_DESIRED"
)

var streamNames = []string{eventsStream, outcomesStream, desiredStream}

const (
	eventSubject      = "deltaset.events.hook"
	deletionSubject   = "deltaset.events.repository-deleted"
	probeEventSubject = "deltaset.events.probe"
	outcomeSubject    = "deltaset.outcomes"

	// Beneath this come SET.fence, SET.summary, SET.app.HASH and SET.inventory.ID.
	desiredSubject      = "deltaset.desired."
	probeDesiredSubject = desiredSubject + "probe"

	formatKey   = "deltaset.io/format"
	identityKey = "deltaset.io/created"
)

type streams struct {
	events, desired, outcomes jetstream.Stream
	// identity differs once a stream has been made again.
	identity string
	// last is where each stream ended at the latest check.
	last  map[string]uint64
	alive context.Context //nolint:containedctx // it stands for the life of these streams
	end   context.CancelFunc
}

// ensureStreams finds the streams, makes those that are missing and, with configure, applies the options to the rest.
func (q *Queue) ensureStreams(ctx context.Context, configure bool) (*streams, error) {
	if q.embedded != nil {
		if err := q.embedded.fault(); err != nil {
			return nil, err // asking it might only time out
		}
	}
	if err := checkServer(q.conn.ConnectedServerVersion()); err != nil {
		return nil, err
	}
	o, s := q.options, &streams{}
	now := time.Now().UnixMicro()
	for _, wanted := range []struct {
		handle *jetstream.Stream
		config jetstream.StreamConfig
	}{
		{&s.events, jetstream.StreamConfig{
			Name: eventsStream, Subjects: []string{"deltaset.events.>"},
			MaxAge: o.HistoryAge, MaxBytes: o.HistoryBytes / 2, Duplicates: min(o.HistoryAge, 2*time.Minute),
		}},
		{&s.outcomes, jetstream.StreamConfig{
			Name: outcomesStream, Subjects: []string{outcomeSubject},
			MaxAge: o.HistoryAge, MaxBytes: o.HistoryBytes / 2, Duplicates: min(o.HistoryAge, 2*time.Minute),
		}},
		// No sequence of an earlier stream comes again, so an old fence admits nobody.
		{&s.desired, jetstream.StreamConfig{
			Name: desiredStream, Subjects: []string{desiredSubject + ">"},
			MaxMsgsPerSubject: 1, AllowAtomicPublish: true, FirstSeq: uint64(now),
		}},
	} {
		config := wanted.config
		config.Replicas = max(o.Replicas, 1)
		config.Metadata = map[string]string{formatKey: strconv.Itoa(format), identityKey: strconv.FormatInt(now, 10)}
		stream, err := q.ensureStream(ctx, config, configure && !o.Visit)
		if err == nil && !o.Visit {
			err = checkSettings(stream.CachedInfo().Config, config)
		}
		if err != nil {
			return nil, fmt.Errorf("stream %s: %w", config.Name, err)
		}
		*wanted.handle = stream
		s.identity += stream.CachedInfo().Config.Metadata[identityKey]
	}
	return s, nil
}

func (q *Queue) ensureStream(ctx context.Context, want jetstream.StreamConfig, update bool) (jetstream.Stream, error) {
	stream, err := q.js.Stream(ctx, want.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) && !q.options.Visit {
		return q.js.CreateStream(ctx, want)
	}
	if err != nil {
		return nil, err
	}
	found := stream.CachedInfo().Config
	version, _ := strconv.Atoi(found.Metadata[formatKey])
	if err := checkFormat(version); err != nil {
		return nil, err
	}
	same := found.Replicas == want.Replicas && found.MaxAge == want.MaxAge && max(found.MaxBytes, 0) == want.MaxBytes
	// A server that has been upgraded keeps its streams without the settings that it did not know.
	unmarked := found.Metadata[identityKey] == ""
	outdated := unmarked || want.AllowAtomicPublish && !found.AllowAtomicPublish
	if same && !outdated || !update {
		return stream, nil
	}
	if unmarked {
		found.Metadata = want.Metadata
	}
	found.AllowAtomicPublish = want.AllowAtomicPublish
	found.Replicas, found.Duplicates = want.Replicas, want.Duplicates
	found.MaxAge, found.MaxBytes = want.MaxAge, want.MaxBytes
	return q.js.UpdateStream(ctx, found)
}
