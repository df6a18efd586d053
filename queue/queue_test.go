package queue

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/require"
)

const patience = 30 * time.Second

func open(t *testing.T, options Options) *Queue {
	t.Helper()
	q, err := Open(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(q.Close)
	return q
}

// external is a NATS server that keeps its port and its files across a restart.
type external struct {
	*server.Server
	options server.Options
}

func startExternal(t *testing.T, token string) *external {
	e := &external{options: server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true, JetStream: true, StoreDir: t.TempDir(), Authorization: token,
		JetStreamMaxStore: 1 << 40,
	}}
	e.start(t)
	t.Cleanup(e.stop)
	return e
}

func (e *external) start(t *testing.T) {
	var err error
	e.Server, err = server.NewServer(e.options.Clone())
	require.NoError(t, err)
	e.Start()
	require.True(t, e.ReadyForConnections(patience))
	e.options.Port = e.Addr().(*net.TCPAddr).Port
}

func (e *external) stop() {
	e.Shutdown()
	e.WaitForShutdown()
}

// onBoth runs a test on an embedded and on an external server.
func onBoth(t *testing.T, test func(t *testing.T, q *Queue)) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) { test(t, open(t, Options{DataDir: t.TempDir()})) })
	t.Run("external", func(t *testing.T) { test(t, open(t, Options{URL: startExternal(t, "").ClientURL()})) })
}

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, patience, 10*time.Millisecond)
}

func next[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		require.FailNow(t, "nothing arrived")
	}
	return value
}

// background runs a reader until the returned function is called, or the test ends.
func background(t *testing.T, run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := run(ctx); ctx.Err() == nil {
			t.Errorf("the reader ended early: %v", err)
		}
	}()
	stop = func() { cancel(); <-done }
	t.Cleanup(stop)
	return stop
}

func TestAVisitReachesARunningAndAStoppedDirectory(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	stage := open(t, Options{DataDir: dir, HistoryAge: time.Hour})
	publish(t, stage, "a")

	visit := open(t, Options{DataDir: dir, Visit: true})
	require.False(t, visit.Stopped())
	publish(t, visit, "b")
	require.Equal(t, []string{"a", "b"}, deliveries(t, stage))
	visit.Close()
	stage.Close()

	visit = open(t, Options{DataDir: dir, Visit: true})
	require.True(t, visit.Stopped())
	require.Equal(t, []string{"a", "b"}, deliveries(t, visit))
	require.Equal(t, time.Hour, visit.streams.events.CachedInfo().Config.MaxAge, "a visit changes no setting")
}

func TestAVisitMakesNoQueue(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	_, err := Open(t.Context(), Options{DataDir: dir, Visit: true})
	require.ErrorContains(t, err, "holds no queue")
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Empty(t, files)

	_, err = Open(t.Context(), Options{URL: startExternal(t, "").ClientURL(), Visit: true})
	require.ErrorContains(t, err, "stream not found")
}

func TestASecondStageOnADirectoryIsRefused(t *testing.T) {
	t.Parallel()
	options := Options{DataDir: t.TempDir()}
	first := open(t, options)
	_, err := Open(t.Context(), options)
	require.ErrorContains(t, err, "another deltaset is using")
	publish(t, first, "a")
	first.Close()
	require.Equal(t, []string{"a"}, deliveries(t, open(t, options)))
}

func TestTheEmbeddedServerWantsItsTokenOnLoopback(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	open(t, Options{DataDir: dir})
	stat, err := os.Stat(infoPath(dir))
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), stat.Mode())
	data, err := os.ReadFile(infoPath(dir))
	require.NoError(t, err)
	var info dirInfo
	require.NoError(t, json.Unmarshal(data, &info))
	require.Contains(t, info.URL, "//127.0.0.1:")
	for _, token := range []string{"", "wrong"} {
		_, err = nats.Connect(info.URL, nats.Token(token))
		require.ErrorIs(t, err, nats.ErrAuthorization)
	}
}

func TestAWrongTokenIsReportedWithoutItself(t *testing.T) {
	t.Parallel()
	address := startExternal(t, "right").Addr().String()
	_, err := Open(t.Context(), Options{URL: "nats://hunter2@" + address, Visit: true})
	require.ErrorIs(t, err, nats.ErrAuthorization)

	err = open(t, Options{URL: "nats://hunter2@" + address}).Ready()
	require.ErrorContains(t, err, "not connected")
	require.NotContains(t, err.Error(), "hunter2")

	_, err = Open(t.Context(), Options{URL: "nats://hunter2@127.0.0.1:port"})
	require.ErrorContains(t, err, "--nats-url is malformed")
	require.NotContains(t, err.Error(), "hunter2")

	require.NoError(t, open(t, Options{URL: "nats://right@" + address}).Ready())
}

func TestPublishAndReadyFailWhileNATSIsAwayAndRecover(t *testing.T) {
	t.Parallel()
	nats := startExternal(t, "")
	options := Options{URL: nats.ClientURL()}
	early := open(t, options)
	publish(t, early, "before")
	nats.stop()
	late := open(t, options)
	for _, q := range []*Queue{early, late} {
		eventually(t, func() bool { return q.Ready() != nil })
		_, err := q.Publish(t.Context(), Event{Delivery: "refused"})
		require.Error(t, err)
	}
	nats.start(t)
	eventually(t, func() bool { return early.Ready() == nil && late.Ready() == nil })
	publish(t, early, "after")
	require.Equal(t, []string{"before", "after"}, deliveries(t, late))
}

func TestTheEmbeddedServerComesBackAfterJetStreamStopped(t *testing.T) {
	t.Parallel()
	q := open(t, Options{DataDir: t.TempDir()})
	publish(t, q, "before")
	require.NoError(t, q.embedded.server.Load().ShutdownJetStream())
	_, err := q.Publish(t.Context(), Event{Delivery: "refused"})
	require.Error(t, err)
	require.Error(t, q.Ready())
	eventually(t, func() bool { return q.Ready() == nil })
	publish(t, q, "after")
	require.Equal(t, []string{"before", "after"}, deliveries(t, q))
}

func TestANewerFormatIsRefusedWithAWayOn(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(infoPath(dir), []byte(`{"format": 99}`), 0o600))
	all := []Options{{DataDir: dir}}
	for _, options := range []Options{{DataDir: t.TempDir()}, {URL: startExternal(t, "").ClientURL()}} {
		q := open(t, options)
		config := q.streams.desired.CachedInfo().Config
		config.Metadata[formatKey] = "99"
		_, err := q.js.UpdateStream(t.Context(), config)
		require.NoError(t, err)
		q.Close()
		all = append(all, options)
	}
	for _, options := range all {
		for _, options.Visit = range []bool{false, true} {
			_, err := Open(t.Context(), options)
			require.ErrorContains(t, err, "has format 99")
			require.ErrorContains(t, err, "run that version, or start on an empty queue")
		}
	}
}
