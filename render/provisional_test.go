package render_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRemovalIsProvisionalWhileAnotherRowFails(t *testing.T) {
	w := &world{files: map[string]string{"a.yaml": "app: a", "b.yaml": "app: b", "c.yaml": "[{app: c}, {app: d}]"}}
	w.start(t, spec{generators: git(`files: [{path: '*.yaml'}]`), name: "{{.app}}", shown: "kept"}).flush(t)

	w.files["c.yaml"] = "{ garbled"
	delete(w.files, "b.yaml")
	require.Contains(t, w.flush(t), "c.yaml")
	require.Equal(t, map[string]string{"a": "kept", "b": "provisional", "c": "kept", "d": "kept"}, w.shown)

	w.files["c.yaml"] = "app: c"
	require.Empty(t, w.flush(t))
	require.Equal(t, map[string]string{"a": "kept", "b": "removed", "c": "kept", "d": "removed"}, w.shown)
}

func TestOnlyRecordsForWhichNoFailedRowStandsAreRemovedProvisionally(t *testing.T) {
	const path = `{{if .bad}}{{fail "bad"}}{{end}}kept`
	list := func(elements string) string { return `{list: {elements: [` + elements + `]}}` }
	files, both := git(`files: [{path: '*.yaml'}]`), list("{app: a}, {app: b}")
	merged := `{merge: {mergeKeys: [app], generators: [` + both + `, ` + files + `]}}`
	for name, c := range map[string]struct{ before, after, b string }{
		"a failed row takes its place":      {both, list("{app: a}, {app: c, bad: true}"), "provisional"},
		"it fails in another place":         {both, list("{app: a}, {app: c}, {app: b, bad: true}"), "kept"},
		"its name fails":                    {both, list("{app: a}, {app: B!}"), "kept"},
		"another generator fails":           {both, list("{app: a}") + ", " + files, "provisional"},
		"its generator may have moved":      {both, files + ", " + list("{app: a}"), "kept"},
		"the outer generator fails":         {matrix(files, both), matrix(files, list("{app: a}")), "kept"},
		"a generator that overrides fails":  {merged, merged + ", " + list(""), "kept"},
		"the generator of its matrix fails": {matrix(both, files), matrix(both, files) + ", " + list(""), "kept"},
	} {
		t.Run(name, func(t *testing.T) {
			w := &world{files: map[string]string{"one.yaml": "other: value"}}
			require.Empty(t, w.start(t, spec{generators: c.before, name: "{{.app}}", shown: path}).flush(t))
			w.gitErr = errors.New("the host is down")
			w.evaluator.Use(spec{generators: c.after, name: "{{.app}}", shown: path}.set(t))
			require.NotEmpty(t, w.flush(t))
			require.Equal(t, c.b, w.shown["b"])
		})
	}
}
