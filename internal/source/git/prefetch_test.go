package git

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// listAfterFetch has the server answer no list of refs until it has been asked for a pack.
func (r *repo) listAfterFetch() {
	asked := make(chan struct{})
	fetched := sync.OnceFunc(func() { close(asked) })
	r.intercept = func(_ http.ResponseWriter, body string) bool {
		if isFetch(body) {
			fetched()
		}
		select {
		case <-asked:
		case <-time.After(time.Minute):
			assert.Fail(r.t, "the fetch waits for the list of refs")
		}
		return false
	}
}

func TestAnAnnouncedCommitIsFetchedWhileTheRefsAreListed(t *testing.T) {
	r := newRepo(t)
	r.commit(files{"a": "1"})
	first := r.follow(nil)
	earlier, pushed := r.commit(files{"a": "2"}), r.commit(files{"b": "3"})
	r.listAfterFetch()
	second := r.follow(first, earlier, pushed)
	require.EqualValues(t, 2, r.requests.Load())
	require.EqualValues(t, 1, r.filtered.Load())

	require.Same(t, second, r.follow(second, pushed))
	require.EqualValues(t, 1, r.requests.Load(), "a repeated webhook fetches nothing")
}

func TestOnlyTheRefsSayWhichCommitIsRead(t *testing.T) {
	for name, announce := range map[string]func(*repo) string{
		"overtaken": func(r *repo) string { return r.commit(files{"a": "overtaken"}) },
		"unknown":   func(*repo) string { return strings.Repeat("ab", 20) },
		"of another branch": func(r *repo) string {
			r.git("switch", "--create", "other")
			defer r.git("switch", "main")
			return r.commit(files{"stray": ""})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.commit(files{"a": "1"})
			first := r.follow(nil)
			announced := announce(r)
			head := r.commit(files{"a": "2"})
			r.listAfterFetch()
			second := r.follow(first, announced)
			require.Equal(t, head, second.Commit)

			r.commit(files{"a": "3"})
			r.follow(second)
			require.EqualValues(t, 2, r.requests.Load(), "what is known of the server still holds")
			require.EqualValues(t, 1, r.filtered.Load())
		})
	}
}

func TestAnAnnouncementThatIsNoCommitIDReachesNoServer(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, r *repo) {
		r.commit(files{"a": "1"})
		first := r.follow(nil)
		r.commit(files{"a": "2"})
		r.follow(first, "main\ndeepen 1")
		require.EqualValues(t, 1, r.fetches.Load())
	})
}

func TestAFailedPrefetchIsMadeAgain(t *testing.T) {
	r := newRepo(t)
	r.commit(files{"a": "1"})
	first := r.follow(nil)
	pushed := r.commit(files{"a": "2"})
	r.intercept = func(w http.ResponseWriter, body string) bool {
		fails := isFetch(body) && r.fetches.Load() == 1
		if fails {
			w.WriteHeader(http.StatusBadGateway)
		}
		return fails
	}
	require.Equal(t, pushed, r.follow(first, pushed).Commit)
	require.EqualValues(t, 2, r.fetches.Load())
}
