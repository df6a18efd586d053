package worker

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/queue"
)

const (
	acme         = `{scmProvider: {github: {organization: acme, TOKEN}}}`
	pullsOfOuter = `{pullRequest: {github: {owner: acme, repo: '{{.repository}}', TOKEN}}}`
	shopPulls    = `{pullRequest: {github: {owner: acme, repo: shop, TOKEN}}}`
	twoStages    = `{list: {elements: [{stage: a}, {stage: b}]}}`
)

func matrix(children ...string) string {
	return `{matrix: {generators: [` + strings.Join(children, ", ") + `]}}`
}

func merge(key string, children ...string) string {
	return `{merge: {mergeKeys: [` + key + `], generators: [` + strings.Join(children, ", ") + `]}}`
}

func gitFiles(revision, pattern string) string {
	return fmt.Sprintf(`{git: {repoURL: 'https://github.com/acme/shop.git', revision: '%s', files: [{path: '%s'}]}}`, revision, pattern)
}

var previews = testSet{name: "previews", generators: matrix(acme, pullsOfOuter), appName: "{{.repository}}-{{.number}}", revision: "{{.head_sha}}"}

// startAcme runs sets over the repositories shop, with the pull requests 1 and 2, and blog, with 1.
func (h *harness) startAcme(sets ...testSet) *harness {
	h.github.Set("acme/shop", repo{Branches: branches{"main": {"a/cart.yaml": "app: cart", "b/feed.yaml": "app: feed"}}, Pulls: map[int]pull{1: {}, 2: {}}})
	h.github.Set("acme/blog", repo{Branches: branches{"main": {"README": ""}}, Pulls: map[int]pull{1: {}}})
	for _, set := range sets {
		h.applySet(set)
	}
	h.start()
	return h
}

func pushToPull(number int) func(*repo) {
	return func(r *repo) {
		p := r.Pulls[number]
		p.Rev++
		r.Pulls[number] = p
	}
}

// A cost is what the worker did about something.
type cost struct {
	rendered, parsed int
	// rest lists the paths of REST requests, and stored the names of records.
	rest, stored []string
}

func (h *harness) costOf(do func()) (c cost) {
	count := func(counter prometheus.Counter) int { return int(testutil.ToFloat64(counter)) }
	m, before := h.config.Metrics, h.stored()
	rendered, parsed := count(m.RowsRendered), count(m.FilesParsed)
	h.github.ResetRequests()
	do()
	c.rendered, c.parsed = count(m.RowsRendered)-rendered, count(m.FilesParsed)-parsed
	for _, request := range h.github.Requests() {
		if !request.Git {
			c.rest = append(c.rest, request.Path)
		}
	}
	for _, u := range h.stored() {
		if u.Sequence > before[len(before)-1].Sequence && u.Record != nil {
			c.stored = append(c.stored, u.Record.Name)
		}
	}
	slices.Sort(c.stored)
	return c
}

func TestPushToAPullRequestCostsOneRequestAndItsOwnRows(t *testing.T) {
	t.Parallel()
	for name, policy := range map[string]string{
		"no policy": "",
		"policy":    "{drafts: skip, forks: skip, excludeLabels: [stale], excludeAuthors: [bot], idleFor: 14d, limit: 5}",
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t).startAcme(testSet{
				name: "s", generators: matrix(acme, pullsOfOuter, twoStages), appName: "{{.repository}}-{{.number}}-{{.stage}}", revision: "{{.head_sha}}", policy: policy,
			})
			require.Equal(t, cost{rendered: 2, rest: []string{"/repos/acme/shop/pulls/2"}, stored: []string{"shop-2-a", "shop-2-b"}},
				h.costOf(func() { h.edit("acme/shop", pushToPull(2)) }))
			require.Equal(t, h.github.Head("acme/shop", 2), h.revisionOf("s", "shop-2-a"))
		})
	}
}

func TestPushToOneOfAThousandFilesParsesOne(t *testing.T) {
	h, tree := newHarness(t), files{}
	for i := range 1000 {
		tree[fmt.Sprintf("apps/%d/config.yaml", i)] = "version: one"
	}
	h.github.Set("acme/shop", repo{Branches: branches{"main": tree}})
	h.applySet(testSet{name: "s", generators: gitFiles("HEAD", "apps/*/config.yaml"), appName: "app-{{.path.basename}}", revision: "{{.version}}"})
	h.start()
	require.Equal(t, cost{rendered: 1, parsed: 1, stored: []string{"app-500"}}, h.costOf(func() {
		h.edit("acme/shop", func(r *repo) { r.Branches["main"]["apps/500/config.yaml"] = "version: two" })
	}))
}

func TestUnrelatedEventCostsNothing(t *testing.T) {
	h := newHarness(t).startAcme(previews, testSet{name: "files", generators: gitFiles("HEAD", "*.yaml"), appName: "{{.app}}"})
	require.Zero(t, h.costOf(func() {
		h.deliver(h.github.Set("other/shop", repo{Branches: branches{"main": {"a": ""}}, Pulls: map[int]pull{1: {}}}))
		h.edit("acme/shop", func(r *repo) { r.Branches["topic"], r.Tags["v1"] = files{"a": ""}, files{"a": ""} })
		h.deliver(h.github.SetCheck("acme/shop", h.github.Head("acme/shop", 1), "build", "success"))
	}))
	require.Empty(t, h.github.Requests())
}

func TestNewOuterCommitListsNoPullRequestsAgain(t *testing.T) {
	set := previews
	set.revision = "{{.sha}}"
	h := newHarness(t).startAcme(set)
	require.Equal(t, cost{rendered: 2, rest: []string{"/repos/acme/shop/branches/main"}, stored: []string{"shop-1", "shop-2"}},
		h.costOf(func() { h.edit("acme/shop", func(r *repo) { r.Branches["main"]["new"] = "" }) }))
}

func TestCheckWithNoChangeIsNotBilledAndStoresNothing(t *testing.T) {
	h := newHarness(t).startAcme(previews, testSet{name: "files", generators: gitFiles("HEAD", "*.yaml"), appName: "{{.app}}"})
	h.pass(checks) // the start read in bulk, which gives no ETags
	before := h.stored()
	spent := h.costOf(func() { h.pass(checks) })
	require.Zero(t, spent.rendered+spent.parsed)
	require.Equal(t, fakegithub.Counts{NotModified: 5, Git: 1}, h.github.Counts())
	require.Equal(t, before, h.stored())
}

func TestCheckFindsWhatNoWebhookAnnounced(t *testing.T) {
	h := newHarness(t).startAcme(previews)
	h.github.Edit("acme/shop", func(r *repo) { r.Pulls = map[int]pull{2: {}, 3: {}} })
	h.pass(checks)
	h.requireStates("previews", states{"blog-1": desired.Apply, "shop-1": desired.Closed, "shop-2": desired.Apply, "shop-3": desired.Apply})
}

func TestSetsShareAFactOnlyWithTheSameCredential(t *testing.T) {
	h := newHarness(t)
	h.github.Set("acme/shop", repo{Private: true, Branches: branches{"main": {"a": ""}}, Pulls: map[int]pull{1: {}}})
	for name, credential := range map[string]string{"one": "TOKEN", "same": "TOKEN", "app": "appSecretName: github-app", "anonymous": ""} {
		h.applySet(testSet{name: name, generators: strings.Replace(shopPulls, "TOKEN", credential, 1), appName: name + "-{{.number}}"})
	}
	h.start()
	require.Equal(t, 1, h.requireStates("anonymous", states{}).Unknown)
	h.github.ResetRequests()
	h.edit("acme/shop", func(r *repo) { r.Pulls[2] = pull{} })
	var credentials []string
	for _, request := range h.github.Requests() {
		if request.Status == http.StatusOK {
			credentials = append(credentials, request.Authorization)
		}
	}
	require.Len(t, credentials, 2)
	require.NotEqual(t, credentials[0], credentials[1])
	h.requireStates("anonymous", states{})
	for _, name := range []string{"one", "same", "app"} {
		h.requireStates(name, states{name + "-1": desired.Apply, name + "-2": desired.Apply})
	}
}

// uuidForge is a source that the worker has never heard of. Its one repository has no number.
type uuidForge struct{ head atomic.Value }

const shopUUID = "{9b2f6c1e-0000-4000-8000-000000000007}"

func (f *uuidForge) Topics(event *fact.Event) []source.Topic {
	return source.EventTopics(event.Host, event)
}

func (f *uuidForge) Reader(key fact.Key) *source.Reader {
	if _, isPulls := key.(fact.Pulls); !isPulls {
		return nil
	}
	return &source.Reader{
		Read: func(context.Context, fact.Value, []string) (fact.Value, error) {
			return fact.PullList{Open: []*fact.Pull{{RepoID: shopUUID, Number: 1, Head: f.head.Load().(string)}}}, nil
		},
		Topics:    source.RepoTopics("forge.example", "acme/shop"),
		ChangedBy: func(event *fact.Event, _ fact.Value) (string, bool) { return "", event.Pull != 0 },
	}
}

func TestAnySourceIsReadAndRoutedToByNameAndByID(t *testing.T) {
	h, forge := newHarness(t), &uuidForge{}
	forge.head.Store("first")
	h.config.Sources = []source.Source{watchedSource{forge, h}}
	h.startAcme(testSet{name: "s", generators: shopPulls, appName: "pr-{{.number}}", revision: "{{.head_sha}}"})
	for _, name := range []string{"acme/shop", "acme/renamed"} {
		forge.head.Store(name)
		_, err := h.Publish(t.Context(), queue.Event{Delivery: name, Host: "forge.example", Repo: name, RepoUID: shopUUID, Pull: 1})
		require.NoError(t, err)
		h.rest()
		require.Equal(t, name, h.revisionOf("s", "pr-1"))
		records, _ := h.recordsOf("s")
		require.Equal(t, fact.RepoID(shopUUID), records["pr-1"].Origin.Pull.RepoID)
		require.Equal(t, name, records["pr-1"].Cause.Delivery)
	}
}
