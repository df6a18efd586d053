package events

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/queue"
)

func TestFollowingKeepsNoOutcomeThatNoEventClaims(t *testing.T) {
	var out strings.Builder
	l, start := &eventList{out: &out, outcomes: map[string]outcomes{}}, time.Unix(1e9, 0)
	for i := range 1000 {
		now := start.Add(time.Duration(i) * time.Second)
		l.add(queue.Outcome{Delivery: fmt.Sprint("other-", i), Result: queue.Read}, now)
		require.NoError(t, l.print(now))
	}
	require.Len(t, l.outcomes, int(outcomeLife/time.Second)+1)

	l.waiting = []queue.Event{{Delivery: "other-990", Received: start}}
	require.NoError(t, l.print(start.Add(1000*time.Second)))
	require.Contains(t, out.String(), "read, no write", "an outcome may come before its event")
}
