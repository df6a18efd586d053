package server

import (
	"bufio"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/ingest"
	"github.com/deltaset/deltaset/internal/metrics"
)

// A site is a receiver whose own timeouts are off, so that only its limits can free a connection.
type site struct {
	testing.TB
	listener *listener
	// A request for /work is announced on working, and is answered once it can send there again.
	working chan bool
}

func newSite(t testing.TB) *site {
	s := &site{TB: t, working: make(chan bool)}
	mux := http.NewServeMux()
	mux.Handle("/api/webhook", ingest.Handler(ingest.Config{Secrets: func() []string { return []string{"secret"} }, Metrics: metrics.New(prometheus.NewRegistry())}))
	mux.HandleFunc("/work", func(_ http.ResponseWriter, req *http.Request) {
		_, _ = io.Copy(io.Discard, req.Body)
		s.working <- true
		s.working <- true
	})
	socket, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	web, limited := newHTTPServer(mux, socket)
	web.ReadHeaderTimeout, web.ReadTimeout, s.listener = 0, 0, limited.(*listener)
	go web.Serve(limited) //nolint:errcheck // it ends through Close
	t.Cleanup(func() { _ = web.Close() })
	return s
}

func (s *site) send(text string) net.Conn {
	conn, err := net.Dial("tcp", s.listener.Addr().String())
	require.NoError(s, err)
	s.Cleanup(func() { _ = conn.Close() })
	require.NoError(s, conn.SetDeadline(time.Now().Add(30*time.Second)))
	_, _ = io.WriteString(conn, text) // the server may hang up first
	return conn
}

// status returns 0 if the server hangs up.
func (s *site) status(conn net.Conn) int {
	s.Helper()
	resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NotErrorIs(s, err, os.ErrDeadlineExceeded)
	if err != nil {
		return 0
	}
	defer resp.Body.Close()
	return resp.StatusCode
}

func ping(moreHeaders, body string) string {
	mac := hmac.New(sha256.New, []byte("secret"))
	mac.Write([]byte(body))
	return fmt.Sprintf("POST /api/webhook HTTP/1.1\r\nHost: h\r\nX-GitHub-Event: ping\r\nX-Hub-Signature-256: sha256=%x\r\nContent-Length: %d\r\n%s\r\n%s", mac.Sum(nil), len(body), moreHeaders, body)
}

// stalls are all that their clients ever send.
var stalls = map[string]string{
	"silent":              "",
	"in the header":       "POST /api/webhook HTTP/1.1\r\nX-Long: " + strings.Repeat("a", 15_000),
	"in a small body":     "POST /api/webhook HTTP/1.1\r\nHost: h\r\nX-Hub-Signature-256: sha256=00\r\nContent-Length: 2\r\n\r\n{",
	"in a large body":     "POST /api/webhook HTTP/1.1\r\nHost: h\r\nX-Hub-Signature-256: sha256=00\r\nContent-Length: 25000000\r\n\r\n" + strings.Repeat(" ", 70_000),
	"in an unwanted body": "POST /api/webhook HTTP/1.1\r\nHost: h\r\nContent-Length: 2\r\n\r\n{",
	"after an answer":     "GET / HTTP/1.1\r\nHost: h\r\n\r\n",
}

func TestStalledClientsGiveWayToAWebhook(t *testing.T) {
	for name, stall := range stalls {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			work := s.send("POST /work HTTP/1.1\r\nHost: h\r\nContent-Length: 1\r\n\r\n{")
			<-s.working
			for range maxConnections + 100 {
				s.send(stall)
			}
			require.Equal(t, http.StatusOK, s.status(s.send(ping("", "{}"))))
			s.listener.mu.Lock()
			open := len(s.listener.open)
			s.listener.mu.Unlock()
			require.LessOrEqual(t, open, maxConnections)
			<-s.working
			require.Equal(t, http.StatusOK, s.status(work), "a request that has arrived keeps its connection")
		})
	}
}

func TestAProxysIdleConnectionOutlastsStalledOnes(t *testing.T) {
	s := newSite(t)
	request := ping("", strings.Repeat("\n", 5000))
	proxy := s.send(request)
	require.Equal(t, http.StatusOK, s.status(proxy))
	first := s.send("")
	for range maxConnections {
		s.send("")
	}
	require.Zero(t, s.status(first))
	_, err := io.WriteString(proxy, request)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, s.status(proxy))
}

func TestAHeaderIsLimitedInBytesAndLines(t *testing.T) {
	s := newSite(t)
	long := func(size int) string { return "X-Long: " + strings.Repeat("a", size) + "\r\n" }
	require.Equal(t, http.StatusOK, s.status(s.send(ping(long(maxHeaderBytes-300), "{}"))))
	require.Equal(t, http.StatusRequestHeaderFieldsTooLarge, s.status(s.send(ping(long(maxHeaderBytes), "{}"))))
	require.Equal(t, http.StatusOK, s.status(s.send(ping(strings.Repeat(long(50), maxHeaderLines-10), "{}"))))
	require.Equal(t, http.StatusBadRequest, s.status(s.send(ping(strings.Repeat(long(1), 2*maxHeaderLines), "{}"))))
}

// BenchmarkWebhookAmongStalledClients times a webhook that arrives just after 5,000 clients have stalled.
func BenchmarkWebhookAmongStalledClients(b *testing.B) {
	for name, stall := range stalls {
		b.Run(name, func(b *testing.B) {
			s := newSite(b)
			for range 5000 {
				s.send(stall)
			}
			var slowest time.Duration
			for b.Loop() {
				began, conn := time.Now(), s.send(ping("", "{}"))
				require.Equal(b, http.StatusOK, s.status(conn))
				slowest = max(slowest, time.Since(began))
				_ = conn.Close()
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(slowest.Milliseconds()), "slowest-ms")
			b.ReportMetric(float64((memory.HeapInuse+memory.StackInuse)>>20), "MiB")
		})
	}
}
