package worker

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/queue"
)

// BenchmarkRoute finds the reads that one event calls for, and makes none of them.
func BenchmarkRoute(b *testing.B) {
	for _, repos := range []int{200, 20_000} {
		b.Run(fmt.Sprint("among-", repos, "-repositories"), func(b *testing.B) {
			store := newFactStore(b.Context(), Config{Transport: &http.Transport{}}, func(queue.Outcome) {})
			for i := range repos {
				repo := fact.NewRepo(fact.Access{}, "acme", fmt.Sprint("svc", i))
				store.add(fact.Pulls{Repo: repo})
				store.add(fact.Branches{Repo: repo, Default: "main"})
			}
			event := &queue.Event{Kind: "pull_request", Host: "github.com", Repo: "Acme/svc7", RepoID: 7, Pull: 1}
			for b.Loop() {
				reads := 0
				for e := range store.concerned(event) {
					if _, affected := requestFor(e, event); affected {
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
