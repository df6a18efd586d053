package inputs

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func TestRedactorHidesValuesAndLeavesWhatIsPublic(t *testing.T) {
	store := NewStore("argocd", true)
	put := func(metadata, values string) {
		var secret unstructured.Unstructured
		require.NoError(t, yaml.Unmarshal([]byte("{apiVersion: v1, kind: Secret, metadata: {namespace: argocd, "+metadata+"}, stringData: {"+values+"}}"), &secret))
		require.NoError(t, store.Put(&secret))
	}
	require.Equal(t, "message", store.Redactor().Text("message"))
	put("name: argocd-secret", `anything: "message\n", quoted: 'a<"b">c', short: admin, changed: "2026-01-31T14:00:00Z"`)
	put("name: repo, labels: {argocd.argoproj.io/secret-type: repository}", "url: 'https://git.example/shop', password: hunter22")
	put("name: oslo, labels: {argocd.argoproj.io/secret-type: cluster}, annotations: {api-key: in-an-annotation, region: northern}",
		`name: oslo-west, server: 'https://oslo.example', config: '{"bearerToken": "the-bearer"}'`)
	for text, want := range map[string]string{
		"a message":                       "a [hidden]",
		`a<"b">c hunter22`:                "[hidden] [hidden]",
		"the-bearer and in-an-annotation": "[hidden] and [hidden]",
		"https://token@git.example/x":     "https://[hidden]@git.example/x",
		"ssh://git:word@git.example/x":    "ssh://git:[hidden]@git.example/x",

		"admin 2026-01-31T14:00:00Z https://git.example/shop oslo-west https://oslo.example northern": "",
		"ssh://git@git.example/x git@git.example:x https://registry.example/image@sha256":             "",
	} {
		if want == "" {
			want = text
		}
		require.Equal(t, want, store.Redactor().Text(text))
		shaped := func(text string) []byte {
			data, _ := json.Marshal(map[string]any{"message": []any{text, int64(1<<53 + 1)}})
			return data
		}
		require.Equal(t, string(shaped(want)), string(store.RedactJSON(shaped(text))))
	}
}
