package render_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/render"
)

// running returns a world that evaluates a set from patchedSet.
func running(set *argo.Set, files map[string]string) *world {
	w := &world{files: files, watched: map[fact.Key]bool{}, shown: map[string]string{}}
	w.evaluator = render.New(w.options, w, nil)
	w.evaluator.Use(set)
	return w
}

func (w *world) warnings(t *testing.T) []string {
	changes, err := w.evaluator.Flush(false)
	require.NoError(t, err)
	return changes.Summary.Warnings
}

var everyFile = git("files: [{path: 'apps/*'}]")

func TestEscapesChangeNoOtherValueOfAFile(t *testing.T) {
	const rest = `"n": [7, 1000000, 1.10, 1e3, -0, 1e999, 12345678901234567890], "text": "a` + "\u0085" + `b"}`
	for _, file := range []string{
		`{"url": "https://example.com/🚀", ` + rest,
		`{"url": "https:\/\/example.com\/\ud83d\ude80", ` + rest,
		"\ufeff\t[\r\n\t" + `{"url": "https:\/\/example.com\/🚀", ` + rest + "\r\n]\r\n",
	} {
		w := &world{files: map[string]string{"apps/a.json": file}}
		require.Empty(t, w.start(t, spec{generators: everyFile, shown: `{{.url}} {{.n}} {{kindOf (first .n)}} {{.text}}`}).flush(t))
		require.Equal(t, "https://example.com/🚀 [7 1e+06 1.1 1000 0 1e999 1.2345678901234567e+19] float64 a b", w.shown["app"])
	}
}

func TestJSONEscapesWithinASet(t *testing.T) {
	const escaped, list = `"a\/\ud83d\ude80"`, `{list: {elements: [], elementsYaml: %q}}`
	const patch = `{"spec": {"source": {"path": ` + escaped + `}}}`
	for name, patches := range map[string][]string{
		"elementsYaml":  {withGenerators(fmt.Sprintf(list, `[{"x": `+escaped+`}]`)), withPath("{{.x}}")},
		"fromYaml":      {withPath("{{(fromYaml `{\"x\": " + escaped + "}`).x}}")},
		"fromYamlArray": {withPath("{{first (fromYamlArray `[" + escaped + "]`)}}")},
		"patch":         {withPath(""), withPatch(patch)},
		"marked patch":  {withPath(""), withPatch("\ufeff" + patch)},
		"policy":        {withPath("a/🚀"), `metadata: {annotations: {deltaset.io/pull-requests: '{"paths": ["apps\/**"]}'}}`},
	} {
		w := running(patchedSet(t, append([]string{withGenerators(one)}, patches...)...), nil)
		require.Empty(t, w.flush(t), name)
		require.Equal(t, map[string]string{"app": "a/🚀"}, w.shown, name)
	}
}

func TestErrorsNameWhatPastingDid(t *testing.T) {
	const fence, space = "this line is a Markdown fence; remove it", "this line has a no-break space"
	for _, c := range []struct{ file, patch, want string }{
		{"Here:\n```yaml\na: 1\n```\n", "", "apps/a.yaml in .*: line 2: " + fence},
		{"~~~\n{\"a\":1}\n~~~\n", "", "apps/a.yaml in .*: line 1: " + fence},
		{"a: 1\nb:\u00a02\n", "", "apps/a.yaml in .*: line 2: " + space},
		{"[a]", "", "apps/a.yaml in .*a list of maps: found a value without a key"},
		{"", withPatch("```\nspec: {}\n```"), "spec.templatePatch: .*line 1: " + fence},
		{"", withPatch("{\n\u00a0\"spec\": {}}"), "spec.templatePatch: .*line 2: " + space},
		{"", withGenerators(`{list: {elements: [], elementsYaml: "-\u00a0a: 1"}}`), "elementsYaml .*line 1: " + space},
		{"", `metadata: {annotations: {deltaset.io/pull-requests: "drafts: skip\n\u00a0forks: skip"}}`, "pull-requests: line 2: " + space},
		{"", withPath(`{{fromYaml "~~~\na: 1\n~~~"}}`), "fromYaml: line 1: " + fence},
	} {
		set := patchedSet(t, withGenerators(everyFile), withPath(""), c.patch)
		require.Regexp(t, c.want, running(set, map[string]string{"apps/a.yaml": c.file}).flush(t))
	}
}

func TestAMisreadFileHasAWarningUntilItIsMended(t *testing.T) {
	w := &world{files: map[string]string{"apps/a.yaml": "image:\n\u00a0\u00a0tag: v2\n"}}
	require.Empty(t, w.start(t, spec{generators: matrix(one, everyFile), shown: "{{toJson .image}}"}).flush(t))
	require.Equal(t, "null", w.shown["app"], "as in Argo CD")
	require.Len(t, w.warnings(t), 1)
	require.Regexp(t, "apps/a.yaml in .*: line 2: this line has a no-break space", w.warnings(t)[0])

	w.files["apps/a.yaml"] = "image:\n  tag: v2\n"
	require.Empty(t, w.flush(t))
	require.Equal(t, `{"tag":"v2"}`, w.shown["app"])
	require.Empty(t, w.warnings(t))
}

func TestMisreadYAMLWithinASetHasAWarning(t *testing.T) {
	const text = `"a:\n\u00a0b: 1"`
	for field, patch := range map[string]string{
		"spec.templatePatch":                    `spec: {templatePatch: ` + text + `}`,
		"spec.template.spec.source.helm.values": `spec: {template: {spec: {source: {helm: {values: ` + text + `}}}}}`,
		"spec.generators[0].list.elementsYaml":  withGenerators(`{list: {elements: [], elementsYaml: "- app: a\n  \u00a0b: 1"}}`),
	} {
		set, want := patchedSet(t, patch), field+": line 2: this line has a no-break space"
		requireOne(t, render.Check(set, render.Options{}).Warnings, want)
		require.Contains(t, fmt.Sprint(running(set, nil).warnings(t)), want)
	}
}
