package fakegithub

import (
	"cmp"
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/google/go-github/v53/github"
)

// App is what GET /app says about the GitHub App.
type App struct {
	Slug        string            `json:"slug"`
	Permissions map[string]string `json:"permissions"`
	Events      []string          `json:"events"`
}

type appJSON struct {
	App
	ID      int64  `json:"id"`
	Name    string `json:"name"`
	HTMLURL string `json:"html_url"`
}

type installationJSON struct {
	*github.Installation
	SuspendedAt *github.Timestamp `json:"suspended_at"`
	Permissions map[string]string `json:"permissions"`
}

func defaultApp() App {
	return App{
		Slug: "deltaset",
		Permissions: map[string]string{
			"metadata": "read", "contents": "read", "pull_requests": "write", "checks": "read", "statuses": "read",
		},
		Events: []string{"check_run", "create", "delete", "label", "pull_request", "push", "repository", "status"},
	}
}

// SetApp changes what the App says about itself. Permissions are reported, not enforced.
func (s *Server) SetApp(app App) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.app = App{app.Slug, maps.Clone(app.Permissions), slices.Clone(app.Events)}
}

// Suspend makes the installation's tokens, and requests for new ones, answer 403.
// There is an event for each account that has a repository.
func (s *Server) Suspend() []Delivery { return s.setSuspended(true) }

// Unsuspend undoes Suspend.
func (s *Server) Unsuspend() []Delivery { return s.setSuspended(false) }

func (s *Server) setSuspended(suspended bool) (sent []Delivery) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.suspended = suspended
	action := either(suspended, "suspend", "unsuspend")
	for _, at := range s.accounts() {
		event := payload{Action: action, Installation: s.installationAt(at).Installation, Sender: user(developer)}
		sent = append(sent, newDelivery("installation", at.host, event))
	}
	return sent
}

// accounts returns the owners of repositories, or "acme" while there are none.
// One installation id serves them all.
func (s *Server) accounts() []address {
	var accounts []address
	for _, key := range sortedKeys(s.repos) {
		accounts = append(accounts, address{host: s.repos[key].host, owner: s.repos[key].owner})
	}
	return either(accounts == nil, []address{{host: s.host, owner: "acme"}}, slices.Compact(accounts))
}

func (s *Server) installationAt(at address) installationJSON {
	owner := organization(at.owner)
	owner.HTMLURL = new(s.webRoot(at.host) + "/" + at.owner)
	suspendedAt := either(s.suspended, stamp(epoch), nil)
	return installationJSON{Permissions: s.app.Permissions, SuspendedAt: suspendedAt, Installation: &github.Installation{
		ID: new(int64(InstallationID)), AppID: new(int64(AppID)), AppSlug: new(s.app.Slug), Account: owner,
		HTMLURL:             new(s.webRoot(at.host) + "/organizations/" + at.owner + "/settings/installations/7"),
		RepositorySelection: new(s.selection), Events: s.app.Events, SuspendedAt: suspendedAt,
		TargetID: owner.ID, TargetType: owner.Type,
	}}
}

func (s *Server) appAt(host string) appJSON {
	return appJSON{App: s.app, ID: AppID, Name: s.app.Slug, HTMLURL: s.webRoot(host) + "/apps/" + s.app.Slug}
}

func (s *Server) getApp(c *call) answer { return ok(s.appAt(c.host)) }

func (s *Server) listInstallations(c *call) answer {
	accounts := slices.DeleteFunc(s.accounts(), func(at address) bool { return at.host != c.host })
	return ok(page(c, accounts, s.installationAt))
}

func (s *Server) getInstallation(c *call) answer { return ok(s.installationAt(c.address())) }

func (s *Server) createToken(c *call) answer {
	if c.pathInt("id") != InstallationID {
		return failure(http.StatusNotFound)
	}
	if s.suspended {
		return suspension
	}
	if s.limits.TokenRetryAfter > 0 {
		setRetryAfter(c.header, s.limits.TokenRetryAfter)
		return c.refuse(secondaryLimit)
	}
	token, now := "ghs_"+rand.Text(), s.clock.Now()
	end := now.Add(cmp.Or(s.limits.TokenLife, time.Hour))
	s.tokens[token] = issuedToken{now.Add(s.limits.TokenDelay), either(s.limits.TokenLife > 0, end, time.Time{})}
	return answer{http.StatusCreated, github.InstallationToken{Token: &token, ExpiresAt: stamp(end)}}
}
