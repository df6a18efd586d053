package tmpl

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
)

func engine(t *testing.T, goTemplate bool, options ...string) *Engine {
	e, err := New(goTemplate, options, func(warning string) { t.Errorf("unexpected warning: %s", warning) })
	require.NoError(t, err)
	return e
}

func render(t *testing.T, run *Run, text string) string {
	t.Helper()
	got, err := run.Text(text)
	require.NoError(t, err, text)
	return got
}

func params() map[string]any {
	return map[string]any{
		"app": "web", "title": "{{.app}}", "count": 1e6, "null": nil, "labels": []string{"b", "a"},
		"values": map[string]any{"z": "1", "m": "2", "a": "3", "deep": map[string]any{"k": "v"}},
		"items":  []any{map[string]any{"k": "v"}},
	}
}

func TestGoTemplates(t *testing.T) {
	for text, want := range map[string]string{
		`{{.app | upper}} {{.title}}`:                                                       "WEB {{.app}}",
		`{{.missing}} {{.missing | default "d"}} {{dig "values" "z" "" .}}`:                 "<no value> d 1",
		`{{$_ := set . "x" 1}}{{.missing}} {{.null}} {{.x}} {{.labels}}`:                    "<no value> <no value> 1 [b a]",
		`{{.count}} {{toJson .count}} {{toYaml .count}}`:                                    "1e+06 1000000 1000000",
		`{{keys .values}} {{values (omit .values "deep")}}`:                                 "[a deep m z] [3 2 1]",
		`{{printf "%*s|%-4s|%03d" 4 .app .app 7}} {{print .missing}}`:                       " web|web |007 <nil>",
		`{{range $i := 5}}{{if eq $i 1}}{{continue}}{{end}}{{$i}}{{else}}none{{end}}`:       "0234",
		`{{define "a"}}<{{.}}>{{end}}{{template "a" .app}}{{block "b" 1}}{{.}}{{end}}`:      "<web>1",
		`{{normalize "-Feat//Ünï_1.x-"}}`:                                                   "feat---n--1.x",
		`{{slugify "Café au lait"}} {{slugify 6 "ab cd ef"}} {{slugify 0 "ab cd ef"}}`:      "caf-au-lait ab-cd ab-cd-ef",
		`{{slugify 4 false "ab cd ef"}} {{slugify 3 "abcdef"}}`:                             "ab-c abc",
		`{{fromYaml "{a: yes, b: 010, c: 1.10}"}} {{fromYamlArray "[&x a, *x]"}}`:           "map[a:true b:8 c:1.1] [a a]",
		`{{$d := dict "k" 1}}{{merge (dict "a" $d) (dict "a" (dict "j" 2) "b" $d) | keys}}`: "[a b]",
	} {
		require.Equal(t, want, render(t, engine(t, true).Start(Data{Params: params()}), text), text)
	}
}

func TestGoTemplateErrors(t *testing.T) {
	for text, want := range map[string]string{
		`{{env "HOME"}}`:                           `function "env" not defined`,
		`{{expandenv "$HOME"}}`:                    `function "expandenv" not defined`,
		`{{if false}}{{getHostByName "a"}}{{end}}`: `function "getHostByName" not defined`,
		`{{tpl "a" .}}`:                            `function "tpl" not defined`,
		"\n{{.missing | default 1}}":               `template line 2: at <.missing>: map has no entry for key "missing"`,
		`{{fromYaml "[a]"}}`:                       "cannot unmarshal array",
		`{{slugify "50" "a"}}`:                     "want a whole number",
	} {
		_, err := engine(t, true, "missingkey=error").Start(Data{Params: params()}).Text(text)
		require.ErrorContains(t, err, want, text)
	}
	_, err := New(true, []string{"missingkey=panic"}, nil)
	require.ErrorContains(t, err, "use one of")
}

func TestAnIncompleteTextIsLeftForLater(t *testing.T) {
	run := engine(t, true).Start(Data{Params: params()})
	for text, want := range map[string]string{"{{.app}}": "web", "{{.app}}{{.missing}}": "{{.app}}{{.missing}}"} {
		got, err := run.TextIfComplete(text)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	require.Equal(t, "web<no value>", render(t, run, "{{.app}}{{.missing}}"))
}

func TestChangesLastForOneRunOnly(t *testing.T) {
	e, shared := engine(t, true), params()
	before := render(t, e.Start(Data{Params: shared}), "{{toJson .}}")
	for _, text := range []string{
		`{{set . "app" "x"}}`, `{{unset .values.deep "k"}}`, `{{set (index .items 0) "k" "x"}}`, `{{sortAlpha .labels}}`,
		`{{merge .values (dict "new" 1)}}`, `{{mustMergeOverwrite . (dict "values" (dict "deep" (dict "k" 1)))}}`,
		`{{define "a"}}{{set . "app" "x"}}{{end}}{{template "a" .}}`,
	} {
		run := e.Start(Data{Params: shared})
		render(t, run, text)
		require.NotEqual(t, before, render(t, run, "{{toJson .}}"), text)
		require.Equal(t, params(), shared, text)
	}
	render(t, e.Start(Data{Params: map[string]any{}, Scope: func(string) any { return shared }}), `{{set .scm.values "z" "x"}}`)
	require.Equal(t, params(), shared)
}

func TestScopesTellCollidingParametersApart(t *testing.T) {
	scm, pr := map[string]any{"branch": "main"}, map[string]any{"branch": "fix"}
	data := Data{Params: scm, Hidden: []string{"branch"}, Scope: func(name string) any {
		return map[string]any{"scm": scm, "pr": pr, "generators": []map[string]any{scm, pr}}[name]
	}}
	plain, golang := engine(t, false).Start(data), engine(t, true).Start(data)
	require.Equal(t, "main fix fix {{generators.2.branch}}", render(t, plain, "{{scm.branch}} {{pr.branch}} {{generators.1.branch}} {{generators.2.branch}}"))
	require.Equal(t, "main fix fix", render(t, golang, `{{.scm.branch}} {{index . "pr" "branch"}} {{(index $.generators 1).branch}}`))
	require.JSONEq(t, `{"branch":"main"}`, render(t, golang, "{{toJson .}}"))

	_, err := plain.Text("{{branch}}")
	require.ErrorContains(t, err, "{{scm.branch}}, {{pr.branch}}")
	var warning string
	golang.engine.warn = func(text string) { warning = text }
	require.Equal(t, "main", render(t, golang, "{{.branch}}"))
	require.Contains(t, warning, ".scm.branch, .pr.branch")

	data.Params = map[string]any{"pr": "real"}
	require.Equal(t, "real", render(t, engine(t, true).Start(data), "{{.pr}}"))
	require.Equal(t, "real {{pr.branch}}", render(t, engine(t, false).Start(data), "{{pr}} {{pr.branch}}"))
}

func TestInspectNamesKeysAndFunctions(t *testing.T) {
	usage, err := engine(t, true).Inspect(`{{range .a.b}}{{$.c | upper}}{{end}}{{index . "d"}}`)
	require.NoError(t, err)
	require.ElementsMatch(t, []string{"a.b", "c", "d"}, usage.Keys)
	require.ElementsMatch(t, []string{"upper", "index"}, usage.Functions)
}

func TestFlattenGivesDottedKeys(t *testing.T) {
	require.Equal(t, map[string]any{"a.b": "1", "a.c.0": "true", "labels": "[x y]"},
		Flatten(map[string]any{"a": map[string]any{"b": 1, "c": []any{true}}, "labels": []string{"x", "y"}}))
}

func TestRewriteCopiesAndNamesTheFieldOfAnError(t *testing.T) {
	type value struct {
		Paths  []string          `json:"paths"`
		Labels map[string]string `json:"labels"`
		Object *argo.JSON        `json:"object"`
	}
	with := func(text, object string) value {
		return value{[]string{"", text}, map[string]string{text: text}, &argo.JSON{Raw: []byte(object)}}
	}
	run := engine(t, true).Start(Data{Params: params()})
	visit := func(text string, _ *Place) (string, error) { return run.Text(text) }
	const object = `{"dropped":null,"list":[null,"{{.app}}"]}`
	original := with("{{.app}}", object)
	got, err := Rewrite(original, visit)
	require.NoError(t, err)
	require.Equal(t, with("web", `{"list":[null,"web"]}`), got)
	require.Equal(t, with("{{.app}}", object), original)

	_, err = Rewrite(with("{{", object), visit)
	var failure argo.FieldError
	require.ErrorAs(t, err, &failure)
	require.Equal(t, "paths[1]", failure.Field)
}
