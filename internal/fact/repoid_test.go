package fact

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

const uuid = "{3f2504e0-4f89-11d3-9a0c-0305e82c3301}"

func TestRepoIDRoundTrips(t *testing.T) {
	for id, stored := range map[RepoID]string{
		// Format 1 stores numbers, with 0 for no id.
		"":                    `0`,
		"42":                  `42`,
		"9223372036854775807": `9223372036854775807`,

		"9223372036854775808": `"9223372036854775808"`,
		"007":                 `"007"`,
		"+7":                  `"+7"`,
		"0":                   `"0"`,
		"1e3":                 `"1e3"`,
		"acme/shop":           `"acme/shop"`,
		uuid:                  `"` + uuid + `"`,
	} {
		encoded, err := json.Marshal(id)
		require.NoError(t, err)
		require.Equal(t, stored, string(encoded))

		decoded := RepoID("previous")
		require.NoError(t, json.Unmarshal(encoded, &decoded))
		require.Equal(t, id, decoded)
	}
}

func TestRepoIDRefusesOtherJSON(t *testing.T) {
	for _, text := range []string{`1.5`, `9223372036854775808`, `true`, `{}`} {
		require.Error(t, json.Unmarshal([]byte(text), new(RepoID)), text)
	}
}

func TestTemplatesSeeANumericRepoIDAsANumber(t *testing.T) {
	require.Equal(t, int64(42), NumberedRepo(42).Value())
	require.Equal(t, "007", RepoID("007").Value())
}

func TestEventID(t *testing.T) {
	for stored, want := range map[string]RepoID{
		`{}`:                          "",
		`{"repoID":42}`:               "42",
		`{"repoUID":"` + uuid + `"}`:  uuid,
		`{"repoID":7,"repoUID":"07"}`: "07",
	} {
		var event Event
		require.NoError(t, json.Unmarshal([]byte(stored), &event))
		require.Equal(t, want, event.ID(), stored)
	}
}
