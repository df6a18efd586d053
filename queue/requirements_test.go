package queue

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/desired"
)

// announcing relays to a server under another version, and hangs up while there is none.
func announcing(t *testing.T, e *external, version *atomic.Pointer[string]) (url string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	address := e.Addr().String()
	relay := func(client net.Conn) {
		defer client.Close()
		upstream, err := net.Dial("tcp", address)
		if err != nil {
			return
		}
		defer upstream.Close()
		announced := version.Load()
		if announced == nil {
			return
		}
		go func() {
			defer upstream.Close()
			_, _ = io.Copy(upstream, client)
		}()
		for answers := bufio.NewReader(upstream); err == nil; {
			var line string
			if line, err = answers.ReadString('\n'); strings.HasPrefix(line, "INFO ") {
				line = strings.Replace(line, server.VERSION, *announced, 1)
			}
			_, _ = io.WriteString(client, line)
		}
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay(client)
		}
	}()
	return "nats://" + listener.Addr().String()
}

func TestAnOldServerIsRefusedBeforeItGetsAStream(t *testing.T) {
	t.Parallel()
	nats := startExternal(t, "")
	var version atomic.Pointer[string]
	url := announcing(t, nats, &version)
	early := open(t, Options{URL: url})
	for _, old := range []string{"2.9.10", "2.11.17"} {
		version.Store(&old)
		for _, visit := range []bool{false, true} {
			_, err := Open(t.Context(), Options{URL: url, Visit: visit})
			require.ErrorContains(t, err, "has version "+old+", and deltaset needs 2.12.0 or later")
		}
	}
	eventually(t, func() bool { return strings.Contains(fmt.Sprint(early.Ready()), "needs 2.12.0 or later") })
	require.Zero(t, nats.GlobalAccount().JetStreamUsage().Streams)

	version.Store(new("2.12.0"))
	require.NoError(t, open(t, Options{URL: url}).Ready())
}

func TestAStreamThatAnOldServerMadeIsMendedOrRefused(t *testing.T) {
	t.Parallel()
	options := Options{URL: startExternal(t, "").ClientURL()}
	q := open(t, options)
	q.stop()
	config := q.streams.desired.CachedInfo().Config
	remake := func(config jetstream.StreamConfig) {
		require.NoError(t, q.js.DeleteStream(t.Context(), config.Name))
		_, err := q.js.CreateStream(t.Context(), config)
		require.NoError(t, err)
	}

	config.AllowAtomicPublish = false
	remake(config)
	c, _ := claim(t, q, "set")
	require.NoError(t, c.Store(t.Context(), records(1, desired.Apply), nil))
	mended := open(t, options)
	mended.stop()
	c, found := claim(t, mended, "set")
	require.Len(t, found, 1)
	require.NoError(t, c.Store(t.Context(), records(maxSingleWrites+1, desired.Apply), nil))

	config.Metadata, config.FirstSeq, config.MaxMsgsPerSubject = nil, 0, 5
	remake(config)
	_, err := Open(t.Context(), options)
	require.ErrorContains(t, err, "stream DELTASET_DESIRED: it lacks first_seq, max_msgs_per_subject=1; see that every NATS server has version 2.12.0")
}
