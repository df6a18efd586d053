package tmpl

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPlainTemplates(t *testing.T) {
	data := Data{Params: map[string]any{"app": "web", "title": "{{app}}", "replicas": 3.0, "": "nameless"}}
	for text, want := range map[string]string{
		"{{app}}-{{ app }}":        "web-web",
		"{{ unknown }} {{}}":       "{{ unknown }} {{}}",
		"{{title}}":                "{{app}}",
		"{{replicas}}":             "{{replicas}}",
		"{{{app}}}":                "{{{app}}}",
		"{{\napp}}":                "{{\napp}}",
		"{{\napp}} {{app}}":        "web web",
		"}} {{app":                 "}} {{app",
		"{{scm.app}} {{pr}} {{.}}": "{{scm.app}} {{pr}} {{.}}",
	} {
		got, err := engine(t, false).Start(data).Text(text)
		require.NoError(t, err, text)
		require.Equal(t, want, got, text)
	}
	_, err := engine(t, false).Start(data).Text("{{app}} {{app")
	require.ErrorIs(t, err, errUnclosed)
	_, err = engine(t, false).Start(Data{Params: map[string]any{"big": strings.Repeat("x", 1<<20)}}).Text(strings.Repeat("{{big}}", 1000))
	require.ErrorIs(t, err, errValue)
}

func FuzzPlainTemplate(f *testing.F) {
	for _, seed := range []string{"a{{ app }}b", "{{{app}}}", "{{\napp}}{{app}}", "{{app}}{{", "{{generators.1.app}}{{generators.-1.app}}{{scm.app}}{{pr}}"} {
		f.Add(seed, "{{app}}")
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		e := engine(t, false)
		with := func(value string) Data {
			params := map[string]any{"app": value}
			return Data{Params: params, Scope: func(name string) any {
				return map[string]any{"scm": params, "generators": []map[string]any{nil, params}}[name]
			}}
		}
		usage, parseErr := e.Inspect(text)
		unchanged, err := e.Start(Data{}).Text(text)
		require.Equal(t, parseErr, err)
		const mark = "\x00"
		if err != nil || strings.Contains(text, mark) || len(text)*len(value) > maxValueBytes {
			return
		}
		require.Equal(t, text, unchanged, "with no parameters, nothing is replaced")

		marked, err := e.Start(with(mark)).Text(text)
		require.NoError(t, err)
		require.LessOrEqual(t, strings.Count(marked, mark), len(usage.Keys))
		filled, err := e.Start(with(value)).Text(text)
		require.NoError(t, err)
		require.Equal(t, strings.ReplaceAll(marked, mark, value), filled, "a value is data")
	})
}
