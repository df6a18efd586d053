package server

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"
)

// Limits on each address that is served.
const (
	// With maxConnections open, a new one takes the place of the one whose client is furthest behind.
	maxConnections = 1024
	// keptIdle connections may rest between requests whatever else arrives, since closing one races with its next use.
	keptIdle = 256
	// A client is behind by the time that it has taken, less what its bytes are worth at normalBytesPerSecond.
	normalBytesPerSecond = 64 << 10
	// minLag is how far behind a client must be to lose its connection. Until one is, new ones wait.
	minLag = 100 * time.Millisecond

	maxHeaderBytes = 16 << 10
	// maxHeaderLines is needed as well, since a short line takes twenty times its size once it is parsed.
	maxHeaderLines = 200
	// headerReadBytes keeps the lines that are parsed before they are counted few.
	headerReadBytes = 1 << 10
)

// newHTTPServer returns a server that no number of slow clients can stop or fill, and the listener that it must serve.
func newHTTPServer(handler http.Handler, on *net.TCPListener) (*http.Server, net.Listener) {
	return &http.Server{
		Handler:           trackWork(handler),
		ConnContext:       func(ctx context.Context, c net.Conn) context.Context { return c.(*connection).context(ctx) },
		ConnState:         func(c net.Conn, state http.ConnState) { c.(*connection).changed(state) },
		MaxHeaderBytes:    maxHeaderBytes - 4096, // net/http adds that much
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       20 * time.Second,
		WriteTimeout:      40 * time.Second,
		IdleTimeout:       2 * time.Minute,
	}, &listener{TCPListener: on, open: map[*connection]bool{}}
}

type listener struct {
	*net.TCPListener
	// mu guards the state of the connections too.
	mu   sync.Mutex
	open map[*connection]bool
}

func (l *listener) Accept() (net.Conn, error) {
	accepted, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	for {
		full, slowest := l.slowestIfFull()
		if !full {
			break
		}
		if slowest != nil {
			_ = slowest.Close() // it may be closing already
		} else {
			time.Sleep(minLag / 20)
		}
	}
	c := &connection{TCPConn: accepted, listener: l, phase: inHeader, keptUpUntil: time.Now()}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open[c] = true
	return c, nil
}

// slowestIfFull returns the connection to close for a new one, or nil if every client keeps up.
func (l *listener) slowestIfFull() (full bool, slowest *connection) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.open) < maxConnections {
		return false, nil
	}
	var longestIdle *connection
	idleCount := 0
	for c := range l.open {
		switch {
		case c.phase == idle:
			idleCount++
			longestIdle = furtherBehind(longestIdle, c)
		case c.phase != working:
			slowest = furtherBehind(slowest, c)
		}
	}
	if idleCount > keptIdle {
		slowest = longestIdle
	}
	if slowest == nil || time.Since(slowest.keptUpUntil) < minLag {
		return true, nil
	}
	return true, slowest
}

func furtherBehind(a, b *connection) *connection {
	if a == nil || b.keptUpUntil.Before(a.keptUpUntil) {
		return b
	}
	return a
}
