package github

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	gogithub "github.com/google/go-github/v53/github"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/clocktest"
)

// instantClock moves on by itself when it is waited for.
type instantClock struct{ *clocktest.Clock }

func (c instantClock) After(duration time.Duration) <-chan time.Time {
	defer c.Step(duration)
	return c.Clock.After(duration)
}

// A recoveryTest has a Redeliverer that reads 2 pages and asks for 3 deliveries in a sweep.
type recoveryTest struct {
	*Redeliverer
	t          *testing.T
	hub        *fakegithub.Server
	app        *REST
	time       instantClock
	output     bytes.Buffer
	hookStatus atomic.Int32
}

func newRecoveryTest(t *testing.T, hookStatus int32) *recoveryTest {
	t.Parallel()
	r := &recoveryTest{t: t, time: instantClock{clocktest.New()}}
	r.hookStatus.Store(hookStatus)
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(r.hookStatus.Load())) }))
	t.Cleanup(hook.Close)
	hub, err := fakegithub.New(fakegithub.WithClock(r.time))
	require.NoError(t, err)
	t.Cleanup(hub.Close)
	hub.SetHook(hook.URL, "")
	signer, err := ghinstallation.NewAppsTransport(hub.Transport(), fakegithub.AppID, hub.AppKey())
	require.NoError(t, err)
	r.hub, r.app = hub, gogithub.NewClient(&http.Client{Transport: signer})
	r.restart()
	return r
}

func (r *recoveryTest) restart() {
	r.Redeliverer = NewRedeliverer(r.time, prometheus.NewCounter(prometheus.CounterOpts{Name: "asked"}), zerolog.New(&r.output))
	r.deliveries.pagesPerRead, r.perSweep = 2, 3
}

func (r *recoveryTest) miss(guids ...string) {
	for _, guid := range guids {
		r.hub.Miss(fakegithub.Delivery{ID: guid})
	}
}

// traffic logs pages of successes, and lets the time pass in which a sweep would read them again.
func (r *recoveryTest) traffic(pages int) {
	for range pages * pageSize {
		r.hub.LogAttempt(fakegithub.Attempt{Delivery: fakegithub.Delivery{ID: "fine"}, Status: 202, At: r.time.Now()})
	}
	r.time.Step(2 * listingDelay)
}

// sweep returns the deliveries that GitHub sent again.
func (r *recoveryTest) sweep() string {
	r.t.Helper()
	before := len(r.hub.Attempts())
	require.NoError(r.t, r.Sweep(r.t.Context(), r.app))
	var guids []string
	for _, attempt := range r.hub.Attempts()[before:] {
		guids = append(guids, attempt.ID)
	}
	return strings.Join(guids, " ")
}

// lost returns the counts that were logged since the last call, by reason.
func (r *recoveryTest) lost() map[string]int {
	counts := map[string]int{}
	for lines := json.NewDecoder(&r.output); lines.More(); {
		var line struct {
			Reason, Message string
			Count           int
		}
		require.NoError(r.t, lines.Decode(&line))
		if line.Reason != "" {
			require.Contains(r.t, line.Message, cureOfLoss)
			counts[line.Reason] += line.Count
		}
	}
	return counts
}

// answerPosts keeps each request for a redelivery from the stand-in, and counts it.
func (r *recoveryTest) answerPosts(status int) *atomic.Int32 {
	var posts atomic.Int32
	r.hub.Intercept(func(w http.ResponseWriter, request *http.Request) bool {
		if request.Method == http.MethodPost {
			posts.Add(1)
			w.WriteHeader(status)
		}
		return request.Method == http.MethodPost
	})
	return &posts
}

func TestRedeliveriesPastTheCapComeInLaterSweeps(t *testing.T) {
	r := newRecoveryTest(t, 503)
	r.miss("a", "b", "c", "d", "e")
	r.traffic(1)
	require.Equal(t, "e d c", r.sweep())
	require.Contains(t, r.output.String(), `"waiting":2`)
	r.hookStatus.Store(202)
	require.Equal(t, []string{"b a c", "d e", ""}, []string{r.sweep(), r.sweep(), r.sweep()})
	require.Empty(t, r.lost())
}

func TestPagesPastTheCapAreReadInLaterSweeps(t *testing.T) {
	r := newRecoveryTest(t, 202)
	r.miss("early", "mended")
	r.traffic(3)
	r.hub.LogAttempt(fakegithub.Attempt{Delivery: fakegithub.Delivery{ID: "mended"}, Status: 202, At: r.time.Now(), Redelivery: true})
	require.Empty(t, r.sweep())
	require.Contains(t, r.output.String(), `"unread":true`)
	r.miss("fresh")
	require.Equal(t, []string{"fresh", "early", ""}, []string{r.sweep(), r.sweep(), r.sweep()})
	require.Empty(t, r.lost())
}

func TestFiveAttemptsAcrossSweepsAndRestarts(t *testing.T) {
	for name, restarts := range map[string]bool{"one process": false, "restarts": true} {
		t.Run(name, func(t *testing.T) {
			r := newRecoveryTest(t, 503)
			r.miss("x")
			var sent string
			for range 6 {
				r.traffic(1) // which puts the earlier attempts out of one sweep's reach
				if restarts {
					r.restart()
				}
				sent += r.sweep()
				for len(r.deliveries.unread) > 0 {
					sent += r.sweep()
				}
			}
			require.Equal(t, "xxxx", sent)
			require.Positive(t, r.lost()[lostToAttempts])
		})
	}
}

func TestAttemptsThatAreNotListedCountToo(t *testing.T) {
	for status, want := range map[int]int32{202: 4, 502: 4, 429: 8, 422: 1} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			r := newRecoveryTest(t, 202)
			r.miss("x")
			posts := r.answerPosts(status)
			for range 8 {
				err := r.Sweep(t.Context(), r.app)
				require.True(t, err == nil || strings.Contains(err.Error(), fmt.Sprint(status)), err)
				r.time.Step(listingDelay)
			}
			require.Equal(t, want, posts.Load())
			require.Equal(t, map[int]map[string]int{
				202: {lostToAttempts: 1}, 502: {lostToAttempts: 1}, 429: {}, 422: {lostToGitHub: 1},
			}[status], r.lost())
		})
	}
}

func TestOutcomeIsAwaitedBeforeAskingAgain(t *testing.T) {
	r := newRecoveryTest(t, 202)
	r.miss("x")
	posts := r.answerPosts(202)
	r.sweep()
	r.time.Step(listingDelay - time.Second)
	r.sweep()
	require.EqualValues(t, 1, posts.Load())
}

func TestEachLossIsLoggedOnce(t *testing.T) {
	r := newRecoveryTest(t, 413)
	r.miss("before the log")
	r.time.Step(deliveriesKept + time.Second)
	r.hub.LogAttempt(fakegithub.Attempt{Delivery: fakegithub.Delivery{ID: "before the log"}, Status: 503, At: r.time.Now(), Redelivery: true})
	r.miss("a", "b", "c", "d", "e")
	require.Equal(t, "e d c", r.sweep())
	require.Equal(t, map[string]int{lostToAge: 1}, r.lost())

	r.perSweep = 0
	r.sweep()
	require.Equal(t, map[string]int{lostToReceiver: 3}, r.lost())
	r.deliveries.maxFollowed = len(r.deliveries.followed)
	r.miss("no room")
	r.sweep()
	require.Equal(t, map[string]int{lostToMemory: 1}, r.lost())

	r.time.Step(deliveriesKept + time.Second)
	r.sweep()
	r.sweep()
	require.Equal(t, map[string]int{lostToAge: 2}, r.lost())
	require.Empty(t, r.deliveries.followed)
}

func TestPartOfTheLogThatExpiresUnreadIsLogged(t *testing.T) {
	r := newRecoveryTest(t, 202)
	r.traffic(3)
	r.sweep()
	r.time.Step(deliveriesKept)
	r.sweep()
	require.Contains(t, r.output.String(), "before it could be read")
}

func TestRefusedCursorLosesNothing(t *testing.T) {
	r := newRecoveryTest(t, 202)
	r.miss("early")
	r.traffic(1)
	r.miss("fresh")
	r.hub.Intercept(func(w http.ResponseWriter, request *http.Request) bool {
		if request.URL.Query().Has("cursor") {
			w.WriteHeader(http.StatusBadRequest)
		}
		return request.URL.Query().Has("cursor")
	})
	require.ErrorContains(t, r.Sweep(t.Context(), r.app), "400")
	require.Len(t, r.hub.Attempts(), 103, "the fresh one is sent all the same")
	r.hub.Intercept(nil)
	require.Equal(t, "early", r.sweep())
}
