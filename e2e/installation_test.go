package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

const webhookSecret = "the-webhook-secret-of-this-installation"

// An installation is Argo CD's namespace, a GitHub and a queue.
type installation struct {
	*testing.T
	kube      *kubetest.Cluster
	namespace string
	github    *fakegithub.Server
	queue     []string // the flags that name it
	// receivers take the webhooks. The first is the process that serve started last.
	receivers []*proctest.Process
	sets      map[string]string
}

// newInstallation makes the test parallel.
func newInstallation(t *testing.T) *installation {
	t.Parallel()
	return setUp(t)
}

// setUp returns an installation whose GitHub has acme/shop, acme/cart and ops/fleet, with no pull requests.
func setUp(t *testing.T) *installation {
	github, err := fakegithub.New()
	require.NoError(t, err)
	t.Cleanup(github.Close)
	s := &installation{T: t, kube: kubetest.Shared(t), github: github, queue: []string{"--data-dir", t.TempDir()}, sets: map[string]string{}}
	s.namespace = s.kube.Namespace(t)
	s.putSecret(s.namespace, argo.MainSecret, "webhook.github.secret", webhookSecret)
	s.putSecret(s.namespace, "github", "token", fakegithub.Token)
	s.addRepo("acme/shop")
	s.addRepo("acme/cart")
	github.Set("ops/fleet", fakegithub.Repo{Branches: map[string]fakegithub.Files{"main": {"apps/base.yaml": "version: v0"}}})
	return s
}

func (s *installation) putSecret(namespace, name, key, value string) {
	s.kube.Apply(s, namespace, fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {%s: %q}}", name, key, value))
}

func (s *installation) args(command string, flags ...string) []string {
	return slices.Concat([]string{command, "--kubeconfig", s.kube.Kubeconfig, "--namespace", s.namespace}, flags)
}

// stage starts a command on the installation's queue, and waits until it is ready.
func (s *installation) stage(command string, flags ...string) *proctest.Process {
	s.Helper()
	return proctest.Start(s, s.args(command, slices.Concat(s.queue, flags)...)...)
}

func (s *installation) serve(flags ...string) *proctest.Process {
	s.Helper()
	s.receivers = []*proctest.Process{s.stage("serve", flags...)}
	return s.receivers[0]
}

func (s *installation) loseQueue() { s.queue = []string{"--data-dir", s.TempDir()} }

func (s *installation) approve(set string) {
	s.Helper()
	require.Contains(s, proctest.Output(s, s.args("approve", set, "--yes")...), "deletions approved")
}

// post returns the status of the answer, or 0 if there was none.
func (s *installation) post(url string, delivery fakegithub.Delivery) int {
	status, _ := delivery.Post(s.Context(), url, webhookSecret)
	return status
}

func (s *installation) deliver(deliveries []fakegithub.Delivery) {
	s.Helper()
	require.NotEmpty(s, deliveries)
	for _, delivery := range deliveries {
		require.Equal(s, http.StatusAccepted, s.post(s.receivers[0].WebhookURL(s), delivery), delivery.Event)
	}
}

type storedEvent struct {
	Delivery, ReplayOf string
	Outcomes           []struct{ Application, Result string }
}

func (s *installation) events(flags ...string) (events []storedEvent) {
	s.Helper()
	for line := range strings.Lines(proctest.Output(s, slices.Concat([]string{"events", "-o", "json"}, s.queue, flags)...)) {
		var event storedEvent
		require.NoError(s, json.Unmarshal([]byte(line), &event))
		events = append(events, event)
	}
	return events
}

func (s *installation) requireStored(accepted []string) {
	s.Helper()
	var stored []string
	for _, event := range s.events() {
		stored = append(stored, event.Delivery)
	}
	require.NotEmpty(s, accepted)
	require.Subset(s, stored, accepted, "an accepted delivery is not in the queue")
}

func (s *installation) counts() kubetest.Counts { return s.kube.Counts(s, s.namespace) }

func (s *installation) waitApps(names ...string) {
	s.Helper()
	waitAppsIn(s.T, s.kube, s.namespace, names...)
}

func waitAppsIn(t *testing.T, kube *kubetest.Cluster, namespace string, names ...string) {
	t.Helper()
	slices.Sort(names)
	proctest.Eventually(t, func(c assert.TestingT) {
		assert.Equal(c, names, slices.Sorted(maps.Keys(kube.Applications(t, namespace))))
	})
}

// waitFresh waits until the Applications are those that `deltaset render` gives.
func (s *installation) waitFresh() {
	s.Helper()
	sets := strings.Join(slices.Collect(maps.Values(s.sets)), "\n---\n")
	result := proctest.Command{Args: s.args("render", "-o", "json", "-"), Stdin: sets}.Run(s)
	require.Zero(s, result.Status, result.Stderr)
	var rendered unstructured.UnstructuredList
	require.NoError(s, rendered.UnmarshalJSON([]byte(result.Stdout)))
	require.NotEmpty(s, rendered.Items)
	fresh := map[string]any{}
	for _, app := range rendered.Items {
		fresh[app.GetName()] = app.Object["spec"]
	}
	proctest.Eventually(s, func(c assert.TestingT) {
		live := map[string]any{}
		for name, app := range s.kube.Applications(s, s.namespace) {
			live[name] = app.Object["spec"]
		}
		assert.Equal(c, fresh, live)
	})
}

func (s *installation) liveSet(name string) *argo.Set {
	s.Helper()
	encoded, err := s.kube.Get(s, s.namespace, argo.KindSet, name).MarshalJSON()
	require.NoError(s, err)
	set, err := argo.DecodeSet(encoded)
	require.NoError(s, err)
	return set
}

// waitCondition waits until a set's condition is true and its message has some words.
func (s *installation) waitCondition(set, kind, words string) {
	s.Helper()
	proctest.Eventually(s, func(c assert.TestingT) {
		live := s.liveSet(set)
		assert.Equal(c, "True", live.Condition(kind).Status, "%s in %+v", kind, live.Status.Conditions)
		assert.Contains(c, live.Condition(kind).Message, words)
	})
}

// annotate sets an annotation, or removes it if the value is nil.
func (s *installation) annotate(kind, name, key string, value *string) {
	s.Helper()
	encoded, _ := json.Marshal(value)
	s.kube.Patch(s, s.namespace, kind, name, fmt.Sprintf(`{"metadata": {"annotations": {%q: %s}}}`, key, encoded))
}

// refresh waits until a set has read everything again and written what came of it.
func (s *installation) refresh(set string) {
	s.Helper()
	s.annotate(argo.KindSet, set, argo.RefreshAnnotation, new("true"))
	proctest.Eventually(s, func(c assert.TestingT) {
		assert.NotContains(c, s.liveSet(set).Annotations, argo.RefreshAnnotation)
	})
}
