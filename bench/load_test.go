package bench

import (
	"fmt"
	"sync"
	"testing"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func BenchmarkEventAmong1000Sets(b *testing.B) {
	s := newInstallation(b)
	alone := s.timeIdle()
	for i := range 999 {
		name := fmt.Sprint("team", i)
		s.addRepos(name, 1)
		s.addSet(name, name)
	}
	s.settle()
	s.compare(alone, s.timeIdle())
	b.ReportMetric(s.process.Metric(b, "process_resident_memory_bytes")/(1<<20), "MiB")
}

// inBackground runs work, and returns a function that is true until that has ended.
func inBackground(work func()) func(int) bool {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	return func(int) bool {
		select {
		case <-done:
			return false
		default:
			return true
		}
	}
}

func BenchmarkEventDuringColdStart(b *testing.B) {
	s := newInstallation(b)
	s.addRepos("big", 500)
	alone := s.timeIdle()
	s.addSet("big", "big")
	s.compare(alone, s.timeEvents(inBackground(s.awaitCreation)))
}

func BenchmarkEventDuringReplay(b *testing.B) {
	const repos, eventsEach = 500, 10
	s := newInstallation(b)
	s.addRepos("big", repos)
	s.addSet("big", "big")
	s.settle()
	var senders sync.WaitGroup
	for lane := range 10 {
		senders.Go(func() {
			for i := lane; i < repos*eventsEach; i += 10 {
				s.post(s.push(fmt.Sprint("big/big-", i%repos)))
			}
		})
	}
	senders.Wait()
	s.settle()
	alone := s.timeIdle()
	s.compare(alone, s.timeEvents(inBackground(func() {
		proctest.Output(b, "replay", "--data-dir", s.dataDir, "--sequence", fmt.Sprint("1-", repos*eventsEach))
	})))
}
