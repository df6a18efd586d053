package doctor_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTargets(t *testing.T) {
	cluster, o := inCluster(t)
	o.WebhookSecretFiles = true
	addTarget := func(secret, name, kubeconfig, namespaces string) {
		cluster.Apply(t, o.Namespace, fmt.Sprintf(
			"{apiVersion: v1, kind: Secret, metadata: {name: %s, labels: {deltaset.io/target: %s}}, stringData: {kubeconfig: %q, namespaces: %q}}",
			secret, name, kubeconfig, namespaces))
	}
	read := func(path string) string {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(content)
	}
	const token = "the-hidden-token"
	at := func(server string) string {
		return fmt.Sprintf(`{current-context: a, contexts: [{name: a, context: {cluster: a, user: a}}],
users: [{name: a, user: {token: %s}}], clusters: [{name: a, cluster: {server: %q, insecure-skip-tls-verify: true}}]}`, token, server)
	}
	answering := func(status int) *httptest.Server {
		server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.Header.Get("Authorization"), status)
		}))
		t.Cleanup(server.Close)
		return server
	}
	sound, down, oidc := read(cluster.Kubeconfig), answering(http.StatusOK), cluster.OIDC(t)

	addTarget("sound", "sound", sound, "a, b")
	addTarget("oidc", "oidc", string(oidc.Kubeconfig(t, "writer")), "a")
	out := examine(t, o)
	require.Regexp(t, `ok +Targets: sound answers`, out)
	require.Regexp(t, `not checked +Targets: oidc: .*refresh token`, out)
	require.Empty(t, oidc.LastUser(), "the writer's refresh token was spent")
	require.NotContains(t, out, "failure")

	cases := map[string]struct{ kubeconfig, namespaces, want string }{
		"down":      {at(strings.Replace(down.URL, "//", "//"+token+":"+token+"@", 1)), "a", "it cannot be reached: "},
		"stranger":  {at(cluster.Config.Host), "a", "it refuses the credentials"},
		"powerless": {read(cluster.KubeconfigFor(t, o.Namespace, "nobody")), "a", "its credentials may not list Applications in the namespace a"},
		"bare":      {at(answering(http.StatusNotFound).URL), "a", "it has no Application CRD"},
		"proxy":     {at(answering(http.StatusBadGateway).URL), "a", "it answers with the status 502"},
		"website":   {at(answering(http.StatusOK).URL), "a", "it gives no list"},
		"garbled":   {"{" + token, "a", "its Secret has no usable kubeconfig"},
		"no-url":    {at("https://" + token + " /"), "a", "the server, certificates or credentials .* are not valid"},
		"closed":    {sound, " ", "its Secret names no namespace"},
		"twice":     {sound, "a", "2 Secrets have the label"},
	}
	for name, c := range cases {
		addTarget(name, name, c.kubeconfig, c.namespaces)
	}
	addTarget("again", "twice", sound, "a")
	down.Close()
	out = examine(t, o)
	for name, c := range cases {
		require.Regexp(t, `failure +Targets: `+name+": "+c.want, out)
	}
	require.NotContains(t, out, token)
}
