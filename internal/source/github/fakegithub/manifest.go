package fakegithub

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"

	"github.com/gosimple/slug"
)

var manifestForm = regexp.MustCompile(`^(?:/organizations/([^/]+))?/settings/apps/new$`)

// A Manifest is a request to register a GitHub App.
type Manifest struct {
	Organization   string `json:"-"` // whose form it was posted to; empty for a user's
	Name           string `json:"name"`
	URL            string `json:"url"`
	RedirectURL    string `json:"redirect_url"`
	Public         bool   `json:"public"`
	HookAttributes struct {
		URL    string `json:"url"`
		Active *bool  `json:"active"`
	} `json:"hook_attributes"`
	DefaultPermissions map[string]string `json:"default_permissions"`
	DefaultEvents      []string          `json:"default_events"`
}

// Manifest returns the manifest that was posted last.
func (s *Server) Manifest() Manifest {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.manifest
}

// serveManifestForm stands for the page and for the user who approves it.
func (s *Server) serveManifestForm(w http.ResponseWriter, r *http.Request) {
	m := Manifest{Organization: manifestForm.FindStringSubmatch(r.URL.Path)[1]}
	invalid := json.Unmarshal([]byte(r.PostFormValue("manifest")), &m)
	back, err := url.Parse(m.RedirectURL)
	if invalid != nil || err != nil || !back.IsAbs() || m.URL == "" {
		writeError(w, http.StatusUnprocessableEntity)
		return
	}
	code := rand.Text()
	s.mu.Lock()
	s.manifest, s.codes[code] = m, m
	s.mu.Unlock()

	query := back.Query()
	query.Set("code", code)
	query.Set("state", r.URL.Query().Get("state"))
	back.RawQuery = query.Encode()
	http.Redirect(w, r, back.String(), http.StatusFound)
}

// convertManifest leaves the hook alone: a manifest may name a public address, and nothing is to be sent there.
func (s *Server) convertManifest(c *call) answer {
	m, valid := s.codes[c.PathValue("code")]
	if !valid {
		return failure(http.StatusNotFound)
	}
	delete(s.codes, c.PathValue("code"))
	s.app = App{Slug: slug.Make(m.Name), Permissions: m.DefaultPermissions, Events: m.DefaultEvents}
	return answer{http.StatusCreated, struct {
		appJSON
		PEM           string `json:"pem"`
		WebhookSecret string `json:"webhook_secret"`
	}{s.appAt(c.host), string(pemOf(s.key())), WebhookSecret}}
}
