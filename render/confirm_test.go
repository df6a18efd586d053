package render

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
)

func TestWhichSetsMaySeeTheOrderOfLabels(t *testing.T) {
	sees := func(text string, goTemplate bool) bool {
		return maySeeLabelOrder(&argo.Set{Spec: argo.SetSpec{
			GoTemplate: goTemplate, TemplatePatch: &text,
			Template: argo.Application{
				Metadata: argo.Metadata{Name: "pr-{{.number}}", Labels: map[string]string{"team": "{{.author}}"}},
				Spec:     argo.Spec{Source: &argo.Source{Path: "."}},
			},
		}})
	}
	for _, text := range []string{
		"{{.labels}}", "{{ index $.pr.labels 0 }}", "{{toJson .}}", "{{ toJson $ }}", `{{index . "labels"}}`, "{{ toYaml\n. }}",
		"{{range $key, $value := .}}{{$value}}{{end}}", "{{ .pr | toJson }}", "{{ (index .generators 1) }}", `{{ printf "}}%v" . }}`,
	} {
		require.True(t, sees(text, true), text)
	}
	for _, text := range []string{"labels: {a: b}", "{{.head_sha}}", "{{ .pr.branch | lower }}.example.com", "{{ $a := .title }}{{ $a }} {{ $.number }}"} {
		require.False(t, sees(text, true), text)
	}
	require.False(t, sees("{{.labels}}", false), "they are no parameter there")
}
