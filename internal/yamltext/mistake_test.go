package yamltext

import (
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestExplain(t *testing.T) {
	const fence, space = "this line is a Markdown fence; remove it", "this line has a no-break space or the like "
	for name, c := range map[string]struct{ text, want string }{
		"backticks":              {"```\na: 1\n```\n", "line 1: " + fence},
		"tildes and a language":  {"~~~yaml\na: 1\n~~~\n", "line 1: " + fence},
		"fenced JSON on a line":  {"~~~json\n{\"a\":1}\n~~~\n", "line 1: " + fence},
		"prose around a fence":   {"Sure: here it is:\r\n\r\n```json\r\n{}\r\n```\r\nEnjoy!", "line 3: " + fence},
		"an indented fence":      {"1. Save this\n   ```\n   a: 1\n   ```", "line 2: " + fence},
		"a closing fence alone":  {"a: 1\n```\n", "line 2: " + fence},
		"a fence after a mark":   {"\ufeff```\na: 1\n```", "line 1: " + fence},
		"a fence in a block":     {"a: |\n  ```\n  b\n  ```\nc: d: e", "line 5: mapping values are not allowed"},
		"after a colon":          {"a: 1\nb:\u00a02\nc: 3", "line 2: " + space + "(U+00A0)"},
		"on the only line":       {"a:\u202f1", "line 1: " + space + "(U+202F)"},
		"after a dash":           {"-\u00a0a: 1\n  b: 2", "line 1: " + space},
		"indenting a block":      {"a: |\n\u00a0\u00a0b\n\u00a0\u00a0c\n", "line 2: " + space},
		"in JSON":                {"{\n\"a\": [1]\u00a0\n}", "line 2: " + space},
		"zero width":             {"a: 1\n\u200b\nb: 2", "line 2: this line has an invisible character (U+200B)"},
		"a second mark":          {"a: 1\n\ufeffb: 2\n  c: 3", "line 2: this line has an invisible character (U+FEFF)"},
		"bullets":                {"a:\n• b\n• c\n", "line 2: this line starts with a bullet"},
		"a terminal's colours":   {"a: 1\nb: \x1b[1m2", "line 2: control characters are not allowed"},
		"a suspect further down": {"a: 1\nb: c: d\ne: \u00a0f", "line 2: mapping values are not allowed"},
		"a comment in JSON":      {"{\n\"a\": \"b, // c\",\n\"d\": 1, // e\n\"f\": 2}", "line 3: this line has a comment"},
		"a tab":                  {"a:\n\tb: 1", "line 2: a tab indents"},
		"a tab in faulty JSON":   {"{\n\t\"a\": 1\n\t\"b\": 2\n}", "line 3: did not find expected ','"},
		"escapes in faulty JSON": {"{\n\"a\": \"\\/\",\n\"b\": 2,\n}", "line 4: invalid character '}'"},
	} {
		t.Run(name, func(t *testing.T) {
			err := yaml.Unmarshal([]byte(c.text), new(map[string]any))
			require.Error(t, err)
			require.ErrorContains(t, Explain([]byte(c.text), err), c.want)
		})
	}
}

func TestSuspect(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n\u00a0\u00a0b: 1":                "line 2: this line has a no-break space",
		"a:\n \u3000b: 1":                     "line 2: this line has a no-break space or the like (U+3000)",
		"a: b\u00a0\r\n":                      "line 1: this line has a no-break space",
		"a: \u00a0b":                          "line 1: this line has a no-break space",
		"a: b\u00a0# note":                    "line 1: this line has a no-break space",
		"na\u200bme: b":                       "line 1: this line has an invisible character (U+200B)",
		"{\"a\": 1,\u00a0\"b\": 2}":           "line 1: this line has a no-break space",
		"- a: |\n    b\n  c: \u00a0d":         "line 3: this line has a no-break space",
		"{“a”: “b”}":                          "line 1: this line has curly quotes",
		"a: ‘b’":                              "line 1: this line has curly quotes",
		"a:\n– b: 1":                          "line 2: this line starts with a bullet or a long dash",
		"{\"a\": \"b\u0085c\"}":               "line 1: this line has U+0085, which YAML takes for a line break",
		"{\"a\": \"b \u2028c\"}":              "line 1: this line has U+2028",
		"\ufeffa: Jean\u00a0Dupont – “it’s”":  "",
		"a: \"\u00a0b\"\nc: '“d”' # \u00a0e":  "",
		"a: >-\n  \u00a0b\n\n  • c\nd: 1":     "",
		"{\"a\": \"b\u2028c\"}":               "",
		"a: \U0001F469\u200d\U0001F4BB # dev": "",
	} {
		t.Run(text, func(t *testing.T) {
			require.NoError(t, yaml.Unmarshal([]byte(text), new(any)))
			if suspect := Suspect([]byte(text)); want == "" {
				require.Nil(t, suspect)
			} else {
				require.NotNil(t, suspect)
				require.ErrorContains(t, suspect, want)
			}
		})
	}
}
