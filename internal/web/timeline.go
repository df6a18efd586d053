package web

import (
	"time"

	"github.com/deltaset/deltaset/internal/history"
	"github.com/deltaset/deltaset/internal/web/api"
)

// A timeline is an event's steps, from its arrival to the end of the last.
type timeline struct {
	Total time.Duration
	Bars  []bar
}

// A bar has its Start and Width in percent.
type bar struct {
	history.Step
	After        time.Duration
	Start, Width float64
}

func timelineOf(trace api.Trace) (t timeline) {
	for _, step := range trace.Steps {
		after := max(step.Began.Sub(trace.Received), 0) // the two may be of different machines' clocks
		t.Total, t.Bars = max(t.Total, after+step.Took, 1), append(t.Bars, bar{Step: step, After: after})
	}
	for i, b := range t.Bars {
		t.Bars[i].Width = max(100*b.Took.Seconds()/t.Total.Seconds(), 0.5)
		t.Bars[i].Start = min(100*b.After.Seconds()/t.Total.Seconds(), 100-t.Bars[i].Width)
	}
	return t
}
