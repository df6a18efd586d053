package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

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
		head := fmt.Sprintf("^<!-- deltaset:%s%%2Fpreviews --><!-- \\w{16} -->\n\\*\\*Previews\\*\\* from the ApplicationSet `%[1]s/previews`\n\n", s.namespace)
		proctest.Eventually(t, func(c assert.TestingT) {
			if comments := s.github.Comments("acme/shop", 1); assert.Len(c, comments, 1) {
				assert.Regexp(c, head+regexp.QuoteMeta(text)+"$", comments[0].Body)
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

// waitComment waits until a pull request of acme/shop has one comment, which has some words.
func (s *installation) waitComment(number int, words ...string) {
	s.Helper()
	proctest.Eventually(s, func(c assert.TestingT) {
		if comments := s.github.Comments("acme/shop", number); assert.Len(c, comments, 1) {
			for _, word := range words {
				assert.Contains(c, comments[0].Body, word)
			}
		}
	})
}

func TestCommentSaysWhyThereIsNoPreview(t *testing.T) {
	s := newInstallation(t)
	s.applyPolicy("{drafts: skip, paths: [deploy], limit: 1, waitForCheck: build}")
	s.annotate(argo.KindSet, "previews", argo.ReportAnnotation, new("comment"))
	concerned, other := fakegithub.Files{"deploy/app.yaml": "new"}, fakegithub.Files{"README.md": "new"}
	s.putShopPull(8, fakegithub.Pull{Draft: true, Files: concerned})
	s.github.SetUpdatedAt("acme/shop", 8, time.Now().AddDate(0, -1, 0))
	s.putShopPull(1, fakegithub.Pull{Files: other})
	s.putShopPull(2, fakegithub.Pull{Draft: true, Files: other})
	s.putShopPull(9, fakegithub.Pull{Files: other})
	s.serve()
	s.deliver(s.putShopPull(3, fakegithub.Pull{Draft: true, Files: concerned}))
	s.waitComment(3, "No preview", "drafts: it is a draft", "Mark it as ready for review")

	s.deliver(s.putShopPull(3, fakegithub.Pull{Files: concerned}))
	first := s.github.Head("acme/shop", 3)
	s.waitComment(3, fmt.Sprintf("`%.7s` is deployed once the check `build` has passed", first))
	s.deliver(s.github.SetCheck("acme/shop", first, "build", "failure"))
	s.waitComment(3, fmt.Sprintf("The check `build` has failed on `%.7s`", first))
	s.waitAnswer("explain acme/shop#3", "waiting", first+", whose check has failed")
	s.deliver(s.github.SetCheck("acme/shop", first, "build", "success"))
	s.waitApps("shop-3")
	s.deliver(s.putShopPull(3, fakegithub.Pull{Files: concerned, Rev: 1}))
	second := s.github.Head("acme/shop", 3)
	s.deliver(s.github.SetStatus("acme/shop", second, "build", "error"))
	s.waitComment(3, fmt.Sprintf("| `shop-3` | `%.7s` |", first), fmt.Sprintf("has failed on `%.7s`", second))

	s.deliver(s.putShopPull(4, fakegithub.Pull{Files: concerned}))
	s.waitComment(4, "limit: 1 older pull requests have a preview", "when an older pull request gives up")
	s.deliver(s.putShopPull(3, fakegithub.Pull{Draft: true, Files: concerned, Rev: 1}))
	s.waitComment(3, "No preview", "it is a draft")
	s.waitComment(4, "is deployed once the check")

	s.annotate(argo.KindSet, "previews", argo.ReportAnnotation, nil)
	s.waitComment(3, "no longer reports here")
	s.annotate(argo.KindSet, "previews", argo.ReportAnnotation, new("comment"))
	s.waitComment(3, "it is a draft")
	s.waitComment(4, "is deployed once the check")
	s.kube.Delete(t, s.namespace, argo.KindSet, "previews")
	s.waitComment(3, "was deleted")
	s.waitComment(4, "was deleted")
	for _, uncommented := range []int{1, 2, 8, 9} {
		require.Empty(t, s.github.Comments("acme/shop", uncommented), uncommented)
	}
}

func TestCommentShowsTheErrorOfARowThatNeverRendered(t *testing.T) {
	s := newInstallation(t)
	later := fmt.Sprintf(`{matrix: {generators: [%s, {list: {elementsYaml: '{{if eq .number "2"}}{{fail "%s"}}{{end}}[{}]'}}]}}`,
		s.pullGenerator("shop", tokenRef), webhookSecret)
	s.applySet("previews", later, "shop-{{.number}}", `{{if eq .number "1"}}{{fail "`+webhookSecret+`"}}{{end}}`)
	s.annotate(argo.KindSet, "previews", argo.ReportAnnotation, new("comment"))
	s.serve()
	s.deliver(slices.Concat(s.pushPull("shop", 1), s.pushPull("shop", 2), s.pushPull("shop", 3)))
	s.waitComment(1, "spec.template.spec.source could not be rendered")
	s.waitComment(2, "a generator failed")
	s.waitComment(3, "| `shop-3` |")
	s.annotate(argo.KindSet, "previews", argo.PullRequestsAnnotation, new("limits: 1"))
	s.waitComment(3, "the ApplicationSet cannot be evaluated", "| `shop-3` |")
	require.NotContains(t, fmt.Sprint(s.github.Comments("acme/shop", 1), s.github.Comments("acme/shop", 2)), webhookSecret)
}

func TestCommentOutlivesAChangeFromTokenToApp(t *testing.T) {
	s := newInstallation(t)
	s.applyPolicy("drafts: skip")
	s.annotate(argo.KindSet, "previews", argo.ReportAnnotation, new("comment"))
	s.pushPull("shop", 1)
	s.serveAsApp()
	s.waitComment(1, "| `shop-1` |")
	require.False(t, s.github.Comments("acme/shop", 1)[0].ViaApp)
	s.applySet("previews", s.pullGenerator("shop", ""), "shop-{{.number}}", "{{.head_sha}}")
	s.deliver(slices.Concat(s.pushPull("shop", 2), s.pushPull("shop", 1)))
	s.waitComment(2, "| `shop-2` |")
	s.deliver(slices.Concat(s.pushPull("shop", 3), s.pushPull("shop", 1)))
	s.waitComment(3, "| `shop-3` |")
	require.True(t, s.github.Comments("acme/shop", 3)[0].ViaApp)
	s.waitComment(1, fmt.Sprintf("`%.7s`", s.github.Head("acme/shop", 1)))
}
