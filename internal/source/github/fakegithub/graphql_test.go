package fakegithub_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	fake "github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

const bulkQuery = `query Bulk($ids: [ID!]!, $path0: String!, $pulls: Boolean! = true, $first: Int = 20) {
  rateLimit { cost }
  nodes(ids: $ids) { ... on Repository {
    id nameWithOwner isEmpty
    defaultBranchRef { name target { oid ... on Commit { path0: file(path: $path0) { type } dir: file(path: "deploy") { type } } } }
    pullRequests(states: OPEN, first: $first) @include(if: $pulls) { totalCount nodes {
      number title url isDraft updatedAt headRefName headRefOid baseRefName isCrossRepository
      headRepository { nameWithOwner } author { __typename login }
      labels(first: 20) { totalCount nodes { name } } } } } }
}`

func bulk(ids ...string) fake.Query {
	return fake.Query{Text: bulkQuery, Variables: map[string]any{"ids": ids, "path0": "deploy/app.yaml"}}
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send takes a path below https://api.github.com, or a whole URL. Either reaches only the stand-in.
func send(t *testing.T, s *fake.Server, token, method, path string, body any, etag string) reply {
	t.Helper()
	data, err := json.Marshal(body)
	require.NoError(t, err)
	if strings.HasPrefix(path, "/") {
		path = "https://api.github.com" + path
	}
	request, err := http.NewRequestWithContext(t.Context(), method, path, bytes.NewReader(data))
	require.NoError(t, err)
	request.Close = true
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("If-None-Match", etag)
	response, err := s.Transport().RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	data, err = io.ReadAll(response.Body)
	require.NoError(t, err)
	return reply{response.StatusCode, response.Header, string(data)}
}

func get(t *testing.T, s *fake.Server, token, path string) reply {
	t.Helper()
	return send(t, s, token, http.MethodGet, path, nil, "")
}

func ask(t *testing.T, s *fake.Server, query fake.Query) reply {
	t.Helper()
	return send(t, s, fake.Token, http.MethodPost, "/graphql", query, "")
}

// at returns the JSON at a path such as "data.nodes.0.id", where "*" is each item of a list.
func (r reply) at(t *testing.T, path string) string {
	t.Helper()
	var walk func(value any, steps []string) any
	walk = func(value any, steps []string) any {
		if len(steps) == 0 {
			return value
		}
		list, isList := value.([]any)
		if !isList {
			require.Contains(t, value, steps[0], r.body)
			return walk(value.(map[string]any)[steps[0]], steps[1:])
		}
		found := []any{}
		for i, item := range list {
			if steps[0] == fmt.Sprint(i) {
				return walk(item, steps[1:])
			} else if steps[0] == "*" {
				found = append(found, walk(item, steps[1:]))
			}
		}
		return found
	}
	var value any
	require.NoError(t, json.Unmarshal([]byte(r.body), &value))
	data, err := json.Marshal(walk(value, strings.Split(path, ".")))
	require.NoError(t, err)
	return string(data)
}

// withRepos returns a server and the node ids that its list gives, in order of name.
func withRepos(t *testing.T, repos map[string]fake.Repo, options ...fake.Option) (s *fake.Server, ids []string) {
	s = start(t, append(options, fake.WithHost("github.com"))...)
	for name, repo := range repos {
		s.Set("acme/"+name, repo)
	}
	require.NoError(t, json.Unmarshal([]byte(get(t, s, fake.Token, "/orgs/acme/repos").at(t, "*.node_id")), &ids))
	s.ResetRequests()
	return s, ids
}

func TestGraphQLAnswer(t *testing.T) {
	repo := shop()
	repo.Pulls = map[int]fake.Pull{1: {}, 2: {Draft: true, Fork: true, Labels: []string{"a", "b"}}}
	s, ids := withRepos(t, map[string]fake.Repo{"shop": repo})
	s.Edit("acme/shop", func(r *fake.Repo) { delete(r.Pulls, 1) })
	s.SetUpdatedAt("acme/shop", 2, time.Date(2026, 1, 2, 3, 4, 5, 6, time.UTC))

	require.JSONEq(t, fmt.Sprintf(`{"data": {"rateLimit": {"cost": 1}, "nodes": [{
		"id": %q, "nameWithOwner": "acme/shop", "isEmpty": false,
		"defaultBranchRef": {"name": "main", "target": {"oid": %q, "path0": {"type": "blob"}, "dir": {"type": "tree"}}},
		"pullRequests": {"totalCount": 1, "nodes": [{
			"number": 2, "title": "Change 2", "url": "https://github.com/acme/shop/pull/2", "isDraft": true,
			"updatedAt": "2026-01-02T03:04:05Z", "headRefName": "change-2", "headRefOid": %q, "baseRefName": "main",
			"isCrossRepository": true, "headRepository": {"nameWithOwner": "dev/shop"}, "author": {"__typename": "User", "login": "dev"},
			"labels": {"totalCount": 2, "nodes": [{"name": "b"}, {"name": "a"}]}}]}}]}}`,
		ids[0], s.BranchHead("acme/shop", "main"), s.Head("acme/shop", 2)), ask(t, s, bulk(ids...)).body)
	require.Equal(t, []fake.Query{{Text: bulkQuery, Variables: map[string]any{"ids": []any{ids[0]}, "path0": "deploy/app.yaml"}}}, s.Queries())

	s.Rename("acme/shop", "acme/store")
	query := bulk(ids...)
	query.Variables["pulls"] = false
	answer := ask(t, s, query)
	require.Equal(t, `"acme/store"`, answer.at(t, "data.nodes.0.nameWithOwner"))
	require.NotContains(t, answer.body, "pullRequests")

	require.Equal(t, 401, send(t, s, "", http.MethodPost, "/graphql", query, "").status)
	require.Equal(t, 404, send(t, s, fake.Token, http.MethodPost, s.API()+"/graphql", query, "").status)
	require.Equal(t, `[null]`, send(t, s, fake.Token, http.MethodPost, s.GraphQL(), query, "").at(t, "data.nodes"), "it is on another host")
}

func TestGraphQLTraps(t *testing.T) {
	s, ids := withRepos(t, map[string]fake.Repo{
		"a-empty": {}, "b-unreadable": {Unreadable: true},
		"c-odd": {Branches: map[string]fake.Files{"main": {"deploy": ""}}, Pulls: map[int]fake.Pull{
			1: {Author: "dependabot[bot]"}, 2: {Author: fake.Copilot}, 3: {Author: fake.Ghost, Fork: true, ForkDeleted: true}, 4: {},
		}},
	})
	query := bulk(ids...)
	query.Variables["first"] = 3
	answer := ask(t, s, query)
	for path, want := range map[string]string{
		"errors.*.type":                                       `["NOT_FOUND", "NOT_FOUND"]`,
		"errors.*.path":                                       `[["nodes", 1], ["nodes", 2, "defaultBranchRef", "target", "path0"]]`,
		"data.nodes.0.isEmpty":                                `true`,
		"data.nodes.0.defaultBranchRef":                       `null`,
		"data.nodes.0.pullRequests":                           `{"totalCount": 0, "nodes": []}`,
		"data.nodes.1":                                        `null`,
		"data.nodes.2.defaultBranchRef.target.path0":          `null`,
		"data.nodes.2.pullRequests.totalCount":                `4`,
		"data.nodes.2.pullRequests.nodes.*.author":            `[{"__typename": "Bot", "login": "dependabot"}, {"__typename": "Bot", "login": "copilot-swe-agent"}, null]`,
		"data.nodes.2.pullRequests.nodes.2.headRepository":    `null`,
		"data.nodes.2.pullRequests.nodes.2.isCrossRepository": `true`,
	} {
		require.JSONEq(t, want, answer.at(t, path), path)
	}
	rest := get(t, s, fake.Token, "/repos/acme/c-odd/pulls?direction=asc")
	require.Equal(t, `["dependabot[bot]","Copilot","ghost","dev"]`, rest.at(t, "*.user.login"))
	require.Equal(t, `["Bot","Bot","User","User"]`, rest.at(t, "*.user.type"))
	require.Equal(t, `null`, rest.at(t, "2.head.repo"))
}

func TestInvalidQueryGetsNoData(t *testing.T) {
	s, _ := withRepos(t, nil)
	const repository = `{ nodes(ids: []) { ... on Repository { %s } } }`
	for text, want := range map[string]string{
		fmt.Sprintf(repository, `nope`):                                          `"extensions":{"code":"undefinedField"}`,
		fmt.Sprintf(repository, `nope @include(if: false)`):                      `"extensions":{"code":"undefinedField"}`,
		fmt.Sprintf(repository, `defaultBranchRef { target { file { type } } }`): `"extensions":{"code":"undefinedField"}`,
		fmt.Sprintf(repository, `defaultBranchRef`):                              `selectionMismatch`,
		fmt.Sprintf(repository, `id(nope: 1)`):                                   `argumentNotAccepted`,
		fmt.Sprintf(repository, `id @nope`):                                      `undefinedDirective`,
		fmt.Sprintf(repository, `pullRequests { nodes { number } }`):             `MISSING_PAGINATION_BOUNDARIES`,
		fmt.Sprintf(repository, `pullRequests(first: 101) { totalCount }`):       `EXCESSIVE_PAGINATION`,
		`{ nodes(ids: [` + strings.Repeat(`"a" `, 101) + `]) { id } }`:           `ARGUMENT_LIMIT`,
		`{ nodes(ids: []) { ... on Nope { id } } }`:                              `undefinedType`,
		`{ ...nope }`:       `useAndDefineFragment`,
		`mutation { nope }`: `notServed`,
		`{`:                 `parseError`,
		bulkQuery:           `invalidVariable`,
	} {
		answer := ask(t, s, fake.Query{Text: text})
		require.Equal(t, 200, answer.status, text)
		require.Contains(t, answer.body, want, text)
		require.NotContains(t, answer.body, `"data"`, text)
	}
	require.Zero(t, s.Counts().Points)
}

func TestGraphQLLimits(t *testing.T) {
	s, ids := withRepos(t, map[string]fake.Repo{"shop": shop()})
	query := bulk(slices.Repeat(ids, 25)...)

	s.SetLimits(fake.Limits{Points: 6, Calls: 1})
	answer := ask(t, s, query)
	require.Equal(t, `5`, answer.at(t, "data.rateLimit.cost"))
	require.Equal(t, "graphql 6 5 1", answer.quota())
	query.Variables["pulls"] = false
	require.Equal(t, "graphql 6 6 0", ask(t, s, query).quota())
	answer = ask(t, s, query)
	require.Equal(t, 200, answer.status)
	require.Equal(t, `["RATE_LIMITED"]`, answer.at(t, "errors.*.type"))
	require.Equal(t, 200, get(t, s, fake.Token, "/user").status, "REST has a quota of its own")
	require.Equal(t, fake.Counts{Billed: 1, Queries: 2, Points: 6, Refused: 1}, s.Counts())

	s.SetLimits(fake.Limits{ReposPerQuery: 24, NullEvery: 10})
	answer = ask(t, s, query)
	require.Equal(t, 502, answer.status)
	require.Equal(t, `null`, answer.at(t, "data"))
	answer = ask(t, s, bulk(slices.Repeat(ids, 24)...))
	require.Equal(t, `[["nodes",9],["nodes",19]]`, answer.at(t, "errors.*.path"))
	require.Equal(t, `"RESOURCE_LIMITS_EXCEEDED"`, answer.at(t, "errors.0.type"))
	require.Equal(t, `null`, answer.at(t, "data.nodes.9"))

	s.SetLimits(fake.Limits{NoGraphQL: true})
	require.Equal(t, 404, ask(t, s, query).status)
}

func TestHeldQueryIsStaleAndCountsAsConcurrent(t *testing.T) {
	s, ids := withRepos(t, map[string]fake.Repo{"shop": shop()})
	s.SetLimits(fake.Limits{Concurrent: 1})
	held, release := s.HoldQuery()
	answered := make(chan reply, 1)
	go func() {
		defer close(answered)
		answered <- ask(t, s, bulk(ids...))
	}()
	<-held
	s.Edit("acme/shop", func(r *fake.Repo) { clear(r.Pulls) })
	refused := get(t, s, fake.Token, "/user")
	require.Equal(t, 403, refused.status)
	require.Equal(t, "60", refused.header.Get("Retry-After"))
	require.Equal(t, 200, get(t, s, fake.FineGrainedToken, "/user").status)
	require.Empty(t, answered)

	release()
	require.Equal(t, `2`, (<-answered).at(t, "data.nodes.0.pullRequests.totalCount"))
	require.Equal(t, `0`, ask(t, s, bulk(ids...)).at(t, "data.nodes.0.pullRequests.totalCount"))
}
