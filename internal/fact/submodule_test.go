package fact

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSubmoduleURLs(t *testing.T) {
	for _, c := range []struct{ parent, given, want string }{
		{"https://host/acme/shop.git", "../lib.git", "https://host/acme/lib.git"},
		{"https://host/acme/shop/", "./../../other/lib/", "https://host/other/lib"},
		{"https://me:pw@host:8443/shop", "./lib", "https://me:pw@host:8443/shop/lib"},
		{"https://host", "./lib", "https://host/lib"},
		{"ssh://git@host:22/acme/shop", "../lib", "ssh://git@host:22/acme/lib"},
		{"git@host:acme/shop.git", "../../other/lib", "git@host:other/lib"},
		{"git@[::1]:/srv/shop", "../lib", "git@[::1]:/srv/lib"},
		{"https://me:pw@host/shop", "git@other:lib", "git@other:lib"},
		{"https://me:pw@host/shop", "../../other.test/lib", ""},
		{"git@host:shop", "../..", ""},
	} {
		parent := Git{URL: c.parent, Project: "team", Namespace: "argocd", Audited: true}
		key, err := parent.Submodule(c.given, "abc")
		if c.want == "" {
			require.ErrorContains(t, err, "leads out of the host")
			continue
		}
		require.Equal(t, Git{URL: c.want, Revision: "abc", Project: "team", Namespace: "argocd", Superproject: c.parent}, key)
		nested, _ := key.Submodule("../deep", "def")
		require.Equal(t, c.parent, nested.Superproject)
	}
}
