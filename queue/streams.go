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
	historyStream  = "DELTASET_HISTORY"
)

var streamNames = []string{eventsStream, outcomesStream, desiredStream, historyStream}

const (
	eventSubject      = "deltaset.events.hook"
	deletionSubject   = "deltaset.events.repository-deleted"
	probeEventSubject = "deltaset.events.probe"
	outcomeSubject    = "deltaset.outcomes"
	historySubject    = "deltaset.history."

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
	for _, wanted := range []struct {
		handle *jetstream.Stream
		config jetstream.StreamConfig
	}{
		{&s.events, q.limited(eventsStream, "deltaset.events.>")},
		{&s.outcomes, q.limited(outcomesStream, outcomeSubject)},
		// No sequence of an earlier stream comes again, so an old fence admits nobody.
		{&s.desired, jetstream.StreamConfig{
			Name: desiredStream, Subjects: []string{desiredSubject + ">"},
			MaxMsgsPerSubject: 1, AllowAtomicPublish: true, FirstSeq: uint64(time.Now().UnixMicro()),
		}},
	} {
		config := q.marked(wanted.config)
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

// limited describes a stream that forgets by age and by size.
func (q *Queue) limited(name, subject string) jetstream.StreamConfig {
	o := q.options
	return jetstream.StreamConfig{
		Name: name, Subjects: []string{subject},
		MaxAge: o.HistoryAge, MaxBytes: o.HistoryBytes / 2, Duplicates: min(o.HistoryAge, 2*time.Minute),
	}
}

// marked adds what every stream has.
func (q *Queue) marked(config jetstream.StreamConfig) jetstream.StreamConfig {
	config.Replicas = max(q.options.Replicas, 1)
	created := strconv.FormatInt(time.Now().UnixMicro(), 10)
	config.Metadata = map[string]string{formatKey: strconv.Itoa(format), identityKey: created}
	return config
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
