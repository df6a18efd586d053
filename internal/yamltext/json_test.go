package yamltext

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"
)

func read(t *testing.T, text string) (value any) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal(FromJSON([]byte(text)), &value))
	return value
}

func TestJSONThatYAMLRefuses(t *testing.T) {
	long := strings.Repeat("k", 2000)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`{"a": "\/"}`)
	require.NoError(t, err)
	for name, c := range map[string]struct{ text, key, value string }{
		"slashes":              {`{"a": "https:\/\/example.com"}`, "a", "https://example.com"},
		"a surrogate pair":     {`{"\uD83D\uDE80": "go \ud83d\ude80"}`, "🚀", "go 🚀"},
		"half a pair":          {`{"a": "\ud83d!"}`, "a", "\ufffd!"},
		"escaped backslashes":  {`{"a": "\\\/ \\/ \\ud83d \":"}`, "a", `\/ \/ \ud83d ":`},
		"tabs":                 {"\t{\n\t\"a\":\t\"b\\t\"\n}\n\t", "a", "b\t"},
		"a long key":           {`{"` + long + `": "b"}`, long, "b"},
		"a colon on its line":  {"{\"a\"\n:\n\"b\"}", "a", "b"},
		"raw controls":         {"{\"a\": \"\x7f\u0080\u009f\uffff\"}", "a", "\x7f\u0080\u009f\uffff"},
		"breaks in a key":      {"{\"a \u2028\u0085\": \"b\"}", "a \u2028\u0085", "b"},
		"a marker after break": {"{\"a\": \"b\u2028--- c\"}", "a", "b\u2028--- c"},
		"a mark and CRLF":      {"\ufeff{\r\n\"a\": \"\\/\"\r\n}\r\n", "a", "/"},
		"UTF-16":               {wide, "a", "/"},
	} {
		t.Run(name, func(t *testing.T) {
			require.Error(t, yaml.Unmarshal([]byte(c.text), new(any)))
			require.Equal(t, map[string]any{c.key: c.value}, read(t, c.text))
		})
	}
}

func TestYAMLIsLeftAlone(t *testing.T) {
	for _, text := range []string{`a: '"\/"'`, "{a: \"\\/\",\t}", ""} {
		require.Equal(t, text, string(FromJSON([]byte(text))))
	}
}

// The value is what YAML gives where it takes the text, and JSON's otherwise.
func FuzzFromJSON(f *testing.F) {
	for _, seed := range []string{
		`[1, -0, -0.0, 1.10, 1e3, 1E+6, 1e999, 12345678901234567890123, 9007199254740993]`,
		`{"<<": {"a": 1}, "on": "yes", "a": null, "a": "2001-01-01"}`,
		"[\"a \u0085 b\", \"a\u0085\u0085b \u2028 c\u2029\", \"\ufeff\"]",
		`{"a":{"":["\b\f\n\r\t\u0000\u0085\/\ud83d\ude80"]}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !json.Valid([]byte(text)) || !utf8.ValidString(text) {
			return
		}
		got := read(t, text)
		var want any
		if yaml.Unmarshal([]byte(text), &want) == nil ||
			!strings.ContainsAny(text, "\u0085\u2028\u2029") && json.Unmarshal([]byte(text), &want) == nil {
			require.Equal(t, want, got)
		}
	})
}
