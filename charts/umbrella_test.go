package charts

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/proctest"
)

// umbrella returns a chart that has deltaset as its one dependency, under the name sets.
func umbrella(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	copyChart(t, filepath.Join(dir, "charts"))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "Chart.yaml"), []byte(`
apiVersion: v2
name: platform
version: 1.0.0
dependencies: [{name: deltaset, version: "*", alias: sets, condition: sets.enabled}]`), 0o600))
	return dir
}

func TestAnUmbrellaPassesDownGlobalAndEnabled(t *testing.T) {
	t.Parallel()
	const values = `
global:
  domain: argocd.example.com
  image: {repository: argocd}
  additionalLabels: {team: 7, both: global}
  deploymentLabels: {of: deployment}
  deploymentAnnotations: {of: deployment}
  podLabels: {of: pod}
  podAnnotations: {of: pod, both: global}
  imagePullSecrets: [bare, {name: named}]
  nodeSelector: {pool: global}
  tolerations: [{key: global, operator: Exists}]
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]
  priorityClassName: global
  runtimeClassName: global
  hostAliases: [{ip: 127.0.0.2, hostnames: [git.example.com]}]
  revisionHistoryLimit: 3
  env: [{name: SSL_CERT_DIR, value: /trust}]
  extraVolumes: [{name: trust, emptyDir: {}}]
  extraVolumeMounts: [{name: trust, mountPath: /trust}]
sets:
  enabled: true
  image: {repository: deltaset, tag: v1}
  commonLabels: {both: own}
  podAnnotations: {both: own}
  extraEnv: [{name: NO_PROXY, value: own}]`
	const deployment = "Deployment/deltaset "
	const pod = deployment + ".spec.template.spec"
	r, chart := newRelease(t), umbrella(t)
	r.installChart(t, chart, nil, values)
	r.requireFields(t, map[string]string{
		"Service/deltaset .metadata.labels['team','both']":              "7 own",
		deployment + ".metadata['labels','annotations'].of":             "deployment deployment",
		deployment + ".spec.revisionHistoryLimit":                       "3",
		deployment + ".spec.template.metadata.labels['team','of']":      "7 pod",
		deployment + ".spec.template.metadata.annotations['of','both']": "pod own",
		pod + "['priorityClassName','runtimeClassName']":                "global global",
		pod + ".imagePullSecrets[*].name":                               "bare named",
		pod + ".nodeSelector.pool":                                      "global",
		pod + ".tolerations[*].key":                                     "global",
		pod + ".topologySpreadConstraints[*].topologyKey":               "zone",
		pod + ".hostAliases[*].ip":                                      "127.0.0.2",
		pod + ".containers[0].image":                                    "deltaset:v1",
		pod + ".containers[0].env[-2:].name":                            "SSL_CERT_DIR NO_PROXY",
		pod + ".containers[0].volumeMounts[-1:].name":                   "trust",
	})

	r.installChart(t, chart, nil, values, "{global: {env: prod}, sets: {nodeSelector: {disk: own}}}")
	r.requireFields(t, map[string]string{pod + ".nodeSelector": `{"disk":"own"}`, pod + ".containers[0].env[-2:].name": "GOMEMLIMIT NO_PROXY"})

	require.Contains(t, helmOn(t, chart, []string{"template"}, values, "sets: {enabeld: false}").Stderr, "enabeld")
	r.installChart(t, chart, nil, values, "sets: {enabled: false}")
	require.Nil(t, r.cluster.Get(t, r.namespace, "Deployment", "deltaset"))
}

func TestAReleaseOutsideArgosNamespaceWorksInIt(t *testing.T) {
	t.Parallel()
	in, elsewhere := newInstallation(t), newRelease(t)
	elsewhere.installChart(t, umbrella(t), nil, "sets: {"+image+", "+withApp+", fullnameOverride: appsets, namespaceOverride: "+in.namespace+"}")
	in.objects = elsewhere.objects
	for name, object := range in.byName() {
		require.Contains(t, []string{in.namespace, ""}, object.GetNamespace(), name)
	}
	in.run(t)
	in.lifecycle(t, in.namespace)
	in.stop(t)
	set := newSet(t, in.cluster, in.namespace, protected, twoApps)
	proctest.Eventually(t, func(c assert.TestingT) { assert.Error(c, set.delete(trial)) })
	requireRefusal(t, set.delete(trial))
}
