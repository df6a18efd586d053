package charts

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/yaml"
)

// requireFields compares fields of the live objects. A key is KIND/NAME, a space, and a JSONPath.
func (r *release) requireFields(t *testing.T, want map[string]string) {
	t.Helper()
	for key, value := range want {
		name, path, _ := strings.Cut(key, " ")
		object := r.byName()[name]
		require.NotNil(t, object, name)
		query := jsonpath.New(key).AllowMissingKeys(true)
		require.NoError(t, query.Parse("{"+path+"}"))
		var got strings.Builder
		require.NoError(t, query.Execute(&got, r.cluster.Get(t, object.GetNamespace(), object.GetKind(), object.GetName()).Object))
		assert.Equal(t, value, got.String(), key)
	}
}

func TestConventionalValuesTakeEffect(t *testing.T) {
	addCRDs(t)
	t.Parallel()
	r := newRelease(t)
	values := []string{everything(t), read(t, "testdata/conventions.yaml")}
	r.install(t, append(values, "replicaCount: 0")...)
	r.requireKnownFields(t)
	const pod, container = "Deployment/deltaset .spec.template.spec", "Deployment/deltaset .spec.template.spec.containers[0]"
	want := map[string]string{
		"Deployment/deltaset .spec['replicas','revisionHistoryLimit']":                                          "0 0",
		"Deployment/deltaset .spec.template.metadata.labels['tier','cost-centre']":                              "1 12345678",
		`Deployment/deltaset .spec.template.metadata.annotations.prometheus\.io/scrape`:                         "true",
		pod + "['runtimeClassName','dnsPolicy','terminationGracePeriodSeconds','automountServiceAccountToken']": "sandbox Default 60 true",
		pod + ".nodeSelector":                  `{"a":"b","spot":"false"}`,
		pod + ".hostAliases[*].ip":             "127.0.0.2",
		pod + ".dnsConfig.searches[*]":         "example.com",
		pod + ".volumes[-2:].name":             "trust scratch",
		pod + ".initContainers[*].image":       "deltaset",
		pod + ".containers[1]['name','image']": "beside deltaset",
		pod + `.topologySpreadConstraints[*].labelSelector.matchLabels.app\.kubernetes\.io/component`: "serve",
		container + ".volumeMounts[-2:].name": "trust scratch",
		container + ".envFrom..name":          "first second",
		container + ".securityContext['runAsUser','readOnlyRootFilesystem','allowPrivilegeEscalation']": "1000 false false",
		container + ".livenessProbe['periodSeconds','failureThreshold']":                                "30 6",
		container + ".readinessProbe.tcpSocket.port":                                                    "admin",
		container + ".startupProbe.failureThreshold":                                                    "20",
		container + "['livenessProbe','readinessProbe','startupProbe'].httpGet.path":                    "/healthz /healthz",
		"ServiceAccount/deltaset .automountServiceAccountToken":                                         "false",
		"Ingress/deltaset .spec.rules[*].host":                                                          "deltaset.example.com second.example.com *.example.org",
		"Ingress/deltaset .spec.rules[*].http.paths[*].path":                                            "/api/webhook /api/webhook /api/webhook",
		"Ingress/deltaset .spec.tls[*].secretName":                                                      "tls wild",
		`Service/deltaset-metrics .metadata.annotations.prometheus\.io/port`:                            "8080",
		"ServiceMonitor/deltaset .metadata.namespace":                                                   "default",
		"ServiceMonitor/deltaset .spec.namespaceSelector.matchNames[*]":                                 r.namespace,
		"ServiceMonitor/deltaset .spec.endpoints[0].scrapeTimeout":                                      "5s",
		"ServiceMonitor/deltaset .spec.endpoints[0].relabelings[*].action":                              "replace labeldrop",
		"PrometheusRule/deltaset .metadata.annotations.of":                                              "alerts",
		"ConfigMap/deltaset-dashboard .metadata.annotations.grafana_folder":                             "Argo",
		"Service/deltaset .metadata.labels.of":                                                          "service",
		"Ingress/deltaset .metadata.labels.of":                                                          "ingress",
		"ServiceAccount/deltaset .metadata.labels.of":                                                   "account",
	}
	for kind, of := range map[string]string{"Deployment": "deployment", "HTTPRoute": "route", "PersistentVolumeClaim": "claim", "ServiceMonitor": "monitor"} {
		want[kind+"/deltaset .metadata['labels','annotations'].of"] = of + " " + of
	}
	r.requireFields(t, want)

	r.install(t, append(values, apart, `
deploymentStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 3}}
podDisruptionBudget: {minAvailable: 50%, labels: {of: budget}}
livenessProbe: {enabled: false}
ingress: {className: "", ingressClassName: other, tlsSecret: "", tls: true}
automountServiceAccountToken: false
volumeMounts: [{name: scratch, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]`)...)
	r.requireKnownFields(t)
	r.requireFields(t, map[string]string{
		"Deployment/deltaset-worker .spec.strategy.rollingUpdate.maxSurge":            "3",
		"Deployment/deltaset-worker .spec.template.spec.containers[0].livenessProbe":  "",
		"Deployment/deltaset-worker .spec.template.spec.automountServiceAccountToken": "false",
		"PodDisruptionBudget/deltaset-worker .spec['minAvailable','maxUnavailable']":  "50%",
		"PodDisruptionBudget/deltaset-worker .metadata.labels.of":                     "budget",
		"Ingress/deltaset .spec.ingressClassName":                                     "other",
		"Ingress/deltaset .spec.tls[*].secretName":                                    "deltaset-tls",
	})
	for name, object := range r.byName() {
		require.Subset(t, object.GetLabels(), map[string]string{"cost-centre": "12345678", "audited": "true", "answer": "no"}, name)
		require.Equal(t, "a: {b} # c", object.GetAnnotations()["note"], name)
	}
}

func TestAnyNameInstallsAndChangesNoSelector(t *testing.T) {
	addCRDs(t)
	t.Parallel()
	long := strings.Repeat("a", 53) + "-bcdefghij"
	for values, want := range map[string]struct{ name, worker string }{
		"nameOverride: sets":                             {"deltaset-sets", "deltaset-sets-worker"},
		"nameOverride: delta":                            {"deltaset", "deltaset-worker"},
		"{fullnameOverride: 'null', nameOverride: sets}": {"null", "null-worker"},
		"fullnameOverride: " + long:                      {long, long[:53] + "-worker"},
	} {
		r := newRelease(t)
		for shape, deployment := range map[string]string{"": want.name, apart: want.worker} {
			r.install(t, everything(t), shape, values, "web: {proxy: {image: proxy, ports: [{containerPort: 4180}]}}")
			r.requireFields(t, map[string]string{
				"Deployment/" + deployment + ` .spec.selector.matchLabels.app\.kubernetes\.io/name`: "deltaset",
				"Deployment/" + deployment + " .spec.template.spec.serviceAccountName":              deployment,
				"RoleBinding/" + deployment + " .subjects[*].name":                                  deployment,
				"Ingress/" + want.name + " .spec..service.name":                                     want.name,
				"Service/" + want.name + " .spec.ports[*].name":                                     "webhook",
			})
		}
	}
}

func TestRightsFollowTheServiceAccount(t *testing.T) {
	for name, c := range map[string]struct {
		values string
		want   map[string]string
	}{
		"made elsewhere": {"serviceAccount: {create: false, name: mine}", map[string]string{"serve": "mine"}},
		"named":          {"{serviceAccount: {name: shared}, receiver: {serviceAccount: {name: door}}}", map[string]string{"receiver": "door", "worker": "shared", "writer": "shared"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := newInstallation(t)
			in.cluster.Apply(t, in.namespace, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: mine}}")
			values := []string{withApp, c.values}
			if len(c.want) > 1 {
				values = append(values, in.externalNATS(t))
			}
			in.start(t, values...)
			for stage, pod := range in.pods(t) {
				require.Equal(t, c.want[stage], pod.Spec.ServiceAccountName)
			}
			require.NotContains(t, in.byName(), "ServiceAccount/mine")
			in.lifecycle(t, in.namespace)
			in.stop(t)
		})
	}
}

func TestExtraObjects(t *testing.T) {
	t.Parallel()
	const set = "{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: %s}, spec: {template: {metadata: {name: '%s'}}}}"
	const own = `{{ .path.basename }}-{{ index . "a" }}-{{cluster}}`
	r := newRelease(t)
	r.install(t, fmt.Sprintf(`
extraObjects:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: map}, data: {name: '{{ include "deltaset.name" . }}', zip: "01234"}}
  - |
    {{- $secrets := .Values.imagePullSecrets }}{{/* not a .field */}}
    {{- range $secrets }}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .name }}}, data: {release: {{ $.Release.Name }}}}
    {{- end }}
  - %s
rawObjects:
  - %s
  - %q
imagePullSecrets: [{name: one}, {name: two}]`, fmt.Sprintf(set, "escaped", "{{`"+own+"`}}"), fmt.Sprintf(set, "map", own), fmt.Sprintf(set, "text", own)))
	require.Equal(t, map[string]string{"name": "deltaset", "zip": "01234"}, r.data(t, "ConfigMap", "map"))
	require.Equal(t, map[string]string{"release": "deltaset"}, r.data(t, "ConfigMap", "two"))
	for _, name := range []string{"escaped", "map", "text"} {
		template, _, _ := unstructured.NestedString(r.cluster.Get(t, r.namespace, "ApplicationSet", name).Object, "spec", "template", "metadata", "name")
		require.Equal(t, own, template, name)
	}

	for _, action := range []string{"{{.name}}", "{{ range $k, $v := .Labels }}", "{{ .path.basename | lower }}", `{{ index . "a" }}`, "{{cluster}}", "{{ path[0] }}", "{{metadata.labels.env}}"} {
		object := fmt.Sprintf(set, "web", "{{ with .Release }}{{ .Name }}{{ end }}-"+action)
		for _, values := range []string{"extraObjects: [" + object + "]", fmt.Sprintf("extraObjects: {web: %q}", object)} {
			requireRefused(t, values, "has "+action+", which Helm cannot fill in; move the object to rawObjects")
		}
	}
}

func requireRefused(t *testing.T, values, message string) {
	t.Helper()
	result := helm(t, []string{"template"}, image, values)
	require.NotZero(t, result.Status, values)
	require.Contains(t, result.Stderr, message, values)
}

func TestValuesOfOtherChartsAreRefusedWithACure(t *testing.T) {
	t.Parallel()
	var groups map[string]map[string]string
	require.NoError(t, yaml.Unmarshal([]byte(read(t, "deltaset/files/other-charts.yaml")), &groups))
	require.ElementsMatch(t, []string{"absent", "different"}, slices.Collect(maps.Keys(groups)))
	for group, cures := range groups {
		for path, cure := range cures {
			values := map[string]string{"absent": "{enabled: true}", "different": "false"}[group]
			for _, key := range slices.Backward(strings.Split(path, ".")) {
				values = "{" + key + ": " + values + "}"
			}
			requireRefused(t, values, path+": "+cure)
		}
	}
}

func TestValuesThatCannotBeHonoured(t *testing.T) {
	t.Parallel()
	for values, message := range map[string]string{
		"replicaCount: 2":                                                               "set nats.url",
		"replicas: 1\n" + apart:                                                         "set receiver.replicas",
		"{replicas: 1, replicaCount: 0}":                                                "remove one",
		"deploymentStrategy: {type: RollingUpdate}":                                     "must be Recreate",
		"podDisruptionBudget: {minAvailable: 1}":                                        "set nats.url",
		"podDisruptionBudget: {minAvailable: 1, maxUnavailable: 1}\n" + apart:           "remove one",
		"serviceAccount: {create: false}":                                               "name your own in serviceAccount.name",
		"serviceAccount: {create: false, name: a, annotations: {a: b}}":                 "set them on your own ServiceAccount",
		"serviceAccount: {create: false, name: a, automountServiceAccountToken: false}": "set them on your own ServiceAccount",
		"worker: {serviceAccount: {name: a}}":                                           "use serviceAccount.name",
		"automountServiceAccountToken: false":                                           "mount a token",
		"commonLabels: {app.kubernetes.io/name: other}":                                 "selected by the label app.kubernetes.io/name",
		"podLabels: {app.kubernetes.io/component: other}":                               "selected by the label app.kubernetes.io/component",
		"commonLabels: {app.kubernetes.io/managed-by: other}":                           "Helm sets the label",
		"commonLabels: {version: 1.10}":                                                 "version was read as the number 1.1, which may have lost digits; put it in quotes",
		"livenessProbe: {httpGet: {path: /, port: http}}":                               "livenessProbe asks the port http",
		"ingress: {enabled: true, hosts: [{host: a, paths: [{path: /}]}]}":              "remove paths",
		"ingress: {enabled: true, host: a, className: a, ingressClassName: b}":          "remove one",
		"fullnameOverride: " + strings.Repeat("a", 64):                                  "fullnameOverride",
		"nameOverride: Sets":                                                            "nameOverride",
		"extraObjects: [{kind: ConfigMap}]":                                             "apiVersion",
		// Typos.
		"fullNameOverride: a":                    "fullNameOverride",
		"serviceAccount: {creat: true}":          "creat",
		"startupProbe: {period: 1}":              "period",
		"ingress: {hosts: [{host: a, path: /}]}": "path",
	} {
		requireRefused(t, values, message)
	}
}
