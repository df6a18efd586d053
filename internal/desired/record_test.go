package desired

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
)

var storedIDs = map[fact.RepoID]string{
	"42":                                   `42`,
	"3f2504e0-4f89-11d3-9a0c-0305e82c3301": `"3f2504e0-4f89-11d3-9a0c-0305e82c3301"`,
}

func pullOf(id fact.RepoID) Pull {
	access := fact.Access{API: "https://git.test", Namespace: "argocd", TokenSecret: "git", TokenKey: "token"}
	return Pull{Repo: fact.NewRepo(access, "acme", "shop").Shared(), RepoID: id, Number: 7, Head: "abc", Digest: "d"}
}

const storedPull = `{
	"repo": {
		"api": "https://git.test", "namespace": "argocd", "tokenSecret": "git", "tokenKey": "token",
		"owner": "acme", "name": "shop"
	},
	"repoID": %[1]s, "number": 7, "head": "abc", "digest": "d"
}`

func requireStoredAs[T Record | Summary](t *testing.T, value T, stored string) {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	require.JSONEq(t, stored, string(encoded))

	var decoded T
	require.NoError(t, json.Unmarshal([]byte(stored), &decoded))
	require.Equal(t, value, decoded)
}

func TestStoredRecord(t *testing.T) {
	for id, storedID := range storedIDs {
		requireStoredAs(t, Record{
			Key: Key{Target: "east", Name: "shop-7"}, State: Apply, Application: []byte(`{"spec":{}}`), Row: "r",
			Origin: Origin{
				Listed: []Listed{{Host: "git.test", Org: "acme", Name: "shop", RepoID: id}},
				Pull:   pullOf(id), Repo: "https://git.test/acme/shop", File: "app.yaml", Commit: "def",
			},
			Cause: Cause{Delivery: "d1", Received: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Replay: true},
		}, fmt.Sprintf(`{
			"target": "east", "name": "shop-7", "state": "desired", "application": {"spec":{}}, "row": "r",
			"origin": {
				"listed": [{"host": "git.test", "org": "acme", "name": "shop", "repoID": %[1]s}],
				"pull": `+storedPull+`, "repo": "https://git.test/acme/shop", "file": "app.yaml", "commit": "def"
			},
			"cause": {"delivery": "d1", "received": "2026-01-02T03:04:05Z", "replay": true}
		}`, storedID))
	}
}

func TestStoredSummary(t *testing.T) {
	requireStoredAs(t, Summary{Revision: "r"}, `{"revision": "r", "count": 0, "known": false}`)
	for id, storedID := range storedIDs {
		requireStoredAs(t, Summary{
			Revision: "r", Refused: true, Refreshed: true, Count: 1, Known: true, Unknown: 2, Waiting: 3,
			Problems:     []Problem{{Reason: "Failed", Message: "private", Pull: pullOf(id), Public: "public"}},
			ProblemCount: 4, Warnings: []string{"w"},
		}, fmt.Sprintf(`{
			"revision": "r", "refused": true, "refreshed": true, "count": 1, "known": true, "unknown": 2, "waiting": 3,
			"problems": [{"reason": "Failed", "message": "private", "pull": `+storedPull+`, "public": "public"}],
			"problemCount": 4, "warnings": ["w"]
		}`, storedID))
	}
}

func TestStates(t *testing.T) {
	for state, c := range map[State]struct {
		stored string
		wanted bool
	}{
		Apply:    {"desired", true},
		Keep:     {"keep", true},
		Closed:   {"removed-pull", false},
		Unlisted: {"removed-unlisted", false},
		Removed:  {"removed", false},
		"":       {"", false},
	} {
		requireStoredAs(t, Record{Key: Key{Name: "a"}, State: state}, fmt.Sprintf(`{"name": "a", "state": %q}`, c.stored))
		require.Equal(t, c.wanted, state.Wanted(), state)
	}
}

func TestOnlyAFirstDeliveryIsLive(t *testing.T) {
	require.True(t, Cause{Delivery: "d1"}.Live())
	require.False(t, Cause{Delivery: "d1", Replay: true}.Live())
	require.False(t, Cause{}.Live())
}
