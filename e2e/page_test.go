package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/browsertest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

var screenshots = flag.String("screenshots", "", "a folder for a picture of each view: light and dark, wide and narrow")

const (
	markup       = `<img src=x onerror="window.injected=1"></q></a><script>window.injected=1</script>`
	markupBranch = `x"><img/src=x/onerror=window.injected=1>`
	clusterToken = "the-bearer-token-of-oslo"
	copiedKey    = "a-key-in-an-annotation"
)

// A site is an installation with something of everything to show, and a browser.
type site struct {
	*installation
	*browsertest.Browser
	address string
}

func newSite(t *testing.T) *site {
	s := &site{installation: newInstallation(t)}
	for name, more := range map[string]string{"oslo": "note: 'uses " + clusterToken + "', api-key: " + copiedKey, "lima": "note: none"} {
		s.kube.Apply(t, s.namespace, fmt.Sprintf(`{apiVersion: v1, kind: Secret,
			metadata: {name: %s, labels: {argocd.argoproj.io/secret-type: cluster}, annotations: {%s}},
			stringData: {name: %[1]s, server: "https://%[1]s.example", config: '{"bearerToken": "the-bearer-token-of-%[1]s"}'}}`, name, more))
	}
	s.kube.Apply(t, s.namespace, `{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {url: "https://argocd.example/"}}`)
	matrix := fmt.Sprintf("{matrix: {generators: [%s, %s]}}", s.repoGenerator(tokenRef), s.pullGenerator("{{.repository}}", tokenRef))
	s.kube.Apply(t, s.namespace, setManifest("previews", matrix, "{{.repository}}-{{.number}}", "{{.head_sha}}",
		`annotations: {about: '{{.title}} {{.pr.branch}} {{.pr.labels}}'}`))
	s.annotate(argo.KindSet, "previews", argo.PullRequestsAnnotation, new("{drafts: skip, excludeLabels: ['<b>no</b>']}"))
	addOns := "{matrix: {generators: [{clusters: {selector: {matchLabels: {argocd.argoproj.io/secret-type: cluster}}}}, " + s.fileGenerator() + "]}}"
	s.applySet("add-ons", addOns, "{{.name}}-"+fleetName, `{{if .fails}}{{fail .metadata.annotations.note}}{{end}}{{.version}} {{.metadata.annotations}}`)
	s.applyFleet()
	s.annotate(argo.KindSet, "fleet", argo.ProtectedAnnotation, new("true"))
	s.pushFiles("version: v1", "dns", "logs")
	s.github.Edit("acme/shop", func(r *fakegithub.Repo) {
		r.Pulls = map[int]fakegithub.Pull{1: {}, 2: {}, 3: {Draft: true, Title: "Try a new search"}}
	})
	s.pushPull("cart", 1)
	s.address = s.serve("--deletion-delay=0s", "--web-hosts=deltaset.test").PageURL(t)
	s.waitApps("shop-1", "shop-2", "cart-1", "base", "dns", "logs", "lima-base", "lima-dns", "lima-logs", "oslo-base", "oslo-dns", "oslo-logs")
	s.Browser = browsertest.Start(t)
	return s
}

// open waits until the page follows changes. NS stands for the namespace.
func (s *site) open(path string) {
	s.Helper()
	require.Equal(s, http.StatusOK, s.Open(s.address+strings.ReplaceAll(path, "NS", s.namespace)), path)
	s.WaitText("#connection", "live")
}

func (s *site) get(path string) string {
	s.Helper()
	response, err := http.Get(s.address + strings.ReplaceAll(path, "NS", s.namespace))
	require.NoError(s, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(s, err)
	require.Equal(s, http.StatusOK, response.StatusCode, "%s: %s", path, body)
	return string(body)
}

func (s *site) holds(expression string) bool {
	s.Helper()
	return browsertest.Evaluate[bool](s.Browser, expression)
}

// The steps share a browser and a server, which take longer to start than the steps to run.
func TestThePage(t *testing.T) {
	s := newSite(t)
	s.aWebhookChangesOneCell()
	s.theKeyboardLeadsFromACellToItsHistory()
	s.searchFindsADroppedPullRequest()
	s.aHoldShowsItsCommand()
	delivery := s.markupStaysText()
	s.onlyGetsOfKnownHostsAreServed()
	s.noAnswerHasASecret(delivery)
	s.everyViewFitsItsScreen(delivery)
}

func (s *site) aWebhookChangesOneCell() {
	s.open("/sets/NS/previews")
	s.WaitText(".grid", "cart", "shop", "#3")
	proctest.Eventually(s, func(c assert.TestingT) {
		assert.True(c, s.holds(`document.querySelectorAll(".cell.good").length == 3`))
	})
	s.holds(`window.before = new Map([...document.querySelectorAll(".cell")].map(cell => [cell, cell.outerHTML])), true`)
	changed := func() []string {
		return browsertest.Evaluate[[]string](s.Browser, `[...new Set([...before.keys(), ...document.querySelectorAll(".cell")])]
			.filter(cell => !cell.isConnected || before.get(cell) != cell.outerHTML).map(cell => cell.ariaLabel)`)
	}
	s.deliver(s.pushPull("shop", 2))
	proctest.Eventually(s, func(c assert.TestingT) { assert.Equal(c, []string{"shop-2, written"}, changed()) })
	s.deliver(s.pushPull("cart", 10))
	proctest.Eventually(s, func(c assert.TestingT) {
		assert.Equal(c, []string{"shop-2, written", "cart-10, written"}, changed())
	})
}

func (s *site) theKeyboardLeadsFromACellToItsHistory() {
	s.holds(`document.querySelector(".cell").focus(), true`)
	s.Press(kb.ArrowRight + kb.ArrowRight + kb.ArrowRight + kb.Enter)
	s.WaitText("h1", "shop-2")
	head := s.github.Head("acme/shop", 2)
	s.WaitText("main", "pull request acme/shop#2", "shop › #2", "head_sha", "Updated", "spec.source.targetRevision", head, "first evaluation")
	links := browsertest.Evaluate[[]string](s.Browser, `[...document.querySelectorAll(".links a")].map(a => a.href)`)
	require.Equal(s, []string{
		s.github.URL() + "/acme/shop/pull/2", s.github.URL() + "/acme/shop/commit/" + head, "https://argocd.example/applications/" + s.namespace + "/shop-2",
	}, links)
	s.holds(`document.querySelector(".entry a[href^='/events/']").click(), true`)
	s.WaitText(".timeline", "read the pull requests of acme/shop", "rendered rows: 1", "wrote shop-2", " ms")
}

func (s *site) searchFindsADroppedPullRequest() {
	s.open("/")
	s.Press("/" + kb.Backspace + "acme/shop#3" + kb.Enter) // chromedp types a key even if the page has taken it
	s.WaitText("main", "Try a new search", "dropped", "drafts: it is a draft")
	s.open("/sets/NS/previews?show=dropped")
	s.WaitText("#rows", "shop › #3", "drafts: it is a draft")
	s.open("/search?q=" + url.QueryEscape("acme/shop#99"))
	s.WaitText("main", "finds no such pull request open")
}

func (s *site) aHoldShowsItsCommand() {
	s.open("/")
	s.WaitText("h1", "No set needs a person")
	s.deliver(s.pushFiles("", "logs"))
	s.WaitText("h1", "1 of 3 sets needs a person")
	s.WaitText("#overview section:first-child article:first-of-type", "fleet", "Degraded", "deltaset approve "+s.namespace+"/fleet")
	s.open("/sets/NS/fleet")
	s.WaitText("main", "deltaset approve "+s.namespace+"/fleet")
	require.True(s, s.holds(`document.querySelector("#leaving .cell").ariaLabel == "logs, held"`))
}

func (s *site) markupStaysText() (delivery string) {
	s.open("/applications/NS/shop-1")
	pushed := s.putShopPull(1, fakegithub.Pull{Title: markup, Labels: []string{markup}, Rev: 1})
	s.deliver(slices.Concat(pushed, s.putShopPull(4, fakegithub.Pull{Title: markup, Labels: []string{"<b>no</b>"}}),
		s.putShopPull(5, fakegithub.Pull{Branch: markupBranch})))
	requireInert := func() {
		s.Helper()
		require.True(s, s.holds(`!window.injected && !document.querySelector("main img, main script, [onerror]")`))
	}
	s.WaitText("q", markup) // this came as an update, and what follows as whole pages
	s.WaitText("ins", markup)
	s.waitAnswer("history shop-5", "created")
	s.deliver(s.putShopPull(5, fakegithub.Pull{Branch: markupBranch, Title: "Renamed"}))
	requireInert()
	for path, text := range map[string]string{
		"/applications/NS/shop-1": markup, "/history": markup, "/sets/NS/previews?show=dropped": `it has the label "<b>no</b>"`,
		"/search?q=acme/shop": markup, "/applications/NS/shop-5": markupBranch, "/search?q=" + url.QueryEscape(markup): markup,
		"/sets/NS/previews": "#5", "/sets/NS/previews?filter=" + url.QueryEscape(markupBranch): "No rows",
	} {
		s.open(path)
		s.WaitText("main", text)
		requireInert()
	}
	return pushed[0].ID
}

func (s *site) onlyGetsOfKnownHostsAreServed() {
	under := func(host string) string { return strings.Replace(s.address, "127.0.0.1", host, 1) }
	for _, path := range []string{"/", "/api/v1/status", "/static/page.js"} {
		require.Equal(s, http.StatusOK, s.Open(under("deltaset.test")+path))
		require.Equal(s, http.StatusForbidden, s.Open(under("other.test")+path))
		s.WaitText("body", "--web-hosts")
	}
	s.open("/")
	for _, method := range []string{"POST", "PUT", "DELETE"} {
		for _, path := range []string{"/", "/api/v1/status"} {
			status := browsertest.Evaluate[int](s.Browser, fmt.Sprintf("fetch(%q, {method: %q}).then(answer => answer.status)", path, method))
			require.Equal(s, http.StatusMethodNotAllowed, status)
		}
	}
	policy := browsertest.Evaluate[string](s.Browser, `fetch("/").then(answer => answer.headers.get("Content-Security-Policy"))`)
	require.Contains(s, policy, "default-src 'none'; script-src 'self'; style-src 'self';")
}

func (s *site) views(delivery string) map[string]string {
	return map[string]string{
		"overview": "/", "previews": "/sets/NS/previews", "add-ons": "/sets/NS/add-ons", "fleet": "/sets/NS/fleet",
		"dropped": "/sets/NS/previews?show=dropped", "failed": "/sets/NS/add-ons?show=failed", "leaving": "/sets/NS/fleet?show=leaving",
		"application": "/applications/NS/oslo-dns", "preview": "/applications/NS/shop-2", "search": "/search?q=acme/shop",
		"history": "/history", "events": "/events", "event": "/events/" + delivery,
	}
}

func (s *site) noAnswerHasASecret(delivery string) {
	s.deliver(s.pushFiles("version: v2", "dns"))
	s.deliver(s.pushFiles("fails: true", "broken"))
	s.waitCondition("add-ons", argo.ErrorOccurred, "")
	live, _ := json.Marshal(s.kube.Get(s, s.namespace, argo.KindApplication, "oslo-dns"))
	require.Regexp(s, copiedKey+".*"+clusterToken, string(live), "there would be nothing to hide")
	proctest.Eventually(s, func(c assert.TestingT) {
		assert.Contains(c, s.get("/api/v1/history?application=oslo-dns"), "v2 map[api-key:[hidden] note:uses [hidden]]")
		assert.Contains(c, s.get("/api/v1/sets/NS/add-ons/rows?show=failed"), "fail: uses [hidden]")
	})
	paths := []string{
		"/api/v1/status", "/api/v1/quota", "/api/v1/history", "/api/v1/events", "/api/v1/events/" + delivery,
		"/api/v1/sets/NS/add-ons/rows", "/api/v1/explain?subject=oslo-dns", "/api/v1/explain?subject=ops/fleet",
	}
	for _, path := range s.views(delivery) {
		paths = append(paths, path)
	}
	for _, path := range paths {
		require.NotRegexp(s, strings.Join([]string{clusterToken, copiedKey, webhookSecret, fakegithub.Token}, "|"), s.get(path), path)
	}
}

func (s *site) everyViewFitsItsScreen(delivery string) {
	for name, path := range s.views(delivery) {
		s.open(path)
		for size, width := range map[string]int64{"wide": 1200, "narrow": 360} {
			backgrounds := map[string]bool{}
			for _, colours := range []string{"light", "dark"} {
				s.Emulate(width, colours)
				require.True(s, s.holds("document.documentElement.scrollWidth <= innerWidth"), "%s is too wide", path)
				backgrounds[browsertest.Evaluate[string](s.Browser, "getComputedStyle(document.body).backgroundColor")] = true
				if *screenshots != "" {
					s.Screenshot(filepath.Join(*screenshots, name+"-"+size+"-"+colours+".png"))
				}
			}
			require.Len(s, backgrounds, 2)
		}
	}
}

func TestTheDemoKeepsItsPageBusy(t *testing.T) {
	t.Parallel()
	demo := proctest.Command{Args: []string{"demo", "--ui"}}.Launch(t)
	proctest.Eventually(t, func(c assert.TestingT) { assert.Contains(c, demo.Stdout(), "--web-url") })
	s := &site{installation: &installation{T: t}, address: regexp.MustCompile(`http://\S+`).FindString(demo.Stdout())}
	proctest.Eventually(t, func(c assert.TestingT) {
		assert.Regexp(c, `(?s)deltaset approve argocd/add-ons.*pull_request\.`, s.get("/"))
	})
	demo.Stop(t)
}
