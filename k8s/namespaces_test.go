package k8s

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/metrics"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/queue"
)

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *logBuffer) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

// has reports whether one line has both a namespace and some words.
func (l *logBuffer) has(namespace, words string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for line := range strings.Lines(l.text.String()) {
		if strings.Contains(line, `"namespace":"`+namespace) && strings.Contains(line, words) {
			return true
		}
	}
	return false
}

// teams is an installation that serves its own namespace and a team's, under rights that can be taken away.
type teams struct {
	own, team *harness
	net       network
	log       logBuffer
	store     *inputs.Store
	stop      func()
}

func newTeams(t *testing.T) *teams {
	t.Parallel()
	kube := kubetest.Shared(t)
	q, err := queue.Open(t.Context(), queue.Options{DataDir: t.TempDir()})
	require.NoError(t, err)
	t.Cleanup(q.Close)
	withSet := func() *harness {
		h := &harness{T: t, kube: kube, namespace: kube.Namespace(t), queue: q, server: argo.LocalServer}
		h.inputs = inputs.NewStore(h.namespace, false)
		h.cluster, err = Connect(kube.Config, Namespaces{Own: h.namespace}, zerolog.Nop())
		require.NoError(t, err)
		return h.addSet("set", "")
	}
	s := &teams{own: withSet(), team: withSet(), stop: func() {}}
	t.Cleanup(func() { s.stop() })
	grant(t, kube, s.own.namespace, s.own.namespace, `"*"`)
	s.grantTeam()
	return s
}

func (s *teams) grantTeam()  { grant(s.own.T, s.own.kube, s.own.namespace, s.team.namespace, `"*"`) }
func (s *teams) revokeTeam() { revoke(s.own.T, s.own.kube, s.own.namespace, s.team.namespace) }

// addTarget names the same API server, in which the team's namespace is listed first.
func (s *teams) addTarget(kubeconfigPath string) {
	kubeconfig, err := os.ReadFile(kubeconfigPath)
	require.NoError(s.own, err)
	s.own.kube.Apply(s.own, s.own.namespace, fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: east, labels: {%s: east}},
  stringData: {kubeconfig: %q, namespaces: "%s, %s"}}`, argo.TargetAnnotation, kubeconfig, s.team.namespace, s.own.namespace))
}

func (s *teams) start() {
	s.stop()
	h := s.own
	namespaces := Namespaces{Own: h.namespace, Also: []string{s.team.namespace}}
	cluster, store := watched(h.T, s.net.to(restricted(h.T, h.kube, h.namespace)), namespaces, zerolog.New(&s.log))
	ctx, cancel := context.WithCancel(h.Context())
	apps, err := cluster.Applications()
	require.NoError(h, err)
	sets, err := cluster.Sets(ctx)
	require.NoError(h, err)
	config := WriterConfig{
		Inputs: store, Applications: apps, Sets: sets, Metrics: metrics.New(nil), Settings: plan.Settings{BrakeCount: 20, BrakePercent: 50},
	}
	var running sync.WaitGroup
	running.Go(func() { _ = RunWriter(ctx, config, h.queue) })
	s.store, s.stop = store, func() { cancel(); running.Wait() }
}

func (h *harness) awaitPath(name, path string) {
	h.Helper()
	h.await(name+" at "+path, func() bool { return h.paths()[name] == path })
}

func TestANamespaceThatCannotBeReadStopsNoOtherAndLosesNothing(t *testing.T) {
	for _, when := range []string{"at a start", "later"} {
		t.Run(when, func(t *testing.T) {
			s := newTeams(t)
			own, team := s.own, s.team
			s.addTarget(own.kube.Kubeconfig) // the target would allow a deletion
			s.start()
			team.store(map[string]any{"near": "a", "far@east": "a", "doomed@east": "a"})
			for _, name := range []string{"near", "far", "doomed"} {
				team.awaitPath(name, "a")
			}

			s.revokeTeam()
			if when == "later" {
				s.net.endWatches()
				own.await("the refusal", func() bool { return !s.store.KnowsSets(team.namespace) })
				require.NotNil(t, s.store.Set(team.namespace, "set"))
			} else {
				s.start()
				_, err := s.store.FetchSecret(team.namespace, "token")
				require.ErrorContains(t, err, "forbidden", "unknown is not absent")
			}
			require.True(t, s.log.has(team.namespace, "cannot watch this namespace"))
			before := team.kube.Counts(t, team.namespace)
			team.store(map[string]any{"far@east": "b", "doomed@east": desired.Removed})
			for _, path := range []string{"a", "b"} {
				own.store(map[string]any{"shop": path})
				own.awaitPath("shop", path)
			}
			require.Equal(t, before, team.kube.Counts(t, team.namespace))

			s.grantTeam()
			team.awaitPath("far", "b")
			team.awaitPath("doomed", "")
			team.store(map[string]any{"near": "b"})
			team.awaitPath("near", "b")
			require.Equal(t, 1, team.kube.Counts(t, team.namespace).Deletions)
			require.True(t, s.log.has(team.namespace, "watching again"))
		})
	}
}

func TestANamespaceThatATargetRefusesStopsNoOther(t *testing.T) {
	s := newTeams(t)
	own, team := s.own, s.team
	account := own.kube.Namespace(t)
	own.kube.Apply(t, own.namespace, `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: east},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: deltaset}, subjects: [{kind: ServiceAccount, name: deltaset, namespace: `+account+`}]}`)
	s.addTarget(own.kube.KubeconfigFor(t, account, "deltaset"))
	s.start()
	team.store(map[string]any{"far@east": "a"})
	own.store(map[string]any{"far@east": "a"})
	own.awaitPath("far", "a")
	team.await("its status to say why", func() bool {
		team.load()
		return strings.Contains(team.set().Condition(argo.ErrorOccurred).Message, "in the target east cannot be read")
	})
}

func TestATargetWithTwoSecretsGetsNoWrite(t *testing.T) {
	s := newTeams(t)
	own := s.own
	s.addTarget(own.kube.Kubeconfig)
	kubeconfig, err := os.ReadFile(own.kube.Kubeconfig)
	require.NoError(t, err)
	own.kube.Apply(t, own.namespace, fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: stray, labels: {%s: east}},
  stringData: {kubeconfig: %q, namespaces: %s}}`, argo.TargetAnnotation, kubeconfig, own.namespace))
	s.start()
	own.store(map[string]any{"far@east": "a"})
	own.await("its status to say why", func() bool {
		own.load()
		return strings.Contains(own.set().Condition(argo.ErrorOccurred).Message, "2 Secrets have the label")
	})
	require.Nil(t, own.app("far"))

	require.NoError(t, own.kube.Resource(t, own.namespace, "Secret").Delete(t.Context(), "stray", metav1.DeleteOptions{}))
	own.awaitPath("far", "a")
}

func TestArgosOwnNamespaceIsRequired(t *testing.T) {
	s := newTeams(t)
	own, team := s.own.namespace, s.team.namespace
	cluster, err := Connect(restricted(t, s.own.kube, own), Namespaces{Own: own, Also: []string{team}}, zerolog.New(&s.log))
	require.NoError(t, err)
	s.revokeTeam()
	store := inputs.NewStore(own, false)
	require.NoError(t, cluster.Load(t.Context(), store))
	require.Len(t, store.Sets(), 1)
	require.False(t, store.KnowsSets(team))

	revoke(t, s.own.kube, own, own)
	require.ErrorContains(t, cluster.Load(t.Context(), store), "forbidden")
	store = inputs.NewStore(own, false)
	setsAtReturn := make(chan int)
	t.Cleanup(cluster.Wait)
	go func() { _ = cluster.Watch(t.Context(), store, false); setsAtReturn <- len(store.Sets()) }()
	await(t, "the refusals", func() bool {
		return !store.KnowsSets(team) && s.log.has(own, `"applicationsets"`) && s.log.has(own, `"secrets"`) &&
			s.log.has(own, `"configmaps"`) && s.log.has(own, `"appprojects"`)
	})
	grant(t, s.own.kube, own, own, `"*"`)
	require.Equal(t, 1, <-setsAtReturn)
}
