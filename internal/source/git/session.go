package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
)

// wantedProtocol is ignored by a server that speaks only protocol 0.
const wantedProtocol = "version=2"

var errSHA256 = errors.New("SHA-256 repositories (object-format=sha256) are not supported: use a SHA-1 repository")

// A connection carries messages to and from git-upload-pack.
type connection interface {
	// advertisement is what the server says first.
	advertisement(ctx context.Context) (io.ReadCloser, error)
	send(ctx context.Context, request []byte, isLast bool) (io.ReadCloser, error)
	// canSkipAdvertisement says whether a new connection to the same URL could start with send.
	canSkipAdvertisement() bool
	close()
}

// A session speaks one version of the protocol over a connection: lists of refs, then at most one pack.
type session interface {
	// listRefs returns at least the refs that start with one of the prefixes.
	listRefs(ctx context.Context, prefixes []string) (*packp.AdvRefs, error)
	offersFilter() bool
	fetch(ctx context.Context, q query) (io.ReadCloser, error)
	// mayWithhold says whether a fetch by id could have failed like this though the server has the commit.
	mayWithhold(failure error) bool
}

// A query says what a pack should hold.
type query struct {
	wants  []plumbing.Hash
	have   plumbing.Hash
	depth  int
	filter packp.Filter
}

// A refusal is a server's own word that it will not serve a request, unlike a failure on the way.
type refusal struct {
	// An HTTP refusal has a status and no reason, since its body may echo the credentials.
	status int
	reason string
}

func (r *refusal) Error() string {
	if r.status != 0 {
		return fmt.Sprintf("the server answered %d %s", r.status, http.StatusText(r.status))
	}
	return fmt.Sprintf("the server said %.512q", strings.TrimSpace(r.reason))
}

// isServerFault says that the request may not be the cause.
func (r *refusal) isServerFault() bool { return r.status >= http.StatusInternalServerError }

type readCloser struct {
	io.Reader
	io.Closer
}

// handshake reads the advertisement, which shows the protocol that the server chose.
func handshake(ctx context.Context, conn connection) (session, error) {
	answer, err := conn.advertisement(ctx)
	if err != nil {
		return nil, err
	}
	defer answer.Close()
	advertisement := io.LimitReader(answer, maxUnpackedBytes)
	var start bytes.Buffer
	first, err := firstLine(&packetReader{from: io.TeeReader(advertisement, &start)})
	if err != nil {
		return nil, err
	}
	if first == "version 2" {
		return startProtocol2(conn, advertisement)
	}
	_, capabilities, _ := strings.Cut(first, "\x00")
	if err := checkObjectFormat(strings.Fields(capabilities)); err != nil {
		return nil, err
	}
	return startProtocol0(conn, io.MultiReader(&start, advertisement))
}

// firstLine skips the heading that HTTP adds. The line is empty if nothing is advertised.
func firstLine(packets *packetReader) (string, error) {
	line, err := packets.line()
	if strings.HasPrefix(line, "#") {
		line, err = packets.line()
		if errors.Is(err, io.EOF) {
			line, err = packets.line()
		}
	}
	if errors.Is(err, io.EOF) {
		return "", nil
	}
	return line, err
}

func checkObjectFormat(capabilities []string) error {
	if slices.Contains(capabilities, "object-format=sha256") {
		return errSHA256
	}
	return nil
}
