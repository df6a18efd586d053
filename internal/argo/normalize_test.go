package argo

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

func TestNormalizedDropsEmptyBlocks(t *testing.T) {
	for given, want := range map[string]string{
		`{}`: `{"project":"default"}`,
		`{"project":"p","syncPolicy":{"syncOptions":[]}}`:                   `{"project":"p"}`,
		`{"project":"p","source":{"path":"a","helm":{"valueFiles":[]}}}`:    `{"project":"p","source":{"path":"a"}}`,
		`{"project":"p","source":{"kustomize":{"forceCommonLabels":true}}}`: `{"project":"p","source":{}}`,
		`{"project":"p","source":{"directory":{"jsonnet":{"libs":[]}}}}`:    `{"project":"p","source":{}}`,
	} {
		spec := decode[Spec](t, given)
		require.Equal(t, decode[Spec](t, want), spec.Normalized(), given)
		require.Equal(t, decode[Spec](t, given), spec, "the original is shared between rows")
	}
}

func TestNormalizedKeepsWhatArgoCDKeeps(t *testing.T) {
	for _, fields := range []string{
		`"syncPolicy":{"automated":{}}`,
		`"syncPolicy":{"retry":{}}`,
		`"syncPolicy":{"managedNamespaceMetadata":{}}`,
		`"syncPolicy":{"syncOptions":["Prune=false"]}`,
		`"source":{"helm":{"releaseName":"a"}}`,
		`"source":{"helm":{"valueFiles":["a"]}}`,
		`"source":{"helm":{"skipCrds":true}}`,
		`"source":{"helm":{"valuesObject":{}}}`,
		`"source":{"kustomize":{"namePrefix":"a"}}`,
		`"source":{"kustomize":{"images":["a"]}}`,
		`"source":{"kustomize":{"ignoreMissingComponents":true}}`,
		`"source":{"directory":{"recurse":true}}`,
		`"source":{"directory":{"jsonnet":{"libs":["a"]}}}`,
		`"source":{"plugin":{}}`,
		`"source":{"helm":{}},"sources":[{"helm":{}}]`,
	} {
		text := `{"project":"p",` + fields + `}`
		require.Equal(t, decode[Spec](t, text), decode[Spec](t, text).Normalized(), fields)
	}
}
