package fakeforge

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
)

// A standard is what one forge's answers are held to.
type standard struct {
	// examples has, by the end of a route or by the name of an event, the patterns of its published examples.
	// A route with none has only the schema.
	examples map[string]string
	// A field that no example has must be one of the forge's own client. Atlassian has none, so beyond lists the
	// fields that its reference gives and the examples lack.
	schema []string
	beyond []string
}

const (
	gitLabData, giteaData = "scm:scm/driver/gitlab/testdata/", "scm:scm/driver/gitea/testdata/"
	stashData, cloudData  = "scm:scm/driver/stash/testdata/", "scm:scm/driver/bitbucket/testdata/"
	azureData             = "scm:scm/driver/azure/testdata/"
)

var standards = map[fact.Forge]standard{
	fact.GitLab: {schema: []string{"gitlab:*.go"}, examples: map[string]string{
		"/user": gitLabData + "user.json", "{group}": gitLabData + "group.json", "/projects": gitLabData + "repos.json",
		"{project}": gitLabData + "repo.json", "/branches": gitLabData + "branches.json", "{branch}": gitLabData + "branch.json",
		"{path}": gitLabData + "content.json", "/tree": gitLabData + "content_list.json", "/statuses": gitLabData + "statuses.json",
		"/merge_requests": gitLabData + "merges.json", "{number}": gitLabData + "merge.json", "/diffs": "",
		"/notes": gitLabData + "merge_note.json", "{comment}": gitLabData + "merge_note.json", "error": "",
		"project": "hooks:testdata/gitlab/system-project-*.json", "push": "hooks:testdata/gitlab/push-event.json",
		"merge_request": "hooks:testdata/gitlab/merge-request-event.json", "build": "hooks:testdata/gitlab/job-event.json",
	}},
	fact.Gitea: {schema: []string{"gitea:*.go"}, beyond: []string{"username"}, examples: map[string]string{
		"/version": giteaData + "version.json", "/user": giteaData + "user.json", "/repos": giteaData + "repos.json",
		"{name}": giteaData + "repo.json", "/labels": giteaData + "issue_labels.json", "/branches": giteaData + "branches.json",
		"{branch...}": giteaData + "branch.json", "{path...}": giteaData + "content_[fl]*.json", "/pulls": giteaData + "prs.json",
		"{number}": giteaData + "pr.json", "/comments": giteaData + "comments.json", "{comment}": giteaData + "comment.json",
		"/status": "", "/files": "", "error": "", "status": "",
		"repository": "hooks:testdata/gitea/repository-event.json", "push": "hooks:testdata/gitea/push-event.json",
		"create": "hooks:testdata/gitea/create-event.json", "delete": "hooks:testdata/gitea/delete-event.json",
		"pull_request": "hooks:testdata/gitea/pull-request-event.json",
	}},
	fact.BitbucketServer: {beyond: []string{"draft", "nextPageStart", "srcPath", "srcPath.toString"}, examples: map[string]string{
		"/repos": stashData + "repos.json", "{slug}": stashData + "repo.json", "/branches": stashData + "branches.json",
		"/default": stashData + "default_branch.json", "{path...}": stashData + "default_branch.json", // only its type
		"/pull-requests": stashData + "prs.json", "{number}": stashData + "pr.json", "/changes": stashData + "pr_change.json",
		"{sha}": stashData + "commit_build_status.json", "error": stashData + "error.json",
		"repo:modified": "hooks:testdata/bitbucket-server/repo-modified.json", "repo:refs_changed": "hooks:testdata/bitbucket-server/repo-refs-changed.json",
		"pr:modified": "hooks:testdata/bitbucket-server/pr-modified.json", "pr:merged": "hooks:testdata/bitbucket-server/pr-merged.json",
	}},
	fact.BitbucketCloud: {beyond: []string{"draft", "size", "next", "page", "path", "author.nickname"}, examples: map[string]string{
		"{workspace}": cloudData + "repos*.json", "{slug}": cloudData + "repo.json", "/branches": cloudData + "branches.json",
		"{branch...}": cloudData + "branch.json", "{path...}": cloudData + "branch.json", // only its type
		"/statuses": cloudData + "statuses.json", "/pullrequests": cloudData + "pulls.json", "{number}": cloudData + "pr_create.json",
		"/diffstat": cloudData + "pr_diffstat.json", "error": cloudData + "error.json",
		"repo:created": "hooks:testdata/bitbucket/repo-updated.json", "repo:deleted": "hooks:testdata/bitbucket/repo-updated.json",
		"repo:updated": "hooks:testdata/bitbucket/repo-updated.json", "repo:push": cloudData + "webhooks/push*.json",
		"pullrequest:updated": cloudData + "webhooks/pr_updated.json", "pullrequest:fulfilled": cloudData + "webhooks/pr_fulfilled.json",
		"repo:commit_status_updated": "hooks:testdata/bitbucket/repo-commit-status-updated.json",
	}},
	fact.AzureDevOps: {schema: []string{"azure:*.go", "azure:git/models.go"}, beyond: []string{"oldName", "repositoryName"}, examples: map[string]string{
		"/repositories": azureData + "repos.json", "{name}": azureData + "repo.json", "/refs": azureData + "branches.json",
		"/items": azureData + "content.json", "{number}": azureData + "pr_active.json",
		"/_apis": "", "/ResourceAreas": "", "/pullrequests": "", "/branches": "", "/statuses": "", "/labels": "", "/iterations": "", "/changes": "", "error": "",
		"git.push": azureData + "webhooks/push.json", "git.pullrequest.updated": azureData + "webhooks/pr_updated.json",
		"git.repo.created": azureData + "webhooks/push.json", "git.repo.renamed": azureData + "webhooks/push.json",
		"git.repo.deleted": azureData + "webhooks/push.json",
	}},
}

// addFields notes the type of each field by its path. A list stands for its items, and null for any type.
func addFields(into map[string]string, path string, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			addFields(into, path, item)
		}
	case map[string]any:
		for name, field := range value {
			if _, known := into[path+"."+name]; !known || field != nil {
				into[path+"."+name] = fmt.Sprintf("%T", field)
			}
			addFields(into, path+"."+name, field)
		}
	}
}

func fieldsOf(t *testing.T, documents ...[]byte) map[string]string {
	fields := map[string]string{}
	for _, document := range documents {
		var decoded any
		require.NoError(t, json.Unmarshal(document, &decoded))
		addFields(fields, "", decoded)
	}
	return fields
}

func readPublished(t *testing.T, pattern string) (documents [][]byte) {
	for _, file := range Published(t, pattern) {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		if !strings.HasSuffix(file, "_test.go") {
			documents = append(documents, text)
		}
	}
	return documents
}

// exercise returns every answer and webhook of a stand-in, by route or event.
func exercise(t *testing.T, s *Server) map[string][][]byte {
	seen := map[string][][]byte{}
	note := func(change Change) {
		for _, d := range change.Deliveries {
			seen[d.Event] = append(seen[d.Event], d.Body)
		}
	}
	changed := Commit{Files: []string{"a/b"}}
	note(s.Set("acme/shop", Repo{
		Topics: []string{"web"}, SharedWith: "other", Branches: map[string]Commit{"main": changed, "gone": {}},
		Pulls: map[int]Pull{1: {Commit: changed, Labels: []string{"a"}, Passed: []string{"build"}, Fork: true}, 2: {State: "merged"}},
	}))
	note(s.Edit("acme/shop", func(r *Repo) { delete(r.Branches, "gone") }))
	s.Set("acme/cart", Repo{})
	s.Set("acme/blog", Repo{})
	note(s.Rename("acme/blog", "acme/news"))
	note(s.Delete("acme/news"))
	s.AddComment("acme/shop", 1, Username, "text")
	s.Observe(func(route string, body []byte) { seen[route] = append(seen[route], body) })

	fill := strings.NewReplacer(
		"{group}", "acme", "{owner}", "acme", "{workspace}", "acme", "{name}", "shop", "{slug}", "shop", "{number}", "1",
		"projects/{project}/repos/", "projects/acme/repos/", "projects/{project}/repos ", "projects/acme/repos ", "v4/projects/{project}", "v4/projects/1", "{project}", "acme",
		"{branch}", "main", "{branch...}", "main", "{path}", "a%2Fb", "{path...}", "a/b", "src/{sha}", "src/main", "{sha}", s.Head("acme/shop", 1),
		"{comment}", fmt.Sprint(s.Comments("acme/shop", 1)[0].ID),
	)
	for _, route := range append(slices.Collect(maps.Keys(s.dialect.routes())), "GET /absent") {
		method, path, _ := strings.Cut(strings.TrimSpace(fill.Replace(route+" ")), " ")
		query := "?limit=1&pagelen=1&ref=main&at=main&versionDescriptor.version=main&path=a"
		if strings.HasSuffix(path, "/statuses") {
			query += "&name=build"
		}
		request, err := http.NewRequestWithContext(t.Context(), method, s.URL+path+query, strings.NewReader(`{"body": "text"}`))
		require.NoError(t, err)
		request.SetBasicAuth(Username, Token)
		if request.Header.Set("Private-Token", Token); s.Forge == fact.Gitea {
			request.Header.Set("Authorization", "token "+Token)
		}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, path == "/absent", response.StatusCode >= http.StatusBadRequest, route)
	}
	return seen
}

var jsonTag = regexp.MustCompile(`json:"([\w$]+)`)

func TestAnswersHaveThePublishedShapes(t *testing.T) {
	for _, kind := range Forges {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			standard, named := standards[kind], map[string]bool{}
			for _, pattern := range standard.schema {
				for _, match := range jsonTag.FindAllSubmatch(slices.Concat(readPublished(t, pattern)...), -1) {
					named[string(match[1])] = true
				}
			}
			unused := maps.Clone(standard.examples)
			for route, bodies := range exercise(t, New(t, kind, Options{})) {
				end := route[max(0, strings.LastIndex(route, "/")):]
				end = strings.Replace(end, "/{", "{", 1)
				pattern, listed := standard.examples[end]
				if delete(unused, end); !assert.True(t, listed, "%s has no standard", route) {
					continue
				}
				published := map[string]string{}
				if pattern != "" {
					published = fieldsOf(t, readPublished(t, pattern)...)
				}
				for path, kind := range fieldsOf(t, bodies...) {
					const null = "<nil>"
					isBeyond := func(field string) bool { return strings.HasSuffix(path, "."+field) }
					if want, inExample := published[path]; inExample {
						assert.True(t, kind == want || kind == null || want == null, "%s: %s is a %s, not a %s", route, path, kind, want)
					} else {
						assert.True(t, named[path[strings.LastIndex(path, ".")+1:]] || slices.ContainsFunc(standard.beyond, isBeyond), "%s: %s is not published", route, path)
					}
				}
			}
			assert.Empty(t, unused, "the stand-in gave none of these")
		})
	}
}
