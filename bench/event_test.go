package bench

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/kubetest"
)

// BenchmarkEvent gives the headline figures. An op is one event, from its webhook until a watch shows the
// Application changed. Its time is the median, and its allocations are those of deltaset with its embedded NATS.
func BenchmarkEvent(b *testing.B) {
	for _, size := range []int{1000, 10_000, 50_000} {
		b.Run(fmt.Sprint("previews-", size), func(b *testing.B) { measureEvents(b, previews, size, 0) })
	}
	for _, size := range []int{1000, 10_000} {
		b.Run(fmt.Sprint("monorepo-", size), func(b *testing.B) { measureEvents(b, monorepo, size, 0) })
	}
	b.Run("distant-previews-1000", func(b *testing.B) { measureEvents(b, previews, 1000, 50*time.Millisecond) })
}

func measureEvents(b *testing.B, setUp func(*installation) workload, size int, githubDelay time.Duration) {
	// Events come further apart than most caches stay warm, as they do in an organisation.
	const events, pause = 51, 300 * time.Millisecond
	s := emptyInstallation(b, kubetest.StartDurable(b))
	s.applications = size
	w := setUp(s)
	s.github.Intercept(func(http.ResponseWriter, *http.Request) bool {
		time.Sleep(githubDelay)
		return false
	})
	began := time.Now()
	s.cluster.Apply(b, s.namespace, w.set)
	s.awaitCreation()
	b.ReportMetric(time.Since(began).Seconds(), "cold-start-s")
	s.settle()
	s.watch("")

	s.github.ResetRequests()
	reportUse := s.countUse()
	var times []time.Duration
	var last string
	for i := range events {
		application, delivery := w.change(i*size/events, i+1)
		time.Sleep(pause)
		times, last = append(times, s.timeChange(application, func() { s.post(delivery) })), application
	}
	time.Sleep(time.Second) // the history of an event is part of its cost
	reportUse(events, "cpu-ns/op")
	b.ReportMetric(float64(s.github.Counts().Billed)/events, "billed-calls/op")
	b.ReportMetric(float64(s.github.Counts().Total())/events, "requests/op")
	s.reportPeakMemory("peak-MiB")
	s.restart()
	s.reportPeakMemory("restart-peak-MiB")

	floor := percentile(s.timeFloor(last, pause), 50)
	b.ReportMetric(percentile(times, 50)*1e6, "ns/op")
	b.ReportMetric(percentile(times, 100), "slowest-ms")
	b.ReportMetric(floor, "floor-ms")
	b.ReportMetric(percentile(times, 50)/floor, "p50/floor")
}

// countUse returns a function that reports the processor time and allocations of deltaset since now, for each op.
func (s *installation) countUse() func(ops float64, timeUnit string) {
	since := func(metric string) func() float64 {
		before := s.process.Metric(s.b, metric)
		return func() float64 { return s.process.Metric(s.b, metric) - before }
	}
	bytes, objects := since("go_memstats_alloc_bytes_total"), since("go_memstats_mallocs_total")
	seconds := since("process_cpu_seconds_total")
	return func(ops float64, timeUnit string) {
		s.b.ReportMetric(seconds()*1e9/ops, timeUnit)
		s.b.ReportMetric(bytes()/ops, "B/op")
		s.b.ReportMetric(objects()/ops, "allocs/op")
	}
}

func (s *installation) reportPeakMemory(unit string) {
	if runtime.GOOS != "linux" {
		s.b.Log("peak memory is not measured: only Linux reports it")
		return
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.PID()))
	require.NoError(s.b, err)
	kiB, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	require.NoError(s.b, err)
	s.b.ReportMetric(kiB/1024, unit)
}
