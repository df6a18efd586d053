package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func TestDryRunWritesNothing(t *testing.T) {
	s := newInstallation(t)
	s.pushFiles("version: v0", "doomed")
	s.applyFleet()
	process := s.serve()
	s.waitApps("base", "doomed")
	s.waitCondition("fleet", argo.ResourcesUpToDate, "")
	process.Stop(t)
	s.annotate(argo.KindSet, "fleet", argo.RefreshAnnotation, new("true"))
	counts, version := s.counts(), s.liveSet("fleet").ResourceVersion

	process = s.serve("--dry-run", "--enable-leader-election")
	s.deliver(s.pushFiles("version: v1", "base"))
	s.deliver(s.pushFiles("", "doomed"))
	s.applyServices()
	for _, action := range []string{"create", "update", "delete"} {
		process.WaitLog(t, "dry run: would "+action)
	}
	proctest.Eventually(t, func(c assert.TestingT) { assert.Equal(c, 4.0, process.Metric(t, "deltaset_dry_run_differences")) })
	process.Stop(t)
	require.Equal(t, counts, s.counts())
	require.Equal(t, version, s.liveSet("fleet").ResourceVersion)
	require.Empty(t, s.liveSet("services").Status.Conditions)
	require.Nil(t, s.kube.Get(t, s.namespace, "Lease", "deltaset-writer"))
}

func TestSetsInOtherNamespaces(t *testing.T) {
	s := newInstallation(t)
	team, stranger := s.kube.Namespace(t), s.kube.Namespace(t)
	s.kube.Patch(t, s.namespace, argo.KindProject, "default", "{spec: {sourceNamespaces: ['*']}}")
	for _, namespace := range []string{s.namespace, team, stranger} {
		s.kube.Apply(t, namespace, setManifest("fleet", s.fileGenerator(), fleetName, "{{.version}}", "namespace: "+s.namespace))
	}
	// The team has no Secret of this name, and must not get Argo CD's.
	s.kube.Apply(t, team, setManifest("services", s.repoGenerator(tokenRef), "{{.repository}}", "{{.sha}}", ""))
	teams := *s
	teams.namespace = team

	process := s.serve("--only-namespaces", team, "--allowed-scm-providers", s.github.API())
	teams.waitApps("base")
	teams.waitCondition("services", argo.ErrorOccurred, team+"/github")
	teams.refresh("fleet")
	process.Stop(t)
	require.Zero(t, s.counts())
	require.Empty(t, s.liveSet("fleet").Status.Conditions)

	s.serve("--applicationset-namespaces", team, "--allowed-scm-providers", s.github.API())
	s.deliver(s.pushFiles("version: v0", "new"))
	teams.waitApps("base", "new")
	s.waitApps("base", "new")
	require.Zero(t, s.kube.Counts(t, stranger))
}

func TestStatusEventsAndRefresh(t *testing.T) {
	s := newInstallation(t)
	s.pushFiles("version: v0", "doomed")
	s.applyFleet()
	s.serve()
	s.waitApps("base", "doomed")

	// No webhook tells of these.
	s.pushFiles("", "doomed")
	s.pushFiles("version: v1", "base", "new")
	s.refresh("fleet")
	require.Contains(t, s.kube.Applications(t, s.namespace), "new")
	s.waitFresh()

	s.kube.Patch(t, s.namespace, argo.KindApplication, "base", "{status: {sync: {status: Synced}, health: {status: Healthy}}}")
	proctest.Eventually(t, func(c assert.TestingT) {
		var listed []string
		for _, resource := range s.liveSet("fleet").Status.Resources {
			listed = append(listed, resource.Name+" "+resource.Status+" "+resource.Health.Status)
		}
		assert.Equal(c, []string{"base Synced Healthy", "new  "}, listed)

		events, err := s.kube.Resource(t, s.namespace, "Event").List(t.Context(), metav1.ListOptions{FieldSelector: "involvedObject.name=fleet"})
		require.NoError(t, err)
		var messages []any
		for _, event := range events.Items {
			messages = append(messages, event.Object["message"])
		}
		assert.Subset(c, messages, []any{`created Application "new"`, `updated Application "base"`, `Deleted Application "doomed"`})
	})
	require.Equal(t, "False", s.liveSet("fleet").Condition(argo.ErrorOccurred).Status)
}

func TestPushesAreForwarded(t *testing.T) {
	s := newInstallation(t)
	type relay struct{ signature, body string }
	relayed := make(chan relay, 10)
	argocd := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		relayed <- relay{r.Header.Get("X-Hub-Signature-256"), string(body)}
		<-t.Context().Done() // a server that hangs delays no answer
	}))
	t.Cleanup(argocd.Close)
	url := s.serve("--forward-url", argocd.URL).WebhookURL(t)

	status, err := s.pushFiles("version: unverified", "base")[0].Post(t.Context(), url, "another secret")
	require.NoError(t, err)
	require.Equal(t, http.StatusUnauthorized, status)
	push := s.pushFiles("version: v1", "base")
	s.deliver(push)
	sent, err := push[0].Request(t.Context(), url, webhookSecret)
	require.NoError(t, err)
	select {
	case got := <-relayed:
		require.Equal(t, relay{sent.Header.Get("X-Hub-Signature-256"), string(push[0].Body)}, got)
	case <-time.After(proctest.Patience):
		require.FailNow(t, "nothing was relayed")
	}
}
