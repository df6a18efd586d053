// Package facts holds the facts that any set of a worker reads, and keeps them up to date.
//
// Readers of one key share one read. Reads of one key run one at a time, and what is asked meanwhile coalesces.
package facts

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/nested"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/queue"
)

// Config is where a Store reads, and whom it tells.
type Config struct {
	Sources []source.Source
	Inputs  *inputs.Store
	// QuietFailures is how often a read may fail before its readers are told.
	QuietFailures int
	Report        func(queue.Outcome)
	// ReportStep may be nil.
	ReportStep func(history.Step)
	Clock      clock.Clock
	Log        zerolog.Logger
}

// A Store is safe for concurrent use.
type Store struct {
	Config
	ctx     context.Context //nolint:containedctx // reads are started by timers and events, and end with the store
	stop    context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	entries map[fact.Key]*entry
	byTopic nested.Map[source.Topic, *entry, bool]
	deleted fact.DeletedRepos
	recent  recentEvents
	// turns counts the reads that were asked for.
	turns uint64
	began time.Time
}

// An entry is one fact.
type entry struct {
	// Reader has no Read for the facts that the store answers itself.
	source.Reader
	key   fact.Key
	state fact.State
	// last is the last known value, kept through failures.
	last fact.Value
	// inBulk says that last, or a part of it, has been given by a bulk read alone.
	inBulk bool
	// ahead holds the entries of an unknown list that events have asked for.
	ahead *entriesAhead
	// views says how often each wants the fact checked.
	views map[*View]time.Duration

	// nextLive and next gather what is asked while a read runs, or until a failed one is tried again.
	running, nextLive, next *request
	cancel                  context.CancelFunc
	failures                int

	retry, check, lag timer
	unconfirmed       []unconfirmedEvent
}

// New returns an empty Store. Close it.
func New(ctx context.Context, config Config) *Store {
	s := &Store{Config: config, entries: map[fact.Key]*entry{}, byTopic: nested.Map[source.Topic, *entry, bool]{}}
	s.began = s.Clock.Now()
	if s.ReportStep == nil {
		s.ReportStep = func(history.Step) {}
	}
	s.ctx, s.stop = context.WithCancel(ctx)
	return s
}

// Close ends the reads under way, and waits for them.
func (s *Store) Close() {
	s.mu.Lock()
	s.stop()
	for _, e := range s.entries {
		s.drop(e)
	}
	s.mu.Unlock()
	s.running.Wait()
}

// Progress counts the facts that are not being read, and all of them.
func (s *Store) Progress() (read, asked int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.entries {
		if e.running == nil && (e.ahead == nil || e.ahead.running == 0) {
			read++
		}
	}
	return read, len(s.entries)
}

func (s *Store) add(key fact.Key) *entry {
	e := &entry{key: key, state: fact.State{Err: fact.ErrPending}, views: map[*View]time.Duration{}}
	s.entries[key] = e
	for _, from := range s.Sources {
		if reader := from.Reader(key); reader != nil {
			e.Reader = *reader
			break
		}
	}
	for _, topic := range e.Topics {
		s.byTopic.Put(topic, e, true)
	}
	return e
}

func (s *Store) addTopic(e *entry, topic source.Topic) {
	if topic != (source.Topic{}) && !s.byTopic[topic][e] {
		e.Topics = append(slices.Clip(e.Topics), topic)
		s.byTopic.Put(topic, e, true)
	}
}

func (s *Store) drop(e *entry) {
	delete(s.entries, e.key)
	for _, topic := range e.Topics {
		s.byTopic.Delete(topic, e)
	}
	e.retry.stop()
	e.check.stop()
	e.lag.stop()
	if e.running != nil {
		e.cancel()
	}
}

// canChange is false for what the store answers itself, and for a known value that is final.
func (e *entry) canChange() bool {
	return e.Read != nil && (e.state.Err != nil || e.Final == nil || !e.Final(e.last))
}

// publish tells the views of a fact's new state, and of the request that led to it. An equal one stops here.
func (e *entry) publish(state fact.State, cause *request) {
	sameError := fmt.Sprint(state.Err) == fmt.Sprint(e.state.Err)
	if sameError && state.Unconfirmed == e.state.Unconfirmed && reflect.DeepEqual(state.Value, e.state.Value) {
		return
	}
	e.state = state
	for v := range e.views {
		v.changed(e, cause)
	}
}

// answer publishes a fact that takes no request, and so is never pending.
func (s *Store) answer(e *entry, cause *request) {
	var state fact.State
	switch key := e.key.(type) {
	case fact.Registry:
		e.Uses, state.Value = s.Inputs.AffectsRegistry, fact.RegistryValue{Registry: s.Inputs.Registry()}
	case fact.Deleted:
		state.Value = s.deleted
	case fact.Deadline:
		left := time.Unix(key.Unix, 0).Sub(s.Clock.Now())
		if left > 0 {
			s.after(&e.check, left, func() { s.answer(e, &request{trigger: desired.ByIdleness}) })
		}
		state.Value = fact.Answer(left <= 0)
	default:
		state.Err = fmt.Errorf("no source reads a %T", key)
	}
	e.publish(state, cause)
}

// A timer is guarded by the store. The zero timer is not set.
type timer struct{ pending interface{ Stop() bool } }

func (t *timer) stop() {
	if t.pending != nil {
		t.pending.Stop()
		t.pending = nil
	}
}

// after sets a timer anew. do runs under the lock, and only while that setting stands.
func (s *Store) after(t *timer, delay time.Duration, do func()) {
	t.stop()
	var own timer
	own.pending = s.Clock.AfterFunc(delay, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if *t == own {
			t.pending = nil
			do()
		}
	})
	*t = own
}
