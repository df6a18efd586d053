package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const (
	clean     = "apiVersion: v1\nkind: Thing\nspec:\n  a: {count: 1, live: true}\n  b: {count: 2, live: true}\n"
	cleanSpec = `"spec": {"a": {"count": 1, "live": true}, "b": {"count": 2, "live": true}}`
	cleanJSON = `{"apiVersion": "v1", "kind": "Thing", ` + cleanSpec + `}`
)

func utf16(t *testing.T, order unicode.Endianness, text string) string {
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

func TestDecodeEqualsCleanFile(t *testing.T) {
	want := map[string]any{"apiVersion": "v1", "kind": "Thing", "spec": map[string]any{
		"a": map[string]any{"count": int64(1), "live": true},
		"b": map[string]any{"count": int64(2), "live": true},
	}}
	for name, c := range map[string]struct {
		text  string
		count int
	}{
		"clean":             {clean, 1},
		"empty":             {"", 0},
		"documents":         {"---\n# note\n---\n" + clean + "--- # two\n---\n" + clean + "...\n---", 2},
		"no objects":        {"replicas: 2\n---\n- a\n---\ntext\n---\n" + clean, 1},
		"CRLF":              {strings.ReplaceAll(clean+"---\n"+clean, "\n", "\r\n"), 2},
		"UTF-8 mark":        {"\ufeff" + cleanJSON + cleanJSON, 2},
		"UTF-16 little":     {utf16(t, unicode.LittleEndian, clean+"---\n"+clean), 2},
		"UTF-16 big":        {utf16(t, unicode.BigEndian, cleanJSON), 1},
		"JSON stream":       {cleanJSON + "\n" + cleanJSON + "\t\n" + cleanJSON + "\n\t\n", 3},
		"JSON documents":    {cleanJSON + "\n# note\n---\n" + cleanJSON, 2},
		"flow YAML":         {"{apiVersion: v1, kind: Thing, " + cleanSpec + "}", 1},
		"List":              {"apiVersion: v1\nitems:\n- " + cleanJSON + "\n- " + cleanJSON + "\nkind: List\nmetadata:\n  resourceVersion: \"\"\n", 2},
		"empty List":        {"apiVersion: v1\nkind: List\nitems: []", 0},
		"typed List":        {`{"apiVersion": "v1", "kind": "ThingList", "items": [{` + cleanSpec + `}]}`, 1},
		"merge":             {"apiVersion: v1\nkind: Thing\nspec:\n  a: &a {count: 1, live: yes}\n  b: {<<: *a, count: 2}", 1},
		"last line of 4096": {fmt.Sprintf("apiVersion: v1\nkind: Thing\n%-4096s", cleanSpec), 1},
	} {
		t.Run(name, func(t *testing.T) {
			objects, err := Decode("f", []byte(c.text))
			require.NoError(t, err)
			require.Len(t, objects, c.count)
			for _, object := range objects {
				require.Equal(t, want, object.Object)
			}
		})
	}
}

func TestDecodeErrors(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for i := range 60 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	large := "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 10) + "]\n"
	// Each text follows six lines of another document.
	for name, c := range map[string]struct{ text, want string }{
		"tab":               {"a:\n\tb: 1", "f:8: a tab indents"},
		"tab after a value": {"a:\n  b: 1\n\tc: 2", "f:9: a tab indents"},
		"Markdown fence":    {"```yaml\na: 1\n```", "f:7: this line is a Markdown fence"},
		"no-break space":    {"a:\u00a01\nb: 2", "f:7: this line has a no-break space"},
		"bare CR":           {"a: 1\r---\rb: 2", "f:7: a line ends in a carriage return alone"},
		"a tab in text":     {"a: |\n  b\n  \tc\nd: e: f", "f:10: mapping values are not allowed"},
		"indent":            {"a:\n  b:\n    c: 1\n   d: 2", "f:10: did not find expected key"},
		"colon":             {"a: 1\nb: c: d", "f:8: mapping values are not allowed"},
		"first line":        {"b: c: d", "f:7: mapping values are not allowed"},
		"duplicate":         {"a:\n  b: 1\n  b: 2", `f:9: duplicate key "b", first on line 8`},
		"bare template":     {"a: 1\nb: {{name}}", "f:8: a key must be plain text: put quotes"},
		"unknown anchor":    {"a: 1\nb: *c", "f:8: unknown anchor"},
		"separator":         {"a: 1\n--- b", "f:8: invalid Yaml document separator"},
		"no separator":      {"a: 1\n...\nb: 2", "f:9: did not find expected <document start>"},
		"JSON":              {cleanJSON + "\n{\n\"a\": 1\n\"b\": 2}", "f:10: invalid character"},
		"JSON cut short":    {"{\n\"a\": [1", "f:8: unexpected EOF"},
		"JSON duplicate":    {"{\n\"a\": 1, \"a\": 2}", `f:8: duplicate key "a"`},
		"set without kind":  {"# note\nspec:\n  generators: []", "f:8: this looks like an ApplicationSet"},
		"set in plain list": {"- kind: ApplicationSet", "f:7: an ApplicationSet is inside a plain list"},
		"items":             {"kind: List\nitems: {}", "f:8: the items of a List must be a list"},
		"alias cycle":       {"a: &a [*a]", `f:7: anchor "a" contains an alias of itself`},
		"nested aliases":    {laughs, "aliases expand to more than 16 MiB"},
		"large aliases":     {large + "---\n" + large, "f:11: the file's aliases expand to more than 16 MiB"},
		"large file":        {strings.Repeat("#", maxFileBytes), "f: the file is larger than 16 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			objects, err := Decode("f", []byte(clean+"---\n"+c.text))
			require.ErrorContains(t, err, c.want)
			require.Empty(t, objects)
		})
	}
}
