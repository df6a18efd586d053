package fakegithub_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v4"
	"github.com/stretchr/testify/require"

	fake "github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/githubschema"
)

const (
	userDetails = "gravatar_id site_admin "
	repoDetails = "description disabled forks forks_count has_issues has_pages has_projects has_wiki homepage language license " +
		"open_issues open_issues_count size stargazers_count updated_at watchers watchers_count "
	pullDetails = "assignee author_association auto_merge body closed_at locked merge_commit_sha merged_at milestone node_id " +
		"archived_at archived_by color default description " // of its labels
)

// leftOut has the required fields, besides links, that nothing reads. They would make each answer several times larger.
var leftOut = map[string]string{
	"simple-user":            userDetails,
	"public-user":            userDetails + "bio blog company created_at email followers following hireable location name public_gists public_repos updated_at",
	"enterprise":             "created_at name slug updated_at", // the description asks them of an organisation too
	"integration":            "created_at description node_id owner updated_at",
	"installation":           "created_at single_file_name suspended_by updated_at",
	"hook-delivery-item":     "duration",
	"minimal-repository":     "description",
	"repository":             repoDetails + "has_downloads",
	"full-repository":        repoDetails + "has_discussions network_count subscribers_count",
	"short-branch":           "protected",
	"branch-with-protection": "protected protection",
	"commit":                 "author commit committer node_id parents",
	"content-directory":      "sha size",
	"content-file":           "sha size",
	"check-run":              "app check_suite completed_at external_id node_id output started_at",
	"pull-request-minimal":   "base repo",
	"combined-commit-status": "repository",
	"simple-commit-status":   "created_at description id node_id updated_at",
	"pull-request-simple":    pullDetails,
	"pull-request":           pullDetails + "additions comments commits deletions maintainer_can_modify mergeable mergeable_state merged merged_by review_comments",
	"diff-entry":             "additions changes deletions sha",
	"issue-comment":          "created_at node_id updated_at",
	"":                       "client_id client_secret", // of a manifest's conversion
}

func mayLack(schema, field string) bool {
	return strings.HasSuffix(field, "url") || field == "_links" || slices.Contains(strings.Fields(leftOut[schema]), field)
}

func appToken(t *testing.T, s *fake.Server) string {
	key, err := jwt.ParseRSAPrivateKeyFromPEM(s.AppKey())
	require.NoError(t, err)
	claims := jwt.RegisteredClaims{Issuer: strconv.Itoa(fake.AppID), ExpiresAt: jwt.NewNumericDate(time.Now().Add(9 * time.Minute))}
	token, err := jwt.NewWithClaims(jwt.SigningMethodRS256, claims).SignedString(key)
	require.NoError(t, err)
	return token
}

func manifestCode(t *testing.T, s *fake.Server) string {
	response, err := (&http.Client{Transport: s.Transport()}).PostForm(s.URL()+"/settings/apps/new", url.Values{"manifest": {`{"name": "app",
		"url": "https://example.com", "redirect_url": "https://example.com", "default_permissions": {"metadata": "read"}, "default_events": ["push"]}`}})
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.Request.URL.Query().Get("code")
}

// A deleted fork is not among the cases: GitHub sends a null head.repo, which its description does not allow.
func TestRESTAnswersFitGitHubsDescription(t *testing.T) {
	t.Parallel()
	repo := shop()
	repo.Topics, repo.Pulls[3] = []string{"web"}, fake.Pull{Fork: true, Author: "renovate[bot]", Labels: []string{"preview"}, Files: fake.Files{"a": ""}}
	repo.Pulls[4] = fake.Pull{FilesFail: true}
	s, _ := withRepos(t, map[string]fake.Repo{"shop": repo, "quiet": {PullsOff: true}})
	head := s.Head("acme/shop", 1)
	s.SetCheck("acme/shop", head, "build", "success")
	s.SetCheck("acme/shop", head, "test", "")
	s.Miss(s.SetStatus("acme/shop", head, "ci", "success")[0])
	s.Miss(s.AddToInstallation("acme/shop")[0])
	s.AddComment("acme/shop", 1, "dev", "hello")
	comment := fmt.Sprint(s.Comments("acme/shop", 1)[0].ID)
	app := appToken(t, s)

	const inRepo = "/repos/{owner}/{repo}"
	var covered []string
	for _, c := range []struct {
		token, operation, values string // the values fill in the operation's path, in order
		status                   int
	}{
		{app, "GET /app", "", 200},
		{app, "GET /app/installations", "", 200},
		{app, "POST /app/installations/{installation_id}/access_tokens", "7", 201},
		{app, "POST /app/installations/{installation_id}/access_tokens", "8", 404},
		{app, "GET /orgs/{org}/installation", "acme", 200},
		{app, "GET /users/{username}/installation", "acme", 200},
		{app, "GET /app/hook/config", "", 200},
		{app, "POST /app/hook/deliveries/{delivery_id}/attempts", "1", 202},
		{app, "GET /app/hook/deliveries", "", 200},
		{fake.Token, "GET /user", "", 200},
		{"wrong", "GET /user", "", 401},
		{fake.Token, "GET /orgs/{org}/repos", "acme", 200},
		{fake.Token, "GET " + inRepo, "acme shop", 200},
		{fake.Token, "GET " + inRepo, "acme quiet", 200},
		{fake.Token, "GET " + inRepo, "acme missing", 404},
		{fake.Token, "GET " + inRepo + "/branches", "acme shop", 200},
		{fake.Token, "GET " + inRepo + "/branches/{branch}", "acme shop main", 200},
		{fake.Token, "GET " + inRepo + "/branches/{branch}", "acme shop missing", 404},
		{fake.Token, "GET " + inRepo + "/contents/{path}", "acme shop deploy", 200},
		{fake.Token, "GET " + inRepo + "/contents/{path}", "acme shop deploy/app.yaml", 200},
		{fake.Token, "GET " + inRepo + "/contents/{path}", "acme shop missing", 404},
		{fake.Token, "GET " + inRepo + "/commits/{ref}/check-runs", "acme shop " + head, 200},
		{fake.Token, "GET " + inRepo + "/commits/{ref}/check-runs", "acme shop main", 200},
		{fake.Token, "GET " + inRepo + "/commits/{ref}/status", "acme shop " + head, 200},
		{fake.Token, "GET " + inRepo + "/commits/{ref}/status", "acme shop main", 200},
		{fake.Token, "GET " + inRepo + "/pulls", "acme shop", 200},
		{fake.Token, "POST " + inRepo + "/pulls", "acme shop", 201},
		{fake.Token, "POST " + inRepo + "/pulls", "acme shop", 422},
		{fake.Token, "GET " + inRepo + "/pulls/{pull_number}", "acme shop 1", 200},
		{fake.Token, "GET " + inRepo + "/pulls/{pull_number}", "acme shop 3", 200},
		{fake.Token, "GET " + inRepo + "/pulls/{pull_number}/files", "acme shop 2", 200},
		{fake.Token, "GET " + inRepo + "/pulls/{pull_number}/files", "acme shop 3", 200},
		{fake.Token, "GET " + inRepo + "/pulls/{pull_number}/files", "acme shop 4", 422},
		{newToken(t, s), "POST " + inRepo + "/issues/{issue_number}/comments", "acme shop 1", 201},
		{fake.Token, "PATCH " + inRepo + "/issues/comments/{comment_id}", "acme shop " + comment, 200},
		{fake.Token, "GET " + inRepo + "/issues/{issue_number}/comments", "acme shop 1", 200},
		{"", "POST /app-manifests/{code}/conversions", manifestCode(t, s), 201},
	} {
		method, path, _ := strings.Cut(c.operation, " ")
		for value := range strings.FieldsSeq(c.values) {
			path = path[:strings.Index(path, "{")] + value + path[strings.Index(path, "}")+1:]
		}
		answer := send(t, s, c.token, method, path, json.RawMessage(`{"body": "text", "title": "text", "head": "env/qa", "base": "main"}`), "")
		require.Equal(t, c.status, answer.status, path)
		if err := githubschema.CheckAnswer(githubschema.Answer{Operation: c.operation, Status: c.status, Body: []byte(answer.body)}, mayLack); err != nil {
			t.Errorf("%s %s:\n%v", method, path, err)
		}
		covered = append(covered, s.RouteOf(method, path))
	}
	require.Subset(t, append(covered, "/", "GET "+inRepo+"/contents"), s.Routes(), "each route needs a case")
}

func TestWrongAnswersDoNotFit(t *testing.T) {
	t.Parallel()
	check := func(status int, body string) error {
		return githubschema.CheckAnswer(githubschema.Answer{Operation: "POST /app/installations/{installation_id}/access_tokens", Status: status, Body: []byte(body)}, mayLack)
	}
	require.NoError(t, check(201, `{"token": "", "expires_at": ""}`))
	for want, err := range map[string]error{
		`"token" is missing`:       check(201, `{"expires_at": ""}`),
		`"made_up" is unsupported`: check(201, `{"token": "", "expires_at": "", "made_up": 1}`),
		`must be a string`:         check(201, `{"token": 1, "expires_at": ""}`),
		`not nullable`:             check(201, `{"token": null, "expires_at": ""}`),
		`allowed values`:           check(201, `{"token": "", "expires_at": "", "permissions": {"contents": "all"}}`),
		`no JSON with status 200`:  check(200, `{}`),
	} {
		require.ErrorContains(t, err, want)
	}
}

func TestGraphQLFitsGitHubsSchema(t *testing.T) {
	t.Parallel()
	query := bulk("id")
	query.Variables["first"] = 3
	query.Text = strings.Replace(query.Text, "cost", "cost limit remaining", 1)
	require.NoError(t, githubschema.CheckQuery(query.Text, query.Variables))
	s, _ := withRepos(t, nil)
	require.JSONEq(t, `{"cost": 1, "limit": 1000000, "remaining": 999999}`, ask(t, s, query).at(t, "data.rateLimit"))
}
