//go:build shared

package ingest

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/deltaset/deltaset/queue"
)

// expected reads a payload untyped and, where it can, by other fields than reduce does.
func expected(t *testing.T, kind string, body []byte) queue.Event {
	var payload map[string]any
	require.NoError(t, kjson.Unmarshal(body, &payload))
	text := func(path string) string {
		value, _, _ := unstructured.NestedString(payload, strings.Split(path, ".")...)
		return value
	}
	event := queue.Event{Kind: kind, Action: text("action"), Host: "github.com", Account: text("installation.account.login")}
	if strings.HasPrefix(kind, "installation") {
		for _, change := range []string{"repositories_added", "repositories_removed"} {
			if repos, _, _ := unstructured.NestedSlice(payload, change); len(repos) == 1 {
				event.Repos = repos[0].(map[string]any)["full_name"].(string)
				event.Gone = change == "repositories_removed" || text("repository_selection") == "selected"
			}
		}
		return event
	}
	event.RepoID, _, _ = unstructured.NestedInt64(payload, "repository", "id")
	event.Repo = text("repository.full_name")
	event.Account, _, _ = strings.Cut(event.Repo, "/")
	switch kind {
	case "pull_request":
		event.Pull, event.Commit, event.Gone = int(payload["number"].(int64)), text("pull_request.head.sha"), text("pull_request.state") != "open"
		require.NoError(t, event.Updated.UnmarshalText([]byte(text("pull_request.updated_at"))))
	case "push":
		event.Ref, event.Commit, event.Gone = text("ref"), text("head_commit.id"), strings.Trim(text("after"), "0") == ""
		event.IsDefaultBranch = event.Ref == "refs/heads/"+text("repository.master_branch")
	case "create", "delete":
		event.Ref, event.Gone = map[string]string{"tag": "refs/tags/", "branch": "refs/heads/"}[text("ref_type")]+text("ref"), kind == "delete"
	}
	switch event.Action {
	case "renamed":
		event.FormerRepo = event.Account + "/" + text("changes.repository.name.from")
	case "transferred":
		event.FormerRepo = text("changes.owner.from.user.login") + text("changes.owner.from.organization.login") + "/" + text("repository.name")
	}
	if event.FormerRepo == event.Repo {
		event.FormerRepo = "" // one example renames a repository to its own name
	}
	return event
}

func TestGitHubsOwnExamplesAreReduced(t *testing.T) {
	files, err := filepath.Glob("../../shared/public/webhooks/*/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, files, "the build tag shared needs ../shared/public/webhooks beside the repository")
	q := openQueue(t, "")
	url := serve(t, Handler(configOf(q)))
	var want []queue.Event
	for _, file := range files {
		body, err := os.ReadFile(file)
		require.NoError(t, err)
		kind := filepath.Base(filepath.Dir(file))
		for form, h := range map[string]hook{"json": {body: string(body)}, "form": {body: asForm(string(body)), header: map[string]string{"Content-Type": formType}}} {
			h.id, h.kind = fmt.Sprint(kind, ":", filepath.Base(file), ":", form), kind
			if kind == "ping" {
				require.Equal(t, http.StatusOK, status(t, h.request(url)), h.id)
				continue
			}
			require.Equal(t, http.StatusAccepted, status(t, h.request(url)), h.id)
			event := expected(t, kind, body)
			event.Delivery = h.id
			want = append(want, event)
		}
	}
	got := stored(t, q)
	require.Len(t, got, len(want))
	for i, event := range got {
		event.Sequence, event.Received = 0, time.Time{}
		require.Equal(t, want[i], event)
	}
}
