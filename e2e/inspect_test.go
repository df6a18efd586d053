package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/inspect"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// ask runs a command against the API of the first receiver.
func (s *installation) ask(args ...string) proctest.Result {
	s.Helper()
	return proctest.Run(s, append(args, "--web-url", s.receivers[0].PageURL(s))...)
}

func askJSON[T any](s *installation, args ...string) (answer T) {
	s.Helper()
	result := s.ask(append(args, "-o", "json")...)
	require.NoError(s, json.Unmarshal([]byte(result.Stdout), &answer), result.Stderr)
	return answer
}

// waitAnswer waits until a command prints some words in order, and returns its exit status.
func (s *installation) waitAnswer(command string, words ...string) (status int) {
	s.Helper()
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	proctest.Eventually(s, func(c assert.TestingT) {
		result := s.ask(strings.Fields(command)...)
		status = result.Status
		assert.Regexp(c, "(?s)"+strings.Join(words, ".*"), result.Stdout, result.Stderr)
	})
	return status
}

// live gives an installation a past, and returns what the commands then say, less what differs between any two runs.
func (s *installation) live(start func(flags ...string)) (answers map[string]string) {
	s.applyPreviews()
	s.annotate(argo.KindSet, "previews", argo.PullRequestsAnnotation, new("drafts: skip"))
	s.applyFleet()
	s.annotate(argo.KindSet, "fleet", argo.ProtectedAnnotation, new("true"))
	start("--deletion-delay=0s")
	s.waitAnswer("history base", "created base")
	s.waitCondition("previews", argo.ResourcesUpToDate, "")
	for _, step := range []struct {
		deliveries     func() []fakegithub.Delivery
		command, words string
	}{
		{func() []fakegithub.Delivery { return s.pushPull("shop", 1) }, "history shop-1", "created"},
		{func() []fakegithub.Delivery { return s.pushPull("shop", 1) }, "history shop-1", "updated"},
		{func() []fakegithub.Delivery { return s.pushPull("cart", 1) }, "history cart-1", "created"},
		{func() []fakegithub.Delivery { return s.closePull("cart", 1) }, "history cart-1", "deleted"},
		{func() []fakegithub.Delivery { return s.putShopPull(2, fakegithub.Pull{Draft: true}) }, "explain acme/shop#2", "it is a draft"},
		{func() []fakegithub.Delivery { return s.pushFiles("version: v1", "dns") }, "history dns", "created"},
		{func() []fakegithub.Delivery { return s.pushFiles("", "dns") }, "history dns", "held"},
	} {
		s.deliver(step.deliveries())
		s.waitAnswer(step.command, step.words)
	}
	s.waitCondition("fleet", argo.DeletionsHeld, "")

	s.github.ResetRequests()
	varies := regexp.MustCompile(`\b[0-9a-f]{7,}(-[0-9a-f]+)*\b|\d{4}-\d\d-\d\d[ T][\d:.]+|127.0.0.1:\d+|"version": \d+`)
	answers = map[string]string{}
	for _, command := range []string{
		"status", "status fleet", "explain shop-1", "explain acme/shop", "explain acme/cart#1", "explain dns", "explain apps/base.yaml",
		"history", "history cart-1", "history --deleted", "history --set fleet --since 1h",
	} {
		for _, command := range []string{command, command + " -o json"} {
			result := s.ask(strings.Fields(command)...)
			require.Empty(s, result.Stderr, command)
			text := varies.ReplaceAllString(strings.ReplaceAll(result.Stdout, s.namespace, "NS"), "X")
			answers[command] = fmt.Sprint(result.Status, " ", strings.Join(strings.Fields(text), " "))
		}
	}
	require.Zero(s, s.github.Counts().Total(), "%+v", s.github.Requests())
	return answers
}

func TestStagesApartAnswerAsOneProcess(t *testing.T) {
	t.Parallel()
	one, apart := setUp(t), setUp(t)
	want := one.live(func(flags ...string) { one.serve(flags...) })
	require.Equal(t, "1 SET APPLICATIONS HEALTH NS/fleet 2 Degraded NS/previews 1 Healthy NS/fleet hold 1 deletions are held: "+
		"1 because they or their set have the annotation deltaset.io/protected. since X next Mend the cause, or review and "+
		"release them: deltaset approve NS/fleet Sets that need a person: 1 of 2", want["status"])
	require.Equal(t, "0 X deleted cart-1 of NS/previews cause delivery X, acme/cart#1 "+
		"detail its pull request is closed, or no longer passes the filters", want["history --deleted"])
	require.Regexp(t, "^0 Application shop-1 .* delivery X, received X No Application .* drafts: it is a draft$", want["explain acme/shop"])
	require.Contains(t, want["explain dns"], "its deletion waits for `deltaset approve`")

	apart.useNATS(3)
	var workers []*proctest.Process
	var writer *proctest.Process
	require.Equal(t, want, apart.live(func(flags ...string) {
		// With such a Lease, each worker takes one shard, and neither takes over within the test.
		flags = append(flags, "--nats-replicas=3", "--shards=2", "--lease-duration=20m")
		apart.receivers = []*proctest.Process{apart.stage("receiver", flags...)}
		writer, workers = apart.stage("writer", flags...), []*proctest.Process{apart.stage("worker", flags...), apart.stage("worker", flags...)}
	}))
	spent := askJSON[inspect.Quotas](apart, "status", "--quota").Quotas[0]
	require.Equal(t, askJSON[inspect.Quotas](one, "status", "--quota").Quotas[0].Name(), strings.Replace(spent.Name(), apart.namespace, one.namespace, 1))
	require.Contains(t, spent.Spent, inspect.Spending{Sets: apart.namespace + "/previews", Trigger: "delivery", Amount: 5})
	apart.requireMissingSetsAreNamed(workers, writer)
}

func (s *installation) requireMissingSetsAreNamed(workers []*proctest.Process, writer *proctest.Process) {
	// The sets of a worker are those that it has evaluated. Each is given more until it has some.
	setsOf := func(worker *proctest.Process) (sets []string) {
		for name := range s.sets {
			if worker.Metric(s, "argocd_appset_reconcile_count", "name="+name) > 0 {
				sets = append(sets, s.namespace+"/"+name)
			}
		}
		return slices.Sorted(slices.Values(sets))
	}
	for i := 0; len(setsOf(workers[0])) == 0 || len(setsOf(workers[1])) == 0; i++ {
		name := fmt.Sprint("extra-", i)
		s.applySet(name, "{list: {elements: [{}]}}", name, "v1")
		s.waitAnswer("history "+name, "created")
	}
	silent, answering := setsOf(workers[0]), setsOf(workers[1])
	sentence := "no worker answers for these sets: " + strings.Join(silent, ", ")
	for _, silence := range []func(){func() { workers[0].Signal(s, syscall.SIGSTOP) }, workers[0].Kill} {
		silence()
		require.Equal(s, 1, s.waitAnswer("status", "its worker does not answer", sentence+".\n"))
		explained := s.ask("explain", "no-such-application")
		require.Equal(s, 2, explained.Status)
		require.Contains(s, explained.Stderr, sentence)
		require.NotContains(s, explained.Stdout, "no set gives")
	}
	require.Equal(s, inspect.Missing{Workers: true, Sets: silent}, askJSON[inspect.Status](s, "status").Missing)
	require.Zero(s, askJSON[inspect.Status](s, "status", answering[0]).Missing)

	writer.Kill()
	require.Equal(s, 1, s.waitAnswer("status", answering[0], "?", "the writer does not answer", "a worker does not answer"))
	require.Zero(s, s.waitAnswer("history --set previews", "created shop-1", "deleted cart-1"))
}

func TestHistoryNamesEveryCause(t *testing.T) {
	s := newInstallation(t)
	addCluster := func(name string) {
		s.kube.Apply(t, s.namespace, fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: %s, labels: {argocd.argoproj.io/secret-type: cluster}},
			stringData: {name: %[1]s, server: "https://%[1]s.example"}}`, name))
	}
	polled := strings.Replace(s.fileGenerator(), "revision:", "requeueAfterSeconds: 1, revision:", 1)
	s.applySet("fleet", polled, fleetName, "{{.version}}")
	s.applySet("agents", "{clusters: {}}", "agent-{{.name}}", "v1")
	server := s.serve("--deletion-delay=0s")
	s.waitAnswer("history base", "created base of "+s.namespace+"/fleet", "the set's first evaluation", `+     spec.source.targetRevision: "v0"`)
	s.waitApps("base", "agent-in-cluster")

	addCluster("oslo")
	s.waitAnswer("history agent-oslo", "created", "a change of a cluster")
	s.pushFiles("version: v1", "base")
	s.waitAnswer("history base", "updated", "a periodic check", `-     spec.source.targetRevision: "v0"`, `+     spec.source.targetRevision: "v1"`)
	s.applySet("fleet", polled, fleetName, "{{.version}}-edited")
	s.waitAnswer("history base", "an edit of the set", `+     spec.source.targetRevision: "v1-edited"`)
	s.kube.Patch(t, s.namespace, argo.KindApplication, "base", "spec: {source: {path: by-hand}}")
	s.waitAnswer("history base", "a repair of drift", `-     spec.source.path: "by-hand"`)

	s.applySet("heir", "{list: {elements: [{}]}}", "base", "v2")
	s.annotate(argo.KindSet, "heir", argo.TakesFromAnnotation, new("fleet"))
	s.waitAnswer("history base", "moved base of "+s.namespace+"/heir", "from the set "+s.namespace+"/fleet")

	s.annotate(argo.KindSet, "agents", argo.ProtectedAnnotation, new("true"))
	s.waitAnswer("status agents", "Healthy")
	proctest.Eventually(t, func(c assert.TestingT) { assert.Contains(c, s.liveSet("agents").Annotations, argo.ProtectedAnnotation) })
	s.kube.Delete(t, s.namespace, "Secret", "oslo")
	s.waitCondition("agents", argo.DeletionsHeld, "agent-oslo")
	addCluster("oslo")
	s.waitAnswer("history agent-oslo", "held", "a change of a cluster", argo.ProtectedAnnotation, "released", "its row is back")
	s.kube.Delete(t, s.namespace, "Secret", "oslo")
	s.waitAnswer("history agent-oslo", "its row is back", "held")
	s.waitCondition("agents", argo.DeletionsHeld, "agent-oslo")
	s.approve("agents")
	s.waitAnswer("history agent-oslo", "its row is back", "held", "released", "an approval", "deleted", "an approval", `-     spec.project: "default"`)

	// This API server has no garbage collector.
	s.kube.Delete(t, s.namespace, argo.KindSet, "agents")
	proctest.Eventually(t, func(c assert.TestingT) {
		assert.Contains(c, s.ask("status", "agents").Stderr, `serves no set "agents"`)
	})
	s.kube.Patch(t, s.namespace, argo.KindApplication, "agent-in-cluster", "metadata: {finalizers: null}")
	s.kube.Delete(t, s.namespace, argo.KindApplication, "agent-in-cluster")
	s.waitAnswer("history --deleted --set agents", "deleted agent-oslo", "deleted agent-in-cluster", "the deletion of the set")
	limited := s.ask("history", "--limit", "1")
	require.Regexp(t, `^\S+ \S+ deleted agent-in-cluster`, limited.Stdout)
	require.Contains(t, limited.Stderr, "--limit 0 shows all")

	server.Stop(t)
	require.Contains(t, proctest.Output(t, append([]string{"history", "agent-oslo"}, s.queue...)...), "an approval")
	require.Contains(t, proctest.Run(t, append([]string{"status"}, s.queue...)...).Stderr, "check that deltaset is running")
}

func (s *installation) warnings(reason string) []unstructured.Unstructured {
	s.Helper()
	events, err := s.kube.Resource(s, s.namespace, "Event").List(s.Context(), metav1.ListOptions{FieldSelector: "type=Warning,reason=" + reason})
	require.NoError(s, err)
	return events.Items
}

func TestTheClusterTellsWhatStatusDoes(t *testing.T) {
	s := newInstallation(t)
	s.applyFleet()
	s.annotate(argo.KindSet, "fleet", argo.ProtectedAnnotation, new("true"))
	s.pushFiles("version: v1", "dns")
	server := s.serve("--deletion-delay=0s")
	tells := func(health, warning string, words ...string) {
		t.Helper()
		needed := min(len(warning), 1)
		require.Equal(t, needed, s.waitAnswer("status", append([]string{health}, words...)...))
		proctest.Eventually(t, func(c assert.TestingT) {
			assert.Equal(c, health, s.liveSet("fleet").Status.Health.Status)
			assert.EqualValues(c, needed, server.Metric(t, "deltaset_needs_person", "name=fleet"))
			assert.Equal(c, warning == argo.Paused, server.Metric(t, "deltaset_paused", "name=fleet") == 1)
			assert.Len(c, s.warnings(warning), needed)
		})
	}
	tells("Healthy", "")
	s.annotate(argo.KindSet, "fleet", argo.PausedAnnotation, new("true"))
	tells("Suspended", argo.Paused, "pause", "since", "annotate applicationset fleet deltaset.io/paused-")
	s.waitAnswer("explain dns", "frozen", argo.PausedAnnotation)
	s.annotate(argo.KindSet, "fleet", argo.PausedAnnotation, nil)
	s.deliver(s.pushFiles("a: [", "dns"))
	tells("Degraded", argo.ErrorOccurred, "unknown-rows", "apps/dns.yaml", "since", "next")
	s.waitAnswer("explain dns", "Application dns", "frozen", "apps/dns.yaml")
	s.deliver(s.pushFiles("", "dns"))
	tells("Degraded", argo.DeletionsHeld, "hold", "since", "deltaset approve "+s.namespace+"/fleet")
	s.approve("fleet")
	tells("Healthy", "")
}
