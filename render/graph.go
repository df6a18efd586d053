package render

import (
	"fmt"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
)

// A graph knows which cell read which fact, and runs the cells whose facts changed.
type graph struct {
	facts   Facts
	watched map[fact.Key]*watch
	// unread may have lost their last reader. They are released only at the end of a flush,
	// so that a generator which is built anew finds its facts still there.
	unread []*watch
	// dirty is by rank. Higher ranks run first, so that a merge runs after all its children.
	dirty [leafRank + 1][]*cell
}

const leafRank = maxDepth + 1

type watch struct {
	key     fact.Key
	state   fact.State
	every   time.Duration
	readers map[*cell]struct{}
}

// A cell is a computation that runs again when a fact that it read changes.
type cell struct {
	graph   *graph
	compute func()
	rank    int
	every   time.Duration
	reads   []*watch
	isDirty bool
}

// read returns a fact's value, or why it is unknown, and makes the cell depend on it.
func read[V fact.Value](c *cell, key fact.KeyOf[V]) (V, error) {
	g := c.graph
	w := g.watched[key]
	if w == nil {
		w = &watch{key: key, state: g.facts.Watch(key, c.every), every: c.every, readers: map[*cell]struct{}{}}
		g.watched[key] = w
	} else if c.every > 0 && (w.every == 0 || c.every < w.every) {
		w.every = c.every
		g.facts.Watch(key, c.every)
	}
	w.readers[c] = struct{}{}
	c.reads = append(c.reads, w)
	value, _ := w.state.Value.(V)
	if err := w.state.Err; err != nil && !isPending(err) {
		return value, fmt.Errorf("reading %s: %w", key, err)
	}
	return value, w.state.Err
}

func (c *cell) invalidate() {
	if !c.isDirty {
		c.isDirty = true
		c.graph.dirty[c.rank] = append(c.graph.dirty[c.rank], c)
	}
}

// stop forgets what the cell read, and cancels a run that is due.
func (c *cell) stop() {
	for _, w := range c.reads {
		delete(w.readers, c)
	}
	c.graph.unread = append(c.graph.unread, c.reads...)
	c.reads, c.isDirty = c.reads[:0], false
}

func (g *graph) update(key fact.Key, state fact.State) {
	if w := g.watched[key]; w != nil {
		w.state = state
		for reader := range w.readers {
			reader.invalidate()
		}
	}
}

func (g *graph) run() {
	for rank := leafRank; rank >= 0; rank-- {
		for len(g.dirty[rank]) > 0 {
			last := len(g.dirty[rank]) - 1
			c := g.dirty[rank][last]
			g.dirty[rank][last], g.dirty[rank] = nil, g.dirty[rank][:last]
			if c.isDirty {
				c.stop()
				c.compute()
			}
			rank = leafRank
		}
	}
}

func (g *graph) releaseUnread() {
	for _, w := range g.unread {
		if len(w.readers) == 0 && g.watched[w.key] == w {
			delete(g.watched, w.key)
			g.facts.Release(w.key)
		}
	}
	g.unread = nil
}
