package report

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/clock"
)

func TestTurnsStayWithinGitHubsLimits(t *testing.T) {
	var a author
	var turns []time.Time
	start := time.Unix(1e9, 0)
	for i := range 2000 {
		turns = append(turns, a.reserve(start.Add(time.Duration(i)*time.Second/2), time.Second))
	}
	require.Equal(t, start.Add(499*time.Second), turns[499], "no write waits for longer than it must")
	for count, span := range map[int]time.Duration{1: time.Second, 80: time.Minute, 500: time.Hour} {
		for i := count; i < len(turns); i++ {
			require.GreaterOrEqual(t, turns[i].Sub(turns[i-count]), span)
		}
	}
}

func TestOnlyWritesThatLandUseUpTheHour(t *testing.T) {
	var a author
	require.Error(t, a.paced(t.Context(), clock.OrReal(nil), 1, func() (bool, error) { return false, errors.New("refused") }))
	require.Empty(t, a.turns)
	require.NoError(t, a.paced(t.Context(), clock.OrReal(nil), 1, func() (bool, error) { return true, nil }))
	require.Len(t, a.turns, 1)
}

func TestRepositoriesShareTheirCredentialsTurns(t *testing.T) {
	r := newRig(t, true)
	r.Update(web, map[Pull]State{r.pull("web", 1): healthIs("Healthy"), r.pull("api", 1): healthIs("Healthy")})
	r.settle()
	require.Len(t, r.authors, 1)
	for _, a := range r.authors {
		require.Len(t, a.turns, 2)
	}
}
