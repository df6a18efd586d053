package forge

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
)

// WebhookPath is where deltaset receives the webhooks of every forge.
const WebhookPath = "/api/webhook"

// A Webhook is how one forge's deliveries are told from others', proved and read.
type Webhook struct {
	Forge fact.Forge
	Sent  func(http.Header) bool
	// Keys are those of argocd-secret, after "webhook.", whose values prove a delivery.
	Keys []string
	// Signature is the header that has an HMAC of the body. Without one, Shown returns the secret that the headers show.
	Signature string
	Shown     func(http.Header) string
	// AsShown, if set, returns the ways in which the values of the Keys may be shown.
	AsShown func(valuesOf func(key string) []string) []string
	// IsPing, if set, reports whether a delivery only tests the connection, and so may come unsigned.
	IsPing func(http.Header) bool
	// Parse keeps of a delivery only what says where to look. Call it through Reduce.
	Parse func(header http.Header, body []byte) (fact.Event, error)
}

// ErrUnused marks a webhook of a kind that no fact depends on.
var ErrUnused = errors.New("unused event")

// Secrets returns all that proves a delivery, given the values that each key has now.
func (w *Webhook) Secrets(valuesOf func(key string) []string) (secrets []string) {
	if w.AsShown != nil {
		return w.AsShown(valuesOf)
	}
	for _, key := range w.Keys {
		secrets = append(secrets, valuesOf(key)...)
	}
	return secrets
}

// KeyNames are the Keys as argocd-secret has them. Of a login both are needed, and otherwise one will do.
func (w *Webhook) KeyNames() string {
	if w.Signature == "" {
		return "webhook." + strings.Join(w.Keys, " and webhook.")
	}
	return "webhook." + strings.Join(w.Keys, " or webhook.")
}

// Proof returns what a delivery's headers give as proof, or nil.
func (w *Webhook) Proof(header http.Header) []byte {
	if w.Signature == "" {
		if shown := w.Shown(header); shown != "" {
			return digest(shown)
		}
		return nil
	}
	encoded, isSHA256 := strings.CutPrefix(header.Get(w.Signature), "sha256=")
	if signature, err := hex.DecodeString(encoded); isSHA256 && err == nil {
		return append([]byte{}, signature...)
	}
	return nil
}

// digest keeps the time of a comparison from telling a secret's length.
func digest(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Proves reports whether a proof is that of any of the secrets. Without a Signature, the body does not count.
func (w *Webhook) Proves(proof []byte, body [][]byte, secrets []string) bool {
	return slices.ContainsFunc(secrets, func(secret string) bool {
		if w.Signature == "" {
			return secret != "" && hmac.Equal(digest(secret), proof)
		}
		mac := hmac.New(sha256.New, []byte(secret))
		for _, part := range body {
			mac.Write(part)
		}
		return secret != "" && hmac.Equal(mac.Sum(nil), proof)
	})
}

// MaxNameBytes is more than any forge allows a name, and keeps every event small.
const MaxNameBytes = 1024

// Reduce returns the event of a delivery that has been proved.
func (w *Webhook) Reduce(header http.Header, body []byte) (fact.Event, error) {
	event, err := w.Parse(header, body)
	if err != nil {
		return event, err
	}
	event.Forge, event.Updated = w.Forge, event.Updated.UTC()
	if w.Forge != fact.GitHub {
		event.Account = path.Dir(event.Repo)
	}
	names := []string{
		event.Action, event.Host, event.Account, event.Repo, event.FormerRepo, event.RepoUID, event.Clones,
		event.Ref, event.Check, event.Commit,
	}
	switch {
	case event.Account == "" || event.Account == "." || event.Kind == "pull_request" && event.Pull <= 0,
		w.Forge != fact.GitHub && (event.ID() == "" || event.Kind == "push" && event.Ref+event.Refs == ""):
		return event, fmt.Errorf("the %s event does not say which account, repository or pull request it is about",
			event.Kind)
	case slices.ContainsFunc(names, func(name string) bool { return len(name) > MaxNameBytes }):
		return event, fmt.Errorf("a name in the event is over %d bytes", MaxNameBytes)
	case strings.Contains(event.Repo+event.RepoUID, "\n"):
		return event, errors.New("the name of the repository has a line break")
	case event.Updated.Year() < 0 || event.Updated.Year() > 9999:
		return event, errors.New("updated_at is out of range") // it could not be stored
	case (event.Kind == "check_run" || event.Kind == "status") && !event.Passed && !event.Failed:
		return event, ErrUnused // only its result moves a preview or a comment, and CI sends many more of the rest
	}
	return event, nil
}

// Decode reads the JSON of a delivery, which GitHub and Gitea can also send as a form.
func Decode(header http.Header, body []byte, into any) error {
	mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if mediaType == "application/x-www-form-urlencoded" {
		form, err := url.ParseQuery(string(body))
		if err != nil || !form.Has("payload") {
			return errors.New("the form has no readable payload field; send JSON as application/json")
		}
		body = []byte(form.Get("payload"))
	}
	if err := json.Unmarshal(body, into); err != nil {
		return fmt.Errorf("the body is not the JSON of that event: %.200w", err)
	}
	return nil
}
