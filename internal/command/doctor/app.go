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

	gogithub "github.com/google/go-github/v53/github"

	"github.com/deltaset/deltaset/internal/command/appcreate"
)

// registration is an App or one of its installations. go-github's types hold permissions as fields, not by name.
type registration struct {
	appcreate.Access
	Slug        string
	URL         string `json:"html_url"`
	Account     struct{ Login string }
	SuspendedAt *time.Time `json:"suspended_at"`
}

func (e *exam) checkApp(ctx context.Context) {
	const check = "GitHub App"
	if e.App == nil {
		e.add(NotChecked, check, "none was named", "pass --github-app-id and --github-app-key-file; deltaset app create registers one")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 3*requestTimeout)
	defer cancel()
	var app registration
	client, err := e.App()
	if err == nil {
		app, _, err = get[registration](ctx, client, "app")
	}
	if err != nil {
		e.add(Failure, check, err.Error(), "check --github-app-id, --github-app-key-file, --github-api-url and this machine's clock")
		return
	}
	e.add(OK, check, "GitHub accepts the key of "+app.Slug, "")

	needs := appcreate.Needs(e.comments, e.checks)
	if missing := lacks(app.Access, needs); missing != "" {
		e.add(Failure, "App access", "the App lacks "+missing, "add these under Permissions & events in the App's settings, and accept them on each installation")
	} else {
		e.add(OK, "App access", "the App has the permissions and events that the sets need", "")
	}
	// What the App itself lacks is reported once, not again for each installation.
	maps.DeleteFunc(needs.Permissions, func(name, level string) bool { return !grants(app.Permissions[name], level) })
	needs.Events = slices.DeleteFunc(needs.Events, func(event string) bool { return !slices.Contains(app.Events, event) })
	e.checkInstallations(ctx, client, app, needs)
	e.checkHook(ctx, client)
	e.checkDeliveries(ctx, client)
}

func get[T any](ctx context.Context, client *gogithub.Client, path string) (answer T, resp *gogithub.Response, err error) {
	req, err := client.NewRequest(http.MethodGet, path, nil)
	if err == nil {
		resp, err = client.Do(ctx, req, &answer)
	}
	return answer, resp, err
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

func (e *exam) checkInstallations(ctx context.Context, client *gogithub.Client, app registration, needs appcreate.Access) {
	const check = "App installations"
	var installations []registration
	for page := 1; page != 0; {
		more, resp, err := get[[]registration](ctx, client, fmt.Sprintf("app/installations?per_page=100&page=%d", page))
		if err != nil {
			e.add(NotChecked, check, err.Error(), "")
			return
		}
		installations, page = append(installations, more...), resp.NextPage
	}
	if len(installations) == 0 {
		e.add(Failure, check, "the App is installed nowhere", "install it at "+app.URL+"/installations/new")
	}
	for _, i := range installations {
		switch missing := lacks(i.Access, needs); {
		case i.SuspendedAt != nil:
			e.add(Failure, check, "suspended on "+i.Account.Login, "unsuspend it at "+i.URL)
		case missing != "":
			e.add(Failure, check, i.Account.Login+" has not accepted "+missing, "accept the App's request at "+i.URL)
		default:
			e.add(OK, check, "installed on "+i.Account.Login, "")
		}
	}
}

func (e *exam) checkHook(ctx context.Context, client *gogithub.Client) {
	const check = "App webhook"
	const urlCure = "in the App's settings, make the webhook active and set its URL to deltaset's public address, ending in " + appcreate.WebhookPath
	config, resp, err := client.Apps.GetHookConfig(ctx)
	if err != nil && (resp == nil || resp.StatusCode != http.StatusNotFound) {
		e.add(NotChecked, check, err.Error(), "")
		return
	}
	switch hook, err := url.Parse(config.GetURL()); {
	case err != nil || hook.Host == "":
		e.add(Failure, check, "it has no URL", urlCure)
	case !strings.HasSuffix(hook.Path, appcreate.WebhookPath):
		e.add(Failure, check, "it goes to "+hook.Host+hook.Path, urlCure)
	case config.GetSecret() == "":
		e.add(Failure, check, "it has no secret, so every delivery is refused", "set deltaset's webhook secret in the App's settings")
	default:
		e.add(OK, check, "it goes to "+hook.Host+hook.Path, "")
	}
}

func (e *exam) checkDeliveries(ctx context.Context, client *gogithub.Client) {
	const check = "App deliveries"
	attempts, _, err := client.Apps.ListHookDeliveries(ctx, &gogithub.ListCursorOptions{PerPage: 100})
	if err != nil {
		e.add(NotChecked, check, err.Error(), "")
		return
	}
	if len(attempts) == 0 {
		e.add(NotChecked, check, "GitHub has sent nothing lately", "")
		return
	}
	// A redelivery is a row of its own, under the same GUID.
	arrived := map[string]bool{}
	for _, a := range attempts {
		arrived[a.GetGUID()] = arrived[a.GetGUID()] || a.GetStatusCode()/100 == 2
	}
	latest := slices.IndexFunc(attempts, func(a *gogithub.HookDelivery) bool { return !arrived[a.GetGUID()] })
	total := len(arrived)
	if latest < 0 {
		e.add(OK, check, fmt.Sprintf("the last %d arrived", total), "")
		return
	}
	maps.DeleteFunc(arrived, func(_ string, ok bool) bool { return ok })
	status, cure := Warning, "later ones arrived, and a running deltaset asks GitHub for these again; if they stay, read its log"
	if latest == 0 {
		status, cure = Failure, deliveryCure(attempts[0].GetStatusCode())
	}
	e.add(status, check, fmt.Sprintf("%d of the last %d failed, most recently with %q", len(arrived), total, attempts[latest].GetStatus()), cure)
}

func deliveryCure(status int) string {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return "give deltaset and the App the same webhook secret, and check that no proxy asks GitHub to sign in"
	case http.StatusNotFound:
		return "route " + appcreate.WebhookPath + " to deltaset"
	}
	return "check that GitHub can reach the webhook's URL, and that deltaset is ready"
}
