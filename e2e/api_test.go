package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func TestListsArePagedAndBadParametersNamed(t *testing.T) {
	s := &site{installation: newInstallation(t)}
	var names []string
	for i := range 12 {
		names = append(names, fmt.Sprint("app-", i))
	}
	s.pushFiles("version: v1", names...)
	s.applyFleet()
	s.applySet("mirror", s.fileGenerator(), "mirror-"+fleetName, "v1")
	s.address = s.serve("--shards=2", "--deletion-delay=1h").PageURL(t)
	s.waitAnswer("status", "fleet   13", "mirror  13")
	s.waitAnswer("history base", "created")
	s.deliver(s.pushFiles("", "base"))
	s.waitAnswer("explain base", "--deletion-delay has not passed")
	s.waitAnswer("explain mirror-base", "--deletion-delay has not passed")
	rowsOf := func(path string) (found []string) {
		for cursor := "0"; cursor != ""; {
			var page inspect.Rows
			require.NoError(t, json.Unmarshal([]byte(s.get(path+"&limit=5&cursor="+cursor)), &page))
			require.LessOrEqual(t, len(page.Rows), 5)
			for _, row := range page.Rows {
				found = append(found, row.Name)
			}
			cursor = page.Next
		}
		return found
	}
	require.Equal(t, names, rowsOf("/api/v1/sets/NS/fleet/rows?"))
	require.Equal(t, []string{"app-1", "app-10", "app-11"}, rowsOf("/api/v1/sets/NS/fleet/rows?filter=APP-1"))
	require.Equal(t, []string{"base"}, rowsOf("/api/v1/sets/NS/fleet/rows?show=leaving"))
	listed := strings.Join(names, " ")
	require.Equal(t, listed+" "+strings.ReplaceAll(listed, "app-", "mirror-app-")+" base mirror-base", strings.Join(rowsOf("/api/v1/explain?subject=ops/fleet"), " "))
	require.Regexp(t, `^\{"sets":\[\{"name":"[^"]+/fleet"[^{]*\}\],"total":2,.*"next":"1"`, s.get("/api/v1/status?limit=1"))

	for path, want := range map[string]string{
		"status?limit=1001": "400 .*limit must be from 1 to 1000", "status?cursor=-1": "400 .*cursor", "history?cursor=x": "400 .*cursor",
		"history?since=today": "400 .*since must be a time", "events?first=x": "400 .*first must be", "explain": "400 .*subject must be",
		"sets/a/b/rows?show=all": "400 .*show must be", "sets/a/b/rows": `404 .*no set "a/b"`, "events/lost": `404 .*no delivery "lost"`, "other": "404 ",
	} {
		response, err := http.Get(s.address + "/api/v1/" + path)
		require.NoError(t, err)
		var answer struct{ Error string }
		require.NoError(t, json.NewDecoder(response.Body).Decode(&answer))
		require.NoError(t, response.Body.Close())
		require.Regexp(t, want, fmt.Sprint(response.StatusCode, " ", answer.Error))
	}
}

func TestADirectoryOfFormat1HasAnEmptyHistory(t *testing.T) {
	s := newInstallation(t)
	s.queue[1] = filepath.Join(t.TempDir(), "data")
	require.NoError(t, os.CopyFS(s.queue[1], os.DirFS("../queue/testdata/format-1")))
	require.JSONEq(t, `{"entries": []}`, proctest.Output(t, append([]string{"history", "-o", "json"}, s.queue...)...))
	before := s.events()
	require.Len(t, before, 4)
	s.serve("--history-age=876000h")
	require.Empty(t, askJSON[inspect.History](s, "history").Entries)
	s.applyFleet()
	s.waitAnswer("history", "created base")
	proctest.Eventually(t, func(c assert.TestingT) { assert.Len(c, s.events(), len(before)) })
}
