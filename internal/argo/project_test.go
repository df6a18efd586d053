package argo

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSignaturePolicy(t *testing.T) {
	const url, keys = "https://git.test/acme/shop.git", `"signatureKeys":[{"keyID":"4AEE18F83AFDEB23"}]`
	policy := func(mode string, patterns ...string) string {
		return fmt.Sprintf(`{"gpg":{"mode":%q},"repos":[{"url":"%s"}]}`, mode, strings.Join(patterns, `"},{"url":"`))
	}
	policies := func(list ...string) string {
		return `"sourceIntegrity":{"git":{"policies":[` + strings.Join(list, ",") + `]}}`
	}
	for name, c := range map[string]struct{ spec, mode, err string }{
		"nothing":                   {},
		"signature keys":            {spec: keys, mode: "head"},
		"keys and no git policies":  {spec: keys + `,"sourceIntegrity":{}`, mode: "head"},
		"the successor wins":        {spec: keys + "," + policies(policy("none", "*"))},
		"an empty successor wins":   {spec: keys + "," + policies()},
		"exact URL":                 {spec: policies(policy("strict", url)), mode: "strict"},
		"star matches slashes":      {spec: policies(policy("head", "https://*.git")), mode: "head"},
		"braces and a question":     {spec: policies(policy("head", "*/{cart,sho?}.git")), mode: "head"},
		"a prefix is no match":      {spec: policies(policy("head", "https://git.test/acme"))},
		"excluded":                  {spec: policies(policy("head", "*", "!*/shop.git"))},
		"another is excluded":       {spec: policies(policy("head", "!*/other.git", "*")), mode: "head"},
		"excluded from all but one": {spec: policies(policy("head", "*"), policy("strict", "*", "!*")), mode: "head"},
		"no gpg":                    {spec: policies(`{"repos":[{"url":"*"}]}`)},
		"two policies":              {spec: policies(policy("head", "*"), policy("none", "*")), err: "several of"},
		"no mode":                   {spec: policies(policy("", "*")), err: "unknown mode"},
		"a malformed pattern":       {spec: policies(policy("head", "*/[s")), err: "policies[0]"},
	} {
		t.Run(name, func(t *testing.T) {
			project := decode[Project](t, "{"+c.spec+"}")
			found, err := project.SignaturePolicy(url)
			switch {
			case c.err != "":
				require.ErrorContains(t, err, c.err)
			case c.mode == "":
				require.NoError(t, err)
				require.Nil(t, found)
				return
			default:
				require.Equal(t, c.mode, found.Mode)
			}
			require.True(t, project.HasSignaturePolicy())
		})
	}
}

func TestAllowsIdsAndFingerprintsInCapitals(t *testing.T) {
	for key, want := range map[string]bool{
		"0AEE18F83AFDEB23": true, "5DE3E0509C47EA3CF04A42D30AEE18F83AFDEB23": true,
		"0aee18f83afdeb23": false, "3AFDEB23": false, "0x0AEE18F83AFDEB23": false, "": false,
	} {
		require.Equal(t, want, (&SignaturePolicy{Keys: []string{key}}).Allows(0x0AEE18F83AFDEB23), key)
	}
}
