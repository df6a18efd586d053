package charts

import (
	"crypto/tls"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/cert"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/fakeforge"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

const withApp = "githubApp: {existingSecret: deltaset-github-app}"

// An installation is a release whose pods run, beside a GitHub with one repository.
type installation struct {
	*release
	github    *fakegithub.Server
	commands  map[string]proctest.Command
	processes map[string]*proctest.Process
}

func newInstallation(t *testing.T) *installation {
	t.Helper()
	github, err := fakegithub.New()
	require.NoError(t, err)
	t.Cleanup(github.Close)
	github.Set("acme/shop", fakegithub.Repo{Branches: map[string]fakegithub.Files{"main": {"README": ""}}, Pulls: map[int]fakegithub.Pull{1: {}}})
	in := &installation{release: newRelease(t), github: github, commands: map[string]proctest.Command{}, processes: map[string]*proctest.Process{}}
	in.setSecret(t, "deltaset-github-app", map[string]string{
		"githubAppID": strconv.Itoa(fakegithub.AppID), "githubAppPrivateKey": string(github.AppKey()),
		"githubAppEnterpriseBaseUrl": github.API(), "webhookSecret": fakegithub.WebhookSecret,
	})
	return in
}

func (r *release) setSecret(t *testing.T, name string, data map[string]string) {
	t.Helper()
	r.cluster.ApplyObjects(t, r.namespace, map[string]any{"apiVersion": "v1", "kind": "Secret", "metadata": map[string]any{"name": name}, "stringData": data})
}

func (r *release) setParameters(t *testing.T, data string) {
	t.Helper()
	r.cluster.Apply(t, r.namespace, "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {"+data+"}}")
}

// externalNATS starts a server that wants a client certificate, and returns the values for it.
func (r *release) externalNATS(t *testing.T) string {
	t.Helper()
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	require.NoError(t, err)
	pair, err := tls.X509KeyPair(certificate, key)
	require.NoError(t, err)
	nats, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: t.TempDir(),
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAnyClientCert}, TLSTimeout: proctest.Patience.Seconds(),
	})
	require.NoError(t, err)
	nats.Start()
	t.Cleanup(func() { nats.Shutdown(); nats.WaitForShutdown() })
	require.True(t, nats.ReadyForConnections(proctest.Patience))
	r.setSecret(t, "nats", map[string]string{"ca.crt": string(certificate), "tls.crt": string(certificate), "tls.key": string(key)})
	return fmt.Sprintf("{nats: {url: %q, tls: {existingSecret: nats, clientCertificate: true}}, settings: {lease-duration: 8s}}", nats.ClientURL())
}

// start installs the chart and runs one pod of each Deployment.
func (in *installation) start(t *testing.T, values ...string) {
	t.Helper()
	in.install(t, append(values, "settings: {loglevel: debug}")...) // some refusals are logged only there
	in.run(t)
}

func (in *installation) run(t *testing.T) {
	t.Helper()
	for name, pod := range in.pods(t) {
		in.commands[name] = in.command(t, pod.Spec)
		in.processes[name] = in.commands[name].Start(t)
	}
	in.github.SetHook(in.processes[in.podOf("receiver")].WebhookURL(t), fakegithub.WebhookSecret)
}

// stop ends the pods, none of which may have been refused anything.
func (in *installation) stop(t *testing.T) {
	t.Helper()
	for name, process := range in.processes {
		process.Stop(t)
		require.Empty(t, regexp.MustCompile(`(?i).*forbidden.*`).FindAllString(process.Log(), 5), name)
	}
}

func (in *installation) podOf(stage string) string {
	if in.processes[stage] == nil {
		return "serve"
	}
	return stage
}

// exec is `kubectl exec` into the writer's pod.
func (in *installation) exec(t *testing.T, args ...string) string {
	t.Helper()
	command := in.commands[in.podOf("writer")]
	command.Args = args
	result := command.Run(t)
	require.Zero(t, result.Status, result.Stdout+result.Stderr)
	require.NotContains(t, result.Stdout+result.Stderr, "forbidden")
	return result.Stdout
}

// addSet makes an Application of each pull request. Outside Argo CD's namespace it needs a token of its own.
func (in *installation) addSet(t *testing.T, namespace string) {
	t.Helper()
	credentials := ""
	if namespace != in.namespace {
		in.cluster.Apply(t, namespace, "{apiVersion: v1, kind: Secret, metadata: {name: github}, stringData: {token: "+fakegithub.Token+"}}")
		credentials = ", tokenRef: {secretName: github, key: token}"
	}
	in.cluster.Apply(t, namespace, fmt.Sprintf(`
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: previews}
spec:
  generators: [{pullRequest: {github: {api: %q, owner: acme, repo: shop%s}}}]
  template:
    metadata: {name: "shop-{{number}}"}
    spec:
      project: default
      source: {repoURL: "https://example.com/shop", targetRevision: "{{head_sha}}", path: .}
      destination: {server: "https://kubernetes.default.svc", namespace: shop}`, in.github.API(), credentials))
}

func (in *installation) setPulls(t *testing.T, pulls map[int]fakegithub.Pull) {
	t.Helper()
	for _, delivery := range in.github.Edit("acme/shop", func(repo *fakegithub.Repo) { repo.Pulls = pulls }) {
		status, err := in.github.Deliver(delivery)
		require.NoError(t, err)
		require.Equal(t, http.StatusAccepted, status)
	}
}

// await waits until a namespace has the Applications of just these pull requests, at their heads.
func (in *installation) await(t *testing.T, namespace string, pulls ...int) {
	t.Helper()
	want := map[string]string{}
	for _, number := range pulls {
		want[fmt.Sprint("shop-", number)] = in.github.Head("acme/shop", number)
	}
	proctest.Eventually(t, func(c assert.TestingT) {
		got := map[string]string{}
		for name, app := range in.cluster.Applications(t, namespace) {
			got[name], _, _ = unstructured.NestedString(app.Object, "spec", "source", "targetRevision")
		}
		assert.Equal(c, want, got)
	})
}

// lifecycle takes the sets of some namespaces through every kind of write.
func (in *installation) lifecycle(t *testing.T, namespaces ...string) {
	t.Helper()
	for _, namespace := range namespaces {
		in.addSet(t, namespace)
		in.await(t, namespace, 1)
	}
	for _, pulls := range []map[int]fakegithub.Pull{{1: {}, 2: {}}, {1: {}, 2: {Rev: 1}}, {2: {Rev: 1}}} {
		in.setPulls(t, pulls)
		for _, namespace := range namespaces {
			in.await(t, namespace, slices.Collect(maps.Keys(pulls))...)
		}
	}
	for _, namespace := range namespaces {
		proctest.Eventually(t, func(c assert.TestingT) {
			status := fmt.Sprint(in.cluster.Get(t, namespace, "ApplicationSet", "previews").Object["status"])
			assert.Contains(c, status, "status:True type:ResourcesUpToDate")
			events, err := in.cluster.Resource(t, namespace, "Event").List(t.Context(), metav1.ListOptions{})
			require.NoError(t, err)
			var reasons []string
			for _, event := range events.Items {
				reasons = append(reasons, strings.ToLower(typed[corev1.Event](t, &event).Reason))
			}
			assert.Subset(c, reasons, []string{"created", "updated", "deleted"})
		})
	}
}

// rollOut gives a set steps, and takes it through the writes of a rollout.
func (in *installation) rollOut(t *testing.T, namespace string) {
	t.Helper()
	in.cluster.Patch(t, namespace, "ApplicationSet", "previews", "spec: {strategy: {type: RollingSync, deletionOrder: Reverse, rollingSync: {steps: [{}]}}}")
	spec, _ := json.Marshal(in.cluster.Get(t, namespace, "Application", "shop-2").Object["spec"])
	in.cluster.Patch(t, namespace, "Application", "shop-2", fmt.Sprintf("status: {sync: {status: OutOfSync, revision: a, comparedTo: %s}}", spec))
	proctest.Eventually(t, func(c assert.TestingT) {
		set := in.cluster.Get(t, namespace, "ApplicationSet", "previews")
		assert.Contains(c, fmt.Sprint(set.Object["status"]), "its sync is running")
		assert.NotEmpty(c, set.GetFinalizers())
	})
}

func (in *installation) allowGitHub() string {
	return "settings: {allowed-scm-providers: ['" + in.github.API() + "']}"
}

func TestBothShapesWorkUnderTheirOwnRights(t *testing.T) {
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := newInstallation(t)
			team := in.cluster.Namespace(t)
			gitlab := fakeforge.New(t, fact.GitLab, fakeforge.Options{TLS: true})
			allowed := fmt.Sprintf("settings: {allowed-scm-providers: [%q, %q]}", in.github.API(), gitlab.API())
			values := []string{withApp, allowed, "applicationSetNamespaces: [" + team + "]", "metrics: {dashboard: {enabled: true}}"}
			values = append(values, "settings: {enable-progressive-syncs: true}")
			if shape == apart {
				values = append(values, in.externalNATS(t))
			}
			in.start(t, values...)
			in.lifecycle(t, in.namespace, team)
			in.rollOut(t, team)
			in.readGitLab(t, team, gitlab)

			require.Contains(t, in.exec(t, "doctor"), "JetStream answers")
			require.Contains(t, in.exec(t, "events"), "acme/shop#2")
			require.Contains(t, in.exec(t, "replay", "--since", "1h"), "events replayed: 3")
			require.Contains(t, in.exec(t, "explain", "shop-2"), "previews")
			require.Contains(t, in.exec(t, "approve", team+"/previews"), "no held deletions")
			in.requireMetrics(t)
			in.stop(t)

			uninstall := proctest.Command{Program: kubetest.Tool(t, "helm"), Args: []string{"uninstall", "deltaset", "--namespace", in.namespace, "--kubeconfig", in.cluster.Kubeconfig}}.Run(t)
			require.Zero(t, uninstall.Status, uninstall.Stderr)
			in.await(t, in.namespace, 2)
		})
	}
}

// readGitLab has a team's set read a server whose authority is in that team's namespace.
func (in *installation) readGitLab(t *testing.T, team string, gitlab *fakeforge.Server) {
	t.Helper()
	gitlab.Set("acme/blog", fakeforge.Repo{Pulls: map[int]fakeforge.Pull{1: {}}})
	in.setSecret(t, "argocd-secret", fakeforge.WebhookKeys(fact.GitLab, "any"))
	in.cluster.Apply(t, team, fmt.Sprintf(`
{apiVersion: v1, kind: ConfigMap, metadata: {name: gitlab}, data: {ca: %q}}
---
{apiVersion: v1, kind: Secret, metadata: {name: gitlab}, stringData: {token: %s}}
---
{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: blog}, spec: {
  generators: [{pullRequest: {gitlab: {project: acme/blog, api: %q, tokenRef: {secretName: gitlab, key: token}, caRef: {configMapName: gitlab, key: ca}}}}],
  template: {metadata: {name: "blog-{{number}}"}, spec: {project: default, source: {repoURL: "https://git.example/a"}, destination: {name: in-cluster}}}}}`,
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: gitlab.Certificate().Raw}), fakeforge.Token, gitlab.API()))
	proctest.Eventually(t, func(c assert.TestingT) { assert.Contains(c, in.cluster.Applications(t, team), "blog-1") })
}

// requireMetrics checks each query of the dashboard and the alerts against what the pods expose.
func (in *installation) requireMetrics(t *testing.T) {
	t.Helper()
	labelsOf := map[string][]string{}
	for _, process := range in.processes {
		for _, sample := range process.Metrics(t) {
			name := string(sample.Metric["__name__"])
			for label := range sample.Metric {
				labelsOf[name] = append(labelsOf[name], string(label))
			}
		}
	}
	queries := queries(t, in.data(t, "ConfigMap", "deltaset-dashboard")["deltaset.json"])
	for _, query := range queries {
		known := []string{"job"} // Prometheus adds it
		series := regexp.MustCompile(`\b(?:deltaset|argocd|go|process)_\w+|\w+\{`).FindAllString(query, -1)
		require.NotEmpty(t, series, query)
		for _, name := range series {
			require.NotEmpty(t, labelsOf[name], "%s is not exposed", name)
			known = append(known, labelsOf[name]...)
		}
		for _, match := range regexp.MustCompile(`by \((.*?)\)|(\w+)=~?"`).FindAllStringSubmatch(query, -1) {
			require.Subset(t, slices.Compact(slices.Sorted(slices.Values(known))), strings.Split(match[1]+match[2], ", "), query)
		}
	}
}

func queries(t *testing.T, dashboard string) (all []string) {
	t.Helper()
	type query struct{ Expr string }
	var board struct{ Panels []struct{ Targets []query } }
	require.NoError(t, json.Unmarshal([]byte(dashboard), &board))
	require.NotEmpty(t, board.Panels)
	type rules struct {
		Spec struct{ Groups []struct{ Rules []query } }
	}
	found := ofKind[rules](t, render(t, "metrics: {alerts: {enabled: true}}"), "PrometheusRule")[0].Spec.Groups[0].Rules
	require.NotEmpty(t, found)
	for _, query := range found {
		require.NotContains(t, query.Expr, "$", "the chart left a placeholder")
	}
	for _, panel := range board.Panels {
		found = append(found, panel.Targets...)
	}
	for _, query := range found {
		all = append(all, query.Expr)
	}
	return all
}

func TestArgosSecretATokenAndAPatternOfNamespaces(t *testing.T) {
	t.Parallel()
	in := newInstallation(t)
	team := in.cluster.Namespace(t)
	in.setSecret(t, "argocd-secret", map[string]string{"webhook.github.secret": fakegithub.WebhookSecret})
	in.setSecret(t, "token", map[string]string{"token": fakegithub.Token})
	in.start(t, in.externalNATS(t), in.allowGitHub(), "applicationSetNamespaces: ['/^"+team+"$/']",
		"{githubToken: {existingSecret: token}, settings: {github-api-url: '"+in.github.API()+"'}}")
	in.lifecycle(t, in.namespace, team)
	require.Contains(t, in.exec(t, "doctor"), "it comes from argocd-secret")
	in.stop(t)
}

func TestOnlySomeNamespaces(t *testing.T) {
	t.Parallel()
	in := newInstallation(t)
	team := in.cluster.Namespace(t)
	in.addSet(t, in.namespace)
	in.start(t, withApp, in.allowGitHub(), "onlyNamespaces: ["+team+"]")
	in.lifecycle(t, team)
	require.Zero(t, in.cluster.Counts(t, in.namespace).Writes)
	require.Contains(t, in.exec(t, "doctor"), "1 found")
	in.stop(t)
}

func TestArgosParametersApply(t *testing.T) {
	t.Parallel()
	in := newInstallation(t)
	certificate, _, err := cert.GenerateSelfSignedCertKey("git.example.com", nil, nil)
	require.NoError(t, err)
	in.cluster.Apply(t, in.namespace, fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-tls-certs-cm}, data: {git.example.com: %q}}", certificate))
	in.setParameters(t, `applicationsetcontroller.policy: create-update, applicationsetcontroller.enable.leader.election: "true",
  applicationsetcontroller.scm.root.ca.path: /app/config/tls/git.example.com`)
	in.start(t, withApp)
	in.addSet(t, in.namespace)
	in.await(t, in.namespace, 1)
	head := in.github.Head("acme/shop", 1)
	// Two later changes show that the writer has long had the closing of the first.
	for _, pulls := range []map[int]fakegithub.Pull{{}, {2: {}}, {2: {}, 3: {}}} {
		in.setPulls(t, pulls)
		proctest.Eventually(t, func(c assert.TestingT) { assert.Len(c, in.cluster.Applications(t, in.namespace), len(pulls)+1) })
	}
	in.stop(t)
	require.Zero(t, in.cluster.Counts(t, in.namespace).Deletions)
	require.Contains(t, fmt.Sprint(in.cluster.Applications(t, in.namespace)["shop-1"]), head)
	require.NotNil(t, in.cluster.Get(t, in.namespace, "Lease", "deltaset-writer"))

	// The chart's own setting wins, and then the same state does lead to a deletion.
	in.start(t, withApp, "settings: {policy: sync}")
	in.await(t, in.namespace, 2, 3)
	in.stop(t)
}

func TestDryRunOnlyReads(t *testing.T) {
	t.Parallel()
	in := newInstallation(t)
	in.setParameters(t, `applicationsetcontroller.enable.leader.election: "true"`)
	in.addSet(t, in.namespace)
	in.start(t, withApp, "dryRun: true")
	for _, role := range ofKind[rbacv1.Role](t, in.objects, "Role") {
		for _, rule := range role.Rules {
			require.Subset(t, []string{"get", "list", "watch"}, rule.Verbs)
		}
	}
	in.processes["serve"].WaitLog(t, "dry run: would create")
	require.Contains(t, in.exec(t, "doctor"), "has the rights that deltaset needs")
	in.stop(t)
	require.Zero(t, in.cluster.Counts(t, in.namespace).Writes)
}
