// Package running finds the way from a command to the API of a running deltaset.
package running

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/command"
	"github.com/deltaset/deltaset/internal/server/connect"
	"github.com/deltaset/deltaset/internal/web"
	"github.com/deltaset/deltaset/internal/web/api"
	"github.com/deltaset/deltaset/queue"
)

// A Way is an address or else, if it is set, a queue, or else a port-forward.
type Way struct {
	URL   string
	Queue *queue.Options
	Kube  *connect.Kube
	Pod   string
	// Port is that of loopback, for the last two. Zero is any free one.
	Port int
}

// A Connection leads to the API and the page. Close it.
type Connection struct {
	api.Client
	// Broken receives why it no longer does.
	Broken <-chan error
	Close  func()
}

// Open returns an error that is api.ErrUnreachable if it finds no deltaset.
func (w Way) Open(ctx context.Context) (*Connection, error) {
	switch {
	case w.URL != "":
		return at(w.URL)
	case w.Queue != nil:
		return w.visit(ctx)
	}
	ctx, stop := context.WithCancel(ctx)
	address, broken, err := w.Kube.Forward(ctx, w.Pod, w.Port)
	if err != nil {
		stop()
		return nil, fmt.Errorf("%w: %w; with no cluster, give --data-dir, --nats-url or --web-url", api.ErrUnreachable, err)
	}
	return &Connection{clientOf(address), broken, stop}, nil
}

func clientOf(address string) api.Client {
	return api.Client{URL: &url.URL{Scheme: "http", Host: address}}
}

func at(address string) (*Connection, error) {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" { // its error could quote a password
		return nil, errors.New("--web-url must be an address such as http://127.0.0.1:" + web.DefaultPort)
	}
	return &Connection{Client: api.Client{URL: parsed}, Close: func() {}}, nil
}

// visit serves the API itself, since all that it needs is the queue.
func (w Way) visit(ctx context.Context) (*Connection, error) {
	q, err := command.VisitQueue(ctx, *w.Queue)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second}
	end := func() { stop(); _ = server.Close(); q.Close() }
	var socket net.Listener
	if server.Handler, err = web.Handler(ctx, q, nil); err == nil {
		socket, err = new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", w.Port))
	}
	if err != nil {
		end()
		return nil, err
	}
	broken := make(chan error, 1)
	go func() { broken <- server.Serve(socket) }()
	return &Connection{clientOf(socket.Addr().String()), broken, end}, nil
}

// Ask opens a connection for the length of one call.
func Ask[T any](ctx context.Context, way Way, ask func(api.Client) (T, error)) (answer T, err error) {
	connection, err := way.Open(ctx)
	if err != nil {
		return answer, err
	}
	defer connection.Close()
	return ask(connection.Client)
}
