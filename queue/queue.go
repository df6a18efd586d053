// Package queue keeps deltaset's streams in NATS JetStream: the events, what came of each, the desired records and
// the history of writes. It also carries questions to the stages. It is the only package that knows NATS.
package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/clock"
)

// Options say where the queue is.
type Options struct {
	// URL names an external NATS. Without it, a server is embedded, with its files in DataDir.
	URL     string
	DataDir string

	CredentialsFile, CAFile, CertFile, KeyFile string

	// Visit opens a queue that a stage has made, beside that stage if it runs, and changes no setting.
	Visit bool

	Replicas     int
	HistoryAge   time.Duration
	HistoryBytes int64
	Log          zerolog.Logger

	pruneClock clock.Clock
}

// Defaults for the history of events.
const (
	DefaultHistoryAge   = 7 * 24 * time.Hour
	DefaultHistoryBytes = 1 << 30
)

const (
	checkInterval = 2 * time.Second
	callTimeout   = 5 * time.Second
)

// A Queue is a connection to the streams. It outlasts outages, and makes lost streams again.
type Queue struct {
	options   Options
	conn      *nats.Conn
	js        jetstream.JetStream
	embedded  *embedded
	stop      func()
	running   sync.WaitGroup
	followers followers
	// hasHistory says that this process has made or configured that stream.
	hasHistory atomic.Bool

	mu sync.Mutex
	// streams is nil until they are known to exist.
	streams *streams
	// notReady is why the queue is not ready. After a failed write, only a successful one clears it.
	notReady    error
	writeFailed bool
	unsent      unsent
	// toPrune holds the sets in which Follow has seen an expired message.
	toPrune map[string]bool
}

// Open connects to the queue. An external NATS that is away is no error for a stage: Ready reports it.
func Open(ctx context.Context, options Options) (*Queue, error) {
	options.HistoryAge = cmp.Or(options.HistoryAge, DefaultHistoryAge)
	options.HistoryBytes = cmp.Or(options.HistoryBytes, DefaultHistoryBytes)
	q := &Queue{options: options, stop: func() {}, toPrune: map[string]bool{}, unsent: newUnsent()}
	err := q.connect()
	if err == nil && options.URL != "" && options.Visit {
		err = retryDuringElection(ctx, func() error { return q.check(ctx) })
	} else if err == nil {
		err = q.check(ctx)
		if options.URL != "" && !isRefusal(err) {
			err = nil
		}
	}
	if err != nil {
		q.Close()
		return nil, err
	}
	if !options.Visit {
		ctx, q.stop = context.WithCancel(context.WithoutCancel(ctx))
		q.running.Go(func() { every(ctx, nil, checkInterval, q.checkOrRestart) })
		q.running.Go(func() { every(ctx, nil, outcomeInterval, q.flush) })
		q.running.Go(func() { every(ctx, options.pruneClock, pruneInterval, q.pruneSets) })
	}
	return q, nil
}

func (q *Queue) connect() (err error) {
	o, address := q.options, q.options.URL
	settings := []nats.Option{
		nats.Name("deltaset"), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond),
		nats.IgnoreAuthErrorAbort(), nats.PingInterval(5 * time.Second), nats.RetryOnFailedConnect(address != "" && !o.Visit),
		nats.ReconnectBufSize(-1), // fail at once rather than publish long after the caller gave up
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			o.Log.Warn().Err(err).Msg("NATS reported an error")
		}),
	}
	if o.CredentialsFile != "" {
		settings = append(settings, nats.UserCredentials(o.CredentialsFile))
	}
	if o.CAFile != "" {
		settings = append(settings, nats.RootCAs(o.CAFile))
	}
	if o.CertFile != "" {
		settings = append(settings, nats.ClientCert(o.CertFile, o.KeyFile))
	}
	if address == "" {
		var local []nats.Option
		if address, local, err = q.openDataDir(); err != nil {
			return err
		}
		settings = append(settings, local...)
	}
	if q.conn, err = nats.Connect(address, settings...); err != nil {
		return fmt.Errorf("connecting to NATS: %w", withoutURL(err))
	}
	q.js, err = jetstream.New(q.conn, jetstream.WithDefaultTimeout(callTimeout))
	return err
}

// Close stores the history that is waiting, and stops an embedded server.
func (q *Queue) Close() {
	q.stop()
	q.running.Wait()
	if q.conn != nil {
		q.flush(context.Background())
		q.conn.Close()
	}
	if q.embedded != nil {
		q.embedded.close()
	}
}

// Stopped reports whether a visit found no stage running on the data directory.
func (q *Queue) Stopped() bool { return q.options.Visit && q.embedded != nil }

// Ready returns why the queue cannot store an event now, or why the records cannot be followed, or nil.
func (q *Queue) Ready() error {
	if !q.conn.IsConnected() {
		return errors.Join(errors.New("NATS is not connected"), withoutURL(q.conn.LastError()))
	}
	if q.embedded != nil {
		if err := q.embedded.fault(); err != nil {
			return err
		}
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	return cmp.Or(q.notReady, q.followers.ready())
}

// UntilReset returns a context that ends when the streams are found to be lost, after which a stage must start anew.
func (q *Queue) UntilReset(ctx context.Context) (context.Context, context.CancelFunc, error) {
	s, err := q.current()
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(s.alive, cancel)
	return ctx, func() { stop(); cancel() }, nil
}

func (q *Queue) current() (*streams, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.streams == nil {
		return nil, fmt.Errorf("JetStream is not ready: %w", q.notReady)
	}
	return q.streams, nil
}

func every(ctx context.Context, c clock.Clock, interval time.Duration, do func(context.Context)) {
	for clock.Sleep(ctx, c, interval) {
		do(ctx)
	}
}

// retryDuringElection tries a few times, since a cluster that loses or regains a server fails requests for seconds.
func retryDuringElection(ctx context.Context, do func() error) error {
	for attempt := 1; ; attempt++ {
		err := do()
		permanent := errors.Is(err, jetstream.ErrStreamNotFound) || isRefusal(err)
		if err == nil || permanent || attempt == 5 || !clock.Sleep(ctx, nil, time.Second) {
			return err
		}
	}
}

// withoutURL leaves the address out of a parse error, since it may hold a password.
func withoutURL(err error) error {
	if parse, isParse := errors.AsType[*url.Error](err); isParse {
		return fmt.Errorf("--nats-url is malformed: %w", parse.Err)
	}
	return err
}
