package charts

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

const apart = "nats: {url: 'nats://nats:4222'}"

var shapes = map[string]string{"one pod": "", "apart": apart}

func read(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	return string(data)
}

func everything(t *testing.T) string {
	t.Helper()
	return read(t, "testdata/everything.yaml")
}

func TestLint(t *testing.T) {
	for _, values := range [][]string{{image}, {image, apart}, {everything(t)}, {everything(t), apart}} {
		result := helm(t, []string{"lint", "--strict"}, values...)
		require.Zero(t, result.Status, result.Stdout+result.Stderr)
	}
}

func TestValuesThatAreRefused(t *testing.T) {
	for values, message := range map[string]string{
		"image: {repository: ''}":          "build the Dockerfile",
		"dryRun: true\n" + apart:           "dryRun needs the embedded queue",
		"ingress: {enabled: true}":         "ingress.host is required",
		"httpRoute: {enabled: true}":       "httpRoute.parentRefs is required",
		"dryrun: true":                     "dryrun",
		"settings: {polcy: create-update}": "polcy",
		"onlyNamespaces: ['/(?!a)/']":      "/(?!a)/ in applicationSetNamespaces or onlyNamespaces is no valid",
		// RBAC would not follow these.
		"settings: {dry-run: true}":          "dry-run",
		"applicationSetNamespaces: ['a, b']": "applicationSetNamespaces",
	} {
		requireRefused(t, values, message)
	}
}

// addCRDs gives the shared cluster the kinds of the Prometheus Operator and the Gateway API.
func addCRDs(t *testing.T) {
	t.Helper()
	for kind, group := range map[string]string{"ServiceMonitor": "monitoring.coreos.com", "PrometheusRule": "monitoring.coreos.com", "HTTPRoute": "gateway.networking.k8s.io"} {
		kubetest.Shared(t).Apply(t, "", fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]ss.%[2]s, annotations: {api-approved.kubernetes.io: unapproved}}
spec:
  group: %[2]s
  scope: Namespaced
  names: {kind: %[3]s, plural: %[1]ss}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]`,
			strings.ToLower(kind), group, kind))
	}
}

// requireKnownFields is needed because Helm lets the server drop a field that it does not know.
func (r *release) requireKnownFields(t *testing.T) {
	t.Helper()
	for _, object := range r.objects {
		encoded, err := object.MarshalJSON()
		require.NoError(t, err)
		_, err = r.cluster.Resource(t, object.GetNamespace(), object.GetKind()).Patch(t.Context(), object.GetName(), types.MergePatchType, encoded,
			metav1.PatchOptions{FieldValidation: metav1.FieldValidationStrict, DryRun: []string{metav1.DryRunAll}})
		require.NoError(t, err, "%s %s", object.GetKind(), object.GetName())
	}
}

func TestAPIServerAcceptsEveryOption(t *testing.T) {
	addCRDs(t)
	// The second shape is an upgrade of the first, as it is for a user.
	r := newRelease(t)
	for _, shape := range []struct{ values, kind string }{{"", "PersistentVolumeClaim"}, {apart, "PodDisruptionBudget"}} {
		r.install(t, everything(t), shape.values)
		var kinds []string
		for _, object := range r.objects {
			kinds = append(kinds, object.GetKind())
		}
		r.requireKnownFields(t)
		require.Subset(t, kinds, []string{shape.kind, "ClusterRole", "ConfigMap", "HTTPRoute", "Ingress", "NetworkPolicy", "PrometheusRule", "ServiceMonitor", "ValidatingAdmissionPolicy"})
	}
}

func TestPodsMeetTheRestrictedStandard(t *testing.T) {
	r := newRelease(t)
	r.cluster.Patch(t, "", "Namespace", r.namespace, "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}")
	for _, shape := range shapes {
		for name, pod := range render(t, shape).pods(t) {
			r.cluster.Apply(t, r.namespace, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: "+pod.Spec.ServiceAccountName+"}}")
			r.cluster.ApplyObjects(t, r.namespace, map[string]any{"apiVersion": "v1", "kind": "Pod", "metadata": map[string]any{"name": name}, "spec": pod.Spec})
			require.True(t, *pod.Spec.Containers[0].SecurityContext.ReadOnlyRootFilesystem)
			require.False(t, *pod.Spec.EnableServiceLinks)
		}
	}
}

func variables(pod corev1.PodTemplateSpec) map[string]corev1.EnvVar {
	byName := map[string]corev1.EnvVar{}
	for _, variable := range pod.Spec.Containers[0].Env {
		byName[variable.Name] = variable
	}
	return byName
}

func TestEveryParameterOfArgoIsMapped(t *testing.T) {
	sources, err := filepath.Glob("../cmd/deltaset/*.go")
	require.NoError(t, err)
	want := map[string]string{"SCM_ROOT_CA_PATH": "scm.root.ca.path"} // its flag has no key, since the path means nothing outside a pod
	for _, source := range sources {
		for _, match := range regexp.MustCompile(`asInArgo\(.*, "(\w+)", "([^"]+)"\)`).FindAllStringSubmatch(read(t, source), -1) {
			want[match[1]] = match[2]
		}
	}
	for _, shape := range shapes {
		for _, pod := range render(t, shape).pods(t) {
			mapped := map[string]string{}
			for name, variable := range variables(pod) {
				if name, isArgos := strings.CutPrefix(name, "ARGOCD_APPLICATIONSET_CONTROLLER_"); isArgos {
					from := variable.ValueFrom.ConfigMapKeyRef
					require.Equal(t, "argocd-cmd-params-cm", from.Name)
					require.Regexp(t, `^applicationsetcontroller\.`, from.Key)
					mapped[name] = strings.TrimPrefix(from.Key, "applicationsetcontroller.")
				}
			}
			require.Equal(t, want, mapped)
		}
	}
}

// A variable that is no flag's would be ignored in silence.
func TestVariablesAndSettingsAreFlags(t *testing.T) {
	var schema struct {
		Properties struct {
			Settings struct{ PropertyNames struct{ Enum []string } }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(read(t, "deltaset/values.schema.json")), &schema))
	flags := schema.Properties.Settings.PropertyNames.Enum
	require.Contains(t, flags, "policy")
	for _, values := range []string{apart, "{dryRun: true, onlyNamespaces: [a]}"} {
		for _, pod := range render(t, everything(t), values).pods(t) {
			for name := range variables(pod) {
				if name, isOurs := strings.CutPrefix(name, "DELTASET_"); isOurs {
					flags = append(flags, strings.ReplaceAll(strings.ToLower(name), "_", "-"))
				}
			}
			require.Equal(t, "2m", variables(pod)["DELTASET_DELETION_DELAY"].Value)
			require.Equal(t, "2000000", variables(pod)["DELTASET_MAX_ROWS"].Value)
			require.Equal(t, "false", variables(pod)["DELTASET_ENABLE_POLICY_OVERRIDE"].Value)
		}
	}
	help := proctest.Output(t, "serve", "--help")
	for _, flag := range flags {
		require.Regexp(t, `(?m)^ +(-\w, )?--`+flag+" ", help)
	}
}

func TestEachStageGetsJustItsFiles(t *testing.T) {
	nats := []string{"nats-user/user.creds", "nats-tls/ca.crt", "nats-tls/tls.crt", "nats-tls/tls.key"}
	want := map[string][]string{
		"receiver": append([]string{"hook/webhookSecret", "hook/webhookSecretPrevious", "argocd-secret/tls.crt"}, nats...),
		"worker":   append([]string{"app/githubAppPrivateKey"}, nats...),
		"writer":   append([]string{"app/githubAppPrivateKey"}, nats...),
	}
	pods := render(t, everything(t), apart).pods(t)
	for name, want := range want {
		pod := pods[name]
		var named, mounted []string
		for _, variable := range variables(pod) {
			named = append(named, strings.Split(variable.Value, ",")...)
		}
		for _, mount := range pod.Spec.Containers[0].VolumeMounts {
			if secret := volumeOf(pod.Spec, mount).Secret; secret != nil {
				for _, item := range secret.Items {
					mounted = append(mounted, secret.SecretName+"/"+item.Key)
					require.Contains(t, named, path.Join(mount.MountPath, item.Path), name)
				}
			}
		}
		require.ElementsMatch(t, want, mounted, name)
	}
	require.False(t, *pods["receiver"].Spec.AutomountServiceAccountToken)
	require.NotContains(t, variables(pods["receiver"]), "GITHUB_TOKEN")
}

func TestAReceiverReadsArgosSecretOnlyForOtherForges(t *testing.T) {
	t.Parallel()
	const apart = "{nats: {url: 'nats://nats'}, githubApp: {existingSecret: app}, webhook: {otherForges: true}}"
	for _, deployment := range ofKind[appsv1.Deployment](t, render(t, apart), "Deployment") {
		pod := deployment.Spec.Template
		require.True(t, *pod.Spec.AutomountServiceAccountToken)
		require.Equal(t, strings.HasSuffix(deployment.Name, "-receiver"), variables(pod)["DELTASET_OTHER_FORGE_SECRETS"].Value == "true", deployment.Name)
	}
}

func TestServicesLeadToWhatListens(t *testing.T) {
	for _, shape := range shapes {
		all := render(t, shape)
		for _, service := range ofKind[corev1.Service](t, all, "Service") {
			flag := map[string]string{"deltaset": "DELTASET_LISTEN", "deltaset-metrics": "DELTASET_ADMIN_LISTEN"}[service.Name]
			for name, pod := range all.pods(t) {
				selected := labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(pod.Labels))
				require.Equal(t, service.Name == "deltaset-metrics" || name == "serve" || name == "receiver", selected)
				require.Equal(t, selected, slices.ContainsFunc(pod.Spec.Containers[0].Ports, func(port corev1.ContainerPort) bool {
					return port.Name == service.Spec.Ports[0].TargetPort.StrVal && fmt.Sprint(":", port.ContainerPort) == variables(pod)[flag].Value
				}))
			}
		}
	}
}

func TestAProxyStandsBesideThePage(t *testing.T) {
	t.Parallel()
	const values = "{networkPolicy: {enabled: true}, web: {hosts: [a.example, b.example], proxy: {image: proxy, ports: [{containerPort: 4180}]}}}"
	for _, shape := range shapes {
		all := render(t, shape, values)
		services := ofKind[corev1.Service](t, all, "Service")
		service := services[slices.IndexFunc(services, func(s corev1.Service) bool { return s.Name == "deltaset-web" })]
		require.EqualValues(t, 4180, service.Spec.Ports[0].TargetPort.IntVal)
		for name, pod := range all.pods(t) {
			hasProxy := name == "serve" || name == "receiver"
			require.Equal(t, hasProxy, labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(pod.Labels)))
			require.Equal(t, hasProxy, len(pod.Spec.Containers) == 2 && pod.Spec.Containers[1].Image == "proxy")
			require.Equal(t, hasProxy, variables(pod)["DELTASET_WEB_HOSTS"].Value == "a.example,b.example")
			require.NotContains(t, variables(pod), "DELTASET_WEB_LISTEN", "the page must stay on loopback")
		}
		require.EqualValues(t, 4180, ofKind[networkingv1.NetworkPolicy](t, all, "NetworkPolicy")[0].Spec.Ingress[2].Ports[0].Port.IntVal)
	}
}

func TestRightsReachOnlyAsFarAsNeeded(t *testing.T) {
	for values, want := range map[string][]string{
		"":                                    {"argocd"},
		"applicationSetNamespaces: [a, b]":    {"argocd", "a", "b"},
		"applicationSetNamespaces: [a, b-*]":  {""},
		"applicationSetNamespaces: [/^a.+$/]": {""},
		"{applicationSetNamespaces: ['*'], onlyNamespaces: [a]}": {"a"},
	} {
		all := render(t, values)
		var writable []string
		for _, role := range append(ofKind[rbacv1.Role](t, all, "Role"), ofKind[rbacv1.Role](t, all, "ClusterRole")...) {
			if slices.ContainsFunc(role.Rules, func(rule rbacv1.PolicyRule) bool { return slices.Contains(rule.Verbs, "delete") }) {
				writable = append(writable, role.Namespace)
			}
		}
		require.ElementsMatch(t, want, writable, values)
	}
}

func TestNotesWarnOfNamespacesLeftOutAndUnknownAlerts(t *testing.T) {
	r := newRelease(t)
	team := r.cluster.Namespace(t)
	r.setParameters(t, "applicationsetcontroller.namespaces: '"+team+", forgotten'")
	r.install(t, "applicationSetNamespaces: ["+team+"]", "metrics: {alerts: {disabled: [DeltasetSlow, DeltasetNo]}}")
	require.Contains(t, r.notes, "names DeltasetNo, which is no alert")
	require.NotContains(t, r.notes, "DeltasetSlow")
	require.Contains(t, r.notes, "names the namespace forgotten")
	require.NotContains(t, r.notes, team)
}
