package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// applyPolicy gives an Application, such as shop-1, for each pull request of acme/shop that a policy lets through.
func (s *installation) applyPolicy(policy string) {
	s.applySet("previews", s.pullGenerator("shop", tokenRef), "shop-{{.number}}", "{{.head_sha}}")
	s.annotate(argo.KindSet, "previews", argo.PullRequestsAnnotation, &policy)
}

func (s *installation) putShopPull(number int, pull fakegithub.Pull) []fakegithub.Delivery {
	return s.github.Edit("acme/shop", func(r *fakegithub.Repo) { r.Pulls[number] = pull })
}

func TestPolicyKeysFollowWebhooks(t *testing.T) {
	s := newInstallation(t)
	s.applyPolicy("{drafts: skip, forks: skip, excludeLabels: [stale], excludeAuthors: ['dependabot[bot]'], limit: 2}")
	s.pushPull("shop", 1)
	s.serve()
	s.waitApps("shop-1")
	for key, dropped := range map[string]fakegithub.Pull{
		"drafts": {Draft: true}, "forks": {Fork: true}, "excludeLabels": {Labels: []string{"Stale"}}, "excludeAuthors": {Author: "dependabot[bot]"},
	} {
		t.Log(key)
		s.deliver(s.putShopPull(2, fakegithub.Pull{}))
		s.waitApps("shop-1", "shop-2")
		s.deliver(s.putShopPull(2, dropped))
		s.waitApps("shop-1")
	}

	s.deliver(s.pushPull("shop", 3))
	s.waitApps("shop-1", "shop-3")
	s.deliver(s.pushPull("shop", 4))
	s.deliver(s.pushPull("shop", 3))
	s.waitPreviewAt("shop-3", s.github.Head("acme/shop", 3))
	s.waitApps("shop-1", "shop-3")
	s.deliver(s.closePull("shop", 1))
	s.waitApps("shop-3", "shop-4")

	s.github.ResetRequests()
	s.deliver(s.pushPull("shop", 4))
	s.waitPreviewAt("shop-4", s.github.Head("acme/shop", 4))
	require.Equal(t, 1, s.github.Counts().Total(), "%+v", s.github.Requests())

	s.annotate(argo.KindSet, "previews", argo.PullRequestsAnnotation, new("limits: 1"))
	s.waitCondition("previews", argo.ErrorOccurred, `unknown key "limits"`)
	s.waitApps("shop-3", "shop-4")
}

func TestPolicyPaths(t *testing.T) {
	s := newInstallation(t)
	s.github.Edit("acme/shop", func(r *fakegithub.Repo) { r.Branches["main"]["services/mail/old.go"] = "package main" })
	s.applySet("previews", "{matrix: {generators: [{list: {elements: [{service: cart}, {service: mail}]}}, "+s.pullGenerator("shop", tokenRef)+"]}}",
		"{{.service}}-{{.number}}", "{{.head_sha}}")
	s.annotate(argo.KindSet, "previews", argo.PullRequestsAnnotation, new("paths: ['services/{{.service}}/**']"))
	s.putShopPull(1, fakegithub.Pull{Files: fakegithub.Files{"services/cart/a/b.go": "package a"}})
	s.serve()
	s.waitApps("cart-1")
	s.deliver(s.putShopPull(1, fakegithub.Pull{Renamed: map[string]string{"attic/old.go": "services/mail/old.go"}}))
	s.waitApps("mail-1")
	s.deliver(s.putShopPull(1, fakegithub.Pull{Files: fakegithub.Files{"README.md": "new"}}))
	s.waitApps()
}

func TestPolicyIdleFor(t *testing.T) {
	s := newInstallation(t)
	s.applyPolicy("idleFor: 1h")
	s.pushPull("shop", 1)
	s.pushPull("shop", 2)
	s.serve()
	s.waitApps("shop-1", "shop-2")
	// It has a few seconds left when it is read. From then on, only the clock moves.
	s.github.SetUpdatedAt("acme/shop", 2, time.Now().Add(4*time.Second-time.Hour))
	s.refresh("previews")
	s.waitApps("shop-1")
	s.deliver(s.pushPull("shop", 2))
	s.waitApps("shop-1", "shop-2")
}

func (s *installation) waitPreviewAt(name, commit string) {
	s.Helper()
	proctest.Eventually(s, func(c assert.TestingT) {
		if app := s.kube.Get(s, s.namespace, argo.KindApplication, name); assert.NotNil(c, app, name) {
			revision, _, _ := unstructured.NestedString(app.Object, "spec", "source", "targetRevision")
			assert.Equal(c, commit, revision)
		}
	})
}

func TestPolicyWaitForCheck(t *testing.T) {
	s := newInstallation(t)
	s.applyPolicy("waitForCheck: build")
	s.pushPull("shop", 1)
	server, built := s.serve(), s.github.Head("acme/shop", 1)
	s.refresh("previews")
	s.waitApps()
	s.deliver(s.github.SetCheck("acme/shop", built, "build", "success"))
	s.waitPreviewAt("shop-1", built)

	before := s.counts()
	stays := func(why string) {
		t.Helper()
		s.refresh("previews")
		require.Equal(t, before, s.counts(), why)
	}
	s.deliver(s.pushPull("shop", 1))
	next := s.github.Head("acme/shop", 1)
	s.deliver(s.github.SetCheck("acme/shop", next, "lint", "success"))
	require.Equal(t, http.StatusOK, s.post(server.WebhookURL(t), s.github.SetStatus("acme/shop", next, "build", "pending")[0]), "only a result is stored")
	s.deliver(s.github.SetStatus("acme/shop", next, "build", "failure"))
	stays("before the check passes")

	server.Kill()
	server = s.serve()
	stays("after a restart")
	s.kube.Patch(t, s.namespace, argo.KindApplication, "shop-1", "{spec: {source: {targetRevision: by-hand}}}")
	s.waitPreviewAt("shop-1", built) // so the restart has kept the commit, and has not just left the Application alone
	before = s.counts()

	server.Kill()
	s.loseQueue()
	s.serve()
	stays("after a lost queue")
	s.deliver(s.github.SetStatus("acme/shop", next, "build", "success"))
	s.waitPreviewAt("shop-1", next)
	s.deliver(s.closePull("shop", 1))
	s.waitApps()
}
