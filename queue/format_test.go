package queue

import (
	"context"
	"encoding/json"
	"flag"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/history"
)

var writeFixture = flag.String("write-fixture", "", "write a data directory of the present format to this new folder")

// The history of a fixture must not expire.
const fixtureHistory = 200 * 365 * 24 * time.Hour

// dirContent is all that a data directory holds. Every field of every stored type is set somewhere.
type dirContent struct {
	Events   []Event
	Outcomes []Outcome
	Records  []desired.Record
	Summary  desired.Summary
}

func contentOfFormat1() dirContent {
	at := time.Date(2026, 1, 31, 14, 0, 0, 0, time.UTC)
	access := fact.Access{API: "https://ghe.example.com/api/v3", Namespace: "argocd", TokenSecret: "github", TokenKey: "token", AppSecret: "app"}
	pull := desired.Pull{Repo: fact.NewRepo(access, "acme", "shop").Shared(), RepoID: "7", Number: 12, Head: "c0ffee", Digest: "d1"}
	return dirContent{
		Events: []Event{
			{Sequence: 1, Delivery: "a", Received: at, Kind: "pull_request", Action: "closed", Host: "ghe.example.com", Account: "acme", Repo: "acme/shop", RepoID: 7, Pull: 12, Commit: "c0ffee", Gone: true, Updated: at},
			{Sequence: 2, Delivery: "b", Received: at, ReplayOf: "z", Kind: "push", Host: "github.com", Repo: "acme/fleet", Ref: "refs/heads/main", IsDefaultBranch: true},
			{Sequence: 3, Delivery: "c", Received: at, Kind: "status", Host: "github.com", Repo: "acme/shop", Check: "build", Passed: true},
			{Sequence: 4, Delivery: "d", Received: at, Kind: "repository", Action: "deleted", Host: "github.com", Repo: "acme/wiki", FormerRepo: "acme/docs", RepoID: 8},
		},
		Outcomes: []Outcome{{Delivery: "a", Set: "argocd/previews", Application: "shop-12", Result: Failed, Detail: "refused"}},
		Records: []desired.Record{
			{
				Key: desired.Key{Target: "europe", Name: "shop-12"}, State: desired.Apply, Application: json.RawMessage(`{"metadata":{"name":"shop-12"}}`), Row: "matrix[0]",
				Origin: desired.Origin{Listed: []desired.Listed{{Host: "github.com", Org: "acme", Name: "shop", RepoID: "7"}}, Pull: pull, Repo: "https://github.com/acme/fleet", File: "a.yaml", Commit: "c0ffee"},
				Cause:  desired.Cause{Delivery: "a", Received: at, Replay: true},
			},
			{Key: desired.Key{Name: "kept"}, State: desired.Keep},
			{Key: desired.Key{Name: "closed"}, State: desired.Closed},
			{Key: desired.Key{Name: "unlisted"}, State: desired.Unlisted},
			{Key: desired.Key{Name: "removed"}, State: desired.Removed},
		},
		Summary: desired.Summary{
			Revision: "r1", Refused: true, Refreshed: true, Count: 2, Known: true, Unknown: 1, Waiting: 1, ProblemCount: 1, Warnings: []string{"look"},
			Problems: []desired.Problem{{Reason: "RenderTemplateParamsError", Message: "broken", Pull: pull, Public: "failed"}},
		},
	}
}

func (content dirContent) write(t *testing.T, dir string) {
	require.NoDirExists(t, dir, "a committed fixture is never written again")
	q, err := Open(t.Context(), Options{DataDir: dir, HistoryAge: fixtureHistory})
	require.NoError(t, err)
	defer q.Close()
	for _, event := range content.Events {
		_, err := q.Publish(t.Context(), event)
		require.NoError(t, err)
	}
	q.Report(content.Outcomes[0])
	claim, _, err := q.Claim(t.Context(), "set", context.Context.Err)
	require.NoError(t, err)
	require.NoError(t, claim.Store(t.Context(), content.Records, &content.Summary))
}

func TestDataDirectoryOfFormat1OpensWhole(t *testing.T) {
	want := contentOfFormat1()
	if *writeFixture != "" {
		want.write(t, *writeFixture)
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/format-1")))
	q, err := Open(t.Context(), Options{DataDir: dir, HistoryAge: fixtureHistory})
	require.NoError(t, err)
	defer q.Close()

	var got dirContent
	require.NoError(t, q.Events(t.Context(), time.Time{}, false, func(event Event) { got.Events = append(got.Events, event) }))
	require.NoError(t, q.Outcomes(t.Context(), time.Time{}, false, func(outcome Outcome) { got.Outcomes = append(got.Outcomes, outcome) }))
	ctx, caughtUp := context.WithCancel(t.Context())
	defer caughtUp()
	require.ErrorIs(t, q.Follow(ctx, func(u Update) {
		if u.Summary != nil {
			got.Summary = *u.Summary
		}
	}, caughtUp), context.Canceled)
	claim, records, err := q.Claim(t.Context(), "set", context.Context.Err)
	require.NoError(t, err)
	got.Records = records
	require.Equal(t, want, got)
	require.Empty(t, allHistory(t, q, history.Query{}, 10))

	// A record must still take the place of the stored one of its name.
	require.NoError(t, claim.Store(t.Context(), want.Records[:1], nil))
	records, err = q.Records(t.Context(), "set")
	require.NoError(t, err)
	require.ElementsMatch(t, want.Records, records)
}
