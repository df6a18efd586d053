package fact

import (
	"errors"
	"path"
	"regexp"
	"strings"
)

// Modules is what a commit's .gitmodules says.
type Modules struct {
	ByPath map[string]Module
	// Err says why the file cannot be read.
	Err error
}

// A Module is one submodule's section of .gitmodules.
type Module struct {
	// URL is on the network, or relative to the URL of the repository that has the submodule.
	URL string
	// Skipped says that git leaves the submodule's directory empty.
	Skipped bool
	// Err says why the section is of no use.
	Err error
}

// IsRelativeURL reports whether git takes a submodule's URL to be relative.
func IsRelativeURL(url string) bool {
	return strings.HasPrefix(url, "./") || strings.HasPrefix(url, "../")
}

// beforePath matches https://host/, and user@host: with the slash of an absolute path.
var beforePath = regexp.MustCompile(`^(\w+://[^/]*/|[^/]*:/?)`)

// Submodule returns the key of a submodule of k's repository, at one commit.
func (k Git) Submodule(url, commit string) (Git, error) {
	if IsRelativeURL(url) {
		parent := strings.TrimRight(strings.TrimSpace(k.URL), "/") + "/"
		host := beforePath.FindString(parent)
		joined := path.Join(parent[len(host):], url)
		if joined == ".." || strings.HasPrefix(joined, "../") {
			return Git{}, errors.New("its relative url in .gitmodules leads out of the host; write the whole URL")
		}
		url = host + joined
	}
	if k.Superproject == "" {
		k.Superproject = k.URL
	}
	k.URL, k.Revision, k.Audited = url, commit, false // the commit that pins it vouches for it
	return k, nil
}
