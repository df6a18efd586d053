package github

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/githubschema"
)

var deployable = map[string]fakegithub.Files{"main": {"deploy/a.yaml": ""}}

// keysOf adds a repository, and returns the keys of its branch, of a path that is there, of one that is not, and of its pull requests.
func (f *fixture) keysOf(name string, spec fakegithub.Repo) []fact.Key {
	f.Set("acme/"+name, spec)
	repo := fact.NewRepo(fact.Access{API: f.API(), Namespace: "argocd"}, "acme", name)
	keys := []fact.Key{fact.Branches{Repo: repo, Default: "main"}}
	if len(spec.Branches) > 0 {
		head := f.BranchHead("acme/"+name, "main")
		keys = append(keys, fact.Path{Repo: repo, Commit: head, Path: "deploy"}, fact.Path{Repo: repo, Commit: head, Path: `no "such" $path`})
	}
	return append(keys, fact.Pulls{Repo: repo})
}

func (f *fixture) manyKeys(repos int) (keys []fact.Key) {
	for i := range repos {
		keys = append(keys, f.keysOf(fmt.Sprint("svc", i), fakegithub.Repo{Branches: deployable, Pulls: map[int]fakegithub.Pull{1: {}}})...)
	}
	return keys
}

// inBulk asks for keys all at once, checks the queries against GitHub's schema, and returns the values that they gave.
func (f *fixture) inBulk(pool *Pool, keys []fact.Key) map[fact.Key]fact.Value {
	bulk := f.own(pool).bulk
	bulk.mu.Lock()
	bulk.running = true // so that no query leaves before all reads wait
	bulk.mu.Unlock()
	values, ended := make([]fact.Value, len(keys)), make(chan struct{}, len(keys))
	var reads sync.WaitGroup
	for i, key := range keys {
		reads.Go(func() {
			values[i] = pool.Reader(key).ReadInBulk(source.WithTurn(f.t.Context(), source.Turn{Priority: source.Initial}), nil)
			ended <- struct{}{}
		})
	}
	for waiting := 0; waiting+len(ended) < len(keys); bulk.mu.Unlock() {
		bulk.mu.Lock()
		waiting = len(bulk.waiting)
	}
	bulk.run()
	reads.Wait()
	for _, query := range f.Queries() {
		require.NoError(f.t, githubschema.CheckQuery(query.Text, query.Variables))
	}
	answered := map[fact.Key]fact.Value{}
	for i, value := range values {
		if value != nil {
			answered[keys[i]] = value
		}
	}
	return answered
}

func (f *fixture) requireAsOverREST(pool *Pool, answered map[fact.Key]fact.Value) {
	for key, value := range answered {
		want := must(pool.Reader(key).Read(source.WithTurn(f.t.Context(), source.Turn{Priority: source.Live}), nil, nil))
		if pulls, isPulls := want.(fact.PullList); isPulls {
			for i, pull := range pulls.Open {
				pulls.Open[i] = new(pull.WithSortedLabels())
			}
		}
		require.Equal(f.t, want, value, key)
	}
}

func TestABulkReadGivesWhatRESTGivesOrNothing(t *testing.T) {
	f := newFixture(t)
	many, labels := map[int]fakegithub.Pull{}, []string{}
	for n := range labelsPerPull + 1 {
		many[n+1], labels = fakegithub.Pull{}, append(labels, fmt.Sprint("label-", n))
	}
	var keys, leftToREST []fact.Key
	for name, pulls := range map[string]map[int]fakegithub.Pull{
		"Plain":       {2: {Title: "é \"rate limit\"", Draft: true}, 1: {Labels: []string{"b", "c", "a"}}},
		"forks":       {1: {Fork: true}, 2: {Fork: true, ForkDeleted: true}},
		"bots":        {1: {Author: "dependabot[bot]"}, 2: {Author: fakegithub.Copilot}, 3: {Author: "dependabot[bot]"}},
		"none":        nil,
		"rest-ghost":  {1: {Author: fakegithub.Ghost}},
		"rest-pulls":  many,
		"rest-labels": {1: {Labels: labels}},
	} {
		keys = append(keys, f.keysOf(name, fakegithub.Repo{Branches: deployable, Pulls: pulls})...)
		if strings.HasPrefix(name, "rest-") {
			leftToREST = append(leftToREST, keys[len(keys)-1])
		}
	}
	keys = append(keys, f.keysOf("empty", fakegithub.Repo{})...)
	keys = append(keys, f.keysOf("mirror", fakegithub.Repo{Branches: deployable, PullsOff: true})...)
	unreadable, renamed := f.keysOf("fork", fakegithub.Repo{Branches: deployable, Unreadable: true}), f.keysOf("old", fakegithub.Repo{Branches: deployable})
	f.Rename("acme/old", "acme/new")
	outdated := f.keysOf("moved", fakegithub.Repo{Branches: deployable})[:3]
	f.Edit("acme/moved", func(r *fakegithub.Repo) { r.DefaultBranch, r.Branches["trunk"] = "trunk", fakegithub.Files{"b": ""} })
	for _, more := range [][]fact.Key{unreadable, renamed, outdated} {
		keys, leftToREST = append(keys, more...), append(leftToREST, more...)
	}

	pool := f.pool()
	answered := f.inBulk(pool, keys)
	require.Equal(t, fakegithub.Counts{Queries: 1, Points: 1, Billed: 2}, f.Counts(), "one call for each bot")
	for _, key := range leftToREST {
		require.NotContains(t, answered, key)
	}
	require.Len(t, answered, len(keys)-len(leftToREST))
	f.requireAsOverREST(pool, answered)
	require.NotContains(t, f.Queries()[0].Text, "such", "a path is a variable")
}

func TestQueriesShrinkOrStopAsTheHostRequires(t *testing.T) {
	t.Parallel()
	const repos, keysEach = 30, 4
	for name, c := range map[string]struct {
		limits            fakegithub.Limits
		answered, queries int
	}{
		"no limits":           {fakegithub.Limits{}, 30, 2},
		"timeouts":            {fakegithub.Limits{ReposPerQuery: 8}, 30, 2 + 5},
		"nothing but those":   {fakegithub.Limits{ReposPerQuery: 1}, 0, 4},
		"null repositories":   {fakegithub.Limits{NullEvery: 10}, 28, 2},
		"no GraphQL":          {fakegithub.Limits{NoGraphQL: true}, 0, 1},
		"the last few points": {fakegithub.Limits{Points: 3}, 25, 1},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.SetLimits(c.limits)
			pool := f.pool()
			answered := f.inBulk(pool, f.manyKeys(repos))
			require.Len(t, answered, c.answered*keysEach)
			require.Len(t, f.Queries(), c.queries)
			f.requireAsOverREST(pool, answered)
		})
	}
}

// rewriteAnswers replaces a pattern in what GraphQL answers.
func (f *fixture) rewriteAnswers(pattern, replacement string) {
	f.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		answer := httptest.NewRecorder()
		f.Answer(answer, r)
		_, _ = w.Write(regexp.MustCompile(pattern).ReplaceAll(answer.Body.Bytes(), []byte(replacement)))
		return true
	})
}

func TestAnOddBulkAnswerIsNeverAnAbsence(t *testing.T) {
	f := newFixture(t)
	keys := f.manyKeys(2)
	for _, c := range [][2]string{
		{`(?s).+`, ``}, {`(?s).+`, `<html>`}, {`(?s).+`, `{}`}, {`(?s).+`, `{"data": {}}`}, {`(?s).+`, `{"data": {"repo0": null, "repo1": {}}}`},
		{`"nodes":\[\{"author.*?\}\],"totalCount":1`, `"nodes":[],"totalCount":1`},
		{`"nodes":\[\{"author.*?\}\],"totalCount":1`, `"nodes":[null],"totalCount":1`},
		{`"nodes":\[\{"author.*?\}\],"totalCount":1`, `"nodes":null`},
		{`"defaultBranchRef":.*?\}\},`, `"defaultBranchRef":null,`},
		{`\{"type":"tree"\}`, `null`},
		{`"NOT_FOUND"`, `"FORBIDDEN"`},
		{`"errors":\[`, `"errors":[{"message":"Something went wrong"},`},
	} {
		f.rewriteAnswers(c[0], c[1])
		pool := f.pool()
		answered := f.inBulk(pool, keys)
		require.Less(t, len(answered), len(keys), c)
		f.Intercept(nil)
		f.requireAsOverREST(pool, answered)
	}
}

func TestAHostWithAnOlderSchemaIsAskedWithoutTheNewestField(t *testing.T) {
	f := newFixture(t)
	keys := f.manyKeys(2)
	f.rewriteAnswers(`(?s).*hasPullRequestsEnabled.*`, `{"errors": [{"message": "no such field", "locations": [{"line": 1}]}]}`)
	require.Len(t, f.inBulk(f.pool(), keys), len(keys))
	require.Len(t, f.Queries(), 2)
}

func TestAQueryThatANewTokenIsRefusedIsSentAgain(t *testing.T) {
	f := newFixture(t)
	f.useApp()
	keys := f.manyKeys(2)
	var refused atomic.Bool
	f.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, "/graphql") || refused.Swap(true) {
			return false
		}
		w.WriteHeader(http.StatusForbidden)
		return true
	})
	require.Len(t, f.inBulk(f.pool(), keys), len(keys))
}

func TestALimitInAQuerysAnswerStopsRESTOnlyIfItIsSecondary(t *testing.T) {
	f := newFixture(t)
	keys, pool := f.manyKeys(2), f.pool()
	f.SetLimits(fakegithub.Limits{Points: 1})
	require.Len(t, f.inBulk(f.pool(), keys), len(keys))
	require.Empty(t, f.inBulk(pool, keys))
	require.NoError(t, f.read(f.own(pool), source.Initial))

	pool = f.pool()
	f.answerWith(http.StatusOK, `{"errors": [{"message": "You have exceeded a secondary rate limit"}]}`)
	require.Empty(t, f.inBulk(pool, keys))
	f.Intercept(nil)
	require.ErrorAs(t, f.read(f.own(pool), source.Live), new(*source.LimitError))
}

func TestQuotaMetricsAreByCredentialAndResource(t *testing.T) {
	f := newFixture(t)
	f.SetLimits(fakegithub.Limits{Calls: 100, Points: 50})
	pool, m := f.pool(), f.options.Metrics
	f.inBulk(pool, f.manyKeys(reposPerQuery))
	require.NoError(t, f.read(f.own(pool), source.Live))
	for resource, want := range map[string][3]float64{"core": {100, 99, 1}, "graphql": {50, 47, 3}} {
		labels := []string{"GITHUB_TOKEN", resource}
		require.Equal(t, want, [3]float64{
			testutil.ToFloat64(m.RateLimit.WithLabelValues(labels...)), testutil.ToFloat64(m.RateLimitRemaining.WithLabelValues(labels...)),
			testutil.ToFloat64(m.RateLimitSpent.WithLabelValues(labels...)),
		})
	}
	require.InDelta(t, 99, testutil.ToFloat64(m.GitHubQuota.WithLabelValues("GITHUB_TOKEN")), 0)
}
