package git

import (
	"context"
	"reflect"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/rs/zerolog"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/guard"
)

// A prefetch asks for the commit that a push has announced while the refs are still being listed, which saves a
// round trip. A webhook is only a hint, so the pack is used only if the refs then name that commit.
type prefetch struct {
	query query
	done  chan struct{}
	// pack is nil if the fetch failed. That says nothing of the server: the commit may not exist.
	pack *pack
}

// startPrefetch does nothing unless the server is known to take a fetch as the first request. Call stop in any case.
func (r *remote) startPrefetch(ctx context.Context, announced string, previous *fact.Snapshot) (stop func()) {
	features, known := r.hints.features()
	if !known || previous == nil || !plumbing.IsHash(announced) || announced == previous.Tip {
		return func() {}
	}
	early := &prefetch{query: changesSince(previous, plumbing.NewHash(announced)), done: make(chan struct{})}
	r.prefetch = early
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer close(early.done)
		_ = guard.Run(zerolog.Nop(), func() error { // the fetch is then made again, and that reports the failure
			conn, err := r.dial()
			if err != nil {
				return err
			}
			defer conn.close()
			s := protocol2{conn, features}
			early.pack, err = r.receivePack(ctx, s, r.withUsableFilter(s, early.query), fact.MaxFileBytes)
			return err
		})
	}()
	return func() {
		cancel()
		<-early.done
	}
}

// prefetched returns the pack of a query if it was prefetched, or else nil.
func (r *remote) prefetched(q query) *pack {
	early := r.prefetch
	if early == nil || !reflect.DeepEqual(early.query, q) {
		return nil
	}
	r.prefetch = nil
	<-early.done
	return early.pack
}
