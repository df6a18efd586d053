package e2e

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/testing/fakeforge"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func TestANestedGitLabGroupInATeamsNamespace(t *testing.T) {
	s := newInstallation(t)
	gitlab, team := fakeforge.New(t, fact.GitLab, fakeforge.Options{TLS: true}), s.kube.Namespace(t)
	const repo, secret = "acme/retail/web/shop", "gitlabs-own-secret"
	gitlab.Set("acme/tools", fakeforge.Repo{Branches: map[string]fakeforge.Commit{"main": {}}})
	gitlab.Set(repo, fakeforge.Repo{Branches: map[string]fakeforge.Commit{"main": {}}})
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: gitlab.Certificate().Raw})
	s.kube.Apply(t, team, fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: ca}, data: {pem: %q}}`, authority))
	s.putSecret(team, "gitlab", "token", "expired-token")
	access := fmt.Sprintf("api: %q, tokenRef: {secretName: gitlab, key: token}, caRef: {configMapName: ca, key: pem}", gitlab.API())
	s.kube.Apply(t, team, setManifest("previews", fmt.Sprintf(`{matrix: {generators: [{scmProvider: {gitlab: {group: acme, includeSubgroups: true, %s}}},
		{pullRequest: {gitlab: {project: "{{.repository_id}}", pullRequestState: opened, labels: [preview], %[1]s}}}]}}`, access), "{{.repository}}-{{.number}}", "{{.head_sha}}", ""))
	s.kube.Patch(t, team, argo.KindSet, "previews", "{metadata: {annotations: {deltaset.io/report: comment}}}")
	s.kube.Apply(t, s.namespace, fmt.Sprintf("{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default}, spec: {sourceNamespaces: [%s]}}", team))
	flags := []string{"--applicationset-namespaces", team, "--allowed-scm-providers", gitlab.API()}
	run := func(command string, args ...string) proctest.Result {
		return proctest.Run(t, s.args(command, append(args, flags...)...)...)
	}

	diagnosis := run("doctor").Stdout
	require.Regexp(t, `failure +Webhook secret of GitLab: there is none\n +Cure: set webhook.gitlab.secret`, diagnosis)
	require.Regexp(t, `failure +Credentials: GitLab, with the Secret .*/gitlab, for .*/previews: GitLab answered 401`, diagnosis)
	s.putSecret(team, "gitlab", "token", fakeforge.Token)
	s.putSecret(s.namespace, argo.MainSecret, "webhook.gitlab.secret", secret)
	gitlab.TakeRequests()
	diagnosis = run("doctor").Stdout
	require.Regexp(t, `ok +Webhook secret of GitLab`, diagnosis)
	require.Regexp(t, `ok +Credentials: GitLab, .*: it reads the repositories of acme`, diagnosis)
	require.Len(t, gitlab.TakeRequests(), 1)

	s.putSecret(s.namespace, argo.MainSecret, "webhook.github.secret", "") // GitLab's alone will do
	server := s.serve(flags...)
	deliver := func(change fakeforge.Change) {
		for _, delivery := range change.Deliveries {
			response, err := http.DefaultClient.Do(delivery.Request(server.WebhookURL(t), secret))
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			require.Equal(t, http.StatusAccepted, response.StatusCode)
		}
	}
	setPull := func(number int, pull fakeforge.Pull) fakeforge.Change {
		return gitlab.Edit(repo, func(r *fakeforge.Repo) { r.Pulls[number] = pull })
	}
	setPull(8, fakeforge.Pull{})
	opening := setPull(7, fakeforge.Pull{Labels: []string{"preview"}})
	gitlab.AddComment(repo, 7, "stranger", fmt.Sprintf("<!-- deltaset:%s%%2Fpreviews --> not ours", team))
	deliver(opening)
	waitAppsIn(t, s.kube, team, "shop-7")
	requireComment := func(text string) {
		t.Helper()
		proctest.Eventually(t, func(c assert.TestingT) {
			if comments := gitlab.Comments(repo, 7); assert.Len(c, comments, 2) {
				assert.Contains(c, comments[1].Body, text)
			}
		})
	}
	requireComment("`shop-7`")

	for subject, want := range map[string]string{
		repo + "!7": "pull request " + repo + "#7", repo + "#8": `gitlab.labels: it lacks the label "preview"`, repo: "Application shop-7",
		"https://gitlab.example.com/" + repo + "/-/merge_requests/7": "Application shop-7",
		repo + "!9": "finds no such pull request open", "acme/tools!1": "finds no such pull request open",
		"acme/retail/absent": "is not among the repositories of acme",
	} {
		result := run("explain", subject)
		assert.Contains(t, result.Stdout, want, "%s: %s", subject, result.Stderr)
	}

	setPull(7, fakeforge.Pull{State: "merged"}) // whose webhook is lost
	events := proctest.Output(t, append([]string{"events", "--repo", repo}, s.queue...)...)
	require.Regexp(t, `pull_request.update +`+repo+`#7 on GitLab`, events)
	require.Contains(t, proctest.Output(t, append([]string{"replay", "--repo", strings.ToUpper(repo)}, s.queue...)...), "events replayed: 1")
	waitAppsIn(t, s.kube, team)
	requireComment("Removed")
	require.Positive(t, server.Metric(t, "deltaset_forge_requests_total", "forge=gitlab"))
	require.Positive(t, server.Metric(t, "deltaset_forge_rate_limit_remaining", "credential="+team+"/gitlab"))
	stored := proctest.Output(t, append([]string{"events", "-o", "json"}, s.queue...)...)
	require.NotContains(t, stored+server.Log(), secret)
	require.NotContains(t, stored+server.Log(), fakeforge.Token)
}
