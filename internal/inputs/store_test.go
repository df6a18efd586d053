package inputs

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
)

func object(t *testing.T, text string) *unstructured.Unstructured {
	parsed := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(text), &parsed.Object))
	if parsed.GetNamespace() == "" {
		parsed.SetNamespace("argocd")
	}
	return parsed
}

func secret(name, secretType, values string) string {
	return fmt.Sprintf(`{kind: Secret, metadata: {name: %s, labels: {%s: %q}}, stringData: {%s}}`, name, argo.SecretTypeLabel, secretType, values)
}

func put(t *testing.T, s *Store, objects ...string) *Store {
	for _, text := range objects {
		require.NoError(t, s.Put(object(t, text)))
	}
	return s
}

func storeOf(t *testing.T, objects ...string) *Store {
	return put(t, NewStore("argocd", false), objects...)
}

func TestASubscriberHearsOfSetsAndThenOfRealChanges(t *testing.T) {
	s := storeOf(t, `{kind: ApplicationSet, metadata: {name: shop}, spec: {}}`, secret("east", "cluster", "name: east"))
	var heard []string
	unsubscribe := s.Subscribe(func(c Change) {
		heard = append(heard, fmt.Sprint(c.Name, " ", s.AffectsRegistry(c), " ", len(s.Sets())))
	})
	put(t, s, secret("east", "cluster", "name: east"), secret("east", "", "name: east"), secret("other", "", ""))
	s.Delete(Ref{KindSecret, "argocd", "absent"})
	s.Delete(Ref{argo.KindSet, "argocd", "shop"})
	unsubscribe()
	put(t, s, secret("unheard", "", ""))
	require.Equal(t, []string{"shop false 1", "east true 1", "other false 1", "shop false 0"}, heard)
}

func TestSecretsAreDecodedAndNeverQuoted(t *testing.T) {
	s := storeOf(t, `{kind: Secret, metadata: {name: s}, data: {a: b25l, b: b25l}, stringData: {b: two}}`)
	err := s.Put(object(t, `{kind: Secret, metadata: {name: s}, stringData: {pin: 1234}}`))
	require.ErrorContains(t, err, "put numbers in quotes")
	require.NotContains(t, err.Error(), "1234")
	require.Equal(t, map[string]string{"a": "one", "b": "two"}, s.Secret("argocd", "s").Values)
}
