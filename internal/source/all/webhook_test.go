package all

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/forge"
	"github.com/deltaset/deltaset/internal/testing/fakeforge"
)

func headerOf(kind fact.Forge, event string) http.Header {
	header := http.Header{"X-Gitlab-Instance": {"https://gitlab.example.com"}}
	for _, name := range map[fact.Forge][]string{
		fact.GitLab: {"X-Gitlab-Event"}, fact.Gitea: {"X-Gitea-Event", "X-GitHub-Event"}, fact.BitbucketServer: {"X-Event-Key"},
		fact.BitbucketCloud: {"X-Event-Key", "X-Hook-UUID"}, fact.AzureDevOps: {"X-Vss-Activityid"},
	}[kind] {
		header.Set(name, event)
	}
	return header
}

// brief has what an event says of where to look.
func brief(e fact.Event) string {
	parts := []string{strings.TrimSuffix(e.Kind+"."+e.Action, "."), e.Host, e.Repo, string(e.ID()), e.FormerRepo, e.Ref, fmt.Sprintf("%.7s", e.Commit)}
	if e.Pull != 0 {
		parts = append(parts, fmt.Sprint("#", e.Pull))
	}
	if e.Gone {
		parts = append(parts, "gone")
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func TestPublishedWebhooksSayWhereToLook(t *testing.T) {
	const hooks, scm, unused = "hooks:testdata/", "scm:scm/driver/", "unused"
	for _, c := range []struct {
		kind              fact.Forge
		event, file, want string
	}{
		{fact.GitLab, "Push Hook", hooks + "gitlab/push-event.json", "push example.com mike/diaspora 15 refs/heads/master da15608"},
		{fact.GitLab, "Push Hook", scm + "gitlab/testdata/webhooks/branch_delete.json", "push gitlab.com gitlab-org/hello-world 4861503 refs/heads/feature gone"},
		{fact.GitLab, "Tag Push Hook", hooks + "gitlab/tag-event.json", "push example.com jsmith/example 1 refs/tags/v1.0.0 82b3d5a"},
		{fact.GitLab, "Merge Request Hook", hooks + "gitlab/merge-request-event.json", "pull_request.open example.com gitlabhq/gitlab-test 1 da15608 #1"},
		{fact.GitLab, "Merge Request Hook", scm + "gitlab/testdata/webhooks/pull_request_merge.json", "pull_request.merge gitlab.com gitlab-org/hello-world 4861503 c4c7922 #1 gone"},
		{fact.GitLab, "Pipeline Hook", hooks + "gitlab/pipeline-event.json", "status 192.168.64.1 gitlab-org/gitlab-test 1 bcbb5ec"},
		{fact.GitLab, "Job Hook", hooks + "gitlab/job-event.json", unused},
		{fact.GitLab, "Note Hook", hooks + "gitlab/comment-merge-request-event.json", unused},
		{fact.GitLab, "System Hook", hooks + "gitlab/system-push-event.json", "push example.com mike/diaspora 15 refs/heads/master da15608"},
		{fact.GitLab, "System Hook", hooks + "gitlab/system-merge-request-event.json", "pull_request example.com jsmith/example 14 ba3e0d8 #1"},
		{fact.GitLab, "System Hook", hooks + "gitlab/system-project-transferred.json", "repository.transferred gitlab.example.com scores/underscore 73 jsmith/overscore"},
		{fact.GitLab, "System Hook", hooks + "gitlab/system-user-created.json", unused},
		{fact.GitLab, "Project Hook", hooks + "gitlab/system-project-destroyed.json", "repository.deleted gitlab.example.com jsmith/underscore 73"},
		{fact.Gitea, "push", hooks + "gitea/push-event.json", "push localhost example/example 1 refs/heads/master 67b5658"},
		{fact.Gitea, "delete", hooks + "gitea/delete-event.json", "delete localhost example/example 1 refs/heads/example3 gone"},
		{fact.Gitea, "create", scm + "gitea/testdata/webhooks/tag_create.json", "create try.gitea.io gogits/hello-world 61 refs/tags/v1.0.0"},
		{fact.Gitea, "pull_request", hooks + "gitea/pull-request-label-event.json", "pull_request.label_updated localhost example/example 1 48e773f #2"},
		{fact.Gitea, "pull_request", scm + "gitea/testdata/webhooks/pull_request_merged.json", "pull_request.closed try.gitea.io jcitizen/my-repo 6589 2eba238 #1 gone"},
		{fact.Gitea, "repository", hooks + "gitea/repository-event.json", "repository.created localhost example3/example5 5"},
		{fact.Gitea, "issues", hooks + "gitea/issues-event.json", unused},
		{fact.BitbucketServer, "repo:refs_changed", hooks + "bitbucket-server/repo-refs-changed.json", "push server.bitbucket.local ~gopher/webhook-test 4 refs/heads/feature/wip gone"},
		{fact.BitbucketServer, "repo:refs_changed", scm + "stash/testdata/webhooks/push_branch_delete.json", "push PRJ/my-repo 1 refs/heads/develop gone"},
		{fact.BitbucketServer, "pr:from_ref_updated", scm + "stash/testdata/webhooks/pr_ref_updated.json", "pull_request.from_ref_updated PRJ/my-repo 1 208b0a5 #2"},
		{fact.BitbucketServer, "pr:deleted", hooks + "bitbucket-server/pr-deleted.json", "pull_request.deleted server.bitbucket.local ~gopher/webhook-test 4 50a8ee1 #2 gone"},
		{fact.BitbucketServer, "repo:modified", hooks + "bitbucket-server/repo-modified.json", "repository.modified server.bitbucket.local gopher/webhook-test 4 gopher/webhook-test-2"},
		{fact.BitbucketServer, "repo:forked", hooks + "bitbucket-server/repo-forked.json", "repository.forked server.bitbucket.local ~tux/webhook-test 124"},
		{fact.BitbucketServer, "pr:comment:added", hooks + "bitbucket-server/pr-comment-added.json", unused},
		{fact.BitbucketCloud, "repo:push", scm + "bitbucket/testdata/webhooks/push.json", "push bitbucket.org brydzewski/foo {bc771cbf-829e-4c4b-b71f-a0eb3ac2b860} refs/heads/master 141977f"},
		{fact.BitbucketCloud, "repo:push", scm + "bitbucket/testdata/webhooks/push_tag_delete.json", "push bitbucket.org brydzewski/foo {bc771cbf-829e-4c4b-b71f-a0eb3ac2b860} refs/tags/feature/x gone"},
		{fact.BitbucketCloud, "pullrequest:created", scm + "bitbucket/testdata/webhooks/pr_created.json", "pull_request.created bitbucket.org brydzewski/foo {bc771cbf-829e-4c4b-b71f-a0eb3ac2b860} 507a576 #1"},
		{fact.BitbucketCloud, "pullrequest:fulfilled", scm + "bitbucket/testdata/webhooks/pr_fulfilled.json", "pull_request.fulfilled bitbucket.org brydzewski/foo {bc771cbf-829e-4c4b-b71f-a0eb3ac2b860} 0704fc5 #1 gone"},
		{fact.BitbucketCloud, "repo:updated", hooks + "bitbucket/repo-updated.json", "repository.updated api.bitbucket.org team_name/repo_name {673a6070-3421-46c9-9d48-90745f7bfe8e} teamawesome/repository_name"},
		{fact.BitbucketCloud, "repo:commit_status_updated", hooks + "bitbucket/repo-commit-status-updated.json", "status api.bitbucket.org team_name/repo_name {673a6070-3421-46c9-9d48-90745f7bfe8e} 9fec847"},
		{fact.BitbucketCloud, "issue:created", hooks + "bitbucket/issue-created.json", unused},
		{fact.AzureDevOps, "any", hooks + "azuredevops/git.push.json", "push dev.azure.com Fabrikam-Fiber-Git/Fabrikam-Fiber-Git 278d5cd2-584d-4b63-824a-2ba458937249 refs/heads/main 33b55f7"},
		{fact.AzureDevOps, "any", hooks + "azuredevops/git.pullrequest.created.json", "pull_request.created dev.azure.com Fabrikam/Fabrikam 4bc14d40-c903-45e2-872e-0462c7748079 53d54ac #1"},
		{fact.AzureDevOps, "any", hooks + "azuredevops/git.pullrequest.merged.json", "pull_request.merged dev.azure.com Fabrikam/Fabrikam 4bc14d40-c903-45e2-872e-0462c7748079 53d54ac #1 gone"},
		{fact.AzureDevOps, "any", hooks + "azuredevops/build.complete.json", unused},
	} {
		body, err := os.ReadFile(fakeforge.Published(t, c.file)[0])
		require.NoError(t, err)
		header := headerOf(c.kind, c.event)
		event, err := WebhookOf(header).Reduce(header, body)
		if c.want == unused {
			require.ErrorIs(t, err, forge.ErrUnused, c.file)
			continue
		}
		assert.NoError(t, err, c.file)
		assert.Equal(t, c.kind, event.Forge, c.file)
		assert.Equal(t, c.want, brief(event), c.file)
	}
}

func TestAnIDAndAnAddressAreEnough(t *testing.T) {
	for kind, body := range map[fact.Forge]string{
		fact.GitLab: `{"object_kind": "merge_request", "project": {"id": 7, "web_url": "https://git.test/Retail%20Web/shop"}, "object_attributes": {"iid": 1}}`,
		fact.AzureDevOps: `{"eventType": "git.pullrequest.created", "resource": {"pullRequestId": 1,
			"repository": {"id": "7", "remoteUrl": "https://git.test/tfs/corp/Retail%20Web/_git/shop"}}}`,
	} {
		header := headerOf(kind, "Merge Request Hook")
		event, err := WebhookOf(header).Reduce(header, []byte(body))
		require.NoError(t, err)
		require.Equal(t, "Retail Web/shop", event.Repo)
	}
}

// wakes reports whether an event has a git generator read again.
func wakes(event fact.Event, url, revision string) bool {
	sources := Sources(Config{Inputs: inputs.NewStore("argocd", true), Transport: &http.Transport{}})
	for _, from := range sources {
		reader := from.Reader(fact.Git{URL: url, Revision: revision})
		if reader == nil {
			continue
		}
		return slices.ContainsFunc(event.Parts(), func(part *fact.Event) bool {
			_, changed := reader.ChangedBy(part, nil)
			return changed && slices.ContainsFunc(from.Topics(part), func(topic source.Topic) bool { return slices.Contains(reader.Topics, topic) })
		})
	}
	return false
}

func TestAPushWakesTheGitGeneratorsOfItsRepository(t *testing.T) {
	for kind, urls := range map[fact.Forge][]string{
		fact.GitLab:          {"https://gitlab.example.com/Acme/Shop", "git@gitlab.example.com:acme/shop.git"},
		fact.Gitea:           {"https://gitea.example.com/acme/shop.git", "ssh://git@gitea.example.com:2222/acme/shop"},
		fact.BitbucketServer: {"https://me@bitbucket.example.com/scm/ACME/shop.git", "ssh://git@bitbucket.example.com:7999/acme/shop.git"},
		fact.BitbucketCloud:  {"https://me@bitbucket.org/acme/shop.git", "git@bitbucket.org:acme/shop.git"},
		fact.AzureDevOps:     {"https://dev.azure.com/corp/acme/_git/shop", "git@ssh.dev.azure.com:v3/corp/acme/shop"},
	} {
		server, rev := fakeforge.New(t, kind, fakeforge.Options{}), 0
		server.Set("acme/shop", fakeforge.Repo{})
		requireWakes := func(want bool, url, revision string, branches ...string) {
			t.Helper()
			rev++
			change := server.Edit("acme/shop", func(r *fakeforge.Repo) {
				for _, branch := range branches {
					r.Branches[branch] = fakeforge.Commit{Rev: rev}
				}
			})
			require.Equal(t, want, slices.ContainsFunc(change.Deliveries, func(d fakeforge.Delivery) bool {
				header := d.Request("http://127.0.0.1/", "secret").Header
				event, err := WebhookOf(header).Reduce(header, d.Body)
				require.NoError(t, err)
				require.NotContains(t, event.Clones, "https://corp@", "a login is not stored")
				return wakes(event, url, revision)
			}), "%s at %s after %v", url, revision, branches)
		}
		for _, url := range urls {
			requireWakes(true, url, "HEAD", "main")
			requireWakes(true, url, "topic", "main", "topic")
			requireWakes(true, url, "HEAD", "main", "topic")
			requireWakes(false, url, "main", "topic")
			requireWakes(false, strings.NewReplacer("shop", "cart", "Shop", "Cart").Replace(url), "main", "main")
		}
		requireWakes(false, "https://github.com/acme/shop", "main", "main")
		if kind != fact.GitLab { // which announces no push to so many
			requireWakes(true, urls[0], "z", strings.Split("abcdefghijklmnopqrstuvwxyz", "")...)
		}
	}
}

func fuzzReducer(f *testing.F, kind fact.Forge) {
	server := fakeforge.New(f, kind, fakeforge.Options{})
	for _, change := range []fakeforge.Change{
		server.Set("acme/shop", fakeforge.Repo{Branches: map[string]fakeforge.Commit{"main": {}, "a": {}}, Pulls: map[int]fakeforge.Pull{1: {Passed: []string{"b"}}}}),
		server.Edit("acme/shop", func(r *fakeforge.Repo) { delete(r.Branches, "a") }),
		server.Rename("acme/shop", "acme/store"), server.Delete("acme/store"),
	} {
		for _, d := range change.Deliveries {
			f.Add(cmp.Or(d.Header.Get("X-Gitlab-Event"), d.Event), d.Body)
		}
	}
	sources := Sources(Config{Inputs: inputs.NewStore("argocd", true), Transport: &http.Transport{}})
	webhook := WebhookOf(headerOf(kind, "any"))
	f.Fuzz(func(t *testing.T, name string, body []byte) {
		event, err := webhook.Reduce(headerOf(kind, name), body)
		if err != nil {
			require.Less(t, len(err.Error()), 1000)
			return
		}
		require.Equal(t, kind, event.Forge)
		require.NotEmpty(t, event.Repo)
		require.NotEmpty(t, event.ID())
		stored, err := json.Marshal(event)
		require.NoError(t, err)
		require.Less(t, len(stored), 128<<10)
		require.NoError(t, json.Unmarshal(stored, &event))
		require.NotEmpty(t, event.Parts())
		for _, part := range event.Parts() {
			require.Empty(t, sources[0].Topics(part), "GitHub's API is never asked")
			require.NotEmpty(t, sources[1].Topics(part))
			require.Equal(t, 2, strings.Count(forge.ListItem(part), "\n"))
			sources[2].Topics(part)
		}
	})
}

func FuzzGitLab(f *testing.F)          { fuzzReducer(f, fact.GitLab) }
func FuzzGitea(f *testing.F)           { fuzzReducer(f, fact.Gitea) }
func FuzzBitbucketServer(f *testing.F) { fuzzReducer(f, fact.BitbucketServer) }
func FuzzBitbucketCloud(f *testing.F)  { fuzzReducer(f, fact.BitbucketCloud) }
func FuzzAzureDevOps(f *testing.F)     { fuzzReducer(f, fact.AzureDevOps) }
