package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCommandsWarnOfAMisreadLine(t *testing.T) {
	const want = "set.yaml:15: warning: this line has a no-break space"
	pasted := file(t, edited(t, plainSet, "path: deploy", "path: \u00a0deploy"))
	require.Contains(t, run(t, 0, "validate", pasted).stdout, want)
	require.Contains(t, run(t, 0, "render", pasted).stderr, want)
	require.Contains(t, run(t, 1, "diff", pasted, "--against", file(t, plainSet)).stderr, want)
}

func TestCommandsNameGoSyntaxInAPlainPatch(t *testing.T) {
	const want = "set.yaml:7: shop: error: spec.templatePatch: {{ if .id }} is Go template syntax"
	set := file(t, edited(t, plainSet, "goTemplate: true", `templatePatch: "{{ if .id }}\nspec: {}\n{{ end }}"`, ".name", "name"))
	require.Contains(t, run(t, 1, "validate", set).stdout, want)
	require.Contains(t, run(t, 2, "render", set).stderr, want)
	require.Contains(t, run(t, 2, "diff", set, "--against", file(t, plainSet)).stderr, want)
}
