package argo

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestMatchesNamespace(t *testing.T) {
	for pattern, want := range map[string]bool{
		"team-a": true, "team": false, "": false,
		"*": true, "team-*": true, "team-[ab]": true, "*-b": false, "team-[": false,
		"/^team-(a|b)$/": true, "/eam/": true, "/^eam/": false, "/(/": false, "//": false, "/team-a": false,
	} {
		require.Equal(t, want, MatchesNamespace([]string{pattern}, "team-a"), pattern)
	}
	require.False(t, MatchesNamespace(nil, "team-a"))
	require.True(t, MatchesNamespace([]string{"/(/", "other", "team-*"}, "team-a"), "one match is enough")
}
