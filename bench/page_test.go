package bench

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/browsertest"
)

// withLargeSet gives the set "live", whose events are timed, 10,000 rows.
func withLargeSet(b *testing.B) (s *installation, setPage string) {
	s = newInstallation(b)
	s.applications = 0
	s.addRepos("live", 1000)
	s.cluster.Patch(b, s.namespace, "ApplicationSet", "live", `metadata: {annotations: {argocd.argoproj.io/application-set-refresh: "true"}}`)
	s.settle()
	return s, s.process.PageURL(b) + "/sets/" + s.namespace + "/live"
}

// follow keeps pages open as a browser does, and counts the updates that they get.
func (s *installation) follow(ctx context.Context, addresses []string, updates *atomic.Int64) {
	var viewers sync.WaitGroup
	for _, address := range addresses {
		viewers.Go(func() {
			request, _ := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
			request.Header.Set("Accept", "text/event-stream")
			response, err := http.DefaultClient.Do(request)
			if !assert.NoError(s.b, err) {
				return
			}
			defer response.Body.Close()
			lines := bufio.NewScanner(response.Body)
			for lines.Buffer(nil, 4<<20); lines.Scan(); {
				assert.NotContains(s.b, lines.Text(), "No answer")
				if strings.HasPrefix(lines.Text(), "data: <h1") {
					updates.Add(1)
				}
			}
		})
	}
	viewers.Wait()
}

// Opening and the events share a set, which takes half a minute to create.
func BenchmarkPage(b *testing.B) {
	s, setPage := withLargeSet(b)
	browser, opens := browsertest.Start(b), []time.Duration{}
	for i := range 11 {
		began := time.Now()
		require.Equal(b, http.StatusOK, browser.Open(fmt.Sprint(setPage, "?cursor=", i%10*1000)))
		painted := `new Promise(done => requestAnimationFrame(() => setTimeout(() => done(document.querySelectorAll(".cell").length))))`
		require.Equal(b, 1000, browsertest.Evaluate[int](browser, painted))
		opens = append(opens, time.Since(began))
		browser.WaitText("#paging", "of 10000")
		browser.Open(s.process.PageURL(b) + "/static/icon.svg") // which keeps no page open
		time.Sleep(time.Second)
	}
	b.ReportMetric(percentile(opens, 50), "open-p50-ms")
	b.ReportMetric(percentile(opens, 100), "open-max-ms")

	site := s.process.PageURL(b)
	pages := []string{
		site + "/", site + "/events", site + "/history", site + "/applications/" + s.namespace + "/live-0-1", site + "/search?q=live/live-0",
		setPage, setPage + "?cursor=1000", setPage + "?cursor=5000", setPage + "?filter=live-0", setPage + "?show=dropped",
	}
	var alone, watched []time.Duration
	var updates atomic.Int64
	const rounds, eventsEach = 4, 150
	more := func(done int) bool { return done < eventsEach }
	for range rounds { // in turns, so that the machine's moods fall on both
		alone = append(alone, s.timeEvents(more)...)
		ctx, closePages := context.WithCancel(b.Context())
		open := inBackground(func() { s.follow(ctx, pages, &updates) })
		watched = append(watched, s.timeEvents(more)...)
		for closePages(); open(0); {
			time.Sleep(time.Second)
		}
	}
	require.Greater(b, updates.Load(), int64(rounds*len(pages)), "the pages were not kept up to date")
	s.compare(alone, watched)
	b.ReportMetric(percentile(alone, 99), "alone-p99-ms")
	b.ReportMetric(float64(updates.Load()), "updates")
}
