package cases_test

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/cases"
)

func start(t *testing.T) *fakegithub.Server {
	t.Helper()
	server, err := fakegithub.New()
	require.NoError(t, err)
	t.Cleanup(server.Close)
	return server
}

// Every commit id that Argo CD saw must be one that the stand-in has announced by then.
func TestCommitIDsMatchTheRecordings(t *testing.T) {
	commitID, checked := regexp.MustCompile(`\b[0-9a-f]{40}\b`), 0
	for _, c := range cases.All() {
		t.Run(c.Name, func(t *testing.T) {
			require.Len(t, c.Want, len(c.Steps)+1)
			player, err := cases.Play(start(t), cases.Case{})
			require.NoError(t, err)
			var announced []string
			for i, step := range append([]cases.Step{{GitHub: c.GitHub}}, c.Steps...) {
				sent, err := player.Step(step)
				require.NoError(t, err)
				for _, d := range sent {
					announced = append(announced, commitID.FindAllString(string(d.Body), -1)...)
				}
				recorded, err := json.Marshal(c.Want[i].Applications)
				require.NoError(t, err)
				for _, id := range commitID.FindAllString(string(recorded), -1) {
					require.Contains(t, announced, id, "step %d", i)
					checked++
				}
			}
		})
	}
	require.NotZero(t, checked)
}

func TestRepositoryIDsFollowTheOrderOfNames(t *testing.T) {
	server, empty := start(t), json.RawMessage("{}")
	_, err := cases.Play(server, cases.Case{GitHub: cases.Patch{"acme/b": empty, "acme/a": empty}})
	require.NoError(t, err)
	require.Equal(t, []int64{1, 2}, []int64{server.ID("github.com/acme/a"), server.ID("github.com/acme/b")})
}

func TestStandingHoldsTheAppKey(t *testing.T) {
	server := start(t)
	objects := cases.Standing(server)
	require.Subset(t, objects[len(objects)-1]["stringData"], map[string]any{"githubAppID": "42", "githubAppPrivateKey": string(server.AppKey())})
}
