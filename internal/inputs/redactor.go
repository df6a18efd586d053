package inputs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/argo"
)

// Hidden stands in the place of a Secret's value.
const Hidden = "[hidden]"

// shortestSecret keeps values such as true or admin from being taken out of every text.
const shortestSecret = 6

var loginInURL = regexp.MustCompile(`(https?://)[^/\s@"\\]+@|(://[^/\s@:"\\]*:)[^/\s@"\\]+@`)

// A Redactor hides the values of the Secrets that a Store held at one time, and the logins in URLs.
type Redactor struct{ plain, quoted *strings.Replacer }

// Redactor returns the current one.
func (s *Store) Redactor() *Redactor {
	s.mu.RLock()
	known, changes, data := s.redactor, s.secretChanges, map[Ref]*Data(nil)
	if known == nil {
		data = maps.Clone(s.data)
	}
	s.mu.RUnlock()
	if known != nil {
		return known
	}
	var secrets []string
	for ref, secret := range data {
		if ref.Kind == KindSecret {
			secrets = append(secrets, secretsIn(secret)...)
		}
	}
	made := newRedactor(secrets)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.secretChanges == changes {
		s.redactor = made
	}
	return made
}

// RedactJSON is JSON of the current Redactor.
func (s *Store) RedactJSON(data []byte) []byte { return s.Redactor().JSON(data) }

// forgetRedactor is called under the lock.
func (s *Store) forgetRedactor() { s.redactor, s.secretChanges = nil, s.secretChanges+1 }

// secretsIn leaves out what Argo CD's own Secrets have for all to see, such as a cluster's name and a repository's URL.
func secretsIn(secret *Data) (texts []string) {
	switch {
	case secret.Labels[argo.TargetAnnotation] != "":
		return []string{secret.Values["kubeconfig"]}
	case !slices.Contains([]string{"cluster", "repository", "repo-creds"}, secret.Labels[argo.SecretTypeLabel]):
		return slices.Collect(maps.Values(secret.Values))
	}
	for _, entries := range []map[string]string{secret.Labels, secret.Annotations} {
		for key, value := range entries {
			if mayBeCredential(key, value) {
				texts = append(texts, value)
			}
		}
	}
	return append(texts, credentialsOf(secret)...)
}

func newRedactor(secrets []string) *Redactor {
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // the first that fits wins
	var plain, quoted []string
	for _, secret := range secrets {
		secret = strings.TrimSpace(secret)
		if _, err := time.Parse(time.RFC3339, secret); err == nil || len(secret) < shortestSecret {
			continue // argocd-secret says when its password was changed
		}
		encoded, _ := json.Marshal(secret)
		plain, quoted = append(plain, secret, Hidden), append(quoted, string(encoded[1:len(encoded)-1]), Hidden)
	}
	return &Redactor{strings.NewReplacer(plain...), strings.NewReplacer(quoted...)}
}

// Text hides what is secret in a text.
func (r *Redactor) Text(text string) string {
	if text = r.plain.Replace(text); strings.Contains(text, "@") {
		return loginInURL.ReplaceAllString(text, "${1}${2}"+Hidden+"@")
	}
	return text
}

// JSON does so in the values of what json.Marshal has made. Keys stay, or the password "status" would hide an answer.
func (r *Redactor) JSON(data []byte) []byte {
	if text := string(data); r.quoted.Replace(text) == text && !hasLogin(data) {
		return data
	}
	var decoded any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&decoded) // it has just been encoded
	data, _ = json.Marshal(r.Value(decoded))
	return data
}

func hasLogin(data []byte) bool { return bytes.Contains(data, []byte("@")) && loginInURL.Match(data) }

// Value does so in decoded JSON, which it changes.
func (r *Redactor) Value(value any) any {
	switch value := value.(type) {
	case string:
		return r.Text(value)
	case []any:
		for i, inner := range value {
			value[i] = r.Value(inner)
		}
	case map[string]any:
		for key, inner := range value {
			value[key] = r.Value(inner)
		}
	}
	return value
}
