package github

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

const formType = "application/x-www-form-urlencoded"

func asForm(payload string) string { return "payload=" + url.QueryEscape(payload) }

func headerOf(kind, contentType string) http.Header {
	return http.Header{"X-Github-Event": {kind}, "Content-Type": {contentType}}
}

func ofShop(fields string) string {
	return `{"repository": {"id": 3, "full_name": "Acme/Shop", "html_url": "https://Git.Example:8443/Acme/Shop", "default_branch": "main"}, ` + fields + `}`
}

var reductions = []struct {
	payload string
	want    fact.Event
}{
	{
		ofShop(`"action": "closed", "pull_request": {"number": 7, "state": "closed", "updated_at": "1970-01-01T01:00:01+01:00", "head": {"sha": "abc", "repo": null}}`),
		fact.Event{Kind: "pull_request", Action: "closed", Pull: 7, Commit: "abc", Gone: true, Updated: time.Unix(1, 0).UTC()},
	},
	{ofShop(`"action": "not_yet_invented", "pull_request": {"number": 7, "state": "open"}`), fact.Event{Kind: "pull_request", Action: "not_yet_invented", Pull: 7}},
	{ofShop(`"ref": "refs/heads/main", "after": "abc"`), fact.Event{Kind: "push", Ref: "refs/heads/main", IsDefaultBranch: true, Commit: "abc"}},
	{ofShop(`"ref": "refs/heads/a+b&c;%", "after": "000", "deleted": true, "head_commit": null`), fact.Event{Kind: "push", Ref: "refs/heads/a+b&c;%", Gone: true}},
	{ofShop(`"ref": "main", "ref_type": "tag"`), fact.Event{Kind: "create", Ref: "refs/tags/main"}},
	{ofShop(`"ref": "fix", "ref_type": "branch"`), fact.Event{Kind: "delete", Ref: "refs/heads/fix", Gone: true}},
	{ofShop(`"action": "edited", "changes": {"name": {"from": "bug"}}`), fact.Event{Kind: "label", Action: "edited"}},
	{ofShop(`"action": "deleted"`), fact.Event{Kind: "repository", Action: "deleted"}},
	{ofShop(`"changes": {"repository": {"name": {"from": "Store"}}}`), fact.Event{Kind: "repository", FormerRepo: "Acme/Store"}},
	{ofShop(`"changes": {"owner": {"from": {"user": {"login": "ann"}}}}`), fact.Event{Kind: "repository", FormerRepo: "ann/Shop"}},
	{ofShop(`"changes": {"owner": {"from": {"organization": {"login": "old"}}}}`), fact.Event{Kind: "repository", FormerRepo: "old/Shop"}},
	{ofShop(`"check_run": {"name": "build", "conclusion": "success", "head_sha": "abc"}`), fact.Event{Kind: "check_run", Check: "build", Commit: "abc", Passed: true}},
	{ofShop(`"context": "build", "state": "success", "sha": "abc"`), fact.Event{Kind: "status", Check: "build", Commit: "abc", Passed: true}},
	{`{"action": "suspend", "installation": {"account": {"login": "acme"}}}`, fact.Event{Kind: "installation", Action: "suspend", Host: "github.com", Account: "acme"}},
	{
		`{"installation": {"html_url": "https://git.example/settings", "account": {"slug": "corp"}}}`,
		fact.Event{Kind: "installation_repositories", Host: "git.example", Account: "corp"},
	},
	{
		`{"installation": {"account": {"login": "acme"}}, "repository_selection": "all", "repositories_added": [{"full_name": "acme/a"}, {"full_name": "acme/b"}]}`,
		fact.Event{Kind: "installation_repositories", Host: "github.com", Account: "acme", Repos: "acme/a acme/b"},
	},
	{
		`{"installation": {"account": {"login": "acme"}}, "repository_selection": "selected", "repositories_added": [{"full_name": "acme/a"}]}`,
		fact.Event{Kind: "installation_repositories", Host: "github.com", Account: "acme", Repos: "acme/a", Gone: true},
	},
	{
		`{"installation": {"account": {"login": "acme"}}, "repositories_added": [` + strings.Repeat(`{"full_name": "acme/a"}, `, maxNamedRepos) + `{}]}`,
		fact.Event{Kind: "installation_repositories", Host: "github.com", Account: "acme"},
	},
	{
		`{"account": {"login": "new", "html_url": "https://git.example/new"}, "changes": {"login": {"from": "old"}}}`,
		fact.Event{Kind: "installation_target", Host: "git.example", Account: "old"},
	},
}

func TestEachKindIsReducedAsJSONAndAsAForm(t *testing.T) {
	for _, c := range reductions {
		if c.want.Account == "" {
			c.want.Host, c.want.Account, c.want.Repo, c.want.RepoID = "git.example", "Acme", "Acme/Shop", 3
		}
		for contentType, body := range map[string]string{"application/json": c.payload, formType + "; charset=utf-8": asForm(c.payload)} {
			event, err := Webhook.Reduce(headerOf(c.want.Kind, contentType), []byte(body))
			require.NoError(t, err, body)
			require.Equal(t, c.want, event, body)
		}
	}
}

func TestWhatCannotBeReducedSaysWhy(t *testing.T) {
	for _, c := range []struct{ kind, contentType, body, want string }{
		{"star", "", "anything", "unused"},
		{"check_run", "", ofShop(`"check_run": {"name": "build", "conclusion": null}`), "unused"},
		{"status", "", ofShop(`"state": "pending"`), "unused"},
		{"push", "", "{", "not the JSON of that event"},
		{"push", "", "null", "does not say which"},
		{"installation", "", "{}", "does not say which"},
		{"pull_request", "", ofShop(`"pull_request": {}`), "does not say which"},
		{"pull_request", "", ofShop(`"pull_request": {"number": 1, "updated_at": "9999-12-31T23:59:59-01:00"}`), "out of range"},
		{"push", formType, ofShop(`"ref": "a"`), "no readable payload field"},
		{"push", "", ofShop(`"ref": "` + strings.Repeat("a", forge.MaxNameBytes+1) + `"`), "over 1024 bytes"},
	} {
		_, err := Webhook.Reduce(headerOf(c.kind, c.contentType), []byte(c.body))
		require.ErrorContains(t, err, c.want, c.body)
	}
}

func FuzzReduce(f *testing.F) {
	for _, c := range reductions {
		f.Add(c.want.Kind, c.payload)
	}
	f.Fuzz(func(t *testing.T, kind, body string) {
		event, err := Webhook.Reduce(headerOf(kind, "application/json"), []byte(body))
		fromForm, formErr := Webhook.Reduce(headerOf(kind, formType), []byte(asForm(body)))
		require.Equal(t, err == nil, formErr == nil)
		if _, rawErr := Webhook.Reduce(headerOf(kind, formType), []byte(body)); rawErr != nil {
			require.Less(t, len(rawErr.Error()), 1000)
		}
		if err != nil {
			require.Less(t, len(err.Error()), 1000)
			return
		}
		require.Equal(t, event, fromForm)
		require.NotEmpty(t, event.Host)
		require.NotEmpty(t, event.Account)
		stored, err := json.Marshal(event)
		require.NoError(t, err)
		require.Less(t, len(stored), 64<<10)
	})
}
