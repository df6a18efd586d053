package render_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/render"
)

// Without Explain, an evaluator keeps neither parameters nor dropped pull requests. Its snapshot must give both.
func TestASnapshotHasWhatAnExplainingEvaluatorKeeps(t *testing.T) {
	const two = `{list: {elements: [{zone: b, env: dev}, {zone: a, env: prod}]}}`
	const selected = `{selector: {matchLabels: {env: dev}}, matrix: {generators: [` + one + `, ` + two + `]}}`
	const merged = `{merge: {mergeKeys: [env], generators: [{matrix: {generators: [` + one + `, ` + two + `]}}, {list: {elements: [{env: dev, zone: c}]}}]}}`
	for generators, want := range map[string]string{
		two:                             "dev; prod",
		selected:                        "cart dev; cart prod",
		merged:                          "cart dev; cart prod",
		matrix(one, matrix(two, pulls)): "cart dev #1; cart dev #2; cart prod #1; cart prod #2",
		matrix(pulls, two):              "#1 dev; #1 prod; #2",
	} {
		for _, plain := range []bool{false, true} {
			set := spec{generators: generators, policy: "drafts: skip", plain: plain}.set(t)
			rowsOf := func(options render.Options) (rows []render.Row) {
				facts := &world{watched: map[fact.Key]bool{}, pulls: []*fact.Pull{{Number: 1, Head: "a"}, {Number: 2, Head: "b", Draft: true}}}
				evaluator := render.New(options, facts, nil)
				evaluator.Use(set)
				_, err := evaluator.Flush(false)
				require.NoError(t, err)
				return slices.SortedFunc(evaluator.Snapshot(), func(a, b render.Row) int { return strings.Compare(a.Key, b.Key) })
			}
			kept, labels := rowsOf(render.Options{Explain: true}), []string{}
			for i, row := range rowsOf(render.Options{}) {
				labels = append(labels, strings.Join(row.Labels(), " "))
				require.Equal(t, []any{kept[i].Key, kept[i].Dropped, kept[i].Origin}, []any{row.Key, row.Dropped, row.Origin})
				if row.Dropped == "" {
					require.NotEmpty(t, kept[i].Params)
					require.Equal(t, kept[i].Params, row.Parameters(), row.Key)
				}
			}
			require.Equal(t, want, strings.Join(labels, "; "))
		}
	}
}
