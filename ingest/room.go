package ingest

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// roomBytes bounds what all bodies hold beyond their heads. Only sharedRoomBytes of it is given out part by part.
	// The rest goes to bodies that take all they may need at once, so that half-read ones cannot block each other.
	roomBytes       = 96 << 20
	sharedRoomBytes = 48 << 20
	roomWait        = 4 * time.Second
	// An upload that takes longer than partTimeout over one part is cut off, if another waits for room.
	partTimeout = time.Second
)

// A room is the memory for large bodies. No signature can be checked before its body is whole,
// so speed is all that tells a real sender from one that only takes up room.
type room struct {
	mu   sync.Mutex
	used int
	// waiting is in the order of arrival.
	waiting  []*upload
	arrivals uint64
	overdue  map[*upload]bool
}

// An upload is one body's share of the room. The room's lock guards it.
type upload struct {
	room    *room
	arrival uint64
	cutOff  func()
	// held is what it counts for in the room, and spare is how much of that it has yet to fill.
	held, spare int
	// part and rest are what it waits for: its next part, or else all that it may still need.
	part, rest int
	granted    chan struct{}
	// timer runs while a part is being read.
	timer *time.Timer
}

func newRoom() *room { return &room{overdue: map[*upload]bool{}} }

// admit begins an upload. cutOff must make its reads fail, and is not called after stopTiming.
func (r *room) admit(cutOff func()) *upload {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.arrivals++
	return &upload{room: r, arrival: r.arrivals, cutOff: cutOff}
}

// take waits for room for the next part, of a body that has at most rest bytes to come, and starts to time that part.
func (u *upload) take(ctx context.Context, part, rest int) bool {
	r := u.room
	r.mu.Lock()
	defer r.mu.Unlock()
	u.stopTimingLocked()
	if u.spare < part {
		u.part, u.rest, u.granted = part, rest, make(chan struct{})
		at, _ := slices.BinarySearchFunc(r.waiting, u, byArrival)
		r.waiting = slices.Insert(r.waiting, at, u)
		r.grantLocked()
	}
	if u.spare < part {
		r.mu.Unlock()
		select {
		case <-u.granted:
		case <-ctx.Done():
		case <-time.After(roomWait):
		}
		r.mu.Lock()
	}
	if u.spare < part {
		r.waiting = slices.DeleteFunc(r.waiting, func(other *upload) bool { return other == u })
		r.grantLocked()
		return false
	}
	u.spare -= part
	u.startTimingLocked()
	return true
}

func byArrival(a, b *upload) int { return cmp.Compare(a.arrival, b.arrival) }

// grantLocked serves the latest arrival first: however many uploads have piled up, a new one waits behind none of them.
func (r *room) grantLocked() {
	for len(r.waiting) > 0 {
		last := len(r.waiting) - 1
		u := r.waiting[last]
		switch {
		case last == 0 && r.used+u.part <= sharedRoomBytes: // others would take the room while it read that part
			u.spare = u.part
		case r.used+u.rest <= roomBytes:
			u.spare = u.rest
		default:
			for slow := range r.overdue {
				slow.cutOff()
			}
			clear(r.overdue)
			return
		}
		u.held += u.spare
		r.used += u.spare
		r.waiting = slices.Delete(r.waiting, last, last+1)
		close(u.granted)
	}
}

func (u *upload) startTimingLocked() {
	var timer *time.Timer
	timer = time.AfterFunc(partTimeout, func() {
		u.room.mu.Lock()
		defer u.room.mu.Unlock()
		if u.timer == timer { // or the part has arrived just now
			u.room.overdue[u] = true
			u.room.grantLocked()
		}
	})
	u.timer = timer
}

func (u *upload) stopTiming() {
	u.room.mu.Lock()
	defer u.room.mu.Unlock()
	u.stopTimingLocked()
}

func (u *upload) stopTimingLocked() {
	if u.timer != nil {
		u.timer.Stop()
		u.timer = nil
		delete(u.room.overdue, u)
	}
}

func (u *upload) release() {
	u.room.mu.Lock()
	defer u.room.mu.Unlock()
	u.room.used -= u.held
	u.room.grantLocked()
}
