package fact

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestKeysPrintNoCredentials(t *testing.T) {
	access := Access{API: "https://me:secret@git.test", TokenSecret: "secret", TokenKey: "secret", AppSecret: "secret"}
	repo := NewRepo(access, "Acme", "Shop")
	for want, key := range map[string]Key{
		"the repositories of acme":       Repos{Access: access, Org: "acme"},
		"the branches of acme/shop":      Branches{Repo: repo},
		"the path k8s in acme/shop":      Path{Repo: repo, Path: "k8s"},
		"the pull requests of acme/shop": Pulls{Repo: repo},
		"the files of acme/shop#7":       PullFiles{Repo: repo, Number: 7},
		"the check build of acme/shop":   Check{Repo: repo, Name: "build"},
		"the plugin tenants":             Plugin{ConfigMap: "tenants", Input: `{"token":"secret"}`},

		`revision "main" of https://git.test/shop`: Git{URL: "https://me:secret@git.test/shop", Revision: "main"},
	} {
		require.Equal(t, want, fmt.Sprintf("%+v", key))
	}
}

func TestPublicURL(t *testing.T) {
	for url, want := range map[string]string{
		"https://token@git.test/shop":      "https://git.test/shop",
		"HTTP://me:p@ss@git.test:81/shop":  "HTTP://git.test:81/shop",
		"https://me:p%2Fw@git.test/shop@2": "https://git.test/shop@2",
		" https://token@git.test/shop":     " https://git.test/shop",
		"https://git.test/shop@2":          "https://git.test/shop@2",
		"ssh://git@git.test/shop":          "ssh://git@git.test/shop",
		"ssh://git:p@ss@git.test:22/shop":  "ssh://git@git.test:22/shop",
		"ssh://git@git.test:22/shop@2":     "ssh://git@git.test:22/shop@2",
		"git@git.test:acme/shop.git":       "git@git.test:acme/shop.git",
	} {
		require.Equal(t, want, Git{URL: url}.PublicURL(), url)
	}
}

func TestWebHost(t *testing.T) {
	for api, want := range map[string]string{
		"":                             "github.com",
		"https://API.github.com/":      "github.com",
		"https://api.acme.ghe.com":     "acme.ghe.com",
		"https://Git.test:8443/api/v3": "git.test",
		"https://api.git.test/api/v3":  "api.git.test",
	} {
		require.Equal(t, want, WebHost(api), api)
	}
}
