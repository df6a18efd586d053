package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

// A phase is where a connection is in its request. In all but working, it depends on its client.
type phase int

const (
	idle phase = iota
	inHeader
	inBody
	working
	answering
)

// A connection knows how well its client keeps up.
type connection struct {
	*net.TCPConn
	listener *listener
	// cancel ends the requests of a closed connection that are not reading from it.
	cancel context.CancelFunc

	phase       phase
	keptUpUntil time.Time
	headerLines int
}

var errHeaderLines = fmt.Errorf("the header has over %d lines", maxHeaderLines)

func (c *connection) Read(into []byte) (int, error) {
	c.listener.mu.Lock()
	headerPending, lines := c.phase == idle || c.phase == inHeader, c.headerLines
	c.listener.mu.Unlock()
	if headerPending {
		if lines > maxHeaderLines { // net/http asks for more, so none of those lines were the body's
			return 0, errHeaderLines
		}
		into = into[:min(len(into), headerReadBytes)]
	}
	n, err := c.TCPConn.Read(into)

	c.listener.mu.Lock()
	defer c.listener.mu.Unlock()
	if c.phase == idle && n > 0 {
		c.enterLocked(inHeader)
	}
	if headerPending {
		c.headerLines += bytes.Count(into[:n], []byte("\n"))
	}
	c.keptUpUntil = c.keptUpUntil.Add(time.Duration(n) * time.Second / normalBytesPerSecond)
	if now := time.Now(); c.keptUpUntil.After(now) {
		c.keptUpUntil = now // a fast start earns no right to stall
	}
	return n, err
}

func (c *connection) Write(data []byte) (int, error) {
	c.listener.mu.Lock()
	if c.phase == working {
		c.enterLocked(answering)
	}
	c.listener.mu.Unlock()
	return c.TCPConn.Write(data)
}

func (c *connection) Close() error {
	c.listener.mu.Lock()
	delete(c.listener.open, c)
	c.listener.mu.Unlock()
	c.cancel()
	return c.TCPConn.Close()
}

func (c *connection) enter(next phase) {
	c.listener.mu.Lock()
	defer c.listener.mu.Unlock()
	c.enterLocked(next)
}

func (c *connection) enterLocked(next phase) {
	c.phase, c.keptUpUntil, c.headerLines = next, time.Now(), 0
}

func (c *connection) changed(state http.ConnState) {
	if state == http.StateIdle {
		c.enter(idle)
	}
}

type connectionKey struct{}

// context is called by the server before it accepts the next connection, and so before any Close.
func (c *connection) context(ctx context.Context) context.Context {
	ctx, c.cancel = context.WithCancel(context.WithValue(ctx, connectionKey{}, c))
	return ctx
}

// trackWork tells a connection when its request's header has arrived, and when its body has.
func trackWork(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		c := req.Context().Value(connectionKey{}).(*connection)
		if req.ContentLength == 0 {
			c.enter(working)
		} else {
			c.enter(inBody)
			tracked := *req // net/http goes on using the body of its own request
			tracked.Body = trackedBody{req.Body, c}
			req = &tracked
		}
		handler.ServeHTTP(w, req)
	})
}

type trackedBody struct {
	io.ReadCloser
	connection *connection
}

func (b trackedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	if errors.Is(err, io.EOF) {
		b.connection.enter(working)
	}
	return n, err
}
