package cases

import (
	"fmt"

	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
)

// Namespace is the one in which the results were recorded.
const Namespace = "argocd"

const standing = `
- apiVersion: argoproj.io/v1alpha1
  kind: AppProject
  metadata: {name: default, namespace: %[1]s}
  spec: {}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: argocd-cm, namespace: %[1]s, labels: {app.kubernetes.io/part-of: argocd}}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: echo-plugin, namespace: %[1]s, labels: {app.kubernetes.io/part-of: argocd}}
  data: {baseUrl: "https://plugin.example.com", token: $plugin.token}
- apiVersion: v1
  kind: Secret
  metadata: {name: argocd-secret, namespace: %[1]s, labels: {app.kubernetes.io/part-of: argocd}}
  stringData: {webhook.github.secret: %[2]q, plugin.token: %[3]q}
- apiVersion: v1
  kind: Secret
  metadata: {name: github-token, namespace: %[1]s}
  stringData: {token: %[4]q}
- apiVersion: v1
  kind: Secret
  metadata: {name: github-app, namespace: %[1]s, labels: {argocd.argoproj.io/secret-type: repo-creds}}
  stringData:
    url: https://github.com/acme/private-
    githubAppID: "%[5]d"
    githubAppInstallationID: "%[6]d"
    githubAppPrivateKey: %[7]q
`

// Standing returns the objects that every case has. The Secrets use
// stringData, and the webhook secret is fakegithub.WebhookSecret.
func Standing(server *fakegithub.Server) (objects []map[string]any) {
	text := fmt.Appendf(nil, standing, Namespace, fakegithub.WebhookSecret, fakegithub.PluginToken,
		fakegithub.Token, fakegithub.AppID, fakegithub.InstallationID, server.AppKey())
	if err := yaml.Unmarshal(text, &objects); err != nil {
		panic(err)
	}
	return objects
}
