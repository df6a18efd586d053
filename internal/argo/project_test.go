package argo

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDemandsSignatures(t *testing.T) {
	const url = "https://git.test/acme/shop.git"
	policy := func(mode string, patterns ...string) string {
		return fmt.Sprintf(`{"gpg":{"mode":%q},"repos":[{"url":"%s"}]}`, mode, strings.Join(patterns, `"},{"url":"`))
	}
	for name, c := range map[string]struct {
		keys, policies string
		want           bool
	}{
		"nothing":                {},
		"signature keys":         {`{"keyID":"4AEE"}`, "", true},
		"keys despite mode none": {`{"keyID":"4AEE"}`, policy("none", "*"), true},
		"exact URL":              {"", policy("head", url), true},
		"star matches slashes":   {"", policy("head", "https://*.git"), true},
		"question mark":          {"", policy("head", "*/sho?.git"), true},
		"a prefix is no match":   {"", policy("head", "https://git.test/acme"), false},
		"a dot is literal":       {"", policy("head", "*/sho..git"), false},
		"mode none":              {"", policy("none", "*"), false},
		"no mode":                {"", policy("", "*"), true},
		"excluded":               {"", policy("head", "!*/shop.git", "*"), false},
		"another is excluded":    {"", policy("head", "*", "!*/other.git"), true},
		"excluded by one policy": {"", policy("head", "*") + "," + policy("head", "*", "!*"), true},
		"unreadable inclusion":   {"", policy("head", "*/{a,b}.git"), true},
		"unreadable exclusion":   {"", policy("head", "*", "!*/{shop,b}.git"), true},
	} {
		t.Run(name, func(t *testing.T) {
			const spec = `{"signatureKeys":[%s],"sourceIntegrity":{"git":{"policies":[%s]}}}`
			project := decode[Project](t, fmt.Sprintf(spec, c.keys, c.policies))
			require.Equal(t, c.want, project.DemandsSignatures(url))
		})
	}
}
