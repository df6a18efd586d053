package render_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/render"
)

// patchedSet returns a sound set of two rows, with YAML laid over it key by key.
func patchedSet(t *testing.T, patches ...string) *argo.Set {
	t.Helper()
	const sound = `
metadata: {name: shop, namespace: argocd}
spec:
  goTemplate: true
  generators: [{list: {elements: [{app: cart, keep: 'true'}, {app: mail, keep: ''}]}}]
  template:
    metadata: {name: '{{.app}}'}
    spec: {project: default, destination: {name: in-cluster}}`
	var lay func(under, over map[string]any)
	lay = func(under, over map[string]any) {
		for key, value := range over {
			below, _ := under[key].(map[string]any)
			if above, isMap := value.(map[string]any); isMap && below != nil {
				lay(below, above)
			} else {
				under[key] = value
			}
		}
	}
	object := map[string]any{}
	for _, text := range append([]string{sound}, patches...) {
		var layer map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(text), &layer), text)
		lay(object, layer)
	}
	encoded, err := yaml.Marshal(object)
	require.NoError(t, err)
	encoded, err = yaml.YAMLToJSON(encoded)
	require.NoError(t, err)
	set, err := argo.DecodeSet(encoded)
	require.NoError(t, err)
	return set
}

func inTemplate(metadata string) string { return `spec: {template: {metadata: {` + metadata + `}}}` }

func TestAnnotationsOfARunningSet(t *testing.T) {
	for name, c := range map[string]struct {
		patch            string
		written          int
		problem, warning string
	}{
		"misspelt on the set":       {`metadata: {annotations: {deltaset.io/pull-request: 'forks: skip'}}`, 0, "metadata.annotations.deltaset.io/pull-request: unknown", ""},
		"misplaced in the template": {inTemplate(`annotations: {deltaset.io/brake: '3'}`), 0, "spec.template.metadata.annotations.deltaset.io/brake", ""},
		"in a generator's template": {`spec: {generators: [{list: {elements: [{app: cart}], template: {metadata: {labels: {deltaset.io/protected: 'true'}}}}}]}`, 0, "spec.generators[0].list.template.metadata.labels", ""},
		"unknown on the set":        {`metadata: {annotations: {deltaset.io/later: x}}`, 2, "", "metadata.annotations.deltaset.io/later"},
		"unknown in the template":   {inTemplate(`annotations: {deltaset.io/later: '{{.app}}'}`), 2, "", "spec.template.metadata.annotations.deltaset.io/later"},
		"a bad report":              {`metadata: {annotations: {deltaset.io/report: status}}`, 2, "", `"status" is unknown; use comment`},
		"a rendered value":          {inTemplate(`annotations: {deltaset.io/protected: '{{.keep}}'}`), 1, `protected: "" is unknown`, ""},
		"a rendered key":            {inTemplate(`annotations: {'deltaset.io/{{if .keep}}protected{{else}}protect{{end}}': 'true'}`), 1, "did you mean", ""},
		"a misspelt patch":          {`spec: {templatePatch: '{{if .keep}}metadata: {annotations: {deltaset.io/protect: "true"}}{{end}}'}`, 1, "spec.templatePatch: metadata.annotations.deltaset.io/protect", ""},
		"an unknown key in a patch": {`spec: {templatePatch: 'metadata: {annotations: {deltaset.io/later: x}}'}`, 2, "", "spec.templatePatch: metadata.annotations.deltaset.io/later"},
	} {
		t.Run(name, func(t *testing.T) {
			e := render.New(render.Options{}, organisation(0), nil)
			e.Use(patchedSet(t, c.patch))
			changes, err := e.Flush(false)
			require.NoError(t, err)
			require.Len(t, changes.Records, c.written)
			require.Equal(t, c.written == 0, changes.Summary.Refused)
			if c.problem != "" {
				require.Contains(t, changes.Summary.Problems[0].Message, c.problem)
				require.False(t, changes.Summary.Known)
			} else {
				require.Len(t, changes.Summary.Warnings, 1)
				require.Contains(t, changes.Summary.Warnings[0], c.warning)
			}

			e.Use(patchedSet(t))
			changes, err = e.Flush(false)
			require.NoError(t, err)
			require.True(t, changes.Summary.Known && changes.Summary.Count == 2 && changes.Summary.Warnings == nil, "once mended: %+v", changes.Summary)
		})
	}
}
