package main

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func clusterSet(t *testing.T, edits ...string) string {
	return edited(t, plainSet, append([]string{plainGenerator, "clusters: {}"}, edits...)...)
}

// knownClusters is a file as `deltaset clusters` prints it.
func knownClusters(t *testing.T, names ...string) string {
	var entries []string
	for _, name := range names {
		entries = append(entries, fmt.Sprintf("{secret: %s, name: %[1]s, server: 'https://%[1]s.example.com', labels: {argocd.argoproj.io/secret-type: cluster}}", name))
	}
	return file(t, "{apiVersion: deltaset.io/v1alpha1, kind: KnownClusters, metadata: {name: clusters}, clusters: ["+strings.Join(entries, ", ")+"]}")
}

func clusterSecret(name string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Secret, metadata: {name: %s, labels: {argocd.argoproj.io/secret-type: cluster}}, stringData: {name: %[1]s, server: 'https://%[1]s.example.com'}}\n", name)
}

// changed returns the action and the name of each change that diff finds.
func changed(t *testing.T, status int, args ...string) (changes []string) {
	t.Helper()
	for _, change := range changesOf(t, status, args...) {
		changes = append(changes, change.Action+" "+change.Name)
	}
	return changes
}

func TestClustersFromTheFileRenderAsLiveOnesDo(t *testing.T) {
	cluster := kubetest.Shared(t)
	namespace := cluster.Namespace(t)
	live := []string{"--kubeconfig", cluster.Kubeconfig, "-n", namespace}
	export := func() outcome { return run(t, 0, append([]string{"clusters"}, live...)...) }
	set := file(t, clusterSet(t, "path: deploy", `path: '{{.project}} {{.nameNormalized}} {{dig "metadata" "labels" "" . | toJson}} {{with .metadata}}{{with .annotations}}{{.region}}{{end}}{{end}}'`,
		"{name: in-cluster}", "{server: '{{.server}}'}", "app-{{.name}}", "app-{{.nameNormalized}}"))
	rendersAlike := func(count int) {
		t.Helper()
		fromFile := run(t, 0, "render", set, file(t, export().stdout))
		require.Equal(t, run(t, 0, append([]string{"render", set}, live...)...), fromFile)
		require.Equal(t, count, strings.Count(fromFile.stdout, "kind: Application\n"))
	}
	rendersAlike(1)

	const config = `{"bearerToken":"hush-token","tlsClientConfig":{"keyData":"hush-key"},"execProviderConfig":{"env":{"API_SECRET":"hush-env","REGION":"north"}}}`
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	cluster.Apply(t, namespace, clusterSecret("paris")+fmt.Sprintf(`---
apiVersion: v1
kind: Secret
metadata:
  name: oslo
  labels: {argocd.argoproj.io/secret-type: cluster, stage: production, version: '1.30', copied: hush-token}
  annotations:
    region: north
    kubectl.kubernetes.io/last-applied-configuration: '{"stringData":{"config":"hush-former"}}'
    objectset.rio.cattle.io/applied: hush-compressed
    example.com/backup: '{"kind": "Secret", "data": {"config": "hush-older"}}'
    example.com/config: %s
    example.com/note: the key is hush-key
    example.com/env: hush-env
    example.com/api-token: hush-own
    example.com/repo: https://bot:hush-url@git.example.com/fleet
stringData: {name: Oslo_1, server: 'https://oslo.example.com', project: north, config: %q}`, encode(config), config))
	cluster.Patch(t, namespace, "Secret", "oslo", "metadata: {labels: {copied: null}}")
	rendersAlike(3)

	cluster.Patch(t, namespace, "Secret", "oslo", "metadata: {labels: {copied: hush-token}}")
	cluster.Apply(t, namespace, strings.Replace(clusterSecret("rome"), "name: rome, server: 'https://rome.example.com", "name: 'https://me:hush@rome', server: 'https://me:hush@rome.example.com?token=hush", 1))
	exported := export()
	require.NotContains(t, exported.stdout+exported.stderr, "hush")
	require.NotContains(t, exported.stdout, encode(config))
	require.Contains(t, exported.stdout, "server: https://rome.example.com\n")
	require.Contains(t, exported.stderr, "example.com/api-token")
	cluster.Patch(t, namespace, "Secret", "paris", `stringData: {config: '{"bearerToken":"rotated"}'}`)
	require.Equal(t, exported, export())

	usesOmitted := file(t, clusterSet(t, "path: deploy", `path: '{{with .metadata}}{{with .annotations}}{{index . "example.com/repo"}}{{end}}{{end}}'`, "{{.name}}", "{{.nameNormalized}}"))
	require.Contains(t, run(t, 2, "diff", usesOmitted, file(t, exported.stdout), "--against", usesOmitted).stderr, "leaves out example.com/repo")

	everyCluster := file(t, clusterSet(t, "{{.name}}", "{{.nameNormalized}}"))
	cluster.Apply(t, namespace, read(t, everyCluster))
	t.Setenv("KUBECONFIG", cluster.Kubeconfig)
	require.Empty(t, changed(t, 0, "-n", namespace, "--against", everyCluster), "the cluster's side serves both")
	require.Contains(t, run(t, 2, "clusters", "-n", "default").stderr, "give --namespace")

	stale := run(t, 0, append([]string{"render", everyCluster, knownClusters(t, "lima")}, live...)...)
	require.NotContains(t, stale.stdout, "lima")
	require.Contains(t, stale.stderr, "is out of date")
}

func TestDiffNeedsTheClusters(t *testing.T) {
	const cure = "deltaset clusters > clusters.yaml"
	const selected = "clusters: {selector: {matchLabels: {stage: production}}}"
	const decisions = `---
{apiVersion: v1, kind: ConfigMap, metadata: {name: placement}, data: {apiVersion: example.com/v1, kind: placements, matchKey: name}}
---
{apiVersion: example.com/v1, kind: Placement, metadata: {name: shop}, status: {clusters: [{name: oslo}]}}`
	for _, generator := range []string{
		selected,
		matrix("list: {elements: [{a: b}]}", selected),
		"merge: {mergeKeys: [name], generators: [{" + selected + "}, {" + plainGenerator + "}]}",
		"clusterDecisionResource: {configMapRef: placement, name: shop}",
	} {
		set := edited(t, plainSet, plainGenerator, generator) + decisions
		before, after := file(t, set), file(t, edited(t, set, "path: deploy", "path: next"))
		refused := run(t, 2, "diff", after, "--against", before)
		require.Empty(t, refused.stdout)
		require.Contains(t, refused.stderr, cure)
		require.Regexp(t, "warning: .*"+cure, run(t, 0, "render", after).stderr)
		require.Regexp(t, "warning: .*"+cure, run(t, 0, "explain", "app-oslo", after).stderr)
		require.NotContains(t, run(t, 0, "render", after, knownClusters(t)).stderr, cure, "only the local cluster")
	}
}

func TestClustersOnEitherSide(t *testing.T) {
	before, after := file(t, clusterSet(t)), file(t, clusterSet(t, "path: deploy", "path: next"))
	both := []string{"update app-in-cluster", "update app-oslo"}
	for _, oslo := range []string{knownClusters(t, "oslo"), file(t, clusterSecret("oslo"))} {
		require.Equal(t, both, changed(t, 1, after, oslo, "--against", before))
		require.Equal(t, both, changed(t, 1, after, "--against", before, "--against", oslo))
		require.Contains(t, run(t, 0, "diff", before, "--against", before, "--against", oslo).stderr, "both sides")
	}
	require.Equal(t, []string{"delete app-oslo"}, changed(t, 1, before, knownClusters(t), "--against", before, "--against", knownClusters(t, "oslo")))
	require.Equal(t, []string{"create app-rome"}, changed(t, 1, file(t, clusterSet(t)+clusterSecret("lima")+clusterSecret("rome")), knownClusters(t, "oslo"),
		"--against", file(t, clusterSet(t)+clusterSecret("lima"))))
	require.Contains(t, run(t, 0, "diff", before, knownClusters(t, "oslo"), "--against", file(t, clusterSet(t)+clusterSecret("oslo"))).stderr, "the cluster Secret oslo is on one side only")

	piped := runWithInput(t, clusterSet(t)+clusterSecret("oslo"), "diff", after, "--against", "-")
	require.Contains(t, piped.stdout, "app-oslo", "standard input can be read only once")
}

func TestFaultsInTheClustersFile(t *testing.T) {
	set, good := file(t, clusterSet(t)), read(t, knownClusters(t, "oslo"))
	for want, broken := range map[string]string{
		`unknown field "clusters[0].label"`: edited(t, good, "labels", "label"),
		"has no list of clusters":           "{apiVersion: deltaset.io/v1alpha1, kind: KnownClusters, metadata: {name: clusters}}",
		"needs a secret of its own":         edited(t, good, "secret: oslo, ", ""),
		"needs the label":                   edited(t, good, "type: cluster", "type: other"),
		"deltaset.io/v1alpha1":              edited(t, good, "v1alpha1", "v2"),
		"also defined, differently":         good + "\n---\n" + edited(t, good, "oslo", "rome", "name: clusters", "name: more"),
	} {
		require.Contains(t, run(t, 2, "render", set, file(t, broken)).stderr, want)
	}
	require.Contains(t, run(t, 2, "render", file(t, edited(t, plainSet, "in-cluster", "rome")), file(t, good)).stderr, `no cluster is named "rome"`)
}

const asDeltaset = "RUN_AS_DELTASET"

func init() {
	if os.Getenv(asDeltaset) != "" {
		main()
	}
}

// serveFiles runs the controller on a folder of sets. It has a process of its own, since it sets client-go's
// global logger, which the tests' API server client reads.
func serveFiles(t *testing.T, sets, out, data string) *proctest.Process {
	self, err := os.Executable()
	require.NoError(t, err)
	return proctest.Command{Program: self, Env: []string{asDeltaset + "=1"}, Args: []string{
		"serve", "--sets", sets, "--out", out, "--data-dir", data, "--webhook-secret-file", file(t, "secret"),
	}}.Launch(t)
}

func TestServeFollowsTheClustersFile(t *testing.T) {
	sets, out := folder(t, map[string]string{"shop.yaml": clusterSet(t), "clusters.yaml": read(t, knownClusters(t, "oslo"))}), t.TempDir()
	serveFiles(t, sets, out, t.TempDir())
	proctest.Eventually(t, func(c assert.TestingT) { assert.FileExists(c, filepath.Join(out, "app-oslo.yaml")) })
	require.NoError(t, os.Rename(knownClusters(t, "oslo", "rome"), filepath.Join(sets, "clusters.yaml")))
	proctest.Eventually(t, func(c assert.TestingT) { assert.FileExists(c, filepath.Join(out, "app-rome.yaml")) })
}
