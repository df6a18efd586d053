package manifest

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDecodeTakesAnyJSON(t *testing.T) {
	const thing = "{\"apiVersion\": \"v1\", \"kind\": \"Thing\",\r\n\t\"url\": \"a:\\/\\/\\ud83d\\ude80\x7f\"}"
	for before, line := range map[string]int{"": 2, "\ufeff": 2, "---\n": 3, "--- # one\r\n": 3, "[\"\\/\"]\n---\n": 4} {
		objects, err := Decode("f", []byte(before+thing))
		require.NoError(t, err, before)
		require.Len(t, objects, 1)
		require.Equal(t, "a://🚀\x7f", objects[0].Object["url"])
		require.Equal(t, line, objects[0].Line("url"))
	}
}

func TestDecodeNamesWhatPastingDid(t *testing.T) {
	for text, want := range map[string]string{
		"Try this:\n\n~~~yaml\n" + clean + "~~~\n":                     "f:3: this line is a Markdown fence",
		"~~~\n{\"kind\":\"ApplicationSet\"}\n~~~\n":                    "f:1: this line is a Markdown fence",
		"{\n\u00a0\"kind\": \"ApplicationSet\"\n}":                     "f:2: this line has a no-break space",
		"{“kind”: “ApplicationSet”}":                                   "f:1: this line has curly quotes",
		"a:\n\u00a0name: 1\nb:\n\u00a0name: 2":                         "f:2: this line has a no-break space",
		"apiVersion: argoproj.io/v1alpha1\n\u200bkind: ApplicationSet": "f:2: this line has an invisible character",
	} {
		_, err := Decode("f", []byte(text))
		require.ErrorContains(t, err, want, text)
	}
}

func TestObjectsKnowTheirSuspectLine(t *testing.T) {
	objects, err := Decode("f", []byte(clean+"---\n"+clean+"\u00a0\u00a0c: 3\n"))
	require.NoError(t, err)
	require.Nil(t, objects[0].Suspect())
	require.ErrorContains(t, objects[1].Suspect(), "line 12: this line has a no-break space")
}
