package main

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/kubetest"
)

// TestMain keeps the commands, which run in this process, from the user's cluster, settings and network.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "DELTASET_") || strings.HasPrefix(name, "ARGOCD_") {
			_ = os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"KUBECONFIG": os.DevNull, "KUBERNETES_SERVICE_HOST": "", "GITHUB_TOKEN": fakegithub.Token,
	} {
		_ = os.Setenv(name, value)
	}
	kubetest.Main(m)
}

// standIn makes a GitHub stand-in answer whatever host the commands of a test ask for.
func standIn(t *testing.T) *fakegithub.Server {
	github, err := fakegithub.New(fakegithub.WithHost("github.com"))
	require.NoError(t, err)
	network := http.DefaultTransport
	http.DefaultTransport = github.Transport()
	t.Cleanup(func() {
		http.DefaultTransport = network
		github.Close()
	})
	return github
}

type outcome struct {
	stdout, stderr string
	status         int
}

func runWithInput(t *testing.T, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	root := newRoot()
	root.SetArgs(args)
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	status := execute(t.Context(), root)
	return outcome{stdout.String(), stderr.String(), status}
}

// run runs deltaset, and requires an exit status.
func run(t *testing.T, status int, args ...string) outcome {
	t.Helper()
	got := runWithInput(t, "", args...)
	require.Equal(t, status, got.status, "deltaset %s\n%s%s", strings.Join(args, " "), got.stdout, got.stderr)
	return got
}

// rendered returns the names of the Applications that `deltaset render` prints.
func rendered(t *testing.T, args ...string) (names []string) {
	t.Helper()
	var list struct{ Items []argo.Application }
	require.NoError(t, json.Unmarshal([]byte(run(t, 0, append([]string{"render", "-o", "json"}, args...)...).stdout), &list))
	for _, app := range list.Items {
		names = append(names, app.Metadata.Name)
	}
	return names
}

// folder writes files into a new folder.
func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o750))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func file(t *testing.T, text string) string {
	return filepath.Join(folder(t, map[string]string{"set.yaml": text}), "set.yaml")
}

const (
	addons   = "../../examples/addons.yaml"
	fleet    = "../../examples/fleet.yaml"
	fleetDir = "../../examples/fleet"
	fleetURL = "https://github.com/acme/fleet"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

const plainSet = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop
  annotations: {}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{name: a}, {name: b}]}
  template:
    metadata:
      name: 'app-{{.name}}'
    spec:
      project: default
      source: {repoURL: https://git.example.com/shop, path: deploy}
      destination: {name: in-cluster}
`

const plainGenerator = "list: {elements: [{name: a}, {name: b}]}"

// edited replaces each of some texts, which must be there, by the one after it.
func edited(t *testing.T, text string, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		require.Contains(t, text, pairs[i])
		text = strings.ReplaceAll(text, pairs[i], pairs[i+1])
	}
	return text
}
