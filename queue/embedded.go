package queue

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"
)

type embedded struct {
	dir    string
	lock   *flock.Flock
	token  string
	log    zerolog.Logger
	server atomic.Pointer[server.Server]
}

// openDataDir starts a server on the data directory or, for a visit, finds the one that runs there.
func (q *Queue) openDataDir() (url string, settings []nats.Option, err error) {
	dir := q.options.DataDir
	info, err := readDirInfo(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) && q.options.Visit:
		err = errors.New("it holds no queue; give the --data-dir or --nats-url that deltaset runs with")
	case errors.Is(err, fs.ErrNotExist):
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return "", nil, fmt.Errorf("data directory %s: %w", dir, err)
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return "", nil, fmt.Errorf("locking the data directory: %w", err)
	case !locked && q.options.Visit && info.URL == "":
		return "", nil, fmt.Errorf("%s is empty; restart the deltaset that runs there, which writes it", infoPath(dir))
	case !locked && q.options.Visit:
		return info.URL, []nats.Option{nats.Token(info.Token)}, nil
	case !locked:
		return "", nil, fmt.Errorf("another deltaset is using %s; stop it, or give this one its own --data-dir", dir)
	}
	q.embedded = &embedded{dir: dir, lock: lock, token: rand.Text(), log: q.options.Log}
	if err = q.embedded.restart(); err == nil && q.embedded.fault() != nil {
		err = q.embedded.restart() // JetStream met damage as it started
	}
	return "", []nats.Option{nats.InProcessServer(q.embedded), nats.Token(q.embedded.token)}, err
}

// InProcessConn implements nats.InProcessConnProvider across restarts.
func (e *embedded) InProcessConn() (net.Conn, error) {
	s := e.server.Load()
	if s == nil {
		return nil, errors.New("the embedded server is not running")
	}
	return s.InProcessConn()
}

// fault returns why the server needs a restart, or nil.
func (e *embedded) fault() error {
	if s := e.server.Load(); s == nil || !s.JetStreamEnabled() {
		return errors.New("the embedded JetStream has stopped; check its disk")
	}
	if i := slices.IndexFunc(streamNames, e.markedDamaged); i >= 0 {
		return fmt.Errorf("the stream %s is damaged, and is about to be repaired", streamNames[i])
	}
	return nil
}

func (e *embedded) restart() error {
	e.shutDown()
	if err := e.repair(); err != nil {
		return err
	}
	s, err := server.NewServer(&server.Options{
		ServerName: "deltaset", Host: "127.0.0.1", Port: server.RANDOM_PORT, Authorization: e.token, NoSigs: true,
		JetStream: true, StoreDir: e.dir, SyncAlways: true, DisableJetStreamBanner: true,
		// The streams have their own limits. The server's default would refuse them on a disk that is nearly full.
		JetStreamMaxStore: math.MaxInt64 / 2, JetStreamMaxMemory: 64 << 20,
	})
	if err != nil {
		return err
	}
	s.SetLogger(serverLog{e}, false, false)
	s.Start()
	if !s.JetStreamEnabled() || !s.ReadyForConnections(30*time.Second) {
		s.Shutdown()
		return fmt.Errorf("the embedded queue did not start; check that %s is writable and its disk has room", e.dir)
	}
	info := dirInfo{Format: format, URL: s.ClientURL(), Token: e.token}
	if err := info.write(e.dir); err != nil {
		s.Shutdown()
		return err
	}
	e.server.Store(s)
	return nil
}

func (e *embedded) shutDown() {
	if s := e.server.Swap(nil); s != nil {
		s.Shutdown()
		s.WaitForShutdown()
	}
}

func (e *embedded) close() {
	e.shutDown()
	_ = e.lock.Unlock() // the end of the process unlocks it too
}

// serverLog passes on the server's log. Its Fatalf does not end the process.
type serverLog struct{ *embedded }

func (l serverLog) Fatalf(format string, v ...any)  { l.write(zerolog.ErrorLevel, format, v) }
func (l serverLog) Errorf(format string, v ...any)  { l.write(zerolog.ErrorLevel, format, v) }
func (l serverLog) Warnf(format string, v ...any)   { l.write(zerolog.WarnLevel, format, v) }
func (l serverLog) Noticef(format string, v ...any) { l.write(zerolog.DebugLevel, format, v) }
func (serverLog) Debugf(string, ...any)             {}
func (serverLog) Tracef(string, ...any)             {}

func (l serverLog) write(level zerolog.Level, format string, v []any) {
	line := fmt.Sprintf(format, v...)
	l.markLoggedDamage(line)
	l.log.WithLevel(level).Msg("NATS: " + line)
}
