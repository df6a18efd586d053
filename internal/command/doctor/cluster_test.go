package doctor_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/deltaset/deltaset/internal/command/doctor"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
)

func TestMain(m *testing.M) { kubetest.Main(m) }

// examine returns what the command would print.
func examine(t *testing.T, o doctor.Options) string {
	t.Helper()
	findings := doctor.Run(t.Context(), o)
	for _, f := range findings {
		if f.Status == doctor.Failure || f.Status == doctor.Warning {
			require.NotEmpty(t, f.Cure, f.Detail)
		}
	}
	var out strings.Builder
	require.NoError(t, doctor.Print(&out, findings))
	require.Equal(t, strings.Contains("\n"+out.String(), "\nfailure"), doctor.Failed(findings))
	return out.String()
}

func inCluster(t *testing.T) (*kubetest.Cluster, doctor.Options) {
	cluster := kubetest.Shared(t)
	return cluster, doctor.Options{Config: cluster.Config, Namespace: cluster.Namespace(t)}
}

func set(name, annotations string) string {
	return setWith(name, "annotations: {"+annotations+"}", "generators: []")
}

func setWith(name, metadata, spec string) string {
	return fmt.Sprintf(`---
{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: %s, %s}, spec: {%s, template: {metadata: {name: %[1]s},
 spec: {project: default, source: {repoURL: "https://git.example/a", path: a}, destination: {name: in-cluster, namespace: a}}}}}
`, name, metadata, spec)
}

func secret(name, values string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {%s}}", name, values)
}

func TestCRDsAndAnUnreachableCluster(t *testing.T) {
	cluster := kubetest.Start(t)
	o := doctor.Options{Config: cluster.Config, Namespace: "default"}
	cluster.Delete(t, "", "CustomResourceDefinition", "applicationsets.argoproj.io")
	require.Eventually(t, func() bool {
		return strings.Contains(examine(t, o), "failure      CRDs: applicationsets.argoproj.io is not installed")
	}, time.Minute, 100*time.Millisecond)
	cluster.Stop()
	require.Regexp(t, `^failure +Cluster: .*\n +Cure: check --kubeconfig.*\nnot checked +GitHub App`, examine(t, o))
}

func TestRBAC(t *testing.T) {
	cluster, o := inCluster(t)
	o.ServiceAccount = "deltaset"
	require.Regexp(t, `failure +RBAC: .*/deltaset may not get, list, watch, patch applicationsets; `, examine(t, o))

	cluster.Apply(t, o.Namespace, `
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader}
rules:
- {apiGroups: [argoproj.io, ""], resources: [applicationsets, applications, appprojects, secrets, configmaps], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: deltaset}]`)
	const writes = "may not patch applicationsets; patch applicationsets/status; update applicationsets/finalizers; " +
		"create, patch, delete applications; create, patch events\n"
	require.Eventually(t, func() bool { return strings.Contains(examine(t, o), writes) }, time.Minute, 100*time.Millisecond)

	o.Leases = true
	require.Contains(t, examine(t, o), "; get, create, update leases\n")

	o.DryRun, o.Leases, o.Namespaces = true, false, []string{"team"}
	out := examine(t, o)
	require.Regexp(t, `ok +RBAC: in the namespace `+o.Namespace, out)
	require.Regexp(t, `failure +RBAC: in the namespace team, .* applications; list, watch secrets\n`, out)
	o.Namespaces = []string{"team-*"}
	require.Regexp(t, `failure +RBAC: in the whole cluster`, examine(t, o))

	var err error
	o.Config, err = clientcmd.BuildConfigFromFlags("", cluster.KubeconfigFor(t, o.Namespace, "deltaset"))
	require.NoError(t, err)
	o.DryRun, o.Namespaces = false, nil
	out = examine(t, o)
	require.Regexp(t, `not checked +RBAC: .*forbidden`, out)
	require.Regexp(t, `not checked +Argo CD's ApplicationSet controller: .*forbidden`, out)
	o.ServiceAccount = ""
	require.Contains(t, examine(t, o), "the current user "+writes)
}

func TestWebhookSecret(t *testing.T) {
	cluster, o := inCluster(t)
	require.Regexp(t, `failure +Webhook secret: there is none`, examine(t, o))
	cluster.Apply(t, o.Namespace, secret("argocd-secret", "webhook.github.secret: '$hooks:hidden'"))
	out := examine(t, o)
	require.Regexp(t, `failure +Webhook secret: .*refers to no key`, out)
	require.NotContains(t, out, "hidden")
	cluster.Apply(t, o.Namespace, secret("hooks", "hidden: value"))
	require.Regexp(t, `ok +Webhook secret`, examine(t, o))
}

func TestSetsInTrouble(t *testing.T) {
	cluster, o := inCluster(t)
	team, unserved := cluster.Namespace(t), cluster.Namespace(t)
	for namespace, kind := range map[string]string{o.Namespace: "ErrorOccurred", team: "DeletionsHeld", unserved: "ErrorOccurred"} {
		cluster.Apply(t, namespace, set("web", ""))
		cluster.Patch(t, namespace, "ApplicationSet", "web", `status: {conditions: [{type: `+kind+`, status: "True", message: "two\n\elines"}]}`, "status")
	}
	for _, served := range []string{team, team + "*", "/^" + team + "$/"} {
		o.Namespaces = []string{served}
		out := examine(t, o)
		require.Regexp(t, `failure +Sets: `+o.Namespace+`/web is in error: two lines\n`, out)
		require.Regexp(t, `warning +Sets: `+team+`/web has held deletions.*\n.*deltaset approve web --namespace `+team, out)
		require.NotContains(t, out, unserved)
	}
}

func TestArgoController(t *testing.T) {
	deployment := func(labels string, replicas int) string {
		return fmt.Sprintf(`---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: some, labels: {%s}}, spec: {replicas: %d, selector: {matchLabels: {a: b}},
 template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}`, labels, replicas)
	}
	lease := func(holder string, age time.Duration) string {
		return fmt.Sprintf(`---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: 58ac56fa.applicationsets.argoproj.io},
 spec: {holderIdentity: %q, leaseDurationSeconds: 3600, renewTime: %q}}`, holder, time.Now().Add(-age).Format(metav1.RFC3339Micro))
	}
	const upstream, chart = "app.kubernetes.io/name: argocd-applicationset-controller", "app.kubernetes.io/part-of: argocd, app.kubernetes.io/component: "
	for object, want := range map[string]string{
		deployment(upstream, 1):                          "failure .*Deployment .*/some has replicas: 1",
		deployment(chart+"applicationset-controller", 2): "failure .*has replicas: 2",
		deployment(upstream, 0):                          "ok .*it does not run",
		deployment(chart+"server", 1):                    "ok .*it does not run",
		lease("pod-1", 0):                                "failure .*pod-1 holds the Lease",
		lease("pod-1", 2*time.Hour):                      "ok .*it does not run",
		lease("", 0):                                     "ok .*it does not run",
	} {
		cluster, o := inCluster(t)
		cluster.Apply(t, o.Namespace, object)
		require.Regexp(t, want, examine(t, o))
		o.DryRun = true
		require.Regexp(t, strings.Replace(want, "failure", "warning", 1), examine(t, o))
	}
}

func TestQueue(t *testing.T) {
	require.Regexp(t, `not checked +NATS`, examine(t, doctor.Options{}))
	require.Regexp(t, `failure +NATS: no servers`, examine(t, doctor.Options{Queue: func(context.Context) error { return errors.New("no servers") }}))
}
