package forge

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/budget"
	"github.com/deltaset/deltaset/internal/testing/clocktest"
)

func TestChecksLeaveAFifthOfAnHourlyQuotaThatTheForgeSaysNothingOf(t *testing.T) {
	now := clocktest.New()
	l := &limits{Budget: budget.New(budget.Config{Clock: now}), metrics: metrics.New(nil), clock: now, hourly: 1000}
	closedAfter := func(requests int, priority source.Priority) bool {
		for range requests {
			require.NoError(t, l.Observe(t.Context(), "", &http.Response{StatusCode: http.StatusOK}, nil))
		}
		return !l.ReservedUntil("", priority).IsZero()
	}
	require.False(t, closedAfter(799, source.Background))
	require.True(t, closedAfter(1, source.Background))
	require.False(t, closedAfter(1, source.Initial))
	now.Step(time.Hour)
	require.False(t, closedAfter(1, source.Background))
}
