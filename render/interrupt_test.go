package render_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
)

func TestInterruptionAtAnyCheckpointYieldsNoChanges(t *testing.T) {
	files := git("files: [{path: 'apps/*.yaml'}], values: {v: '{{upper .app}}'}")
	merged := `{merge: {mergeKeys: [app], generators: [` + files + `, ` + one + `]}}`
	before := spec{generators: matrix(scm, pulls, merged), name: "old-{{.app}}"}
	after := spec{generators: matrix(merged, scm, pulls), name: "new-{{range 2}}{{$.app}}{{end}}"}.set(t)
	for last := 1; ; last++ {
		w := &world{pulls: []*fact.Pull{{Number: 1}}, files: map[string]string{"apps/a.yaml": "app: cart", "apps/b.yaml": "app: feed"}}
		require.Empty(t, w.start(t, before).flush(t))
		calls := 0
		w.evaluator.SetCheckpoint(func() error {
			if calls++; calls == last {
				return context.Canceled
			}
			return nil
		})
		w.evaluator.Use(after)
		changes, err := w.evaluator.Flush(false)
		if calls < last {
			require.NoError(t, err)
			require.Len(t, changes.Records, 4, "two new Applications, and two removals")
			require.Greater(t, last, 20)
			return
		}
		require.ErrorIs(t, err, context.Canceled)
		require.Zero(t, changes)
	}
}
