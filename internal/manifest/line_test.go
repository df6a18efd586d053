package manifest

import (
	"testing"

	"github.com/stretchr/testify/require"
)

const lined = `---
kind: none
---
---
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Thing
  metadata:
    annotations:
      deltaset: a
      deltaset.io/pull-requests: b
  spec:
    generators:
    - list: &base
        one: 1
        two: 2
    - git:
        files:
        - path: a
        - exclude: true
          path: b
    merged:
      <<: *base
      two: 3
    alias: *base
---
{"apiVersion": "v1", "kind": "Thing"}
{
	"apiVersion": "v1", "kind": "Thing", "note": "\ud83d\ude00",
	"spec": [
		{"a": 1}
	]
}
`

func TestLine(t *testing.T) {
	objects, err := Decode("f", []byte(lined))
	require.NoError(t, err)
	require.Len(t, objects, 3)
	for i, lines := range []map[string]int{
		{
			"": 8, "status": 8, "metadata.annotations.deltaset.io/pull-requests": 13,
			"spec.generators[1].git.files[1].path": 23, "spec.generators.git.files.exclude": 22,
			"spec.generators[1].git.revision": 19, "spec.generators[9].git": 15,
			"spec.merged.one": 17, "spec.merged.two": 26, "spec.alias.two": 18,
		},
		{"kind": 29},
		{"": 30, "spec[0].a": 33},
	} {
		for field, want := range lines {
			require.Equal(t, want, objects[i].Line(field), field)
		}
	}
	require.Zero(t, Object{}.Line("spec"))
}
