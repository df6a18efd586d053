package charts

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// releasedChart is `git archive --prefix deltaset/ 6f1510c:charts/deltaset`.
const releasedChart, releasedValues = "testdata/chart-of-6f1510c.tgz", "testdata/values-of-6f1510c.yaml"

func releasedFile(t *testing.T, name string) string {
	t.Helper()
	result := proctest.Command{Program: "tar", Args: []string{"-xzOf", releasedChart, filepath.Join("deltaset", name)}}.Run(t)
	require.Zero(t, result.Status, result.Stderr)
	return result.Stdout
}

type schema struct {
	Properties    map[string]schema
	PropertyNames struct{ Enum []string }
}

// paths lists the keys that a schema names, at any depth.
func (s schema) paths() (all [][]string) {
	for _, name := range s.PropertyNames.Enum {
		all = append(all, []string{name})
	}
	for name, property := range s.Properties {
		all = append(all, []string{name})
		for _, path := range property.paths() {
			all = append(all, append([]string{name}, path...))
		}
	}
	return all
}

func TestTheReleasedValuesUseEveryKey(t *testing.T) {
	var released schema
	require.NoError(t, json.Unmarshal([]byte(releasedFile(t, "values.schema.json")), &released))
	var values map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(read(t, releasedValues)), &values))
	require.NotEmpty(t, released.paths())
	for _, path := range released.paths() {
		_, found, _ := unstructured.NestedFieldNoCopy(values, path...)
		require.True(t, found, path)
	}
}

func TestTheReleasedValuesInstallAndUpgrade(t *testing.T) {
	addCRDs(t)
	defaults, everyKey := releasedFile(t, "values.yaml"), read(t, releasedValues)
	for name, values := range map[string][]string{
		"its values.yaml": {defaults, image},
		"a dry run":       {defaults, image, "{dryRun: true, persistence: {existingClaim: mine}}"},
		"every key":       {everyKey},
		"every key apart": {everyKey, apart},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newRelease(t).install(t, values...)

			r := newRelease(t)
			r.installChart(t, releasedChart, nil, values...)
			before := map[string]*unstructured.Unstructured{}
			for name, object := range r.byName() {
				before[name] = r.cluster.Get(t, r.namespace, object.GetKind(), object.GetName())
			}
			// The first upgrade brings no default for any later value.
			for _, upgrade := range []struct{ flags, values []string }{{flags: []string{"--reuse-values"}}, {values: values}} {
				r.installChart(t, copyChart(t, t.TempDir()), upgrade.flags, upgrade.values...)
				r.requireKnownFields(t)
				for name, old := range before {
					require.Contains(t, r.byName(), name)
					now := r.cluster.Get(t, r.namespace, old.GetKind(), old.GetName())
					require.Equal(t, old.GetUID(), now.GetUID(), name)
					require.Equal(t, old.Object["subjects"], now.Object["subjects"], name)
					for _, path := range [][]string{{"spec", "selector"}, {"spec", "replicas"}, {"spec", "strategy"}, {"spec", "template", "metadata"}} {
						was, _, _ := unstructured.NestedFieldNoCopy(old.Object, path...)
						is, _, _ := unstructured.NestedFieldNoCopy(now.Object, path...)
						require.Equal(t, was, is, "%v of %s", path, name)
					}
				}
			}
		})
	}
}
