package facts

import (
	"fmt"
	"testing"
	"time"

	"github.com/deltaset/deltaset/internal/clock"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/all"
)

// BenchmarkRoute finds the reads that one event calls for, and makes none of them.
func BenchmarkRoute(b *testing.B) {
	for _, repos := range []int{200, 20_000} {
		b.Run(fmt.Sprint("among-", repos, "-repositories"), func(b *testing.B) {
			store := New(b.Context(), Config{Sources: all.Sources(all.Config{}), Clock: clock.OrReal(nil)})
			for i := range repos {
				repo := fact.NewRepo(fact.Access{}, "acme", fmt.Sprint("svc", i))
				store.add(fact.Pulls{Repo: repo})
				store.add(fact.Branches{Repo: repo, Default: "main"})
			}
			event := &fact.Event{Kind: "pull_request", Host: "github.com", Repo: "Acme/svc7", RepoID: 7, Pull: 1, Received: time.Now()}
			for b.Loop() {
				reads := 0
				for e := range store.concerned(event) {
					if _, changed := e.requestFor(event); changed {
						reads++
					}
				}
				if reads != 1 {
					b.Fatal(reads, "reads")
				}
			}
		})
	}
}
