package githubschema_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/githubschema"
)

func TestCheckQuery(t *testing.T) {
	const query = `query($ids: [ID!]!) { nodes(ids: $ids) { id } }`
	require.NoError(t, githubschema.CheckQuery(query, map[string]any{"ids": []string{"a"}}))
	for want, err := range map[string]error{
		`Cannot query field "nope"`: githubschema.CheckQuery(`{ viewer { nope } }`, nil),
		`"$unused" is never used`:   githubschema.CheckQuery(`query($unused: ID) { viewer { id } }`, nil),
		`ids must be defined`:       githubschema.CheckQuery(query, nil),
		`cannot use bool as ID`:     githubschema.CheckQuery(query, map[string]any{"ids": []bool{true}}),
		`does not declare $other`:   githubschema.CheckQuery(query, map[string]any{"ids": []string{}, "other": 1}),
	} {
		require.ErrorContains(t, err, want)
	}
}
