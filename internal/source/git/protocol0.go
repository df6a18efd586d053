package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
	"github.com/go-git/go-git/v5/plumbing/transport"
)

// protocol0 is a session with a server that advertises every ref unasked.
type protocol0 struct {
	conn connection
	refs *packp.AdvRefs
}

func startProtocol0(conn connection, advertisement io.Reader) (session, error) {
	refs := packp.NewAdvRefs()
	err := refs.Decode(advertisement)
	if errors.Is(err, packp.ErrEmptyAdvRefs) || err == nil && refs.IsEmpty() {
		return nil, transport.ErrEmptyRemoteRepository
	}
	if err != nil {
		return nil, err
	}
	return protocol0{conn, refs}, nil
}

func (s protocol0) listRefs(context.Context, []string) (*packp.AdvRefs, error) { return s.refs, nil }

func (s protocol0) offersFilter() bool { return s.refs.Capabilities.Supports(capability.Filter) }

func (s protocol0) mayWithhold(error) bool {
	return !s.refs.Capabilities.Supports(capability.AllowReachableSHA1InWant)
}

func (s protocol0) fetch(ctx context.Context, q query) (io.ReadCloser, error) {
	request := s.request(q)
	var message bytes.Buffer
	err := errors.Join(request.UploadRequest.Encode(&message), request.UploadHaves.Encode(&message, false))
	if err != nil {
		return nil, err
	}
	answer, err := s.conn.send(ctx, appendLine(message.Bytes(), "done"), true)
	if err != nil {
		return nil, err
	}
	stream := bufio.NewReader(answer)
	if err := skipNegotiation(stream); err != nil {
		_ = answer.Close()
		return nil, err
	}
	if request.Capabilities.Supports(capability.Sideband64k) {
		return readCloser{&packBand{packets: &packetReader{from: stream}}, answer}, nil
	}
	return readCloser{stream, answer}, nil
}

// skipNegotiation passes the shallow and ACK lines, up to a bare pack or the first side-band packet.
func skipNegotiation(stream *bufio.Reader) error {
	packets := &packetReader{from: stream}
	for {
		ahead, err := stream.Peek(packetHeaderBytes + 1)
		if err != nil {
			return fmt.Errorf("%w: %w", errCutOff, err)
		}
		if bytes.HasPrefix(ahead, []byte("PACK")) || sideband.Channel(ahead[packetHeaderBytes]) <= sideband.ErrorMessage {
			return nil
		}
		if _, err := packets.line(); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
	}
}

func (s protocol0) request(q query) *packp.UploadPackRequest {
	request := packp.NewUploadPackRequest()
	ask := func(c capability.Capability) bool {
		// Set fails only for capabilities that take arguments.
		return s.refs.Capabilities.Supports(c) && request.Capabilities.Set(c) == nil
	}
	request.Wants = q.wants
	ask(capability.OFSDelta)
	ask(capability.Sideband64k)
	ask(capability.NoProgress)
	ask(capability.MultiACKDetailed) // Azure DevOps insists on it.
	if q.filter != "" && ask(capability.Filter) {
		request.Filter = q.filter
	}
	if q.depth > 0 && ask(capability.Shallow) {
		request.Depth = packp.DepthCommits(q.depth)
	}
	if !q.have.IsZero() {
		request.Haves = []plumbing.Hash{q.have}
		ask(capability.ThinPack)
	}
	return request
}
