package appcreate_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/deltaset/deltaset/internal/command/appcreate"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
)

const takenSecret = "{apiVersion: v1, kind: Secret, metadata: {name: taken}}"

func (f *flow) credentials() map[string]string {
	values := map[string]string{"githubAppID": "42", "githubAppPrivateKey": string(f.hub.AppKey()), "webhookSecret": fakegithub.WebhookSecret}
	if f.API != "" {
		values["githubAppEnterpriseBaseUrl"] = f.hub.API()
	}
	return values
}

func privateFiles(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		info, err := entry.Info()
		require.NoError(t, err)
		require.EqualValues(t, 0o600, info.Mode().Perm())
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		files[entry.Name()] = string(data)
	}
	return files
}

func TestFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	f := newFlow(t, appcreate.Folder(dir))
	f.API = ""
	f.start(t.Context())
	_, back := f.approve()
	out, err := f.finish(back)
	require.NoError(t, err)
	require.Equal(t, f.credentials(), privateFiles(t, dir))
	require.Contains(t, out, "https://github.com/apps/previews/installations/new")
	require.Contains(t, out, "--github-app-id 42 --github-app-key-file "+dir+"/githubAppPrivateKey --webhook-secret-file "+dir+"/webhookSecret\n")

	require.ErrorContains(t, appcreate.Run(t.Context(), f.Options), "exists already")
}

func TestSecret(t *testing.T) {
	cluster := kubetest.Shared(t)
	namespace := cluster.Namespace(t)
	f := newFlow(t, appcreate.Secret(cluster.Client, namespace, "github-app"))
	f.start(t.Context())
	_, back := f.approve()
	out, err := f.finish(back)
	require.NoError(t, err)
	require.Contains(t, out, "githubApp.existingSecret=github-app")
	store := inputs.NewStore(namespace, false)
	require.NoError(t, store.Put(cluster.Get(t, namespace, "Secret", "github-app")))
	require.Equal(t, f.credentials(), store.Secret(namespace, "github-app").Values)
}

func TestUnusableStoreRegistersNothing(t *testing.T) {
	cluster := kubetest.Shared(t)
	namespace := cluster.Namespace(t)
	cluster.Apply(t, namespace, takenSecret)
	config, err := clientcmd.BuildConfigFromFlags("", cluster.KubeconfigFor(t, namespace, "nobody"))
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	for want, store := range map[string]appcreate.Store{
		"exists already":  appcreate.Secret(cluster.Client, namespace, "taken"),
		"is invalid":      appcreate.Secret(cluster.Client, namespace, "No Name"),
		"not found":       appcreate.Secret(cluster.Client, "absent", "app"),
		"forbidden":       appcreate.Secret(dynamic.NewForConfigOrDie(config), namespace, "app"),
		"not a directory": appcreate.Folder(file),
	} {
		err := appcreate.Run(t.Context(), newFlow(t, store).Options)
		require.ErrorContains(t, err, "no App was registered")
		require.ErrorContains(t, err, want)
	}
}

func TestKeyIsRescuedWhenTheNameIsTakenMeanwhile(t *testing.T) {
	cluster := kubetest.Shared(t)
	namespace, dir := cluster.Namespace(t), t.TempDir()
	for store, take := range map[appcreate.Store]func(){
		appcreate.Secret(cluster.Client, namespace, "taken"): func() { cluster.Apply(t, namespace, takenSecret) },
		appcreate.Folder(dir): func() {
			require.NoError(t, os.WriteFile(filepath.Join(dir, "githubAppPrivateKey"), []byte("another key"), 0o600))
		},
	} {
		temporary := t.TempDir()
		t.Setenv("TMPDIR", temporary)
		f := newFlow(t, store)
		f.start(t.Context())
		_, back := f.approve()
		take()
		out, err := f.finish(back)
		rescued, _ := filepath.Glob(filepath.Join(temporary, "deltaset-app-*"))
		require.Len(t, rescued, 1)
		require.ErrorContains(t, err, rescued[0])
		require.Contains(t, out, "/installations/new")
		require.Equal(t, f.credentials(), privateFiles(t, rescued[0]))
	}
	require.Equal(t, "another key", privateFiles(t, dir)["githubAppPrivateKey"])
}
