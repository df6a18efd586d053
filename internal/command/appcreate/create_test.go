package appcreate_test

import (
	"bufio"
	"context"
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/command/appcreate"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
)

func TestMain(m *testing.M) { kubetest.Main(m) }

// A flow is one run of the command, with the person at the browser.
type flow struct {
	appcreate.Options
	t    *testing.T
	hub  *fakegithub.Server
	page string
	// wait returns the rest of the output, and the outcome.
	wait func() (string, error)
}

func newFlow(t *testing.T, store appcreate.Store) *flow {
	hub, err := fakegithub.New()
	require.NoError(t, err)
	t.Cleanup(hub.Close)
	return &flow{t: t, hub: hub, Options: appcreate.Options{
		Name: "previews", WebhookURL: "https://hooks.example.com", API: hub.URL(), Store: store, Transport: hub.Transport(), Out: io.Discard,
	}}
}

func (f *flow) start(ctx context.Context) {
	reader, writer := io.Pipe()
	f.Out = writer
	go func() { writer.CloseWithError(appcreate.Run(ctx, f.Options)) }()
	out := bufio.NewReader(reader)
	for !strings.HasPrefix(f.page, "http://") {
		line, err := out.ReadString('\n')
		require.NoError(f.t, err)
		f.page = strings.TrimSpace(line)
	}
	f.wait = func() (string, error) {
		rest, err := io.ReadAll(out)
		return string(rest), err
	}
}

func (f *flow) get(address string) (status int, body string) {
	resp, err := http.Get(address)
	require.NoError(f.t, err)
	defer func() { _ = resp.Body.Close() }()
	data, err := io.ReadAll(resp.Body)
	require.NoError(f.t, err)
	return resp.StatusCode, string(data)
}

// approve submits the page's form to the stand-in, and returns the form's address and where GitHub sends the browser.
func (f *flow) approve() (form string, back *url.URL) {
	_, page := f.get(f.page)
	fields := regexp.MustCompile(`(?s)action="([^"]*)".*name="manifest" value="([^"]*)"`).FindStringSubmatch(page)
	require.Len(f.t, fields, 3)
	browser := http.Client{Transport: f.hub.Transport(), CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := browser.PostForm(html.UnescapeString(fields[1]), url.Values{"manifest": {html.UnescapeString(fields[2])}})
	require.NoError(f.t, err)
	require.NoError(f.t, resp.Body.Close())
	back, err = resp.Location()
	require.NoError(f.t, err)
	form, _, _ = strings.Cut(fields[1], "?")
	return form, back
}

func (f *flow) finish(back *url.URL) (string, error) {
	status, _ := f.get(back.String())
	require.Equal(f.t, http.StatusOK, status)
	out, err := f.wait()
	shown := out
	if err != nil {
		shown += err.Error()
	}
	for _, secret := range []string{"PRIVATE KEY", fakegithub.WebhookSecret, back.Query().Get("code")} {
		require.NotContains(f.t, shown, secret)
	}
	return out, err
}

func TestManifestAsksForTheLeast(t *testing.T) {
	f := newFlow(t, appcreate.Folder(t.TempDir()))
	f.Name = `a "quoted" <name> & more`
	f.start(t.Context())
	f.approve()
	m := f.hub.Manifest()
	require.Equal(t, f.Name, m.Name)
	require.False(t, m.Public)
	require.Equal(t, "https://hooks.example.com/api/webhook", m.HookAttributes.URL)
	require.Equal(t, map[string]string{"metadata": "read", "contents": "read", "pull_requests": "read"}, m.DefaultPermissions)
	require.ElementsMatch(t, []string{"push", "create", "delete", "pull_request", "repository", "label", "installation_target"}, m.DefaultEvents)
}

func TestCommentsAndChecksAddAccess(t *testing.T) {
	f := newFlow(t, appcreate.Folder(t.TempDir()))
	f.Comments, f.Checks = true, true
	f.start(t.Context())
	f.approve()
	require.Subset(t, f.hub.Manifest().DefaultPermissions, map[string]string{"pull_requests": "write", "checks": "read", "statuses": "read"})
	require.Subset(t, f.hub.Manifest().DefaultEvents, []string{"check_run", "status"})
}

func TestFormOfEachGitHub(t *testing.T) {
	for _, c := range []struct{ api, organization, form string }{
		{"", "", "https://github.com/settings/apps/new"},
		{"https://api.github.com", "acme", "https://github.com/organizations/acme/settings/apps/new"},
		{"https://git.example.com:8443/api/v3", "", "https://git.example.com:8443/settings/apps/new"},
		{"https://api.acme.ghe.com", "", "https://acme.ghe.com/settings/apps/new"},
	} {
		f := newFlow(t, appcreate.Folder(t.TempDir()))
		f.API, f.Organization = c.api, c.organization
		f.start(t.Context())
		form, _ := f.approve()
		require.Equal(t, c.form, form)
	}
}

func TestAppCanBeInstalledWhereItIsNeeded(t *testing.T) {
	for name, c := range map[string]struct {
		organization, answer string
		public, asks         bool
		owner, says          string
	}{
		"flag":        {organization: "acme", answer: "other", owner: "acme", says: "only acme can install it"},
		"asked":       {asks: true, answer: "+acme+", owner: "acme", says: "only acme can install it"},
		"own account": {asks: true, says: "no organisation can install it"},
		"public":      {public: true, says: "any account can install it"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFlow(t, appcreate.Folder(t.TempDir()))
			f.Organization, f.Public = c.organization, c.public
			f.start(t.Context())
			_, page := f.get(f.page)
			require.Equal(t, c.asks, strings.Contains(page, `<input name="org"`))
			require.Equal(t, !c.asks, strings.Contains(page, "submit()"))
			f.page += "?org=" + c.answer
			_, back := f.approve()
			out, err := f.finish(back)
			require.NoError(t, err)
			require.Equal(t, c.owner, f.hub.Manifest().Organization)
			require.Equal(t, c.public, f.hub.Manifest().Public)
			require.Contains(t, out, c.says)
			require.Equal(t, c.asks, strings.Contains(out, "With no --org"))
		})
	}
}

func TestWrongStateIsRefusedAndTheFlowGoesOn(t *testing.T) {
	f := newFlow(t, appcreate.Folder(t.TempDir()))
	f.start(t.Context())
	_, back := f.approve()
	status, _ := f.get(strings.Replace(back.String(), "state=", "state=x", 1))
	require.Equal(t, http.StatusBadRequest, status)
	status, _ = f.get("http://" + back.Host)
	require.Equal(t, http.StatusNotFound, status)
	_, err := f.finish(back)
	require.NoError(t, err)
}

func TestFailedConversionSaysWhatIsLeft(t *testing.T) {
	f := newFlow(t, appcreate.Folder(t.TempDir()))
	f.hub.Fail(map[string]int{"conversions": http.StatusBadGateway})
	f.start(t.Context())
	_, back := f.approve()
	_, err := f.finish(back)
	require.ErrorContains(t, err, "delete the App at "+f.hub.URL()+"/settings/apps")
}

func TestInterruptEndsTheWait(t *testing.T) {
	f := newFlow(t, appcreate.Folder(t.TempDir()))
	ctx, cancel := context.WithCancel(t.Context())
	f.start(ctx)
	cancel()
	_, err := f.wait()
	require.ErrorIs(t, err, context.Canceled)
}

func TestBadOptions(t *testing.T) {
	for _, c := range []struct {
		edit func(*flow)
		want string
	}{
		{func(f *flow) { f.WebhookURL = "" }, "webhook URL"},
		{func(f *flow) { f.WebhookURL = "https://hooks.example.com/hook" }, "webhook URL"},
		{func(f *flow) { f.API = "git.example.com" }, "the api must be"},
		{func(f *flow) { f.Listen = ":0" }, "loopback"},
	} {
		f := newFlow(t, appcreate.Folder(t.TempDir()))
		c.edit(f)
		require.ErrorContains(t, appcreate.Run(t.Context(), f.Options), c.want)
	}
}
