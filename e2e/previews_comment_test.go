package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func TestCommentFollowsAPullRequest(t *testing.T) {
	s := newInstallation(t)
	s.kube.Apply(t, s.namespace, setManifest("previews", s.pullGenerator("shop", tokenRef), "shop-{{.number}}",
		`{{if hasPrefix "Break" .title}}{{fail .title}}{{end}}{{.head_sha}}`,
		`annotations: {deltaset.io/url: '{{if hasPrefix "Link" .title}}{{.title}}{{else}}https://shop-{{.number}}.example.com{{end}}'}`))
	s.annotate(argo.KindSet, "previews", argo.ReportAnnotation, new("comment"))
	server := s.serve()
	says := func(text string) {
		t.Helper()
		head := fmt.Sprintf("<!-- deltaset:%s%%2Fpreviews -->\n**Previews** from the ApplicationSet `%[1]s/previews`\n\n", s.namespace)
		proctest.Eventually(t, func(c assert.TestingT) {
			if comments := s.github.Comments("acme/shop", 1); assert.Len(c, comments, 1) {
				assert.Equal(c, head+text, comments[0].Body)
			}
		})
	}
	table := func(status, link string) string {
		return fmt.Sprintf("| Application | Commit | Sync | Health | Link |\n|---|---|---|---|---|\n| `shop-1` | `%.7s` | %s | %s |", s.github.Head("acme/shop", 1), status, link)
	}
	const (
		link    = "[`shop-1.example.com`](https://shop-1.example.com)"
		healthy = "`Synced` | `Healthy`"
		hostile = " ` | @acme/all <img src=x> --> [x](https://example.com) {{.number}} #2"
	)
	s.deliver(s.putShopPull(1, fakegithub.Pull{Title: "Search" + hostile}))
	says(table("– | –", link))
	first := s.github.Comments("acme/shop", 1)[0].ID
	s.kube.Patch(t, s.namespace, argo.KindApplication, "shop-1", "status: {sync: {status: Synced}, health: {status: Healthy}}")
	says(table(healthy, link))
	s.deliver(s.putShopPull(1, fakegithub.Pull{Title: "Break" + hostile}))
	says("These errors keep previews from being created or updated:\n\n    spec.template.spec.source could not be rendered\n\n" + table(healthy, link))

	server.Kill()
	s.loseQueue()
	s.serve()
	s.deliver(s.putShopPull(1, fakegithub.Pull{Title: "Link" + hostile, Rev: 1}))
	says(table(healthy, "`Link"+strings.NewReplacer("`", "'", "|", "¦").Replace(hostile)+"`"))
	s.deliver(s.closePull("shop", 1))
	says("Removed: this pull request was closed, or no longer passes the set's filters.")
	require.Equal(t, first, s.github.Comments("acme/shop", 1)[0].ID)
}
