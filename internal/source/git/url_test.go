package git

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLocate(t *testing.T) {
	for _, url := range []string{
		"https://GitHub.com/Acme/Apps",
		"https://me:secret@github.com/acme/apps.git",
		"http://github.com:8080/acme/apps.git/",
		"git@github.com:acme/apps.git",
		"org-1@github.com:/acme/apps/",
		"ssh://github.com/acme/apps",
		"ssh://git@ssh.github.com:443/acme/apps.git",
	} {
		host, repo := Locate(url)
		require.Equal(t, "github.com acme/apps", host+" "+repo, url)
	}
}

func TestOnlyAnHTTPURLBringsALogin(t *testing.T) {
	for url, want := range map[string]bool{
		"https://token@git.test/shop":   true,
		" HTTP://me:word@git.test/shop": true,
		"https://git.test/shop@2":       false,
		"ssh://git:word@git.test/shop":  false,
		"git@git.test:acme/shop.git":    false,
	} {
		require.Equal(t, want, hasLogin(url), url)
	}
}

func TestUnacceptedURLs(t *testing.T) {
	r := newRepo(t)
	r.commit(nil)
	for _, url := range []string{"", r.dir, "file://" + r.dir, "file://localhost" + r.dir, "git://127.0.0.1/a", "https://me:se/cret@127.0.0.1/a", "{{url}}"} {
		host, repo := Locate(url)
		require.Empty(t, host+repo, url)
		require.Equal(t, errURL, r.fail(url, "", Auth{}), url)
	}
}
