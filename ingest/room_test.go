package ingest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// A sender is a request whose body arrives as the test writes it. A read deadline that has passed ends it.
type sender struct {
	*httptest.ResponseRecorder
	body     *io.PipeWriter
	answered chan int
}

func (s *sender) SetReadDeadline(deadline time.Time) error {
	if !deadline.After(time.Now()) {
		_ = s.body.CloseWithError(os.ErrDeadlineExceeded)
	}
	return nil
}

// begin sends a body in pieces, with a pause after each, and stalls after the last.
func begin(t *testing.T, handler http.Handler, req *http.Request, piece []byte, pieces int, pause time.Duration) *sender {
	s := &sender{ResponseRecorder: httptest.NewRecorder(), answered: make(chan int, 1)}
	req = req.Clone(t.Context())
	req.Body, s.body = io.Pipe()
	t.Cleanup(func() { _ = s.body.Close(); time.Sleep(pause) })
	go func() {
		handler.ServeHTTP(s, req)
		_ = req.Body.Close()
		s.answered <- s.Code
	}()
	go func() {
		for range pieces {
			if _, err := s.body.Write(piece); err != nil {
				return
			}
			time.Sleep(pause)
		}
		if int64(len(piece)*pieces) == req.ContentLength {
			_ = s.body.Close()
		}
	}()
	synctest.Wait()
	return s
}

func (r *room) state() (used, waiting int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.used, len(r.waiting)
}

func pingOf(size int) (*http.Request, []byte) {
	body := strings.Repeat(" ", size)
	return hook{kind: "ping", body: body}.request("/api/webhook"), []byte(body)
}

func TestSlowUploadsGiveUpTheirRoom(t *testing.T) {
	for name, slow := range map[string]struct {
		count, declared, piece, pieces int
		pause                          time.Duration
	}{
		"stalled at once":       {1100, 25 << 20, 1, 1, 0},
		"stalled past the head": {1100, 25 << 20, headBytes + 1, 1, 0},
		"stalled near the end":  {150, 1 << 20, 1<<20 - 1, 1, 0},
		"stalled and largest":   {5, maxBodyBytes, maxBodyBytes - 1, 1, 0},
		"slow":                  {10, maxBodyBytes, 12 << 20, 2, 10 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newReceiver(configOf(nil))
				req, _ := pingOf(1)
				req.ContentLength = int64(slow.declared)
				piece := make([]byte, slow.piece)
				for range slow.count {
					begin(t, r, req, piece, slow.pieces, slow.pause)
				}
				used, _ := r.room.state()
				require.LessOrEqual(t, used, roomBytes)
				for size, wait := range map[int]time.Duration{30 << 10: 0, 1 << 20: partTimeout, 25_000_000: partTimeout} {
					req, body := pingOf(size)
					began := time.Now()
					require.Equal(t, http.StatusOK, <-begin(t, r, req, body, 1, 0).answered)
					require.LessOrEqual(t, time.Since(began), wait)
				}
			})
		})
	}
}

func TestUploadsThatKeepUpWaitForEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newReceiver(configOf(nil))
		req, body := pingOf(1 << 20)
		var senders []*sender
		for range 150 {
			senders = append(senders, begin(t, r, req, body[:len(body)/16], 16, 50*time.Millisecond))
		}
		time.Sleep(400 * time.Millisecond)
		synctest.Wait()
		_, waiting := r.room.state()
		require.NotZero(t, waiting)
		for _, s := range senders {
			require.Equal(t, http.StatusOK, <-s.answered)
		}
		used, _ := r.room.state()
		require.Zero(t, used)
	})
}

func TestASlowUploadIsLeftAloneWhileThereIsRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		req, body := pingOf(1 << 20)
		require.Equal(t, http.StatusOK, <-begin(t, Handler(configOf(nil)), req, body[:len(body)/4], 4, 2*partTimeout).answered)
	})
}

func TestALargeBodyIsRefusedWhenNoRoomComesFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newReceiver(configOf(nil))
		arrived := r.room.admit(nil)
		require.True(t, arrived.take(t.Context(), roomBytes, roomBytes))
		arrived.stopTiming()
		req, body := pingOf(1 << 20)
		require.Equal(t, http.StatusServiceUnavailable, <-begin(t, r, req, body, 1, 0).answered)
		_, waiting := r.room.state()
		require.Zero(t, waiting)
	})
}
