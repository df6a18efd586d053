package render_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func overridden(override string) spec {
	return spec{
		generators: `{merge: {mergeKeys: [number], generators: [` + pulls + `, ` + override + `]}}`,
		name:       "pr-{{.number}}", shown: "{{.title}}",
	}
}

func TestMergeFreezesWhileAnOverrideIsUnknown(t *testing.T) {
	w := onePull("own", "topic")
	w.gitErr = errors.New("no answer")
	w.files = map[string]string{"a.yaml": "{number: '7', title: overridden}"}
	require.Contains(t, w.start(t, overridden(git("files: [{path: '*.yaml'}]"))).flush(t), "no answer")
	require.Empty(t, w.shown, "the base row must not appear without its override")

	w.gitErr = nil
	require.Empty(t, w.flush(t))
	w.files["a.yaml"] = "{broken"
	require.Contains(t, w.flush(t), "a.yaml")
	require.Equal(t, "overridden", w.shown["pr-7"])

	delete(w.files, "a.yaml")
	require.Empty(t, w.flush(t))
	require.Equal(t, "own", w.shown["pr-7"])
}

func TestMergeThawsWhenABrokenOverrideIsMendedIntoOneThatIsNotSelected(t *testing.T) {
	w := onePull("own", "topic")
	w.files = map[string]string{"a.yaml": "{broken"}
	w.start(t, overridden(strings.TrimSuffix(git("files: [{path: '*.yaml'}]"), "}")+", selector: {matchLabels: {env: prod}}}"))
	require.Contains(t, w.flush(t), "a.yaml")
	w.files["a.yaml"] = "{number: '7', env: test}"
	require.Empty(t, w.flush(t))
	require.Equal(t, "own", w.shown["pr-7"])
}
