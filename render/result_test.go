package render_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
)

// The evaluator keeps no Application that it has stored, so it must make this one again.
func TestAnApplicationIsDesiredAgainOnceItsNameIsUnique(t *testing.T) {
	for name, generators := range map[string]string{
		"one generator": pulls,
		"a matrix":      matrix(one, pulls),
		"three wide":    matrix(scm, pulls, one),
		"a merge":       `{merge: {mergeKeys: [number], generators: [` + pulls + `, {list: {elements: [{number: "1", app: cart}]}}]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			first := &fact.Pull{Number: 1, Title: "shop", Head: "abc"}
			w := (&world{pulls: []*fact.Pull{first}}).start(t, spec{generators: generators, name: "{{.title}}", shown: "{{.pr.head_sha}}-{{toJson .}}"})
			require.Empty(t, w.flush(t))
			alone := w.shown["shop"]
			require.Contains(t, alone, "abc-{")

			for range 2 {
				w.pulls = []*fact.Pull{first, {Number: 2, Title: "shop", Head: "def"}}
				require.Contains(t, w.flush(t), "2 rows give this name")
				require.Equal(t, "keep", w.shown["shop"])

				w.pulls = w.pulls[:1]
				require.Empty(t, w.flush(t))
				require.Equal(t, alone, w.shown["shop"])
			}
		})
	}
}
