// Package charts tests the Helm chart against a real API server and the real binary.
package charts

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/deltaset/deltaset/internal/testing/kubetest"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func TestMain(m *testing.M) {
	defer proctest.RemoveBinary()
	kubetest.Main(m)
}

const image = "image: {repository: deltaset}"

// copyChart also tells Go's test cache that the result depends on the chart.
func copyChart(t *testing.T, into string) string {
	t.Helper()
	chart := filepath.Join(into, "deltaset")
	require.NoError(t, os.CopyFS(chart, os.DirFS("deltaset")))
	return chart
}

// helm runs a command on the chart, with each of values as a values file.
func helm(t *testing.T, args []string, values ...string) proctest.Result {
	t.Helper()
	return helmOn(t, copyChart(t, t.TempDir()), args, values...)
}

func helmOn(t *testing.T, chart string, args []string, values ...string) proctest.Result {
	t.Helper()
	dir := t.TempDir()
	args = append(slices.Clone(args), chart)
	for i, text := range values {
		file := filepath.Join(dir, fmt.Sprint(i, ".yaml"))
		require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
		args = append(args, "--values", file)
	}
	return proctest.Command{Program: kubetest.Tool(t, "helm"), Args: args}.Run(t)
}

type objects []*unstructured.Unstructured

func render(t *testing.T, values ...string) objects {
	t.Helper()
	result := helm(t, []string{"template", "deltaset", "--namespace", "argocd"}, append(values, image)...)
	require.Zero(t, result.Status, result.Stderr)
	return decode(t, result.Stdout)
}

func decode(t *testing.T, documents string) (all objects) {
	t.Helper()
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(documents)); ; {
		var object *unstructured.Unstructured
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			return all
		}
		if require.NoError(t, err); object != nil {
			all = append(all, object)
		}
	}
}

func typed[T any](t *testing.T, object *unstructured.Unstructured) (result T) {
	t.Helper()
	encoded, err := object.MarshalJSON()
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(encoded, &result))
	return result
}

func ofKind[T any](t *testing.T, all objects, kind string) (matching []T) {
	t.Helper()
	for _, object := range all {
		if object.GetKind() == kind {
			matching = append(matching, typed[T](t, object))
		}
	}
	return matching
}

// byName has each object under KIND/NAME.
func (all objects) byName() map[string]*unstructured.Unstructured {
	named := map[string]*unstructured.Unstructured{}
	for _, object := range all {
		named[object.GetKind()+"/"+object.GetName()] = object
	}
	return named
}

// pods returns the pod templates by the command that they run.
func (all objects) pods(t *testing.T) map[string]corev1.PodTemplateSpec {
	t.Helper()
	pods := map[string]corev1.PodTemplateSpec{}
	for _, deployment := range ofKind[appsv1.Deployment](t, all, "Deployment") {
		pods[deployment.Spec.Template.Spec.Containers[0].Args[0]] = deployment.Spec.Template
	}
	return pods
}

// A release is the chart installed into a namespace of the shared cluster.
type release struct {
	objects
	cluster          *kubetest.Cluster
	namespace, notes string
}

func newRelease(t *testing.T) *release {
	t.Helper()
	cluster := kubetest.Shared(t)
	return &release{cluster: cluster, namespace: cluster.Namespace(t)}
}

func (r *release) install(t *testing.T, values ...string) {
	t.Helper()
	r.installChart(t, copyChart(t, t.TempDir()), nil, append(values, image)...)
}

func (r *release) installChart(t *testing.T, chart string, flags []string, values ...string) {
	t.Helper()
	upgrade := []string{"upgrade", "--install", "deltaset", "--namespace", r.namespace, "--kubeconfig", r.cluster.Kubeconfig, "--output", "json"}
	result := helmOn(t, chart, append(upgrade, flags...), values...)
	require.Zero(t, result.Status, result.Stderr)
	var installed struct {
		Manifest string
		Info     struct{ Notes string }
	}
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &installed))
	r.objects, r.notes = decode(t, installed.Manifest), installed.Info.Notes
}

// data returns what a Secret or ConfigMap holds, which is nothing if it is absent.
func (r *release) data(t *testing.T, kind, name string) map[string]string {
	t.Helper()
	data := map[string]string{}
	switch object := r.cluster.Get(t, r.namespace, kind, name); {
	case object == nil:
	case kind == "ConfigMap":
		return typed[corev1.ConfigMap](t, object).Data
	default:
		for key, value := range typed[corev1.Secret](t, object).Data {
			data[key] = string(value)
		}
	}
	return data
}

// command does a kubelet's work for a pod: it fills the volumes, resolves the variables and signs in as the
// ServiceAccount. Mounts move under a temporary folder, and ports to free ones on loopback.
func (r *release) command(t *testing.T, pod corev1.PodSpec) proctest.Command {
	t.Helper()
	container, root := pod.Containers[0], t.TempDir()
	var moves []string
	for _, mount := range container.VolumeMounts {
		dir := filepath.Join(root, mount.MountPath)
		require.NoError(t, os.MkdirAll(dir, 0o700))
		moves = append(moves, mount.MountPath, dir)
		for name, content := range r.files(t, volumeOf(pod, mount)) {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
		}
	}
	command := proctest.Command{Args: container.Args, Dir: root}
	for _, variable := range container.Env {
		value := r.resolve(t, variable)
		if strings.HasSuffix(variable.Name, "_LISTEN") {
			value = "127.0.0.1:0"
		}
		if value != "" {
			command.Env = append(command.Env, variable.Name+"="+strings.NewReplacer(moves...).Replace(value))
		}
	}
	require.NotNil(t, r.cluster.Get(t, r.namespace, "ServiceAccount", pod.ServiceAccountName))
	if *pod.AutomountServiceAccountToken {
		command.Env = append(command.Env, "KUBECONFIG="+r.cluster.KubeconfigFor(t, r.namespace, pod.ServiceAccountName))
	}
	return command
}

func volumeOf(pod corev1.PodSpec, mount corev1.VolumeMount) corev1.Volume {
	return pod.Volumes[slices.IndexFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })]
}

func (r *release) files(t *testing.T, volume corev1.Volume) map[string]string {
	t.Helper()
	files := map[string]string{}
	switch {
	case volume.ConfigMap != nil:
		return r.data(t, "ConfigMap", volume.ConfigMap.Name)
	case volume.PersistentVolumeClaim != nil:
		require.NotNil(t, r.cluster.Get(t, r.namespace, "PersistentVolumeClaim", volume.PersistentVolumeClaim.ClaimName))
	case volume.Secret != nil:
		for _, item := range volume.Secret.Items {
			if value := r.key(t, "Secret", volume.Secret.SecretName, item.Key, volume.Secret.Optional); value != "" {
				files[item.Path] = value
			}
		}
	}
	return files
}

func (r *release) resolve(t *testing.T, variable corev1.EnvVar) string {
	t.Helper()
	switch from := cmp.Or(variable.ValueFrom, &corev1.EnvVarSource{}); {
	case from.ConfigMapKeyRef != nil:
		return r.key(t, "ConfigMap", from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Key, from.ConfigMapKeyRef.Optional)
	case from.SecretKeyRef != nil:
		return r.key(t, "Secret", from.SecretKeyRef.Name, from.SecretKeyRef.Key, from.SecretKeyRef.Optional)
	}
	return variable.Value
}

func (r *release) key(t *testing.T, kind, name, key string, optional *bool) string {
	t.Helper()
	value, found := r.data(t, kind, name)[key]
	require.True(t, found || optional != nil && *optional, "the pod would not start without %s in the %s %s", key, kind, name)
	return value
}
