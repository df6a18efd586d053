package inputs

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
)

func login(name, secretType, url, project string) string {
	return secret(name, secretType, fmt.Sprintf("url: %q, project: %q, password: %s", url, project, name))
}

func TestWhichSecretSignsInToARepository(t *testing.T) {
	s := storeOf(t,
		login("a-for-red", "repository", "https://git.example/acme/shop", "red"),
		login("b-for-all", "repository", "https://git.example/acme/shop.git", ""),
		login("c-for-blue", "repository", "https://git.example/acme/shop", "blue"),
		login("only-red", "repository", "https://git.example/acme/red", "red"),
		secret("bare", "repository", `url: "https://git.example/acme/bare", password: "", insecure: "true"`),
		login("a-host", "repo-creds", "https://git.example", ""),
		login("org", "repo-creds", "https://git.example/acme/", ""),
		login("ssh", "repo-creds", "git@git.example", ""),
		login("no-user", "repo-creds", "ssh://git.example/", ""),
		login("no-url", "repo-creds", "", ""),
		`{kind: Secret, metadata: {name: tenant, namespace: team, labels: {argocd.argoproj.io/secret-type: repo-creds}},
		  stringData: {url: "https://other.example", password: tenant}}`,
	)
	for _, c := range []struct{ url, project, want string }{
		{"https://git.example/acme/shop", "red", "a-for-red"},
		{"https://git.example/acme/shop", "blue", "c-for-blue"},
		{"https://GIT.example/Acme/Shop.git", "green", "b-for-all"},
		{"https://git.example/acme/shop", "", "b-for-all"},
		{"https://git.example/acme/red", "blue", "org"},
		{"https://git.example/acme/red", "", "org"},
		{"https://git.example/acme/bare", "", "org"},
		{"https://git.example/other/shop", "", "a-host"},
		{"git@git.example:acme/shop.git", "", "ssh"},
		{"ssh://git@git.example:2222/acme/shop", "", "ssh"},
		{"http://git.example/acme/shop", "", ""},
		{"https://git.example.other.example/acme/shop", "", ""},
		{"https://git.example@other.example/acme/shop", "", ""},
		{"https://git.example:x@other.example/acme/shop", "", ""},
		{"git@git.example.other.example:acme/shop", "", ""},
		{"git.example:x@other.example:acme/shop", "", ""},
		{"https://other.example/acme/shop", "", ""},
	} {
		require.Equal(t, c.want, s.Repository(c.url, c.project)["password"], c)
	}
	require.Equal(t, "true", s.Repository("https://git.example/acme/bare", "")["insecure"])
}

func TestWebhookSecretsAreResolved(t *testing.T) {
	for values, want := range map[string][]string{
		``: nil,
		`webhook.github.secret: "new\n", webhook.github.secret.previous: old`:    {"new", "old"},
		`webhook.github.secret: "$hooks:github"`:                                 {"referred"},
		`webhook.github.secret: $own, own: beside`:                               {"beside"},
		`webhook.github.secret: "$hooks:x", webhook.github.secret.previous: old`: {"old"},
		`webhook.github.secret: " "`:                                             nil,
	} {
		require.Equal(t, want, storeOf(t, secret(argo.MainSecret, "", values), secret("hooks", "", "github: referred")).WebhookSecrets(), values)
	}
}

func TestTheRegistryIsKeptUntilItChanges(t *testing.T) {
	s := storeOf(t, secret("east", "cluster", "name: east, config: private"),
		`{kind: AppProject, metadata: {name: default}}`, `{kind: AppProject, metadata: {name: tenant, namespace: team}}`)
	first := s.Registry()
	require.Len(t, first.Clusters, 1)
	require.Len(t, first.Projects, 1)
	require.Same(t, first, put(t, s, secret("other", "", "")).Registry())
	require.Empty(t, put(t, s, secret("east", "", "name: east")).Registry().Clusters)
	require.True(t, put(t, s, `{kind: ConfigMap, metadata: {name: argocd-cm}, data: {cluster.inClusterEnabled: "false"}}`).Registry().LocalDisabled)
	require.False(t, first.LocalDisabled)
}
