package explain

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
	"github.com/deltaset/deltaset/internal/source/git"
)

// A subject may be read in several ways at once: apps/cart is a repository, a directory or an Application.
type subject struct {
	text, repo string
	pull       int
	// An empty namespace or target stands for any.
	namespace   string
	application desired.Key
}

var (
	pullSubject = regexp.MustCompile(`([^/]+/[^/#]+)(?:#|/pull/)(\d+)/?$`)
	// NAMESPACE/TARGET:NAME, of which only the name is required.
	applicationSubject = regexp.MustCompile(`^(?:([a-z0-9-]+)/)?(?:([^/:]+):)?([^/:]+)$`)
)

func parseSubject(text string) subject {
	if match := pullSubject.FindStringSubmatch(text); match != nil {
		number, _ := strconv.Atoi(match[2])
		return subject{text: text, repo: strings.ToLower(match[1]), pull: number}
	}
	_, repo := git.Locate(text)
	s := subject{text: strings.Trim(strings.TrimPrefix(text, "./"), "/")}
	s.repo = cmp.Or(repo, strings.ToLower(s.text))
	if match := applicationSubject.FindStringSubmatch(s.text); match != nil {
		s.namespace, s.application = match[1], desired.Key{Target: match[2], Name: match[3]}
	}
	return s
}

// names reports whether the subject is the name of that Application of a set.
func (s subject) names(set *argo.Set, name desired.Key) bool {
	inNamespace := s.namespace == "" || s.namespace == set.Namespace
	inTarget := s.application.Target == "" || s.application.Target == name.Target
	return name.Name != "" && name.Name == s.application.Name && inNamespace && inTarget
}

func (s subject) matches(set *argo.Set, name desired.Key, origin desired.Origin, hasApplication bool) bool {
	_, read := git.Locate(origin.Repo)
	isSubject := func(l desired.Listed) bool { return strings.EqualFold(l.Org+"/"+l.Name, s.repo) }
	listed := slices.ContainsFunc(origin.Listed, isSubject)
	ofRepo := origin.Pull.Repo.FullName() == s.repo
	if s.pull != 0 {
		return ofRepo && origin.Pull.Number == s.pull || listed && origin.Pull.Number == 0 && !hasApplication
	}
	ofPath := origin.File != "" && strings.HasPrefix(s.text+"/", origin.File+"/")
	return s.names(set, name) || ofRepo || listed || read == s.repo || ofPath
}
