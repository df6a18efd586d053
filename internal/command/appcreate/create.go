// Package appcreate registers deltaset's GitHub App through GitHub's manifest flow, and stores its credentials.
package appcreate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
	"github.com/deltaset/deltaset/internal/source/github"
)

const stepTimeout = 30 * time.Second

// Options describe the App, and where its credentials go.
type Options struct {
	// Name is a proposal, which the person can change on GitHub's page.
	Name string
	// Organization owns the App. If it is empty and the App is private, the page asks.
	Organization string
	// Public lets any account install the App, and not only its owner.
	Public bool
	// WebhookURL is deltaset's public address. One with no path gets forge.WebhookPath.
	WebhookURL string
	// Comments and Checks add the access for deltaset.io/report and for waitForCheck.
	Comments, Checks bool
	// API is a GitHub Enterprise address. Empty means github.com.
	API   string
	Store Store

	// Listen is the loopback address of the page. Empty means any free port.
	Listen    string
	Transport http.RoundTripper
	Out       io.Writer
}

// Run prints the address of a page, waits until a person has registered the App through it, and stores the credentials.
func Run(ctx context.Context, o Options) error {
	api, err := github.BaseURL(o.API)
	if err != nil {
		return err
	}
	hook, err := webhookURL(o.WebhookURL)
	if err != nil {
		return err
	}
	if err := o.Store.check(ctx); err != nil {
		return fmt.Errorf("no App was registered, since its key could not be stored: %w", err)
	}
	web := url.URL{Scheme: api.Scheme, Host: fact.WebHost(api.String())}
	if api.Path != "/" {
		web.Host = api.Host
	}
	needs := Needs(o.Comments, o.Checks)
	// This one only brings the news of an account's rename sooner, so an App made by hand may go without.
	needs.Events = append(needs.Events, "installation_target")
	m := manifest{Name: o.Name, Public: o.Public, Permissions: needs.Permissions, Events: needs.Events}
	m.Hook.URL, m.Hook.Active = hook, true
	registered, err := askPerson(ctx, cmp.Or(o.Listen, "127.0.0.1:0"), form{web, o.Organization, m}, o.Out)
	if err != nil {
		return err
	}
	settings := appSettings(web, registered.organization)

	// GitHub gives the key only once, so an interrupt must not come between here and the store.
	ctx = context.WithoutCancel(ctx)
	step, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	app, err := github.NewApp(step, api, o.Transport, registered.code)
	if err != nil {
		return fmt.Errorf("GitHub did not hand over the App's key (%w); delete the App at %s and try again", err, settings)
	}
	values := credentials{keyID: fmt.Sprint(app.GetID()), keyPEM: app.GetPEM(), keyWebhook: app.GetWebhookSecret()}
	if web.Host != "github.com" {
		values[keyAPI] = strings.TrimSuffix(api.String(), "/")
	}
	store, err := saveOrRescue(ctx, o.Store, values)
	if store == nil {
		return fmt.Errorf("%w; delete the App at %s and try again", err, settings)
	}
	text := fmt.Sprintf("Registered the App %s (id %d). Its credentials are in %s.\n", app.GetName(), app.GetID(), store)
	text += whoCanInstall(o.Public, registered.organization, settings+"/"+app.GetSlug()+"/advanced") + "\n\n"
	text += fmt.Sprintf("1. Install it: %s/installations/new\n2. %s\n", app.GetHTMLURL(), store.nextStep(values))
	if values[keyWebhook] == "" {
		text += fmt.Sprintf("3. GitHub made no webhook secret. Set one at %s/%s, and store it as %s.\n",
			settings, app.GetSlug(), keyWebhook)
	}
	_, printErr := io.WriteString(o.Out, text)
	return errors.Join(err, printErr)
}

// appSettings is the page of an organisation's Apps or, with none, of the person's own.
func appSettings(web url.URL, organization string) string {
	if organization == "" {
		return web.String() + "/settings/apps"
	}
	return web.String() + "/organizations/" + url.PathEscape(organization) + "/settings/apps"
}

func whoCanInstall(public bool, organization, advancedSettings string) string {
	switch {
	case public:
		return "It is public: any account can install it, and GitHub then sends that account's webhooks to deltaset."
	case organization != "":
		return "It is private: only " + organization + " can install it."
	}
	return "It is private to your own account, so no organisation can install it.\n" +
		"For an organisation's repositories, transfer it there or make it public: " + advancedSettings
}

func webhookURL(address string) (string, error) {
	hook, err := url.Parse(address)
	isWeb := err == nil && hook.Host != "" && (hook.Scheme == "https" || hook.Scheme == "http")
	if isWeb && strings.Trim(hook.Path, "/") == "" {
		hook.Path = forge.WebhookPath
	}
	if !isWeb || !strings.HasSuffix(hook.Path, forge.WebhookPath) {
		return "", errors.New("the webhook URL must be an address that GitHub can reach, " +
			"such as https://deltaset.example.com" + forge.WebhookPath)
	}
	return hook.String(), nil
}

// saveOrRescue returns the store that holds the values, if any does, and an error unless that is the one asked for.
func saveOrRescue(ctx context.Context, store Store, values credentials) (Store, error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	err := store.save(ctx, values)
	if err == nil {
		return store, nil
	}
	err = fmt.Errorf("storing the credentials in %s: %w", store, err)
	dir, rescueErr := os.MkdirTemp("", "deltaset-app-")
	if rescueErr == nil {
		rescueErr = Folder(dir).save(ctx, values)
	}
	if rescueErr != nil {
		return nil, fmt.Errorf("%w; nor could they be kept in a temporary folder: %w", err, rescueErr)
	}
	return Folder(dir), fmt.Errorf("%w; they are in the temporary folder %s instead: move them somewhere safe", err, dir)
}
