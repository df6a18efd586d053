package subject

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASubjectMayBeAnAddressOfAnyForge(t *testing.T) {
	for text, want := range map[string]string{
		"Acme/Shop#7":                           "acme/shop 7",
		"github.com/acme/shop#7":                "acme/shop 7",
		"https://github.com/acme/shop/pull/7":   "acme/shop 7",
		"https://github.com/acme/shop.git":      "acme/shop 0",
		"acme/retail/shop#7":                    "acme/retail/shop 7",
		"acme.io/retail/shop!7":                 "acme.io/retail/shop 7",
		"git@gitlab.com:acme/retail/shop.git":   "acme/retail/shop 0",
		"https://gitea.test/acme/shop/pulls/7/": "acme/shop 7",

		"https://gitlab.com/acme/retail/shop/-/merge_requests/7":             "acme/retail/shop 7",
		"https://bitbucket.org/acme/shop/pull-requests/7":                    "acme/shop 7",
		"https://git.test/projects/ACME/repos/shop/pull-requests/7/overview": "acme/shop 7",
		"https://git.test/scm/acme/shop.git":                                 "acme/shop 0",
		"https://git.test/projects/ACME/repos/shop/browse":                   "acme/shop 0",
		"https://dev.azure.com/corp/Retail%20Web/_git/shop/pullrequest/7":    "retail web/shop 7",
		"https://corp@dev.azure.com/corp/Retail%20Web/_git/shop":             "retail web/shop 0",
		"https://gitlab.com/acme/projects/retail/shop":                       "acme/projects/retail/shop 0",
	} {
		s := Parse(text)
		assert.Equal(t, want, fmt.Sprint(s.Repo, " ", s.Pull), text)
	}
}
