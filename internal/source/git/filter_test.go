package git

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/testing/clocktest"
)

func TestRefusedFilter(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, r *repo) {
		r.git("config", "uploadpackfilter.allow", "false")
		old := r.commit(files{"a": "1", "large": strings.Repeat("x", fact.MaxFileBytes+1)})
		check := func() {
			s := r.follow(nil)
			require.True(t, at(s, "large").Object.TooLarge)
			r.commit(files{"a": noise(10)})
			r.follow(s)
			require.Zero(t, r.filtered.Load())
			require.LessOrEqual(t, r.requests.Load(), int64(2))
			require.Equal(t, old, r.read(old[:8], nil).Commit)
		}
		check()
		r.useSSH(t)
		check()
	})
}

func TestOnlyARefusalSwitchesTheFilterOff(t *testing.T) { inBothProtocols(t, testFailedFilter) }

func testFailedFilter(t *testing.T, r *repo) {
	r.commit(files{"a": "1"})
	clock := clocktest.New()
	r.reader.hints = cache.NewLRUExpireCacheWithClock(maxHints, clock)
	status := func(code int) func(http.ResponseWriter) { return func(w http.ResponseWriter) { w.WriteHeader(code) } }
	text := func(text string) func(http.ResponseWriter) {
		return func(w http.ResponseWriter) { _, _ = io.WriteString(w, text) }
	}
	for name, c := range map[string]struct {
		answer                func(http.ResponseWriter)
		fallsBack, remembered bool
	}{
		"400":             {status(http.StatusBadRequest), true, true},
		"error line":      {text("000bERR no\n"), true, true},
		"error band":      {text("000dpackfile\n0008\x03no\n"), true, true},
		"500":             {status(http.StatusInternalServerError), true, false},
		"503":             {status(http.StatusServiceUnavailable), false, false},
		"429":             {status(http.StatusTooManyRequests), false, false},
		"cut off":         {text("000dpackfile\n0100\x01PA"), false, false},
		"lost connection": {func(http.ResponseWriter) { panic(http.ErrAbortHandler) }, false, false},
	} {
		var failed atomic.Bool
		r.intercept = func(w http.ResponseWriter, body string) bool {
			if !isFiltered(body) || failed.Swap(true) {
				return false
			}
			c.answer(w)
			return true
		}
		_, err := r.reader.Read(t.Context(), r.url, "HEAD", Auth{}, nil, nil)
		require.Equal(t, c.fallsBack, err == nil, "%s: %v", name, err)
		r.read("HEAD", nil)
		require.Equal(t, c.remembered, r.filtered.Load() == 0, name)
		if c.remembered {
			clock.Step(refusalLifetime + time.Second)
			r.read("HEAD", nil)
			require.EqualValues(t, 1, r.filtered.Load(), name)
		}
	}
}

func TestUnfilteredLargeFilesAreNotHeld(t *testing.T) {
	r := newRepo(t)
	r.git("config", "uploadpack.allowFilter", "false")
	r.git("config", "core.compression", "0")
	large := noise(fact.MaxFileBytes + 1000)
	r.commit(files{"large": large, "similar": large + "x", "huge": strings.Repeat("x", 4*fact.MaxFileBytes), "a": "1"})
	r.reader.maxBytes = 1 << 20
	s := r.follow(nil)
	require.EqualValues(t, 1, r.fetches.Load())

	r.commit(files{"added": strings.Repeat("y", fact.MaxFileBytes+1)})
	r.follow(s)
	require.EqualValues(t, 1, r.fetches.Load())

	// Git sends this file as a delta of a large one, which must then be held. The huge one still is not.
	r.commit(files{"part/large": large[:fact.MaxFileBytes]})
	r.reader.maxBytes = 5 * fact.MaxFileBytes
	require.False(t, at(r.follow(nil), "part").Object.TooLarge)
	require.EqualValues(t, 2, r.fetches.Load())
}
