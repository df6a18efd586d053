package doctor

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/command/appcreate"
	"github.com/deltaset/deltaset/internal/source/forge"
	"github.com/deltaset/deltaset/internal/source/github"
)

// registration is an App or one of its installations. go-github's types hold permissions as fields, not by name.
type registration struct {
	appcreate.Access
	Slug        string
	URL         string `json:"html_url"`
	Account     struct{ Login string }
	SuspendedAt *time.Time `json:"suspended_at"`
}

func (c *checker) checkApp(ctx context.Context) {
	const check = "GitHub App"
	if c.App == nil {
		c.add(NotChecked, check, "none was named",
			"pass --github-app-id and --github-app-key-file; deltaset app create registers one")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 3*requestTimeout)
	defer cancel()
	var app registration
	client, err := c.App()
	if err == nil {
		app, _, err = github.Get[registration](ctx, client, "app")
	}
	if err != nil {
		c.add(Failure, check, err.Error(),
			"check --github-app-id, --github-app-key-file, --github-api-url and this machine's clock")
		return
	}
	c.add(OK, check, "GitHub accepts the key of "+app.Slug, "")

	needs := appcreate.Needs(c.comments, c.checks)
	if missing := lacks(app.Access, needs); missing != "" {
		c.add(Failure, "App access", "the App lacks "+missing,
			"add these under Permissions & events in the App's settings, and accept them on each installation")
	} else {
		c.add(OK, "App access", "the App has the permissions and events that the sets need", "")
	}
	// What the App itself lacks is reported once, not again for each installation.
	maps.DeleteFunc(needs.Permissions, func(name, level string) bool { return !grants(app.Permissions[name], level) })
	needs.Events = slices.DeleteFunc(needs.Events, func(event string) bool { return !slices.Contains(app.Events, event) })
	c.checkInstallations(ctx, client, app.URL, needs)
	c.checkHook(ctx, client)
	c.checkDeliveries(ctx, client)
}

func grants(have, need string) bool {
	levels := []string{"read", "write", "admin"}
	return slices.Index(levels, have) >= slices.Index(levels, need)
}

func lacks(have, needs appcreate.Access) string {
	var missing []string
	for _, name := range slices.Sorted(maps.Keys(needs.Permissions)) {
		if level := needs.Permissions[name]; !grants(have.Permissions[name], level) {
			missing = append(missing, "the permission "+name+": "+level)
		}
	}
	for _, event := range needs.Events {
		if !slices.Contains(have.Events, event) {
			missing = append(missing, "the event "+event)
		}
	}
	return strings.Join(missing, ", ")
}

func (c *checker) checkInstallations(ctx context.Context, client *github.REST, appURL string, needs appcreate.Access) {
	const check = "App installations"
	var installations []registration
	for page := 1; page != 0; {
		path := fmt.Sprintf("app/installations?per_page=100&page=%d", page)
		more, resp, err := github.Get[[]registration](ctx, client, path)
		if err != nil {
			c.add(NotChecked, check, err.Error(), "")
			return
		}
		installations, page = append(installations, more...), resp.NextPage
	}
	if len(installations) == 0 {
		c.add(Failure, check, "the App is installed nowhere", "install it at "+appURL+"/installations/new")
	}
	for _, i := range installations {
		switch missing := lacks(i.Access, needs); {
		case i.SuspendedAt != nil:
			c.add(Failure, check, "suspended on "+i.Account.Login, "unsuspend it at "+i.URL)
		case missing != "":
			c.add(Failure, check, i.Account.Login+" has not accepted "+missing, "accept the App's request at "+i.URL)
		default:
			c.add(OK, check, "installed on "+i.Account.Login, "")
		}
	}
}

func (c *checker) checkHook(ctx context.Context, client *github.REST) {
	const check = "App webhook"
	const urlCure = "in the App's settings, make the webhook active and set its URL " +
		"to deltaset's public address, ending in " + forge.WebhookPath
	config, resp, err := client.Apps.GetHookConfig(ctx)
	notFound := resp != nil && resp.StatusCode == http.StatusNotFound
	if err != nil && !notFound {
		c.add(NotChecked, check, err.Error(), "")
		return
	}
	switch hook, err := url.Parse(config.GetURL()); {
	case err != nil || hook.Host == "":
		c.add(Failure, check, "it has no URL", urlCure)
	case !strings.HasSuffix(hook.Path, forge.WebhookPath):
		c.add(Failure, check, "it goes to "+hook.Host+hook.Path, urlCure)
	case config.GetSecret() == "":
		c.add(Failure, check, "it has no secret, so every delivery is refused",
			"set deltaset's webhook secret in the App's settings")
	default:
		c.add(OK, check, "it goes to "+hook.Host+hook.Path, "")
	}
}

func (c *checker) checkDeliveries(ctx context.Context, client *github.REST) {
	const check = "App deliveries"
	type attempt struct {
		GUID, Status string
		StatusCode   int `json:"status_code"`
	}
	attempts, _, err := github.Get[[]attempt](ctx, client, "app/hook/deliveries?per_page=100")
	if err != nil {
		c.add(NotChecked, check, err.Error(), "")
		return
	}
	if len(attempts) == 0 {
		c.add(NotChecked, check, "GitHub has sent nothing lately", "")
		return
	}
	// A redelivery is a row of its own, under the same GUID.
	arrived := map[string]bool{}
	for _, a := range attempts {
		arrived[a.GUID] = arrived[a.GUID] || a.StatusCode/100 == 2
	}
	latest := slices.IndexFunc(attempts, func(a attempt) bool { return !arrived[a.GUID] })
	total := len(arrived)
	if latest < 0 {
		c.add(OK, check, fmt.Sprintf("the last %d arrived", total), "")
		return
	}
	maps.DeleteFunc(arrived, func(_ string, ok bool) bool { return ok })
	detail := fmt.Sprintf("%d of the last %d failed, most recently with %q", len(arrived), total, attempts[latest].Status)
	if latest == 0 {
		c.add(Failure, check, detail, deliveryCure(attempts[0].StatusCode))
		return
	}
	c.add(Warning, check, detail,
		"later ones arrived, and a running deltaset asks GitHub for these again; if they stay, read its log")
}

func deliveryCure(status int) string {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return "give deltaset and the App the same webhook secret, and check that no proxy asks GitHub to sign in"
	case http.StatusNotFound:
		return "route " + forge.WebhookPath + " to deltaset"
	}
	return "check that GitHub can reach the webhook's URL, and that deltaset is ready"
}
