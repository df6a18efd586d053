package worker

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/testing/fakeforge"
)

type (
	forgeRepo     = fakeforge.Repo
	forgePull     = fakeforge.Pull
	forgeBranches = map[string]fakeforge.Commit
)

const forgeSecret = "the-secret-of-this-forge"

// A forgeHarness is a harness with another forge, which has acme/shop and acme/cart with one pull request each.
type forgeHarness struct {
	*harness
	forge *fakeforge.Server
}

// onEachForge is the contract: every test of it runs against every stand-in.
func onEachForge(t *testing.T, test func(*forgeHarness)) {
	t.Parallel()
	for _, kind := range fakeforge.Forges {
		t.Run(string(kind), func(t *testing.T) { test(newForgeHarness(t, kind)) })
	}
}

func newForgeHarness(t *testing.T, kind fact.Forge) *forgeHarness {
	h := &forgeHarness{harness: newHarness(t)}
	h.forge = fakeforge.New(t, kind, fakeforge.Options{Clock: h.clock})
	h.others.Transport = h.forge.Transport()
	h.setToken(fakeforge.Token)
	h.setWebhookKeys(fakeforge.WebhookKeys(kind, forgeSecret))
	for _, name := range []string{"acme/shop", "acme/cart"} {
		h.forge.Set(name, forgeRepo{Branches: forgeBranches{"main": {}}, Pulls: map[int]forgePull{1: {}}})
	}
	return h
}

func (h *forgeHarness) is(kinds ...fact.Forge) bool { return slices.Contains(kinds, h.forge.Forge) }

func (h *forgeHarness) setToken(token string) {
	h.apply(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: forge}, stringData: {token: %s}}`, token))
}

func (h *forgeHarness) setWebhookKeys(keys map[string]string) {
	h.applyObjects(map[string]any{"apiVersion": "v1", "kind": "Secret", "metadata": map[string]any{"name": argo.MainSecret}, "stringData": keys})
}

func (h *forgeHarness) fill(generator string) string {
	return strings.NewReplacer("API", h.forge.API(), "REF", "{secretName: forge, key: token}").Replace(generator)
}

// scm returns a generator of acme's repositories. own are further fields of the provider, and more of the generator.
func (h *forgeHarness) scm(own, more string) string {
	return h.fill("{scmProvider: {" + map[fact.Forge]string{
		fact.GitLab:          "gitlab: {group: acme, includeSubgroups: true, api: API, tokenRef: REF",
		fact.Gitea:           "gitea: {owner: acme, api: API, tokenRef: REF",
		fact.BitbucketServer: "bitbucketServer: {project: ACME, api: API, bearerToken: {tokenRef: REF}",
		fact.BitbucketCloud:  "bitbucket: {owner: acme, user: robot, appPasswordRef: REF",
		fact.AzureDevOps:     "azureDevOps: {organization: corp, teamProject: acme, api: API, accessTokenRef: REF",
	}[h.forge.Forge] + ", " + own + "}, " + more + "}}")
}

// pulls returns a generator of the open pull requests of one of acme's repositories.
func (h *forgeHarness) pulls(repo, more string) string {
	project := "acme/" + repo
	if repo == "{{.repository}}" {
		project = "{{.repository_id}}"
	}
	return h.fill("{pullRequest: {" + map[fact.Forge]string{
		fact.GitLab:          "gitlab: {project: '" + project + "', pullRequestState: opened, tokenRef: REF",
		fact.Gitea:           "gitea: {owner: acme, repo: '" + repo + "', tokenRef: REF",
		fact.BitbucketServer: "bitbucketServer: {project: ACME, repo: '" + repo + "', basicAuth: {username: robot, passwordRef: REF}",
		fact.BitbucketCloud:  "bitbucket: {owner: acme, repo: '" + repo + "', bearerToken: {tokenRef: REF}",
		fact.AzureDevOps:     "azuredevops: {organization: corp, project: acme, repo: '" + repo + "', tokenRef: REF",
	}[h.forge.Forge] + ", api: API}, " + more + "}}")
}

// previews has an Application for each pull request of each repository.
func (h *forgeHarness) previews(policy string) testSet {
	return testSet{
		name: "previews", generators: matrix(h.scm("", ""), h.pulls("{{.repository}}", "continueOnRepoNotFoundError: true")),
		appName: "{{.repository}}-{{.number}}", revision: "{{.head_sha}}", policy: policy,
	}
}

func (h *forgeHarness) shopPulls(policy string) testSet {
	return testSet{name: "shop", generators: h.pulls("shop", ""), appName: "pr-{{.number}}", revision: "{{.head_sha}}", policy: policy}
}

func (h *forgeHarness) branches() testSet {
	return testSet{name: "branches", generators: h.scm("allBranches: true", ""), appName: "{{.repository}}-{{.branch}}", revision: "{{.sha}}"}
}

func (h *forgeHarness) serve(sets ...testSet) {
	for _, set := range sets {
		h.applySet(set)
	}
	h.start()
	h.forge.TakeRequests()
}

const webhookURL = "http://127.0.0.1/api/webhook"

func (h *forgeHarness) send(deliveries []fakeforge.Delivery) {
	for _, delivery := range deliveries {
		answer := h.receive(delivery.Request(webhookURL, forgeSecret))
		require.Less(h, answer.Code, http.StatusMultipleChoices, "%s: %s", delivery.Event, answer.Body)
	}
}

// announce delivers a change's webhooks one at a time and, if the forge sends none for it, waits for the check.
func (h *forgeHarness) announce(change fakeforge.Change) {
	for i := range change.Deliveries {
		h.send(change.Deliveries[i : i+1])
		h.rest()
	}
	if change.Silent {
		h.pass(checks)
	}
}

func (h *forgeHarness) change(name string, edit func(*forgeRepo)) {
	h.announce(h.forge.Edit(name, edit))
}

func (h *forgeHarness) setPull(name string, number int, p forgePull) {
	h.change(name, func(r *forgeRepo) { r.Pulls[number] = p })
}

// answerWith answers the requests whose address has a text. Without a status, the forge answers again.
func (h *forgeHarness) answerWith(text string, status int, body string) {
	h.forge.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if status == 0 || !strings.Contains(r.URL.RequestURI(), text) {
			return false
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
		return true
	})
}

// recover lets the forge answer again, and as much time pass as the longest wait for a retry.
func (h *forgeHarness) recover() {
	h.forge.Intercept(nil)
	for range 3 {
		h.pass(checks)
	}
}

func wanted(names ...string) states {
	all := states{}
	for _, name := range names {
		all[name] = desired.Apply
	}
	return all
}

func (h *forgeHarness) requireWanted(set string, names ...string) desired.Summary {
	h.Helper()
	records, summary := h.recordsOf(set)
	maps.DeleteFunc(records, func(_ string, r desired.Record) bool { return !r.State.Wanted() })
	require.ElementsMatch(h, names, slices.Collect(maps.Keys(records)), "%+v", summary)
	return summary
}

// requireNothingDeleted allows only the removals that the writer holds.
func (h *forgeHarness) requireNothingDeleted(about string) {
	h.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	require.Empty(h, h.deletable, about)
}
