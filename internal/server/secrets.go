package server

import (
	"errors"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/deltaset/deltaset/internal/source/all"
	"github.com/deltaset/deltaset/internal/source/forge"
)

var errNoSecret = errors.New("there is no webhook secret; set webhook.github.secret, or another forge's key, in the " +
	"Secret argocd-secret, or give a --webhook-secret-file that can be read")

// hasWebhookSecret reports whether any forge's deliveries can be proved.
func (s *server) hasWebhookSecret() bool {
	if len(s.SecretFiles) > 0 {
		return len(s.webhookSecrets()) > 0
	}
	return slices.ContainsFunc(all.Webhooks, func(w *forge.Webhook) bool { return len(w.Secrets(s.otherSecrets)) > 0 })
}

// otherSecrets has none on a receiver that reads no cluster.
func (s *server) otherSecrets(key string) []string {
	if s.store == nil {
		return nil
	}
	return s.store.WebhookValues(key)
}

// webhookSecrets reads GitHub's secrets anew each time, so that a rotation needs no restart.
func (s *server) webhookSecrets() (secrets []string) {
	if len(s.SecretFiles) == 0 {
		return s.store.WebhookSecrets()
	}
	for _, file := range s.SecretFiles {
		if text, err := readText(file); err == nil && text != "" { // the second file exists only during a rotation
			secrets = append(secrets, text)
		}
	}
	return secrets
}

func readText(file string) (string, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return strings.TrimSpace(string(data)), err
}
