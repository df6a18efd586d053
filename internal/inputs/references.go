package inputs

import (
	"fmt"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
)

// SplitReference reads "$key" or "$secret:key".
func SplitReference(reference string) (secret, key string) {
	secret, key, qualified := strings.Cut(strings.TrimPrefix(reference, "$"), ":")
	if !qualified {
		return argo.MainSecret, secret
	}
	return secret, key
}

// Resolve returns the value that "$key" or "$secret:key" refers to. It may wait, as FetchSecret does.
func (s *Store) Resolve(reference string) (string, error) {
	secret, key := SplitReference(reference)
	data, err := s.FetchSecret(s.Namespace, secret)
	if err != nil {
		return "", err
	}
	value := strings.TrimSpace(data.Value(key))
	if value == "" {
		return "", fmt.Errorf("the Secret %s/%s has no key %q; add it", s.Namespace, secret, key)
	}
	return value, nil
}

// WebhookSecrets returns GitHub's current webhook secret and, during a rotation, the previous one.
func (s *Store) WebhookSecrets() []string { return s.WebhookValues("github.secret") }

// WebhookValues is WebhookSecrets for any key of argocd-secret, given without its "webhook.".
func (s *Store) WebhookValues(key string) (secrets []string) {
	for _, key := range []string{"webhook." + key, "webhook." + key + ".previous"} {
		value := strings.TrimSpace(s.Secret(s.Namespace, argo.MainSecret).Value(key))
		if strings.HasPrefix(value, "$") {
			value, _ = s.Resolve(value) // a reference that leads nowhere is guessable, so it is no secret
		}
		if value != "" {
			secrets = append(secrets, value)
		}
	}
	return secrets
}
