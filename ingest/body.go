package ingest

import (
	"errors"
	"io"
	"net/http"
	"time"
)

// Limits on a body. GitHub sends no payload over 25 MB, and gives up after ten seconds.
const (
	maxBodyMiB   = 32
	maxBodyBytes = maxBodyMiB << 20
	bodyTimeout  = 15 * time.Second

	// Most bodies fit in headBytes, which never waits for room. The limit on connections bounds their sum.
	headBytes = 64 << 10

	// A body is read in parts, so that a sender holds little more than it has sent. A part is a 32nd of what came
	// before, and partTimeout is for each, so holding more room takes a higher speed.
	minPartBytes = 16 << 10
	partsPerBody = 32
)

// readBody returns a body in parts, which count against the room until release is called.
func (r *receiver) readBody(w http.ResponseWriter, req *http.Request) (body [][]byte, release func(), refusal *answer) {
	if req.ContentLength > maxBodyBytes {
		return nil, func() {}, tooLarge
	}
	// A writer that has no deadlines leaves it to the server's own timeouts.
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(bodyTimeout))
	upload := r.room.admit(func() { _ = control.SetReadDeadline(time.Now()) })
	defer upload.stopTiming()

	limit := int(req.ContentLength) + 1 // the byte too many shows where the body ends
	if req.ContentLength < 0 {
		limit = maxBodyBytes + 1
	}
	for read := 0; read < limit; {
		size := min(max(minPartBytes, read/partsPerBody), limit-read)
		if read >= headBytes && !upload.take(req.Context(), size, limit-read) {
			return nil, upload.release, busy
		}
		part := make([]byte, size)
		n, err := io.ReadFull(req.Body, part)
		body, read = append(body, part[:n]), read+n
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return body, upload.release, nil
		}
		if err != nil {
			return nil, upload.release, tooSlow
		}
	}
	return nil, upload.release, tooLarge
}
