package render_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/render"
)

func nested(depth int) string {
	if depth == 0 {
		return one
	}
	return matrix(one, nested(depth-1))
}

func TestRefusesByNameAndRemovesNothing(t *testing.T) {
	yamls := git("files: [{path: 'apps/*.yaml'}]")
	for name, c := range map[string]struct {
		world
		generators, problem string
	}{
		"a submodule as a file":  {world{files: map[string]string{"apps": submodule}}, git("files: [{path: apps/}]"), "matches this directory"},
		"a large file":           {world{files: map[string]string{"apps/a.yaml": tooLarge}}, yamls, "over 2 MiB"},
		"a link to itself":       {world{files: map[string]string{"apps/a.yaml": "-> a.yaml"}}, yamls, "leads to no file"},
		"a link out of the tree": {world{files: map[string]string{"apps/a.yaml": "-> ../../x"}}, yamls, "leads to no file"},
		"many rows":              {world{files: map[string]string{"apps/a.yaml": strings.Repeat("- {}\n", 4)}, options: render.Options{MaxRows: 3}}, yamls, "over 3 rows"},
		"deep nesting":           {world{}, nested(11), "nest over 10 deep"},
		"another provider":       {world{}, `{scmProvider: {awsCodeCommit: {}}}`, "awsCodeCommit is not supported"},
		"an unknown field":       {world{}, `{list: {elements: [], later: true}}`, "later: unknown field"},
	} {
		t.Run(name, func(t *testing.T) {
			w := c.start(t, spec{generators: nested(0), name: "old", shown: "kept"})
			require.Empty(t, w.flush(t))
			w.evaluator.Use(spec{generators: c.generators}.set(t))
			require.Contains(t, w.flush(t), c.problem)
			require.Equal(t, map[string]string{"old": "kept"}, w.shown)
		})
	}
}

func TestNestsUpToTheLimit(t *testing.T) {
	w := new(world).start(t, spec{generators: nested(10), shown: "{{.app}}"})
	require.Empty(t, w.flush(t))
	require.Equal(t, "cart", w.shown["app"])
}

func TestLinkLoopsEnd(t *testing.T) {
	s := spec{generators: git("files: [{path: '**/a.yaml'}]"), name: "at-{{len .path.segments}}"}
	w := &world{options: render.Options{NewGlobbing: true}, files: map[string]string{"d/a.yaml": "{}", "d/x": "-> ."}}
	require.Empty(t, w.start(t, s).flush(t))
	require.Len(t, w.shown, 41, "a file system follows 40 links")

	w.files = map[string]string{"d/x": "-> .", "d/y": "-> ."}
	before := maps.Clone(w.shown)
	require.Contains(t, w.flush(t), "multiply without end")
	require.Equal(t, before, w.shown)

	w.files = map[string]string{"d/a.yaml": "{}"}
	require.Empty(t, w.flush(t))
	require.Equal(t, [2]string{"", "removed"}, [2]string{w.shown["at-1"], w.shown["at-2"]})
}
