package web

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deltaset/deltaset/internal/clock"
)

const (
	maxViewers = 200
	// recheckInterval covers what nobody announces, such as a worker that has gone. It keeps connections open too.
	recheckInterval = 10 * time.Second
	// After rendering a page, the next waits this many times as long, so that open pages take little from events.
	restFactor, longestRest = 4, time.Second
)

// livePages renders the pages that are open, one at a time, and each once for all its viewers.
type livePages struct {
	ended <-chan struct{}
	wake  chan struct{}

	mu      sync.Mutex
	open    map[string]*livePage
	viewers int
}

type livePage struct {
	// set is the one that the page is about, if it is about only one.
	set     string
	render  func(context.Context) []byte
	stale   bool
	viewers map[chan []byte]bool
}

func newLivePages(ctx context.Context) *livePages {
	l := &livePages{ended: ctx.Done(), wake: make(chan struct{}, 1), open: map[string]*livePage{}}
	go l.run(ctx)
	return l
}

func (l *livePages) changed(sets []string) {
	l.markStale(func(page *livePage) bool { return page.set == "" || slices.Contains(sets, page.set) })
}

func (l *livePages) markStale(chosen func(*livePage) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, page := range l.open {
		page.stale = page.stale || chosen(page)
	}
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *livePages) run(ctx context.Context) {
	for recheck := time.Tick(recheckInterval); ; {
		select {
		case <-l.wake:
		case <-recheck:
			l.markStale(func(*livePage) bool { return true })
		case <-ctx.Done():
			return
		}
		l.mu.Lock()
		pages := slices.Collect(maps.Values(l.open))
		l.mu.Unlock()
		for _, page := range pages {
			if began := time.Now(); l.takeStale(page) {
				l.send(page, page.render(ctx))
				clock.Sleep(ctx, nil, min(restFactor*time.Since(began), longestRest))
			}
		}
	}
}

func (l *livePages) takeStale(page *livePage) (stale bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	stale, page.stale = page.stale && len(page.viewers) > 0, false
	return stale
}

// send replaces what a slow viewer has not taken yet.
func (l *livePages) send(page *livePage, html []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for viewer := range page.viewers {
		select {
		case <-viewer:
		default:
		}
		viewer <- html
	}
}

// join returns nil if there are too many viewers.
func (l *livePages) join(address string, page *livePage) (viewer chan []byte, leave func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.viewers >= maxViewers {
		return nil, nil
	}
	if l.open[address] == nil {
		l.open[address], page.viewers = page, map[chan []byte]bool{}
	}
	page, viewer = l.open[address], make(chan []byte, 1)
	page.viewers[viewer], l.viewers = true, l.viewers+1
	return viewer, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if delete(page.viewers, viewer); len(page.viewers) == 0 {
			delete(l.open, address)
		}
		l.viewers--
	}
}

// lineEnds keeps a text within one event, whichever way its lines end.
var lineEnds = strings.NewReplacer("\r\n", "\ndata: ", "\n", "\ndata: ", "\r", "\ndata: ")

// serve sends a page's content as a server-sent event, now and whenever it has changed.
func (l *livePages) serve(w http.ResponseWriter, r *http.Request, page *livePage) {
	viewer, leave := l.join(r.URL.RequestURI(), page)
	if viewer == nil {
		http.Error(w, fmt.Sprint("over ", maxViewers, " pages are open; close some"), http.StatusServiceUnavailable)
		return
	}
	defer leave()
	l.markStale(func(open *livePage) bool { return open.viewers[viewer] })
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold the events back
	control := http.NewResponseController(w)
	for shown := []byte(nil); control.Flush() == nil; {
		select {
		case html := <-viewer:
			_ = control.SetWriteDeadline(time.Now().Add(time.Minute)) // without one, the flush tells
			if bytes.Equal(html, shown) {
				fmt.Fprint(w, ": unchanged\n\n")
				continue
			}
			fmt.Fprintf(w, "data: %s\n\n", lineEnds.Replace(string(html)))
			shown = html
		case <-r.Context().Done():
			return
		case <-l.ended:
			return
		}
	}
}
