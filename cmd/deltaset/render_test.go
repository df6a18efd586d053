package main

import (
	"crypto/ed25519"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	sshserver "github.com/gliderlabs/ssh"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/testing/kubetest"
)

func TestRenderSavedForms(t *testing.T) {
	want := run(t, 0, "render", file(t, plainSet)).stdout
	require.Contains(t, want, "name: app-b\n")
	asJSON, err := yaml.YAMLToJSON([]byte(plainSet))
	require.NoError(t, err)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plainSet)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"several documents": "---\n# nothing\n---\n{apiVersion: v1, kind: Service, metadata: {name: shop}}\n---\n" + plainSet + "---\n",
		"a List":            "apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(plainSet, "\n", "\n  "),
		"kubectl get": edited(t, plainSet, "  annotations: {}\n", `  namespace: argocd
  uid: 5b0c1c0e-0000-4000-8000-000000000000
  generation: 4
  resourceVersion: "81"
  creationTimestamp: "2026-01-31T14:00:00Z"
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"kind":"ApplicationSet"}'}
`) + "status:\n  conditions: [{type: ErrorOccurred, status: 'False'}]\n",
		"JSON":            string(asJSON),
		"CRLF":            strings.ReplaceAll(plainSet, "\n", "\r\n"),
		"byte order mark": "\uFEFF" + plainSet,
		"UTF-16":          utf16,
		"anchors":         edited(t, plainSet, "{name: a}, {name: b}", "&first {name: a, project: &project default}, {<<: *first, name: b}", "project: default", "project: *project"),
	} {
		require.Equal(t, outcome{stdout: want}, run(t, 0, "render", file(t, text)), name)
		require.Equal(t, outcome{stdout: want}, runWithInput(t, text, "render", "-"), name)
	}
	broken := runWithInput(t, edited(t, plainSet, "      project", "\tproject"), "render", "-")
	require.Equal(t, outcome{stderr: "deltaset: stdin:14: a tab indents this line, but YAML allows only spaces\n", status: 2}, broken)
}

func TestRenderPrintsGoodRowsBesideAnError(t *testing.T) {
	got := run(t, 2, "render", file(t, edited(t, plainSet, "name: b", "name: B!")))
	require.Contains(t, got.stdout, "name: app-a\n")
	require.Contains(t, got.stderr, `set.yaml:12: shop: error: spec.template.metadata.name: "app-B!" is no valid name`)
	require.Contains(t, run(t, 2, "render", addons, "-o", "xml").stderr, "use one of yaml, json")
}

func TestRenderSaysWhatWaits(t *testing.T) {
	acme(t)
	require.Contains(t, run(t, 0, "render", "../../examples/pull-requests/wait-for-check.yaml").stderr, "until waitForCheck passes: 4")
}

func TestRenderFromACheckout(t *testing.T) {
	github := acme(t)
	require.Equal(t, []string{"fleet-cart", "fleet-search"}, rendered(t, fleet, "--repo", "git@github.com:Acme/fleet="+fleetDir))
	require.Empty(t, github.Requests())
	require.Contains(t, run(t, 0, "render", fleet, "--repo", fleetURL+"t="+fleetDir).stderr, "no git generator names "+fleetURL+"t")
	require.Contains(t, run(t, 2, "render", fleet, "--repo", fleetDir).stderr, "URL=DIR")
}

func TestRenderWithLiveClusters(t *testing.T) {
	cluster := kubetest.Shared(t)
	namespace := cluster.Namespace(t)
	cluster.Apply(t, namespace, plainSet+`---
apiVersion: v1
kind: Secret
metadata: {name: oslo, labels: {argocd.argoproj.io/secret-type: cluster, stage: production}}
stringData: {name: oslo, server: https://oslo.example.com}`)
	require.Equal(t, []string{"ingress-oslo", "ingress-paris", "metrics-oslo", "metrics-paris"},
		rendered(t, addons, "--kubeconfig", cluster.Kubeconfig, "-n", namespace))
}

func newKey(t *testing.T) (ssh.Signer, []byte) {
	_, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	signer, err := ssh.NewSignerFromKey(private)
	require.NoError(t, err)
	block, err := ssh.MarshalPrivateKey(private, "")
	require.NoError(t, err)
	return signer, pem.EncodeToMemory(block)
}

func TestRenderOverSSH(t *testing.T) {
	dir := folder(t, map[string]string{"apps/vault/config.yaml": "{team: security, version: 1.0.0}"})
	git := func(args ...string) *exec.Cmd {
		cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		cmd.Env = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
		return cmd
	}
	for _, args := range []string{"init --initial-branch=main", "add .", "commit -m first"} {
		require.NoError(t, git(strings.Fields(args)...).Run())
	}
	hostKey, _ := newKey(t)
	clientKey, clientPEM := newKey(t)
	server := &sshserver.Server{
		HostSigners: []sshserver.Signer{hostKey},
		PublicKeyHandler: func(_ sshserver.Context, key sshserver.PublicKey) bool {
			return sshserver.KeysEqual(key, clientKey.PublicKey())
		},
		Handler: func(s sshserver.Session) {
			upload := git("upload-pack", ".")
			stdin, _ := upload.StdinPipe()
			upload.Stdout = s
			go func() {
				_, _ = io.Copy(stdin, s)
				_ = stdin.Close()
			}()
			_ = upload.Run()
		},
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go func() { _ = server.Serve(listener) }()
	defer server.Close()

	url := fmt.Sprintf("ssh://git@%s/fleet.git", listener.Addr())
	set := file(t, edited(t, read(t, fleet), fleetURL+".git", url))
	secret := file(t, fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: fleet, labels: {argocd.argoproj.io/secret-type: repository}},
  stringData: {url: %q, sshPrivateKey: %q}}`, url, clientPEM))
	knowing := func(key ssh.Signer) string {
		return file(t, fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-ssh-known-hosts-cm}, data: {ssh_known_hosts: %q}}`,
			knownhosts.Line([]string{listener.Addr().String()}, key.PublicKey())))
	}
	require.Equal(t, []string{"fleet-vault"}, rendered(t, set, secret, knowing(hostKey)))
	for _, files := range [][]string{{set, secret}, {set, secret, knowing(clientKey)}} {
		refused := run(t, 2, append([]string{"render"}, files...)...)
		require.Empty(t, refused.stdout)
		require.Contains(t, refused.stderr, "argocd-ssh-known-hosts-cm")
	}
}
