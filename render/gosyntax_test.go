package render_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/render"
)

const goSyntax = " is Go template syntax, which stays as it is without goTemplate; set goTemplate: true"

func inSpec(fields string) string { return `spec: {template: {spec: {` + fields + `}}}` }

func TestErrorsNameGoSyntaxWithoutGoTemplate(t *testing.T) {
	const withValue = `{git: {repoURL: x, revision: HEAD, files: [{path: 'apps/*'}], values: {v: '{{ .app }}'}}}`
	for _, c := range []struct {
		action  string
		offline bool
		patches []string
	}{
		{"{{ if .id }}", true, []string{withPatch("{{ if .id }}\nspec: {}\n{{ end }}")}},
		{"{{- if .id }}", true, []string{withPatch("spec:\n{{- if .id }}\n  info: []\n{{- end }}")}},
		{"{{- range $k, $v := .Tags }}", true, []string{withPatch("metadata:\n  labels:\n  {{- range $k, $v := .Tags }}\n    {{ $k }}: a\n  {{- end }}")}},
		{"{{ .app }}", true, []string{withPatch("spec:\n  source:\n    path: {{ .app }}")}},
		{"{{ toJson .info }}", true, []string{withPatch(`{"spec": {"info": {{ toJson .info }}}}`)}},
		{"{{ .app }}", false, []string{withPatch("metadata: {name: '{{ .app }}'}")}},
		{"{{ .app }}", true, []string{inTemplate("name: 'a-{{ .app }}'")}},
		{"{{ app | lower }}", true, []string{inTemplate("name: '{{ app | lower }}'")}},
		{"{{normalize app}}", true, []string{inTemplate("name: '{{normalize app}}'")}},
		{"{{.keep}}", false, []string{inTemplate("annotations: {deltaset.io/protected: '{{.keep}}'}")}},
		{"{{ .app }}", false, []string{inTemplate("name: same, annotations: {deltaset.io/target: '{{ .app }}'}")}},
		{"{{ .team }}", true, []string{inSpec("project: '{{ .team }}'")}},
		{"{{ .cluster }}", true, []string{inSpec("destination: {name: '{{ .cluster }}'}")}},
		{"{{ .url }}", true, []string{inSpec("destination: {name: '', server: '{{ .url }}'}")}},
		{"{{ .app }}", false, []string{withGenerators(withValue), inTemplate("name: '{{values.v}}'")}},
		{"{{ .app }}", false, []string{withGenerators(`{merge: {mergeKeys: [values.v], generators: [` + withValue + `, ` + one + `]}}`)}},
		{"{{ .items | toJson }}", false, []string{withGenerators(matrix(everyFile, `{list: {elements: [], elementsYaml: '{{ .items | toJson }}'}}`))}},
	} {
		t.Run(c.patches[0], func(t *testing.T) {
			set := patchedSet(t, append([]string{withGenerators(everyFile), withPath(""), plain}, c.patches...)...)
			w := running(set, map[string]string{"apps/a": "app: cart", "apps/b": "app: mail"})
			changes, err := w.evaluator.Flush(false)
			require.NoError(t, err)
			require.NotEmpty(t, changes.Summary.Problems)
			require.Contains(t, changes.Summary.Problems[0].Message, ": "+c.action+goSyntax)

			// What is certain without the rows is an error, and the rest a warning.
			found := render.Check(set, render.Options{})
			if !c.offline {
				found.Errors, found.Warnings = found.Warnings, found.Errors
			}
			requireOne(t, found.Errors, c.action+goSyntax)
			require.Empty(t, found.Warnings)
		})
	}
}

func TestOnlyAGeneratorsOwnGoSyntaxIsBlamed(t *testing.T) {
	for generator, blamed := range map[string]bool{
		`{git: {repoURL: x, revision: '{{ .app }}', files: [{path: a}]}}`:                    true,
		`{git: {repoURL: x, revision: main, files: [{path: a}], values: {a: '{{ .app }}'}}}`: false,
	} {
		w := &world{gitErr: errors.New("no such revision")}
		problems := w.start(t, spec{generators: matrix(one, generator), plain: true}).flush(t)
		want := "generators[1].git: reading revision"
		if blamed {
			want = "generators[1].git: {{ .app }}" + goSyntax + ", or drop the dot (reading revision"
		}
		require.Contains(t, problems, want)
	}
}

func TestOtherFaultsAreNotBlamedOnGoSyntax(t *testing.T) {
	unclosed := patchedSet(t, plain, withPatch("{{app}}: {{app"))
	require.Contains(t, running(unclosed, nil).flush(t), `spec.templatePatch: "{{" is not closed`)

	set := patchedSet(t, plain, withPatch("a: '{{ if .Values.a }}b{{- end }}'\nc: d: e"))
	require.Regexp(t, "^spec.templatePatch: the rendered patch .*line 2: mapping values", running(set, nil).flush(t))
}

func TestGoSyntaxThatPassesHasAWarning(t *testing.T) {
	values := func(text string) string { return inSpec(fmt.Sprintf("source: {helm: {values: %q}}", text)) }
	for _, c := range []struct{ generator, patch, action string }{
		{one, inSpec("source: {path: '{{ .other }}'}"), "{{ .other }}"},
		{one, inSpec("source: {helm: {parameters: [{name: a, value: '{{ .other }}'}]}}"), "{{ .other }}"},
		{one, inSpec(`source: {path: '{{"{{"}}'}`), `{{"{{"}}`},
		{one, inTemplate("annotations: {a: '{{ app | upper }}'}"), "{{ app | upper }}"},
		{one, values(`{{ .Release.Name }} {{ $labels.pod }} {{ .password }} {{path[0]}} {{ if .app }}a{{ end }}`), "{{ if .app }}"},
		{one, withPatch("metadata: {annotations: {a: '{{ .other }}'}}"), "{{ .other }}"},
		{everyFile, values("tag: {{ .image.tag }}"), "{{ .image.tag }}"},
		{git("directories: [{path: 'apps/*'}]"), values("a: {{ index .path.segments 1 }}"), "{{ index .path.segments 1 }}"},
		{`{clusters: {values: {a: '{{ .name }}'}}}`, "", "{{ .name }}"},
		{matrix(one, git("files: [{path: '{{ .app }}/*'}]")), "", "{{ .app }}"},
		{matrix(one, `{list: {elements: [{a: '{{ .app }}'}]}}`), "", "{{ .app }}"},
		{matrix(one, `{list: {elements: [], elementsYaml: "- a: '{{ .app }}'"}}`), "", "{{ .app }}"},

		{everyFile, values(`{{ include "a" . }} {{ range .Values.hosts }}{{ .name }}{{ end }} {{ toYaml .Values.app }}`), ""},
		{everyFile, values(`{{ $labels.pod }} {{ $value | humanize }} {{ .CommonLabels.job }} {{instance}}`), ""},
		{everyFile, inSpec("source: {helm: {parameters: [{name: a, value: '{{ .Release.Name }}'}]}}"), ""},
		{everyFile, inTemplate("annotations: {a: '{{range .Images}}{{.name}}{{end}}'}"), ""},
		{one, values("{{ .password | b64dec }} {{ .app.metadata.name }}"), ""},
		{`{list: {elements: [{my key: a}]}}`, inSpec("source: {path: '{{ my key }}'}"), ""},
	} {
		t.Run(c.generator+c.patch, func(t *testing.T) {
			set := patchedSet(t, plain, withGenerators(c.generator), withPath(""), c.patch)
			found, status := render.Check(set, render.Options{}), running(set, nil).warnings(t)
			require.Empty(t, found.Errors)
			require.Equal(t, fmt.Sprint(found.Warnings), fmt.Sprint(status))
			if c.action != "" {
				c.action += goSyntax
			}
			requireOne(t, found.Warnings, c.action)
		})
	}
}

func TestGoSyntaxStaysInTheApplication(t *testing.T) {
	w := new(world).start(t, spec{generators: one, shown: "{{app}}/{{ .app }}", plain: true})
	require.Empty(t, w.flush(t))
	require.Equal(t, "cart/{{ .app }}", w.shown["app"])
}
