package explain

import (
	"cmp"
	"net/url"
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
	// clonePath is repo as a git generator has it.
	text, repo, clonePath string
	pull                  int
	// An empty namespace or target stands for any.
	namespace   string
	application desired.Key
}

var (
	// Each has the repository's owner, its name, and the pull request's number. The first that fits counts.
	pullSubjects = []*regexp.Regexp{
		regexp.MustCompile(`/projects/([^/]+)/repos/([^/]+)/pull-requests/(\d+)(?:/\w*)?$`),
		regexp.MustCompile(`([^/]+)/_git/([^/]+)/pullrequest/(\d+)/?$`),
		regexp.MustCompile(`^(?:\w+://[^/]+/)?(.+)/([^/]+?)(?:!|/-/merge_requests/)(\d+)/?$`),
		regexp.MustCompile(`^(?:\w+://[^/]+/|[^/]+\.[^/]+/)?(.+)/([^/#]+)#(\d+)/?$`),
		regexp.MustCompile(`([^/]+)/([^/#]+)/(?:pulls?|pull-requests)/(\d+)/?$`),
	}
	// The addresses of Bitbucket Server and Azure DevOps have more than the owner and the name.
	wordyPath = regexp.MustCompile(
		`^(?:scm/([^/]+/[^/]+)|(?:.*/)?projects/([^/]+/)repos/([^/]+)(?:/browse)?|(?:.*/)?([^/]+/)_git/([^/]+))$`)
	// NAMESPACE/TARGET:NAME, of which only the name is required.
	applicationSubject = regexp.MustCompile(`^(?:([a-z0-9-]+)/)?(?:([^/:]+):)?([^/:]+)$`)
)

func parseSubject(text string) subject {
	for _, form := range pullSubjects {
		if match := form.FindStringSubmatch(text); match != nil {
			number, _ := strconv.Atoi(match[3])
			repo := match[1] + "/" + match[2]
			if unescaped, err := url.PathUnescape(repo); err == nil {
				repo = unescaped
			}
			return subject{text: text, repo: strings.ToLower(repo), pull: number}
		}
	}
	_, repo := git.Locate(text)
	s := subject{text: strings.Trim(strings.TrimPrefix(text, "./"), "/")}
	s.clonePath = cmp.Or(repo, strings.ToLower(s.text))
	s.repo = cmp.Or(wordyPath.ReplaceAllString(repo, "$1$2$3$4$5"), s.clonePath)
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
	isSubject := func(l desired.Listed) bool { return strings.EqualFold(l.FullName(), s.repo) }
	listed := slices.ContainsFunc(origin.Listed, isSubject)
	ofRepo := strings.EqualFold(origin.Pull.RepoName(), s.repo)
	if s.pull != 0 {
		return ofRepo && origin.Pull.Number == s.pull || listed && origin.Pull.Number == 0 && !hasApplication
	}
	ofPath := origin.File != "" && strings.HasPrefix(s.text+"/", origin.File+"/")
	return s.names(set, name) || ofRepo || listed || read == s.clonePath || ofPath
}
