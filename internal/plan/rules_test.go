package plan

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

func toJSON(t *testing.T, text string) []byte {
	encoded, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(t, err)
	return encoded
}

func withSource(source string) string {
	return `{project: default, destination: {}, source: {repoURL: repo, ` + source + `}}`
}

// update returns the spec of a live Application after the planned write, and whether there was one.
func update(t *testing.T, jq, have, want string) (spec string, written bool, err error) {
	set := &argo.Set{Spec: argo.SetSpec{IgnoreApplicationDifferences: []argo.IgnoreRule{{JQPathExpressions: []string{jq}}}}}
	set.Name = "set"
	live := &Live{Spec: Spec{Raw: toJSON(t, have)}}
	live.Name, live.OwnerReferences = "app", append(live.OwnerReferences, OwnerReference(set))
	record := &desired.Record{Application: toJSON(t, `{metadata: {name: app}, spec: `+want+`}`)}
	change, err := NewRules(set, Settings{}).Plan(record, Seen{Live: live}, time.Now())
	if change.Patch != nil {
		whole, _ := json.Marshal(live)
		patched, err := jsonpatch.MergePatch(whole, change.Patch)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(patched, live))
	}
	return string(live.Spec.Raw), change.Patch != nil, err
}

func TestIgnoredHelmParameterSurvives(t *testing.T) {
	const entry = `.spec.source.helm.parameters[] | select(.name == "tag")`
	parameters := func(list string) string { return withSource(`helm: {parameters: [` + list + `]}`) }
	have := parameters(`{name: size, value: s}, {name: tag, value: live}`)
	for name, c := range map[string]struct{ jq, want, result string }{
		"no other change":         {entry, parameters(`{name: size, value: s}, {name: tag, value: git}`), have},
		"a change to another":     {entry, parameters(`{name: size, value: m}, {name: tag, value: git}`), parameters(`{name: size, value: m}, {name: tag, value: live}`)},
		"absence in the template": {entry, parameters(`{name: size, value: m}`), parameters(`{name: size, value: m}, {name: tag, value: live}`)},
		"the loss of another":     {entry, parameters(`{name: tag, value: git}`), parameters(`{name: tag, value: live}`)},
		"the loss of its parent":  {entry, withSource(`path: p`), withSource(`path: p, helm: {parameters: [{name: tag, value: live}]}`)},
		"a new order": {
			entry + " | .value", parameters(`{name: tag, value: git}, {name: size, value: m}`), parameters(`{name: tag, value: live}, {name: size, value: m}`),
		},
		"not as a value without its entry": {
			entry + " | .value", withSource(`path: p`), withSource(`path: p`),
		},
	} {
		t.Run(name, func(t *testing.T) {
			result, _, err := update(t, c.jq, have, c.want)
			require.NoError(t, err)
			require.JSONEq(t, string(toJSON(t, c.result)), result)
			_, written, err := update(t, c.jq, result, c.want)
			require.NoError(t, err)
			require.False(t, written, "one write must be enough")
		})
	}
}

func TestEndlessJQStopsTheUpdate(t *testing.T) {
	for _, jq := range []string{"until(false; .)", "repeat(.)"} {
		_, written, err := update(t, jq, withSource("path: a"), withSource("path: b"))
		require.ErrorContains(t, err, "jqPathExpressions[0]: it ran for over")
		require.False(t, written)
	}
}

// randomValue is JSON of any shape, but for the nulls in maps that rendering drops.
func randomValue(random *rand.Rand, depth int) string {
	var parts []string
	switch kind := random.IntN(3); {
	case depth > 0 && kind == 0:
		for _, key := range random.Perm(3)[:random.IntN(4)] {
			parts = append(parts, fmt.Sprintf(`"%s": %s`, []string{"a", "b", "name"}[key], randomValue(random, depth-1)))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case depth > 0 && kind == 1:
		for range random.IntN(4) {
			parts = append(parts, []string{"null", randomValue(random, depth-1)}[random.IntN(2)])
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return []string{`""`, `"x"`, "0", "1.5", "false", "20240131"}[random.IntN(6)]
}

func TestOneWriteBringsAnyValuesAbout(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	values := func(shared string) string {
		return withSource(fmt.Sprintf(`helm: {valuesObject: {shared: %s, own: %s}}`, shared, randomValue(random, 3)))
	}
	for range 500 {
		shared := randomValue(random, 3)
		have, want := values(shared), values(shared)
		result, _, err := update(t, ".spec.info", have, want)
		require.NoError(t, err)
		require.JSONEq(t, string(toJSON(t, want)), result, "from %s", have)
		_, written, err := update(t, ".spec.info", result, want)
		require.NoError(t, err)
		require.False(t, written, "from %s to %s", have, want)
	}
}
